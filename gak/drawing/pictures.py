"""Pictures of strokes: on a pad, and as thumbnails."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from gak.figures.style import GREY, X_COLOUR, Y_COLOUR

Line: TypeAlias = dict[str, Any]


def pad_line(pieces: Any, colour: str, width: float) -> Line:
    """A line as pad.js takes it. `pieces` is (piece, point, 2), and a single point is a dot."""
    return {"pieces": np.round(pieces, 4).tolist(), "colour": colour, "width": width}


def traced(points: np.ndarray, colour: str, width: float) -> list[Line]:
    """A line through the points, (point, 2), with a dot at its start."""
    return [pad_line([points], colour, width), pad_line([points[:1]], colour, width + 8)]


def matched(stroke: np.ndarray, example: np.ndarray, path: np.ndarray) -> list[Line]:
    """Both strokes, with a link for each pair of positions in `path`, (step, 2)."""
    links = np.stack([stroke[path[:, 0]], example[path[:, 1]]], axis=1)
    return [pad_line(links, GREY, 1), *traced(example, Y_COLOUR, 2.5), *traced(stroke, X_COLOUR, 4)]


def thumbnails(strokes: Sequence[np.ndarray]) -> str:
    """In a row, as SVG, each where it was on the pad."""
    parts = []
    for at, stroke in enumerate(strokes):
        xs = np.round(100 * (at + stroke[:, 0])).astype(int)
        ys = np.round(100 * (1 - stroke[:, 1])).astype(int)
        points = " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True))
        parts.append(f'<polyline fill="none" points="{points}"/>')
        parts.append(f'<circle cx="{xs[0]}" cy="{ys[0]}" r="5"/>')
    look = f'fill="{Y_COLOUR}" stroke="{Y_COLOUR}" stroke-width="4" stroke-linejoin="round"'
    size = f'width="{44 * len(strokes)}" height="44" viewBox="0 0 {100 * len(strokes)} 100"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>{"".join(parts)}</svg>'
