"""Figures of clusters, neighbours and averages."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.curves import Curve, as_average_of, overlaid
from gak.figures.style import (
    ALERT,
    GREY,
    PALETTE,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    Trace,
    axis,
    colour,
    dots,
    figure,
    line,
    short,
    symbol_of,
)


def _lines(series: list[Curve], channel: int, shade: str, name: str, **look: Any) -> Trace:
    across, up = overlaid(series, channel)
    mode = "markers" if max(map(len, series)) == 1 else "lines"
    return line(across, up, shade, name, mode=mode, hoverinfo="skip", **look)


def cluster_map(
    places: np.ndarray, clusters: np.ndarray, names: np.ndarray, shown: np.ndarray, chosen: int
) -> Figure:
    """Series on the first two principal axes, with a ring around the one at position `chosen`.

    places: (series, axes). With only one axis, the dots lie on a line.
    clusters, names: (series,).
    shown: the positions of the series to draw. A dot's `customdata` is its position.
    """
    x = places[:, 0]
    y = places[:, 1] if places.shape[1] > 1 else np.zeros_like(x)
    count = int(clusters.max()) + 1
    traces = []
    for cluster in range(count):
        members = shown[clusters[shown] == cluster]
        trace = dots(
            x[members],
            y[members],
            colour(cluster),
            f"cluster {cluster}",
            size=8 if len(shown) < 500 else 5,
            symbol=symbol_of(cluster),
            opacity=0.8,
            customdata=members.tolist(),
            text=[short(name) for name in names[members]],
            hovertemplate=f"series %{{text}}<extra>cluster {cluster}</extra>",
        )
        traces.append(trace)
    ring = dots(x[[chosen]], y[[chosen]], ALERT, size=18, symbol="circle-open", hoverinfo="skip")
    ring["marker"]["line"] = {"width": 3}
    return figure(
        [*traces, ring],
        showlegend=count <= len(PALETTE),
        xaxis=axis("first principal axis"),
        yaxis=axis("second principal axis"),
    )


def among(
    series: list[Curve],
    name: str,
    others: list[Curve],
    others_name: str,
    channel: int,
    title: str,
    height: int = 380,
) -> Figure:
    """Some series, over others that are drawn faintly."""
    traces = []
    if others:
        traces.append(_lines(others, channel, GREY, others_name, width=1, opacity=0.6))
    width = 2.5 if len(series) == 1 else 1.5
    traces.append(_lines(series, channel, ALERT, short(name, 30), width=width))
    return figure(traces, height, xaxis=series[0].axis.layout, yaxis=axis(short(title)))


def averages(
    series: list[Curve], mean: np.ndarray, barycentre: np.ndarray, channel: int, title: str
) -> Figure:
    """Some series under two averages of them, which are of shape (length, channels)."""
    traces = [
        _lines(series, channel, GREY, "the series", width=1, opacity=0.4),
        _lines([as_average_of(series, mean)], channel, Y_COLOUR, "pointwise mean", width=3.5),
        _lines(
            [as_average_of(series, barycentre)], channel, X_COLOUR, "GA's barycentre", width=3.5
        ),
    ]
    return figure(traces, xaxis=series[0].axis.layout, yaxis=axis(short(title)))


def silhouettes(table: pd.DataFrame, shown: int) -> Figure:
    """A bar for each number of clusters, with that for `shown` in colour."""
    shades = [X_COLOUR if count == shown else GREY for count in table["n_clusters"]]
    bars = {
        "type": "bar",
        "x": table["n_clusters"],
        "y": table["silhouette"],
        "marker": {"color": shades},
        "hovertemplate": "%{x} clusters: %{y:.3f}<extra></extra>",
    }
    across = axis("number of clusters", dtick=1 + len(table) // 10)
    return figure([bars], xaxis=across, yaxis=axis("mean silhouette"))
