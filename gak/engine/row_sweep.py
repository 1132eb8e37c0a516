"""The sweep for many pairs: one series against LANES others, a pair in each lane, row by row.

It is compiled once for all kernels, as it takes longer to compile than their rows do.
"""

import math
from types import ModuleType
from typing import NamedTuple

import numpy as np

from gak.engine import plain, wide
from gak.engine.compiling import compiled, inline
from gak.engine.distances import FEW_CHANNELS, Side, fill_distances, greatest, interleave
from gak.engine.near import NO_RUNG, rung_for
from gak.engine.recurrences import RECURRENCES, Local
from gak.engine.strips import FORMS, Strip, columns, fill_near_strip, fill_strip
from gak.engine.vector import LANES, splat, store

_ROWS_TO_RESCALE = 64  # a multiple of every strip's height


class Form(NamedTuple):
    """A recurrence in an arithmetic."""

    place: int  # in FORMS
    origin: float
    outside: float
    proven: float  # a result from here up is exact
    is_wide: bool
    is_plain_ga: bool


def form_of(kind: str, number: ModuleType) -> Form:
    recurrence = RECURRENCES[kind]
    return Form(
        place=FORMS.index((kind, number)),
        origin=recurrence.origin,
        outside=recurrence.outside,
        proven=-math.inf if number is recurrence.exact else plain.PROVEN,
        is_wide=number is wide,
        is_plain_ga=kind == "ga" and number is plain,
    )


@inline
def _longest(ys: Side, first: int, end: int) -> int:
    longest = 0
    for series in range(first, end):
        longest = max(longest, ys.starts[series + 1] - ys.starts[series])
    return longest


@inline
def _is_any(todo: np.ndarray, first: int, end: int) -> bool:
    found = False
    for series in range(first, end):
        found |= todo[series]
    return found


@inline
def _fill_row_zero(form: Form, table: np.ndarray, longest: int) -> None:
    for j in range(longest + 1):
        value = form.outside if j else form.origin
        if form.is_wide:
            wide.store(table, j * LANES, wide.constant(value))
        else:
            store(table, j * LANES, splat(value))


@compiled
def row_sweep(
    form: Form,
    local: Local,
    xs: Side,
    ys: Side,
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
    """Fill `out` where `todo` is set and clear `todo`, but leave the pairs that are not proven.

    `all_lanes` is room for `interleave`, or if `are_laid_out` its result for each vector. The sweep
    gives up once `stop[0]` is set.
    """
    height = len(squared)
    for first in range(0, todo.shape[1], LANES):
        end = min(first + LANES, todo.shape[1])
        lanes = all_lanes[first // LANES if are_laid_out else 0]
        are_in_lanes = are_laid_out
        longest = _longest(ys, first, end)
        y_radius = greatest(ys.radii, ys.starts[first], ys.starts[end])
        credit = 3  # failed proofs are wasted work, so stop once they outnumber the others
        for series in range(len(todo)):
            if credit == 0 or not _is_any(todo[series], first, end):
                continue
            if not are_in_lanes:
                interleave(ys, first, end, longest, lanes)
                are_in_lanes = True

            start = xs.starts[series]
            x = xs.points[start : xs.starts[series + 1]]
            _fill_row_zero(form, table, longest)
            shift = splat(0.0)
            for top in range(0, len(x), height):
                if stop[0]:
                    return
                bottom = min(top + height, len(x))
                x_radius = greatest(xs.radii, start + top, start + bottom)
                rung = rung_for(local.ladder, x_radius + y_radius)
                if x.shape[1] > FEW_CHANNELS:
                    fill_distances(x, top, lanes, longest, band, by_products, squared)
                strip = Strip(top, bottom, band, longest, x, lanes, squared)
                if rung == NO_RUNG:
                    fill_strip(form.place, (strip, table, local, triangles))
                else:
                    fill_near_strip(strip, table, local.ladder, rung)
                if form.is_plain_ga and bottom % _ROWS_TO_RESCALE == 0:
                    low, high = columns(strip, bottom)
                    shift = shift - plain.rescale(table, low * LANES, (high + 1) * LANES)
            store(squared, 0, shift)  # which is free now, to read the shifts one by one

            for other in range(first, end):
                if todo[series, other]:
                    at = (ys.starts[other + 1] - ys.starts[other]) * LANES + other - first
                    out[0, series, other] = table[0, at]
                    out[1, series, other] = table[1, at] + squared[0, other - first]
                    todo[series, other] = table[0, at] < form.proven
            credit += -1 if _is_any(todo[series], first, end) else 1
