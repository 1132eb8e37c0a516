"""Pictures of strokes: on a pad, as thumbnails, and what a classifier makes of one."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gak.figures.style import GREY, X_COLOUR, Y_COLOUR, escape_html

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


def paired_bars(table: pd.DataFrame, words: Callable[[float], str]) -> str:
    """Two columns of bars from 0 to 1, after one of names. It is HTML, which a browser draws far faster than plotly."""

    def bar(value: float, shade: str) -> str:
        return f'<td><i style="--share: {value:.3f}; background: {shade}"></i>{escape_html(words(value))}</td>'

    head = "".join(f"<th>{column}</th>" for column in table.columns[1:])
    rows = "".join(
        f'<tr><th scope="row">{escape_html(name)}</th>{bar(first, X_COLOUR)}{bar(second, GREY)}</tr>'
        for name, first, second in table.itertuples(index=False)
    )
    return f'<table class="bars"><tr><td></td>{head}</tr>{rows}</table>'
