"""Two sounds as spectrograms, and their alignment."""

from typing import Any

import numpy as np

from gak.figures.style import (
    GREY,
    GROUND,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    Trace,
    axis,
    figure,
    heat,
    joined,
    line,
    margins,
)
from gak.sound.hearing import Heard
from gak.sound.spectra import BANDS, DEPTH, HOP, RATE, band_edges
from gak.theory.weights import Alignment

_SECONDS_A_FRAME = HOP / RATE
_DEEP = {X_COLOUR: "#1257e0", Y_COLOUR: "#e64a00"}
_MARKED_PITCHES = {"300 Hz": 300, "1 kHz": 1000, "3 kHz": 3000}
# Links are drawn in a few classes of weight, as a trace has one opacity. Fainter ones are left out.
_WEIGHTS = np.array([0.02, 0.06, 0.15, 0.35, 0.7])


def _spectrogram(sound: Heard, shade: str, panel: str) -> Trace:
    return heat(
        sound.spectrogram.T,
        "",
        x0=0,
        dx=_SECONDS_A_FRAME,
        zmin=-DEPTH,
        zmax=0,
        colorscale=[(0, GROUND), (0.75, shade), (1, _DEEP[shade])],
        showscale=False,
        yaxis=panel,
        hovertemplate="%{x:.2f} s: %{z:.0f} dB<extra></extra>",
    )


def _links(found: Alignment) -> list[Trace]:
    levels = np.digitize(found.weights, _WEIGHTS)
    traces = []
    for level, least in enumerate(_WEIGHTS, 1):
        cells = np.argwhere(levels == level) * _SECONDS_A_FRAME
        heights = joined((1, 0) for _ in cells)
        look = {"width": 1.3, "opacity": min(1, 1.4 * least**0.75), "hoverinfo": "skip"}
        traces.append(line(joined(cells), heights, GREY, yaxis="y2", **look))
    return traces


def _pitch_axis(domain: list[float]) -> dict[str, Any]:
    middles = band_edges()[1:-1]
    ticks = np.interp(list(_MARKED_PITCHES.values()), middles, np.arange(BANDS))
    return axis(domain=domain, tickvals=ticks, ticktext=list(_MARKED_PITCHES), showgrid=False)


def aligned_sounds(top: Heard, bottom: Heard, found: Alignment) -> Figure:
    """One spectrogram above the other. A link between two frames is as dark as their weight."""
    traces = [
        _spectrogram(top, X_COLOUR, "y3"),
        *_links(found),
        _spectrogram(bottom, Y_COLOUR, "y"),
    ]
    frames = max(len(top.frames), len(bottom.frames))
    extent = np.array([-0.5, frames - 0.5]) * _SECONDS_A_FRAME
    return figure(
        traces,
        400,
        xaxis=axis("time (s)", range=extent, showgrid=False),
        yaxis=_pitch_axis([0, 0.37]),
        yaxis2=axis(domain=[0.37, 0.63], range=[0, 1], visible=False),
        yaxis3=_pitch_axis([0.63, 1]),
        **margins(left=52, right=4, top=4),
    )
