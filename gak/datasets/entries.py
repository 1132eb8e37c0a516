"""Check what is said of each series: its label, id, group or target."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError


def as_texts(name: str, values: Any, count: int) -> np.ndarray:
    """An array (count,) of str. A missing entry is "", which labels and groups may not have."""
    texts = np.asarray(values, dtype=str)
    if texts.shape != (count,):
        raise DataError(
            f"The {name} have shape {texts.shape}, where {count} are needed. "
            f"Give as many, or {name}=None."
        )
    is_missing = pd.isna(np.asarray(values, dtype=object)) | (texts == "")
    if name not in ("labels", "groups"):
        return np.where(is_missing, "", texts)
    if is_missing.any():
        raise DataError(f"The {name} have no entry for series {is_missing.argmax()}.")
    if "".join(texts.tolist()).isascii():
        return texts.copy()
    # A Mac spells é as e and an accent.
    return np.array([unicodedata.normalize("NFC", text) for text in texts.tolist()])


def as_numbers(name: str, values: Any, count: int) -> np.ndarray:
    """An array (count,) of finite numbers."""
    numbers = np.array(np.asarray(values).tolist())  # numbers in an array of objects count too
    are_numbers = numbers.shape == (count,) and numbers.dtype.kind in "biuf"
    if not (are_numbers and np.isfinite(numbers).all()):
        raise DataError(f"The {name} must be {count} finite numbers, one for each series.")
    return numbers


def matched_by_id(name: str, values: Any, *id_lists: np.ndarray | None) -> Any:
    """A pandas column that is indexed by ids, in those ids' order. Anything else, as it is.

    id_lists: each has a text for every series, such as a window's own id and its recording's.
    """
    if not isinstance(values, pd.Series | pd.DataFrame) or values.index.nlevels > 1:
        return values
    for ids in id_lists:
        if ids is None:
            continue
        keys, wanted = _comparable(values.index, ids)
        if keys.equals(wanted):
            return values
        if _is_index_of_ids(values.index, keys, wanted):
            return _looked_up(name, values.set_axis(keys), wanted, ids)
    return values


def _comparable(index: pd.Index, ids: np.ndarray) -> tuple[pd.Index, pd.Index]:
    """Both as numbers or both as texts, since pandas reads the id 007 as 7."""
    if index.dtype.kind in "iuf":
        numbers = pd.to_numeric(pd.Index(ids), errors="coerce")
        if not numbers.hasnans:
            return index, numbers
    return index.astype(str).str.strip(), pd.Index(ids).str.strip()


def _is_index_of_ids(index: pd.Index, keys: pd.Index, wanted: pd.Index) -> bool:
    """Unnamed whole numbers may be pandas' own row numbers, which resemble ids by chance."""
    if index.name is not None or index.dtype.kind not in "iu":
        return bool(wanted.isin(keys).any())
    counts_rows = index.equals(pd.RangeIndex(len(index)))
    return not counts_rows and set(keys) == set(wanted)


def _looked_up(name: str, values: Any, wanted: pd.Index, ids: np.ndarray) -> Any:
    is_missing = ~wanted.isin(values.index)
    if is_missing.any():
        raise DataError(
            f"The index of {name} has ids of the set, but lacks {str(ids[is_missing][0])!r}. "
            "Add it. To match by position, pass to_numpy()."
        )
    if values.index.is_unique:
        return values.loc[wanted]
    by_id = values[values.index.isin(wanted)].groupby(level=0)
    if (by_id.nunique(dropna=False).to_numpy() > 1).any():
        raise DataError(
            f"The index of {name} repeats an id with another value. "
            "To match by position, pass to_numpy()."
        )
    return by_id.first().loc[wanted]
