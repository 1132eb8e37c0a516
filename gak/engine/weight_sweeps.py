"""The backward pass. One sweep notes each cell's shares, and the other hands the last cell's weight down by them.

Nothing large is subtracted, so the weights keep their sum at any σ. Both go along the anti-diagonals s = i + j of
several pairs at once, with cell i of pair p at i · width + p. So the vectors are full whether there is one long pair
or many short ones. A table keeps three anti-diagonals, each in slot s % 3, between a cell on either side that is empty.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gak.engine.compiling import compiled
from gak.engine.recurrences import Local
from gak.engine.shares import OUTSIDE, Cell, exact_step, flushed, plain_step
from gak.engine.vector import LANES, inline, load, maximum, splat, sqrt, store


class Pairs(NamedTuple):
    """x against several series, which are padded to m points."""

    xs: np.ndarray  # [channel, (i - 1) · width + pair]
    ys: np.ndarray  # [channel, (m - j) · width + pair]
    lengths: np.ndarray
    n: int
    m: int
    band: int
    triangles: np.ndarray  # as in `sweeps`, with each entry repeated for each pair
    local: Local


@inline
def _span(pairs: Pairs, s: int) -> tuple[int, int]:
    low, high = max(1, s - pairs.m, (s - pairs.band + 2) // 2), min(pairs.n, s - 1, (s + pairs.band - 1) // 2)
    return low * len(pairs.lengths), (high + 1) * len(pairs.lengths)


@inline
def _load(table: np.ndarray, at: int, is_plain: bool) -> Cell:
    part = 0 if is_plain else table.shape[2]
    return load(table, at), load(table, at + part), load(table, at + 2 * part)


@inline
def _store(table: np.ndarray, at: int, cell: Cell, is_plain: bool) -> None:
    store(table, at, cell[0])
    if not is_plain:
        store(table, at + table.shape[2], cell[1])
        store(table, at + 2 * table.shape[2], cell[2])


@functools.cache
def forward_sweep(is_plain: bool) -> Callable[..., None]:
    """Fill table[slot, part, at], and shares[s - first, vector, :] unless that is empty. Last cells go to `out`."""
    step = plain_step if is_plain else exact_step

    def forward(pairs: Pairs, first: int, stop: int, table: np.ndarray, shares: np.ndarray, out: np.ndarray) -> None:
        xs, ys, local, width, slot = pairs.xs, pairs.ys, pairs.local, len(pairs.lengths), table[0].size
        nothing, half = (splat(OUTSIDE[0]), splat(OUTSIDE[1]), splat(OUTSIDE[2])), pairs.triangles.shape[1] // width
        for s in range(first, stop):
            here, previous, before = s % 3 * slot, (s - 1) % 3 * slot, (s - 2) % 3 * slot
            (start, end), noted = _span(pairs, s), (s - first) * shares.shape[1] * 4 * LANES
            to_triangle = (half - s) % 2 * half * width + (half - s) // 2 * width
            _store(table, here + start - width, nothing, is_plain)
            for at in range(start, end, LANES):
                squared, to_x, to_y = splat(0.0), at - width, at + (pairs.m - s) * width
                for c in range(len(xs)):
                    difference = load(xs, c * xs.shape[1] + to_x) - load(ys, c * ys.shape[1] + to_y)
                    squared = squared + difference * difference
                diagonal = _load(table, before + at - width, is_plain)
                up, left = _load(table, previous + at - width, is_plain), _load(table, previous + at, is_plain)
                triangle = load(pairs.triangles, at + to_triangle)
                cell, by_diagonal, by_up, by_left, slope = step(local, squared, triangle, diagonal, up, left)
                _store(table, here + at, cell, is_plain)
                if len(shares):
                    store(shares, noted, flushed(by_diagonal))
                    store(shares, noted + LANES, flushed(by_up))
                    store(shares, noted + 2 * LANES, flushed(by_left))
                    store(shares, noted + 3 * LANES, slope / maximum(sqrt(squared), 1e-150) if local.laplace else slope)
                    noted += 4 * LANES
            _store(table, here + end, nothing, is_plain)
            for pair in range(width if s > pairs.n else 0):
                if s == pairs.n + pairs.lengths[pair]:
                    for part in range(3):
                        out[part, pair] = table[s % 3, part, pairs.n * width + pair]

    return compiled(forward, "plain" if is_plain else "exact")


@compiled
def backward_sweep(
    pairs: Pairs, first: int, stop: int, flows: np.ndarray, shares: np.ndarray, pulls: np.ndarray, sums: np.ndarray
) -> None:
    """Put each cell's weight P in the place of its first share, and add P · slope · (x - y) to `sums`, laid out as xs.

    flows[slot, part, at] is the weight that a cell hands to its diagonal, upper and left neighbour.
    """
    xs, ys, width, part, zero = pairs.xs, pairs.ys, len(pairs.lengths), flows.shape[2], splat(0.0)
    for s in range(stop - 1, first - 1, -1):
        here, following, after = s % 3 * 3 * part, (s + 1) % 3 * 3 * part, (s + 2) % 3 * 3 * part
        (start, end), noted = _span(pairs, s), (s - first) * shares.shape[1] * 4 * LANES
        for pair in range(width if s > pairs.n else 0):
            if s == pairs.n + pairs.lengths[pair]:
                flows[(s + 1) % 3, 2, pairs.n * width + pair] = 1.0
        _store(flows, here + start - width, (zero, zero, zero), False)
        for at in range(start, end, LANES):
            weight = load(flows, after + at + width) + load(flows, following + part + at + width)
            weight = flushed(weight + load(flows, following + 2 * part + at))
            by_diagonal, by_up = load(shares, noted), load(shares, noted + LANES)
            _store(
                flows,
                here + at,
                (weight * by_diagonal, weight * by_up, weight * load(shares, noted + 2 * LANES)),
                False,
            )
            store(pulls, at - start, weight * load(shares, noted + 3 * LANES))
            store(shares, noted, weight)
            noted += 4 * LANES
        _store(flows, here + end, (zero, zero, zero), False)
        store(pulls, end - start, zero)
        for c in range(len(sums)):
            to_x, to_y = c * xs.shape[1] - width, c * ys.shape[1] + (pairs.m - s) * width
            for at in range(start, end, LANES):
                pull = load(pulls, at - start) * (load(xs, to_x + at) - load(ys, to_y + at))
                store(sums, to_x + at, load(sums, to_x + at) + pull)
