"""Where a table begins, and whether its first row is a header or a series."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from gak.datasets.errors import DataError, ask
from gak.datasets.readers.cells import as_number, is_word
from gak.datasets.readers.source import Options

LABEL_NAMES = {"label", "labels", "class", "classlabel", "classval", "target", "category"}
ID_NAMES = {"id", "series", "seriesid", "uniqueid", "itemid", "sampleid", "caseid", "instance", "instanceid"}
TIME_NAMES = {"time", "t", "timestamp", "timestep", "timepoint", "step", "date", "datetime", "ds"}
_NAMES = LABEL_NAMES | ID_NAMES | TIME_NAMES
INDEX_NAMES = {"", "index", "unnamed0"}  # the row numbers that pandas and R write
UCR_FILE = r"_(train|test)\.(tsv|txt)$"


class Row(NamedTuple):
    place: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        width = len(self.cells)
        while width and not self.cells[width - 1].strip():
            width -= 1
        return width


@dataclass(frozen=True)
class Table:
    """The columns' roles are worked out from `head`, so that `rest` need never be in memory as text."""

    header: list[str] | None
    head: list[Row]
    rest: Iterator[Row]
    file_name: str = ""
    usual_mark: str = "."

    def is_named_like(self, pattern: str) -> bool:
        return re.search(pattern, self.file_name, re.IGNORECASE) is not None


def bare_name(name: str) -> str:
    """A column's name without case, spaces or a unit: `Time (s)` is `time`."""
    return re.sub(r"[\s_:#]|(?<=.)[(\[][^()\[\]]*[)\]]$", "", name.strip().casefold())


def take(rows: Iterator[Row]) -> list[Row]:
    """The next block of rows that are not blank: from 20 to 2,000, by how wide they are."""
    block, cells = [], 0
    for row in rows:
        if any(map(str.strip, row.cells)):
            block.append(row)
            cells += len(row.cells)
            if len(block) == 2000 or cells > (100_000 if len(block) >= 20 else 5_000_000):
                break
    return block


def find_header(rows: Iterator[Row], options: Options) -> Table:
    head = take(rows)
    head = head[_title_rows(head, options) :]
    if not head:
        raise DataError("There are no series.")
    if options.layout in ("wide-header", "wide-no-header"):
        has_header: bool | None = options.layout == "wide-header"
    else:
        has_header = _is_header(head[0], head[1:], options)
    if has_header is None:
        cause = f"The first row ({head[0].place}) could be a header or a series."
        raise ask(cause, "layout", ["wide-header", "wide-no-header"])
    if not has_header:
        return Table(None, head, rows)
    header = [cell.strip() for cell in head[0].cells[: head[0].width()]]
    rows = chain(head[1:], rows)
    return Table(header, take(rows), rows)


def _title_rows(head: list[Row], options: Options) -> int:
    """How many rows stand above the table: titles, and anything short above a sure header."""
    titles = 0
    for i, row in enumerate(head[:-1][:30]):
        below = head[i + 1 :]
        is_widest = all(other.width() < row.width() for other in head[titles:i])
        if titles == i and _is_title(row, below[0]):
            titles += 1
        elif is_widest and row.width() >= below[0].width() and _is_header(row, below, options):
            return i
        elif len(_numbers(row)) > 1:
            break
    return titles


def _is_title(row: Row, next_row: Row) -> bool:
    filled = [cell for cell in row.cells if cell.strip()]
    if _numbers(row).size:
        return row.cell(0) == "#"
    is_short = row.width() < next_row.width() - 1 and not any(bare_name(cell) in _NAMES for cell in filled)
    return all(map(is_word, filled)) and (len(filled) == 1 or is_short)


def _is_header(row: Row, below: list[Row], options: Options) -> bool | None:
    """None where it could be either."""
    words = {column: row.cell(column) for column, cell in enumerate(row.cells) if is_word(cell)}
    numbers = _numbers(row)
    if not numbers.size:
        return bool(words)
    if any(words.get(column) == cell.strip() for other in below for column, cell in enumerate(other.cells)):
        return False  # a label, since it comes again
    # Numbers in a header count the time steps, so they rise or fall.
    is_steps = _is_monotonic(numbers)
    chosen = {bare_name(name) for name in (options.label, options.id, options.time) if isinstance(name, str)}
    if any(bare_name(word) in _NAMES | chosen for word in words.values()):
        return is_steps or None
    if words:
        return None if is_steps or len(words) > len(numbers) else False
    if len(numbers) < 3 or not is_steps:
        return False
    if not row.cell(0) and below and below[0].cell(0):
        return True  # above a column of row numbers
    is_even = np.allclose(np.diff(numbers), numbers[1] - numbers[0], rtol=0.01, atol=0)
    is_unlike_rest = len(numbers) > 3 and not any(_is_monotonic(_numbers(other)) for other in below[:5])
    return None if is_even or is_unlike_rest else False


def _numbers(row: Row) -> np.ndarray:
    numbers = np.array([as_number(cell) for cell in row.cells], dtype=float)
    return numbers[np.abs(numbers) < 1e300]


def _is_monotonic(numbers: np.ndarray) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())
