"""Whether a table is wide or long. That it has a series to a column is never guessed."""

from collections import Counter

import numpy as np

from gak.datasets.readers.cells import are_text
from gak.datasets.readers.names import INDEX_NAMES, are_axes, has_other_unit
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.clocks import CLOCK, COUNTER, are_dates, rise_of
from gak.datasets.readers.tables.plan import UNDECIDED, Plan
from gak.datasets.readers.tables.roles import SAMPLED_ROWS

_MANY_STEPS = 32  # more numbered columns than a recording is likely to have channels
_FEW_CHANNELS = 8  # fewer than a series is likely to have steps
_MANY_ROWS = 20
_ANY = (
    "A row could be a whole series (wide), "
    "or a time point of one series (long) or of each series (columns)."
)


def guess_layout(plan: Plan, options: Options, is_recording: bool) -> str:
    """A clock or an id that repeats speaks for long, and numbered columns speak for wide."""
    has_time = bool(plan.having("time"))
    if plan.having("sensor") or len(plan.roles) == 1 < len(plan.head):
        return "long"
    if has_time and (options.time is not None or options.id is False):
        return "long"
    if has_time and (_ids_repeat(plan) or plan.is_saved):
        return "long"
    if is_recording and not _has_many_steps(plan):
        return "long"
    if plan.header and plan.step_stem() and not has_time and not _ids_repeat(plan):
        return "wide"
    if is_recording and not plan.header and _is_tall_block(plan):
        raise plan.ask(_ANY, "layout", ["long", "wide"])
    return _by_content(plan, options)


def _by_content(plan: Plan, options: Options) -> str:
    values = plan.having(UNDECIDED, "channel")
    has_steps = bool(plan.step_stem())
    ids_repeat = _ids_repeat(plan)
    clocks = _clocks(plan)
    n_values = len(values) - len(clocks)
    has_clock = plan.having("time") or CLOCK in clocks.values() or (clocks and n_values <= 2)
    is_narrow = n_values <= _FEW_CHANNELS
    if has_clock and (not has_steps or (is_narrow and not plan.header)):
        _check_for_columns(plan, options, [column for column in values if column not in clocks])
        return "long"
    if plan.header and not has_steps and (ids_repeat or _are_axes(plan, values)):
        return "long"

    may_be_points = bool(clocks) and not _has_many_steps(plan) and len(plan.head) >= _MANY_ROWS
    if has_steps and not (has_clock or ids_repeat or may_be_points):
        return "wide"
    if not has_clock and not ids_repeat and _count_numbered_stems(plan) > 1:
        cause = (
            "The columns look like several channels, but a wide table has one. "
            "A row can be read as one channel."
        )
        raise plan.ask(cause, "layout", ["wide", "long", "columns"])
    raise plan.ask(_ANY, "layout", likeliest_layouts(plan))


def _ids_repeat(plan: Plan) -> bool:
    return bool(plan.having("id")) and len(set(plan.ids())) < len(plan.head)


def _has_many_steps(plan: Plan) -> bool:
    least = _MANY_STEPS if len(plan.head) > 1 else 2
    return bool(plan.step_stem()) and len(plan.having(UNDECIDED, "channel")) >= least


def _is_tall_block(plan: Plan) -> bool:
    """Whether it has more rows than columns, and no words at either end."""
    ends = [plan.cells(column, SAMPLED_ROWS) for column in (0, len(plan.roles) - 1)]
    return len(plan.head) > len(plan.roles) and not any(map(are_text, ends))


def likeliest_layouts(plan: Plan) -> list[str]:
    is_tall = len(plan.head) > len(plan.roles) and len(plan.roles) < 2 * _FEW_CHANNELS
    return ["long", "columns", "wide"] if is_tall else ["wide", "long", "columns"]


def _clocks(plan: Plan) -> dict[int, str]:
    """Those columns that are a CLOCK or a COUNTER. Of many, only the outer ones are looked at."""
    undecided = plan.undecided()
    if len(undecided) > _MANY_STEPS:
        undecided = undecided[:3] + undecided[-2:]
    owners = np.unique(plan.ids(), return_inverse=True)[1]

    def kind(column: int) -> str:
        if are_dates(plan.cells(column, SAMPLED_ROWS)):
            return CLOCK
        return rise_of(plan.numbers(column), owners, plan.written(column))

    kinds = {column: kind(column) for column in undecided}
    return {column: each for column, each in kinds.items() if each in (CLOCK, COUNTER)}


def _check_for_columns(plan: Plan, options: Options, values: list[int]) -> None:
    """Beside nothing but a clock, columns may be the channels of one series, or a series each."""
    if plan.having("id", "label", "target", "group") or options.id is False:
        return
    if any(map(plan.repeats, plan.having("time"))):
        return
    values = [column for column in values if column not in plan.named(INDEX_NAMES)]
    values = [column for column in values if any(plan.cells(column, SAMPLED_ROWS))]
    texts = [column for column in values if are_text(plan.cells(column, SAMPLED_ROWS))]
    if any(len(set(plan.cells(column))) > 1 for column in texts):
        return
    values = [column for column in values if column not in texts]
    if plan.header and {plan.header[at] for at in values} == set(options.training_channels or ()):
        return
    if len(values) > 1 and not _are_axes(plan, values) and not _differ_in_unit(plan, values):
        cause = "The columns could be the channels of one series (long), or a series each."
        raise plan.ask(cause, "layout", ["long", "columns"])


def _are_axes(plan: Plan, values: list[int]) -> bool:
    is_few = len(values) < _MANY_STEPS and not _count_numbered_stems(plan)
    return bool(plan.header) and is_few and are_axes([plan.header[column] for column in values])


def _differ_in_unit(plan: Plan, values: list[int]) -> bool:
    names = filter(has_other_unit, map(plan.written, values))
    units = {name.replace("[", "(").split("(")[-1] for name in names}
    return len(units) > 1


def _count_numbered_stems(plan: Plan) -> int:
    """There are two in x1, y1, x2, y2."""
    counts = Counter(plan.stems[column] for column in plan.undecided())
    return sum("#" in stem and count > 1 for stem, count in counts.items())
