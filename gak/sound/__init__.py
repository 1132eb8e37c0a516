"""From a sound to a series, as arrays.

`files` decodes it, `trimming` finds it within its silence, and `spectra` turns it into frames.
"""
