"""Sets in several files: a folder, a .zip or several uploads. Nothing is ever extracted."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

from gak.context import in_turn, part
from gak.datasets import limits
from gak.datasets.errors import DataError, located, under_plan
from gak.datasets.readers.cells import natural_order
from gak.datasets.readers.formats import open_table, read_file, read_other
from gak.datasets.readers.joining import join_sensors
from gak.datasets.readers.members import (
    Member,
    data_files,
    members_of_zip,
    refuse_files_of_labels,
    whole_set_among,
)
from gak.datasets.readers.options import Options, as_list
from gak.datasets.readers.partitions import are_partitions, read_partitions
from gak.datasets.readers.paths import (
    PathFacts,
    entries_of_name,
    facts_of,
    sensors_of,
    without_shared_folders,
)
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.reader import read_table
from gak.datasets.readers.tables.stack import Stack
from gak.datasets.readers.tables.table import Table

_TAKES_IN_TRIAL = 30


class _File(NamedTuple):
    member: Member
    facts: PathFacts

    @property
    def name(self) -> str:
        return self.member.name + self.member.mark


def read_zip(source: Source) -> RawSet:
    return read_members(members_of_zip(source.stream), source.options)


def read_members(members: list[Member], options: Options) -> RawSet:
    """Read a TRAIN and a TEST file, or the only data file, or else a file for each recording."""
    members, notes = data_files(members)
    size = sum(member.size for member in members)
    limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "Unpacked, the data")
    whole_set = whole_set_among(members)
    if are_partitions(members):
        raw = read_partitions(members, options)
    elif whole_set and not options.names:
        raw = _read_whole_set(whole_set, options)
        notes += [f"Left out {each.name}." for each in members if each not in whole_set]
    else:
        refuse_files_of_labels(members)
        raw = _read_recordings(members, options)
    return replace(raw, notes=notes + raw.notes)


def recordings_among(members: list[Member]) -> list[Member]:
    """The files that `read_members` would take for recordings, unless they are named as sensors."""
    members, _ = data_files(members)
    if whole_set_among(members) or are_partitions(members):
        return []
    paths = [member.path for member in members]
    is_named_by_sensor = sensors_of(without_shared_folders(paths)) == [path.stem for path in paths]
    return [] if is_named_by_sensor else members


def take_entries_of_name(raw: RawSet, path: PurePosixPath, options: Options) -> None:
    """Give a lone file's series what the option `names` finds in its name."""
    entries = entries_of_name(path, options)
    for at in range(len(raw.series)):
        _take_entries(raw, at, PathFacts(**entries), options)  # type: ignore[arg-type]


def _read_whole_set(members: list[Member], options: Options) -> RawSet:
    joined = RawSet()
    for member in in_turn(members):
        with located(member.path.name), member.opened(options) as source:
            raw = read_file(source)
            take_entries_of_name(raw, member.path, options)
        joined.n_train = len(joined.series) or raw.n_train
        with under_plan(raw.plan):
            joined.extend(raw.within(member.path.name), member.path.name)
    return joined


def _read_recordings(members: list[Member], options: Options) -> RawSet:
    files = _described(members, options)
    # `drop` may name a sensor's file, as it names a column.
    sensors = sorted({file.facts.sensor for file in files})
    dropped = [key for key in as_list(options.drop) if key in sensors]
    if dropped:
        others = [key for key in as_list(options.drop) if key not in dropped]
        options = replace(options, drop=others or None)
    if options.sensor is False:
        options = replace(options, sensor=None)  # it has spoken of the files, of any format
    takes = {take: at for at, take in enumerate(dict.fromkeys(file.facts.take for file in files))}
    if options.is_trial:
        stride = len(takes) // _TAKES_IN_TRIAL + 1
        files = [file for file in files if takes[file.facts.take] % stride == 0]

    parts = {}
    for sensor in in_turn([sensor for sensor in sensors if sensor not in dropped]):
        own = [file for file in files if file.facts.sensor == sensor]
        raw = _read_files(own, options)
        parts[sensor] = replace(raw, files=[takes[own[at].facts.take] for at in raw.files])
    if len(parts) < 2:
        return next(iter(parts.values()), RawSet())
    with under_plan(parts[sensor].plan):
        return join_sensors(parts)


def _described(members: list[Member], options: Options) -> list[_File]:
    paths = [member.path for member in members]
    files = []
    for member, facts in zip(members, facts_of(paths, options), strict=True):
        facts = replace(facts, id=facts.id + member.mark, take=facts.take + member.mark)
        files.append(_File(member, replace(facts, label=facts.label or member.label)))

    def order(file: _File) -> tuple:
        return file.facts.is_test, list(map(natural_order, file.facts.take.split("/")))

    return sorted(files, key=order)


def _read_files(files: list[_File], options: Options) -> RawSet:
    """The series of the files, in order."""

    @contextmanager
    def open_table_at(position: int) -> Iterator[Table | None]:
        with files[position].member.opened(options) as source:
            yield open_table(source)

    names = tuple(file.name for file in files)
    labels = tuple(file.facts.label for file in files)
    sizes = list(accumulate((file.member.size for file in files), initial=0))
    shares = [size / sizes[-1] for size in sizes]
    joined = RawSet()
    start = 0
    while start < len(files):
        stack = Stack(names, labels, shares, open_table_at, start, stop=start + 1)
        raw = _read_stack(files[start].member, stack, options)
        _check_none_is_empty(raw, stack)
        _describe_series(raw, files, options)
        with under_plan(raw.plan):
            joined.extend(raw, names[start])
        start = stack.stop

    n_train = sum(not files[at].facts.is_test for at in joined.files)
    joined.n_train = n_train if 0 < n_train < len(joined.series) else None
    return joined


def _read_stack(first: Member, stack: Stack, options: Options) -> RawSet:
    name = stack.names[stack.start]
    with ExitStack() as opened:
        with located(name), part(0, 0):
            source = opened.enter_context(first.opened(options))
            table = open_table(source)
        if table:
            return read_table(table, options, stack)
        with located(name), stack.progress(stack.start):
            raw = read_other(source)
    return replace(raw.within(name), files=[stack.start] * len(raw.series))


def _check_none_is_empty(raw: RawSet, stack: Stack) -> None:
    """A file may have lost all its series as they have no label, and that is said elsewhere."""
    empty = sorted(set(range(stack.start, stack.stop)) - set(raw.files))
    if empty and not raw.doubts:
        raise DataError(f"There are no series in {stack.names[empty[0]]}.", plan=raw.plan)


def _describe_series(raw: RawSet, files: list[_File], options: Options) -> None:
    """Name each series by its file, and give it what the file's path says."""
    counts = Counter(raw.files)
    seen: Counter[int] = Counter()
    ids = raw.texts["ids"]
    for at, position in enumerate(raw.files):
        facts = files[position].facts
        own = f" {ids[at] or seen[position]}" if counts[position] > 1 else ""
        ids[at] = (facts.id + own).strip()
        seen[position] += 1
        _take_entries(raw, at, facts, options)
        if options.in_stretches and not raw.texts["groups"][at]:
            raw.texts["groups"][at] = facts.take


def _take_entries(raw: RawSet, at: int, facts: PathFacts, options: Options) -> None:
    """A path beats a column, unless an option or the training file has chosen that column."""
    for role in ("label", "group", "target"):
        entry = getattr(facts, role)
        is_chosen = getattr(options, role) is not None or options.like is not None
        is_on_points = role == "label" and raw.point_labels[at] is not None
        has_own = raw.texts[f"{role}s"][at] or is_on_points
        yields = is_chosen and has_own and not options.is_in_names(role)
        if entry and not yields:
            raw.texts[f"{role}s"][at] = entry
            if role == "label":
                raw.point_labels[at] = None
