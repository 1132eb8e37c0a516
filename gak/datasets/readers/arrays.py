"""NumPy's .npy and .npz: one block of series, or the ragged layout that `Dataset.save` writes."""

import math
import zipfile
from itertools import accumulate, pairwise, repeat
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from gak.datasets import limits
from gak.datasets.dataset import PER_SERIES, PER_WINDOW
from gak.datasets.errors import OWN_FORMAT, DataError, ask, damaged, located, quote
from gak.datasets.points import PER_POINT, checked_points
from gak.datasets.readers.cells import cell_text
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.stamps import Stamps
from gak.datasets.recipe import Recipe
from gak.datasets.saving import MODEL_KEY, NPZ_VERSIONS
from gak.datasets.timing.units import SECONDS

Arrays = dict[str, np.ndarray]

_SYNONYMS = {"x": "values", "data": "values", "series": "values", "y": "labels"}
_LEAST_LENGTH = 10


def read_npy(source: Source) -> RawSet:
    values = read_array(source.stream, source.size, of_series=True)
    return raw_set({"values": values}, source.options)


def read_npz(source: Source) -> RawSet:
    with damaged(".npz file"), zipfile.ZipFile(source.stream) as archive:
        members = _members_by_key(archive)
        stamp = _read_arrays(archive, members, {"format_version"})
        version = _whole_number(stamp, "format_version")
        if version not in (None, *NPZ_VERSIONS):
            raise DataError("A newer version of GAK Lab wrote this file. Upgrade to open it.")
        wanted = {
            key for since, keys in NPZ_VERSIONS.items() if since <= (version or 1) for key in keys
        }
        arrays = _read_arrays(archive, members, wanted)
    check_unknown(sorted(members.keys() - arrays.keys()), has_labels="labels" in members)
    return raw_set(arrays, source.options)


def check_unknown(names: list[str], has_labels: bool) -> None:
    """An array under an unknown name may be the labels, which must not be lost."""
    if names and not has_labels:
        raise DataError(
            f"It also holds the array {quote(names[0])}. Name it y or labels, or leave it out."
        )


def _members_by_key(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The archive's arrays, under the names that the ragged layout has for them."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the file")
    names = [PurePosixPath(member.filename).stem for member in members]
    if MODEL_KEY in names:
        raise DataError(
            "This is a fitted model, not a set of series. Open it where a model is asked for."
        )
    return dict(zip(keys_of(names), members, strict=True))


def keys_of(names: list[str]) -> list[str]:
    """The same for the names alone."""
    if len(names) == 1:
        return ["values"]
    keys = [_SYNONYMS.get(name.lower(), name.lower()) for name in names]
    if "values" not in keys or len(set(keys)) < len(keys):
        raise DataError(
            f"It holds the arrays {quote(', '.join(names))}. "
            "Name the series X or values, and the labels y or labels. " + OWN_FORMAT
        )
    return keys


def _read_arrays(
    archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], wanted: set[str]
) -> Arrays:
    arrays = {}
    for key in sorted(wanted & members.keys()):  # the values last, as others may break a limit
        member = members[key]
        is_end_to_end = key == "values" and "lengths" in members
        of_series = key not in ("channel_names", *PER_POINT) and not is_end_to_end
        with located(member.filename), archive.open(member) as stream:
            arrays[key] = read_array(stream, member.file_size, of_series)
    return arrays


def read_array(stream: IO[bytes], size: int, of_series: bool = False) -> np.ndarray:
    """Read an array once its header has proved honest, as NumPy allocates whatever it claims.

    `size` is the stream's, in bytes. `of_series` says that the first axis counts series.
    """
    with damaged("NumPy array"):
        if npy.read_magic(stream) == (1, 0):
            shape, _, dtype = npy.read_array_header_1_0(stream)
        else:
            shape, _, dtype = npy.read_array_header_2_0(stream)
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


def raw_set(arrays: Arrays, options: Options) -> RawSet:
    values = arrays["values"]
    if values.dtype.kind not in "biuf":
        raise DataError(f"The values must be real numbers, not {values.dtype}.")
    values = values.astype(np.float64, copy=False)
    is_saved = "lengths" in arrays
    if is_saved:
        series = _cut(values, arrays["lengths"], options)
    else:
        series = _unstack(values, options, has_labels=len(arrays) > 1)
    texts = {key: _texts(arrays, key, len(series)) for key in PER_SERIES if key in arrays}
    with damaged("name"):
        name = str(arrays["name"]) if "name" in arrays else None
    raw = RawSet(name=name, n_train=_whole_number(arrays, "n_train"), is_saved=is_saved)
    if "channel_names" in arrays and series:
        raw.channel_names = tuple(_texts(arrays, "channel_names", series[0].shape[1], "channels"))
    places = [f"series {at}" for at in range(len(series))]
    raw.add_all(series, places, *_stamps_and_labels(arrays, series), **texts)
    raw.history = _history(arrays)
    return raw


def _stamps_and_labels(
    arrays: Arrays, series: list[np.ndarray]
) -> tuple[list[Stamps] | None, list[np.ndarray] | None]:
    """What the ragged layout says of each point, end to end as the values are."""
    ends = np.cumsum([len(x) for x in series])[:-1]
    points = {
        key: checked_points(key, np.split(np.atleast_1d(arrays[key]), ends), series)
        for key in PER_POINT
        if key in arrays
    }
    if "times" not in points:
        return None, points.get("point_labels")
    clock = str(arrays.get("clock", SECONDS))
    offsets: Any = points.get("utc_offsets") or repeat(None)
    return list(map(Stamps, points["times"], repeat(clock), offsets)), points.get("point_labels")


def _history(arrays: Arrays) -> dict[str, Any]:
    history: dict[str, Any] = {key: arrays[key] for key in PER_WINDOW if key in arrays}
    if "recipe" in arrays:
        with damaged("recipe"):
            recipe = Recipe.from_json(arrays["recipe"].item())
        history |= {"reading": recipe.reading, **recipe.as_fields()}
    return history


def _texts(arrays: Arrays, key: str, count: int, counted: str = "series") -> list[str]:
    """The entries of an array of shape (count,) or (count, 1), as texts."""
    array = arrays[key]
    if array.shape not in ((count,), (count, 1)):
        raise DataError(f"There are {count} {counted}, but the {key} have shape {array.shape}.")
    with damaged(f"array of {key}"):
        entries = array.ravel().tolist()
        return [cell_text(each.decode() if isinstance(each, bytes) else each) for each in entries]


def _cut(values: np.ndarray, lengths: np.ndarray, options: Options) -> list[np.ndarray]:
    """Cut values of shape (points, channels) or (points,) by lengths of shape (series,)."""
    options.allow("a ragged .npz file")
    if values.ndim not in (1, 2):
        raise DataError(
            f"Beside lengths, values must have shape (points, channels), not {values.shape}."
        )
    if lengths.ndim != 1 or lengths.dtype.kind not in "iu" or (lengths < 1).any():
        raise DataError("The lengths must be a list of positive whole numbers.")
    points = sum(lengths.tolist())
    if points != len(values):
        raise DataError(f"The lengths add up to {points} points, but there are {len(values)}.")
    if values.ndim == 1:
        values = values[:, None]
    return [values[start:end] for start, end in pairwise(accumulate(lengths.tolist(), initial=0))]


def _unstack(values: np.ndarray, options: Options, has_labels: bool) -> list[np.ndarray]:
    """Take apart values of shape (series, time), or with channels on either side of the time."""
    if values.ndim not in (2, 3) or not values.size:
        raise DataError(
            f"The shape is {values.shape}, not (series, time) or (series, time, channel)."
        )
    if values.ndim == 2:
        options.allow("an array of two dimensions", "layout")
        is_one = not has_labels and _is_one_recording(values, options)
        return [values] if is_one else list(values[:, :, None])
    options.allow("an array", "channels_first")
    channels_first = options.given_or_remembered("channels_first")
    _, length, channels = values.shape
    if channels_first is None and length == 1:
        channels_first = True  # a series of one point is none
    if channels_first is None and channels > length:
        cause = f"The shape {values.shape} gives {channels} channels of length {length}."
        raise ask(f"{cause} Do channels come first?", "channels_first", [True, False])
    return list(values.transpose(0, 2, 1) if channels_first else values)


def _is_one_recording(values: np.ndarray, options: Options) -> bool:
    """Whether the shape is (time, channel). That is asked where series would be few points long."""
    if options.layout not in (None, "long", "wide"):
        raise ask(f"An array has no layout {options.layout!r}.", "layout", ["wide", "long"])
    rows, columns = values.shape
    if options.layout:
        return options.layout == "long"
    if options.training_channels:
        return columns == len(options.training_channels)
    if columns < _LEAST_LENGTH and rows > max(_LEAST_LENGTH, 2 * columns):
        cause = (
            f"The shape {values.shape} could be one recording with {columns} channels (long), "
            f"or {rows:,} series of {columns} points (wide)."
        )
        raise ask(cause, "layout", ["long", "wide"])
    return False


def _whole_number(arrays: Arrays, key: str) -> int | None:
    if key not in arrays:
        return None
    if arrays[key].size != 1 or arrays[key].dtype.kind not in "iu":
        raise DataError(f"{key} must be one whole number.")
    return arrays[key].item()
