"""The time of each row of a table, from the one or several columns that hold it."""

import pandas as pd

from gak.datasets.errors import DataError
from gak.datasets.readers.names import CALENDAR, unit_in
from gak.datasets.readers.options import Options
from gak.datasets.readers.stamps import Hints, Stamps, read_stamps
from gak.datasets.readers.tables.body import Body, are_missing
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.timing.units import DATES, NUMBERS, SECONDS


def stamps_of(body: Body, plan: Plan, options: Options) -> Stamps:
    """The rows' times, in a table that has them."""
    (time,) = plan.having("time")
    column = body.texts[time]
    is_blank = are_missing(column)
    if is_blank.any():
        raise DataError(f"There is no time in {plan.place(body.lines[is_blank.argmax()])}.")
    if plan.name(time) in CALENDAR and "year" in map(plan.name, plan.having("date")):
        return _of_calendar(body, plan)
    unit = unit_in(plan.written(time))
    for date in plan.having("date"):
        days = body.cells(date).astype(str).str.removesuffix(" 00:00:00")  # as a workbook has them
        if unit and not body.has_words(time):  # such as the hour of the day
            stamps = read_stamps(days, body.recordings(plan), _hints(plan, options, None))
            return stamps._replace(times=stamps.times + unit * body.numbers(time))
        column = days + " " + body.cells(time).astype(str)
    for clock in plan.having("clock"):
        unit = {SECONDS: 1, NUMBERS: 0, DATES: None}.get(body.texts[clock][0])
    stamps = read_stamps(column, body.recordings(plan), _hints(plan, options, unit))
    return stamps._replace(clock=SECONDS) if unit and plan.having("clock") else stamps


def _of_calendar(body: Body, plan: Plan) -> Stamps:
    parts = {plan.name(column): body.numbers(column) for column in plan.having("date", "time")}
    dates = pd.to_datetime(pd.DataFrame({"day": 1} | parts), errors="coerce")
    if dates.hasnans:
        place = plan.place(body.lines[dates.isna().argmax()])
        raise DataError(f"The date in {place} is not in the calendar.")
    return read_stamps(dates, body.recordings(plan), Hints())


def _hints(plan: Plan, options: Options, unit: float | None) -> Hints:
    usual_order = options.like.date_order if options.like else None
    return Hints(plan.usual_mark, unit, options.date_order, usual_order)
