"""Figures that say what would make a model better."""

from typing import Any

import numpy as np
import pandas as pd

from gak.figures.curves import Curve, overlaid
from gak.figures.inspection import bar_axis, bar_trace
from gak.figures.style import (
    ALERT,
    GREY,
    X_COLOUR,
    Y_COLOUR,
    Figure,
    axis,
    figure,
    line,
    panel_suffix,
    told_apart,
)

_ROW = 75  # pixels


def channel_worths(table: pd.DataFrame, title: str, style: str) -> Figure:
    """For each channel, its score alone, and beside that what is lost without it."""
    alone = table["alone"].to_numpy()
    worth = table["worth"].to_numpy()
    shades = [X_COLOUR if each >= 0 else Y_COLOUR for each in worth]
    traces = [
        bar_trace(alone, [GREY] * len(table), style),
        bar_trace(worth, shades, f"+{style.replace('.4', '.2')}") | {"xaxis": "x2"},
    ]
    rows = list(range(len(table)))
    # On a scale of its own, a difference of one point would look as large as a whole score.
    least_reach = 0.2 * np.abs(alone).max()
    return figure(
        traces,
        60 + 26 * len(rows),
        xaxis=bar_axis(f"{title} alone", alone, 0.6) | {"domain": [0, 0.48]},
        xaxis2=bar_axis("lost without it", np.append(worth, least_reach), 0.8)
        | {"domain": [0.5, 1], "anchor": "y"},
        yaxis=axis(tickvals=rows, ticktext=told_apart(table["channel"], 14), autorange="reversed"),
        showlegend=False,
    )


def learning_curve(
    sizes: np.ndarray, scores: np.ndarray, across: str, up: str, style: str
) -> Figure:
    """The score against how much was learnt from."""
    curve = line(
        sizes,
        scores,
        X_COLOUR,
        mode="lines+markers+text",
        texttemplate=f"%{{y:{style}}}",
        textposition="bottom right" if scores[-1] >= scores[0] else "top right",
        cliponaxis=False,
        hoverinfo="skip",
    )
    room = max(0.3 * np.ptp(scores), 0.03 * scores.max())
    is_share = "%" in style
    up_axis = axis(up, range=[max(0, scores.min() - room), scores.max() + room])
    if is_share:
        ticks = np.arange(0, 1.001, 0.05 if np.ptp(scores) < 0.3 else 0.2)
        up_axis |= {"tickvals": ticks, "tickformat": ".0%"}
    across_axis = axis(across, range=[0, 1.25 * sizes.max()], tickvals=sizes, tickformat=",.3~r")
    return figure([curve], 260, xaxis=across_axis, yaxis=up_axis)


def beside_neighbours(
    series: Curve, neighbours: dict[str, list[Curve]], channels: dict[int, str]
) -> Figure:
    """A series drawn over each of two sets of others, with a row for each channel.

    neighbours: by the title of their column, which is already escaped.
    channels: their names, by position.
    """
    traces = []
    layout: dict[str, Any] = {"annotations": []}
    names = told_apart(channels.values(), 9)
    for row, channel in enumerate(channels):
        y = f"y{panel_suffix(row)}"
        domain = [1 - (row + 0.9) / len(channels), 1 - row / len(channels)]
        layout[f"yaxis{panel_suffix(row)}"] = axis(
            names[row], domain=domain, showticklabels=False, showgrid=False
        )
        for column, others in enumerate(neighbours.values()):
            place: dict[str, Any] = {"xaxis": f"x{panel_suffix(column)}", "yaxis": y}
            place["hoverinfo"] = "skip"
            is_first = row == column == 0
            traces += [
                line(
                    *overlaid(others, channel), GREY, "its neighbours" * is_first, width=1, **place
                ),
                line(*overlaid([series], channel), ALERT, "this series" * is_first, **place),
            ]
    for column, title in enumerate(neighbours):
        left = 0.52 * column
        bottom = f"y{panel_suffix(len(channels) - 1)}"
        across = series.axis.layout | {"domain": [left, left + 0.48], "anchor": bottom}
        layout[f"xaxis{panel_suffix(column)}"] = across
        place = {"x": left + 0.24, "y": 1, "xref": "paper", "yref": "paper"}
        anchors = {"xanchor": "center", "yanchor": "bottom"}
        layout["annotations"].append({"text": title, "showarrow": False, **place, **anchors})
    legend = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}
    height = 130 + max(170, _ROW * len(channels))
    return figure(
        traces, height, margin={"l": 8, "r": 8, "t": 44, "b": 75}, legend=legend, **layout
    )
