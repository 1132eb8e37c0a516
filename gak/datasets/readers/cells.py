"""The cells of a file, as texts and as numbers."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from math import inf, isnan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, quote

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
_CODE = re.compile(r"0\d|[^\W\d]")  # its start, as in 01 or B2
# A mark that cannot be a thousands separator: not after 1 to 3 digits, or not before exactly 3.
_DECIMAL_MARK = re.compile(r"[.,](?!\d{3}\s)|(?<![\d.,])0?[.,]|\d{4}[.,]")


def cell_text(value: object) -> str:
    """A value from a spreadsheet, a DataFrame or an array, as a CSV file would have it."""
    if type(value) is str:
        return value
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, float) and not isnan(value):
        return repr(float(value)).removesuffix(".0")
    return "" if pd.isna(value) is True else str(value)


def as_cells(table: pd.DataFrame | pd.Series) -> np.ndarray:
    """Each value's text, in an array of the table's shape."""
    cells = table.to_numpy(object)
    is_text = pd.api.types.infer_dtype(cells.ravel("K"), skipna=False) == "string"
    return cells if is_text else np.frompyfunc(cell_text, 1, 1)(cells)


class Row(NamedTuple):
    """A row of a table, with the number that messages give it."""

    number: int
    cells: list[Any]

    def cell(self, column: int) -> str:
        """A cell's text, which is empty past the row's end."""
        return cell_text(self.cells[column]).strip() if column < len(self.cells) else ""

    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        return next((width for width in range(len(self.cells), 0, -1) if self.cell(width - 1)), 0)

    def texts(self) -> list[str]:
        return [self.cell(column) for column in range(self.width())]

    def has_number(self) -> bool:
        return any(as_number(self.cell(column)) is not None for column in range(len(self.cells)))

    def padded(self, width: int, ends_in_label: bool) -> "Row":
        """The row filled up with empty cells, which come before a label at its end."""
        at = len(self.cells) - ends_in_label
        padding = [""] * (width - len(self.cells))
        return Row(self.number, self.cells[:at] + padding + self.cells[at:])


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def as_number(cell: str) -> float | None:
    """The cell's value with either decimal mark, or None if it is missing or is text."""
    if is_missing(cell) or "_" in cell:  # Python reads 1_2 as 12
        return None
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def is_word(cell: str) -> bool:
    return not is_missing(cell) and as_number(cell) is None


def natural_order(text: str) -> tuple[float, list[str], str]:
    """A key for sorting that puts 2 before 10, and s2 before s10."""
    number = as_number(text)
    parts = [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", text)]
    return inf if number is None or isnan(number) else number, parts, text


def are_whole(cells: list[str]) -> bool:
    """Whether no cell is a fraction or is empty, as with classes and ids."""
    return all(cell and (as_number(cell) or 0.0).is_integer() for cell in cells)


def has_fractions(cells: list[str]) -> bool:
    return any((as_number(cell) or 0) % 1 for cell in cells)


def counts_rows(cells: list[str], least: int) -> bool:
    """Whether there are at least so many cells, each greater by 1 than the one before."""
    if len(cells) < least:
        return False
    start = as_number(cells[0]) or 0
    return all(as_number(cell) == start + at for at, cell in enumerate(cells))


def are_text(cells: list[str]) -> bool:
    """Whether they are mostly words, or codes such as 01, 2 and B. A typing error makes no text."""
    filled = [cell for cell in cells if not is_missing(cell)]
    if sum(map(is_word, filled)) > len(filled) / 2:
        return True
    n_codes = sum(bool(_CODE.match(cell)) for cell in filled)
    return n_codes > max(1, len(filled) / 4) and are_whole(cells)


class Numbers:
    """Converts one file's numbers, and watches that a comma or a point means one thing in all."""

    def __init__(self, usual_mark: str = ".") -> None:
        self.usual_mark = usual_mark
        self.examples: dict[str, str] = {}  # for each mark, the first number that has it, and where
        self.is_decimal = False  # whether some mark can only be a decimal one

    def of_frame(self, frame: pd.DataFrame, place_of_row: Callable[[int], str]) -> np.ndarray:
        """Floats in the shape of a frame, whose index holds its rows' numbers."""
        if all(dtype.kind in "iuf" for dtype in set(frame.dtypes)):
            return frame.to_numpy(float, na_value=np.nan, copy=True)

        def place(at: int) -> str:
            return place_of_row(frame.index[at // frame.shape[1]])

        cells = as_cells(frame).ravel()
        texts = np.where(cells == "", "nan", cells).tolist()
        return self.convert(texts, place).reshape(frame.shape)

    def convert(self, cells: Sequence[str], place: str | Callable[[int], str]) -> np.ndarray:
        """Floats of shape (cells,), with NaN for the missing.

        `place` says for a message where all the cells are, or where the one at a position is.
        """

        def describe(at: int) -> str:
            return f"{quote(cells[at])} in {place if isinstance(place, str) else place(at)}"

        text = "\n".join(cells) + "\n"
        values = _as_floats(cells, text, describe)
        for mark in ".,":
            if mark not in self.examples and mark in text:
                first = next(at for at, cell in enumerate(cells) if mark in cell)
                self.examples[mark] = describe(first)
        if self.examples and not self.is_decimal:
            self.is_decimal = bool(_DECIMAL_MARK.search(text))
        return values

    def check_marks(self) -> None:
        """Refuse a mark that could separate thousands. Call this after the last cell."""
        advice = "Save the numbers with one decimal mark and no thousands separators."
        if len(self.examples) == 2:
            raise DataError(
                f"{self.examples[',']} has a comma, but {self.examples['.']} a point. {advice}"
            )
        for mark, example in self.examples.items():
            if mark != self.usual_mark and not self.is_decimal:
                raise DataError(
                    f"The mark in {example} could be decimal or separate thousands. {advice} "
                    "Decimal points go with commas between the columns, "
                    "and decimal commas with semicolons."
                )


def _as_floats(cells: Sequence[str], text: str, describe: Callable[[int], str]) -> np.ndarray:
    """NumPy converts plain numbers all at once. `text` is the cells joined, for a quick search."""
    if "_" not in text:
        pointed = [cell.replace(",", ".") for cell in cells] if "," in text else cells
        with suppress(ValueError):
            return np.array(pointed, dtype=float)
    values = np.array([as_number(cell) for cell in cells], dtype=float)
    for at in np.flatnonzero(np.isnan(values)).tolist():
        if is_word(cells[at]):
            raise DataError(f"{describe(at)} is not a plain number.")
    return values
