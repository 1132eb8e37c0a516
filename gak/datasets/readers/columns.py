"""What a table's first rows show about its columns."""

import re
from collections import Counter

from gak.datasets.errors import ask, quote
from gak.datasets.readers.cells import are_text
from gak.datasets.readers.header import Table, bare_name
from gak.datasets.readers.source import Column

STEP_NUMBER = re.compile(r"-?\d[\d.,]*")
SAVED_CHANNEL = re.compile(r"^(channel_\d+):(.*)", re.DOTALL)  # with its name, as `save` heads it
_DRESSED_NUMBER = re.compile(r"\W*+\d[\d.,'\s]*+\D{0,4}")  # such as $12, (3.4) or 1,200.5


class Columns:
    """The columns of a table's head, which are handed out to their roles. What stays free is values."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.width = len(table.header) if table.header else max(row.width() for row in table.head)
        self.names = [bare_name(SAVED_CHANNEL.sub(r"\1", name)) for name in table.header or []]
        self.free = list(range(self.width))

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.table.head]

    def title(self, column: int) -> str:
        name = self.table.header[column] if self.table.header else ""
        return f"column {quote(name) if name else column + 1}"

    def choices(self, columns: list[int]) -> list[Column]:
        """The values of an option that pick these columns, or none of them."""
        header = self.table.header or [""] * self.width
        unique = {name for name, count in Counter(header).items() if name and count == 1}
        return [*(header[c] if header[c] in unique else c for c in dict.fromkeys(columns[:50])), False]

    def choose(self, role: str, option: Column) -> int | None:
        """Take the column that an option names."""
        if option is None or option is False:
            return None
        found = [c for c, name in enumerate(self.table.header or []) if name == option]
        found = found or [c for c, name in enumerate(self.names) if name == bare_name(str(option))]
        if type(option) is int or (not found and re.fullmatch(r"-?\d{1,9}", str(option))):
            found = [int(option) % self.width] if -self.width <= int(option) < self.width else []
        if len(found) != 1 or found[0] not in self.free:
            cause = f"{role}={option!r} does not pick out one column that has no other role."
            raise ask(cause, role, self.choices(self.free))
        return self.take(role, found)

    def named(self, names: set[str]) -> list[int]:
        return [column for column in self.free if self.names and self.names[column] in names]

    def take(self, role: str, found: list[int]) -> int | None:
        if len(found) > 1:
            cause = f"The {role} could be {self.title(found[0])} or {self.title(found[1])}."
            raise ask(cause, role, self.choices(found)[:-1])
        if found:
            self.free.remove(found[0])
        return found[0] if found else None

    def drop(self, columns: list[int]) -> None:
        self.free = sorted(set(self.free) - set(columns))

    def texts(self) -> list[int]:
        return [column for column in self.free if are_text([row.cell(column) for row in self.table.head[:200]])]

    def remarks(self, texts: list[int]) -> list[int]:
        """The columns of text that can be passed over. The others are values that cannot be read."""
        step_stem, edges = self.step_stem(), self.free[:2] + self.free[-1:]
        return [
            column
            for column in texts
            if (self.stem(column) != step_stem if self.names else column in edges)
            and not any(map(_DRESSED_NUMBER.fullmatch, self.cells(column)))
        ]

    def repeats(self, column: int) -> bool:
        return len(set(self.cells(column))) < len(self.table.head)

    def stems(self) -> Counter[str]:
        """How many of the free columns have each name, once its digits are taken out."""
        return Counter(self.stem(column) for column in self.free)

    def stem(self, column: int) -> str:
        return STEP_NUMBER.sub("#", self.names[column]) if self.names else "#"

    def step_stem(self) -> str | None:
        """What most names share, as in t1, t2, t3."""
        stem, count = (self.stems().most_common(1) or [("", 0)])[0]
        return stem if "#" in stem and count > len(self.free) / 2 else None

    def odd_names(self) -> list[int]:
        stem = self.step_stem()
        return [column for column in self.free if stem and self.stem(column) != stem]
