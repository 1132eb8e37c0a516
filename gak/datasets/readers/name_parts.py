"""The parts that some files' names are made of, and a first guess at what they mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from gak.datasets.readers.file_names import entries_in
from gak.datasets.readers.names import MOTION_SENSOR, SUBJECT_WORDS

_SEPARATOR = re.compile(r"([\W_]+)")
_WORD_AND_NUMBER = re.compile(r"(\D*)(\d+)")
_CLASS = r"class|label|gesture|activity"
_NO_CLASS = re.compile(
    r"(?i)train|test|(|t|r|take|trial|rep|run|rec|recording|session|sample|file|day|part)\d+"
)

Roles = tuple[str | None, ...]  # for each part, one of `NAME_ROLES` or None


@dataclass(frozen=True)
class NameParts:
    """For walk_01 and run_02, the columns (walk, run) and (01, 02), with _ between them."""

    stems: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    separators: tuple[str, ...]

    @classmethod
    def of(cls, stems: Sequence[str]) -> "NameParts | None":
        """None if the names, without their suffixes, are not built alike."""
        if len(stems) < 2 or any(re.search(r"[*#{}]", stem) for stem in stems):
            return None
        rows = _aligned([_tokens(stem) for stem in stems])
        separators = {tuple(row[1::2]) for row in rows}
        if len(separators) > 1 or not all(all(row[::2]) for row in rows):
            return None
        columns = tuple(zip(*(row[::2] for row in rows), strict=True))
        return cls(tuple(stems), columns, separators.pop())

    def guess(self, *, has_labels: bool = False) -> Roles:
        """A part such as s01 is the group, and the first that is no counter is the label."""
        varying = [at for at, column in enumerate(self.columns) if len(set(column)) > 1]
        groups = [at for at in varying if self._is_numbered(at, SUBJECT_WORDS)]
        labels = [at for at in varying if at not in groups and self._may_be_classes(at)]
        roles = dict.fromkeys(groups[:1], "group")
        if labels and not has_labels:
            roles[labels[0]] = "label"
        return tuple(map(roles.get, range(len(self.columns))))

    def pattern(self, roles: Roles) -> str | None:
        """The option `names` that gives the parts these roles."""
        if not any(roles):
            return None
        loose = self._joined(roles, ["*"] * len(roles))
        strict = self._joined(roles, list(map(_shape, self.columns)))
        are_alike = all(
            entries_in(path, loose) == entries_in(path, strict)
            for path in (PurePath(f"{stem}.csv") for stem in self.stems)
        )
        return loose if are_alike else strict

    def _joined(self, roles: Roles, others: list[str]) -> str:
        parts = [f"{{{role}}}" if role else each for role, each in zip(roles, others, strict=True)]
        return "".join(map(str.__add__, parts, (*self.separators, "")))

    def _is_numbered(self, at: int, words: str) -> bool:
        """Whether the part is such as s01, or the number in subject_01."""
        before = self.columns[at - 1] if at else [""] * len(self.stems)
        return all(
            re.fullmatch(rf"(?i)({words})\d+", word + cell if cell.isdecimal() else cell)
            for word, cell in zip(before, self.columns[at], strict=True)
        )

    def _may_be_classes(self, at: int) -> bool:
        column = self.columns[at]
        are_ids = len(set(column)) == len(column) and any(re.search(r"\d", each) for each in column)
        are_counters = all(map(_NO_CLASS.fullmatch, column))
        are_sensors = all(map(MOTION_SENSOR.fullmatch, column))
        return self._is_numbered(at, _CLASS) or not (are_ids or are_counters or are_sensors)


def _tokens(stem: str) -> list[str]:
    """Parts and separators in turn. A lone walk01 has an empty separator."""
    tokens = _SEPARATOR.split(stem)
    glued = _WORD_AND_NUMBER.fullmatch(stem)
    return [glued[1], "", glued[2]] if len(tokens) == 1 and glued and glued[1] else tokens


def _aligned(rows: list[list[str]]) -> list[list[str]]:
    """Of sit_down_01 and walk_02, the numbered parts at either end stay, and the rest is one."""
    if len({tuple(row[1::2]) for row in rows}) == 1:
        return rows
    room = min(map(len, rows)) - 1
    tail = _count_numbered([row[::-1] for row in rows], room)
    head = _count_numbered(rows, room - tail)
    if not (head or tail):
        return rows

    def with_middle_joined(row: list[str]) -> list[str]:
        end = len(row) - tail
        return [*row[:head], "".join(row[head:end]), *row[end:]]

    return list(map(with_middle_joined, rows))


def _count_numbered(rows: list[list[str]], most: int) -> int:
    """How many tokens, from the first, are parts with a number and their separators."""
    count = 0
    while count < most and all(_WORD_AND_NUMBER.fullmatch(row[count]) for row in rows):
        count += 2
    return count


def _shape(column: tuple[str, ...]) -> str:
    """Such as take# for take1 and take2."""
    shapes = {re.sub(r"\d+", "#", cell) for cell in column}
    return shapes.pop() if len(shapes) == 1 else "*"
