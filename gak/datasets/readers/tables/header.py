"""Where a table begins, and whether its first row is a header or a series."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np

from gak.datasets.errors import DataError, setting
from gak.datasets.readers.cells import Row, as_number, counts_rows, is_word
from gak.datasets.readers.names import ALL_NAMES, bare_name
from gak.datasets.readers.options import NAMED_ROLES, SHAPES_OF_TABLE, Options
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.skips import are_units, is_known_header
from gak.datasets.reading import Reading

_MAX_TITLES = 30
_MOST_UNITS = 3  # rows
_LEAST_STAMP = 7e8


def find_header(plan: Plan, options: Options, shape: str | None) -> Plan:
    """The plan with the titles and the header off its head. `shape` is the layout, if known."""
    if not plan.head:
        raise DataError("There are no series.", plan=plan)
    like = options.like
    names = _role_names(options)
    is_known = like is not None and is_known_header(plan.head[0], like)
    if is_known or options.skips_exactly:
        n_titles, is_sure = 0, False
    else:
        n_titles, is_sure = _count_titles(plan.head, names)

    first, *below = plan.head[n_titles:]
    skipped = tuple(sorted({*plan.skipped, *range(1, first.number)}))
    plan = replace(plan, skipped=skipped).with_header((), [first, *below])

    has_header = options.has_header
    # Below titles, "no-header" only speaks of the first of them.
    if has_header is None or (n_titles and is_sure):
        has_header = is_known or _is_header(first, below, names, shape)
    if has_header is None and like and like.layout:
        has_header = _is_header_as_before(first, like)
    if has_header is None:
        shapes = [shape] if shape else SHAPES_OF_TABLE
        layouts = [each + ending for each in shapes for ending in ("-header", "-no-header")]
        cause = f"The first row ({plan.unit} {first.number}) could be a header or a series."
        starts = other_starts(plan) if options.skip is None else []
        raise plan.question(cause, setting("skip", starts[-1:]) + setting("layout", layouts))
    if not has_header:
        return plan
    units = list(takewhile(lambda row: not row.has_number(), below[:_MOST_UNITS]))
    if units and are_units(units[0], below[len(units) :]):
        below = below[len(units) :]
        plan = replace(plan, skipped=tuple(sorted({*plan.skipped, *(row.number for row in units)})))
    lacks_a_name = all(row.width() == first.width() + 1 for row in below) and _number_rows(below)
    return plan.with_header([""] * lacks_a_name + first.texts(), below)  # as R writes it


def _number_rows(rows: Sequence[Row]) -> bool:
    """Whether the first cell of each is its number."""
    return counts_rows([row.cell(0) for row in rows[:_MAX_TITLES]], least=3)


def other_starts(plan: Plan) -> list[int]:
    """Counts of lines to skip, after which another header follows, with rows of numbers below."""
    pairs = pairwise(plan.head[: 2 * _MAX_TITLES])
    return [
        row.number - plan.first
        for row, below in pairs
        if below.has_number() and not row.has_number()
    ]


def check_first_rows(plan: Plan, options: Options) -> None:
    """Some wearables write the time of the start, and then the rate, above their values."""
    if plan.header or options.skip is not None or len(plan.head) < 4:
        return
    first, *others = [np.abs(_numbers(row)).max(initial=0) for row in plan.head[:_MAX_TITLES]]
    if first > _LEAST_STAMP > 1000 * max(others):
        line = plan.head[0].number
        cause = f"The values of {plan.place(line)} reach {first:.3g}. Are the first rows no points?"
        raise plan.ask(cause, "skip", [line + 1, line, line - 1])


def _is_header_as_before(row: Row, like: Reading) -> bool | None:
    """Whether the row is a header, to judge by the training file, or None if that does not tell."""
    if not like.has_header:
        return False
    return is_known_header(row, like) or None


def _role_names(options: Options) -> set[str]:
    """The bare names that mark a row as a header: the usual ones, and those in the options."""
    keys = [getattr(options, role) for role in NAMED_ROLES]
    return ALL_NAMES | {bare_name(key) for key in keys if isinstance(key, str)}


def _count_titles(head: Sequence[Row], names: set[str]) -> tuple[int, bool]:
    """How many rows stand above the table, and whether the next is surely its header."""
    widths = [row.width() for row in head[: 2 * _MAX_TITLES]]
    n_titles = 0
    widest = 0
    follows_series = False
    for at, row in enumerate(head[:-1][:_MAX_TITLES]):
        n_numbers = len(_numbers(row))
        words = [cell for cell in row.cells if is_word(cell)]
        is_named = any(bare_name(word) in names for word in words)
        is_short = widths[at] < max(widths[at + 1], np.median(widths)) - 1 and not is_named
        is_title = words and not n_numbers and (len(words) == 1 or is_short)
        if n_titles == at and is_title and max(widths[at:]) == 1 and head[at + 1].has_number():
            return at, False  # the name of a lone column
        heads_numbers = widths[at] >= widths[at + 1] and any(" " in word.strip() for word in words)
        is_comment = row.cell(0) == "#" and not (heads_numbers and _number_rows(head[at + 1 :]))
        if n_titles == at and (is_title or is_comment):
            n_titles += 1
            continue

        signs = [widths[at] > widest, not follows_series, is_named and not n_numbers]
        is_above_numbers = widths[at] >= widths[at + 1] and _numbers(head[at + 1]).size
        if sum(signs) > 1 and is_above_numbers and _is_header(row, head[at + 1 :], names):
            return at, True
        widest = max(widest, widths[at])
        follows_series = follows_series or n_numbers > max(1, len(words))
    return n_titles, False


def _is_header(
    row: Row, below: Sequence[Row], names: set[str], shape: str | None = None
) -> bool | None:
    """Whether the row names the columns, or None where it could be a series too."""
    words = {column: row.cell(column) for column, cell in enumerate(row.cells) if is_word(cell)}
    numbers = _numbers(row)
    if not numbers.size:
        return bool(words)
    if not words:
        return _counts_steps(row, numbers, below)

    under = {column: [other.cell(column) for other in below] for column in words}
    if any(word in under[column] for column, word in words.items()):
        return False  # a label, since it comes again
    if any(bare_name(word) in names for word in words.values()):
        return _is_monotonic(numbers) or None
    if below and shape in ("long", "columns"):
        return any(not is_word(cells[0]) for cells in under.values())
    if _is_even(numbers) and any(len(set(cells)) < len(cells) / 2 for cells in under.values()):
        return True  # the one word that does not come again, above labels that do
    return None if _is_monotonic(numbers) or len(words) > len(numbers) else False


def _counts_steps(row: Row, numbers: np.ndarray, below: Sequence[Row]) -> bool | None:
    """Whether a row of nothing but numbers counts the time steps, or None where it may."""
    if len(numbers) < 3 or not _is_monotonic(numbers):
        return False
    if not row.cell(0) and below and below[0].cell(0):
        return True  # above a column of row numbers
    is_unlike_rest = not any(_is_monotonic(_numbers(other)) for other in below[:5])
    return None if _is_even(numbers) or (len(numbers) > 3 and is_unlike_rest) else False


def _numbers(row: Row) -> np.ndarray:
    numbers = np.array([as_number(cell) for cell in row.cells], dtype=float)
    return numbers[np.abs(numbers) < 1e300]


def _is_monotonic(numbers: np.ndarray) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())


def _is_even(numbers: np.ndarray) -> bool:
    """Whether three or more numbers rise or fall in equal steps."""
    if len(numbers) < 3 or not _is_monotonic(numbers):
        return False
    steps = np.diff(numbers)
    return np.allclose(steps, steps[0], rtol=0.01, atol=0)
