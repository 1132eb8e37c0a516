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
    """Figure 1, with a mark at each of xs against each of ys."""
    across, up = (side.ravel() for side in np.meshgrid(xs, ys))
    traces = [
        heat(matrix, "normalised count of alignments", x=ticks, y=ticks),
        dots(across, up, ALERT, size=10 if len(across) == 1 else 4, hoverinfo="skip"),
    ]
    return figure(traces, **square(axis(names[0]), axis(names[1])))


def lemma_1_curves(table: pd.DataFrame) -> Figure:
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
    """Dominance against one parameter, between the identity, at 0, and all ones."""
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
    traces = [
        line(
            thinned(len(x)) + 1,
            x[thinned(len(x)), 0],
            colour(k),
            name,
            mode="lines+markers" if len(x) < 12 else "lines",
        )
        for k, (name, x) in enumerate(zip("xyz", series, strict=True))
    ]
    return figure(traces, xaxis=axis("point"), yaxis=axis("channel 1"))


def unit_square(points: np.ndarray) -> Figure:
    sides = (
        axis(title, range=[-0.03, 1.03], dtick=0.5, showline=True, mirror=True)
        for title in ("coordinate 1", "coordinate 2")
    )
    return figure([dots(points[:, 0], points[:, 1], X_COLOUR, size=10)], 260, **square(*sides))


def bands(T: int) -> Figure:
    gaps = np.arange(-T - 2, T + 3)
    traces = [
        line(gaps, np.maximum(0, 1 - np.abs(gaps) / T), colour(0), "triangle"),
        line(
            [-T - 2, 0.5 - T, 0.5 - T, T - 0.5, T - 0.5, T + 2],
            [0, 0, 1, 1, 0, 0],
            colour(1),
            "box",
        ),
    ]
    return figure(traces, 170, xaxis=axis("i − j"), yaxis=axis("weight", dtick=1))
