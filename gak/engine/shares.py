"""GA's step, with the share of the cell that came from each of its three neighbours. There are two forms.

A cell is (mantissa, exponent, cost), and stands for mantissa · 2**(exponent - λ · rate · cost), where `cost` is the
least sum of distances on a path to it. At a tiny σ, that product is too large for a double to keep its fraction. So
the **exact** form subtracts neighbours' costs before it multiplies, and paths of equal cost keep their true ratio.
The **plain** form is the kernel's own step, for λ = 1. It uses the mantissa alone, and needs `plain`'s proof.
"""

from gak.engine import plain
from gak.engine.elementary import exp2, log2_two_minus_exp2
from gak.engine.recurrences import TILT, Local, ga_step
from gak.engine.vector import Vector, exponent_of, inline, mantissa_of, maximum, minimum, nearest_whole, sqrt

Cell = tuple[Vector, Vector, Vector]
# The cell, the shares of the diagonal, upper and left neighbours, and ∂ log κ / ∂ log g.
Step = tuple[Cell, Vector, Vector, Vector, Vector]

ORIGIN, OUTSIDE = (1.0, 0.0, 0.0), (0.0, -1e300, 1e290)
_LEAST_EXPONENT = -500.0


@inline
def flushed(share: Vector) -> Vector:
    """Below 2**-453 it becomes 0, so that no product of two is subnormal, and slow."""
    return (share + 2.0**-400) - 2.0**-400


@inline
def plain_step(local: Local, squared: Vector, triangle: Vector, diagonal: Cell, up: Cell, left: Cell) -> Step:
    cell = ga_step(plain, local, squared, triangle, diagonal[0], up[0], left[0])
    inverse = 1.0 / (diagonal[0] * TILT + up[0] + left[0])
    kappa = cell * inverse * (1 / TILT)
    return (cell, cell, cell), diagonal[0] * TILT * inverse, up[0] * inverse, left[0] * inverse, kappa + 1.0


@inline
def _two_to(power: Vector, least: float) -> Vector:
    mantissa, exponent = exp2(maximum(power, least))
    return plain.from_parts(mantissa, exponent)


@inline
def exact_step(local: Local, squared: Vector, triangle: Vector, diagonal: Cell, up: Cell, left: Cell) -> Step:
    distance, rate = sqrt(squared) if local.laplace else squared, local.lam * local.rate
    cost = minimum(minimum(diagonal[2], up[2]), left[2])
    a, b, c = (
        diagonal[1] - rate * (diagonal[2] - cost), up[1] - rate * (up[2] - cost), left[1] - rate * (left[2] - cost)
    )  # fmt: skip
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
    return cell, a * whole, b * whole, c * whole, 2.0 * inverse * paths
