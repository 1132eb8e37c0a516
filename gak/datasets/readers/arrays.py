"""NumPy's .npy and .npz: one block of series, or the ragged layout that `Dataset.save` writes."""

import math
import zipfile
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from typing import IO

import numpy as np
from numpy.lib import format as npy

from gak.datasets import limits
from gak.datasets.dataset import PER_SERIES
from gak.datasets.errors import DataError, ask, damaged, located, quote
from gak.datasets.readers.cells import cell_text
from gak.datasets.readers.draft import Draft
from gak.datasets.readers.options import Options
from gak.datasets.readers.source import Source
from gak.datasets.writing import FORMAT_VERSION, MODEL_KEY, SINCE_VERSION_2

_SYNONYMS = {"x": "values", "data": "values", "series": "values", "y": "labels"}
_KEYS = {"values", "lengths", "labels", "ids", "name", "n_train", "format_version"}


def read_npy(source: Source) -> Draft:
    return _draft(
        {"values": read_array(source.stream, source.size, of_series=True)}, source.options
    )


def read_npz(source: Source) -> Draft:
    with damaged(".npz file"), zipfile.ZipFile(source.stream) as archive:
        members = archive.infolist()
        limits.check_bytes(
            sum(m.file_size for m in members), limits.MAX_UNPACKED_BYTES, "Unpacked, the file"
        )
        names = [PurePosixPath(member.filename).stem for member in members]
        if MODEL_KEY in names:
            raise DataError(
                "This is a fitted model, not a set of series. Open it where a model is asked for."
            )
        keys = (
            ["values"] if len(names) == 1 else [_SYNONYMS.get(n.lower(), n.lower()) for n in names]
        )
        if "values" not in keys or len(set(keys)) < len(keys):
            raise DataError(
                f"It holds the arrays {quote(', '.join(names))}. "
                "Name the series X or values, and the labels y or labels."
            )
        by_key = dict(zip(keys, members, strict=True))

        def read(wanted: set[str]) -> dict[str, np.ndarray]:
            arrays = {}
            for key in sorted(
                wanted & set(keys)
            ):  # the values last, as the others may break a limit
                with located(by_key[key].filename), archive.open(by_key[key]) as stream:
                    of_series = key != "channel_names" and not (
                        key == "values" and "lengths" in keys
                    )
                    arrays[key] = read_array(stream, by_key[key].file_size, of_series)
            return arrays

        version = _whole_number(read({"format_version"}), "format_version")
        if version not in (None, *range(1, FORMAT_VERSION + 1)):
            raise DataError("A newer version of GAK Lab wrote this file. Upgrade to open it.")
        arrays = read(_KEYS if version in (None, 1) else _KEYS | SINCE_VERSION_2)
    if (unknown := sorted(set(keys) - arrays.keys())) and "labels" not in keys:
        raise DataError(
            f"It also holds the array {quote(unknown[0])}. Name it y or labels, or leave it out."
        )
    return _draft(arrays, source.options)


def read_array(stream: IO[bytes], size: int, of_series: bool = False) -> np.ndarray:
    """Read an array once its header has proved honest, as NumPy allocates whatever a header claims."""
    with damaged("NumPy array"):
        is_first_version = npy.read_magic(stream) == (1, 0)
        shape, _, dtype = (
            npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        )(stream)
        if dtype.hasobject:
            raise DataError(
                "It holds Python objects, which are not safe to open. "
                "Pad unequal series with NaN, and save labels with .astype(str)."
            )
        limits.check_counts(series=shape[0] if shape and of_series else 0, values=math.prod(shape))
        if math.prod(shape) * max(dtype.itemsize, 1) > size:
            raise DataError(f"The header claims shape {shape}, which is more than the file holds.")
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def _draft(arrays: dict[str, np.ndarray], options: Options) -> Draft:
    values = arrays["values"]
    if values.dtype.kind not in "biuf":
        raise DataError(f"The values must be real numbers, not {values.dtype}.")
    values = values.astype(np.float64, copy=False)
    series = (
        _cut(values, arrays["lengths"], options)
        if "lengths" in arrays
        else _unstack(values, options)
    )
    texts = {key: _texts(arrays, key, len(series)) for key in PER_SERIES if key in arrays}
    with damaged("name"):
        name = str(arrays["name"]) if "name" in arrays else None
    draft = Draft(name=name, n_train=_whole_number(arrays, "n_train"), is_saved="lengths" in arrays)
    if "channel_names" in arrays and series:
        draft.channel_names = tuple(_texts(arrays, "channel_names", series[0].shape[1], "channels"))
    draft.add_all(series, [f"series {i}" for i in range(len(series))], **texts)
    return draft


def _texts(
    arrays: dict[str, np.ndarray], key: str, count: int, counted: str = "series"
) -> list[str]:
    if arrays[key].shape not in ((count,), (count, 1)):
        raise DataError(
            f"There are {count} {counted}, but the {key} have shape {arrays[key].shape}."
        )
    with damaged(f"array of {key}"):
        return [
            cell_text(x.decode() if isinstance(x, bytes) else x)
            for x in arrays[key].ravel().tolist()
        ]


def _cut(values: np.ndarray, lengths: np.ndarray, options: Options) -> list[np.ndarray]:
    options.allow("a ragged .npz file")
    if values.ndim not in (1, 2):
        raise DataError(
            f"Beside lengths, values must have shape (points, channels), not {values.shape}."
        )
    if lengths.ndim != 1 or lengths.dtype.kind not in "iu" or (lengths < 1).any():
        raise DataError("The lengths must be a list of positive whole numbers.")
    if (points := sum(lengths.tolist())) != len(values):
        raise DataError(f"The lengths add up to {points} points, but there are {len(values)}.")
    values = values[:, None] if values.ndim == 1 else values
    return [values[start:end] for start, end in pairwise(accumulate(lengths.tolist(), initial=0))]


def _unstack(values: np.ndarray, options: Options) -> list[np.ndarray]:
    if values.ndim not in (2, 3) or not values.size:
        raise DataError(
            f"The shape is {values.shape}, not (series, time) or (series, time, channel)."
        )
    if values.ndim == 2:
        options.allow("an array of two dimensions")
        return list(values[:, :, None])
    options.allow("an array", "channels_first")
    _, length, channels = values.shape
    if options.channels_first is None and channels > length:
        cause = f"The shape {values.shape} gives {channels} channels of length {length}. Do channels come first?"
        raise ask(cause, "channels_first", [True, False])
    return list(values.transpose(0, 2, 1) if options.channels_first else values)


def _whole_number(arrays: dict[str, np.ndarray], key: str) -> int | None:
    if key not in arrays:
        return None
    if arrays[key].size != 1 or arrays[key].dtype.kind not in "iu":
        raise DataError(f"{key} must be one whole number.")
    return arrays[key].item()
