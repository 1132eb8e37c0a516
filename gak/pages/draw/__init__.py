"""The parts of the Draw page. What they work on is in gak.drawing."""
