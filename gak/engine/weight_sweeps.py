"""The two sweeps of the backward pass.

One takes a note of each cell, and the other goes back by the notes.

Both go along the anti-diagonals s = i + j of several pairs at once, with cell i of pair p at
i · width + p. So the vectors are full whether there is one long pair or many short ones. A table is
[s % 3, part of the triple, place], and has an empty cell on either side of each anti-diagonal. The
notes lie end to end, each after its factor.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gak.engine.compiling import compiled, inline
from gak.engine.recurrences import Local
from gak.engine.shares import (
    OUTSIDE,
    Form,
    Triple,
    exact_step,
    plain_step,
    plain_step_back,
    wide_step,
    wide_step_back,
)
from gak.engine.vector import LANES, load, maximum, splat, sqrt, store


class Pairs(NamedTuple):
    """Each x with its y. They are padded to n and m points."""

    xs: np.ndarray  # [channel, (i - 1) · width + pair]
    ys: np.ndarray  # [channel, (room - j) · width + pair]
    x_lengths: np.ndarray
    y_lengths: np.ndarray
    n: int
    m: int
    room: int  # for points in ys
    band: int
    triangles: np.ndarray  # as `Spec.triangles` gives them, repeated for each pair
    local: Local


class Sums(NamedTuple):
    """Of P · ∂ log κ / ∂ log g · (x - y), over the cells of each point."""

    pulls: np.ndarray  # room for the first two factors along one anti-diagonal
    of_xs: np.ndarray  # laid out as xs
    of_ys: np.ndarray  # laid out as ys, with no channels if they are not wanted


@inline
def _span(pairs: Pairs, s: int) -> tuple[int, int]:
    low, high = (
        max(1, s - pairs.m, (s - pairs.band + 2) // 2),
        min(pairs.n, s - 1, (s + pairs.band - 1) // 2),
    )
    return low * len(pairs.x_lengths), (high + 1) * len(pairs.x_lengths)


@inline
def _load(table: np.ndarray, at: int, part: int) -> Triple:
    """`part` is how far apart the triple lies, or 0 in the plain form."""
    return load(table, at), load(table, at + part), load(table, at + 2 * part)


@inline
def _store(table: np.ndarray, at: int, part: int, triple: Triple) -> None:
    store(table, at, triple[0])
    if part:
        store(table, at + part, triple[1])
        store(table, at + 2 * part, triple[2])


@functools.cache
def forward_sweep(form: Form) -> Callable[..., None]:
    """Fill the table, and the notes unless they are empty. Each pair's last cell goes to `out`."""
    step = {"plain": plain_step, "wide": wide_step, "exact": exact_step}[form]
    is_plain = form == "plain"
    in_note = 0 if is_plain else LANES

    def forward(
        pairs: Pairs, first: int, stop: int, table: np.ndarray, notes: np.ndarray, out: np.ndarray
    ) -> None:
        xs, ys, local = pairs.xs, pairs.ys, pairs.local
        width = len(pairs.x_lengths)
        slot = 3 * table.shape[2]
        part = 0 if is_plain else table.shape[2]
        half = pairs.triangles.shape[1] // width
        nothing = splat(OUTSIDE[0]), splat(OUTSIDE[1]), splat(OUTSIDE[2])
        noted = 0
        for s in range(first, stop):
            here, previous, before = s % 3 * slot, (s - 1) % 3 * slot, (s - 2) % 3 * slot
            start, end = _span(pairs, s)
            to_triangle = ((half - s) % 2 * half + (half - s) // 2) * width
            _store(table, here + start - width, part, nothing)
            for at in range(start, end, LANES):
                to_x, to_y = at - width, at + (pairs.room - s) * width
                squared = splat(0.0)
                for c in range(len(xs)):
                    difference = load(xs, c * xs.shape[1] + to_x) - load(ys, c * ys.shape[1] + to_y)
                    squared = squared + difference * difference
                triangle = load(pairs.triangles, at + to_triangle)
                diagonal = _load(table, before + at - width, part)
                up = _load(table, previous + at - width, part)
                left = _load(table, previous + at, part)
                cell, note, factor = step(local, squared, triangle, diagonal, up, left)
                _store(table, here + at, part, cell)
                if len(notes):
                    store(notes, noted, factor)
                    if local.laplace:  # a store of its own, or LLVM would divide in any case
                        store(notes, noted, factor / maximum(sqrt(squared), 1e-150))
                    _store(notes, noted + LANES, in_note, note)
                    noted += 2 * (LANES + in_note)
            _store(table, here + end, part, nothing)
            for pair in range(width):
                if s == pairs.x_lengths[pair] + pairs.y_lengths[pair]:
                    for each in range(3):
                        out[each, pair] = table[s % 3, each, pairs.x_lengths[pair] * width + pair]

    return compiled(forward, form)


@functools.cache
def backward_sweep(is_plain: bool) -> Callable[..., None]:
    """Add the cells to `sums`. All but the plain form leave P in the factor's place.

    `flows` is a table of what each cell hands to its diagonal, upper and left neighbour. It starts
    from `seeds`.
    """
    step_back, in_note = (plain_step_back, 0) if is_plain else (wide_step_back, LANES)

    def backward(
        pairs: Pairs,
        first: int,
        stop: int,
        seeds: np.ndarray,
        flows: np.ndarray,
        notes: np.ndarray,
        sums: Sums,
    ) -> None:
        pulls, of_xs, of_ys = sums
        xs, ys = pairs.xs, pairs.ys
        width = len(pairs.x_lengths)
        slot = 3 * flows.shape[2]
        part = 0 if is_plain else flows.shape[2]
        note_size = 2 * (LANES + in_note)
        zero = splat(0.0)
        unread = 0
        for s in range(first, stop):
            unread += len(range(*_span(pairs, s), LANES)) * note_size
        for s in range(stop - 1, first - 1, -1):
            here, following, after = s % 3 * slot, (s + 1) % 3 * slot, (s + 2) % 3 * slot
            start, end = _span(pairs, s)
            noted = unread = unread - len(range(start, end, LANES)) * note_size
            for pair in range(width):
                if s == pairs.x_lengths[pair] + pairs.y_lengths[pair]:
                    flows[(s + 2) % 3, 0, (pairs.x_lengths[pair] + 1) * width + pair] = seeds[pair]
            _store(flows, here + start - width, part, (zero, zero, zero))
            for at in range(start, end, LANES):
                diagonal = load(flows, after + at + width)
                up = load(flows, following + part + at + width)
                left = load(flows, following + 2 * part + at)
                flow, handed = step_back(_load(notes, noted + LANES, in_note), diagonal, up, left)
                _store(flows, here + at, part, handed)
                store(pulls, at - start, flow * load(notes, noted))
                if not is_plain:
                    store(notes, noted, flow)
                noted += note_size
            _store(flows, here + end, part, (zero, zero, zero))
            store(pulls, end - start, zero)
            for c in range(len(xs)):
                to_x, to_y = c * xs.shape[1] - width, c * ys.shape[1] + (pairs.room - s) * width
                for at in range(start, end, LANES):
                    pull = load(pulls, at - start) * (load(xs, to_x + at) - load(ys, to_y + at))
                    store(of_xs, to_x + at, load(of_xs, to_x + at) + pull)
                    if len(of_ys):
                        store(of_ys, to_y + at, load(of_ys, to_y + at) + pull)

    return compiled(backward, "plain" if is_plain else "wide")
