"""Check the counts, numbers and weights that callers pass."""

from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np


def check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_positive(name: str, value: object) -> None:
    if not (is_number(value) and 1e-150 < as_float(value) < 1e150):
        raise ValueError(f"{name} must be a number above 0, not {brief(value)}.")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_float(number: Any) -> float:
    """Infinite if it is a whole number or a fraction beyond a double's range."""
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


def brief(value: object) -> str:
    """The value for a message. Python refuses to write out an int of thousands of digits."""
    if isinstance(value, int) and abs(value) > 1e20:
        return f"{Decimal(value):.3g}"
    return repr(value)


def as_weights(name: str, values: Any, count: int) -> np.ndarray:
    """Floats from 0 up, as (count,), that are not all 0."""
    weights = np.asarray(values)
    are_numbers = weights.shape == (count,) and weights.dtype.kind in "biuf"
    if not (are_numbers and np.isfinite(weights).all() and (weights >= 0).all()):
        raise ValueError(f"{name} must be {count} finite numbers from 0 up.")
    if not weights.any():
        raise ValueError(f"{name} must have a weight above zero.")
    return weights.astype(float)
