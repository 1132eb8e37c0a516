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

# Along a side. Of more, every second or third is named, and the hover has the rest.
_MAX_NAMES = 25
_MISTAKEN = [(0, "#fbc4ab"), (1, "#ee5a4a")]


def _named(names: Any) -> dict[str, Any]:
    """An axis's ticks, for names at 0, 1, 2 and so on."""
    step = math.ceil(len(names) / _MAX_NAMES)
    return {"tickvals": list(range(0, len(names), step)), "ticktext": told_apart(names, 16)[::step]}


def _count_cells(
    counts: pd.DataFrame,
    is_drawn: Any,
    scale: list[tuple[int, str]],
    words: str,
    counted: str = "series",
) -> Trace:
    """The cells that are not empty, shaded by their share of the row.

    is_drawn: a mask of the shape of `counts`, or True.
    words: the hover's text, with a place for the row's name and one for the column's.
    """
    values = counts.to_numpy()
    totals = values.sum(axis=1)
    shares = np.full(values.shape, np.nan)
    numbers = np.full(values.shape, "", object)
    hovers = np.full(values.shape, "", object)
    for row, column in np.argwhere((values > 0) & is_drawn):
        count = values[row, column]
        share = count / totals[row]
        names = words.format(escape_html(counts.index[row]), escape_html(counts.columns[column]))
        shares[row, column] = share
        numbers[row, column] = str(count)
        hovers[row, column] = f"{names}<br>{count:,} {counted}, {share:.0%}"

    side = max(values.shape)
    gap = 1 if side <= 2 * _MAX_NAMES else 0
    cells = heat(
        shares,
        "",
        colorscale=scale,
        showscale=False,
        xgap=gap,
        ygap=gap,
        hovertext=hovers.tolist(),
        hovertemplate="%{hovertext}<extra></extra>",
    )
    if side <= _MAX_NAMES:
        cells |= {"text": numbers.tolist(), "texttemplate": "%{text}"}
    return cells


def confusion(counts: pd.DataFrame, counted: str = "series") -> Figure:
    """A confusion matrix, with a row for each true class and the mistakes in red."""
    is_right = np.eye(len(counts), dtype=bool)
    words = "true: {}<br>predicted: {}"
    right = _count_cells(counts, is_right, NUMBERED, words, counted)
    wrong = _count_cells(counts, ~is_right, _MISTAKEN, words, counted)
    across = axis("predicted class", autotickangles=[0, -45, -90], **_named(counts.columns))
    down = axis("true class", autorange="reversed", **_named(counts.index))
    return figure([right, wrong], plot_bgcolor=GROUND, **square(across, down))


def labels_by_cluster(counts: pd.DataFrame) -> Figure:
    """Counts of series, with a row for each class and a column for each cluster."""
    cells = _count_cells(counts, True, NUMBERED, "{}<br>in cluster {}")
    across = axis("cluster", dtick=1, showgrid=False)
    down = axis("class", autorange="reversed", showgrid=False, **_named(counts.index))
    return figure([cells], xaxis=across, yaxis=down, plot_bgcolor=GROUND)


def predicted_against_true(predictions: pd.DataFrame) -> Figure:
    """A dot for each series, and the diagonal on which right answers lie."""
    true = predictions["target"].to_numpy()
    predicted = predictions["predicted"].to_numpy()
    ends = [min(true.min(), predicted.min()), max(true.max(), predicted.max())]
    diagonal = line(ends, ends, GREY, width=1, dash="dash", hoverinfo="skip")
    names = [short(name) for name in predictions["series"]]
    hover = "series %{text}<br>true: %{x:.4~g}<br>predicted: %{y:.4~g}<extra></extra>"
    series = dots(true, predicted, X_COLOUR, opacity=0.7, text=names, hovertemplate=hover)
    return figure([diagonal, series], xaxis=axis("true value"), yaxis=axis("predicted value"))


def _named_axis(title: str, names: list[str]) -> dict[str, Any]:
    return axis(title, showgrid=False, **_named(names))


def error_map(
    errors: np.ndarray,
    across: tuple[str, list[str]],
    up: tuple[str, list[str]],
    chosen: tuple[int, int] | None,
) -> Figure:
    """Errors over a grid, with a frame around the `chosen` column and row.

    errors: (rows, columns), from 0 to 1.
    across, up: the title and the ticks of the columns, and of the rows.
    """
    cells = heat(
        100 * errors,
        "cross-validated error, %",
        zmax=None,
        colorscale=NUMBERED,
        reversescale=True,
        showscale=False,
        xgap=1,
        ygap=1,
        texttemplate="%{z:.1f}",
        hovertemplate="%{z:.1f}%<extra></extra>",
    )
    return figure(
        [cells],
        380,
        xaxis=_named_axis(*across),
        yaxis=_named_axis(*up),
        shapes=[frame(*chosen)] if chosen else [],
        font={"size": 14},
    )


def errors_by_kernel(summary: pd.DataFrame) -> Figure:
    """The paper's Figure 3: for each set, a bar for each kernel's test error."""
    sets = summary["set"].unique().tolist()
    traces = []
    for k, (kernel, rows) in enumerate(summary.groupby("kernel", sort=False)):
        bars = {
            "type": "bar",
            "name": kernel,
            "x": [sets.index(name) for name in rows["set"]],
            "y": rows["error %"],
            "error_y": {"array": rows["± SD"].fillna(0), "color": GREY},
            "marker": {"color": colour(k)},
            "hovertemplate": "%{y:.1f}%",
        }
        traces.append(bars)
    errors = axis("test error, % (mean ± SD)", rangemode="nonnegative")
    return figure(traces, 360, xaxis=axis(**_named(sets)), yaxis=errors, showlegend=True)


def against_band(table: pd.DataFrame, column: str, title: str) -> Figure:
    """One half of the paper's Figure 4: a column against T, with a line for each set."""
    traces = [
        line(rows["T"], rows[column], colour(k), short(name), mode="lines+markers")
        for k, (name, rows) in enumerate(table.groupby("set", sort=False))
    ]
    return figure(traces, 300, xaxis=axis("T, in points"), yaxis=axis(title, rangemode="tozero"))
