"""Files that begin alike are read as one table. That is quick, and gives them all one plan."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass

from gak.context import part
from gak.datasets.errors import DataError
from gak.datasets.readers.cells import Row, as_number, is_word
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.table import Skip, Table

_LARGE = 1e8  # such as a Unix stamp, which does not go with seconds from the start


@dataclass
class Stack:
    """The files from `start` to `stop`, which grows as they are read.

    names, labels: of all files. A label is the one that the file's path gives, or "".
    shares: the part of the progress at which each file begins, and lastly 1.
    open_table: opens the file at a position. It gives None for one that is no table.
    """

    names: tuple[str, ...]
    labels: tuple[str, ...]
    shares: list[float]
    open_table: Callable[[int], AbstractContextManager[Table | None]]
    start: int
    stop: int

    def tables(self, first: Table, plan: Plan) -> Iterator[tuple[int, Table]]:
        """The first table and those that are like it, each with its file's position."""
        with self.progress(self.start):
            yield self.start, first
        if plan.layout != "long" or Skip.planned(plan).numbers:
            return
        opening = _opening(first, plan)
        for at in range(self.stop, len(self.names)):
            with ExitStack() as files, self.progress(at):
                try:
                    table = files.enter_context(self.open_table(at))
                    if table is None or _opening(table, plan) != opening:
                        return
                except DataError:  # it is raised again when the file's own turn comes
                    return
                self.stop = at + 1
                yield at, table

    def progress(self, at: int) -> AbstractContextManager[None]:
        return part(self.shares[at], self.shares[at + 1])


def _opening(table: Table, plan: Plan) -> object:
    """What a table must share with the plan's, down to the first row of the body."""
    numbers = range(table.first, plan.head[0].number + 1)
    with part(0, 0):
        rows = table.rows_at(numbers)
    if len(rows) < len(numbers):
        return None
    *above, first = rows
    lines = [_kinds(row) if row.number in plan.skipped else tuple(row.texts()) for row in above]
    sizes = [(as_number(cell) or 0) > _LARGE for cell in first.texts()]
    large = [column for column, is_large in enumerate(sizes) if is_large]
    return table.dialect, table.header, lines, large, bool(plan.header) or _kinds(first)


def _kinds(row: Row) -> tuple[bool, ...]:
    return tuple(map(is_word, row.texts()))
