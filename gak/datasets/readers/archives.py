"""Sets in several files: a folder, a .zip, and AUSLAN's .tar.gz. Members are read, never extracted."""

import re
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import numpy as np

from gak.datasets import limits
from gak.datasets.errors import DataError, damaged, located
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.stretches import natural
from gak.progress import part_of

Readers = dict[str, Callable[[Source], RawSet]]  # by suffix, the most trusted first

# Beside a set, the archives hold its single channels, and copies with equal lengths or no missing values.
_DERIVED = re.compile(r"(?i)(dimension\d+|_eq|_nmv)+_(train|test)$")
_CLUTTER = re.compile(r"(?i)(^|/)(\.[^./]|__macosx/|~\$|(readme|licen[cs]e)[^/]*$)")


class Member(NamedTuple):
    path: PurePosixPath
    size: int
    open: Callable[[], IO[Any]]
    label: str = ""  # or else its folder gives one


def read_zip(source: Source, readers: Readers) -> RawSet:
    with damaged(".zip file"):
        archive = zipfile.ZipFile(source.stream)
    members = [
        Member(_path(each), each.file_size, partial(archive.open, each))
        for each in archive.infolist()
    ]
    return read_members(members, source, readers)


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & 0x800:  # a Mac writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def read_folder(folder: Path, source: Source, readers: Readers) -> RawSet:
    members = list[Member]()
    for path in filter(Path.is_file, folder.rglob("*")):
        name = PurePosixPath(*path.relative_to(folder).parts)
        members.append(Member(name, path.stat().st_size, partial(path.open, "rb")))
        limits.check_counts(files=len(members))
    return read_members(members, source, readers)


def read_members(members: list[Member], source: Source, readers: Readers) -> RawSet:
    limits.check_counts(files=len(members))
    members = [
        each
        for each in members
        if each.path.suffix.lower() in readers and not _CLUTTER.search(str(each.path))
    ]
    members = [each for each in members if not _DERIVED.search(each.path.stem)] or members
    if not any(each.size for each in members):
        raise DataError(f"There is no data file in it. Their names end in {', '.join(readers)}.")
    one_set = _one_set([each for each in members if each.size], list(readers))
    beside = {each.path.parent for each in members}  # as phyphox exports its settings
    members = one_set or [
        each for each in members if each.path.parent not in {at / "meta" for at in beside}
    ]
    places = {} if one_set else _places([each.path for each in members])
    members = one_set or sorted(
        members, key=lambda each: (*places[each.path][:2], natural(places[each.path].id))
    )
    limits.check_bytes(
        total := sum(each.size for each in members), limits.MAX_UNPACKED_BYTES, "Unpacked, the data"
    )

    joined, done = RawSet(), 0
    for path, size, open_member, label in members:
        progress, done = part_of(source.progress, done / total, (done + size) / total), done + size
        with located(name := path.name if one_set else str(path)):
            with damaged("file"):
                stream = open_member()
            with stream:
                file = replace(
                    source,
                    name=path.name,
                    stream=stream,
                    size=size,
                    progress=progress,
                    is_one_of_many=not one_set,
                )
                raw = readers[path.suffix.lower()](file)
            if not one_set:
                place = places[path]._replace(label=label or places[path].label)
                _describe_recording(raw, place, str(path), joined, source.options.in_stretches)
        if one_set or (places[path].is_test and not joined.n_train):
            joined.n_train = len(joined.series) or raw.n_train
        joined.extend(raw, name)
    return joined


def _one_set(members: list[Member], suffixes: list[str]) -> list[Member]:
    """A TRAIN and a TEST file in the best format that has both, or the only data file. Anything else is recordings."""
    for suffix in suffixes:
        train, test = (
            [
                each
                for each in members
                if re.search(rf"(?i)(^|[_-]){split}\{suffix}$", each.path.name)
            ]
            for split in ("train", "test")
        )
        if (
            len(train) == len(test) == 1
            and train[0].path.stem[:-5].lower() == test[0].path.stem[:-4].lower()
        ):
            return train + test
    if len({str(each.path.with_suffix("")).lower() for each in members}) == 1:
        return [min(members, key=lambda each: suffixes.index(each.path.suffix.lower()))]
    return []


class Place(NamedTuple):
    """What a recording's path says, as in test/walk/take1.csv."""

    is_test: bool
    label: str
    id: str


def _places(paths: list[PurePosixPath]) -> dict[PurePosixPath, Place]:
    shared = len(
        list(
            takewhile(
                lambda names: len(set(names)) == 1,
                zip(*(p.parts[:-1] for p in paths), strict=False),
            )
        )
    )
    parts = [path.with_suffix("").parts[shared:] for path in paths]
    is_split = {each[0].lower() for each in parts} == {"train", "test"} and min(map(len, parts)) > 2
    places = {}
    for path, (*folders, name) in zip(paths, parts, strict=True):
        split, label, *rest = [*([] if is_split else [""]), *(folders or [""]), name]
        places[path] = Place(split.lower() == "test", label, "/".join(rest))
    return places


def _describe_recording(
    raw: RawSet, place: Place, path: str, earlier: RawSet, is_cut: bool
) -> None:
    """What the file says of itself comes first, and then what its path says."""
    ours, theirs = (
        sorted(name.casefold() for name in each.channel_names) for each in (earlier, raw)
    )
    if ours and theirs and ours != theirs:
        both = f"{', '.join(raw.channel_names)}, but earlier files have {', '.join(earlier.channel_names)}"
        raise DataError(
            f"It has the channels {both}. Give them the same names, or take the file out."
        )
    texts, count = raw.texts, len(raw.series)
    texts["ids"] = [
        f"{place.id} {id or at}" if count > 1 else place.id for at, id in enumerate(texts["ids"])
    ]
    texts["labels"] = [label or place.label for label in texts["labels"]]
    texts["groups"] = [group or (path if is_cut else "") for group in texts["groups"]]


def read_auslan(source: Source) -> RawSet:
    """Folders tctodd1 to tctodd9, each with files <sign>-<k>.tsd of 22 columns."""
    source.options.allow("AUSLAN's archive")
    recordings, unpacked = {}, 0
    with damaged(".tar.gz file"), tarfile.open(fileobj=source.stream, mode="r:gz") as archive:
        for count, member in enumerate(archive, 1):
            limits.check_counts(files=count)
            limits.check_bytes(
                unpacked := unpacked + member.size, limits.MAX_UNPACKED_BYTES, "Unpacked, the data"
            )
            sign = re.search(r"(?:^|/)([^/.][^/]*)-\d+\.tsd$", member.name)
            if sign and member.isfile() and (stream := archive.extractfile(member)):
                recordings[member.name] = np.loadtxt(stream, ndmin=2), sign[1]
    if not recordings:
        raise DataError(
            "There are no .tsd files in it, as in AUSLAN's. Unpack any other .tar.gz, and load its folder."
        )
    raw = RawSet()
    for name, (series, label) in sorted(recordings.items()):
        raw.add(
            series, name, labels="his_hers" if label == "her" else label
        )  # one folder names it otherwise
    return raw
