"""Signs that an argument was meant otherwise than as (series, length, channels), and the cure."""

import re
from typing import Any

import numpy as np

_NOT_A_TIME_STEP = re.compile(r"(.*[_ ])?id|time(.?stamp)?|date|label|class")
_LEAST_LENGTH = 10


def with_time_first(X: Any, channels: int | None) -> Any:
    """aeon's series of one channel, (series, 1, length), are plainly no series of one point."""
    if channels not in (None, 1):
        return X
    least = 2 if channels else _LEAST_LENGTH
    if isinstance(X, np.ndarray) and X.ndim == 3 and X.shape[1] == 1 and X.shape[2] >= least:
        return X.transpose(0, 2, 1)
    are_rows = isinstance(X, list) and all(getattr(x, "shape", ())[:-1] == (1,) for x in X)
    if are_rows and (channels or len({x.shape for x in X}) > 1):  # no other reading would fit
        return [x.T for x in X]
    return X


def doubt_of_orientation(X: Any, name: str, channels: int | None) -> str:
    """A sentence on what to pass instead, or "". `channels` is the number expected, if known."""
    return _doubt_of_frame(X, name) or _doubt_of_shape(X, name, channels)


def has_other_columns(X: Any) -> bool:
    """Whether it is a DataFrame whose names or index show that a row is no series."""
    return bool(_doubt_of_frame(X, "X"))


def _doubt_of_frame(X: Any, name: str) -> str:
    if not hasattr(X, "columns") or not hasattr(X, "index"):
        return ""
    cure = f"pass gak.load({name}), or to a kernel gak.load({name}).series."
    if X.size and X.dtypes.eq(object).any() and any(map(np.ndim, X.iloc[0])):
        return f"Its cells hold whole series, as sktime's do, so {cure}"
    *titles, index_title = [str(title).lower() for title in (*X.columns, *X.index.names)]
    if X.index.nlevels > 1 or any(map(_NOT_A_TIME_STEP.fullmatch, titles)):
        return f"If it is a long table, or has ids, times or labels among its columns, {cure}"
    if X.index.dtype.kind in "mM" or index_title in ("time", "date", "timestamp"):
        return (
            f"Its rows are times. If each column is a series, pass {name}.T; "
            f"if all are one series, [{name}]."
        )
    return ""


def _doubt_of_shape(X: Any, name: str, channels: int | None) -> str:
    if isinstance(X, list) and X and isinstance(X[0], np.ndarray) and X[0].ndim == 2:
        shape = (len(X), *X[0].shape)
        transposed = f"[x.T for x in {name}]"
    else:
        shape = getattr(X, "shape", ())
        transposed = f"{name}.transpose(0, 2, 1)"
    if len(shape) == 3 and _has_channels_first(shape[1], shape[2], channels):
        return f"If its channels come before time, as in aeon and sktime, pass {transposed}."
    if len(shape) == 2 and shape[0] > 1 and (shape[1] == channels or _runs_downwards(X)):
        return (
            f"If it is one series, put it in a list: [{name}]. "
            f"If each column is a series, pass {name}.T."
        )
    return ""


def _has_channels_first(rows: int, columns: int, channels: int | None) -> bool:
    """Whether a series of this shape is likely (channels, length)."""
    if rows == channels != columns:
        return True
    return rows <= 32 and columns >= max(_LEAST_LENGTH, 2 * rows)


def _runs_downwards(X: Any) -> bool:
    """Whether a table's columns look like series: its rows are too short, or are the rougher."""
    rows, columns = X.shape
    if columns == 1 or (columns <= 3 and rows >= 10):
        return True
    if rows < 10 or np.asarray(X[:1]).dtype.kind not in "iuf":
        return False
    corner = np.asarray(X)[:500, :500].astype(float)
    with np.errstate(all="ignore"):
        change_down = np.square(np.diff(corner, axis=0)).mean(axis=0)
        change_along = np.square(np.diff(corner, axis=1)).mean(axis=0)
        is_smoother = change_down.mean() < change_along.mean() / 2
        is_more_than_noise = np.median(change_down - corner.var(axis=0)) < 0
    return bool(is_smoother and is_more_than_noise)
