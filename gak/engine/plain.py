"""Plain arithmetic: a number is one double. It is fast, but it has a floor.

`wide` offers the same functions, and a recurrence is compiled with either.
"""

from typing import Any

from gak.engine import vector
from gak.engine.compiling import inline
from gak.engine.vector import LANES, Vector

# Nothing falls below 2**-960, because subnormal numbers are many times slower on some CPUs.
FLOOR_EXPONENT = -960.0
FLOOR = 2.0**FLOOR_EXPONENT
# If a cell's share of the result is at most its own value, the floor adds at most about 2·FLOOR a
# cell. A result of at least PROVEN is then right to 2**-59 even after 2**40 cells.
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
def scale(a: Vector, factor: Vector) -> Vector:
    return a * factor


@inline
def divide(a: Vector, divisor: Vector) -> Vector:
    return a / divisor


@inline
def settle(a: Vector) -> Vector:
    return a + FLOOR


@inline
def weighted_sum(weight: Vector, early: Vector, late: Vector) -> Vector:
    return settle(weight * (early + late))


@inline
def rescale(table: Any, start: int, stop: int) -> Vector:
    """Raise each lane of a row until its largest cell is near 1. Return the powers of two.

    Only a lane whose every cell is PROVEN is raised. All that follows is linear in the row, so the
    proof starts afresh.
    """
    least, most = constant(1.0), constant(FLOOR)
    for at in range(start, stop, LANES):
        least, most = vector.minimum(least, load(table, at)), maximum(most, load(table, at))
    shift = maximum(-1.0 - vector.exponent_of(most), constant(0.0)) * vector.is_at_least(
        least, PROVEN
    )
    for at in range(start, stop, LANES):
        store(table, at, load(table, at) * vector.power_of_two(shift))
    return shift


@inline
def load(table: Any, at: int) -> Vector:
    return vector.load(table, at)


@inline
def store(table: Any, at: int, a: Vector) -> None:
    vector.store(table, at, a)
