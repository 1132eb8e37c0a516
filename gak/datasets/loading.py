"""From a name, a path, a DataFrame or an upload to a Dataset.

A reader turns the source into a `RawSet`, and `_finish` turns that into a Dataset and its doubts.
"""

import difflib
import io
import os
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple

import pandas as pd

from gak.context import Progress, report, working
from gak.datasets import limits
from gak.datasets.catalogue import BUNDLED, DATA, DOWNLOADABLE
from gak.datasets.dataset import Dataset
from gak.datasets.doubts import find_doubts
from gak.datasets.download import cache_path, download, is_downloaded
from gak.datasets.errors import DataError, located, under_plan
from gak.datasets.readers.archives import (
    Member,
    members_of_zip,
    read_folder,
    read_members,
    read_zip,
    recordings_among,
    take_entries_of_name,
)
from gak.datasets.readers.arrays import read_npz
from gak.datasets.readers.auslan import read_auslan
from gak.datasets.readers.cells import is_missing
from gak.datasets.readers.formats import READERS
from gak.datasets.readers.options import Column, Columns, Options
from gak.datasets.readers.rates import check_against_training, seconds_per_unit, with_rate
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source, open_source
from gak.datasets.readers.tables.frame import read_frame
from gak.datasets.readers.tables.like import reading_of
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.reading import Reading
from gak.datasets.recipe import Recipe
from gak.datasets.repeating import cut_to_label
from gak.datasets.stretches import split_into_stretches
from gak.datasets.windows import Windows

_READERS = READERS | {".zip": read_zip, ".gz": read_auslan, ".tgz": read_auslan}
SUFFIXES = tuple(_READERS)
UPLOADS_NAME = "recordings"
_MAX_DOUBTS = 10


class Loaded(NamedTuple):
    """A set, the plan of the last table that was read for it, and what looks wrong in it."""

    data: Dataset
    plan: Plan | None
    doubts: list[DataError]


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
    id: Column = None,
    time: Column = None,
    target: Column = None,
    group: Column = None,
    skip: int | Sequence[int] | None = None,
    drop: Columns = None,
    channels: Columns = None,
    window: int | str | None = None,
    step: int | str | None = None,
    channels_first: bool | None = None,
    interpolate: bool = False,
    encoding: str | None = None,
    names: str | None = None,
    rate: float | None = None,
    date_order: str | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Load a set by its name, from a file or a folder of recordings, or from a DataFrame.

    A `Path`, or a string with a suffix or a separator, is never a name. Where a file is ambiguous,
    the ValueError names the option that settles it. Where the result is only doubtful, a warning
    does.

    layout: "wide" (a series to a row), "long" (a time point to a row) or "columns" (a series to a
        column). With "-header" or "-no-header" at its end, it also says what the first row is.
    label, id, time, target, group: a column's name, its position from 0, or False for none.
    skip: a count of leading lines, or a list of line numbers as the messages give them.
    drop, channels: lists of columns to leave out, or to keep as the only values.
    window: cut each recording into windows of so many points, or of a duration such as "2s". None
        crosses a change of label, a blank line or a long gap. "runs" takes each stretch whole.
    step: the same from one window's start to the next. By default they do not overlap.
    channels_first: whether an array is (series, channel, time).
    interpolate: fill missing values linearly, by time, rather than refuse them.
    encoding: that of a text file which is not UTF-8.
    names: what the parts of a file's name mean, such as "{label}_{group}_*". Also {target}.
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
        skip=skip,
        drop=drop,
        channels=channels,
        window=window,
        step=step,
        channels_first=channels_first,
        encoding=encoding,
        names=names,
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
    with working(progress=progress):
        if isinstance(source, pd.DataFrame):
            with located("DataFrame"):
                _refuse_names("a DataFrame", options)
                return _finish(read_frame(source, options), "DataFrame", "DataFrame", options)
        if not isinstance(source, str | os.PathLike):
            kind = type(source).__name__
            raise TypeError(f"load takes a name, a path or a DataFrame, not {kind}.")
        with located(os.fspath(source)):
            return _read_name_or_path(source, options)


def read_uploads(
    files: Sequence[Upload], *, progress: Progress | None = None, **given: Any
) -> Loaded:
    """Read one upload as `read` reads a file, or several as a folder with one for each label."""
    options = Options(**given)
    with working(progress=progress):
        if len(files) == 1:
            return _read_upload(files[0], options)
        _check_upload(files)
        raw = read_members(_as_members(files), options)
        return _finish(raw, UPLOADS_NAME, UPLOADS_NAME, options)


def recordings_in(files: Sequence[Upload]) -> list[PurePosixPath]:
    """The paths of the uploads, or of the files in a lone .zip, if each is a recording."""
    try:
        if len(files) == 1 and files[0].name.lower().endswith(".zip"):
            members = members_of_zip(io.BytesIO(files[0].content))
        else:
            members = _as_members(files)
    except DataError:  # reading will say why
        return []
    return [member.path for member in recordings_among(members)]


def read_bytes(file_name: str, content: bytes, **given: Any) -> Dataset:
    """The set in one upload, without its plan and its doubts."""
    return read_uploads([Upload(file_name, content)], **given).data


def _read_name_or_path(source: str | os.PathLike[str], options: Options) -> Loaded:
    place = os.fspath(source)
    path = Path(place).expanduser()
    is_listed = isinstance(source, str) and (source in BUNDLED or source in DOWNLOADABLE)
    if is_listed:
        return _finish(_read_listed(place, options), place, place, options, is_listed=True)
    if place and os.path.isdir(path):  # noqa: PTH112, as Path raises on a long name
        return _finish(read_folder(path, options), path.resolve().name, place, options)
    if source == path.stem:
        raise _unknown_name(place)
    with open_source(path, options) as file:
        return _finish(_read_file(file), _set_name(path), place, options)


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


def _read_upload(upload: Upload, options: Options) -> Loaded:
    with located(upload.name):
        _check_upload([upload])
        file = Source(upload.name, io.BytesIO(upload.content), len(upload.content), options)
        return _finish(_read_file(file), _set_name(PurePath(upload.name)), upload.name, options)


def _check_upload(files: Sequence[Upload]) -> None:
    size = sum(len(file.content) for file in files)
    limits.check_bytes(size, limits.MAX_UPLOAD_BYTES, "The upload")


def _as_members(files: Sequence[Upload]) -> list[Member]:
    members = []
    counts: Counter[str] = Counter()
    for name, content, label in files:
        path = PurePosixPath(PurePosixPath(name).name)
        if path.suffix.lower() not in READERS:
            raise DataError(f"{name} holds a whole set. Upload it on its own.")
        stem = path.stem.lower()
        counts[stem] += 1
        mark = f" ({counts[stem]})" if counts[stem] > 1 else ""  # two folders may share a name
        members.append(Member(path, len(content), partial(io.BytesIO, content), label, mark))
    return members


def _read_file(file: Source) -> RawSet:
    reader = _READERS.get(PurePath(file.name).suffix.lower())
    if reader is None:
        raise DataError(f"The file's name must end in one of {', '.join(SUFFIXES)}.")
    if not file.size:
        raise DataError("The file is empty.")
    raw = reader(file)
    if reader is not read_zip:
        take_entries_of_name(raw, PurePath(file.name), file.options)
    return raw


def _set_name(path: PurePath) -> str:
    return path.stem.removesuffix(".tar")


def _finish(
    raw: RawSet, name: str, place: str, options: Options, is_listed: bool = False
) -> Loaded:
    """Make the set called `name`, whose doubts begin with `place`. A listed set has none."""
    plan = raw.plan
    _forget_unknown_entries(raw, options)
    if options.is_to_label and plan and plan.layout == "long" and raw.texts["ids"] == [""]:
        raw.texts["ids"] = [name]
    unit = seconds_per_unit(raw, options)
    date_order = next((each.date_order for each in raw.stamps if each and each.date_order), None)
    reading = replace(reading_of(options, plan), seconds_per_unit=unit, date_order=date_order)
    is_plain = is_listed and reading == Reading()
    interpolate = bool(options.given_or_remembered("interpolate"))

    with under_plan(plan):
        raw.stamps = with_rate(raw, options, unit)
        data = raw.finish(name, interpolate, reading=None if is_plain else reading)
        doubts = [] if is_listed else [*raw.doubts, *find_doubts(data, raw, options)]
        check_against_training(data, options)
        # A model brings its series to its own rate, and a saved set comes back as it was.
        if not options.is_to_label and "grid" not in raw.history:
            data = data.evened()
        data, loss = _cut(data, options)
        doubts += [DataError(loss)] if loss else []

    # Each file of a folder may give the same doubt.
    doubts = list({str(doubt): doubt for doubt in doubts}.values())[:_MAX_DOUBTS]
    for doubt in doubts:
        doubt.locate(place)
    report(1.0)
    return Loaded(data, plan, doubts)


def _cut(data: Dataset, options: Options) -> tuple[Dataset, str]:
    """The set as the option `window` has it, and a sentence on any part that is lost."""
    if options.window is None:
        return data, ""
    if options.window == "runs":
        return split_into_stretches(data), ""
    if options.is_to_label:
        recipe = Recipe(grid=options.training_grid)
        return cut_to_label(recipe, data, options.window, options.step), ""
    data = data.evened()
    windows = Windows.of(data, options.window, options.step)
    return data.apply(windows), windows.loss(data)


def _forget_unknown_entries(raw: RawSet, options: Options) -> None:
    """A column of question marks is no labels. Series to be labelled may have only some entries."""
    blanks = [""] * len(raw.series)
    if options.is_to_label and any(map(is_missing, raw.texts["targets"])):
        raw.texts["targets"] = blanks
    if options.is_to_label and not all(raw.texts["groups"]):
        raw.texts["groups"] = blanks

    is_a_class = raw.is_saved or "?" in (options.classes or ())
    unknown = {""} if is_a_class else {"", "?"}
    n_known = sum(label not in unknown for label in raw.texts["labels"])
    if n_known == 0:
        raw.texts["labels"] = blanks
    elif n_known < len(blanks) and options.is_to_label:
        raw.texts["labels"] = blanks
        cause = f"Only {n_known:,} series have a label, so no accuracy is given."
        raw.doubts.append(DataError(cause))
