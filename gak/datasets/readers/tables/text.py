"""Tables in delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice, repeat

import numpy as np
import pandas as pd

from gak.context import part
from gak.datasets.errors import DataError, located
from gak.datasets.readers.arff import read_arff
from gak.datasets.readers.cells import Row, as_number
from gak.datasets.readers.options import TABLE_OPTIONS
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.plan import LINES_A_FILE, Plan
from gak.datasets.readers.tables.table import BLOCK_CELLS, Skip, Table, padded_blocks
from gak.datasets.readers.ts import read_ts

_TAGS = ("@problemname", "@relation", "@data", "@timestamps", "@classlabel")
_SEPARATORS = "\t;|, "
_SAMPLED_LINES = 30
_MAX_BLOCK_LINES = 10**6

# From 3.1 on, pandas rounds every number correctly without being asked.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def open_text(source: Source) -> Table | None:
    """None for a .ts or ARFF file that has the suffix of a table."""
    sample = _first_lines(source)
    opening = next((line for line in sample if line and line[0] not in "#%"), "")
    if opening.lower().startswith(_TAGS):
        return None
    source.options.allow("a table", *TABLE_OPTIONS, "encoding")
    return TextTable(source, sample)


def read_tagged(source: Source) -> RawSet:
    """Read such a file."""
    is_arff = "@relation" in " ".join(_first_lines(source)).lower()
    return read_arff(source) if is_arff else read_ts(source)


class TextTable(Table):
    """The lines of a file as rows. The `sample` of its first lines shows how cells are parted."""

    unit = "line"

    def __init__(self, source: Source, sample: list[str]) -> None:
        self.source = source
        self.name = source.name
        is_saved = bool(sample) and ",time,channel_1" in sample[0]
        self.separator = "," if is_saved else _guess_separator(sample)
        self.usual_mark = "," if self.separator == ";" else "."
        self.ending = "" if is_saved else _guess_ending(sample, self.separator)
        self.dialect = (self.separator, self.ending)

    def rows(self, skip: Skip) -> Iterator[Row]:
        for numbers, lines in self._lines(skip):
            yield from self._split(numbers, lines, None)

    def rows_at(self, numbers: Sequence[int]) -> list[Row]:
        wanted = set(numbers)
        lines = enumerate(islice(self.source.lines(), max(numbers)), 1)
        return [Row(at, self._split_roughly(line)) for at, line in lines if at in wanted]

    def blocks(self, plan: Plan) -> Iterator[pd.DataFrame]:
        for numbers, lines in self._lines(Skip.planned(plan)):
            yield from self._parse(numbers, lines, plan)

    def blocks_of(self, tables: Iterable[tuple[int, Table]], plan: Plan) -> Iterator[pd.DataFrame]:
        """Small files are parsed together, as each call of pandas has its price."""
        skip = Skip.planned(plan)
        numbers: list[np.ndarray] = []
        lines: list[str] = []
        for position, table in tables:
            assert isinstance(table, TextTable)
            with located(plan.files[position]):
                for own_numbers, own_lines in table._lines(skip):
                    numbers.append(own_numbers + position * LINES_A_FILE)
                    lines += own_lines
                    if lines and not lines[-1].endswith(("\n", "\r")):
                        lines[-1] += "\n"
                    if len(lines) * len(plan.roles) > BLOCK_CELLS:
                        yield from self._parse(np.concatenate(numbers), lines, plan)
                        numbers, lines = [], []
        if lines:
            yield from self._parse(np.concatenate(numbers), lines, plan)

    def _lines(self, skip: Skip) -> Iterator[tuple[np.ndarray, list[str]]]:
        for numbers, lines in _numbered_blocks(self.source, skip):
            if self.ending:
                lines = [line.lstrip(" \t").rstrip(self.ending) + "\n" for line in lines]
            yield numbers, lines

    def _split(self, numbers: np.ndarray, lines: list[str], plan: Plan | None) -> Iterator[Row]:
        """Without a plan the lines may be titles, whose quotes need not be closed."""
        strict = plan is not None
        place = (plan or Plan()).place
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        at = 0
        try:
            for cells in reader:
                yield Row(int(numbers[at]), cells)
                at = reader.line_num
        except csv.Error as error:
            cause = f"The cells of {place(numbers[at])} cannot be split ({error})."
            raise DataError(f"{cause} Check its quotes.") from None

    def _split_roughly(self, line: str) -> list[str]:
        """Split at every separator, as a title's quotes need not be closed."""
        unquoted = line.strip(self.ending or "\r\n").replace('"', "")
        return re.split(re.escape(self.separator) + " *", unquoted)

    def _parse(self, numbers: np.ndarray, lines: list[str], plan: Plan) -> Iterable[pd.DataFrame]:
        """pandas reads a block that is a rectangle. In any other it would lose count of lines."""
        width = len(plan.roles)
        if len(lines) > width and set(map(str.count, lines, repeat(self.separator))) == {width - 1}:
            with suppress(pd.errors.ParserError, pd.errors.EmptyDataError, OverflowError):
                frame = self._parse_rectangle(lines, plan)
                if frame.shape == (len(lines), width):
                    return [frame.set_axis(numbers)]
        return padded_blocks(self._split(numbers, lines, plan), plan)

    def _parse_rectangle(self, lines: list[str], plan: Plan) -> pd.DataFrame:
        # Beside decimal commas a point may separate thousands, so those cells stay text.
        numeric = plan.numeric() if plan.usual_mark == "." else []
        texts = set(range(len(plan.roles))) - set(numeric)
        return pd.read_csv(
            io.StringIO("".join(lines), newline=""),
            sep=self.separator,
            header=None,
            skipinitialspace=True,
            dtype=dict.fromkeys(texts, object),
            na_values=dict.fromkeys(numeric, ""),
            keep_default_na=False,
            skip_blank_lines=False,
            low_memory=False,
            **_EXACT_FLOATS,
        )


def _first_lines(source: Source) -> list[str]:
    blocks = _numbered_blocks(source, Skip.given(source.options))
    lines = chain.from_iterable(lines for _, lines in blocks)
    with part(0, 0):
        return [line.strip() for line in islice(lines, _SAMPLED_LINES)]


def _numbered_blocks(source: Source, skip: Skip) -> Iterator[tuple[np.ndarray, list[str]]]:
    """Blocks of the lines that are not skipped, each after their numbers of shape (lines,)."""
    start = 1
    blocks = source.blocks()
    for lines in blocks:
        # A quoted cell may go on in the next block.
        while "".join(lines).count('"') % 2 and len(lines) < _MAX_BLOCK_LINES:
            more = next(blocks, None)
            if not more:
                break
            lines += more
        numbers = np.arange(start, start + len(lines))
        start += len(lines)
        is_kept = skip.keeps(numbers)
        if is_kept.all():
            yield numbers, lines
        else:
            yield numbers[is_kept], list(compress(lines, is_kept))


def _guess_separator(sample: list[str]) -> str:
    """The one that gives the most numbers. On a tie, as in 1,5;2,5, the comma is a decimal mark."""

    def count_numbers(separator: str) -> int:
        rows = (next(csv.reader([line[:2000]], delimiter=separator)) for line in sample)
        return sum(as_number(cell) is not None for cells in rows for cell in cells)

    text = "".join(sample)
    present = [separator for separator in _SEPARATORS if separator in text]
    if " " in present and _has_spaces_within_cells(sample):
        present.remove(" ")
    if present == [","] and all(line.count(",") == 1 for line in sample):
        present.insert(0, "\t")  # a lone column may have decimal commas
    return max(present, key=count_numbers) if len(present) > 1 else "".join(present) or "\t"


def _has_spaces_within_cells(sample: list[str]) -> bool:
    """As in Nov 14 2023,0.5, where parting at spaces would leave another separator unused."""
    last = [line[:2000].rstrip(";") for line in sample if line][-3:]
    words = [word for line in last for word in line.split(" ") if as_number(word) is None]
    return any(re.search(r"[\t;|,]", word.strip('"')) for word in words)


def _guess_ending(sample: list[str], separator: str) -> str:
    """The characters to strip off each line's end, such as the semicolon that some loggers add."""
    n_ended = sum(bool(re.search(r"\d;$", line)) for line in sample)
    if n_ended > len(sample) / 2 and separator != ";":
        return " \t\r\n;"
    return " \t\r\n" if separator == " " else ""
