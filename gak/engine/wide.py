"""Wide arithmetic: a number is a mantissa and an exponent, both doubles.

It cannot underflow or overflow.

A table keeps the mantissas in its first row and the exponents in its second.
"""

from typing import Any

from gak.engine import vector
from gak.engine.compiling import inline
from gak.engine.vector import Vector

Wide = tuple[Vector, Vector]

# Finite, so that the difference of two zeros' exponents is not NaN.
_EXPONENT_OF_ZERO = -1e300


@inline
def constant(value: float) -> Wide:
    return vector.splat(value), vector.splat(0.0 if value else _EXPONENT_OF_ZERO)


@inline
def from_parts(mantissa: Vector, exponent: Vector) -> Wide:
    return mantissa, exponent


@inline
def _aligned(a: Wide, b: Wide) -> tuple[Vector, Vector, Vector]:
    """Both mantissas at the larger exponent.

    A term 2**-200 of the other is lost in rounding anyway.
    """
    exponent = vector.maximum(a[1], b[1])
    shift_a = vector.power_of_two(vector.maximum(a[1] - exponent, -200.0))
    shift_b = vector.power_of_two(vector.maximum(b[1] - exponent, -200.0))
    return a[0] * shift_a, b[0] * shift_b, exponent


@inline
def add(a: Wide, b: Wide) -> Wide:
    first, second, exponent = _aligned(a, b)
    return first + second, exponent


@inline
def maximum(a: Wide, b: Wide) -> Wide:
    first, second, exponent = _aligned(a, b)
    return vector.maximum(first, second), exponent


@inline
def scale(a: Wide, factor: Vector) -> Wide:
    return a[0] * factor, a[1]


@inline
def divide(a: Wide, divisor: Vector) -> Wide:
    return a[0] / divisor, a[1]


@inline
def settle(a: Wide) -> Wide:
    """Bring the mantissa back into [1, 2)."""
    return vector.mantissa_of(a[0]), a[1] + vector.exponent_of(a[0])


@inline
def weighted_sum(weight: Wide, early: Wide, late: Wide) -> Wide:
    mantissa, exponent = add(early, late)
    return settle((weight[0] * mantissa, weight[1] + exponent))


@inline
def load(table: Any, at: int) -> Wide:
    return vector.load(table, at), vector.load(table, at + table.shape[1])


@inline
def store(table: Any, at: int, a: Wide) -> None:
    vector.store(table, at, a[0])
    vector.store(table, at + table.shape[1], a[1])
