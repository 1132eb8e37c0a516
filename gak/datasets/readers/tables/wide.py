"""The rules for a table with a series to a row."""

import re
from dataclasses import replace

from gak.datasets.errors import Answer, DataError
from gak.datasets.readers.cells import are_text, are_whole, as_number, counts_rows, has_fractions
from gak.datasets.readers.names import STEP_NUMBER
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.body import Body, count_distinct
from gak.datasets.readers.tables.layout import likeliest_layouts
from gak.datasets.readers.tables.plan import UNDECIDED, Plan
from gak.datasets.readers.tables.times import holds_dates

# The UCR archive's files have no header, and the label first.
_UCR_FILE = re.compile(r"(?i)_(train|test)\.(tsv|txt)$")
_UCR_SUFFIX = re.compile(r"(?i)\.(tsv|txt)$")
_FEW_CLASSES = 20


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
    return plan.with_role(UNDECIDED, plan.having("time"))


def find_label_of_ucr(plan: Plan, options: Options, file_name: str) -> Plan:
    is_open = options.label is None and options.channels is None and not plan.header
    if not is_open or plan.having("label", "target") or 0 not in plan.undecided()[:-1]:
        return plan
    if not are_whole(plan.cells(0)) or are_text(plan.row_ends()):
        return plan
    is_like_one = _UCR_SUFFIX.search(file_name) and plan.repeats(0) and _stands_out(plan, 0)
    return plan.with_role("label", [0]) if _UCR_FILE.search(file_name) or is_like_one else plan


def apart_from_steps(plan: Plan) -> list[int]:
    """The undecided columns that may be no time steps, by their names or else by their places."""
    undecided = plan.undecided()
    if plan.header:
        return _oddly_named(plan) if plan.step_stem() else undecided
    last = [column for column in undecided[-1:] if are_text(plan.cells(column))]
    return undecided[:2] + last


def without_dates(plan: Plan, body: Body, options: Options) -> Plan:
    """A date is no label and no step, but it may name each row."""
    dates = [each for each in plan.undecided() if each in body.texts and holds_dates(body, each)]
    names = [each for each in dates if count_distinct(body.codes(each)) == len(body)]
    if options.id is None and not plan.having("id"):
        plan = plan.with_role("id", names[:1])
    return plan.leaving_out([column for column in dates if not plan.roles[column]], "dates")


def check_values(plan: Plan, options: Options, has_label: bool) -> None:
    """Ask about columns of numbers that may be no time steps."""
    if options.channels is not None or not plan.undecided():
        return
    length = len(plan.undecided())
    least = 3 if plan.having("label", "target") else 8
    if options.layout is None and length < min(least, len(plan.head)):
        cause = f"Each row would be a series of length {length} (wide). Or is it one time point?"
        raise plan.ask(cause, "layout", likeliest_layouts(plan))
    if not (has_label or plan.having("label", "target")) and options.label is None:
        _check_for_numeric_label(plan, options)
    _check_steps(plan, options)


def _check_for_numeric_label(plan: Plan, options: Options) -> None:
    undecided = plan.undecided()
    edges = [undecided[0], undecided[-1]] if len(undecided) > 1 else []
    if plan.header:
        edges = [column for column in edges if _stands_out(plan, column)]
    else:  # nothing else marks a label, so any whole numbers may be one
        edges = [column for column in edges if are_whole(plan.cells(column))]
    suspects = list(dict.fromkeys(_oddly_named(plan) + edges))
    if suspects:
        suspects.sort(key=lambda column: len(set(plan.cells(column))))
        cause = f"It is unclear whether {plan.title(suspects[0])} holds labels, targets or values."
        answers = [each for column in suspects[:3] for each in _answers(plan, options, column)]
        raise plan.question(cause, [*answers, Answer("label", False)])


def _answers(plan: Plan, options: Options, column: int) -> list[Answer]:
    """The open roles that fit a column of numbers, with the likeliest first."""
    cells = plan.cells(column)
    if not are_whole(cells):
        roles = ["target"]
    elif len(set(cells)) <= max(3, len(cells) / 2):
        roles = ["label", "target"] if plan.repeats(column) else ["label", "id", "target"]
    else:
        roles = ["target"] if plan.repeats(column) else ["id", "target"]
        roles += ["label"] if len(set(cells)) <= _FEW_CLASSES else []
    is_open = [role for role in roles if getattr(options, role) is None and not plan.having(role)]
    return plan.answers(column, *is_open)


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


def _check_steps(plan: Plan, options: Options) -> None:
    """Ask about time steps that are unlike the rest, or out of order."""
    odd = _odd_columns(plan)
    if odd and options.id is not False:
        raise _question_of_odd(plan, options, odd)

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
    column = odd[0]
    cause = f"The {plan.title(column)} is unlike the time steps."
    mostly_repeats = len(set(plan.cells(column))) < len(plan.head) / 2
    if mostly_repeats and not plan.header and options.layout is None:
        question = "Is a row a series (wide), or a time point (long)?"
        return plan.ask(f"{cause} {question}", "layout", likeliest_layouts(plan))

    roles = ["target"]
    if not plan.repeats(column):
        roles.insert(0, "id")
    elif are_whole(plan.cells(column)):
        is_label_likelier = options.label is None and not any(
            map(plan.repeats, plan.having("label"))
        )
        roles = ["label", "group", "target"] if is_label_likelier else ["group", "target"]
    roles = [role for role in roles if role == "label" or not plan.having(role)]
    answers = plan.answers(column, *roles)
    answers.insert(len(answers) if len(odd) == 1 else 0, plan.answer_to_drop(odd, options))
    return plan.question(f"{cause} What is it?", [*answers, Answer("id", False)])


def _are_in_order(plan: Plan) -> bool:
    """Whether the numbers in the time steps' names rise, unlike those in t1, t10, t2."""
    matches = [STEP_NUMBER.search(plan.names[column]) for column in plan.undecided()]
    numbers = [as_number(match[0]) or 0 for match in matches if match]
    return numbers in (sorted(numbers), sorted(numbers, key=abs))  # t-1 may be step 1 or −1
