"""Sets in several files: a folder, a .zip or several uploads. Nothing is ever extracted."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

from gak.context import part
from gak.datasets import limits
from gak.datasets.errors import DataError, damaged, located, under_plan
from gak.datasets.readers.cells import as_number, natural_order
from gak.datasets.readers.file_names import entries_in
from gak.datasets.readers.formats import READERS
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet, folded
from gak.datasets.readers.source import Source

# Beside a set, the public archives hold its single channels, and copies of it that have equal
# lengths or no missing values.
_DERIVED = re.compile(r"(?i)(dimension\d+|_eq|_nmv)+_(train|test)$")
_CLUTTER = re.compile(r"(?i)(^|/)(\.[^./]|__macosx/|~\$|(readme|licen[cs]e)[^/]*$)")
_UTF8_FLAG = 0x800


class Member(NamedTuple):
    """One of the files. If it has no `label`, its folder gives one."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[Any]]
    label: str = ""
    mark: str = ""  # tells files of one name apart

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


class PathFacts(NamedTuple):
    """What a recording's path says, as in test/walk/take1.csv."""

    is_test: bool
    label: str
    id: str


def read_zip(source: Source) -> RawSet:
    return read_members(members_of_zip(source.stream), source.options)


def members_of_zip(stream: IO[bytes]) -> list[Member]:
    with damaged(".zip file"):
        archive = zipfile.ZipFile(stream)
    return [
        Member(_path_in_zip(each), each.file_size, partial(archive.open, each))
        for each in archive.infolist()
    ]


def _path_in_zip(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:  # a Mac writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def read_folder(folder: Path, options: Options) -> RawSet:
    members = []
    for path in filter(Path.is_file, folder.rglob("*")):
        name = PurePosixPath(*path.relative_to(folder).parts)
        members.append(Member(name, path.stat().st_size, partial(path.open, "rb")))
        limits.check_counts(files=len(members))
    return read_members(members, options)


def read_members(members: list[Member], options: Options) -> RawSet:
    """Read a TRAIN and a TEST file, or the only data file, or else a file for each recording."""
    limits.check_counts(files=len(members))
    members = _data_files(members)
    filled = [member for member in members if member.size]
    if not filled:
        raise DataError(f"There is no data file in it. Their names end in {', '.join(READERS)}.")
    whole_set = _train_and_test(filled) or _only_file(filled)
    if whole_set and not options.names:
        return _read_whole_set(whole_set, options)
    return _read_recordings(_without_settings(members), options)


def recordings_among(members: list[Member]) -> list[Member]:
    """The files that `read_members` would take for a recording each."""
    members = _data_files(members)
    is_whole_set = not members or _train_and_test(members) or _only_file(members)
    return [] if is_whole_set else _without_settings(members)


def _data_files(members: list[Member]) -> list[Member]:
    readable = [member for member in members if member.suffix in READERS]
    data = [member for member in readable if not _CLUTTER.search(str(member.path))]
    return [member for member in data if not _DERIVED.search(member.path.stem)] or data


def _without_settings(members: list[Member]) -> list[Member]:
    """phyphox exports its settings in a folder `meta` beside the data."""
    settings = {member.path.parent / "meta" for member in members}
    return [member for member in members if member.path.parent not in settings]


def _train_and_test(members: list[Member]) -> list[Member]:
    """Name_TRAIN and Name_TEST in the best format that has both, or else nothing."""
    for suffix in READERS:
        train = _named_for("train", suffix, members)
        test = _named_for("test", suffix, members)
        if len(train) == len(test) == 1:
            train_name = train[0].path.stem.lower().removesuffix("train")
            if train_name == test[0].path.stem.lower().removesuffix("test"):
                return train + test
    return []


def _named_for(split: str, suffix: str, members: list[Member]) -> list[Member]:
    pattern = re.compile(rf"(?i)(^|[_-]){split}{re.escape(suffix)}$")
    return [member for member in members if pattern.search(member.path.name)]


def _only_file(members: list[Member]) -> list[Member]:
    """The best format, if the files differ only in their suffixes, or else nothing."""
    if len({str(each.path.with_suffix("")).lower() + each.mark for each in members}) > 1:
        return []
    return [min(members, key=lambda member: list(READERS).index(member.suffix))]


def _read_whole_set(members: list[Member], options: Options) -> RawSet:
    joined = RawSet()
    for member in _in_turn_by_size(members):
        with located(member.path.name):
            raw = _read_member(member, options, is_one_of_many=False)
            take_entries_of_name(raw, member.path, options)
        joined.n_train = len(joined.series) or raw.n_train
        with under_plan(raw.plan):
            joined.extend(raw, member.path.name)
    return joined


def _read_recordings(members: list[Member], options: Options) -> RawSet:
    facts_of = _facts_of_paths([member.path for member in members])

    def order(member: Member) -> tuple:
        facts = facts_of[member.path]
        return facts.is_test, facts.label, natural_order(facts.id)

    joined = RawSet()
    for member in _in_turn_by_size(sorted(members, key=order)):
        name = f"{member.path}{member.mark}"
        facts = facts_of[member.path]
        with located(name):
            raw = _read_member(member, options, is_one_of_many=True)
            _check_channels(raw, joined)
            take_entries_of_name(raw, member.path, options)
        group = name if options.in_stretches else ""
        _fill_entries(raw, facts.id + member.mark, member.label or facts.label, group)
        if facts.is_test and not joined.n_train:
            joined.n_train = len(joined.series) or raw.n_train
        with under_plan(raw.plan):
            joined.extend(raw, name)
    return joined


def _in_turn_by_size(members: list[Member]) -> Iterator[Member]:
    """Each member, while the loop's body is its share of the progress."""
    total = sum(member.size for member in members)
    limits.check_bytes(total, limits.MAX_UNPACKED_BYTES, "Unpacked, the data")
    done = 0
    for member in members:
        with part(done / max(total, 1), (done + member.size) / max(total, 1)):
            yield member
        done += member.size


def _read_member(member: Member, options: Options, is_one_of_many: bool) -> RawSet:
    with damaged("file"):
        stream = member.open()
    with stream:
        source = Source(member.path.name, stream, member.size, options, is_one_of_many)
        return READERS[member.suffix](source)


def _facts_of_paths(paths: list[PurePosixPath]) -> dict[PurePosixPath, PathFacts]:
    """Below the folders that all share come any split, then the label, and then the id."""
    n_shared = _count_shared_folders(paths)
    parts = [path.with_suffix("").parts[n_shared:] for path in paths]
    is_split = {each[0].lower() for each in parts} == {"train", "test"} and min(map(len, parts)) > 2
    facts = {}
    for path, (*folders, name) in zip(paths, parts, strict=True):
        split = folders.pop(0) if is_split else ""
        label = folders.pop(0) if folders else ""
        facts[path] = PathFacts(split.lower() == "test", label, "/".join([*folders, name]))
    return facts


def _count_shared_folders(paths: list[PurePosixPath]) -> int:
    levels = list(zip(*(path.parts[:-1] for path in paths), strict=False))
    return next((at for at, names in enumerate(levels) if len(set(names)) > 1), len(levels))


def _check_channels(raw: RawSet, earlier: RawSet) -> None:
    ours = sorted(folded(earlier.channel_names))
    theirs = sorted(folded(raw.channel_names))
    if ours and theirs and ours != theirs:
        raise DataError(
            f"It has the channels {', '.join(raw.channel_names)}, "
            f"but earlier files have {', '.join(earlier.channel_names)}. "
            "Give them the same names, or take the file out.",
            plan=raw.plan,
        )


def take_entries_of_name(raw: RawSet, path: PurePath, options: Options) -> None:
    """Give a file's series what the option `names` finds in its name, whatever its columns say."""
    pattern = options.given_or_remembered("names")
    entries = pattern and entries_in(path, pattern)
    if options.names and not entries:
        raise DataError(
            f"Its name does not fit names={pattern!r}. Rename the file, or change the pattern."
        )
    if not entries:
        return
    is_unknown = entries.get("label") not in (options.classes or ())
    if options.names is None and is_unknown:  # a new file may be called anything, such as new_1
        entries.pop("label", None)
    if options.names is None and as_number(entries.get("target", "")) is None:
        entries.pop("target", None)
    for role, text in entries.items():
        raw.texts[f"{role}s"] = [text] * len(raw.series)
    if "label" in entries:
        raw.point_labels = [None] * len(raw.series)


def _fill_entries(raw: RawSet, id: str, label: str, group: str) -> None:
    """Name a file's series by its id, and give them the label and group if they have none."""
    texts = raw.texts
    if len(raw.series) > 1:
        texts["ids"] = [f"{id} {own or at}" for at, own in enumerate(texts["ids"])]
    else:
        texts["ids"] = [id] * len(raw.series)
    if all(each is None for each in raw.point_labels):
        texts["labels"] = [own or label for own in texts["labels"]]
    texts["groups"] = [own or group for own in texts["groups"]]
