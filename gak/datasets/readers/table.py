"""Delimited text, workbooks and DataFrames, each as the same rows of text cells."""

import csv
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import pandas as pd

from gak.datasets import limits
from gak.datasets.errors import DataError, damaged
from gak.datasets.readers.cells import as_number, cell_text
from gak.datasets.readers.draft import Draft
from gak.datasets.readers.header import Row, Table, find_header, take
from gak.datasets.readers.layouts import read_table
from gak.datasets.readers.source import Options, Source
from gak.progress import Progress

_TABLE_OPTIONS = ("layout", "label", "id", "time")


def read_text_table(source: Source) -> Draft:
    source.options.allow("a table", *_TABLE_OPTIONS, "encoding")
    lines = source.lines()
    head = list(islice(lines, 30))
    separator = _separator(head)
    table = find_header(_text_rows(chain(head, lines), separator), source.options)
    usual_mark = "," if separator == ";" else "."
    return read_table(replace(table, file_name=source.name, usual_mark=usual_mark), source.options)


def _separator(head: list[str]) -> str:
    """The separator that gives the most numbers. On a tie, as in 1,5;2,5, the comma is a decimal mark."""

    def count_numbers(separator: str) -> int:
        rows = (next(csv.reader([line[:2000].strip()], delimiter=separator)) for line in head)
        return sum(as_number(cell) is not None for cells in rows for cell in cells)

    return "," if head and ",time,channel_1" in head[0] else max("\t;|, ", key=count_numbers)  # as `save` writes it


def _text_rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield Row(f"line {number}", cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"Line {number} cannot be split into cells ({error}). Check its quotes.") from None


def read_xlsx(source: Source) -> Draft:
    import openpyxl

    source.options.allow("a workbook", *_TABLE_OPTIONS)
    with damaged("Excel workbook"):
        with zipfile.ZipFile(source.stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")
        sheets = openpyxl.load_workbook(source.stream, read_only=True, data_only=True).worksheets
        height = max(sheet.max_row or 0 for sheet in sheets)
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly, which would cut the table short
    filled = {}
    for sheet in sheets:
        rows = _sheet_rows(sheet.iter_rows(values_only=True))
        head = take(rows)
        if any(as_number(cell) is not None for row in head for cell in row.cells):  # not just notes
            filled[sheet.title] = chain(head, rows)
    if len(filled) != 1:
        found = ", ".join(map(repr, filled)) or "none"
        raise DataError(f"Exactly one sheet must hold numbers (found: {found}). Save the table on its own.")
    rows = _reporting(filled.popitem()[1], height, source.progress)
    return read_table(find_header(rows, source.options), source.options)


def _sheet_rows(rows: Iterator[tuple[object, ...]]) -> Iterator[Row]:
    cells = 0
    with damaged("Excel workbook"):
        for number, row in enumerate(rows, 1):
            cells += len(row)
            limits.check_counts(values=cells)
            if number > limits.MAX_SHEET_ROWS:
                raise DataError(f"A sheet goes past row {limits.MAX_SHEET_ROWS:,}, the last that Excel has.")
            yield Row(f"row {number}", [cell_text(value) for value in row])


def read_frame(frame: pd.DataFrame, options: Options, progress: Progress | None) -> Draft:
    options.allow("a DataFrame", *_TABLE_OPTIONS)
    if options.layout == "wide-no-header":
        raise DataError("The layout 'wide-no-header' does not apply to a DataFrame: its columns are its header.")
    limits.check_counts(values=frame.size)
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    # As in pandas, 0 means the column named 0 where there is one.
    for role in ("label", "id", "time"):
        if type(column := getattr(options, role)) is int and column in frame.columns:
            options = replace(options, **{role: str(column)})  # type: ignore[arg-type]
    tuples = frame.itertuples(index=False, name=None)
    rows = (Row(f"row {i}", [cell_text(value) for value in row]) for i, row in enumerate(tuples))
    rest = _reporting(rows, len(frame), progress)
    return read_table(Table([cell_text(name) for name in frame.columns], take(rest), rest), options)


def _reporting(rows: Iterator[Row], total: int, progress: Progress | None) -> Iterator[Row]:
    for done, row in enumerate(rows):
        if progress and done % max(total // 100, 100) == 0:
            progress(done / max(total, done + 1))
        yield row
