"""From a name, a path, a DataFrame or an upload to a Dataset.

A reader turns the source into a `RawSet`, and `finish` turns that into a Dataset and its doubts.
"""

import difflib
import io
import os
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple

import pandas as pd

from gak.context import Progress, working
from gak.datasets import limits
from gak.datasets.catalogue import BUNDLED, DATA, DOWNLOADABLE
from gak.datasets.dataset import Dataset
from gak.datasets.describing import digest
from gak.datasets.download import cache_path, download, is_downloaded
from gak.datasets.errors import OWN_FORMAT, DataError, located
from gak.datasets.finishing import Loaded, finish
from gak.datasets.origin import Origin
from gak.datasets.readers.archives import (
    read_members,
    read_zip,
    recordings_among,
    take_entries_of_name,
)
from gak.datasets.readers.arrays import read_npz
from gak.datasets.readers.auslan import read_auslan
from gak.datasets.readers.formats import FORMATS, format_of, read_file, without_gz
from gak.datasets.readers.members import Member, members_of_folder, members_of_zip
from gak.datasets.readers.options import Column, Columns, Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source, open_source
from gak.datasets.readers.tables.frame import open_frame, with_names_of
from gak.datasets.readers.tables.reader import read_table
from gak.datasets.sounds import refuse_other_sound
from gak.datasets.trials import asking_well

_ARCHIVES = {".zip": read_zip, ".tar.gz": read_auslan, ".tgz": read_auslan}
SUFFIXES = (*FORMATS, ".zip", ".gz", ".tgz")
UPLOADS_NAME = "recordings"


class Upload(NamedTuple):
    """A file's content. Its name gives the format, and is never opened."""

    name: str
    content: bytes
    label: str = ""


def load(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    layout: str | None = None,
    label: Column = None,
    id: Column | Columns = None,
    time: Column = None,
    target: Column = None,
    group: Column = None,
    sensor: Column = None,
    skip: int | Sequence[int] | None = None,
    drop: Columns = None,
    channels: Columns = None,
    window: int | str | None = None,
    step: int | str | None = None,
    channels_first: bool | None = None,
    interpolate: bool = False,
    encoding: str | None = None,
    names: str | None = None,
    sheet: str | int | None = None,
    rate: float | None = None,
    date_order: str | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Load a set by its name, from a file or a folder of recordings, or from a DataFrame.

    A `Path`, or a string with a suffix or a separator, is never a name. Where a file is ambiguous,
    the ValueError offers the options that settle it. The set's `notes` say what was left out.

    layout: "wide" (a series to a row), "long" (a time point to a row) or "columns" (a series to a
        column). With "-header" or "-no-header" at its end, it also says what the first row is.
    label, id, time, target, group: a column's name, its position from 0, or False for none. The id
        may be a list of columns.
    sensor: the same for a column that names each row's channel. Those are joined by time.
    skip: a count of leading lines, or a list of line numbers as the messages give them.
    drop, channels: lists of columns to leave out, or to keep as the only values.
    window: cut each recording into windows of so many points, or of a duration such as "2s". None
        crosses a change of label, a blank line or a long gap. "runs" takes each segment whole.
    step: the same from one window's start to the next. By default they do not overlap.
    channels_first: whether an array is (series, channel, time).
    interpolate: fill missing values linearly, by time, rather than refuse them.
    encoding: that of a text file which is not UTF-8.
    names: what the parts of a file's name mean, such as "{label}_{group}_*". Also {target}
        and {sensor}.
    sheet: a workbook's sheet, by its title or its position from 0.
    rate: the points a second, where the file does not say.
    date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/24.
    progress: a function that is given the fraction done, and cancels by raising.
    """
    loaded = read(
        source,
        layout=layout,
        label=label,
        id=id,
        time=time,
        target=target,
        group=group,
        sensor=sensor,
        skip=skip,
        drop=drop,
        channels=channels,
        window=window,
        step=step,
        channels_first=channels_first,
        encoding=encoding,
        names=names,
        sheet=sheet,
        rate=rate,
        date_order=date_order,
        interpolate=interpolate,
        progress=progress,
    )
    for doubt in loaded.doubts:
        warnings.warn(str(doubt), stacklevel=2)
    return loaded.data


def read(
    source: str | os.PathLike[str] | pd.DataFrame, *, progress: Progress | None = None, **given: Any
) -> Loaded:
    """Do what `load` does, but return the plan and the doubts too. It takes any of `Options`."""
    options = Options(**given)
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise TypeError(f"load takes a name, a path or a DataFrame, not {type(source).__name__}.")
    with working(progress=progress):
        if isinstance(source, pd.DataFrame):
            with located("DataFrame"):
                return asking_well(partial(_read_frame, source), options)
        with located(os.fspath(source)):
            if isinstance(source, str) and (source in BUNDLED or source in DOWNLOADABLE):
                raw = _read_listed(source, options)
                loaded = finish(raw, source, source, options, is_listed=True)
                return _with_origin(loaded, source, options)
            loaded = asking_well(partial(_read_path, source), options)
        path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100, as links count
        return _with_origin(loaded, path.name + "/" * path.is_dir(), options)


def read_uploads(
    files: Sequence[Upload], *, progress: Progress | None = None, **given: Any
) -> Loaded:
    """Read one upload as `read` reads a file, or several as a folder with one for each label."""
    with working(progress=progress), located(files[0].name if len(files) == 1 else None):
        size = sum(len(file.content) for file in files)
        limits.check_bytes(size, limits.MAX_UPLOAD_BYTES, "The upload")
        options = Options(**given)
        loaded = asking_well(partial(_read_uploads, files), options)
    return _with_origin(loaded, files[0].name, options) if len(files) == 1 else loaded


def _with_origin(loaded: Loaded, source: str, options: Options) -> Loaded:
    if not options.is_to_label:
        cut = {"window": options.window, "step": options.step}
        given = dict(options.given()) | {name: each for name, each in cut.items() if each}
        vars(loaded.data)["origin"] = Origin(source, tuple(given.items()), digest(loaded.data))
    return loaded


def recordings_in(files: Sequence[Upload]) -> list[PurePosixPath]:
    """The paths of the uploads, or of the files in a lone .zip, if each is a recording."""
    try:
        if len(files) == 1 and files[0].name.lower().endswith(".zip"):
            members = members_of_zip(io.BytesIO(files[0].content))
        else:
            members = _as_members(files)
        return [member.path for member in recordings_among(members)]
    except DataError:  # reading will say why
        return []


def read_bytes(file_name: str, content: bytes, **given: Any) -> Dataset:
    """The set in one upload, without its plan and its doubts."""
    return read_uploads([Upload(file_name, content)], **given).data


def _read_frame(frame: pd.DataFrame, options: Options) -> Loaded:
    _refuse_names("a DataFrame", options)
    raw = read_table(open_frame(frame, options), with_names_of(frame, options))
    return finish(raw, "DataFrame", "DataFrame", options)


def _read_path(source: str | os.PathLike[str], options: Options) -> Loaded:
    place = os.fspath(source)
    path = Path(place).expanduser()
    if place and os.path.isdir(path):  # noqa: PTH112, as Path raises on a long name
        raw = read_members(members_of_folder(path), options)
        return finish(raw, path.resolve().name, place, options)
    if source == path.stem:
        raise _unknown_name(place)
    with open_source(path, options) as file:
        return finish(_read_file(file), _set_name(path.name), place, options)


def _read_listed(name: str, options: Options) -> RawSet:
    options.allow("a set that is loaded by name")
    _refuse_names("a set that is loaded by name", options)
    if name in BUNDLED:
        with open_source(DATA / f"{name}.npz", options) as file:
            return read_npz(file)
    if is_downloaded(name):
        # A damaged copy in the cache is replaced.
        with suppress(DataError), open_source(cache_path(name), options) as file:
            return read_npz(file)
    return download(name)


def _refuse_names(kind: str, options: Options) -> None:
    if options.names:
        raise DataError(f"The option names does not apply to {kind}.")


def _unknown_name(name: str) -> DataError:
    listed = {each.lower(): each for each in [*BUNDLED, *DOWNLOADABLE]}
    near = [listed[match] for match in difflib.get_close_matches(name.lower(), listed)]
    if near:
        hint = f"Did you mean {' or '.join(near)}?"
    else:
        hint = f"The bundled sets are {', '.join(BUNDLED)}."
    return DataError(f"No set has this name, and a file's name needs its suffix. {hint}")


def _read_uploads(files: Sequence[Upload], options: Options) -> Loaded:
    if len(files) != 1:
        return finish(
            read_members(_as_members(files), options), UPLOADS_NAME, UPLOADS_NAME, options
        )
    name, content, _ = files[0]
    file = Source(name, io.BytesIO(content), len(content), options)
    return finish(_read_file(file), _set_name(name), name, options)


def _as_members(files: Sequence[Upload]) -> list[Member]:
    members = []
    counts: Counter[str] = Counter()
    for name, content, label in files:
        refuse_other_sound(name)
        if format_of(name) not in FORMATS:
            raise DataError(f"{name} holds a whole set. Upload it on its own.")
        path = PurePosixPath(name)
        stem = path.stem.lower()
        counts[stem] += 1
        mark = f" ({counts[stem]})" if counts[stem] > 1 else ""  # two folders may share a name
        members.append(Member(path.name, len(content), partial(io.BytesIO, content), label, mark))
    return members


def _read_file(file: Source) -> RawSet:
    refuse_other_sound(file.name)
    archive = next((each for each in _ARCHIVES if file.name.lower().endswith(each)), None)
    if archive is None and format_of(file.name) not in FORMATS:
        raise DataError(f"The file's name must end in one of {', '.join(SUFFIXES)}. {OWN_FORMAT}")
    if not file.size:
        raise DataError("The file is empty.")
    if archive:
        return _ARCHIVES[archive](file)
    raw = read_file(file)
    take_entries_of_name(raw, PurePosixPath(without_gz(file.name)), file.options)
    return raw


def _set_name(file_name: str) -> str:
    return PurePath(without_gz(file_name)).stem
