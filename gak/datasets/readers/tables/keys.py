"""Which columns of a long table tell its series and their sensors apart."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from gak.datasets.errors import Answer
from gak.datasets.readers.names import NAMES, SENSOR_NAMES, is_sensor
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.body import Body, combined, count_distinct, count_runs
from gak.datasets.readers.tables.plan import Plan

_MOST_KEYS = 6  # columns that are tried
_FIRST_ROWS = 1000  # in which most channels show that they vary
_LEAST_RUN = 4  # rows


def find_keys(plan: Plan, body: Body, options: Options) -> Plan:
    """Where a recording has its times more than once, find the column that says why."""
    candidates = _discrete_columns(plan, body)
    if not plan.having("time") or not (candidates or plan.having("label")):
        return plan
    if options.sensor is None:
        plan = _with_named_sensor(plan, body, candidates)
    candidates = [column for column in candidates if not plan.roles[column]]
    moments = _moments(plan, body)
    if count_distinct(moments) > 0.8 * len(body):
        return plan

    def parts_them(*columns: int) -> bool:
        return count_distinct(combined(moments, *map(body.codes, columns))) > 0.98 * len(body)

    if any(map(parts_them, plan.having("label"))):
        return replace(plan, label_parts_ids=not options.in_stretches or bool(plan.having("id")))
    keys = [[column] for column in candidates if parts_them(column)]
    pairs = combinations(candidates + plan.having("label"), 2)
    keys = keys or [list(pair) for pair in pairs if parts_them(*pair)]
    is_label = len(keys) == 1 and len(keys[0]) == 1 and body.has_words(keys[0][0])
    if not keys or (is_label and options.in_stretches and not plan.having("label", "id")):
        return plan  # `stretches` has the last word

    cause = (
        f"A series has the same times more than once, for each entry of {plan.titles(keys[0])}. "
        "Does that tell series apart (id), or the channels of one (sensor)?"
    )
    stands_still = count_runs(moments) < 0.8 * len(body)
    coarse = [Answer("time", False)] if stands_still and not body.has_words(keys[0][0]) else []
    raise plan.question(cause, _answers_for(plan, body, keys) + coarse)


def _discrete_columns(plan: Plan, body: Body) -> list[int]:
    """The undecided ones that hold words or whole numbers, and repeat them. The fewest first."""

    def is_discrete(column: int) -> bool:
        return body.has_words(column) or not (body.numbers(column)[:_FIRST_ROWS] % 1).any()

    counts = {
        each: count_distinct(body.codes(each)) for each in filter(is_discrete, plan.undecided())
    }
    repeating = [column for column, count in counts.items() if 1 < count <= len(body) / 2]
    return sorted(repeating, key=lambda each: (not body.has_words(each), counts[each]))[:_MOST_KEYS]


def _moments(plan: Plan, body: Body) -> np.ndarray:
    """One code for each time of each recording and sensor."""
    return combined(body.recordings(plan), *map(body.codes, plan.having("sensor", "date", "time")))


def _with_named_sensor(plan: Plan, body: Body, candidates: list[int]) -> Plan:
    """A column that is named for sensors, or names some, is that if their rows overlap in time."""
    if plan.having("label") and not (plan.having("id", "group") or plan.files):
        candidates = [each for each in candidates if _all_are_sensors(body, each)]
    for column in candidates:
        is_named = body.has_words(column) and plan.name(column) in SENSOR_NAMES
        if not is_named and not _all_are_sensors(body, column):
            continue
        recordings = body.recordings(plan)
        both = combined(recordings, body.codes(column))
        is_within = count_distinct(both) > count_distinct(recordings)
        alternates = count_runs(both) > max(len(body) / 20, 2 * count_distinct(both))
        if is_within and (alternates or count_distinct(_moments(plan, body)) < 0.8 * len(body)):
            return plan.with_role("sensor", [column])
    return plan


def _all_are_sensors(body: Body, column: int) -> bool:
    return body.has_words(column) and all(map(is_sensor, body.sample(column)))


def _answers_for(plan: Plan, body: Body, keys: list[list[int]]) -> list[Answer]:
    ids = [plan.keys(plan.having("id") + columns) for columns in keys]
    as_ids = [Answer("id", each if len(each) > 1 else each[0]) for each in ids]
    columns = [column for each in keys for column in each if not plan.roles[column]]
    as_sensors = [Answer("sensor", key) for key in plan.keys(dict.fromkeys(columns))]
    is_few = count_distinct(body.codes(keys[0][0])) <= 12
    has_one_value = len(plan.having("channel", "")) == 2
    if plan.having("id") and has_one_value and is_few:
        return as_sensors + as_ids
    return as_ids + as_sensors


def check_steady_columns(plan: Plan, body: Body, options: Options, has_label: bool) -> None:
    """Ask about numbers that describe series, as they would give the classes away as a channel."""
    if options.channels is not None or options.like:
        return
    undecided = plan.undecided()
    steady = _steady(body, undecided, _stretches(plan, body))
    has_key = bool(plan.having("id", "order") or plan.files)
    if not steady and not has_key and not (plan.having("time") and plan.header):
        steady = [each for each in _discrete_columns(plan, body) if _is_in_runs(body.codes(each))]
    if not steady or len(steady) == len(undecided) + len(plan.having("channel")):
        return

    column = steady[0]
    has_label = has_label or bool(plan.having("label", "target"))
    if np.nansum(body.numbers(column) % 1):
        roles = ["target", "group"]
    else:
        roles = ["group", "label", "target"] if has_label else ["label", "target", "group"]
    if not has_key:
        roles.insert(1, "id")
    is_label_guessed = options.label is None and not plan.files
    is_label_open = not has_label or (is_label_guessed and _is_unnamed(plan, "label"))
    roles = [
        role for role in roles if (is_label_open if role == "label" else not plan.having(role))
    ]
    answers = [
        *plan.answers(column, *roles),
        plan.answer_to_drop(steady, options),
        Answer("channels", plan.keys(plan.having("channel", ""))),
    ]
    cause = (
        f"The {plan.title(column)} stays the same along each series, so it may describe them. "
        "As a channel it could give their classes away. What is it?"
    )
    raise plan.question(cause, answers)


def _is_unnamed(plan: Plan, role: str) -> bool:
    return any(plan.name(column) not in NAMES[role] for column in plan.having(role))


def _stretches(plan: Plan, body: Body) -> np.ndarray:
    """One code for each run of a recording's rows that share a label."""
    recordings = body.recordings(plan)
    labels = [each for each in plan.having("label") if not (body.cells(each) == "").any()]
    order = np.argsort(recordings, kind="stable")
    in_order = combined(recordings, *map(body.codes, labels))[order]
    runs = np.r_[0, np.cumsum(np.diff(in_order) != 0)]
    return runs[np.argsort(order)]


def _steady(body: Body, columns: list[int], stretches: np.ndarray) -> list[int]:
    """Those columns that differ between the stretches, and within none."""
    if not 1 < count_distinct(stretches) < len(body) or not columns:
        return []

    def are_steady(columns: list[int], rows: slice) -> pd.Series:
        values = pd.DataFrame({column: body.numbers(column)[rows] for column in columns})
        grouped = values.groupby(stretches[rows])
        return ~(grouped.max() > grouped.min()).any()

    at_first = are_steady(columns, slice(_FIRST_ROWS))
    columns = at_first.index[at_first].tolist()
    if not columns:
        return []
    steady = are_steady(columns, slice(None))
    return [
        each for each in columns if steady[each] and pd.Series(body.numbers(each)).nunique() > 1
    ]


def _is_in_runs(codes: np.ndarray) -> bool:
    """Whether it holds each value for some rows, and never comes back to one."""
    return count_runs(codes) == count_distinct(codes) <= len(codes) / _LEAST_RUN
