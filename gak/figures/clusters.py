"""Figures of clusters, neighbours and averages."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.style import (
    ALERT,
    GREY,
    SYMBOLS,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    Trace,
    axis,
    colour,
    dots,
    figure,
    joined,
    line,
    short,
    thinned,
)


def _lines(series: list[np.ndarray], channel: int, shade: str, name: str, **look: Any) -> Trace:
    drawn = [(x, thinned(len(x))) for x in series]
    across, up = joined(at + 1 for _, at in drawn), joined(x[at, channel] for x, at in drawn)
    mode = "markers" if max(map(len, series)) == 1 else "lines"
    return line(across, up, shade, name, mode=mode, hoverinfo="skip", **look)


def cluster_map(
    places: np.ndarray, clusters: np.ndarray, names: np.ndarray, shown: np.ndarray, chosen: int
) -> Figure:
    """The series at the positions `shown`, on the first two principal axes. A dot's `customdata` is its position."""
    x, y = np.pad(places[:, :2], [(0, 0), (0, 1)]).T[:2]
    traces = []
    for k in range(clusters.max() + 1):
        at = shown[clusters[shown] == k]
        hover: Trace = {
            "text": list(map(short, names[at])),
            "hovertemplate": f"series %{{text}}<extra>cluster {k}</extra>",
        }
        look: Trace = {
            "size": 8 if len(shown) < 500 else 5,
            "symbol": SYMBOLS[k // 8],
            "opacity": 0.8,
        }
        traces.append(
            dots(x[at], y[at], colour(k), f"cluster {k}", customdata=at.tolist(), **look | hover)
        )
    ring = dots(x[[chosen]], y[[chosen]], ALERT, size=18, symbol="circle-open", hoverinfo="skip")
    ring["marker"]["line"] = {"width": 3}
    axes = {"xaxis": axis("first principal axis"), "yaxis": axis("second principal axis")}
    return figure([*traces, ring], showlegend=bool(clusters.max() < 8), **axes)


def among(
    series: list[np.ndarray],
    name: str,
    others: list[np.ndarray],
    others_name: str,
    channel: int,
    title: str,
    height: int = 380,
) -> Figure:
    """Some series, over others that are drawn faintly."""
    behind = [_lines(others, channel, GREY, others_name, width=1, opacity=0.6)] if others else []
    traces = [
        *behind,
        _lines(series, channel, ALERT, short(name, 30), width=2.5 if len(series) == 1 else 1.5),
    ]
    return figure(traces, height, xaxis=axis("point"), yaxis=axis(short(title)))


def averages(
    series: list[np.ndarray], mean: np.ndarray, barycentre: np.ndarray, channel: int, title: str
) -> Figure:
    traces = [
        _lines(series, channel, GREY, "the series", width=1, opacity=0.4),
        _lines([mean], channel, Y_COLOUR, "pointwise mean", width=3.5),
        _lines([barycentre], channel, X_COLOUR, "GA's barycentre", width=3.5),
    ]
    return figure(traces, xaxis=axis("point"), yaxis=axis(short(title)))


def silhouettes(table: pd.DataFrame, shown: int) -> Figure:
    shades = [X_COLOUR if count == shown else GREY for count in table["n_clusters"]]
    bars = {
        "type": "bar",
        "x": table["n_clusters"],
        "y": table["silhouette"],
        "marker": {"color": shades},
    }
    hover = {"hovertemplate": "%{x} clusters: %{y:.3f}<extra></extra>"}
    return figure(
        [bars | hover],
        xaxis=axis("number of clusters", dtick=1 + len(table) // 10),
        yaxis=axis("mean silhouette"),
    )
