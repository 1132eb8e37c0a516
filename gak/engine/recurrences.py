"""One step of each recurrence: a cell from its squared distance and its three neighbours.

`number` is the arithmetic, `plain` or `wide`. `triangle` is log2 of the band's ω at the cell.
"""

import math
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from gak.engine import plain, wide
from gak.engine.compiling import inline
from gak.engine.elementary import LN2, exp2, log2_two_minus_exp2
from gak.engine.near import Ladder
from gak.engine.vector import Vector, splat, sqrt

Number = Any


class Local(NamedTuple):
    rate: float  # -log2 g over the squared distance, or for Laplace over the distance
    lam: float
    laplace: bool
    ladder: Ladder  # of tilted κ


# Steps → and ↑ are multiplied by TILT, and ↗ by TILT². Every path then gains the same factor,
# TILT**(n+m), and as 2·TILT + TILT² = 1 and κ <= 1, no cell exceeds 1 or passes on more than its
# own value.
TILT = math.sqrt(2) - 1


@inline
def tilted_kappa(number: Any, local: Local, squared: Vector, triangle: Vector) -> Number:
    distance = sqrt(squared) if local.laplace else squared
    if local.lam == 1.0:  # κ = ωg / (2 - ωg)
        mantissa, exponent = exp2(triangle - local.rate * distance)
        divisor = 2 / TILT - plain.from_parts(mantissa, exponent) * (1 / TILT)
        kappa = number.divide(number.from_parts(mantissa, exponent), divisor)
    else:  # the same, to the power λ
        power = triangle - local.rate * distance
        mantissa, exponent = exp2(local.lam * (power - log2_two_minus_exp2(power)))
        kappa = number.from_parts(mantissa * TILT, exponent)
    return kappa


@inline
def ga_cell(number: Any, kappa: Number, diagonal: Number, up: Number, left: Number) -> Number:
    return number.weighted_sum(kappa, number.add(number.scale(diagonal, splat(TILT)), up), left)


@inline
def _ga_step(
    number: Any,
    local: Local,
    squared: Vector,
    triangle: Vector,
    diagonal: Number,
    up: Number,
    left: Number,
) -> Number:
    return ga_cell(number, tilted_kappa(number, local, squared, triangle), diagonal, up, left)


@inline
def _dtak_step(
    number: Any,
    local: Local,
    squared: Vector,
    triangle: Vector,
    diagonal: Number,
    up: Number,
    left: Number,
) -> Number:
    mantissa, exponent = exp2(-local.rate * squared)
    best = number.maximum(number.maximum(diagonal, up), left)
    return number.settle(number.add(number.from_parts(mantissa, exponent), best))


@inline
def _dtw_step(
    number: Any,
    local: Local,
    squared: Vector,
    triangle: Vector,
    diagonal: Number,
    up: Number,
    left: Number,
) -> Number:
    return number.maximum(number.maximum(diagonal, up), left) - squared


def _log(cells: np.ndarray, steps: Any) -> np.ndarray:
    return np.log(cells[0]) + cells[1] * LN2


class Recurrence(NamedTuple):
    step: Callable[..., Number]
    origin: float  # cell (0, 0)
    outside: float  # the rest of row and column 0, and cells beyond the band
    exact: ModuleType  # the arithmetic that is right for every input
    to_log: Callable[[np.ndarray, Any], np.ndarray]  # (mantissas and exponents, i + j) -> log k


RECURRENCES = {
    "ga": Recurrence(
        _ga_step, 1.0, 0.0, wide, lambda cells, steps: _log(cells, steps) - steps * math.log(TILT)
    ),
    "dtak": Recurrence(_dtak_step, 0.0, 0.0, wide, _log),
    # The cells hold -DTW, which is log k already.
    "dtw": Recurrence(_dtw_step, 0.0, -math.inf, plain, lambda cells, steps: cells[0]),
}
