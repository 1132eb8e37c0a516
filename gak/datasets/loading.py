"""From a name, a path, a DataFrame or an upload to a Dataset."""

import difflib
import io
import os
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from gak.datasets import limits
from gak.datasets.catalogue import BUNDLED, DATA, DOWNLOADABLE
from gak.datasets.dataset import Dataset
from gak.datasets.download import cache_path, download, is_downloaded
from gak.datasets.errors import DataError, located
from gak.datasets.readers.archives import Reader, read_zip
from gak.datasets.readers.arff import read_arff
from gak.datasets.readers.arrays import read_npy, read_npz
from gak.datasets.readers.draft import Draft
from gak.datasets.readers.source import Column, Options, Source, open_source
from gak.datasets.readers.table import read_frame, read_text_table, read_xlsx
from gak.datasets.readers.ts import read_ts
from gak.progress import Progress

# In a .zip that has a set in several formats, the first of these wins.
_READERS: dict[str, Reader] = {
    ".ts": read_ts,
    ".arff": read_arff,
    ".tsv": read_text_table,
    ".txt": read_text_table,
    ".csv": read_text_table,
    ".npz": read_npz,
    ".npy": read_npy,
}
_ALL_READERS: dict[str, Reader] = {**_READERS, ".xlsx": read_xlsx, ".zip": lambda file: read_zip(file, _READERS)}
SUFFIXES = tuple(_ALL_READERS)


def load(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    layout: str | None = None,
    label: Column = None,
    id: Column = None,
    time: Column = None,
    channels_first: bool | None = None,
    interpolate: bool = False,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Load a set by its name, from a file or from a DataFrame.

    A `Path`, or a string with a suffix or a separator, is always a file. Where a file is ambiguous,
    the ValueError names the option that settles it:

    layout: "wide" (a series to a row), "long" (a time point to a row) or "columns" (a series to a column);
        "wide-header" or "wide-no-header" also say what the first row is.
    label, id, time: a column's name, its position from 0, or False for "there is none".
    channels_first: whether an array is (series, channel, time).
    interpolate: fill gaps linearly rather than refuse them.
    encoding: that of a text file which is not UTF-8.

    `progress` is given the fraction done, and cancels by raising.
    """
    options = Options(layout, label, id, time, channels_first, encoding)
    if isinstance(source, pd.DataFrame):
        name = place = "DataFrame"
    elif isinstance(source, str | os.PathLike):
        name, place = Path(source).stem, os.fspath(source)
    else:
        raise TypeError(f"load takes a name, a path or a DataFrame, not {type(source).__name__}.")
    with located(place):
        if isinstance(source, pd.DataFrame):
            draft = read_frame(source, options, progress)
        elif source == name:
            draft = _read_named(name, options, progress)
        else:
            with open_source(Path(source).expanduser(), options, progress) as file:
                draft = _read(file)
        dataset = draft.finish(name, interpolate)
    if progress:
        progress(1.0)
    return dataset


def read_bytes(
    file_name: str, content: bytes, *, interpolate: bool = False, progress: Progress | None = None, **options: Any
) -> Dataset:
    """Read an upload as `load` would read the file. The name gives the format, and is never opened."""
    file = Source(file_name, io.BytesIO(content), len(content), Options(**options), progress)
    with located(file_name):
        limits.check_bytes(file.size, limits.MAX_UPLOAD_BYTES, "The upload")
        dataset = _read(file).finish(PurePath(file_name).stem, interpolate)
    if progress:
        progress(1.0)
    return dataset


def _read(file: Source) -> Draft:
    reader = _ALL_READERS.get(PurePath(file.name).suffix.lower())
    if reader is None:
        raise DataError(f"The file's name must end in one of {', '.join(SUFFIXES)}.")
    if not file.size:
        raise DataError("The file is empty.")
    return reader(file)


def _read_named(name: str, options: Options, progress: Progress | None) -> Draft:
    if name not in BUNDLED and name not in DOWNLOADABLE:
        known = {known.lower(): known for known in [*BUNDLED, *DOWNLOADABLE]}
        near = [known[match] for match in difflib.get_close_matches(name.lower(), known)]
        hint = f"Did you mean {' or '.join(near)}?" if near else f"The bundled sets are {', '.join(BUNDLED)}."
        raise DataError(f"No set has this name, and a file's name needs its suffix. {hint}")
    options.allow("a set that is loaded by name")
    if name in BUNDLED:
        path = DATA / f"{name}.npz"
    elif is_downloaded(name):
        path = cache_path(name)
    else:
        return download(name, progress)
    try:
        with open_source(path, options, progress) as file:
            return read_npz(file)
    except DataError:
        if name in BUNDLED:
            raise
        return download(name, progress)  # the cached copy is damaged
