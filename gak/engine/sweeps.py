"""The two orders in which cells are visited, each compiled for a recurrence and an arithmetic.

Cells count from 1, as in the paper. `triangles` holds log2 ω for i - j = q - triangles.shape[1] at
[q % 2, q // 2], so that the cells of an anti-diagonal lie side by side. A sweep gives up once
`stop[0]` is set.
"""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

import numpy as np

from gak.engine import plain
from gak.engine.compiling import compiled
from gak.engine.distances import interleave, strip_distances
from gak.engine.near import kappa_at, unrolled
from gak.engine.recurrences import RECURRENCES, Local, ga_cell
from gak.engine.vector import LANES, Vector, inline, load, splat, store

_ROWS_TO_RESCALE = 64


class _Row(NamedTuple):
    """Cells (i, low) to (i, high), and where their distances come from."""

    i: int
    low: int
    high: int
    has_one_channel: bool  # which is quicker to subtract from `value` than to fetch from `squared`
    value: float
    lanes: np.ndarray
    squared: np.ndarray
    at: int


@inline
def _distance(row: _Row, j: int) -> Vector:
    if row.has_one_channel:
        difference = load(row.lanes, (j - 1) * LANES) - row.value
        return difference * difference
    return load(row.squared, row.at + (j - 1) * LANES)


@functools.cache
def row_sweep(kind: str, number: ModuleType, is_near: bool) -> Callable[..., None]:
    """One series against LANES others, a pair in each lane, row by row.

    It fills `out` where `todo` is set and clears `todo`, but leaves the pairs that it cannot prove
    exact. `all_lanes` is room for `interleave`, or if `are_laid_out` its result for each vector.
    """
    step, origin, outside, exact, _ = RECURRENCES[kind]
    proven = -np.inf if number is exact else plain.PROVEN
    is_plain_ga = kind == "ga" and number is plain

    @inline
    def fill(terms: int, row: _Row, table: np.ndarray, local: Local, triangles: np.ndarray) -> None:
        diagonal, left = number.load(table, (row.low - 1) * LANES), number.constant(outside)
        number.store(table, (row.low - 1) * LANES, left)
        middle = len(local.polynomials) // 2
        for j in range(row.low, row.high + 1):
            squared, up = _distance(row, j), number.load(table, j * LANES)
            if is_near:
                kappa = kappa_at(
                    local.polynomials, middle + (row.i - j) * min(middle, 1), terms, squared
                )
                left = ga_cell(number, kappa, diagonal, up, left)
            else:
                q = np.uintp(row.i - j + triangles.shape[1])
                left = step(
                    number, local, squared, splat(triangles[q & 1, q >> 1]), diagonal, up, left
                )
            number.store(table, j * LANES, left)
            diagonal = up

    fill_row = unrolled(fill) if is_near else fill

    def rows(
        xs: np.ndarray,
        x_starts: np.ndarray,
        ys: np.ndarray,
        y_starts: np.ndarray,
        local: Local,
        band: int,
        triangles: np.ndarray,
        by_products: bool,
        are_laid_out: bool,
        all_lanes: np.ndarray,
        squared: np.ndarray,
        table: np.ndarray,
        todo: np.ndarray,
        out: np.ndarray,
        stop: np.ndarray,
    ) -> None:
        nothing, has_one_channel = number.constant(outside), xs.shape[1] == 1
        for first in range(0, todo.shape[1], LANES):
            end = min(first + LANES, todo.shape[1])
            lanes = all_lanes[first // LANES if are_laid_out else 0]
            longest = y_starts[1] if are_laid_out else 0
            credit = 3  # failed proofs are wasted work, so stop once they outnumber the others
            for series in range(todo.shape[0]):
                wanted = False
                for other in range(first, end):
                    wanted |= todo[series, other]
                if not wanted or credit == 0:
                    continue
                if longest == 0:
                    longest = interleave(ys, y_starts, first, lanes)

                x = xs[x_starts[series] : x_starts[series + 1]]
                for j in range(longest + 1):
                    number.store(table, j * LANES, nothing)
                number.store(table, 0, number.constant(origin))
                shift, in_strip, first_column = splat(0.0), len(squared), 0
                for i in range(1, len(x) + 1):
                    low, high = max(1, i - band + 1), min(longest, i + band - 1)
                    if stop[0]:
                        return
                    if in_strip == len(squared) and not has_one_channel:
                        first_column = strip_distances(
                            x, i - 1, lanes, longest, band, by_products, squared
                        )
                        in_strip = 0
                    at, in_strip = in_strip * squared.shape[1] - first_column * LANES, in_strip + 1
                    row = _Row(i, low, high, has_one_channel, x[i - 1, 0], lanes, squared, at)
                    fill_row(local.polynomials.shape[1], row, table, local, triangles)
                    if is_plain_ga and i % _ROWS_TO_RESCALE == 0:
                        shift = shift - plain.rescale(table, low * LANES, (high + 1) * LANES)
                store(squared, 0, shift)

                failed = False
                for other in range(first, end):
                    if todo[series, other]:
                        at = (y_starts[other + 1] - y_starts[other]) * LANES + other - first
                        out[0, series, other], out[1, series, other] = (
                            table[0, at],
                            table[1, at] + squared[0, other - first],
                        )
                        todo[series, other] = table[0, at] < proven
                        failed |= todo[series, other]
                credit += -1 if failed else 1

    return compiled(rows, kind, "near" if is_near else number.__name__.rpartition(".")[2])


@functools.cache
def diagonal_sweep(kind: str) -> Callable[..., None]:
    """One pair at a time, LANES cells of an anti-diagonal at once, in the exact arithmetic.

    xs and ys are [channel, point], ys backwards.
    A row of `pairs` is (start in xs, n, start in ys, m).
    Anti-diagonal s = i + j, from `first` to `last`, goes to slot s % slots of the table,
    indexed by i: three slots are enough for the result, and more keep the cells.
    """
    step, origin, outside, number, _ = RECURRENCES[kind]

    def diagonals(
        xs: np.ndarray,
        ys: np.ndarray,
        pairs: np.ndarray,
        local: Local,
        band: int,
        triangles: np.ndarray,
        first: int,
        last: int,
        slots: int,
        table: np.ndarray,
        out: np.ndarray,
        stop: np.ndarray,
    ) -> None:
        nothing, width = number.constant(outside), table.shape[1] // slots
        for pair in range(len(pairs)):
            x_start, n, y_start, m = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2], pairs[pair, 3]
            if first == 2:
                number.store(table, 0, number.constant(origin))
                number.store(table, 1, nothing)
                number.store(table, width, nothing)
            for s in range(first, min(last, n + m) + 1):
                if stop[0]:
                    return
                here, previous, before = (
                    s % slots * width,
                    (s - 1) % slots * width,
                    (s - 2) % slots * width,
                )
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
                    up, left = (
                        number.load(table, previous + i - 1),
                        number.load(table, previous + i),
                    )
                    number.store(
                        table, here + i, step(number, local, distance, triangle, diagonal, up, left)
                    )
                number.store(table, here + high + 1, nothing)
            at = (n + m) % slots * width + n
            out[0, pair], out[1, pair] = table[0, at], table[1, at]

    return compiled(diagonals, kind)
