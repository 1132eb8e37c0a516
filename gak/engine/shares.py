"""The three forms of the backward pass: GA's step with what it notes of a cell, and the step back.

The **plain** form is the quickest. It is for λ = 1, and needs `plain`'s proof. It notes κ, and
hands back P / M by the kernel's own step. Of each triple it uses only the first.

In the **wide** form a cell is a mantissa and an exponent. It notes the share of the cell that came
from each neighbour, and hands the weight P back by those, so P keeps its sum at any σ.

At a tiny σ, a path's exponent is too large for a double to keep its fraction. So in the **exact**
form a cell stands for mantissa · 2**(exponent - λ · rate · cost), where its third part, `cost`, is
the least sum of distances on a path to it. Neighbours' costs are subtracted first, and paths of
equal cost keep their true ratio. The step back is that of the wide form.
"""

from typing import Literal

from gak.engine import plain
from gak.engine.compiling import inline
from gak.engine.elementary import exp2, log2_two_minus_exp2
from gak.engine.near import kappa_at
from gak.engine.recurrences import TILT, Local, ga_cell, tilted_kappa
from gak.engine.vector import (
    Vector,
    exponent_of,
    mantissa_of,
    maximum,
    minimum,
    nearest_whole,
    power_of_two,
    splat,
    sqrt,
)

Form = Literal["plain", "wide", "exact"]
Triple = tuple[Vector, Vector, Vector]
# The cell, its note, and what turns the flow into P · ∂ log κ / ∂ log g.
Step = tuple[Triple, Triple, Vector]

ORIGIN, OUTSIDE = (1.0, 0.0, 0.0), (0.0, -1e300, 1e290)
_LEAST_EXPONENT = -500.0
# From here up, the wide form's rounding along a path changes a weight by less than 1e-10.
LEAST_WIDE_EXPONENT = -(2.0**18)
# The plain form hands back this weight and not 1, so that a floor which keeps products normal is
# 2**-150 of it.
PLAIN_WEIGHT, _FLOW_FLOOR = 2.0**100, 2.0**-50


@inline
def _flushed(share: Vector) -> Vector:
    """Below 2**-453 it becomes 0, so that no product of two is subnormal, and slow."""
    return (share + 2.0**-400) - 2.0**-400


@inline
def plain_step(
    local: Local, squared: Vector, triangle: Vector, diagonal: Triple, up: Triple, left: Triple
) -> Step:
    if len(local.ladder.reaches):
        kappa = kappa_at(local.ladder, squared)
    else:
        kappa = tilted_kappa(plain, local, squared, triangle)
    cell = ga_cell(plain, kappa, diagonal[0], up[0], left[0])
    return (cell, cell, cell), (kappa, kappa, kappa), cell * (kappa * (1 / TILT) + 1.0)


@inline
def plain_step_back(
    note: Triple, diagonal: Vector, up: Vector, left: Vector
) -> tuple[Vector, Triple]:
    flow = diagonal * TILT + up + left
    handed = note[0] * flow + _FLOW_FLOOR
    return flow, (handed, handed, handed)


@inline
def _two_to(power: Vector) -> Vector:
    mantissa, exponent = exp2(maximum(power, _LEAST_EXPONENT))
    return plain.from_parts(mantissa, exponent)


@inline
def _by_shares(
    local: Local, parts: Triple, top: Vector, log_g: Vector, log_rest: Vector, cost: Vector
) -> Step:
    """A cell from its neighbours' `parts`, which are over 2**top.

    `log_rest` is as much of log2 ωg as the cost does not hold.
    """
    paths = parts[0] + parts[1] + parts[2]
    mantissa, exponent = exp2(log_g)
    divisor = 2.0 - plain.from_parts(mantissa, exponent)
    inverse = 1.0 / (paths * divisor)  # one division serves for both
    if local.lam == 1.0:
        mantissa, exponent = exp2(log_rest)
        mantissa = mantissa * inverse * paths
    else:
        mantissa, exponent = exp2(local.lam * (log_rest - log2_two_minus_exp2(log_g)))
    mantissa = mantissa * paths
    cell = mantissa_of(mantissa), top + exponent + exponent_of(mantissa), cost
    whole = inverse * divisor
    note = _flushed(parts[0] * whole), _flushed(parts[1] * whole), _flushed(parts[2] * whole)
    return cell, note, 2.0 * inverse * paths


@inline
def _over(top: Vector, cell: Triple) -> Vector:
    return cell[0] * power_of_two(maximum(cell[1] - top, _LEAST_EXPONENT))


@inline
def wide_step(
    local: Local, squared: Vector, triangle: Vector, diagonal: Triple, up: Triple, left: Triple
) -> Step:
    top = maximum(maximum(diagonal[1], up[1]), left[1])
    parts = _over(top, diagonal), _over(top, up), _over(top, left)
    log_g = triangle - local.rate * (sqrt(squared) if local.laplace else squared)
    return _by_shares(local, parts, top, log_g, log_g, splat(0.0))


@inline
def exact_step(
    local: Local, squared: Vector, triangle: Vector, diagonal: Triple, up: Triple, left: Triple
) -> Step:
    distance = sqrt(squared) if local.laplace else squared
    rate = local.lam * local.rate
    cost = minimum(minimum(diagonal[2], up[2]), left[2])
    a = diagonal[1] - rate * (diagonal[2] - cost)
    b = up[1] - rate * (up[2] - cost)
    c = left[1] - rate * (left[2] - cost)
    top = nearest_whole(maximum(maximum(a, b), c))
    parts = diagonal[0] * _two_to(a - top), up[0] * _two_to(b - top), left[0] * _two_to(c - top)
    log_g = triangle - local.rate * distance
    return _by_shares(local, parts, top, log_g, triangle, cost + distance)


@inline
def wide_step_back(
    note: Triple, diagonal: Vector, up: Vector, left: Vector
) -> tuple[Vector, Triple]:
    weight = _flushed(diagonal + up + left)
    return weight, (weight * note[0], weight * note[1], weight * note[2])
