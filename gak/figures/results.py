"""Figures of models' results."""

import math
from typing import Any

import numpy as np
import pandas as pd

from gak.figures.style import (
    GREY,
    GROUND,
    NUMBERED,
    X_COLOUR,
    Figure,
    Trace,
    axis,
    colour,
    dots,
    escape_html,
    figure,
    frame,
    heat,
    line,
    short,
    square,
    told_apart,
)

_MAX_NAMES = (
    25  # along a side. Of more, every second or third is named, and the hover has the rest.
)
_MISTAKEN = [(0, "#fbc4ab"), (1, "#ee5a4a")]


def _named(names: Any) -> dict[str, Any]:
    step = math.ceil(len(names) / _MAX_NAMES)
    return {"tickvals": list(range(0, len(names), step)), "ticktext": told_apart(names, 16)[::step]}


def _count_cells(
    counts: pd.DataFrame, is_drawn: Any, scale: list[tuple[int, str]], words: str
) -> Trace:
    """Cells that are not empty, shaded by their share of the row. `words` has a place for each name."""
    values = counts.to_numpy()
    rows, columns = np.nonzero((values > 0) & is_drawn)
    shares, written, hovers = (
        np.full(values.shape, np.nan),
        *np.full((2, *values.shape), "", object),
    )
    shares[rows, columns] = values[rows, columns] / values.sum(axis=1)[rows]
    for at in zip(rows, columns, strict=True):
        names = escape_html(counts.index[at[0]]), escape_html(counts.columns[at[1]])
        written[at], hovers[at] = (
            str(values[at]),
            f"{words.format(*names)}<br>{values[at]:,} series, {shares[at]:.0%}",
        )
    gap = int(max(values.shape) <= 2 * _MAX_NAMES)
    cells = heat(
        shares, "", colorscale=scale, showscale=False, xgap=gap, ygap=gap, hovertext=hovers.tolist()
    )
    numbers = (
        {"text": written.tolist(), "texttemplate": "%{text}"}
        if max(values.shape) <= _MAX_NAMES
        else {}
    )
    return cells | numbers | {"hovertemplate": "%{hovertext}<extra></extra>"}


def confusion(counts: pd.DataFrame) -> Figure:
    is_right, words = np.eye(len(counts), dtype=bool), "true: {}<br>predicted: {}"
    traces = [
        _count_cells(counts, is_right, NUMBERED, words),
        _count_cells(counts, ~is_right, _MISTAKEN, words),
    ]
    sides = (
        axis("predicted class", autotickangles=[0, -45, -90], **_named(counts.columns)),
        axis("true class", autorange="reversed", **_named(counts.index)),
    )
    return figure(traces, plot_bgcolor=GROUND, **square(*sides))


def labels_by_cluster(counts: pd.DataFrame) -> Figure:
    down = axis("class", autorange="reversed", showgrid=False, **_named(counts.index))
    cells = _count_cells(counts, True, NUMBERED, "{}<br>in cluster {}")
    return figure(
        [cells], xaxis=axis("cluster", dtick=1, showgrid=False), yaxis=down, plot_bgcolor=GROUND
    )


def predicted_against_true(predictions: pd.DataFrame) -> Figure:
    true, predicted = (predictions[name].to_numpy() for name in ("target", "predicted"))
    ends = [min(true.min(), predicted.min()), max(true.max(), predicted.max())]
    hover = "series %{text}<br>true: %{x:.4~g}<br>predicted: %{y:.4~g}<extra></extra>"
    series = dots(
        true,
        predicted,
        X_COLOUR,
        opacity=0.7,
        text=list(map(short, predictions["series"])),
        hovertemplate=hover,
    )
    traces = [line(ends, ends, GREY, width=1, dash="dash", hoverinfo="skip"), series]
    return figure(traces, xaxis=axis("true value"), yaxis=axis("predicted value"))


def error_map(
    errors: np.ndarray,
    across: tuple[str, list[str]],
    up: tuple[str, list[str]],
    chosen: tuple[int, int] | None,
) -> Figure:
    """Errors over a grid, with a frame around the `chosen` column and row. Each side is a title and its ticks."""
    cells = heat(
        100 * errors,
        "cross-validated error, %",
        zmax=None,
        reversescale=True,
        showscale=False,
        xgap=1,
        ygap=1,
    )
    cells |= {
        "colorscale": NUMBERED,
        "texttemplate": "%{z:.1f}",
        "hovertemplate": "%{z:.1f}%<extra></extra>",
    }
    xaxis, yaxis = (axis(title, showgrid=False, **_named(ticks)) for title, ticks in (across, up))
    return figure(
        [cells],
        380,
        xaxis=xaxis,
        yaxis=yaxis,
        shapes=[frame(*chosen)] if chosen else [],
        font={"size": 14},
    )


def errors_by_kernel(summary: pd.DataFrame) -> Figure:
    """Figure 3."""
    sets = summary["set"].unique().tolist()
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": [sets.index(one) for one in rows["set"]],
            "y": rows["error %"],
        }
        | {
            "error_y": {"array": rows["± SD"].fillna(0), "color": "#8a8f98"},
            "marker": {"color": colour(k)},
        }
        | {"hovertemplate": "%{y:.1f}%"}
        for k, (name, rows) in enumerate(summary.groupby("kernel", sort=False))
    ]
    errors = axis("test error, % (mean ± SD)", rangemode="nonnegative")
    return figure(traces, 360, xaxis=axis(**_named(sets)), yaxis=errors, showlegend=True)


def against_band(table: pd.DataFrame, column: str, title: str) -> Figure:
    """One half of Figure 4."""
    traces = [
        line(rows["T"], rows[column], colour(k), short(name), mode="lines+markers")
        for k, (name, rows) in enumerate(table.groupby("set", sort=False))
    ]
    return figure(traces, 300, xaxis=axis("T, in points"), yaxis=axis(title, rangemode="tozero"))
