"""Check the series that callers pass, and bring them to one form."""

import warnings
from typing import Any

import numpy as np

from gak.channels import Names, names_in_frames, positions_by_name
from gak.orientation import doubt_of_orientation, has_other_columns, with_time_first

_MANY = 1000  # series
_SHORT = 2000  # values


def as_series(values: Any, name: str) -> np.ndarray:
    """A float64 array (length, channels), without its padding of trailing NaN."""
    series = _as_floats(values, name)
    if series.ndim == 1:
        series = series[:, None]
    if series.ndim != 2:
        message = f"{name} has shape {series.shape}, not (length,) or (length, channels)."
        if series.ndim == 0:
            message += " Reshape your data: to pass a single series, put it in a list."
        raise ValueError(message)
    # On a short series, counting is twice as fast as all().
    if np.count_nonzero(np.isfinite(series)) < series.size:
        series = _without_padding(series, name)
    if series.size == 0:
        raise ValueError(f"{name} is empty.")
    return series


def _as_floats(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            kind = "Complex" if array.dtype.kind == "c" else "Date"
            raise TypeError(f"{kind} data not supported.")
        if array.dtype.hasobject:
            import pandas as pd  # only here, as it is slow to import

            array = np.where(pd.isna(array), np.nan, array)
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} is not an array of real numbers: {error}") from None
    if isinstance(values, np.ma.MaskedArray):
        return np.where(values.mask, np.nan, array)
    return array


def _without_padding(series: np.ndarray, name: str) -> np.ndarray:
    filled = np.flatnonzero(~np.isnan(series).all(axis=1))
    length = filled[-1] + 1 if len(filled) else 0
    series = series[:length]
    for fault, found in (("a NaN", np.isnan(series)), ("an infinity", np.isinf(series))):
        if found.any():
            raise ValueError(f"{name} has {fault} at point {found.any(axis=1).argmax()}.")
    return series


def as_collection(X: Any, name: str = "X", *, channels: int | None = None) -> list[np.ndarray]:
    """A list of series that all have the same number of channels, `channels` if that is given.

    Series that are DataFrames get their columns in the order of the first.
    """
    if hasattr(X, "toarray"):
        raise ValueError(f"{name} is sparse. Pass {name}.toarray().")
    if hasattr(X, "__array__") and not isinstance(X, np.ma.MaskedArray):
        X = np.asarray(X)  # a DataFrame, for one, would iterate over its column names
    if isinstance(X, str | dict) or not np.iterable(X):
        raise ValueError(f"{name} must be a list of series or an array, not a {type(X).__name__}.")
    if isinstance(X, list) and _are_ready(X, channels):
        return list(X)

    collection = [as_series(values, f"Series {index} of {name}") for index, values in enumerate(X)]
    if not collection:
        raise ValueError(f"{name} holds no series.")
    channels = channels or collection[0].shape[1]
    for index, series in enumerate(collection):
        if series.shape[1] != channels:
            raise ValueError(
                f"Series {index} of {name} has {series.shape[1]} channels, "
                f"but the others have {channels}."
            )

    names = names_in_frames(X)
    if names is None:
        return collection
    return [
        in_order(series, names_in_frames([frame]), names, f"Series {index} of {name}")
        for index, (series, frame) in enumerate(zip(collection, X, strict=True))
    ]


def in_order(
    series: np.ndarray, found: Names | None, wanted: Names | None, name: str
) -> np.ndarray:
    """The series (length, channels) with its channels in the wanted order, if both have names."""
    if found is None or wanted is None or found == wanted:
        return series
    positions = positions_by_name(wanted, found)
    if positions is None:
        raise ValueError(
            f"{name} has the channels {', '.join(found)}, but the others have {', '.join(wanted)}. "
            "Give them the same names. To match them by position, pass each one's to_numpy()."
        )
    return series[:, positions]


def _are_ready(X: list[Any], channels: int | None) -> bool:
    """Whether they need no conversion. Many short series are checked faster together."""
    if len(X) < _MANY:
        return False
    if not all(type(x) is np.ndarray and x.ndim == 2 and 0 < x.size < _SHORT for x in X):
        return False
    if {(x.dtype, x.shape[1]) for x in X} != {(np.dtype(float), channels or X[0].shape[1])}:
        return False
    chunks = (np.concatenate(X[start : start + _MANY]) for start in range(0, len(X), _MANY))
    return all(np.isfinite(chunk).all() for chunk in chunks)


def given_collection(
    X: Any, name: str = "X", *, channels: int | None = None, follows_sklearn: bool = False
) -> list[np.ndarray]:
    """`as_collection` of a user's argument.

    If the argument was likely meant otherwise, the error names the cure.

    follows_sklearn: whether a plain array (series, length) must be taken as it is, as an
        estimator's must. A doubt about one is then a warning.
    """
    X = with_time_first(X, channels)
    try:
        collection = as_collection(X, name, channels=channels)
    except ValueError as error:
        doubt = doubt_of_orientation(X, name, channels)
        if doubt:
            raise ValueError(f"{error} {doubt}") from None
        raise

    has_the_form_of_a_set = isinstance(X, list) and any(len(x) > 1 for x in collection)
    is_settled_by_channels = channels is not None and channels > 1
    if has_the_form_of_a_set or is_settled_by_channels:
        return collection
    doubt = doubt_of_orientation(X, name, channels)
    if not doubt:
        return collection
    reading = f"{len(collection):,} series of shape {collection[0].shape}"
    is_table = getattr(X, "ndim", 0) == 2 and not has_other_columns(X)
    # A list may be a set's own series, and is the way to say that they are meant so.
    if isinstance(X, list) or (follows_sklearn and is_table):
        warnings.warn(f"{name} was read as {reading}. {doubt}", stacklevel=4)
        return collection
    as_it_is = f"list(np.asarray({name}))"
    raise ValueError(f"{name} would be {reading}. {doubt} If it is meant so, pass {as_it_is}.")
