"""MATLAB's .mat files, whose arrays are read as those of an .npz are."""

import math

import numpy as np

from gak.datasets import limits
from gak.datasets.dataset import PER_SERIES
from gak.datasets.errors import OWN_FORMAT, DataError, damaged, quote
from gak.datasets.readers.arrays import check_unknown, keys_of, raw_set
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source

_KNOWN = ("values", *PER_SERIES)


def read_mat(source: Source) -> RawSet:
    from scipy.io import matlab

    with damaged(".mat file"):
        if matlab.matfile_version(source.stream)[0] == 2:
            raise DataError("This is a .mat file of version 7.3. Save it with save(…, '-v7').")
        listed = matlab.whosmat(source.stream)
        limits.check_counts(values=sum(math.prod(shape) for _, shape, _ in listed))
        names = [name for name, shape, kind in listed if math.prod(shape) > 1 or kind == "struct"]
        loaded = matlab.loadmat(source.stream, variable_names=names)

    keys = keys_of(names)
    unknown = [name for name, key in zip(names, keys, strict=True) if key not in _KNOWN]
    check_unknown(unknown, has_labels="labels" in keys)
    arrays = {
        key: _values(loaded[name]) if key == "values" else _entries(loaded[name])
        for name, key in zip(names, keys, strict=True)
        if key in _KNOWN
    }
    raw = raw_set(arrays, source.options)
    others = [name for name, _, _ in listed if name not in names or name in unknown]
    raw.notes = [f"Left out the variable {quote(name)}." for name in others]
    return raw


def _values(array: np.ndarray) -> np.ndarray:
    """MATLAB has no array of one dimension, so a lone column is one series."""
    if not isinstance(array, np.ndarray) or array.dtype.kind in "OV":
        raise DataError(
            f"It holds cells, a struct or a sparse array, not a plain one. {OWN_FORMAT}"
        )
    return array.T if array.shape[1:] == (1,) else array


def _entries(array: np.ndarray) -> np.ndarray:
    """A row, a column or cells, as a list."""
    with damaged("list of entries"):
        entries = [np.squeeze(each).item() for each in np.ravel(array)]
    return np.array([each.strip() if isinstance(each, str) else each for each in entries])
