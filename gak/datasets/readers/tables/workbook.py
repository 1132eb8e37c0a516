"""Tables in Excel workbooks."""

import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

import pandas as pd

from gak.context import report
from gak.datasets import limits
from gak.datasets.errors import DataError, damaged
from gak.datasets.readers.cells import Row, cell_text
from gak.datasets.readers.options import TABLE_OPTIONS
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.sniff import read_table
from gak.datasets.readers.tables.table import Skip, Table, padded_blocks

_KIND = "Excel workbook"


def read_xlsx(source: Source) -> RawSet:
    """Read the one sheet that holds numbers."""
    source.options.allow("a workbook", *TABLE_OPTIONS)
    skip = Skip.given(source.options)
    sheets = _open_sheets(source.stream)
    filled = [sheet for sheet in sheets if any(map(Row.has_number, sheet.head(skip)))]
    if len(filled) != 1:
        found = ", ".join(repr(sheet.title) for sheet in filled) or "none"
        raise DataError(
            f"Exactly one sheet must hold numbers (found: {found}). Save the table on its own."
        )
    return read_table(filled[0], source.options, source.name, source.is_one_of_many)


class Sheet(Table):
    """A worksheet. openpyxl gives either its formulas or their results, so it is opened twice."""

    def __init__(self, formulas: Any, results: Any) -> None:
        self.formulas = formulas
        self.results = results
        self.title = formulas.title
        self.height = formulas.max_row or limits.MAX_SHEET_ROWS
        # Some programs state them wrongly, which would cut the table short.
        formulas.reset_dimensions()
        results.reset_dimensions()

    def rows(self, skip: Skip) -> Iterator[Row]:
        with damaged(_KIND):
            results = enumerate(self.results.iter_rows(), 1)  # read only as far as formulas go
            n_cells = 0
            for number, cells in enumerate(self.formulas.iter_rows(), 1):
                n_cells += len(cells)
                _check_size(number, n_cells)
                if number in skip:
                    continue
                with_formula = [at for at, cell in enumerate(cells) if cell.data_type == "f"]
                if with_formula:
                    cells = next(row for at, row in results if at == number)
                    _check_calculated([cells[at] for at in with_formula], number)
                yield Row(number, [cell_text(cell.value) for cell in cells])

    def rows_at(self, numbers: Sequence[int]) -> list[Row]:
        wanted = set(numbers)
        with damaged(_KIND):
            rows = enumerate(islice(self.results.iter_rows(values_only=True), max(numbers)), 1)
            return [Row(at, list(cells)) for at, cells in rows if at in wanted]

    def blocks(self, plan: Plan) -> Iterator[pd.DataFrame]:
        for block in padded_blocks(self.rows(Skip.planned(plan)), plan):
            report(min(block.index[0] / self.height, 0.99))
            yield block


def _open_sheets(stream: IO[bytes]) -> list[Sheet]:
    import openpyxl

    with damaged(_KIND):
        with zipfile.ZipFile(stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")
        formulas = openpyxl.load_workbook(stream, read_only=True)
        results = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        return list(map(Sheet, formulas.worksheets, results.worksheets))


def _check_size(n_rows: int, n_cells: int) -> None:
    limits.check_counts(values=n_cells)
    if n_rows > limits.MAX_SHEET_ROWS:
        raise DataError(
            f"A sheet goes past row {limits.MAX_SHEET_ROWS:,}, the last that Excel has."
        )


def _check_calculated(cells: list[Any], number: int) -> None:
    if any(cell.value is None and cell.data_type == "n" for cell in cells):
        raise DataError(
            f"Row {number} has a formula without a value. Save the workbook from a spreadsheet."
        )
