"""Where a table begins, and whether its first row is a header or a series."""

import numpy as np

from gak.datasets.errors import DataError, ask
from gak.datasets.readers.cells import Row, as_number, is_word
from gak.datasets.readers.options import NAMED_ROLES, SHAPES_OF_TABLE, Options
from gak.datasets.readers.plan import Plan, bare_name
from gak.datasets.readers.skips import is_known_header

NAMES = {
    "label": {"label", "labels", "class", "classlabel", "classval", "target", "category"},
    "id": {
        "id",
        "series",
        "seriesid",
        "uniqueid",
        "itemid",
        "sampleid",
        "caseid",
        "instance",
        "instanceid",
    },
    "time": {"time", "t", "timestamp", "timestep", "timepoint", "step", "date", "datetime", "ds"},
}
ALL_NAMES = set().union(*NAMES.values())
INDEX_NAMES = {"", "index", "unnamed0", "rownames"}  # the row numbers that pandas and R write


def find_header(plan: Plan, options: Options, shape: str | None) -> None:
    """Take the titles and the header off the plan's head. `shape` is the layout, if that is known."""
    names = ALL_NAMES | {
        bare_name(name) for role in NAMED_ROLES if isinstance(name := getattr(options, role), str)
    }
    start, is_sure = (0, False) if options.skips_exactly else _start(plan.head, names)
    like = options.like
    is_known = bool(like and plan.head and is_known_header(plan.head[0], like))
    if is_known:
        start, is_sure = 0, False
    plan.head = plan.head[start:]
    if not plan.head:
        raise DataError("There are no series.")
    (first, *below), has_header = plan.head, options.has_header
    plan.skipped = sorted({*plan.skipped, *range(1, first.number)})
    plan.set_header([])
    if has_header is None or (
        start and is_sure
    ):  # below titles, "no-header" only speaks of the first of them
        has_header = is_known or _is_header(first, below, names, shape)
    if has_header is None and like and like.layout:
        if not like.has_header:
            has_header = False
        elif is_known_header(first, like):
            has_header = True
    if has_header is None:
        layouts = [
            each + end
            for each in ([shape] if shape else SHAPES_OF_TABLE)
            for end in ("-header", "-no-header")
        ]
        raise ask(
            f"The first row ({plan.unit} {first.number}) could be a header or a series.",
            "layout",
            layouts,
        )
    if has_header:
        plan.head = below
        plan.set_header([first.cell(column) for column in range(first.width())])


def _start(head: list[Row], names: set[str]) -> tuple[int, bool]:
    """The first row that is surely a header, or else the first that is no title."""
    if len(head) < 2:
        return 0, False
    widths, titles, widest, follows_series = [row.width() for row in head[:60]], 0, 0, False
    for at, row in enumerate(head[:-1][:30]):
        numbers, words = _numbers(row), [cell for cell in row.cells if is_word(cell)]
        is_named = any(bare_name(word) in names for word in words)
        is_short = widths[at] < max(widths[at + 1], np.median(widths)) - 1 and not is_named
        if titles == at and (
            row.cell(0) == "#" or (words and not numbers.size and (len(words) == 1 or is_short))
        ):
            titles += 1
            continue
        signs = (widths[at] > widest) + (not follows_series) + (is_named and not numbers.size)
        is_above_numbers = widths[at] >= widths[at + 1] and _numbers(head[at + 1]).size
        if signs > 1 and is_above_numbers and _is_header(row, head[at + 1 :], names):
            return at, True
        widest, follows_series = (
            max(widest, widths[at]),
            follows_series or len(numbers) > max(1, len(words)),
        )
    return titles, False


def _is_header(
    row: Row, below: list[Row], names: set[str], shape: str | None = None
) -> bool | None:
    """None where it could be either."""
    words = {column: row.cell(column) for column, cell in enumerate(row.cells) if is_word(cell)}
    if not (numbers := _numbers(row)).size:
        return bool(words)
    under = {column: [other.cell(column) for other in below] for column in words}
    if any(word in under[column] for column, word in words.items()):
        return False  # a label, since it comes again
    is_steps = _is_monotonic(numbers)  # numbers in a header count the time steps
    is_even = (
        len(numbers) > 2
        and is_steps
        and np.allclose(np.diff(numbers), numbers[1] - numbers[0], 0.01, 0)
    )
    if any(bare_name(word) in names for word in words.values()):
        return is_steps or None
    if words and below and shape in ("long", "columns"):
        return any(not is_word(cells[0]) for cells in under.values())
    if words and is_even and any(len(set(cells)) < len(cells) / 2 for cells in under.values()):
        return True  # the one word that does not come again, above labels that do
    if words:
        return None if is_steps or len(words) > len(numbers) else False
    if len(numbers) < 3 or not is_steps:
        return False
    if not row.cell(0) and below and below[0].cell(0):
        return True  # above a column of row numbers
    is_unlike_rest = len(numbers) > 3 and not any(
        _is_monotonic(_numbers(other)) for other in below[:5]
    )
    return None if is_even or is_unlike_rest else False


def _numbers(row: Row) -> np.ndarray:
    numbers = np.array([as_number(cell) for cell in row.cells], dtype=float)
    return numbers[np.abs(numbers) < 1e300]


def _is_monotonic(numbers: np.ndarray) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())
