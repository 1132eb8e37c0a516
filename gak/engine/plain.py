"""Plain arithmetic: a number is one double. It is fast, but it has a floor.

`wide` offers the same functions, and a recurrence is compiled with either.
"""

from typing import Any

from gak.engine import vector
from gak.engine.vector import Vector, inline

# Nothing falls below 2**-960, because subnormal numbers are many times slower on some CPUs.
FLOOR_EXPONENT = -960.0
FLOOR = 2.0**FLOOR_EXPONENT
# If a cell's share of the result is at most its own value, the floor adds at most about 2·FLOOR a cell.
# A result of at least PROVEN is then right to 2**-59 even after 2**40 cells.
PROVEN = 2.0**100 * FLOOR


@inline
def constant(value: float) -> Vector:
    return vector.splat(value)


@inline
def from_parts(mantissa: Vector, exponent: Vector) -> Vector:
    return mantissa * vector.power_of_two(vector.maximum(exponent, FLOOR_EXPONENT))


@inline
def add(a: Vector, b: Vector) -> Vector:
    return a + b


@inline
def maximum(a: Vector, b: Vector) -> Vector:
    return vector.maximum(a, b)


@inline
def multiply(a: Vector, b: Vector) -> Vector:
    return a * b


scale = multiply


@inline
def divide(a: Vector, divisor: Vector) -> Vector:
    return a / divisor


@inline
def settle(a: Vector) -> Vector:
    return a + FLOOR


@inline
def load(table: Any, at: int) -> Vector:
    return vector.load(table, at)


@inline
def store(table: Any, at: int, a: Vector) -> None:
    vector.store(table, at, a)
