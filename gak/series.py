"""Check what callers pass as series, counts and weights, and bring series to one form."""

from numbers import Integral, Real
from typing import Any

import numpy as np


def check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_weights(name: str, values: Any, count: int) -> np.ndarray:
    weights = np.asarray(values)
    if (
        weights.shape != (count,)
        or weights.dtype.kind not in "biuf"
        or not (np.isfinite(weights) & (weights >= 0)).all()
    ):
        raise ValueError(f"{name} must be {count} finite numbers from 0 up.")
    if not weights.any():
        raise ValueError(f"{name} must have a weight above zero.")
    return weights.astype(float)


def as_series(values: Any, name: str) -> np.ndarray:
    """A float64 array (length, channels), without its padding of trailing NaN."""
    try:
        series = np.asarray(values)
        if series.dtype.kind in "cmM":
            raise TypeError(f"{'Complex' if series.dtype.kind == 'c' else 'Date'} data not supported.")
        series = series.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of real numbers: {error}") from None
    if isinstance(values, np.ma.MaskedArray):
        series = np.where(values.mask, np.nan, series)
    if series.ndim == 1:
        series = series[:, None]
    if series.ndim != 2:
        hint = " Reshape your data: to pass a single series, put it in a list." if series.ndim == 0 else ""
        raise ValueError(f"{name} has shape {series.shape}, not (length,) or (length, channels).{hint}")
    if np.count_nonzero(np.isfinite(series)) < series.size:  # on a short series, twice as fast as all()
        points = np.flatnonzero(~np.isnan(series).all(axis=1))
        series = series[: points[-1] + 1 if len(points) else 0]
        for fault, found in (("a NaN", np.isnan(series)), ("an infinity", np.isinf(series))):
            if found.any():
                raise ValueError(f"{name} has {fault} at point {found.any(axis=1).argmax()}.")
    if series.size == 0:
        raise ValueError(f"{name} is empty.")
    return series


def as_collection(X: Any, name: str = "X", *, channels: int | None = None) -> list[np.ndarray]:
    """A list of series that all have the same number of channels, `channels` if that is given."""
    if hasattr(X, "toarray"):
        raise ValueError(f"{name} is sparse. Pass {name}.toarray().")
    if hasattr(X, "__array__"):  # a DataFrame, for one, would iterate over its column names
        X = np.asanyarray(X)
    if isinstance(X, str | dict) or not np.iterable(X):
        raise ValueError(f"{name} must be a list of series or an array, not a {type(X).__name__}.")
    collection = [as_series(values, f"Series {index} of {name}") for index, values in enumerate(X)]
    if not collection:
        raise ValueError(f"{name} holds no series.")
    channels = channels or collection[0].shape[1]
    for index, series in enumerate(collection):
        if series.shape[1] != channels:
            raise ValueError(
                f"Series {index} of {name} has {series.shape[1]} channels, but the others have {channels}."
            )
    return collection
