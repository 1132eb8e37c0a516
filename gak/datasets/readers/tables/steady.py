"""Numbers that stay the same along each series of a long table, and so may be no channel."""

import numpy as np
import pandas as pd

from gak.datasets.errors import Answer
from gak.datasets.readers.names import NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.body import Body, combined, count_distinct, count_runs
from gak.datasets.readers.tables.keys import discrete_columns, time_spans
from gak.datasets.readers.tables.plan import UNDECIDED, Plan

_FIRST_ROWS = 1000  # in which most channels show that they vary
_LEAST_RUN = 4  # rows
_LONG_RUN = 20
_FEW_CLASSES = 20


def without_settings(plan: Plan, body: Body) -> Plan:
    """Leave out a number that stands on one row of each file alone, such as the sample rate."""
    n_files = len(body.own_files)
    sparse = [each for each in plan.undecided() if np.isnan(body.numbers(each)[1:3]).all()]
    lone = [each for each in sparse if np.isfinite(body.numbers(each)).sum() <= n_files]
    is_setting = len(body) > _LONG_RUN * n_files and len(lone) < len(plan.undecided())
    settings = [each for each in lone if pd.Series(body.numbers(each)).nunique() == 1]
    return plan.leaving_out(settings if is_setting else [], "one number, and else empty")


def check_steady_columns(plan: Plan, body: Body, options: Options, has_label: bool) -> None:
    """Ask about numbers that describe series, as they would give the classes away as a channel."""
    if options.channels is not None or options.like or not plan.undecided():
        return
    has_label = has_label or bool(plan.having("label", "target"))
    steady = _steady(body, plan.undecided(), _segments(plan, body))
    if not steady and not _has_key(plan):
        steady = _like_keys(plan, body, options)
    if not steady and not has_label and options.label is None:
        steady = [each for each in plan.undecided()[-1:] if _is_like_labels(body, each)]
    values = plan.having("channel", UNDECIDED)
    if not steady or steady == values:
        return

    answers = [
        *plan.answers(steady[0], *_roles_for(plan, body, options, steady[0], has_label)),
        plan.answer_to_drop(steady, options),
        Answer("channels", plan.keys(values)),
    ]
    cause = (
        f"The {plan.title(steady[0])} stays the same for whole segments, so it may describe "
        "them. As a channel it could give their classes away. What is it?"
    )
    others = [column for column in values if column not in steady]
    raise plan.with_role("channel", others).question(cause, answers)


def _has_key(plan: Plan) -> bool:
    return bool(plan.having("id", "order") or plan.files)


def _like_keys(plan: Plan, body: Body, options: Options) -> list[int]:
    """Whole numbers that change only where the clock jumps or, if it is in doubt, come in runs."""
    discrete = discrete_columns(plan, body)
    if discrete and plan.having("time"):
        spans = time_spans(plan, body, options)
        are_long = count_distinct(spans) < len(body) / _LEAST_RUN
        steady = _steady(body, discrete, spans) if are_long else []
        if steady or plan.header:
            return steady
    return [column for column in discrete if _is_in_runs(body.codes(column))]


def _roles_for(plan: Plan, body: Body, options: Options, column: int, has_label: bool) -> list[str]:
    """Those that are open, with the likeliest first. A label that was only guessed may yield."""
    if np.nansum(body.numbers(column) % 1):
        roles = ["target", "group"]
    else:
        roles = ["group", "label", "target"] if has_label else ["label", "target", "group"]
    if not _has_key(plan):
        roles.insert(1, "id")
    taken = {role for role in roles if plan.having(role)} | ({"label"} if has_label else set())
    if options.label is None and not plan.files and _is_unnamed(plan, "label"):
        taken.remove("label")
    return [role for role in roles if role not in taken]


def _is_unnamed(plan: Plan, role: str) -> bool:
    return any(plan.name(column) not in NAMES[role] for column in plan.having(role))


def _segments(plan: Plan, body: Body) -> np.ndarray:
    """One code for each run of a recording's rows that share a label."""
    recordings = body.recordings(plan)
    labels = [each for each in plan.having("label") if not (body.cells(each) == "").any()]
    order = np.argsort(recordings, kind="stable")
    in_order = combined(recordings, *map(body.codes, labels))[order]
    runs = np.r_[0, np.cumsum(np.diff(in_order) != 0)]
    return runs[np.argsort(order)]


def _steady(body: Body, columns: list[int], segments: np.ndarray) -> list[int]:
    """Those columns that differ between the segments, and within none."""
    if not 1 < count_distinct(segments) < len(body) or not columns:
        return []

    def are_steady(columns: list[int], rows: slice) -> pd.Series:
        values = pd.DataFrame({column: body.numbers(column)[rows] for column in columns})
        grouped = values.groupby(segments[rows])
        return ~(grouped.max() > grouped.min()).any()

    at_first = are_steady(columns, slice(_FIRST_ROWS))
    columns = at_first.index[at_first].tolist()
    if not columns:
        return []
    steady = are_steady(columns, slice(None))
    return [
        each for each in columns if steady[each] and pd.Series(body.numbers(each)).nunique() > 1
    ]


def _is_like_labels(body: Body, column: int) -> bool:
    """Whether it takes turns among a few whole numbers, and holds each for long."""
    if (body.numbers(column)[:_FIRST_ROWS] % 1).any():
        return False
    codes = body.codes(column)
    return 1 < count_distinct(codes) <= _FEW_CLASSES and count_runs(codes) <= len(codes) / _LONG_RUN


def _is_in_runs(codes: np.ndarray) -> bool:
    """Whether it holds each value for some rows, and never comes back to one."""
    return count_runs(codes) == count_distinct(codes) <= len(codes) / _LEAST_RUN
