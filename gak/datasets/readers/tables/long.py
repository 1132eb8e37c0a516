"""The rules for a table with a time point to a row: the layouts "long" and "columns"."""

from itertools import groupby

from gak.datasets.errors import DataError
from gak.datasets.readers.cells import as_number, counts_rows
from gak.datasets.readers.names import ALSO_MEASUREMENTS, INDEX_NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.plan import UNDECIDED, Plan


def check_keys(plan: Plan, options: Options, is_recording: bool) -> None:
    """Ask for the id and the time, where the table needs them and names none."""
    if plan.layout == "columns" and plan.having("label", "id", "target", "group"):
        raise DataError(
            "A label, id, target or group column does not apply "
            "to a table with a series to a column.",
            plan=plan,
        )
    if is_recording or _is_one_recording(plan):
        return
    if plan.layout == "long" and options.id is None and not plan.having("id"):
        raise _question_of_id(plan, options)
    if options.time is None and not plan.having("time"):
        cause = (
            "No column is named time. Say which orders the points, or that the rows are in order."
        )
        raise plan.ask(cause, "time", [*plan.keys(_values(plan)), False])


def _is_one_recording(plan: Plan) -> bool:
    """Whether labelled rows follow one clock, and no column stays put as an id would."""
    times = plan.having("time")
    if not (times and plan.having("label")) or plan.repeats(times[0]):
        return False
    return all(2 * len(list(groupby(plan.cells(each)))) > len(plan.head) for each in _values(plan))


def _question_of_id(plan: Plan, options: Options) -> DataError:
    values = _values(plan)
    could_have_id = any(map(plan.repeats, plan.having("time", UNDECIDED)))
    if options.layout is None and len(values) > 1 and not could_have_id:
        cause = (
            "No column is named id. "
            "The rows could be one series (long, id=False), or each column a series."
        )
        return plan.ask(cause, "layout", ["long", "columns"])

    def unlikeliness(column: int) -> tuple[bool, int]:
        return _repeats_a_time(plan, column), len(set(plan.cells(column)))

    cause = (
        "No column is named id. Say which tells the series apart, or that all rows are one series."
    )
    return plan.ask(cause, "id", [*plan.keys(sorted(values, key=unlikeliness)), False])


def _repeats_a_time(plan: Plan, column: int) -> bool:
    """Whether a series would have some time twice, if this column were the id."""
    times = [plan.cells(each) for each in plan.having("date", "time")]
    keys = set(zip(plan.cells(column), *times, strict=True))
    return bool(times) and len(keys) < len(plan.head)


def without_row_numbers(plan: Plan, options: Options) -> Plan:
    """Leave out a first column that counts the rows through several series."""
    is_open = options.drop is None and 0 in _values(plan)[:-1]
    if is_open and len(set(plan.ids())) > 1 and counts_rows(plan.cells(0), least=10):
        return plan.with_role("left out", [0])
    return plan


def check_time(plan: Plan, options: Options) -> None:
    """Ask whether a time with a name such as T is one, if another column counts the points."""
    times = plan.having("time")
    if options.time is not None or not times or plan.names[times[0]] not in ALSO_MEASUREMENTS:
        return
    ids = plan.ids()

    def of_first_series(column: int) -> list[str]:
        return [cell for cell, id in zip(plan.cells(column), ids, strict=True) if id == ids[0]]

    numbers = [as_number(cell) or 0 for cell in of_first_series(times[0])]
    if numbers == sorted(numbers):
        return
    counters = [each for each in _values(plan) if counts_rows(of_first_series(each), least=4)]
    if counters:
        cause = (
            f"The {plan.title(times[0])} may be a measurement, "
            f"as {plan.title(counters[0])} counts the points."
        )
        raise plan.ask(cause, "time", [*plan.keys(counters + times), False])


def _values(plan: Plan) -> list[int]:
    """The undecided columns, without the first that is named like row numbers."""
    index = plan.named(INDEX_NAMES)[:1]
    return [column for column in plan.undecided() if column not in index]
