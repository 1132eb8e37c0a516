"""The rules for a table with a series to a row."""

import re
from dataclasses import replace

from gak.datasets.errors import DataError
from gak.datasets.readers.cells import are_text, are_whole, as_number, counts_rows, has_fractions
from gak.datasets.readers.names import STEP_NUMBER
from gak.datasets.readers.options import SHAPES_OF_TABLE, Options, as_list
from gak.datasets.readers.tables.plan import UNDECIDED, Plan

# The UCR archive's files have no header, and the label first.
_UCR_FILE = re.compile(r"(?i)_(train|test)\.(tsv|txt)$")
_UCR_SUFFIX = re.compile(r"(?i)\.(tsv|txt)$")


def find_label_at_row_ends(plan: Plan, options: Options, file_name: str) -> Plan:
    """In rows of unequal length, the label may be the last cell of each."""
    if not plan.is_ragged or options.shape not in (None, "wide"):
        return plan
    ends = plan.row_ends()
    if options.label in (-1, "-1") or (options.label is None and are_text(ends)):
        return replace(plan, label_ends_row=True).with_role("label", plan.find(-1))
    is_label_first = are_text(plan.cells(0)) or _UCR_FILE.search(file_name)
    if options.label is None and are_whole(ends) and not is_label_first:
        cause = "The rows end in whole numbers, which could be labels."
        raise plan.ask(cause, "label", [-1, 0, False])
    return plan


def without_time(plan: Plan, options: Options) -> Plan:
    """No column holds the time. One with such a name may be a time step, as in t, t+1, t+2."""
    if options.time is not None and options.time is not False:
        raise DataError("The option time does not apply to a wide table.", plan=plan)
    return plan.with_role(UNDECIDED, plan.having("time", "date"))


def find_numeric_label(plan: Plan, options: Options, file_name: str) -> Plan:
    """Where no column is text or is named as the label, one of numbers may be it."""
    undecided = plan.undecided()
    if len(undecided) == 1 or plan.having("label", "target") or options.label is not None:
        return plan
    if not plan.header and undecided[0] == 0 and _is_ucr_file(plan, file_name):
        return plan.with_role("label", [0])

    edges = [undecided[0], undecided[-1]]
    if plan.header:
        edges = [column for column in edges if _stands_out(plan, column)]
    else:  # nothing else marks a label, so any whole numbers may be one
        edges = [column for column in edges if are_whole(plan.cells(column))]
    suspects = list(dict.fromkeys(_oddly_named(plan) + edges))
    if suspects:
        cause = (
            f"It is unclear whether {plan.title(suspects[0])} holds labels, "
            "targets (option target) or values."
        )
        raise plan.ask(cause, "label", [*plan.keys(suspects), False])
    return plan


def _is_ucr_file(plan: Plan, file_name: str) -> bool:
    if not are_whole(plan.cells(0)):
        return False
    if _UCR_FILE.search(file_name):
        return True
    return bool(_UCR_SUFFIX.search(file_name)) and plan.repeats(0) and _stands_out(plan, 0)


def _oddly_named(plan: Plan) -> list[int]:
    """The undecided columns whose names are not like those of the time steps."""
    stem = plan.step_stem()
    return [column for column in plan.undecided() if stem and plan.stems[column] != stem]


def _stands_out(plan: Plan, column: int) -> bool:
    """Whether it has whole numbers that vary, beside values that are fractions or vary far more."""
    cells = plan.cells(column)
    if not are_whole(cells) or len(set(cells)) < 2:
        return False
    undecided = plan.undecided()
    middle = plan.cells(undecided[len(undecided) // 2])
    return has_fractions(middle) or len(set(middle)) > 4 * len(set(cells))


def check_steps(plan: Plan, options: Options) -> None:
    """Ask about time steps that are unlike the rest, too few to be meant, or out of order."""
    odd = _odd_columns(plan)
    if odd and options.id is not False:
        raise _question_of_odd(plan, options, odd)

    length = len(plan.undecided())
    least = 3 if plan.having("label", "target") else 8
    if options.layout is None and length < min(least, len(plan.head)):
        cause = f"Each row would be a series of length {length} (wide). Or is it one time point?"
        raise plan.ask(cause, "layout", SHAPES_OF_TABLE)

    are_numbered = plan.header and plan.step_stem().count("#") == 1
    if are_numbered and not options.has_header and not _are_in_order(plan):
        cause = (
            "The time steps' numbers do not rise. "
            "Sort the columns, or have them read as they stand."
        )
        raise plan.ask(cause, "layout", ["wide-header"])


def _odd_columns(plan: Plan) -> list[int]:
    """Those with odd names, and a first column that looks like an id where names say nothing."""
    odd = _oddly_named(plan)
    first, *others = plan.undecided()
    if first in odd or plan.having("id") or plan.step_stem() not in ("", "#"):
        return odd
    cells = plan.cells(first)
    is_apart = others and others[0] > first + 1  # such as before the label
    is_count = as_number(cells[0]) in (0, 1) and counts_rows(cells, least=3)
    stands_out = len(cells) > 3 and _stands_out(plan, first)
    return [*odd, first] if is_apart or is_count or stands_out else odd


def _question_of_odd(plan: Plan, options: Options, odd: list[int]) -> DataError:
    cause = f"The {plan.title(odd[0])} is unlike the time steps."
    mostly_repeats = len(set(plan.cells(odd[0]))) < len(plan.head) / 2
    if mostly_repeats and not plan.header and options.layout is None:
        question = "Is a row a series (wide), or a time point (long)?"
        return plan.ask(f"{cause} {question}", "layout", SHAPES_OF_TABLE)
    labels = plan.having("label")
    if options.label is None and plan.repeats(odd[0]) and not any(map(plan.repeats, labels)):
        return plan.ask(f"{cause} Is it the label?", "label", [*plan.keys(odd + labels), False])
    if len(odd) > 1 or plan.having("id"):
        return plan.ask(cause, "drop", [as_list(options.drop) + plan.keys(odd)])
    return plan.ask(f"{cause} To leave it out, name it as the id.", "id", [*plan.keys(odd), False])


def _are_in_order(plan: Plan) -> bool:
    """Whether the numbers in the time steps' names rise, unlike those in t1, t10, t2."""
    matches = [STEP_NUMBER.search(plan.names[column]) for column in plan.undecided()]
    numbers = [as_number(match[0]) or 0 for match in matches if match]
    return numbers in (sorted(numbers), sorted(numbers, key=abs))  # t-1 may be step 1 or −1
