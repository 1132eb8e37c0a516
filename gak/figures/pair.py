"""Figures of one pair of series."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.curves import Curve, overlaid
from gak.figures.style import (
    ALERT,
    GREY,
    MAGNITUDE,
    NUMBERED,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    Trace,
    axis,
    colour,
    dots,
    figure,
    frame,
    heat,
    joined,
    line,
    margins,
    panel_suffix,
    thinned,
)
from gak.formulas import from_log
from gak.theory.definiteness import Composition
from gak.theory.weights import Alignment

_MAX_CHANNELS = 3
_MAX_LINKS = 150
_SHORT = 12  # A series of up to this many points has each of them marked.
_X_TITLE = f'point i of <b><span style="color:{X_COLOUR}">x</span></b>'
_Y_TITLE = f'point j of <b><span style="color:{Y_COLOUR}">y</span></b>'


def _outline(series: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points and the values of one line that draws the first few channels."""
    drawn = thinned(len(series))
    channels = series.T[:_MAX_CHANNELS]
    points = joined(drawn + 1 for _ in channels)
    values = joined(channel[drawn] for channel in channels)
    return points, values


def _mode(series: np.ndarray) -> str:
    return "lines+markers" if len(series) <= _SHORT else "lines"


def _matrix_cells(found: Alignment, matrix: str) -> Trace:
    """One of the alignment's matrices, blank outside the band."""
    inside = np.where(np.isfinite(found.log_local), 1, np.nan)
    if matrix == "weights":
        # Weights thin out over many cells, so the low end gets more of the colours.
        stretched = [[stop**2, shade] for stop, shade in MAGNITUDE]
        cells = heat((found.weights * inside).T, "share of the weight, P", colorscale=stretched)
    elif matrix == "local":
        cells = heat((np.exp(found.log_local) * inside).T, "local kernel κ")
    else:
        cells = heat((found.log_cumulative * inside).T, "log M", zmin=None, zmax=None)
    width, height = found.block
    return cells | {"x0": (width + 1) / 2, "dx": width, "y0": (height + 1) / 2, "dy": height}


def _cheapest_path(found: Alignment) -> Trace:
    path = found.path[thinned(len(found.path))] + 1
    fills_table = np.isfinite(found.log_local).all()
    name = "the cheapest path (DTW)" if fills_table else "the cheapest path in the band"
    return line(path[:, 0], path[:, 1], ALERT, name, width=1.5, hoverinfo="skip")


def alignment_matrix(x: np.ndarray, y: np.ndarray, found: Alignment, matrix: str) -> Figure:
    """The paper's Figure 2: a matrix under the DTW path, with x along its foot and y up its side.

    x, y: (length, channels).
    matrix: "weights", "local" or "cumulative".
    """
    x_points, x_values = _outline(x)
    y_points, y_values = _outline(y)
    traces = [
        _matrix_cells(found, matrix),
        _cheapest_path(found),
        line(x_points, x_values, X_COLOUR, yaxis="y2", mode=_mode(x)),
        line(y_values, y_points, Y_COLOUR, xaxis="x2", mode=_mode(y)),
    ]
    ticks = {"showgrid": False, "dtick": 1 if max(len(x), len(y)) <= _SHORT else None}
    return figure(
        traces,
        xaxis=axis(_X_TITLE, domain=[0.16, 1], range=[0.5, len(x) + 0.5], anchor="y2", **ticks),
        yaxis=axis(_Y_TITLE, domain=[0.17, 1], range=[0.5, len(y) + 0.5], anchor="x2", **ticks),
        xaxis2=axis(domain=[0, 0.14], autorange="reversed", visible=False),
        yaxis2=axis(domain=[0, 0.15], visible=False),
        **margins(right=80),
    )


def matched_points(
    x: Curve,
    y: Curve,
    path: np.ndarray,
    names: tuple[str, str] = ("x", "y"),
    shades: tuple[str, str] = (X_COLOUR, Y_COLOUR),
) -> Figure:
    """The first channel of x above that of y, with the pairs of points on a path joined.

    path: (steps, 2), positions in x and in y.
    """
    top = x.values[:, 0] - x.values[:, 0].min()
    bottom = y.values[:, 0] - y.values[:, 0].max()
    gap = 0.3 * (max(np.ptp(top), np.ptp(bottom)) or 1)
    top = top + gap

    links = path[:: len(path) // _MAX_LINKS + 1]
    heights = joined((top[i], bottom[j]) for i, j in links)
    across = x.axis.drawn(joined((x.across[i], y.across[j]) for i, j in links))
    traces = [line(across, heights, GREY, "matched points", width=0.7, hoverinfo="skip")]
    for curve, values, shade, name in zip((x, y), (top, bottom), shades, names, strict=True):
        lifted = overlaid([curve.with_values(values[:, None])], 0)
        traces.append(line(*lifted, shade, name, mode=_mode(values), hoverinfo="skip"))
    up = axis("value (one is lifted above the other)", showticklabels=False, showgrid=False)
    return figure(traces, xaxis=x.axis.layout, yaxis=up)


def _arrow_into(i: int, j: int, right: int, up: int) -> dict[str, Any]:
    """The step that reaches cell (i, j) by going so far right and up."""
    return {
        "x": i - 0.3 * right,
        "y": j - 0.3 * up,
        "ax": i - 0.72 * right,
        "ay": j - 0.72 * up,
        "axref": "x",
        "ayref": "y",
        "arrowcolor": ALERT,
        "arrowwidth": 2,
        "arrowhead": 2,
        "text": "",
    }


def _axis_with_values(title: str, series: np.ndarray) -> dict[str, Any]:
    points = list(range(1, len(series) + 1))
    ticks = [f"{point} ({value:.3g})" for point, value in enumerate(series[:, 0], 1)]
    return axis(f"{title} (its value)", tickvals=points, ticktext=ticks, showgrid=False)


def recurrence_step(x: np.ndarray, y: np.ndarray, found: Alignment, i: int, j: int) -> Figure:
    """M with its numbers written in, cell (i, j) framed, and arrows from the cells that feed it.

    x, y: (length, channels). Their points are counted from 1.
    """
    numbers = [[from_log(log) for log in row] for row in found.log_cumulative.T]
    cells = heat(
        found.weights.T,
        "share of the weight, P",
        x0=1,
        y0=1,
        xgap=2,
        ygap=2,
        colorscale=NUMBERED,
        showscale=False,
        text=numbers,
        texttemplate="%{text}",
        hovertemplate="M[%{x}, %{y}] = %{text}<extra></extra>",
    )
    steps = (1, 0), (0, 1), (1, 1)
    arrows = [_arrow_into(i, j, right, up) for right, up in steps if right < i and up < j]
    return figure(
        [cells],
        380,
        shapes=[frame(i, j)],
        xaxis=_axis_with_values(_X_TITLE, x),
        yaxis=_axis_with_values(_Y_TITLE, y),
        annotations=arrows,
        font={"size": 14},
    )


def shift_curves(table: pd.DataFrame) -> Figure:
    """Three kernels between a series and its shifted copy, from `shift_sweep`'s table."""
    names = {"ga": "all alignments (GA)", "dtw": "the best one", "no_warping": "no warping (T = 1)"}
    traces = [
        line(table["shift"], table[column], colour(k), names[column])
        for k, column in enumerate(names)
    ]
    up = axis("normalised kernel", range=[-0.02, 1.02])
    return figure(traces, xaxis=axis("shift, in points"), yaxis=up)


def _numbered_path(path: tuple[tuple[int, int], ...], shade: str) -> list[Trace]:
    """A path whose cells are numbered by the steps that visit them, and its repeated cells."""
    cells = np.array(path)
    visits = []
    for cell in path:
        steps = [str(step) for step, visited in enumerate(path, 1) if visited == cell]
        visits.append(" & ".join(steps))
    repeated = cells[[path.count(cell) > 1 for cell in path]]
    numbered = line(
        cells[:, 0],
        cells[:, 1],
        shade,
        mode="lines+markers+text",
        marker={"size": 10},
        text=visits,
        textposition="top center",
    )
    return [numbered, dots(repeated[:, 0], repeated[:, 1], ALERT, size=16)]


def _grid_axis(name: str, length: int, **more: Any) -> dict[str, Any]:
    return axis(f"point of {name}", dtick=1, range=[0.5, length + 0.5], showgrid=True, **more)


def composition(paths: Composition) -> Figure:
    """Lemma 2's three grids: x against y, y against z, and the composed path of x against z."""
    traces: list[Trace] = []
    layout = {}
    names = ("x", "y"), ("y", "z"), ("x", "z")
    for k, (path, (across, up)) in enumerate(zip(paths, names, strict=True)):
        suffix = panel_suffix(k)
        on_panel = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "hoverinfo": "skip"}
        traces += [trace | on_panel for trace in _numbered_path(path, colour(k))]
        width, height = path[-1]
        domain = [k * 0.38, k * 0.38 + 0.24]
        layout[f"xaxis{suffix}"] = _grid_axis(across, width, domain=domain, anchor=f"y{suffix}")
        layout[f"yaxis{suffix}"] = _grid_axis(up, height, anchor=f"x{suffix}")
    return figure(traces, 270, **layout)
