"""The compiled recurrences, and the Gram blocks that run them. See docs/engine.md."""
