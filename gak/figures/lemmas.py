"""Figures of diagonal dominance and of positive definiteness."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.style import (
    ALERT,
    GREY,
    X_COLOUR,
    Figure,
    axis,
    colour,
    dots,
    figure,
    heat,
    line,
    log_axis,
    margins,
    square,
    thinned,
)


def delannoy_map(
    ticks: np.ndarray, matrix: np.ndarray, names: tuple[str, str], xs: Any, ys: Any
) -> Figure:
    """The paper's Figure 1, with a mark at each of `xs` against each of `ys`.

    ticks: (n,), the places of the rows and of the columns.
    matrix: (n, n).
    """
    across, up = np.meshgrid(xs, ys)
    cells = heat(matrix, "normalised count of alignments", x=ticks, y=ticks)
    size = 10 if across.size == 1 else 4
    marks = dots(across.ravel(), up.ravel(), ALERT, size=size, hoverinfo="skip")
    return figure([cells, marks], **square(axis(names[0]), axis(names[1])))


def lemma_1_curves(table: pd.DataFrame) -> Figure:
    """The true ratio and the lemma's bound, with a cross wherever the bound fails."""
    failing = table[table["ratio"] <= table["bound"]]
    traces = [
        line(table["n"], table["ratio"], X_COLOUR, "the true ratio"),
        line(table["n"], table["bound"], GREY, "Lemma 1's lower bound", dash="dash"),
        dots(failing["n"], failing["ratio"], ALERT, "the lemma fails", size=9, symbol="x"),
    ]
    return figure(
        traces,
        xaxis=axis("n, the size of the table"),
        yaxis=axis("off-diagonal sum ÷ trace", range=[-0.05, 1.5]),
    )


def dominance_curve(
    table: pd.DataFrame, title: str, now: tuple[float, float], count: int
) -> Figure:
    """Dominance against one parameter, between the identity, at 0, and all ones.

    The parameter is the table's first column. `now` is its present value and the dominance there,
    and `count` is the number of series.
    """
    values = table.iloc[:, 0]
    ends = [values.min(), values.max()]
    traces = [
        line(ends, [count - 1] * 2, GREY, "all ones", width=1, dash="dash"),
        line(values, table["dominance"], X_COLOUR, mode="lines+markers"),
        dots([now[0]], [now[1]], ALERT, "now", size=12),
    ]
    scale = axis("off-diagonal sum ÷ trace", range=[-0.04 * count, 1.04 * count])
    return figure(traces, 340, xaxis=log_axis(title, dtick=1), yaxis=scale, **margins(bottom=60))


def triangle(series: list[np.ndarray]) -> Figure:
    """The first channel of three series, each of shape (length, channels)."""
    traces = []
    for k, (name, x) in enumerate(zip("xyz", series, strict=True)):
        drawn = thinned(len(x))
        mode = "lines+markers" if len(x) < 12 else "lines"
        traces.append(line(drawn + 1, x[drawn, 0], colour(k), name, mode=mode))
    return figure(traces, xaxis=axis("point"), yaxis=axis("channel 1"))


def unit_square(points: np.ndarray) -> Figure:
    """Points in the unit square, of shape (count, 2)."""
    side: dict[str, Any] = {"range": [-0.03, 1.03], "dtick": 0.5, "showline": True, "mirror": True}
    axes = square(axis("coordinate 1", **side), axis("coordinate 2", **side))
    return figure([dots(points[:, 0], points[:, 1], X_COLOUR, size=10)], 260, **axes)


def bands(T: int) -> Figure:
    """The triangular band's weights inside the box of the same width."""
    gaps = np.arange(-T - 2, T + 3)
    weights = np.maximum(0, 1 - np.abs(gaps) / T)
    edge = T - 0.5
    corners = [-T - 2, -edge, -edge, edge, edge, T + 2]
    traces = [
        line(gaps, weights, colour(0), "triangle"),
        line(corners, [0, 0, 1, 1, 0, 0], colour(1), "box"),
    ]
    return figure(traces, 170, xaxis=axis("i − j"), yaxis=axis("weight", dtick=1))
