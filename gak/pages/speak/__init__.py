"""The parts of the Speak page. What they work on is in gak.speech."""
