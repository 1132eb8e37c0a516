"""The parts of pages/Timeline.py."""
