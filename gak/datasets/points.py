"""Check what is said of each point of a series: its time, its zone and its label."""

from typing import Any

import numpy as np

from gak.datasets.errors import DataError

PER_POINT = ("times", "utc_offsets", "point_labels")


def checked_points(field: str, given: Any, series: list[np.ndarray]) -> list[np.ndarray]:
    """For each series, an array (length,). Labels are texts, and the rest are finite numbers."""
    try:
        arrays = [_as_array(field, each) for each in given]
    except (TypeError, ValueError) as error:
        raise DataError(f"The {field} must be an array for each series ({error}).") from None
    if [each.shape for each in arrays] != [(len(x),) for x in series]:
        raise DataError(
            f"The {field} must have an entry for each point of each series. "
            f"Give as many, or {field}=None."
        )
    if field == "point_labels":
        return arrays
    joined = np.concatenate(arrays)
    if not np.isfinite(joined).all():
        raise DataError(f"The {field} must be finite numbers.")
    if field == "times":
        _check_order(joined, np.cumsum([len(x) for x in series]))
    return arrays


def _as_array(field: str, entries: Any) -> np.ndarray:
    if field == "point_labels":
        return np.asarray(entries, str)
    if np.asarray(entries).dtype.kind in "mM":
        raise TypeError("give seconds, or load a DataFrame that has the dates")
    return np.asarray(entries, float)


def _check_order(times: np.ndarray, ends: np.ndarray) -> None:
    """`times` are all series' end to end, and `ends` says where each series stops."""
    falls = np.setdiff1d(np.flatnonzero(times[1:] < times[:-1]) + 1, ends)
    if len(falls):
        at = np.searchsorted(ends, falls[0])
        raise DataError(f"The times of series {at} fall. Sort its points by time.")
