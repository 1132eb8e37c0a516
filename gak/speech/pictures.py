"""Thumbnails of takes."""

from collections.abc import Sequence

import numpy as np

from gak.figures.style import Y_COLOUR
from gak.speech.words import Take

_BARS = 16
_CELL = 100
_PIXELS = 44


def thumbnails(takes: Sequence[Take]) -> str:
    """The outline of each one's waveform, in a row, as SVG."""
    strokes = []
    for at, take in enumerate(takes):
        parts = np.array_split(np.abs(take.heard.samples), _BARS)
        peaks = np.array([part.max(initial=0) for part in parts])
        for bar, height in enumerate(np.round(70 * peaks / peaks.max()).clip(2)):
            strokes.append(f"M{_CELL * at + 10 + 5 * bar},{(_CELL - height) / 2:g}v{height:g}")
    count = len(takes)
    size = f'width="{_PIXELS * count}" height="{_PIXELS}" viewBox="0 0 {_CELL * count} {_CELL}"'
    path = f'<path stroke="{Y_COLOUR}" stroke-width="3.5" d="{"".join(strokes)}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{path}</svg>'
