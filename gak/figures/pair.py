"""Figures of one pair of series."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.style import (
    ALERT,
    GREY,
    MAGNITUDE,
    NUMBERED,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    axis,
    colour,
    dots,
    figure,
    frame,
    heat,
    joined,
    line,
    margins,
    thinned,
)
from gak.formulas import from_log
from gak.theory.weights import Alignment

_MAX_CHANNELS = 3
_X_TITLE = f'point i of <b><span style="color:{X_COLOUR}">x</span></b>'
_Y_TITLE = f'point j of <b><span style="color:{Y_COLOUR}">y</span></b>'


def _outline(series: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    at, channels = thinned(len(series)), series.T[:_MAX_CHANNELS]
    return joined(at + 1 for _ in channels), joined(channel[at] for channel in channels)


def _mode(series: np.ndarray) -> str:
    return "lines+markers" if len(series) <= 12 else "lines"


def alignment_matrix(x: np.ndarray, y: np.ndarray, found: Alignment, matrix: str) -> Figure:
    """A matrix with x along its foot and y up its side, under the DTW path: the paper's Figure 2."""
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
    cells |= {"x0": (width + 1) / 2, "dx": width, "y0": (height + 1) / 2, "dy": height}

    path = found.path[thinned(len(found.path))] + 1
    traces = [
        cells,
        line(
            path[:, 0],
            path[:, 1],
            ALERT,
            "the cheapest path " + ("in the band" if np.isnan(inside).any() else "(DTW)"),
            width=1.5,
            hoverinfo="skip",
        ),
        line(*_outline(x), X_COLOUR, yaxis="y2", mode=_mode(x)),
        line(*_outline(y)[::-1], Y_COLOUR, xaxis="x2", mode=_mode(y)),
    ]
    ticks = {"showgrid": False, "dtick": 1 if max(len(x), len(y)) <= 12 else None}
    return figure(
        traces,
        xaxis=axis(_X_TITLE, domain=[0.16, 1], range=[0.5, len(x) + 0.5], anchor="y2", **ticks),
        yaxis=axis(_Y_TITLE, domain=[0.17, 1], range=[0.5, len(y) + 0.5], anchor="x2", **ticks),
        xaxis2=axis(domain=[0, 0.14], autorange="reversed", visible=False),
        yaxis2=axis(domain=[0, 0.15], visible=False),
        **margins(right=80),
    )


def matched_points(
    x: np.ndarray,
    y: np.ndarray,
    path: np.ndarray,
    names: tuple[str, str] = ("x", "y"),
    shades: tuple[str, str] = (X_COLOUR, Y_COLOUR),
) -> Figure:
    """The first channel of x above that of y, with the DTW path's pairs joined."""
    top, bottom = x[:, 0] - x[:, 0].min(), y[:, 0] - y[:, 0].max()
    top = top + 0.3 * (max(np.ptp(top), np.ptp(bottom)) or 1)
    links, at_x, at_y = path[:: len(path) // 150 + 1], thinned(len(x)), thinned(len(y))
    traces = [
        line(
            joined(links + 1),
            joined((top[i], bottom[j]) for i, j in links),
            GREY,
            "matched points",
            width=0.7,
        ),
        line(at_x + 1, top[at_x], shades[0], names[0], mode=_mode(x)),
        line(at_y + 1, bottom[at_y], shades[1], names[1], mode=_mode(y)),
    ]
    values = axis("value (one is lifted above the other)", showticklabels=False, showgrid=False)
    return figure(
        [trace | {"hoverinfo": "skip"} for trace in traces], xaxis=axis("point"), yaxis=values
    )


def recurrence_step(x: np.ndarray, y: np.ndarray, found: Alignment, i: int, j: int) -> Figure:
    """M with its numbers written in, cell (i, j) framed, and arrows from the cells that feed it."""
    logs = found.log_cumulative.T
    numbers = [[from_log(log, 3) for log in row] for row in logs]
    cells = heat(
        found.weights.T,
        "share of the weight, P",
        x0=1,
        y0=1,
        xgap=2,
        ygap=2,
        showscale=False,
        text=numbers,
    )
    cells |= {
        "colorscale": NUMBERED,
        "texttemplate": "%{text}",
        "hovertemplate": "M[%{x}, %{y}] = %{text}<extra></extra>",
    }
    arrows = [
        {
            "x": i - 0.3 * a,
            "y": j - 0.3 * b,
            "ax": i - 0.72 * a,
            "ay": j - 0.72 * b,
            "axref": "x",
            "ayref": "y",
        }
        | {"arrowcolor": ALERT, "arrowwidth": 2, "arrowhead": 2, "text": ""}
        for a, b in ((1, 0), (0, 1), (1, 1))
        if a < i and b < j
    ]
    sides = [
        axis(f"{title} (its value)", tickvals=list(range(1, len(series) + 1)), showgrid=False)
        | {"ticktext": [f"{at} ({value:.3g})" for at, value in enumerate(series[:, 0], 1)]}
        for title, series in ((_X_TITLE, x), (_Y_TITLE, y))
    ]
    return figure(
        [cells],
        380,
        shapes=[frame(i, j)],
        xaxis=sides[0],
        yaxis=sides[1],
        annotations=arrows,
        font={"size": 14},
    )


def shift_curves(table: pd.DataFrame) -> Figure:
    names = {"ga": "all alignments (GA)", "dtw": "the best one", "no_warping": "no warping (T = 1)"}
    traces = [
        line(table["shift"], table[column], colour(k), names[column])
        for k, column in enumerate(names)
    ]
    return figure(
        traces, xaxis=axis("shift, in points"), yaxis=axis("normalised kernel", range=[-0.02, 1.02])
    )


def composition(paths: tuple[tuple[tuple[int, int], ...], ...]) -> Figure:
    """Lemma 2's three grids, with each cell numbered by the steps that visit it."""
    traces, layout = [], {}
    for k, (path, names) in enumerate(zip(paths, ("xy", "yz", "xz"), strict=True)):
        suffix, cells = str(k + 1) if k else "", np.array(path)
        visits = [
            " & ".join(str(step) for step, at in enumerate(path, 1) if at == cell) for cell in path
        ]
        on: dict[str, Any] = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "hoverinfo": "skip"}
        label: dict[str, Any] = {
            "mode": "lines+markers+text",
            "text": visits,
            "textposition": "top center",
        }
        repeated = cells[["&" in visit for visit in visits]]
        traces += [
            line(cells[:, 0], cells[:, 1], colour(k), marker={"size": 10}, **on, **label),
            dots(repeated[:, 0], repeated[:, 1], ALERT, size=16, **on),
        ]
        grid = [{"dtick": 1, "range": [0.5, size + 0.5], "showgrid": True} for size in path[-1]]
        layout[f"xaxis{suffix}"] = axis(
            f"point of {names[0]}",
            domain=[k * 0.38, k * 0.38 + 0.24],
            anchor=f"y{suffix}",
            **grid[0],
        )
        layout[f"yaxis{suffix}"] = axis(f"point of {names[1]}", anchor=f"x{suffix}", **grid[1])
    return figure(traces, 270, **layout)
