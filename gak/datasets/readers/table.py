"""Delimited text, workbooks and DataFrames: a plan is guessed from the first rows, and then the body is read."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, compress, islice, repeat
from typing import Any

import numpy as np
import pandas as pd

from gak.datasets import limits
from gak.datasets.errors import DataError, damaged
from gak.datasets.readers.arff import read_arff
from gak.datasets.readers.body import read_body
from gak.datasets.readers.cells import Row, as_number, cell_text
from gak.datasets.readers.guess import guess_roles
from gak.datasets.readers.header import find_header
from gak.datasets.readers.options import NAMED_ROLES, TABLE_OPTIONS, as_list
from gak.datasets.readers.plan import Plan
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.skips import RowsAt, lines_to_skip, marks_of_skipped
from gak.datasets.readers.source import Source
from gak.datasets.readers.ts import read_ts

_HEAD_ROWS, _BLOCK_CELLS = 2000, 100_000
# From 3.1 on, pandas rounds every number correctly without being asked.
_EXACT_FLOATS = (
    {"float_precision": "round_trip"}
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    else {}
)
_TAGS = (
    "@problemname",
    "@relation",
    "@data",
    "@timestamps",
    "@classlabel",
)  # of a .ts or ARFF file by another name


def _head(rows: Iterable[Row]) -> list[Row]:
    """The first rows that are not blank: from 20 to 2,000, by how wide they are."""
    head, cells = [], 0
    for row in filter(Row.width, rows):
        head.append(row)
        cells += len(row.cells)
        if len(head) == _HEAD_ROWS or (
            len(head) > 2 and cells > _BLOCK_CELLS * (1 if len(head) >= 20 else 50)
        ):
            break
    return head


def _with_skips(source: Source, rows_at: RowsAt, is_below_header: bool = False) -> Source:
    options = source.options
    if options.skip is not None or not options.like or not options.like.skipped:
        return source
    skip = lines_to_skip(rows_at, options.like, is_below_header)
    return replace(source, options=replace(options, skip=skip or None))


def _plan(source: Source, head: list[Row], unit: str, usual_mark: str = ".") -> Plan:
    options = source.options
    source.report.plan = plan = Plan(
        head, unit, usual_mark, [] if options.skips_exactly else as_list(options.skip)
    )
    find_header(plan, options, options.shape or ("long" if source.is_recording else None))
    guess_roles(plan, source, set())
    return plan


def _frames(rows: Iterable[Row], plan: Plan) -> Iterator[pd.DataFrame]:
    """Rows of any lengths, padded in blocks. Those of a wide table need only reach the columns that describe them."""
    described = [
        at + 1
        for at, role in enumerate(plan.roles[: -1 if plan.label_ends_row else None])
        if role != "channel"
    ]
    least = max(described, default=0) + 1 if plan.layout == "wide" else len(plan.roles)
    block, width = list[Row](), least
    for row in chain(rows, [None]):
        if block and (row is None or len(block) * max(width, len(row.cells)) > _BLOCK_CELLS):
            cells = np.array(
                [each.padded(width, plan.label_ends_row).cells for each in block], object
            )
            yield pd.DataFrame(cells, [each.number for each in block], dtype=object)
            block, width = [], least
        if row:
            block.append(row if row.width() else Row(row.number, []))
            width = max(width, len(row.cells))


def read_text_table(source: Source) -> RawSet:
    quiet = replace(source, progress=None)
    first = [
        line.strip()
        for line in islice(chain.from_iterable(lines for _, lines in _blocks(quiet)), 30)
    ]
    if next((line for line in first if line and line[0] not in "#%"), "").lower().startswith(_TAGS):
        return (read_arff if "@relation" in " ".join(first).lower() else read_ts)(source)
    source.options.allow("a table", *TABLE_OPTIONS, "encoding")
    is_saved = bool(first) and ",time,channel_1" in first[0]
    separator = (
        "," if is_saved else max("\t;|, ", key=lambda separator: _count_numbers(first, separator))
    )
    is_ended = (
        not is_saved and sum(bool(re.search(r"\d;$", line)) for line in first) > len(first) / 2
    )
    ending = " \t\r\n;" if is_ended and separator != ";" else " \t\r\n" if separator == " " else ""

    def rows_at(numbers: Sequence[int]) -> list[Row]:
        wanted = set(numbers)
        lines = enumerate(islice(quiet.lines(), max(numbers)), 1)
        kept = [(at, line.strip(ending) if ending else line) for at, line in lines if at in wanted]
        return [
            Row(at, re.split(re.escape(separator) + " *", line.strip("\r\n").replace('"', "")))
            for at, line in kept
        ]

    source = _with_skips(source, rows_at)
    quiet = replace(source, progress=None)
    rows = (
        row
        for block in _blocks(quiet, ending=ending)
        for row in _split(*block, separator, strict=False)
    )
    plan = _plan(source, _head(rows), "line", "," if separator == ";" else ".")
    plan.marks = marks_of_skipped(rows_at, source.options, 1)
    blocks = _blocks(source, plan.head[0].number, ending)
    return read_body(
        plan, (frame for block in blocks for frame in _parsed(*block, separator, plan)), source
    )


def _count_numbers(lines: list[str], separator: str) -> int:
    """The separator that gives the most wins. On a tie, as in 1,5;2,5, the comma is a decimal mark."""
    rows = (next(csv.reader([line[:2000]], delimiter=separator)) for line in lines)
    return sum(as_number(cell) is not None for cells in rows for cell in cells)


def _blocks(
    source: Source, start: int = 1, ending: str = ""
) -> Iterator[tuple[np.ndarray, list[str]]]:
    """The lines from `start` that are not skipped, with their numbers, and stripped of any `ending`."""
    done, blocks = 0, source.blocks()
    for lines in blocks:
        while "".join(lines).count('"') % 2 and len(lines) < 10**6 and (more := next(blocks, None)):
            lines += more  # a quoted cell may go on in the next line
        numbers, done = np.arange(len(lines)) + done + 1, done + len(lines)
        if not (is_kept := (numbers >= start) & ~source.options.is_skipped(numbers)).all():
            numbers, lines = numbers[is_kept], list(compress(lines, is_kept))
        yield (
            numbers,
            [line.lstrip(" \t").rstrip(ending) + "\n" for line in lines] if ending else lines,
        )


def _split(
    numbers: np.ndarray, lines: list[str], separator: str, strict: bool = True
) -> Iterator[Row]:
    reader, at = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 0
    try:
        for cells in reader:
            yield Row(int(numbers[at]), cells)
            at = reader.line_num
    except csv.Error as error:
        raise DataError(
            f"Line {numbers[at]} cannot be split into cells ({error}). Check its quotes."
        ) from None


def _parsed(
    numbers: np.ndarray, lines: list[str], separator: str, plan: Plan
) -> Iterable[pd.DataFrame]:
    """pandas reads a block that is a rectangle. In any other it would lose count of the lines."""
    width = len(plan.roles)
    if len(lines) > width and set(map(str.count, lines, repeat(separator))) == {width - 1}:
        typed = (
            plan.having("channel") if plan.usual_mark == "." else []
        )  # or else a point may separate thousands
        with suppress(pd.errors.ParserError, pd.errors.EmptyDataError, OverflowError):
            frame = pd.read_csv(
                io.StringIO("".join(lines), newline=""),
                sep=separator,
                header=None,
                skipinitialspace=True,
                dtype=dict.fromkeys(set(range(width)) - set(typed), object),
                na_values=dict.fromkeys(typed, ""),
                keep_default_na=False,
                skip_blank_lines=False,
                low_memory=False,
                **_EXACT_FLOATS,
            )
            if frame.shape == (len(lines), width):
                return [frame.set_axis(numbers)]
    return _frames(_split(numbers, lines, separator), plan)


def read_xlsx(source: Source) -> RawSet:
    import openpyxl

    source.options.allow("a workbook", *TABLE_OPTIONS)
    with damaged("Excel workbook"):
        with zipfile.ZipFile(source.stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")
        books = (
            openpyxl.load_workbook(source.stream, read_only=True, data_only=only)
            for only in (False, True)
        )
        sheets = {
            pair[0].title: pair for pair in zip(*(book.worksheets for book in books), strict=True)
        }
        height = max(sheet.max_row or limits.MAX_SHEET_ROWS for sheet, _ in sheets.values())
    heads = {title: _head(_sheet_rows(pair, source)) for title, pair in sheets.items()}
    filled = [
        title
        for title, head in heads.items()
        if any(as_number(c) is not None for r in head for c in r.cells)
    ]
    if len(filled) != 1:
        found = ", ".join(map(repr, filled)) or "none"
        raise DataError(
            f"Exactly one sheet must hold numbers (found: {found}). Save the table on its own."
        )

    def rows_at(numbers: Sequence[int]) -> list[Row]:
        wanted = set(numbers)
        rows = enumerate(sheets[filled[0]][1].iter_rows(values_only=True), 1)
        with damaged("Excel workbook"):
            return [
                Row(at, list(cells)) for at, cells in islice(rows, max(numbers)) if at in wanted
            ]

    source = _with_skips(source, rows_at)
    plan = _plan(source, _head(_sheet_rows(sheets[filled[0]], source)), "row")
    plan.marks = marks_of_skipped(rows_at, source.options, 1)
    rows = (
        row for row in _sheet_rows(sheets[filled[0]], source) if row.number >= plan.head[0].number
    )
    return read_body(plan, _reporting(_frames(rows, plan), height, source), source)


def _sheet_rows(sheets: tuple[Any, ...], source: Source) -> Iterator[Row]:
    """openpyxl gives a sheet's formulas or their results, so the second copy is read only as far as it is needed."""
    formulas, results = sheets
    with damaged("Excel workbook"):
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly, which would cut the table short
        calculated, count = enumerate(results.iter_rows(), 1), 0
        for number, cells in enumerate(formulas.iter_rows(), 1):
            limits.check_counts(values=(count := count + len(cells)))
            if number > limits.MAX_SHEET_ROWS:
                raise DataError(
                    f"A sheet goes past row {limits.MAX_SHEET_ROWS:,}, the last that Excel has."
                )
            if source.options.skip and source.options.is_skipped(np.array(number)):
                continue
            if places := [at for at, cell in enumerate(cells) if cell.data_type == "f"]:
                cells = next(row for at, row in calculated if at == number)
                if any(cells[at].value is None and cells[at].data_type == "n" for at in places):
                    raise DataError(
                        f"Row {number} has a formula without a value. Save the workbook from a spreadsheet."
                    )
            yield Row(number, [cell_text(cell.value) for cell in cells])


def read_parquet(source: Source) -> RawSet:
    from pyarrow import parquet

    with damaged("Parquet file"):
        about = parquet.read_metadata(source.stream)
        limits.check_counts(values=about.num_rows * about.num_columns)
        unpacked = sum(
            about.row_group(group).total_byte_size for group in range(about.num_row_groups)
        )
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the file")
        if any(
            about.schema.column(column).max_repetition_level for column in range(about.num_columns)
        ):
            raise DataError("A column holds lists. Give each point a row, as pandas' explode does.")
        frame = pd.read_parquet(
            source.stream, read_dictionary=about.schema.names
        )  # a text is then held once
    return read_frame(frame, source)


def read_frame(frame: pd.DataFrame, source: Source) -> RawSet:
    (options := source.options).allow("a DataFrame or a Parquet file", *TABLE_OPTIONS)
    if options.has_header is False:
        raise DataError(
            f"The layout {options.layout!r} does not apply to a DataFrame: its columns are its header."
        )
    limits.check_counts(values=frame.size)
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)

    def by_name(key: Any) -> Any:  # as in pandas, 0 means the column named 0 where there is one
        return (
            list(map(by_name, key))
            if isinstance(key, list)
            else str(key)
            if type(key) is int and key in frame
            else key
        )

    options = replace(
        options,
        **{name: by_name(getattr(options, name)) for name in (*NAMED_ROLES, "drop", "channels")},
    )

    def rows_at(numbers: Sequence[int]) -> list[Row]:
        there = [number for number in numbers if number < len(frame)]
        return list(map(Row, there, frame.iloc[there].to_numpy(object).tolist()))

    options = _with_skips(replace(source, options=options), rows_at, True).options
    marks = marks_of_skipped(rows_at, options, 0)
    is_skipped = options.is_skipped(np.arange(len(frame)), first=0)
    frame, step = (
        frame.reset_index(drop=True)[~is_skipped],
        20 * _BLOCK_CELLS // max(1, frame.shape[1]) + 1,
    )
    tops = (
        frame.iloc[top : top + _HEAD_ROWS // 2] for top in range(0, len(frame), _HEAD_ROWS // 2)
    )
    head = _head(
        Row(*row)
        for top in tops
        for row in zip(top.index, top.to_numpy(object).tolist(), strict=True)
    )
    source.report.plan = plan = Plan(
        head, "row", skipped=np.flatnonzero(is_skipped).tolist(), first=0, marks=marks
    )
    plan.set_header(list(map(cell_text, frame.columns)))
    numeric = {column for column, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"}
    guess_roles(plan, source := replace(source, options=options), numeric)
    frames = (frame.iloc[top : top + step] for top in range(0, len(frame), step))
    return read_body(plan, _reporting(frames, len(frame), source), source)


def _reporting(frames: Iterable[pd.DataFrame], rows: int, source: Source) -> Iterator[pd.DataFrame]:
    for frame in frames:
        if source.progress:
            source.progress(min(frame.index[0] / rows, 0.99))
        yield frame
