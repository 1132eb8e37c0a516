"""Fill a few rows of cells for LANES pairs, by any recurrence in either arithmetic.

Cells count from 1, as in the paper. The table holds one row, and each row overwrites the last.
"""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np

from gak.engine import plain
from gak.engine.compiling import inline, routine
from gak.engine.distances import FEW_CHANNELS, of_few_channels
from gak.engine.near import Ladder, two_kappas
from gak.engine.recurrences import RECURRENCES, Local, ga_cell
from gak.engine.vector import LANES, Vector, load, splat, store

# Each kernel in plain arithmetic, and in the one that is exact if that is another.
FORMS = [
    (kind, number)
    for kind, recurrence in RECURRENCES.items()
    for number in dict.fromkeys([plain, recurrence.exact])
]


class Strip(NamedTuple):
    """The band's cells in rows top + 1 to bottom, and where their distances come from."""

    top: int
    bottom: int
    band: int
    longest: int  # of the ys
    x: np.ndarray
    lanes: np.ndarray  # the ys, as `interleave` lays them out
    squared: np.ndarray  # what `fill_distances` gave, if there are more than FEW_CHANNELS


@inline
def columns(strip: Strip, i: int) -> tuple[int, int]:
    """The first and the last of row i."""
    return max(1, i - strip.band + 1), min(strip.longest, i + strip.band - 1)


@inline
def _squared(strip: Strip, i: int, j: int, channels: int) -> Vector:
    if channels > FEW_CHANNELS:
        row = i - 1 - strip.top
        column = j - 1 - max(0, strip.top - strip.band + 1)
        return load(strip.squared, row * strip.squared.shape[1] + column * LANES)
    return of_few_channels(strip.x, i - 1, strip.lanes, j - 1, channels)


def _filler(kind: str, number: ModuleType) -> Callable[..., None]:
    step, _, outside, _, _ = RECURRENCES[kind]

    @routine
    def fill(strip: Strip, table: np.ndarray, local: Local, triangles: np.ndarray) -> None:
        for i in range(strip.top + 1, strip.bottom + 1):
            low, high = columns(strip, i)
            diagonal = number.load(table, (low - 1) * LANES)
            left = number.constant(outside)
            number.store(table, (low - 1) * LANES, left)
            for j in range(low, high + 1):
                squared = _squared(strip, i, j, strip.x.shape[1])
                q = np.uintp(i - j + triangles.shape[1])
                triangle = splat(triangles[q & 1, q >> 1])
                up = number.load(table, j * LANES)
                left = step(number, local, squared, triangle, diagonal, up, left)
                number.store(table, j * LANES, left)
                diagonal = up

    return fill


def _one_of(fillers: Sequence[Callable[..., None]]) -> Callable[..., None]:
    """Compiled code cannot look a function up in a list, so this makes a chain of ifs."""
    first, *others = fillers
    later = _one_of(others) if others else _nothing

    @inline
    def fill(place: int, arguments: tuple) -> None:
        if place == 0:
            first(*arguments)
        else:
            later(place - 1, arguments)

    return fill


@inline
def _nothing(place: int, arguments: tuple) -> None:
    pass


fill_strip = _one_of([_filler(kind, number) for kind, number in FORMS])


@inline
def _fill_in_twos(
    strip: Strip, table: np.ndarray, ladder: Ladder, rung: int, channels: int
) -> None:
    """Two rows at a time. Their bands differ by a cell at each end, where κ comes out as 0."""
    for i in range(strip.top + 1, strip.bottom + 1, 2):
        following = min(i + 1, strip.bottom)
        low, _ = columns(strip, i)
        _, high = columns(strip, following)
        diagonal = load(table, (low - 1) * LANES)
        upper = lower = splat(0.0)
        store(table, (low - 1) * LANES, lower)
        for j in range(low, high + 1):
            squared = _squared(strip, i, j, channels), _squared(strip, following, j, channels)
            kappas = two_kappas(ladder, rung, i - j, squared)
            up, left = load(table, j * LANES), upper
            upper = ga_cell(plain, kappas[0], diagonal, up, left)
            lower = ga_cell(plain, kappas[1], left, lower, upper)
            store(table, j * LANES, lower if following > i else upper)
            diagonal = up


@routine
def fill_near_strip(strip: Strip, table: np.ndarray, ladder: Ladder, rung: int) -> None:
    """GA in plain arithmetic, with κ as a polynomial. Each branch is compiled for its channels."""
    if strip.x.shape[1] == 1:
        _fill_in_twos(strip, table, ladder, rung, 1)
    elif strip.x.shape[1] == 2:
        _fill_in_twos(strip, table, ladder, rung, 2)
    elif strip.x.shape[1] == 3:
        _fill_in_twos(strip, table, ladder, rung, 3)
    else:
        _fill_in_twos(strip, table, ladder, rung, FEW_CHANNELS + 1)
