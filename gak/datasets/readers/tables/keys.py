"""Which columns of a long table tell its series and their sensors apart."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from gak.datasets.errors import Answer
from gak.datasets.readers.names import SENSOR_NAMES, is_sensor
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.body import Body, combined, count_distinct, count_runs, is_within
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.row_stamps import stamps_of
from gak.datasets.timing.spacing import long_gaps, usual_spacing

_MOST_KEYS = 6  # columns that are tried
_FIRST_ROWS = 1000  # that show whether numbers are whole


def without_row_ids(plan: Plan, body: Body, options: Options) -> Plan:
    """A database gives each row an id, which is not that of a series."""
    if plan.layout != "long" or options.id is not None or plan.is_saved or len(body) < 3:
        return plan
    ids = [each for each in plan.having("id") if count_distinct(body.codes(each)) == len(body)]
    return plan.leaving_out(ids, "row numbers")


def find_keys(plan: Plan, body: Body, options: Options) -> Plan:
    """The plan with the sensor and the id, where the cells show one that no name has given."""
    candidates = discrete_columns(plan, body)
    if options.sensor is None:
        plan = _with_named_sensor(plan, body, candidates)
    candidates = [column for column in candidates if not plan.roles[column]]
    labels = [] if plan.is_saved else plan.having("label")
    if (candidates or labels) and _repeats_times(plan, body):
        plan = _explain_repeats(plan, body, options, candidates)
    lacks_id = options.id is None and not plan.having("id", "order") and not plan.files
    return _with_id(plan, body, options, candidates) if lacks_id and candidates else plan


def _with_id(plan: Plan, body: Body, options: Options, candidates: list[int]) -> Plan:
    """A column that parts a recording more finely than its labels may name series within it.

    It does if the clock jumps wherever that column changes.
    """
    recordings = body.recordings(plan)
    labels = plan.having("label") or list(filter(body.has_words, candidates))

    def n_parts(*columns: int) -> int:
        return count_distinct(combined(recordings, *map(body.codes, columns)))

    def is_finer(column: int) -> bool:
        if not body.has_words(column) and count_runs(body.codes(column)) > len(body) / 4:
            return False  # it is measured
        others = [each for each in labels if each != column and n_parts(each) > n_parts()]
        return any(n_parts(column, each) == n_parts(column) > n_parts(each) for each in others)

    finer = sorted(filter(is_finer, candidates), key=n_parts, reverse=True)
    if not finer:
        return plan
    parts = combined(recordings, body.codes(finer[0]))
    has_own_spans = plan.having("time") and is_within(time_spans(plan, body, options), parts)
    if has_own_spans and body.has_words(finer[0]):
        return plan.with_role("id", finer[:1])
    if options.in_stretches:
        return plan
    cause = f"The {plan.title(finer[0])} parts the rows more finely than the labels. Is it the id?"
    raise plan.ask(cause, "id", [*plan.keys(finer), False])


def time_spans(plan: Plan, body: Body, options: Options) -> np.ndarray:
    """One code for the rows of a recording between two long gaps in its time."""
    stamps = stamps_of(body, plan, options)
    recordings = body.recordings(plan)
    order = np.lexsort((stamps.times, recordings))
    times = stamps.times[order]
    spacing = usual_spacing([times], stamps.clock) or 1
    begins = long_gaps(times, spacing, stamps.clock) | (np.diff(recordings[order]) != 0)
    return np.r_[0, np.cumsum(begins)][np.argsort(order)]


def _explain_repeats(plan: Plan, body: Body, options: Options, candidates: list[int]) -> Plan:
    """Where a recording has its times more than once, find the column that says why."""
    moments = _moments(plan, body)

    def parts_them(*columns: int) -> bool:
        return count_distinct(combined(moments, *map(body.codes, columns))) > 0.98 * len(body)

    if any(map(parts_them, plan.having("label"))):
        return replace(plan, label_parts_ids=not options.in_stretches or bool(plan.having("id")))
    keys = [[column] for column in candidates if parts_them(column)]
    keys = [each for each in keys if body.has_words(each[0])] or keys
    pairs = combinations(candidates + plan.having("label"), 2)
    keys = keys or [list(pair) for pair in pairs if parts_them(*pair)]
    is_label = len(keys) == 1 and len(keys[0]) == 1 and body.has_words(keys[0][0])
    if not keys or (is_label and options.in_stretches and not plan.having("label", "id")):
        return plan  # `segments` has the last word

    cause = (
        f"The same times come more than once, and {plan.titles(keys[0])} may say why. "
        "What does it tell apart?"
    )
    stands_still = count_runs(moments) < 0.8 * len(body)
    coarse = [Answer("time", False)] if stands_still and not body.has_words(keys[0][0]) else []
    raise plan.question(cause, _answers_for(plan, body, keys) + coarse)


def discrete_columns(plan: Plan, body: Body) -> list[int]:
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


def _repeats_times(plan: Plan, body: Body) -> bool:
    """Whether that is commoner than a sensor's own slips would make it."""
    return bool(plan.having("time")) and count_distinct(_moments(plan, body)) < 0.8 * len(body)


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
        changes = count_distinct(both) > count_distinct(recordings)
        alternates = count_runs(both) > max(len(body) / 20, 2 * count_distinct(both))
        if changes and (alternates or _repeats_times(plan, body)):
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
