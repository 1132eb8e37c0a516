"""From a name, a path, a DataFrame or an upload to a Dataset."""

import difflib
import io
import os
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple

import pandas as pd

from gak.datasets import limits
from gak.datasets.catalogue import BUNDLED, DATA, DOWNLOADABLE
from gak.datasets.dataset import Dataset, windows_of
from gak.datasets.doubts import doubts
from gak.datasets.download import cache_path, download, is_downloaded
from gak.datasets.errors import DataError, located
from gak.datasets.readers.archives import (
    Member,
    Readers,
    read_auslan,
    read_folder,
    read_members,
    read_zip,
)
from gak.datasets.readers.arff import read_arff
from gak.datasets.readers.arrays import read_npy, read_npz
from gak.datasets.readers.cells import is_missing
from gak.datasets.readers.header import ALL_NAMES
from gak.datasets.readers.options import NAMED_ROLES, Column, Columns, Options
from gak.datasets.readers.plan import Plan
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Report, Source, open_source
from gak.datasets.readers.table import read_frame, read_parquet, read_text_table, read_xlsx
from gak.datasets.readers.ts import read_ts
from gak.datasets.reading import Reading
from gak.progress import Progress

# In a .zip or a folder that has a set in several formats, the first of these wins.
_READERS: Readers = {".ts": read_ts, ".arff": read_arff} | dict.fromkeys(
    (".tsv", ".txt", ".csv"), read_text_table
)
_READERS |= {".npz": read_npz, ".npy": read_npy}
_MEMBERS = _READERS | {
    ".data": read_text_table,
    ".dat": read_text_table,
    ".parquet": read_parquet,
    ".xlsx": read_xlsx,
}
_ALL_READERS = _MEMBERS | {
    ".zip": lambda file: read_zip(file, _MEMBERS),
    ".gz": read_auslan,
    ".tgz": read_auslan,
}
SUFFIXES = tuple(_ALL_READERS)
UPLOADS_NAME = "recordings"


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
    step: int | None = None,
    channels_first: bool | None = None,
    interpolate: bool = False,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Load a set by its name, from a file or a folder of recordings, or from a DataFrame.

    A `Path`, or a string with a suffix or a separator, is never a name. Where a file is ambiguous, the ValueError
    names the option that settles it. Where the result is only doubtful, a warning does.

    layout: "wide" (a series to a row), "long" (a time point to a row) or "columns" (a series to a column);
        with "-header" or "-no-header" at its end, it also says what the first row is.
    label, id, time, target, group: a column's name, its position from 0, or False for "there is none".
    skip: a count of leading lines, or a list of line numbers as the messages give them.
    drop, channels: lists of columns to leave out, or to keep as the only values.
    window: cut each recording into windows of so many points, none of which crosses a change of label or a blank line.
        "runs" takes each stretch between those whole.
    step: the points from one window's start to the next. By default they do not overlap.
    channels_first: whether an array is (series, channel, time).
    interpolate: fill gaps linearly rather than refuse them.
    encoding: that of a text file which is not UTF-8.

    `progress` is given the fraction done, and cancels by raising.
    """
    data = read(
        source,
        report := Report(),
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
        interpolate=interpolate,
        progress=progress,
    )
    for doubt in report.doubts:
        warnings.warn(str(doubt), stacklevel=2)
    return data


def read(
    source: str | os.PathLike[str] | pd.DataFrame,
    report: Report,
    *,
    progress: Progress | None = None,
    **given: Any,
) -> Dataset:
    """`load`, with the plan and the doubts in a report."""
    options = Options(**given)
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise TypeError(f"load takes a name, a path or a DataFrame, not {type(source).__name__}.")
    place = "DataFrame" if isinstance(source, pd.DataFrame) else os.fspath(source)
    path, file = Path(place).expanduser(), Source(place, io.BytesIO(), 0, options, progress, report)
    is_known = isinstance(source, str) and (source in BUNDLED or source in DOWNLOADABLE)
    with located(place):
        if isinstance(source, pd.DataFrame):
            return _finished(read_frame(source, file), place, file)
        if place and not is_known and os.path.isdir(path):  # noqa: PTH112, as Path raises on a long name
            return _finished(read_folder(path, file, _MEMBERS), path.resolve().name, file)
        if source == path.stem:
            return _finished(_read_named(place, options, progress), place, file, is_trusted=True)
        with open_source(path, options, progress, report) as opened:
            return _finished(_read(opened), path.stem.removesuffix(".tar"), file)


def read_bytes(
    file_name: str,
    content: bytes,
    *,
    progress: Progress | None = None,
    report: Report | None = None,
    **options: Any,
) -> Dataset:
    """Read an upload as `load` would read the file. The name gives the format, and is never opened."""
    file = Source(
        file_name,
        io.BytesIO(content),
        len(content),
        Options(**options),
        progress,
        report or Report(),
    )
    with located(file_name):
        limits.check_bytes(file.size, limits.MAX_UPLOAD_BYTES, "The upload")
        return _finished(_read(file), PurePath(file_name).stem.removesuffix(".tar"), file)


class Upload(NamedTuple):
    name: str
    content: bytes
    label: str


def read_uploads(
    files: list[Upload],
    *,
    report: Report,
    progress: Progress | None = None,
    **options: Any,
) -> Dataset:
    """Read several uploads as `load` would read a folder of them, in which each lay in a folder named as its label."""
    whole, members, taken = (
        Source(UPLOADS_NAME, io.BytesIO(), 0, Options(**options), progress, report),
        [],
        Counter[str](),
    )
    limits.check_bytes(
        sum(len(file.content) for file in files), limits.MAX_UPLOAD_BYTES, "The upload"
    )
    for name, content, label in files:
        if (path := PurePosixPath(PurePosixPath(name).name)).suffix.lower() not in _MEMBERS:
            raise DataError(f"{name} holds a whole set. Upload it on its own.")
        taken[stem := path.stem.lower()] += 1  # files from two folders may have one name
        path = path.with_stem(f"{path.stem} ({taken[stem]})") if taken[stem] > 1 else path
        members.append(Member(path, len(content), partial(io.BytesIO, content), label))
    return _finished(read_members(members, whole, _MEMBERS), UPLOADS_NAME, whole)


def _read(file: Source) -> RawSet:
    reader = _ALL_READERS.get(PurePath(file.name).suffix.lower())
    if reader is None:
        raise DataError(f"The file's name must end in one of {', '.join(SUFFIXES)}.")
    if not file.size:
        raise DataError("The file is empty.")
    return reader(file)


def _finished(raw: RawSet, name: str, file: Source, is_trusted: bool = False) -> Dataset:
    options, found = file.options, file.report.doubts
    _forget_unknown_labels(raw, options, found)
    plan = file.report.plan
    if options.is_to_label and plan and plan.layout == "long" and raw.texts["ids"] == [""]:
        raw.texts["ids"] = [name]
    reading = _reading(options, plan)
    is_plain = is_trusted and reading == Reading()
    interpolate = bool(options.given_or_remembered("interpolate"))
    data = raw.finish(name, interpolate, reading=None if is_plain else reading)
    if not is_trusted:
        found += doubts(data, raw, file.report.plan, options)
    if options.window is not None and not isinstance(options.window, str):
        data, loss = windows_of(data, options.window, options.step)
        found += [DataError(loss)] if loss else []
    found[:] = list({str(doubt): doubt for doubt in found}.values())[
        :10
    ]  # each file of a folder may raise the same
    for doubt in found:
        doubt.args = (f"{file.name}: {doubt}",)
    if file.progress:
        file.progress(1.0)
    return data


def _reading(options: Options, plan: Plan | None) -> Reading:
    reading = Reading(options.given(), options.in_stretches)
    if plan is None:
        return reading
    channels = plan.having("channel")
    if options.channels is None:
        kept = {*channels[:12], *plan.named(ALL_NAMES), *plan.having(*NAMED_ROLES, "left out")}
        kept |= {c for c in channels if plan.header and plan.names[c] in ALL_NAMES}
    else:
        kept = set(plan.having(*NAMED_ROLES, "channel"))
    columns = tuple((c, plan.header[c] if plan.header else "", plan.roles[c]) for c in sorted(kept))
    return replace(
        reading,
        layout=plan.layout,
        has_header=bool(plan.header),
        n_columns=len(plan.roles),
        n_channels=len(channels),
        is_ragged=plan.is_ragged,
        columns=columns,
        skipped=plan.marks,
    )


def _forget_unknown_labels(raw: RawSet, options: Options, found: list[DataError]) -> None:
    """A column of question marks is no labels. Series that are still to be labelled may have only some."""
    for key in ("targets", "groups"):
        is_unknown = is_missing if key == "targets" else "".__eq__
        if options.is_to_label and any(map(is_unknown, raw.texts[key])):
            raw.texts[key] = [""] * len(raw.series)
    labels, unknown = (
        raw.texts["labels"],
        {""} if raw.is_saved or "?" in (options.classes or ()) else {"", "?"},
    )
    missing = sum(label in unknown for label in labels)
    if missing == len(labels) or (missing and options.classes is not None):
        raw.texts["labels"] = [""] * len(labels)
        if missing < len(labels):
            found.append(
                DataError(
                    f"Only {len(labels) - missing:,} series have a label, so no accuracy is given."
                )
            )


def _read_named(name: str, options: Options, progress: Progress | None) -> RawSet:
    if name not in BUNDLED and name not in DOWNLOADABLE:
        known = {known.lower(): known for known in [*BUNDLED, *DOWNLOADABLE]}
        near = [known[match] for match in difflib.get_close_matches(name.lower(), known)]
        hint = (
            f"Did you mean {' or '.join(near)}?"
            if near
            else f"The bundled sets are {', '.join(BUNDLED)}."
        )
        raise DataError(f"No set has this name, and a file's name needs its suffix. {hint}")
    options.allow("a set that is loaded by name")
    if name in BUNDLED:
        path = DATA / f"{name}.npz"
    elif is_downloaded(name):
        path = cache_path(name)
    else:
        return download(name, progress)
    try:
        with open_source(path, options, progress, Report()) as file:
            return read_npz(file)
    except DataError:
        if name in BUNDLED:
            raise
        return download(name, progress)  # the cached copy is damaged
