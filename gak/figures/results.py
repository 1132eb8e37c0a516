"""Figures of models' results."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.style import GREY, X_COLOUR, Figure, Trace, axis, colour, dots, figure, heat, line, short, square


def _named(names: Any) -> dict[str, Any]:
    if len(names) > 20:
        return {"showticklabels": False}
    return {"tickvals": list(range(len(names))), "ticktext": [short(name, 16) for name in names]}


def _count_cells(counts: np.ndarray, title: str) -> Trace:
    written = np.where(counts > 0, counts.astype(str), "").tolist() if max(counts.shape) <= 20 else None
    cells = heat(counts / counts.sum(axis=1, keepdims=True).clip(1), title, xgap=1, ygap=1)
    return cells | {"text": written, "texttemplate": written and "%{text}", "hovertemplate": "%{z:.0%}<extra></extra>"}


def confusion(counts: np.ndarray, classes: np.ndarray) -> Figure:
    sides = (axis("predicted class", **_named(classes)), axis("true class", autorange="reversed", **_named(classes)))
    return figure([_count_cells(counts, "share of the true class")], **square(*sides))


def labels_by_cluster(counts: pd.DataFrame) -> Figure:
    down = axis("class", autorange="reversed", showgrid=False, **_named(counts.index))
    cells = _count_cells(counts.to_numpy(), "share of the class")
    return figure([cells], xaxis=axis("cluster", dtick=1, showgrid=False), yaxis=down)


def predicted_against_true(predictions: pd.DataFrame) -> Figure:
    true, predicted = (predictions[name].to_numpy() for name in ("target", "predicted"))
    ends = [min(true.min(), predicted.min()), max(true.max(), predicted.max())]
    hover = "series %{text}<br>true: %{x:.4~g}<br>predicted: %{y:.4~g}<extra></extra>"
    series = dots(
        true, predicted, X_COLOUR, opacity=0.7, text=list(map(short, predictions["series"])), hovertemplate=hover
    )
    traces = [line(ends, ends, GREY, width=1, dash="dash", hoverinfo="skip"), series]
    return figure(traces, xaxis=axis("true value"), yaxis=axis("predicted value"))


def error_map(errors: np.ndarray, across: tuple[str, list[str]], up: tuple[str, list[str]]) -> Figure:
    """Errors over a grid. Each side is a title and its ticks."""
    cells = heat(100 * errors, "cross-validated error, %", zmax=None, reversescale=True, xgap=1, ygap=1)
    cells |= {"texttemplate": "%{z:.1f}", "textfont": {"size": 14}, "hovertemplate": "%{z:.1f}%<extra></extra>"}
    xaxis, yaxis = (axis(title, showgrid=False, **_named(ticks)) for title, ticks in (across, up))
    return figure([cells], 380, xaxis=xaxis, yaxis=yaxis)


def errors_by_kernel(summary: pd.DataFrame) -> Figure:
    """Figure 3."""
    sets = summary["set"].unique().tolist()
    traces = [
        {"type": "bar", "name": name, "x": [sets.index(one) for one in rows["set"]], "y": rows["error %"]}
        | {"error_y": {"array": rows["± SD"].fillna(0), "color": "#8a8f98"}, "marker": {"color": colour(k)}}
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
