"""Continuous recordings: what happened when, and where an example occurs."""
