"""Figures that look into the automatic classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gak.figures.curves import Curve, overlaid
from gak.figures.style import (
    GREY,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    Trace,
    axis,
    colour,
    colour_bar,
    figure,
    heat,
    joined,
    line,
    short,
    told_apart,
)

_FOR_AND_AGAINST = [(0, Y_COLOUR), (0.5, "#c4c7cc"), (1, X_COLOUR)]
_DOTS = 700
_MAX_LINES = 6
_MAX_STEMS = 400


def coloured_by_evidence(series: Curve, evidence: np.ndarray, channel: str, unit: str) -> Figure:
    """A series of one channel, as coloured dots so close that they make a line.

    evidence: (length,).
    """
    points = np.arange(len(series))
    dotted = np.linspace(0, len(series) - 1, _DOTS)
    is_in_gap = np.isin(np.ceil(dotted), np.asarray(series.gaps)) & (dotted % 1 > 0)
    dotted = dotted[~is_in_gap]
    across = series.axis.drawn(np.interp(dotted, points, series.across))
    up = np.interp(dotted, points, series.values[:, 0])
    strongest = np.abs(evidence).max() or 1
    marker = {
        "color": np.interp(dotted, points, evidence),
        "size": 6,
        "colorscale": _FOR_AND_AGAINST,
        "cmin": -strongest,
        "cmax": strongest,
        "colorbar": colour_bar(f"evidence, in {unit}"),
    }
    hover = "%{marker.color:.2g}<extra></extra>"
    traces = [
        line(*overlaid([series], 0), GREY, width=1, hoverinfo="skip"),
        line(across, up, GREY, mode="markers", marker=marker, hovertemplate=hover),
    ]
    return figure(traces, 330, xaxis=series.axis.layout, yaxis=axis(short(channel)))


def bars(
    names: Sequence[str],
    values: np.ndarray,
    shades: Sequence[str],
    title: str,
    style: str,
    most: int = 18,
) -> Figure:
    """A bar for each name, from the top down, with its value beside it in the format `style`.

    values: (names,).
    most: the characters of a name.
    """
    rows = list(range(len(names)))
    down = axis(tickvals=rows, ticktext=told_apart(names, most), autorange="reversed")
    trace = bar_trace(values, shades, style)
    across = bar_axis(title, values)
    margin = {"l": 8, "r": 24, "t": 8, "b": 8}  # long names leave the values little room
    return figure([trace], 50 + 26 * len(rows), xaxis=across, yaxis=down, margin=margin)


def bar_trace(values: np.ndarray, shades: Sequence[str], style: str) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(values))),
        "x": values,
        "marker": {"color": list(shades)},
        "texttemplate": f"%{{x:{style}}}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def bar_axis(title: str, values: np.ndarray, room: float = 0.35) -> dict[str, Any]:
    """`room` is for the written values, as a share of the bars' reach."""
    low = min(values.min(), 0)
    high = max(values.max(), 0)
    margin = room * (high - low or 1)
    left = low - margin if low < 0 else 0.0
    return axis(title, range=[left, high + margin], showticklabels=False, showgrid=False)


def _view_traces(seen: np.ndarray) -> list[Trace]:
    """Stems for a view with one step, lines for one with few features, and else a heat map."""
    steps, features = seen.shape
    if steps == 1:
        shown = seen[0, :: features // _MAX_STEMS + 1]
        across = joined([k, k] for k in range(len(shown)))
        up = joined([0, value] for value in shown)
        return [line(across, up, X_COLOUR, width=max(1, 12 // features))]
    if features <= _MAX_LINES:
        return [line(None, feature, colour(k)) for k, feature in enumerate(seen.T)]
    return [heat(seen.T, "", zmin=-1, colorscale=_FOR_AND_AGAINST, showscale=False)]


def _bare_axis(title: str = "", **more: Any) -> dict[str, Any]:
    bare = axis(showticklabels=False, showgrid=False, constrain="domain", **more)
    if title:
        bare["title"] = {"text": title, "standoff": 4, "font": {"size": 12}}
    return bare


def view_and_gram(seen: np.ndarray, gram: np.ndarray) -> Figure:
    """A series as a view sees it, beside that view's Gram matrix on a scale of its own.

    seen: (steps, features).
    gram: (series, series).
    """
    off_diagonal = gram[~np.eye(len(gram), dtype=bool)]
    low, high = np.quantile(off_diagonal, [0.02, 0.98])
    high = max(high, low + 1e-9)
    cells = heat(gram, "", zmin=low, zmax=high, showscale=False, xaxis="x2", yaxis="y2")
    no_hover = {"hoverinfo": "skip", "hovertemplate": None}
    traces = [trace | no_hover for trace in (*_view_traces(seen), cells)]

    has_time = len(seen) != 1
    return figure(
        traces,
        170,
        xaxis=_bare_axis("time" if has_time else "its numbers, in no time order", domain=[0, 0.56]),
        yaxis=_bare_axis(range=None if has_time else [-1, 1]),
        xaxis2=_bare_axis("Gram matrix", domain=[0.6, 1], anchor="y2"),
        yaxis2=_bare_axis(anchor="x2", scaleanchor="x2", autorange="reversed"),
    )
