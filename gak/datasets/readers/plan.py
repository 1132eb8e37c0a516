"""Which layout a table has, and what each column is. Where the table leaves a doubt, this asks."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import as_number, is_missing, is_word
from gak.datasets.readers.header import ID_NAMES, INDEX_NAMES, LABEL_NAMES, TIME_NAMES, Table, plain
from gak.datasets.readers.source import Column, Options

# The three left out are also names of measurements.
_NEVER_VALUES = (LABEL_NAMES | ID_NAMES | TIME_NAMES) - {"t", "step", "target"}
_NUMBER = re.compile(r"-?\d[\d.,]*")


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

    def drop(self, columns: list[int]) -> None:
        self.free = sorted(set(self.free) - set(columns))

    def has_numbers(self, column: int) -> bool:
        """Also such as $12, (3.4) or 1,200.5: values to report as unreadable, not remarks to pass over."""
        return any(re.fullmatch(r"\W*+\d[\d.,'\s]*+\D{0,4}", cell) for cell in self.cells(column)[:200])

    def is_text(self, column: int) -> bool:
        """Mostly words. A column of numbers with a typing error is not a column of labels."""
        cells = [cell for cell in self.cells(column)[:200] if not is_missing(cell)]
        codes = sum(bool(re.match(r"0\d|[^\W\d]", cell)) for cell in cells)  # as among 01, 2 and B
        is_coded = codes > max(1, len(cells) / 4) and self.is_whole(column)
        return is_coded or sum(map(is_word, cells)) > len(cells) / 2

    def is_whole(self, column: int) -> bool:
        """No cell is a fraction or is empty, as with classes and ids."""
        return all(cell and (as_number(cell) or 0.0).is_integer() for cell in self.cells(column))

    def repeats(self, column: int) -> bool:
        return len(set(self.cells(column))) < len(self.table.head)

    def stems(self) -> Counter[str]:
        """How many of the free columns have each name, once its digits are taken out."""
        return Counter(self.stem(column) for column in self.free)

    def stem(self, column: int) -> str:
        return _NUMBER.sub("#", self.names[column]) if self.names else "#"

    def step_stem(self) -> str | None:
        """What most names share, as in t1, t2, t3."""
        stem, count = (self.stems().most_common(1) or [("", 0)])[0]
        return stem if "#" in stem and count > len(self.free) / 2 else None

    def odd_names(self) -> list[int]:
        stem = self.step_stem()
        return [column for column in self.free if stem and self.stem(column) != stem]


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
        _check_keys(columns, options, id, time)
    elif options.time is not None:
        raise DataError("The option time does not apply to a wide table.")
    elif time is not None:
        columns.free = sorted([*columns.free, time])  # as in t, t+1, t+2
    columns.drop(columns.named(_NEVER_VALUES))
    columns.drop([c for c in columns.named(INDEX_NAMES) if c == 0 or not any(columns.cells(c))])

    # Of two columns of text, the one that repeats is the label.
    texts = [column for column in columns.free if columns.is_text(column)]
    if label is None and options.label is None:
        label = columns.take("label", [column for column in texts if columns.repeats(column)] or texts)
    columns.drop([column for column in texts if not columns.has_numbers(column)])
    if not columns.free:
        raise DataError("There is no column of values. If the label's column holds them, set label to False.")
    if not is_long:
        if label is None and options.label is None:
            label = _numeric_label(columns)
        _check_steps(columns, options, has_id=id is not None)
        _check_shape(columns, options, has_label=label is not None)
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


def _check_keys(columns: Columns, options: Options, id: int | None, time: int | None) -> None:
    if id is None and options.id is None:
        cause = "No column is named id. Say which tells the series apart, or that all rows are one series."
        raise ask(cause, "id", columns.choices(columns.free))
    if time is None and options.time is None:
        cause = "No column is named time. Say which orders the points, or that the rows are in order."
        raise ask(cause, "time", columns.choices(columns.free))


def _numeric_label(columns: Columns) -> int | None:
    """The label of a wide table in which no column is text or is named as the label."""
    first, last = columns.free[0], columns.free[-1]
    if first == last:
        return None
    if not columns.names and first == 0 and columns.is_whole(0):
        path = PurePosixPath(columns.table.file_name.lower())
        is_like_ucr = path.stem.endswith(("_train", "_test")) or (
            columns.repeats(0) and _stands_out(columns, 0)
        )
        if is_like_ucr and path.suffix in (".tsv", ".txt"):
            return columns.take("label", [0])
    suspects = columns.odd_names()
    for column in (first, last):
        # Without a header nothing else marks a label, so any column of whole numbers may be one.
        if _stands_out(columns, column) if columns.names else columns.is_whole(column):
            suspects.append(column)
    if suspects:
        cause = f"It is unclear whether {columns.title(suspects[0])} holds labels or values."
        raise ask(cause, "label", columns.choices(list(dict.fromkeys(suspects))))
    return None


def _stands_out(columns: Columns, column: int) -> bool:
    """Whole numbers that vary, beside values that are not whole or that vary far more."""
    kinds = set(columns.cells(column))
    if len(kinds) < 2 or not columns.is_whole(column):
        return False
    middle = columns.cells(columns.free[len(columns.free) // 2])
    return any((as_number(cell) or 0) % 1 for cell in middle) or len(set(middle)) > 4 * len(kinds)


def _check_steps(columns: Columns, options: Options, *, has_id: bool) -> None:
    """Refuse to read an id, or any other column that is unlike the rest, as a time step."""
    odd, first = columns.odd_names(), columns.free[0]
    if odd and has_id:
        raise DataError(f"The {columns.title(odd[0])} is unlike the time steps. Remove or rename it.")
    if not has_id and columns.step_stem() in (None, "#"):
        numbers = [as_number(cell) for cell in columns.cells(first)]
        is_count = any(numbers == [*range(start, start + len(numbers))] for start in (0, 1))
        if (is_count and len(numbers) > 2) or (_stands_out(columns, first) and len(numbers) > 3):
            odd.append(first)
    if odd and options.id is not False:
        cause = f"The {columns.title(odd[0])} is unlike the time steps. Is it an id, or values?"
        raise ask(cause, "id", columns.choices(odd))


def _check_shape(columns: Columns, options: Options, *, has_label: bool) -> None:
    """Refuse time steps that are too few to be meant, or are out of order, as in t1, t10, t2."""
    steps = len(columns.free)
    if options.layout is None and steps < min(3 if has_label else 8, len(columns.table.head)):
        cause = f"Each row would be a series of length {steps} (wide). Or is it one time point (long)?"
        raise ask(cause, "layout", ["wide", "long"])
    stem = columns.step_stem() or ""
    if columns.names and stem.count("#") == 1 and options.layout != "wide-header":
        found = [_NUMBER.search(columns.names[column]) for column in columns.free]
        numbers = [as_number(match[0]) or 0 for match in found if match]
        if numbers != sorted(numbers) and numbers != sorted(numbers, key=abs):  # t-1 may be step 1 or −1
            cause = "The time steps' numbers do not rise. Sort the columns, or have them read as they stand."
            raise ask(cause, "layout", ["wide-header"])
