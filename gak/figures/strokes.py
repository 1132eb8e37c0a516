"""Pictures of strokes: on a pad, as thumbnails, and what a classifier makes of one."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gak.figures.style import GREY, X_COLOUR, Y_COLOUR, Figure, axis, figure, margins, told_apart

Line: TypeAlias = dict[str, Any]
THUMBNAILS = 10


def pad_line(pieces: Any, colour: str, width: float) -> Line:
    """Each piece is a row of points, and one of a single point is a dot."""
    return {"pieces": np.round(pieces, 4).tolist(), "colour": colour, "width": width}


def traced(points: np.ndarray, colour: str, width: float) -> list[Line]:
    """With a dot at its start."""
    return [pad_line([points], colour, width), pad_line([points[:1]], colour, width + 8)]


def matched(stroke: np.ndarray, example: np.ndarray, path: np.ndarray) -> list[Line]:
    links = np.stack([stroke[path[:, 0]], example[path[:, 1]]], axis=1)
    return [pad_line(links, GREY, 1), *traced(example, Y_COLOUR, 2.5), *traced(stroke, X_COLOUR, 4)]


def thumbnails(strokes: Sequence[np.ndarray]) -> str:
    """The last few in a row, as SVG, each where it was on the pad."""
    parts = []
    for at, stroke in enumerate(strokes[-THUMBNAILS:]):
        points = (stroke * (100, -100) + (100 * at, 100)).round().astype(int).tolist()
        parts.append(f'<polyline fill="none" points="{" ".join(f"{x},{y}" for x, y in points)}"/>')
        parts.append('<circle cx="{}" cy="{}" r="5"/>'.format(*points[0]))
    look = f'fill="{Y_COLOUR}" stroke="{Y_COLOUR}" stroke-width="4" stroke-linejoin="round"'
    size = f'width="{44 * THUMBNAILS}" height="44" viewBox="0 0 {100 * THUMBNAILS} 100"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>{"".join(parts)}</svg>'


def paired_bars(table: pd.DataFrame, number_format: str, most_characters: int) -> Figure:
    """Two panels of bars from 0 to 1: one for each column but the first, which names the rows."""
    names, traces, layout, titles = told_apart(table.iloc[:, 0], most_characters), [], {}, []
    for k, (column, shade) in enumerate(zip(table.columns[1:], (X_COLOUR, GREY), strict=True)):
        suffix, values = "2" * k, table[column].to_numpy()
        bars = {"type": "bar", "orientation": "h", "x": values, "y": np.arange(len(names)), "xaxis": f"x{suffix}"}
        words = {"text": [format(value, number_format) for value in values], "textposition": "outside"}
        traces.append(bars | words | {"marker": {"color": shade}, "hoverinfo": "skip", "cliponaxis": False})
        layout[f"xaxis{suffix}"] = axis(domain=[0.52 * k, 0.48 + 0.52 * k], range=[0, 1.45], visible=False)
        place = {"x": 0.52 * k, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        titles.append({"text": f"<b>{column}</b>", "showarrow": False, **place})
    rows = axis(tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.5, -0.5], showgrid=False)
    room = margins(14 + 7 * min(most_characters, max(map(len, names))), 0, 24, 2)
    return figure(traces, 28 + 28 * len(names), yaxis=rows, annotations=titles, showlegend=False, **layout, **room)
