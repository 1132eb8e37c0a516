"""From a sound to a series, as arrays.

`files` decodes it, `trimming` finds it within its silence, `spectra` turns it into frames, and
`hearing` joins those steps. They are slow to import, so sets import them only for a sound.
"""

SUFFIXES = (".wav", ".flac")
OTHER_SUFFIXES = (".mp3", ".m4a", ".aac", ".ogg", ".opus", ".wma", ".aif", ".aiff", ".amr")
COEFFICIENTS = 13


class SoundError(ValueError):
    """A sound that cannot become a series."""
