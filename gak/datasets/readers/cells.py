"""The cells of a file as numbers."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, quote

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
# A mark that cannot be a thousands separator: not after 1 to 3 digits, or not before exactly 3.
_DECIMAL_MARK = re.compile(r"[.,](?!\d{3}\s)|(?<![\d.,])0?[.,]|\d{4}[.,]")


def cell_text(value: object) -> str:
    """A value from a spreadsheet, a DataFrame or an array, as a CSV file would have it."""
    if type(value) is str:
        return value
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, float) and value == value:
        return repr(float(value)).removesuffix(".0")
    return "" if pd.isna(value) is True else str(value)


def as_cells(table: pd.DataFrame | pd.Series) -> np.ndarray:
    cells = table.to_numpy(object)
    is_text = pd.api.types.infer_dtype(cells.ravel("K"), skipna=False) == "string"
    return cells if is_text else np.frompyfunc(cell_text, 1, 1)(cells)


class Row(NamedTuple):
    number: int
    cells: list[Any]

    def cell(self, column: int) -> str:
        return cell_text(self.cells[column]).strip() if column < len(self.cells) else ""

    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        return next((width for width in range(len(self.cells), 0, -1) if self.cell(width - 1)), 0)

    def padded(self, width: int, ends_in_label: bool) -> "Row":
        at = len(self.cells) - ends_in_label
        return Row(
            self.number, self.cells[:at] + [""] * (width - len(self.cells)) + self.cells[at:]
        )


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


def are_whole(cells: list[str]) -> bool:
    """No cell is a fraction or is empty, as with classes and ids."""
    return all(cell and (as_number(cell) or 0.0).is_integer() for cell in cells)


def counts_rows(cells: list[str], least: int) -> bool:
    start = as_number(cells[0]) or 0
    return len(cells) >= least and all(
        as_number(cell) == start + at for at, cell in enumerate(cells)
    )


def are_text(cells: list[str]) -> bool:
    """Mostly words, or codes such as 01, 2 and B. Numbers with a typing error among them are not text."""
    filled = [cell for cell in cells if not is_missing(cell)]
    codes = sum(bool(re.match(r"0\d|[^\W\d]", cell)) for cell in filled)
    return sum(map(is_word, filled)) > len(filled) / 2 or (
        codes > max(1, len(filled) / 4) and are_whole(cells)
    )


class Numbers:
    """Converts the numbers of one file, and watches that a comma or a point means one thing throughout."""

    def __init__(self, usual_mark: str = ".") -> None:
        self.usual_mark = usual_mark
        self.examples: dict[str, str] = {}  # for each mark, the first number that has it, and where
        self.is_decimal = False

    def of_frame(self, frame: pd.DataFrame, unit: str) -> np.ndarray:
        if all(dtype.kind in "iuf" for dtype in set(frame.dtypes)):
            return frame.to_numpy(float, na_value=np.nan, copy=True)
        cells = as_cells(frame).ravel()
        texts = np.where(cells == "", "nan", cells).tolist()
        return self.convert(
            texts, lambda at: f"{unit} {frame.index[at // frame.shape[1]]}"
        ).reshape(frame.shape)

    def convert(self, cells: Sequence[str], place: str | Callable[[int], str]) -> np.ndarray:
        """The cells as floats, with NaN for the missing. `place` names them all, or one by its position."""

        def describe(i: int) -> str:
            return f"{quote(cells[i])} in {place if isinstance(place, str) else place(i)}"

        text = "\n".join(cells) + "\n"
        try:
            if "_" in text:
                raise ValueError
            values = np.array(
                [cell.replace(",", ".") for cell in cells] if "," in text else cells, dtype=float
            )
        except ValueError:
            values = np.array([as_number(cell) for cell in cells], dtype=float)
            for i in np.flatnonzero(np.isnan(values)).tolist():
                if is_word(cells[i]):
                    raise DataError(f"{describe(i)} is not a plain number.") from None
        for mark in ".,":
            if mark not in self.examples and mark in text:
                self.examples[mark] = describe(
                    next(i for i, cell in enumerate(cells) if mark in cell)
                )
        self.is_decimal = self.is_decimal or bool(self.examples and _DECIMAL_MARK.search(text))
        return values

    def check_marks(self) -> None:
        """Call after the last cell: a mark that could separate thousands is refused, not guessed."""
        advice = "Save the numbers with one decimal mark and no thousands separators."
        if len(self.examples) == 2:
            raise DataError(
                f"{self.examples[',']} has a comma, but {self.examples['.']} a point. {advice}"
            )
        for mark, example in self.examples.items():
            if mark != self.usual_mark and not self.is_decimal:
                raise DataError(
                    f"The mark in {example} could be decimal or separate thousands. {advice} "
                    "Decimal points go with commas between the columns, and decimal commas with semicolons."
                )
