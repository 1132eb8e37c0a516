"""Figures that look into the automatic classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gak.figures.style import (
    GREY,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    axis,
    colour,
    figure,
    heat,
    joined,
    line,
    short,
    told_apart,
)

_FOR_AND_AGAINST = [(0, Y_COLOUR), (0.5, "#c4c7cc"), (1, X_COLOUR)]
_DOTS, _MAX_LINES, _MAX_BARS = 700, 6, 400


def coloured_by_evidence(
    values: np.ndarray, evidence: np.ndarray, channel: str, unit: str
) -> Figure:
    """One channel, as dots so close that they make a line."""
    points = np.arange(1, len(values) + 1)
    at, reach = np.linspace(1, len(values), _DOTS), np.abs(evidence).max() or 1
    bar = {
        "title": {"text": f"evidence, in {unit}", "side": "right"},
        "thickness": 12,
        "outlinewidth": 0,
    }
    scale = {"colorscale": _FOR_AND_AGAINST, "cmin": -reach, "cmax": reach, "colorbar": bar}
    marker = {"color": np.interp(at, points, evidence), "size": 6, **scale}
    traces = [
        line(at, heights := np.interp(at, points, values), GREY, width=1, hoverinfo="skip"),
        line(
            at,
            heights,
            GREY,
            mode="markers",
            marker=marker,
            hovertemplate="%{marker.color:.2g}<extra></extra>",
        ),
    ]
    return figure(traces, 330, xaxis=axis("point"), yaxis=axis(short(channel)))


def bars(
    names: Sequence[str], values: np.ndarray, shades: Sequence[str], title: str, style: str
) -> Figure:
    """A bar for each name, from the top down, with its value written beside it."""
    rows, low, high = list(range(len(names))), min(values.min(), 0), max(values.max(), 0)
    trace = {
        "type": "bar",
        "orientation": "h",
        "y": rows,
        "x": values,
        "marker": {"color": list(shades)},
    }
    written = {
        "texttemplate": f"%{{x:{style}}}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    room = 0.35 * (high - low or 1)
    across = axis(
        title, range=[low - room * (low < 0), high + room], showticklabels=False, showgrid=False
    )
    down = axis(tickvals=rows, ticktext=told_apart(names, 18), autorange="reversed")
    return figure([trace | written], 50 + 26 * len(rows), xaxis=across, yaxis=down)


def view_and_gram(seen: np.ndarray, gram: np.ndarray) -> Figure:
    """A series as a view sees it, (step, feature), beside that view's Gram matrix on a scale of its own."""
    steps, features = seen.shape
    if steps == 1:
        shown = seen[0, :: features // _MAX_BARS + 1]
        stems = joined([k, k] for k in range(len(shown))), joined([0, value] for value in shown)
        traces, across = (
            [line(*stems, X_COLOUR, width=max(1, 12 // features))],
            "its numbers, in no time order",
        )
    elif features <= _MAX_LINES:
        traces, across = [line(None, each, colour(k)) for k, each in enumerate(seen.T)], "time"
    else:
        traces, across = (
            [heat(seen.T, "", zmin=-1, colorscale=_FOR_AND_AGAINST, showscale=False)],
            "time",
        )
    low, high = np.quantile(gram[~np.eye(len(gram), dtype=bool)], [0.02, 0.98])
    traces.append(
        heat(
            gram, "", zmin=low, zmax=max(high, low + 1e-9), showscale=False, xaxis="x2", yaxis="y2"
        )
    )
    bare: dict[str, Any] = {"showticklabels": False, "showgrid": False, "constrain": "domain"}
    small = {"standoff": 4, "font": {"size": 12}}
    return figure(
        [trace | {"hoverinfo": "skip", "hovertemplate": None} for trace in traces],
        170,
        xaxis=axis(domain=[0, 0.56], **bare) | {"title": {"text": across, **small}},
        yaxis=axis(range=[-1, 1] if steps == 1 else None, **bare),
        xaxis2=axis(domain=[0.6, 1], anchor="y2", **bare)
        | {"title": {"text": "Gram matrix", **small}},
        yaxis2=axis(anchor="x2", scaleanchor="x2", autorange="reversed", **bare),
    )
