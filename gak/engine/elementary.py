"""Exponentials and logarithms of vectors, good to about 1e-15.

libm's do not vectorise. The base is 2, which makes the range reduction exact.
"""

import math

from numpy.polynomial import Chebyshev, Polynomial

from gak.engine.compiling import inline
from gak.engine.vector import Vector, maximum, nearest_whole, polynomial, power_of_two

LN2 = math.log(2)


def _economised(taylor: list[float], low: float, high: float, terms: int) -> list[float]:
    """Shorten a Taylor series to the nearly best polynomial on [low, high]."""
    chebyshev = Polynomial(taylor).convert(domain=[low, high], kind=Chebyshev)
    return list(chebyshev.truncate(terms).convert(kind=Polynomial).coef)


_EXP2_SLOPE = [LN2**k / math.factorial(k) for k in range(1, 20)]  # the series of (2**f - 1) / f
_exp2_slope = polynomial(_economised(_EXP2_SLOPE, -0.5, 0.5, 10))
# log2((1 + z) / (1 - z)) / z as a function of z², for 0 <= z <= 1/3
_log2_slope = polynomial(_economised([2 / LN2 / (2 * k + 1) for k in range(20)], 0, 1 / 9, 10))


@inline
def exp2(power: Vector) -> tuple[Vector, Vector]:
    """2**power as a mantissa and a whole exponent, so that it cannot underflow."""
    whole = nearest_whole(power)
    fraction = power - whole
    return fraction * _exp2_slope(fraction) + 1.0, whole


@inline
def log2_two_minus_exp2(power: Vector) -> Vector:
    """log2(2 - 2**power) for power <= 0.

    It keeps its relative precision near 0, where λ magnifies errors.
    """
    whole = nearest_whole(power)
    fraction = power - whole
    scale = power_of_two(maximum(whole, -100.0))
    excess = (1.0 - scale) - scale * fraction * _exp2_slope(fraction)
    z = excess / (2.0 + excess)
    return z * _log2_slope(z * z)
