"""Whether a table is wide or long. That it has a series to a column is never guessed."""

from collections import Counter

from gak.datasets.readers.options import SHAPES_OF_TABLE, Options
from gak.datasets.readers.tables.plan import UNDECIDED, Plan

_MANY_STEPS = 32  # more numbered columns than a recording is likely to have channels


def guess_layout(plan: Plan, options: Options, is_recording: bool) -> str:
    """A time or an id that repeats speaks for long, and numbered columns speak for wide."""
    has_time = bool(plan.having("time"))
    has_steps = bool(plan.step_stem())
    ids_repeat = any(map(plan.repeats, plan.having("id")))

    if options.time is not None:
        return "long"
    if has_time and (ids_repeat or options.id is False or plan.is_saved or not has_steps):
        return "long"
    n_values = len(plan.having(UNDECIDED, "channel"))
    has_many_steps = has_steps and n_values >= (_MANY_STEPS if len(plan.head) > 1 else 2)
    if is_recording and not has_many_steps:
        return "long"

    may_be_wide = not has_time and not ids_repeat
    if may_be_wide and has_steps:
        return "wide"
    if may_be_wide and _count_numbered_stems(plan) > 1:
        cause = (
            "The columns look like several channels, but a wide table has one. "
            "A row can be read as one channel."
        )
    else:
        cause = (
            "A row could be a whole series (wide), "
            "or a time point of one series (long) or of each series (columns)."
        )
    raise plan.ask(cause, "layout", SHAPES_OF_TABLE)


def _count_numbered_stems(plan: Plan) -> int:
    """There are two in x1, y1, x2, y2."""
    counts = Counter(plan.stems[column] for column in plan.undecided())
    return sum("#" in stem and count > 1 for stem, count in counts.items())
