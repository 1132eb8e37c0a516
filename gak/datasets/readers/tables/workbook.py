"""Tables in Excel workbooks."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

import pandas as pd

from gak.context import report
from gak.datasets import limits
from gak.datasets.errors import DataError, ask, damaged, quote
from gak.datasets.readers.cells import Row, cell_text
from gak.datasets.readers.options import TABLE_OPTIONS
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.table import Skip, Table, padded_blocks

_KIND = "Excel workbook"
_LEAST_ROWS = 4  # of a table, beside which a sheet with one row of numbers is only notes
# Strict Open XML is the same format under other names, which openpyxl does not know.
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = b"http://schemas.openxmlformats.org/"
_USUAL_NAMES = {
    b"spreadsheetml/main": b"spreadsheetml/2006/main",
    b"drawingml/main": b"drawingml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
}


def open_sheet(source: Source) -> Table:
    """The sheet that the options name, or else the one that holds a table."""
    options = source.options
    options.allow("a workbook", *TABLE_OPTIONS, "sheet")
    sheets = _open_sheets(source.stream)
    for sheet in sheets:
        sheet.name = source.name
    named = _named(sheets, options.given_or_remembered("sheet"))
    if named:
        return named[0]

    skip = Skip.given(options)
    sizes = {sheet: sum(map(Row.has_number, sheet.head(skip))) for sheet in sheets}
    filled = sorted(
        (sheet for sheet in sheets if sizes[sheet]), key=sizes.__getitem__, reverse=True
    )
    titles = [sheet.title for sheet in filled]
    if options.sheet is not None:
        raise ask(f"There is no sheet {options.sheet!r}.", "sheet", titles)
    if not filled:
        raise DataError("No sheet holds numbers.")
    if len(filled) > 1 and (sizes[filled[1]] > 1 or sizes[filled[0]] < _LEAST_ROWS):
        raise ask("Several sheets hold numbers. Which is the table?", "sheet", titles)
    others = [sheet for sheet in sheets if sheet is not filled[0] and any(sheet.head(Skip()))]
    filled[0].notes = [f"Left out the sheet {quote(each.title)}: no table." for each in others]
    return filled[0]


def _named(sheets: list["Sheet"], key: str | int | None) -> list["Sheet"]:
    """By its title, or else by its position from 0."""
    by_title = [sheet for sheet in sheets if sheet.title.casefold() == str(key).casefold()]
    by_position = [sheet for at, sheet in enumerate(sheets) if str(at) == str(key)]
    return [] if key is None else by_title or by_position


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
            if _STRICT in archive.read("_rels/.rels"):
                stream = _with_usual_names(archive)
        formulas = openpyxl.load_workbook(stream, read_only=True)
        results = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        return list(map(Sheet, formulas.worksheets, results.worksheets))


def _with_usual_names(strict: zipfile.ZipFile) -> IO[bytes]:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in strict.namelist():
            content = strict.read(name)
            for old, new in _USUAL_NAMES.items():
                content = content.replace(_STRICT + old, _USUAL + new)
            archive.writestr(name, content)
    return stream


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
