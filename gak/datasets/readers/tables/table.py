"""What the formats of a table have in common."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gak.datasets.readers.cells import Row
from gak.datasets.readers.options import Options, as_list
from gak.datasets.readers.tables.plan import LINES_A_FILE, Plan

BLOCK_CELLS = 100_000
_LEAST_HEAD_ROWS = 20
_MOST_HEAD_ROWS = 2000


@dataclass(frozen=True)
class Skip:
    """The rows to pass over: all before the number `start`, and those with the `numbers`."""

    start: int = 0
    numbers: frozenset[int] = frozenset()

    @classmethod
    def given(cls, options: Options, first: int = 1) -> "Skip":
        """What the option `skip` takes out of rows that count from `first`."""
        if isinstance(options.skip, int | np.integer):
            return cls(start=first + int(options.skip))
        return cls(numbers=frozenset(as_list(options.skip)))

    @classmethod
    def planned(cls, plan: Plan) -> "Skip":
        """All that is not the table's body."""
        start = plan.head[0].number
        return cls(start, frozenset(number for number in plan.skipped if number > start))

    def __contains__(self, number: int) -> bool:
        return number < self.start or number in self.numbers

    def keeps(self, numbers: np.ndarray) -> np.ndarray:
        """Whether each row is kept, for `numbers` of shape (rows,)."""
        return (numbers >= self.start) & ~np.isin(numbers, list(self.numbers))


class Table(ABC):
    """The rows of a file or a DataFrame, before anything is known of what they mean."""

    name = ""  # of its file
    unit = "row"  # what messages count
    first = 1  # the number of the first row
    usual_mark = "."  # the decimal mark that goes with the format
    header: tuple[str, ...] | None = None  # where the format keeps it apart from the rows
    height = 0  # the number of rows, where the format states it
    numeric: frozenset[int] = frozenset()  # the columns that are known to hold no text
    dialect: Hashable = None  # what files must share to be read as one
    keeps_order = False  # whether its series stay in its order, whatever their ids
    notes: Sequence[str] = ()  # on what of the file is no part of the table

    @abstractmethod
    def rows(self, skip: Skip) -> Iterator[Row]:
        """The rows from the top, read only as far as they are asked for."""

    @abstractmethod
    def rows_at(self, numbers: Sequence[int]) -> list[Row]:
        """The rows with these numbers, in order. However malformed, they raise no error."""

    @abstractmethod
    def blocks(self, plan: Plan) -> Iterator[pd.DataFrame]:
        """The whole body, in DataFrames that are indexed by the rows' numbers."""

    def blocks_of(
        self, tables: Iterable[tuple[int, "Table"]], plan: Plan
    ) -> Iterator[pd.DataFrame]:
        """The same for a stack of tables like this one, each of which has a position."""
        for position, table in tables:
            for block in table.blocks(plan):
                yield block.set_axis(block.index + position * LINES_A_FILE)

    def head(self, skip: Skip) -> Iterator[Row]:
        """The first rows that are not blank: up to 2,000, and fewer if they are wide."""
        n_cells = 0
        for count, row in enumerate(filter(Row.width, self.rows(skip)), 1):
            yield row
            n_cells += len(row.cells)
            most_cells = BLOCK_CELLS if count >= _LEAST_HEAD_ROWS else 50 * BLOCK_CELLS
            if count == _MOST_HEAD_ROWS or (count > 2 and n_cells > most_cells):
                return


def padded_blocks(rows: Iterable[Row], plan: Plan) -> Iterator[pd.DataFrame]:
    """Rows of any lengths, as blocks in which empty cells fill up the shorter."""
    least = _least_width(plan)
    block: list[Row] = []
    width = least
    for row in rows:
        if block and len(block) * max(width, len(row.cells)) > BLOCK_CELLS:
            yield _as_frame(block, width, plan)
            block = []
            width = least
        block.append(row if row.width() else Row(row.number, []))
        width = max(width, len(row.cells))
    if block:
        yield _as_frame(block, width, plan)


def _least_width(plan: Plan) -> int:
    """The rows of a wide table need only pass the columns that describe them."""
    if plan.layout != "wide":
        return len(plan.roles)
    describing = set(range(len(plan.roles) - plan.label_ends_row)) - set(plan.numeric())
    return max(describing, default=-1) + 2


def _as_frame(rows: list[Row], width: int, plan: Plan) -> pd.DataFrame:
    cells = np.array([row.padded(width, plan.label_ends_row).cells for row in rows], object)
    return pd.DataFrame(cells, [row.number for row in rows], dtype=object)
