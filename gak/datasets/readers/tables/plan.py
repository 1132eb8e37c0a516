"""How a table is read: the lines to skip, the layout, and each column's role."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gak.datasets.errors import Answer, DataError, ask, question, quote
from gak.datasets.readers.cells import Row, as_number
from gak.datasets.readers.names import CHANNEL_STEM, SAVED_CHANNEL, bare_name, stem_of
from gak.datasets.readers.options import Column, Options, as_list

ROLES = ("channel", "label", "target", "id", "time", "group", "sensor", "left out")
UNDECIDED = ""
LINES_A_FILE = 10**10  # the rows of a stack of files are numbered on from a multiple of this
_MAX_TITLES = 12


def _evidence() -> Any:
    """A field that tells what a plan was made from, and is no part of its value."""
    return field(default=(), repr=False, compare=False)


@dataclass(frozen=True)
class Plan:
    """How a table is read. The plan that an error carries may be undecided in part.

    layout: "wide", "long" or "columns".
    header: the columns' names, if they have any.
    roles: each column's role. Beside ROLES, there are "date", which is a part of the time, and
        those that only a saved set has, such as "order".
    skipped: the numbers of the lines that are neither the header nor the body.
    label_ends_row: whether rows of unequal length end in the label, which then has no one column.
    label_parts_ids: whether one id with two labels is two series.
    keeps_order: whether a long table's series stay in its order, and are not sorted by id.
    usual_mark: the decimal mark that goes with the format.
    unit, first: whether messages count lines or rows, and from which number.

    head: the first rows of the body.
    names, stems: the header's names as `bare_name` and `stem_of` give them.
    marks: what a `Reading` keeps of the lines that the option `skip` took out.
    as_text: the undecided columns whose cells are kept as they are, and not made numbers.
    files: the names of the files, where several make the table.
    notes: a sentence on each thing that a rule left out.
    """

    layout: str = UNDECIDED
    header: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    skipped: tuple[int, ...] = ()
    label_ends_row: bool = False
    label_parts_ids: bool = False
    keeps_order: bool = False
    usual_mark: str = "."
    unit: str = "line"
    first: int = 1

    head: tuple[Row, ...] = _evidence()
    names: tuple[str, ...] = _evidence()
    stems: tuple[str, ...] = _evidence()
    marks: tuple[tuple[int, int, int], ...] = _evidence()
    as_text: tuple[int, ...] = _evidence()
    files: tuple[str, ...] = _evidence()
    notes: tuple[str, ...] = _evidence()

    # Plans that follow from this one

    def with_header(self, header: Sequence[str], head: Sequence[Row]) -> "Plan":
        """The plan with these names above these rows, and with every role undecided."""
        width = len(header) or max(map(Row.width, head), default=0)
        names = tuple(bare_name(SAVED_CHANNEL.sub(r"\1", name)) for name in header)
        return replace(
            self,
            header=tuple(header),
            roles=(UNDECIDED,) * width,
            head=tuple(head),
            names=names,
            stems=tuple(map(stem_of, names)) or ("#",) * width,
        )

    def with_role(self, role: str, columns: Sequence[int]) -> "Plan":
        """The plan in which the columns have the role. Most roles are for only one column."""
        if not columns:
            return self
        if len(columns) > 1 and role not in ("channel", "id", "date", "left out", UNDECIDED):
            cause = f"The {role} could be {self.title(columns[0])} or {self.title(columns[1])}."
            raise self.ask(cause, role, [*self.keys(columns), False])
        roles = list(self.roles)
        for column in columns:
            roles[column] = role
        return replace(self, roles=tuple(roles))

    def leaving_out(self, columns: Sequence[int], reason: str) -> "Plan":
        """The plan without these columns, and with a note that gives the reason."""
        if not columns:
            return self
        note = f"Left out {self.titles(columns)}: {reason}."
        return self.with_role("left out", columns).noting(note)

    def noting(self, note: str) -> "Plan":
        return replace(self, notes=(*self.notes, note))

    # Its columns

    def having(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def undecided(self) -> list[int]:
        return self.having(UNDECIDED)

    def numeric(self) -> list[int]:
        """The columns whose cells become numbers as they are read."""
        as_text = set(self.as_text)
        return [column for column in self.having("channel", UNDECIDED) if column not in as_text]

    def written(self, column: int) -> str:
        """A column's name, or "" in a table without a header."""
        return self.header[column] if self.header else ""

    def name(self, column: int) -> str:
        """The same as `bare_name` gives it."""
        return self.names[column] if self.header else ""

    def named(self, names: set[str]) -> list[int]:
        """The undecided columns that have one of these bare names."""
        found = [column for column, name in enumerate(self.names) if name in names]
        return [column for column in found if not self.roles[column]]

    def step_stem(self) -> str:
        """The stem that most of the values' names share, as t1, t2 and t3 do, or else ""."""
        values = self.having("channel") or self.undecided()
        if not values:
            return ""
        stem, count = Counter(self.stems[column] for column in values).most_common(1)[0]
        is_of_steps = "#" in stem and not CHANNEL_STEM.fullmatch(stem)
        return stem if is_of_steps and count > len(values) / 2 else ""

    def find(self, key: Column) -> list[int]:
        """The columns that an option's value picks: by name, or else by position."""
        if isinstance(key, str | bool):
            bare = bare_name(str(key))
            exact = [column for column, name in enumerate(self.header) if name == key]
            alike = [column for column, name in enumerate(self.names) if name == bare]
            if exact or alike:
                return exact or alike
        if not re.fullmatch(r"-?\d{1,9}", str(key)):
            return []
        position = int(str(key))
        width = len(self.roles)
        return [position % width] if -width <= position < width else []

    def keys(self, columns: Iterable[int]) -> list[Column]:
        """The values of an option that pick these columns."""
        counts = Counter(self.header)

        def key(column: int) -> Column:
            name = self.written(column)
            if name and counts[name] == 1:
                return name
            return -1 if self.label_ends_row and column == len(self.roles) - 1 else column

        return [key(column) for column in columns]

    @property
    def is_saved(self) -> bool:
        """Whether `Dataset.save` wrote the table."""
        return ",id,time,channel#," in f",{','.join(self.stems)},"

    # Its first rows

    @property
    def is_ragged(self) -> bool:
        """Whether the rows differ in length, with no header to say how long they should be."""
        return not self.header and len({len(row.cells) for row in self.head}) > 1

    def cells(self, column: int, n_rows: int | None = None) -> list[str]:
        """A column's cells in the head, or in its first rows."""
        rows = self.head[:n_rows]
        if self.label_ends_row:
            rows = tuple(row.padded(len(self.roles), ends_in_label=True) for row in rows)
        return [row.cell(column) for row in rows]

    def numbers(self, column: int) -> np.ndarray:
        """The same as floats, with NaN for any other cell."""
        return np.array([as_number(cell) for cell in self.cells(column)], float)

    def row_ends(self) -> list[str]:
        return [row.cell(-1) for row in self.head]

    def ids(self) -> list[str]:
        """Each row's id with its group, which is "" in a table that has neither."""
        columns = [self.cells(column) for column in self.having("id", "group")]
        return list(map("\t".join, zip(*columns, strict=True))) or [""] * len(self.head)

    def repeats(self, column: int) -> bool:
        """Whether some cell comes twice in the column."""
        return len(set(self.cells(column))) < len(self.head)

    # In words

    def title(self, column: int) -> str:
        """How a message names a column."""
        name = self.written(column)
        return f"column {quote(name) if name else column + 1}"

    def titles(self, columns: Sequence[int]) -> str:
        titles = [self.title(column).removeprefix("column ") for column in columns]
        return f"{'columns' if len(titles) > 1 else 'column'} {_listed(titles)}"

    def place(self, number: int) -> str:
        """How a message names a row."""
        file, line = divmod(int(number), LINES_A_FILE)
        return f"{self.unit} {line}" + (f" of {self.files[file]}" if self.files else "")

    def question(self, cause: str, answers: Iterable[Answer]) -> DataError:
        return question(cause, answers, self)

    def answers(self, column: int, *roles: str) -> list[Answer]:
        """Those that give a column each of these roles."""
        return [Answer(role, self.keys([column])[0]) for role in roles]

    def answer_to_drop(self, columns: Sequence[int], options: Options) -> Answer:
        dropped = [key for key in as_list(options.drop) if key is not False]
        return Answer("drop", dropped + self.keys(columns))

    def ask(self, cause: str, option: str, choices: Iterable[object]) -> DataError:
        """A question about this plan, which one of the choices for the option answers."""
        return ask(cause, option, choices, self)

    def describe(self) -> dict[str, str]:
        """The plan as `gak info` prints it."""
        header = "with a header" if self.header else "without a header"
        facts = {
            f"{self.unit}s skipped": as_ranges(self.skipped) or "none",
            "layout": f"{self.layout or 'undecided'}, {header}",
        }
        for role in dict.fromkeys(self.roles):
            noun, titles = self.titles(self.having(role)).split(" ", 1)
            facts[f"{role or 'undecided'} {noun}"] = titles
        return facts


def _listed(titles: list[str]) -> str:
    if len(titles) > _MAX_TITLES:
        titles = [*titles[:2], "…", f"{titles[-1]} ({len(titles):,} in all)"]
    return ", ".join(titles)


def as_ranges(numbers: Iterable[int]) -> str:
    """Such as 1-4, 7."""
    known = set(numbers)
    starts = sorted(number for number in known if number - 1 not in known)
    ends = sorted(number for number in known if number + 1 not in known)
    ranges = zip(starts, ends, strict=True)
    return ", ".join(f"{start}-{end}" if start < end else f"{start}" for start, end in ranges)
