"""Which layout a table has, and what each column is. Where the table leaves a doubt, this asks."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import as_number, is_missing, is_word
from gak.datasets.readers.header import ID_NAMES, INDEX_NAMES, LABEL_NAMES, TIME_NAMES, Table, plain
from gak.datasets.readers.source import Column, Options


@dataclass(frozen=True)
class Plan:
    is_long: bool
    values: list[int]
    label: int | None
    id: int | None
    time: int | None


class Columns:
    """The columns of a table's head, which are handed out to their roles. What stays free is values."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.width = len(table.header) if table.header else max(row.width() for row in table.head)
        self.names = [plain(name) for name in table.header or []]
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
        return [*(header[c] if header[c] in unique else c for c in columns[:50]), False]

    def choose(self, role: str, option: Column) -> int | None:
        """Take the column that an option names."""
        if option is None or option is False:
            return None
        found = [c for c, name in enumerate(self.table.header or []) if name == option]
        found = found or [c for c, name in enumerate(self.names) if name == plain(str(option))]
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

    def is_text(self, column: int) -> bool:
        """Mostly words. A column of numbers with a typing error is not a column of labels."""
        cells = [cell for cell in self.cells(column)[:200] if not is_missing(cell)]
        return sum(map(is_word, cells)) > len(cells) / 2

    def is_whole(self, column: int) -> bool:
        """No cell is a fraction or is empty, as with classes and ids."""
        return all(cell and (as_number(cell) or 0.0).is_integer() for cell in self.cells(column))

    def repeats(self, column: int) -> bool:
        return len(set(self.cells(column))) < len(self.table.head)

    def stems(self) -> Counter[str]:
        """How many of the free columns have each name, once its digits are taken out."""
        return Counter(self.stem(column) for column in self.free)

    def stem(self, column: int) -> str:
        return re.sub(r"-?\d[\d.,]*", "#", self.names[column]) if self.names else "#"

    def step_stem(self) -> str | None:
        """What most names share, as in t1, t2, t3."""
        stem, count = (self.stems().most_common(1) or [("", 0)])[0]
        return stem if "#" in stem and count > len(self.free) / 2 else None


def make_plan(table: Table, options: Options) -> Plan:
    if not table.head:
        raise DataError("There are no rows of numbers.")
    columns = Columns(table)
    wanted = {"label": LABEL_NAMES, "id": ID_NAMES, "time": TIME_NAMES}
    found = {role: columns.choose(role, getattr(options, role)) for role in wanted}
    for role, names in wanted.items():
        if getattr(options, role) is None:
            found[role] = columns.take(role, columns.named(names))
    label, id, time = found.values()
    is_long = _is_long(columns, options, id, time)
    if is_long:
        id, time = _long_keys(columns, options, id, time)
    elif options.time is not None:
        raise DataError("The option time does not apply to a wide table.")
    for column in columns.named(INDEX_NAMES):
        if column == 0 or not any(columns.cells(column)):
            columns.free.remove(column)
    # An id that is a word would pass for a label, so only one that never repeats is taken for an id.
    texts = [column for column in columns.free if columns.is_text(column)]
    if label is None and options.label is None:
        label = columns.take("label", [column for column in texts if columns.repeats(column)] or texts)
    if not is_long:
        if id is None and options.id is None:
            id = columns.take("id", [c for c in texts if c != label and not columns.repeats(c)])
        if label is None and options.label is None:
            label = _numeric_label(columns)
        _check_steps(columns, options, id)
    for column in set(texts) & set(columns.free):
        raise DataError(
            f"There is text in {columns.title(column)}, which is not the label or the id. "
            "Remove it, or name it with one of the options label and id."
        )
    if not columns.free:
        raise DataError("There is no column of values.")
    return Plan(is_long, columns.free, label, id, time)


def _is_long(columns: Columns, options: Options, id: int | None, time: int | None) -> bool:
    if options.layout is not None:
        return options.layout == "long"
    if options.time is not None:
        return True
    repeats = id is not None and columns.repeats(id)
    stems = columns.stems()
    if time is not None:
        # Our own files may hold series of one point, which have a row each.
        if repeats or options.id is False or "channel#" in stems or not columns.step_stem():
            return True
    elif not repeats and columns.step_stem():
        return False
    elif not repeats and sum("#" in stem and count > 1 for stem, count in stems.items()) > 1:
        cause = (
            "The columns look like several channels, but a wide table has one. "
            "Save it in the long layout, or read each row as a single channel."
        )
        raise ask(cause, "layout", ["wide"])
    raise ask("A row could be a whole series (wide) or one time point (long).", "layout", ["wide", "long"])


def _long_keys(
    columns: Columns, options: Options, id: int | None, time: int | None
) -> tuple[int | None, int | None]:
    if id is None and options.id is None:
        cause = "No column is named id. Say which tells the series apart, or that all rows are one series."
        raise ask(cause, "id", columns.choices(columns.free))
    if time is None and options.time is None:
        cause = "No column is named time. Say which orders the points, or that the rows are in order."
        raise ask(cause, "time", columns.choices(columns.free))
    return id, time


def _numeric_label(columns: Columns) -> int | None:
    """The label of a wide table in which no column is text or is named as the label."""
    if not columns.free:
        return None
    first, last = columns.free[0], columns.free[-1]
    if not columns.names and first == 0:
        path = PurePosixPath(columns.table.file_name.lower())
        is_from_archive = path.stem.endswith(("_train", "_test")) and path.suffix != ".csv"
        is_like_archive = path.suffix in (".tsv", ".txt") and columns.repeats(0) and _stands_out(columns, 0)
        if is_from_archive or is_like_archive:
            return columns.take("label", [0])
    stem = columns.step_stem()
    suspects = [column for column in columns.free if stem and columns.stem(column) != stem]
    for column in dict.fromkeys([first, last]):
        # Counts without a header give no sign of a label, so any column of whole numbers may be one.
        if _stands_out(columns, column) if columns.names else columns.is_whole(column):
            suspects.append(column)
    if not suspects and not columns.names and PurePosixPath(columns.table.file_name).suffix == ".tsv":
        suspects = [first]
    if suspects:
        cause = f"It is unclear whether {columns.title(suspects[0])} holds labels or values."
        raise ask(cause, "label", columns.choices(list(dict.fromkeys(suspects))))
    return None


def _stands_out(columns: Columns, column: int) -> bool:
    """Whole numbers that vary, beside values that are not whole or that take many more values."""
    kinds = set(columns.cells(column))
    if len(kinds) < 2 or not columns.is_whole(column):
        return False
    middle = columns.free[len(columns.free) // 2]
    is_fraction = (number % 1 for cell in columns.cells(middle) if (number := as_number(cell)))
    return any(is_fraction) or len(set(columns.cells(middle))) > 4 * len(kinds)


def _check_steps(columns: Columns, options: Options, id: int | None) -> None:
    """Refuse to read an id, or any other column that is unlike the rest, as a time step."""
    stem = columns.step_stem()
    odd = [c for c in columns.free if stem and columns.stem(c) != stem and not columns.is_text(c)]
    if not odd and columns.free and id is None and stem in (None, "#"):
        first = columns.free[0]
        numbers = [as_number(cell) for cell in columns.cells(first)]
        is_count = len(numbers) > 2 and numbers[:50] in ([*range(n, n + len(numbers[:50]))] for n in (0, 1))
        odd = [first] if is_count or (len(numbers) > 3 and _stands_out(columns, first)) else []
    if odd and options.id is not False:
        cause = f"The {columns.title(odd[0])} is unlike the time steps. Is it an id, or values?"
        if id is not None:
            cause = f"The {columns.title(odd[0])} is unlike the time steps. Remove or rename it."
            raise DataError(cause)
        raise ask(cause, "id", columns.choices(odd))
