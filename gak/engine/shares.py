"""The two forms of the backward pass: GA's step with what it notes of a cell, and the step back.

In the **exact** form a cell is (mantissa, exponent, cost), and stands for
mantissa · 2**(exponent - λ · rate · cost), where `cost` is the least sum of distances on a path to
it. At a tiny σ, that product is too large for a double to keep its fraction. So neighbours' costs
are subtracted first, and paths of equal cost keep their true ratio. It notes the share of the cell
that came from each neighbour, and hands the weight P back by those, so P keeps its sum at any σ.

The **plain** form is for λ = 1, and needs `plain`'s proof. It notes κ, and hands back P / M by the
kernel's own step. Of each triple it uses only the first.
"""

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
    sqrt,
)

Triple = tuple[Vector, Vector, Vector]
Step = tuple[
    Triple, Triple, Vector
]  # the cell, its note, and what turns the flow into P · ∂ log κ / ∂ log g

ORIGIN, OUTSIDE = (1.0, 0.0, 0.0), (0.0, -1e300, 1e290)
_LEAST_EXPONENT = -500.0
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
def _two_to(power: Vector, least: float) -> Vector:
    mantissa, exponent = exp2(maximum(power, least))
    return plain.from_parts(mantissa, exponent)


@inline
def exact_step(
    local: Local, squared: Vector, triangle: Vector, diagonal: Triple, up: Triple, left: Triple
) -> Step:
    distance, rate = sqrt(squared) if local.laplace else squared, local.lam * local.rate
    cost = minimum(minimum(diagonal[2], up[2]), left[2])
    a, b, c = (
        diagonal[1] - rate * (diagonal[2] - cost),
        up[1] - rate * (up[2] - cost),
        left[1] - rate * (left[2] - cost),
    )
    top = nearest_whole(maximum(maximum(a, b), c))
    a = diagonal[0] * _two_to(a - top, _LEAST_EXPONENT)
    b, c = up[0] * _two_to(b - top, _LEAST_EXPONENT), left[0] * _two_to(c - top, _LEAST_EXPONENT)
    paths, log_g = a + b + c, triangle - local.rate * distance
    divisor = 2.0 - _two_to(log_g, -100.0)
    inverse = 1.0 / (paths * divisor)  # one division serves for both
    # The cost holds g**λ, which leaves (ω / (2 - ωg))**λ of κ.
    if local.lam == 1.0:
        mantissa, exponent = exp2(triangle)
        mantissa = mantissa * inverse * paths
    else:
        mantissa, exponent = exp2(local.lam * (triangle - log2_two_minus_exp2(log_g)))
    mantissa, whole = mantissa * paths, inverse * divisor
    cell = mantissa_of(mantissa), top + exponent + exponent_of(mantissa), cost + distance
    return (
        cell,
        (_flushed(a * whole), _flushed(b * whole), _flushed(c * whole)),
        2.0 * inverse * paths,
    )


@inline
def exact_step_back(
    note: Triple, diagonal: Vector, up: Vector, left: Vector
) -> tuple[Vector, Triple]:
    weight = _flushed(diagonal + up + left)
    return weight, (weight * note[0], weight * note[1], weight * note[2])
