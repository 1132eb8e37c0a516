"""Which column is the time. Any other clock or counter is left out."""

from itertools import pairwise

import numpy as np

from gak.datasets.errors import Answer
from gak.datasets.readers.cells import natural_order
from gak.datasets.readers.names import ALSO_MEASUREMENTS, speaks_of_time, unit_in
from gak.datasets.readers.options import Options
from gak.datasets.readers.stamps import recurs
from gak.datasets.readers.tables import clocks
from gak.datasets.readers.tables.body import Body, combined, count_distinct, count_runs
from gak.datasets.readers.tables.clocks import CLOCK, COUNTER, MEASUREMENT, UNSURE
from gak.datasets.readers.tables.plan import UNDECIDED, Plan
from gak.datasets.readers.tables.row_stamps import stamps_of
from gak.datasets.timing.units import DAY, HOUR

_FIRST_ROWS = 200
_MOST_WORDS = 3  # columns that are tried


def find_time(plan: Plan, body: Body, options: Options) -> Plan:
    """The plan with the best clock as the time, unless an option or a name has given one."""
    owners = body.recordings(plan)
    if options.time is None:
        plan = _without_false_time(plan, body, owners)
    dates = [column for column in _open(plan, body) if holds_dates(body, column)]
    if _open(plan, body) and options.time is not False and not plan.having("date"):
        plan = _with_dates(plan, body, options, dates, owners)
    others = [column for column in dates if not plan.roles[column]]
    plan = plan.leaving_out(others, "dates that are not the time")

    owners = _owners_of_clocks(plan, body, owners)
    if options.time is None and _open(plan, body) and _lacks_time(plan, body, owners):
        plan = _with_best_clock(plan, body, owners)
    return plan


def without_other_clocks(plan: Plan, body: Body, options: Options) -> Plan:
    """This waits for the ids, as numbered series whose rows take turns look like a counter."""
    owners = _owners_of_clocks(plan, body, body.recordings(plan))
    columns = plan.undecided() if _is_shuffled(plan) else _open(plan, body)
    columns = [column for column in columns if not body.has_words(column)]
    times = stamps_of(body, plan, options).times if columns and plan.having("time") else None

    def is_clock(column: int) -> bool:
        values = body.numbers(column)
        alone = clocks.rise_of(values, owners, plan.written(column))
        if times is None or alone == COUNTER:
            return alone in (CLOCK, COUNTER)
        return clocks.rise_of(values, owners, plan.written(column), times) in (CLOCK, COUNTER)

    others = list(filter(is_clock, columns))
    if not _leaves_values(plan, body, others):
        return plan
    return plan.leaving_out(others, "a clock or a counter")


def _is_shuffled(plan: Plan) -> bool:
    """Whether the first rows' times go back and forth, so that no other clock shows in them."""
    cells = [cell for column in plan.having("time") for cell in plan.cells(column, _FIRST_ROWS)]
    falls = sum(later < earlier for earlier, later in pairwise(map(natural_order, cells)))
    return len(cells) / 4 < falls < len(cells) * 3 / 4


def holds_dates(body: Body, column: int) -> bool:
    return body.texts[column].dtype.kind in "mM" or clocks.are_dates(body.sample(column))


def _open(plan: Plan, body: Body) -> list[int]:
    """The undecided columns whose first rows did not show them to be values."""
    return [column for column in plan.undecided() if column in body.texts]


def _rises(plan: Plan, body: Body, owners: np.ndarray) -> dict[int, str]:
    """What each of the undecided columns is that may be a clock or a counter."""
    return {
        column: clocks.rise_of(body.numbers(column), owners, plan.written(column))
        for column in _open(plan, body)
        if not body.has_words(column)
    }


def _owners_of_clocks(plan: Plan, body: Body, owners: np.ndarray) -> np.ndarray:
    """Where the rows of series or sensors are mixed, a clock shows only once a word parts them."""
    sensors = plan.having("sensor")
    if plan.having("time"):
        return combined(owners, body.codes(sensors[0])) if sensors else owners
    words = sensors + [each for each in _open(plan, body) if body.has_words(each)]
    for columns in ([], *([each] for each in words[:_MOST_WORDS]), words[:_MOST_WORDS]):
        parted = combined(owners, *map(body.codes, columns))
        if {CLOCK, COUNTER} & set(_rises(plan, body, parted).values()):
            return parted
    return owners


def _leaves_values(plan: Plan, body: Body, columns: list[int]) -> bool:
    """Whether some values remain without the columns. If none do, straight lines are the data."""
    others = set(plan.having("channel", UNDECIDED)) - set(columns)
    return not all(map(body.has_words, others))


def _lacks_time(plan: Plan, body: Body, owners: np.ndarray) -> bool:
    """Whether there is no time, or only one that stands still from most rows to the next."""
    times = plan.having("date", "time")
    return not times or count_runs(combined(owners, *map(body.codes, times))) < len(body) / 2


def _without_false_time(plan: Plan, body: Body, owners: np.ndarray) -> Plan:
    """A column T that goes up and down may be a temperature."""
    times = [column for column in plan.having("time") if plan.name(column) in ALSO_MEASUREMENTS]
    if not times or body.has_words(times[0]) or body.texts[times[0]].dtype.kind in "mM":
        return plan
    values = body.numbers(times[0])
    order = np.argsort(owners, kind="stable")
    steps = np.diff(values[order])[np.diff(owners[order]) == 0]
    turns = min(np.sum(steps < 0), np.sum(steps > 0))
    is_shared = count_distinct(body.codes(times[0])) <= len(body) / 2
    is_once_each = count_distinct(combined(owners, body.codes(times[0]))) == len(body)
    is_shuffled = (is_shared and is_once_each) or clocks.is_even_once_sorted(values, owners)
    if turns > max(1, len(steps) / 5) and not is_shuffled:
        return plan.with_role(UNDECIDED, times)
    others = [each for each, rise in _rises(plan, body, owners).items() if rise in (CLOCK, COUNTER)]
    if others and not is_shuffled and clocks.rise_of(values, owners, "") == MEASUREMENT:
        cause = f"The {plan.title(times[0])} may be a measurement, as another column is a clock."
        raise plan.ask(cause, "time", plan.keys(others[:1] + times))
    return plan


def _with_dates(
    plan: Plan, body: Body, options: Options, dates: list[int], owners: np.ndarray
) -> Plan:
    """The finest dates are the time. A column of days is joined to one of a clock's times."""
    named = plan.having("time")
    stamps = named + dates
    hours = [each for each in stamps if _has_only_hours(body, each)]
    days = [each for each in stamps if each not in hours and _has_only_days(body, each)]
    hours += [each for each in named + _open(plan, body) if _counts_a_day(plan, body, each)]
    if options.time is not None:
        hours = [column for column in hours if column in named]
    if hours and days and set(named) <= {hours[0], days[0]}:
        return plan.with_role("date", days[:1]).with_role("time", hours[:1])

    counts = {each: count_distinct(combined(owners, body.codes(each))) for each in stamps}
    finest = max(counts, key=counts.__getitem__, default=None)
    is_open = options.time is None and _lacks_time(plan, body, owners)
    if is_open and finest in dates and counts[finest] > count_distinct(owners):
        return _replacing_time(plan, finest)
    return plan


def _counts_a_day(plan: Plan, body: Body, column: int) -> bool:
    """Whether it is such as the hour of the day, to judge by its unit and its range."""
    unit = unit_in(plan.written(column))
    if unit not in (60, HOUR) or body.has_words(column) or holds_dates(body, column):
        return False
    values = body.numbers(column)
    is_clock = clocks.rise_of(values, body.recordings(plan), plan.written(column)) == CLOCK
    return is_clock and values.min() >= 0 and values.max() * unit <= DAY + HOUR


def _has_only_hours(body: Body, column: int) -> bool:
    return all(":" in cell and recurs(cell) for cell in body.sample(column))


def _has_only_days(body: Body, column: int) -> bool:
    cells = [cell.removesuffix(" 00:00:00") for cell in body.sample(column)]
    return holds_dates(body, column) and not any(":" in cell for cell in cells)


def _replacing_time(plan: Plan, column: int) -> Plan:
    plan = plan.leaving_out(plan.having("date", "time"), "a coarser clock")
    return plan.with_role("time", [column])


def _with_best_clock(plan: Plan, body: Body, owners: np.ndarray) -> Plan:
    """One that has a unit is best, and a mere counter is the last resort."""
    rises = _rises(plan, body, owners)

    def is_named(column: int) -> bool:
        return speaks_of_time(plan.written(column))

    def rank(column: int) -> tuple[bool, ...]:
        is_fine = count_runs(combined(owners, body.codes(column))) >= len(body) / 2
        has_unit = unit_in(plan.written(column)) is not None
        return rises[column] == CLOCK, is_fine, has_unit, is_named(column)

    found = [column for column, rise in rises.items() if rise == CLOCK]
    if not plan.having("time"):
        counters = [column for column, rise in rises.items() if rise == COUNTER]
        found += [column for column in counters if _counts_points(body, column, owners)]
    best = max(found, key=rank, default=None)
    if best is not None and _leaves_values(plan, body, [best] if is_named(best) else found):
        return _replacing_time(plan, best) if rank(best)[1] or not plan.having("time") else plan

    unsure = [column for column, rise in rises.items() if rise == UNSURE]
    if unsure and not plan.having("time") and _leaves_values(plan, body, unsure):
        cause = f"The {plan.title(unsure[0])} only rises. Is it the time, or a measurement?"
        raise plan.ask(cause, "time", [*plan.keys(unsure), False])
    return plan


def _counts_points(body: Body, column: int, owners: np.ndarray) -> bool:
    """Whether a counter can be the time, unlike one that wraps around or numbers the rows."""
    values = body.numbers(column)
    numbers_rows = (np.diff(values)[np.diff(body.files) == 0] == 1).all()
    has_several = count_distinct(owners) > len(body.own_files)
    wraps = any(clocks.wraps_around(values[owners == owner]) for owner in set(owners[[0, -1]]))
    return not wraps and not (numbers_rows and has_several)


def check_order(plan: Plan, body: Body, options: Options) -> None:
    """Without a time the rows are taken to be in order, unless something speaks against it."""
    if options.time is not None or plan.having("time"):
        return
    owners = body.recordings(plan)
    values = [column for column in plan.undecided() if not body.has_words(column)]
    if len(values) < 2 or plan.files or options.in_stretches or options.like:
        return
    named = [
        column
        for column in values
        if plan.name(column) in ALSO_MEASUREMENTS or speaks_of_time(plan.written(column))
    ]
    if named:
        cause = f"The {plan.title(named[0])} goes up and down. Is it a measurement, or the time?"
        raise plan.ask(cause, "time", [False, *plan.keys(named)])
    is_mixed = count_runs(owners) > 2 * count_distinct(owners)
    if is_mixed and (np.diff(owners) % count_distinct(owners) != 1).mean() > 0.5:
        cause = "The series' rows are mixed, and no column is a clock. Are they in order?"
        raise plan.question(cause, [Answer("time", key) for key in [False, *plan.keys(values)]])
