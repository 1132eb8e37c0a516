"""How a table is read: the lines to skip, the layout, and each column's role."""

import re
from collections import Counter
from dataclasses import dataclass, field

from gak.datasets.errors import ask, quote
from gak.datasets.readers.cells import Row
from gak.datasets.readers.options import Column

ROLES = ("channel", "label", "target", "id", "time", "group", "left out")
STEP_NUMBER = re.compile(r"-?\d[\d.,]*")
SAVED_CHANNEL = re.compile(r"^(channel_\d+):(.*)", re.DOTALL)  # with its name, as `save` heads it


def bare_name(name: str) -> str:
    """A column's name without case, spaces or a unit: `Time (s)` is `time`."""
    return re.sub(r"[\s_:#]|(?<=.)[(\[][^()\[\]]*[)\]]$", "", name.strip().casefold())


@dataclass
class Plan:
    """Beside ROLES there are "date", which joins a clock time, "order" in a saved set, and "" for undecided."""

    head: list[Row]  # the first rows of the body, from which all is guessed
    unit: str = "line"  # what messages count
    usual_mark: str = "."
    skipped: list[int] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    layout: str = ""  # until it is known
    first: int = 1  # the number of the first line or row
    roles: list[str] = field(default_factory=list)
    label_ends_row: bool = False  # in rows of unequal length, where it has no column of its own
    names: list[str] = field(default_factory=list)  # the header's, bare
    stems: list[str] = field(default_factory=list)  # the same with # for their digits

    marks: tuple[tuple[int, int, int], ...] = ()  # of the lines that the option skip took out

    def set_header(self, header: list[str]) -> None:
        self.header, self.roles = (
            header,
            [""] * (len(header) or max(map(Row.width, self.head), default=0)),
        )
        self.names = [bare_name(SAVED_CHANNEL.sub(r"\1", name)) for name in header]
        self.stems = [STEP_NUMBER.sub("#", name) for name in self.names] or ["#"] * len(self.roles)

    @property
    def is_saved(self) -> bool:
        return "channel#" in self.stems

    @property
    def is_ragged(self) -> bool:
        return not self.header and len({len(row.cells) for row in self.head}) > 1

    def row_ends(self) -> list[str]:
        return [row.cell(-1) for row in self.head]

    def having(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def named(self, names: set[str]) -> list[int]:
        return [
            column
            for column, name in enumerate(self.names)
            if name in names and not self.roles[column]
        ]

    def cells(self, column: int, rows: int | None = None) -> list[str]:
        if self.label_ends_row:
            return [
                row.padded(len(self.roles), ends_in_label=True).cell(column)
                for row in self.head[:rows]
            ]
        return [row.cell(column) for row in self.head[:rows]]

    def repeats(self, column: int) -> bool:
        return len(set(self.cells(column))) < len(self.head)

    def title(self, column: int) -> str:
        return f"column {quote(self.header[column]) if self.header and self.header[column] else column + 1}"

    def keys(self, columns: list[int]) -> list[Column]:
        """The values of an option that pick these columns."""
        counts, header = Counter(self.header), self.header or [""] * len(self.roles)
        last = len(header) - 1 if self.label_ends_row else None
        return [
            header[c] if header[c] and counts[header[c]] == 1 else -1 if c == last else c
            for c in columns
        ]

    def find(self, key: Column) -> list[int]:
        """The columns that an option's value picks: by name, or else by position."""
        found = [c for c, name in enumerate(self.header) if name == key]
        found = found or [c for c, name in enumerate(self.names) if name == bare_name(str(key))]
        if not isinstance(key, str | bool) or not found:
            is_position = re.fullmatch(r"-?\d{1,9}", str(key)) and -len(self.roles) <= int(
                str(key)
            ) < len(self.roles)
            return [int(str(key)) % len(self.roles)] if is_position else []
        return found

    def give(self, role: str, columns: list[int]) -> None:
        if len(columns) > 1 and role not in ("channel", "left out"):
            cause = f"The {role} could be {self.title(columns[0])} or {self.title(columns[1])}."
            raise ask(cause, role, self.keys(columns))
        for column in columns:
            self.roles[column] = role

    def describe(self) -> dict[str, str]:
        layout = f"{self.layout or 'undecided'}, {'with' if self.header else 'without'} a header"
        facts = {f"{self.unit}s skipped": as_ranges(self.skipped) or "none", "layout": layout}
        for role in dict.fromkeys(self.roles):
            titles = [self.title(column).removeprefix("column ") for column in self.having(role)]
            shown = (
                titles
                if len(titles) <= 12
                else [*titles[:2], "…", f"{titles[-1]} ({len(titles):,} in all)"]
            )
            facts[f"{role or 'undecided'} column{'s' * (len(titles) > 1)}"] = ", ".join(shown)
        return facts


def as_ranges(numbers: list[int]) -> str:
    """Such as 1-4, 7."""
    known = set(numbers)
    starts, ends = (
        [number for number in sorted(known) if number + side not in known] for side in (-1, 1)
    )
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in zip(starts, ends, strict=True))
