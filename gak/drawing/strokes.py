"""From a pen's track to a series, and generated strokes.

A pad runs from 0 to 1, rightwards and upwards. A track has a row of x, y and milliseconds for each
report of the pen, and a stroke is (POINTS, 2).
"""

from typing import Any

import numpy as np

from gak.datasets.errors import DataError
from gak.views import Centred

centred = Centred()

POINTS = 64  # of every stroke
MAX_TRACK_POINTS = 5000
MAX_SECONDS = 20
_LEAST_SIZE = 0.03
_MOST_GAP_OF_A_LOOP = 0.25  # between its ends, as a share of its size

# For each pace, how much of a stroke is done at 0, 1/3, 2/3 and all of the time.
PACES = {
    "as drawn": (0, 1 / 3, 2 / 3, 1),
    "slowly, then quickly": (0, 0.15, 0.45, 1),
    "quickly, then slowly": (0, 0.55, 0.85, 1),
    "with a pause": (0, 0.5, 0.5, 1),
}


def _checked(track: Any) -> tuple[np.ndarray, np.ndarray]:
    """The places of a track, (report, 2), and its seconds from the start, (report,)."""
    track = np.array(track, float)
    if track.ndim != 2 or track.shape[1] != 3 or not np.isfinite(track).all():
        raise DataError("That stroke did not arrive whole. Draw it again.")
    places = track[:, :2].clip(0, 1)
    seconds = np.maximum.accumulate(track[:, 2] - track[0, 2]) / 1000
    if size_of_stroke(places) < _LEAST_SIZE:
        raise DataError("That was only a tap. Hold down, and draw without lifting.")
    if len(places) > MAX_TRACK_POINTS or seconds[-1] > MAX_SECONDS:
        raise DataError(
            f"That stroke was too long. Draw a simpler one, in under {MAX_SECONDS} seconds."
        )
    return places, seconds


def _interpolated(wanted: np.ndarray, known: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A path at the `wanted` times, from its points at the `known` ones."""
    return np.column_stack([np.interp(wanted, known, channel) for channel in points.T])


def _share_of_the_way(points: np.ndarray) -> np.ndarray:
    """How far along the path each point lies, from 0 to 1."""
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    way = np.append(0, steps.cumsum())
    return way / (way[-1] or 1)


def stroke_of(track: Any) -> np.ndarray:
    """The pen's place at even steps of time, which shows where the hand hurried or waited."""
    places, seconds = _checked(track)
    # Distance turns the clock a little too, or a long pause would leave no points for the shape.
    clock = 3 * seconds / (seconds[-1] or 1) + _share_of_the_way(places)
    return _interpolated(np.linspace(0, clock[-1], POINTS), clock, places)


def curve_of(track: Any, points_across: int) -> np.ndarray:
    """The heights of a track that is read as a graph. The wider it is, the more points it has."""
    places, _ = _checked(track)
    if places[0, 0] > places[-1, 0]:
        places = places[::-1]
    across, heights = places.T
    count = round((across[-1] - across[0]) * (points_across - 1)) + 1
    if count < 3:
        raise DataError("A curve runs from left to right. Sketch a wider one.")
    is_onward = across >= np.maximum.accumulate(across)
    wanted = np.linspace(across[0], across[-1], count)
    return np.interp(wanted, across[is_onward], heights[is_onward])


def at_pace(stroke: np.ndarray, pace: tuple[float, ...]) -> np.ndarray:
    """The stroke, replayed at one of the PACES."""
    times = np.linspace(0, 1, len(stroke))
    done = np.interp(times, np.linspace(0, 1, len(pace)), pace)
    return _interpolated(done, times, stroke)


def size_of_stroke(stroke: np.ndarray) -> float:
    """The longer side of the box around it."""
    return float(np.ptp(stroke, axis=0).max())


def loops_begun_near(strokes: list[np.ndarray], place: np.ndarray) -> dict[int, np.ndarray]:
    """The closed strokes, by their positions, each begun at its point nearest a place."""
    loops = {}
    for at, stroke in enumerate(strokes):
        gap = np.linalg.norm(stroke[-1] - stroke[0])
        if gap <= _MOST_GAP_OF_A_LOOP * size_of_stroke(stroke):
            nearest = np.linalg.norm(stroke - place, axis=1).argmin()
            loops[at] = np.roll(stroke, -nearest, axis=0)
    return loops


def headings(stroke: np.ndarray) -> np.ndarray:
    """Which way the pen went, at 20 even steps along its way, as vectors of a length of about 1."""
    evenly = _interpolated(np.linspace(0, 1, 21), _share_of_the_way(stroke), stroke)
    steps = np.diff(evenly, axis=0)
    return steps / (np.linalg.norm(steps, axis=1).mean() or 1)


def laid_over(shape: np.ndarray, stroke: np.ndarray) -> np.ndarray:
    """The shape, at the stroke's place and size."""
    middle = (stroke.min(axis=0) + stroke.max(axis=0)) / 2
    return centred(shape) * size_of_stroke(stroke) + middle


def _circle(variant: int) -> np.ndarray:
    """People start a circle anywhere, and go either way round."""
    start = np.pi / 2 * (1 + variant // 2)
    direction = (-1) ** variant
    angles = start + direction * np.linspace(0, 2 * np.pi, 40)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _zigzag(variant: int) -> np.ndarray:
    """With four to seven corners, starting up or down."""
    corners = np.arange(4 + variant // 2 % 4)
    return np.column_stack([corners / corners[-1], 0.28 * (-1) ** (corners + variant)])


def _tick(variant: int) -> np.ndarray:
    start_height = 0.3 + 0.06 * (variant % 4)
    turn_across = 0.25 + 0.12 * (variant // 4 % 2)
    return np.array([(0, start_height), (turn_across, 0), (1, 0.95)])


OUTLINES = {"circle": _circle, "zigzag": _zigzag, "tick": _tick}


def generated_stroke(shape: str, variant: int) -> np.ndarray:
    """One of the OUTLINES, as an unsteady hand might draw it."""
    rng = np.random.default_rng([variant, *shape.encode()])
    times = np.linspace(0, 1, POINTS)
    outline = centred(OUTLINES[shape](variant))
    done = times + rng.uniform(-0.04, 0.04) * np.sin(np.pi * times)
    steady = _interpolated(done, _share_of_the_way(outline), outline)

    frequencies = rng.uniform(5, 12, 2)
    phases = rng.uniform(0, 2 * np.pi, 2)
    tremor = 0.015 * np.sin(np.outer(times, frequencies) + phases)
    size = rng.uniform(0.55, 0.7, 2)
    middle = rng.uniform(0.46, 0.54, 2)
    return (steady + tremor) * size + middle
