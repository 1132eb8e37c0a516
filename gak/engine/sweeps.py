"""The two orders in which cells are visited, each compiled for a recurrence and an arithmetic.

Cells count from 1, as in the paper. `triangles` holds ω for i - j = q - triangles.shape[1] at
[q % 2, q // 2], so that the cells of an anti-diagonal lie side by side.
"""

import functools
from collections.abc import Callable
from types import ModuleType

import numpy as np

from gak.engine import plain
from gak.engine.compiling import compiled
from gak.engine.recurrences import RECURRENCES, Local
from gak.engine.vector import LANES, inline, load, splat, store

_TILE_VECTORS = 160  # as many as stay in the fastest cache while a strip's rows pass over them


def strip_height(channels: int) -> int:
    """Rows whose distances are computed together. With many channels, fetching the points is most of the work."""
    return 4 * min(1 + channels // 16, 12)


@inline
def _interleave(ys: np.ndarray, starts: np.ndarray, first: int, lanes: np.ndarray) -> int:
    """Copy LANES series from `first` on to lanes[time, channel, lane], and return the greatest length."""
    last, channels, longest = min(first + LANES, len(starts) - 1) - 1, ys.shape[1], 0
    for series in range(first, last + 1):
        longest = max(longest, starts[series + 1] - starts[series])
    for j in range(longest):
        for lane in range(LANES):
            series = min(first + lane, last)
            point = min(starts[series] + j, starts[series + 1] - 1)
            for channel in range(channels):
                lanes[(j * channels + channel) * LANES + lane] = ys[point, channel]
    return longest


@inline
def _strip_distances(x: np.ndarray, top: int, lanes: np.ndarray, longest: int, band: int, squared: np.ndarray) -> None:
    """Squared distances from a strip of x's points, `top` on, to the band's columns, into squared[row, column, lane].

    Differences are taken directly: ‖x‖² + ‖y‖² - 2x·y would cancel far from the origin.
    """
    channels, row, bottom = x.shape[1], squared.shape[1], min(top + len(squared), len(x))
    tile = max(1, _TILE_VECTORS // channels)
    for left in range(max(0, top - band + 1), min(longest, bottom + band - 1), tile):
        for i in range(top, bottom, 4):  # each loaded point serves four rows
            x0, x1, x2, x3 = x[i], x[min(i + 1, bottom - 1)], x[min(i + 2, bottom - 1)], x[min(i + 3, bottom - 1)]
            for j in range(max(left, i - band + 1), min(left + tile, longest, i + band + 3)):
                s0 = s1 = s2 = s3 = splat(0.0)
                for c in range(channels):
                    y = load(lanes, (j * channels + c) * LANES)
                    d0, d1, d2, d3 = y - x0[c], y - x1[c], y - x2[c], y - x3[c]
                    s0, s1, s2, s3 = s0 + d0 * d0, s1 + d1 * d1, s2 + d2 * d2, s3 + d3 * d3
                at = (i - top) * row + j * LANES
                store(squared, at, s0)
                store(squared, at + row, s1)
                store(squared, at + 2 * row, s2)
                store(squared, at + 3 * row, s3)


@functools.cache
def row_sweep(kind: str, number: ModuleType) -> Callable[..., None]:
    """One series against LANES others, a pair in each lane, row by row.

    It fills `out` where `todo` is set and clears `todo`, but leaves the pairs that it cannot prove exact.
    """
    step, origin, outside, exact, _ = RECURRENCES[kind]
    proven = -np.inf if number is exact else plain.PROVEN

    def rows(
        xs: np.ndarray, x_starts: np.ndarray, ys: np.ndarray, y_starts: np.ndarray,
        local: Local, band: int, triangles: np.ndarray,
        lanes: np.ndarray, squared: np.ndarray, table: np.ndarray, todo: np.ndarray, out: np.ndarray,
    ) -> None:  # fmt: skip
        nothing = number.constant(outside)
        for first in range(0, todo.shape[1], LANES):
            end = min(first + LANES, todo.shape[1])
            longest = 0
            credit = 3  # failed proofs are wasted work, so stop once they outnumber the others
            for series in range(todo.shape[0]):
                wanted = False
                for other in range(first, end):
                    wanted |= todo[series, other]
                if not wanted or credit == 0:
                    continue
                if longest == 0:
                    longest = _interleave(ys, y_starts, first, lanes)

                x = xs[x_starts[series] : x_starts[series + 1]]
                for j in range(longest + 1):
                    number.store(table, j * LANES, nothing)
                number.store(table, 0, number.constant(origin))
                for i in range(1, len(x) + 1):
                    low, high = max(1, i - band + 1), min(longest, i + band - 1)
                    in_strip = (i - 1) % len(squared)
                    if in_strip == 0:
                        _strip_distances(x, i - 1, lanes, longest, band, squared)
                    diagonal, left = number.load(table, (low - 1) * LANES), nothing
                    number.store(table, (low - 1) * LANES, nothing)
                    for j in range(low, high + 1):
                        q = i - j + triangles.shape[1]
                        triangle = splat(triangles[q & 1, q >> 1])
                        distance = load(squared, in_strip * squared.shape[1] + (j - 1) * LANES)
                        up = number.load(table, j * LANES)
                        left = step(number, local, distance, triangle, diagonal, up, left)
                        number.store(table, j * LANES, left)
                        diagonal = up

                failed = False
                for other in range(first, end):
                    if todo[series, other]:
                        at = (y_starts[other + 1] - y_starts[other]) * LANES + other - first
                        out[0, series, other], out[1, series, other] = table[0, at], table[1, at]
                        todo[series, other] = table[0, at] < proven
                        failed |= todo[series, other]
                credit += -1 if failed else 1

    return compiled(rows, kind, number.__name__.rpartition(".")[2])


@functools.cache
def diagonal_sweep(kind: str) -> Callable[..., None]:
    """One pair at a time, LANES cells of an anti-diagonal at once, in the exact arithmetic.

    xs and ys are [channel, point], ys backwards. A row of `pairs` is (start in xs, n, start in ys, m).
    Anti-diagonal s = i + j, from `first` to `last`, goes to slot s % slots of the table, indexed by i:
    three slots are enough for the result, and more keep the cells.
    """
    step, origin, outside, number, _ = RECURRENCES[kind]

    def diagonals(
        xs: np.ndarray, ys: np.ndarray, pairs: np.ndarray,
        local: Local, band: int, triangles: np.ndarray,
        first: int, last: int, slots: int, table: np.ndarray, out: np.ndarray,
    ) -> None:  # fmt: skip
        nothing, width = number.constant(outside), table.shape[1] // slots
        for pair in range(len(pairs)):
            x_start, n, y_start, m = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2], pairs[pair, 3]
            if first == 2:
                number.store(table, 0, number.constant(origin))
                number.store(table, 1, nothing)
                number.store(table, width, nothing)
            for s in range(first, min(last, n + m) + 1):
                here, previous, before = s % slots * width, (s - 1) % slots * width, (s - 2) % slots * width
                low = max(1, s - m, (s - band + 2) // 2)
                high = min(n, s - 1, (s + band - 1) // 2)
                number.store(table, here + low - 1, nothing)
                for i in range(low, high + 1, LANES):
                    distance = splat(0.0)
                    for c in range(len(xs)):
                        x = load(xs, c * xs.shape[1] + x_start + i - 1)
                        difference = x - load(ys, c * ys.shape[1] + y_start + m - (s - i))
                        distance = distance + difference * difference
                    q = 2 * i - s + triangles.shape[1]
                    triangle = load(triangles, q % 2 * triangles.shape[1] + q // 2)
                    diagonal = number.load(table, before + i - 1)
                    up, left = number.load(table, previous + i - 1), number.load(table, previous + i)
                    number.store(table, here + i, step(number, local, distance, triangle, diagonal, up, left))
                number.store(table, here + high + 1, nothing)
            at = (n + m) % slots * width + n
            out[0, pair], out[1, pair] = table[0, at], table[1, at]

    return compiled(diagonals, kind)
