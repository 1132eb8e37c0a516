"""Check what callers pass as series, counts and weights, and bring series to one form."""

import re
import warnings
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np


def check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_float(number: Any) -> float:
    """Infinite if it is a whole number or a fraction beyond a double's range."""
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


def brief(value: object) -> str:
    """For a message. Python refuses to write out an int of thousands of digits."""
    return f"{Decimal(value):.3g}" if isinstance(value, int) and abs(value) > 1e20 else repr(value)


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
            raise TypeError(
                f"{'Complex' if series.dtype.kind == 'c' else 'Date'} data not supported."
            )
        if series.dtype.hasobject:
            import pandas as pd  # only here, as it is slow to import

            series = np.where(pd.isna(series), np.nan, series)
        series = series.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} is not an array of real numbers: {error}") from None
    if isinstance(values, np.ma.MaskedArray):
        series = np.where(values.mask, np.nan, series)
    if series.ndim == 1:
        series = series[:, None]
    if series.ndim != 2:
        hint = (
            " Reshape your data: to pass a single series, put it in a list."
            if series.ndim == 0
            else ""
        )
        raise ValueError(
            f"{name} has shape {series.shape}, not (length,) or (length, channels).{hint}"
        )
    if (
        np.count_nonzero(np.isfinite(series)) < series.size
    ):  # on a short series, twice as fast as all()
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
        X = X if isinstance(X, np.ma.MaskedArray) else np.asarray(X)
    if isinstance(X, str | dict) or not np.iterable(X):
        raise ValueError(f"{name} must be a list of series or an array, not a {type(X).__name__}.")
    if isinstance(X, list) and _are_ready(X, channels):
        return X.copy()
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


def _are_ready(X: list[Any], channels: int | None) -> bool:
    """Whether they need no conversion. Many short series are checked several times faster together than singly."""
    if len(X) < 1000 or not all(
        type(x) is np.ndarray and x.ndim == 2 and 0 < x.size < 2000 for x in X
    ):
        return False
    return {(x.dtype, x.shape[1]) for x in X} == {
        (np.dtype(float), channels or X[0].shape[1])
    } and all(
        np.isfinite(np.concatenate(X[start : start + 1000])).all()
        for start in range(0, len(X), 1000)
    )


def given_collection(X: Any, name: str = "X", *, channels: int | None = None) -> list[np.ndarray]:
    """`as_collection` of a user's argument. If it was likely meant otherwise, a warning or the error names the cure."""
    try:
        collection = as_collection(X, name, channels=channels)
    except ValueError as error:
        if doubt := _doubt_of_frame(X, name) or _doubt_of_shape(X, name, channels):
            raise ValueError(f"{error} {doubt}") from None
        raise
    # A list of arrays (length, channels) is the form that sets have, and a model's channels settle any other.
    is_settled = (isinstance(X, list) and len(collection[0]) > 1) or (channels or 0) > 1
    if not is_settled and (doubt := _doubt_of_frame(X, name) or _doubt_of_shape(X, name, channels)):
        count, (length, found) = len(collection), collection[0].shape
        warnings.warn(
            f"{name} was read as {count:,} series of shape ({length}, {found}). {doubt}",
            stacklevel=4,
        )
    return collection


def _doubt_of_frame(X: Any, name: str) -> str:
    if not hasattr(X, "columns") or not hasattr(X, "index"):
        return ""
    titles = [str(title).lower() for title in (*X.columns, *X.index.names)]
    if X.index.nlevels > 1 or any(
        re.fullmatch(r"(.*[_ ])?id|time(.?stamp)?|date|label|class", t) for t in titles[:-1]
    ):
        return f"If it is a long table, or has ids, times or labels among its columns, pass gak.load({name})."
    if X.index.dtype.kind in "mM" or titles[-1] in ("time", "date", "timestamp"):
        return f"Its rows are times. If each column is a series, pass {name}.T; if all are one series, [{name}]."
    return ""


def _doubt_of_shape(X: Any, name: str, channels: int | None) -> str:
    if isinstance(X, list) and X and isinstance(X[0], np.ndarray) and X[0].ndim == 2:
        shape, cure = (len(X), *X[0].shape), f"[x.T for x in {name}]"
    else:
        shape, cure = getattr(X, "shape", ()), f"{name}.transpose(0, 2, 1)"
    if len(shape) == 3 and (
        shape[1] == channels != shape[2] or (shape[1] <= 32 and shape[2] >= max(10, 2 * shape[1]))
    ):
        return f"If its channels come before time, as in aeon and sktime, pass {cure}."
    if len(shape) == 2 and shape[0] > 1 and (shape[1] == channels or _runs_downwards(X)):
        return f"If it is one series, put it in a list: [{name}]. If each column is a series, pass {name}.T."
    return ""


def _runs_downwards(X: Any) -> bool:
    """Whether a table's columns look like series: its rows are too short to be any, or it is smoother downwards."""
    rows, columns = X.shape
    if columns == 1 or (columns <= 3 and rows >= 10):
        return True
    if rows < 10 or np.asarray(X[:1]).dtype.kind not in "iuf":
        return False
    corner = np.asarray(X)[:500, :500].astype(float)
    with np.errstate(all="ignore"):
        down, along = (np.square(np.diff(corner, axis=axis)).mean(axis=0) for axis in (0, 1))
        return bool(down.mean() < along.mean() / 2 and np.median(down - corner.var(axis=0)) < 0)
