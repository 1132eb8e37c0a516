"""The rules that give columns their roles in any layout: by option, and by name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import takewhile

from gak.datasets.readers.cells import are_text, are_whole, has_fractions, is_word
from gak.datasets.readers.names import (
    ALL_NAMES,
    ALSO_MEASUREMENTS,
    CALENDAR,
    INDEX_NAMES,
    NAMES,
    TAKE_NAMES,
    TOTAL,
    is_code,
    is_time_with_unit,
)
from gak.datasets.readers.options import NAMED_ROLES, Column, Options, as_list
from gak.datasets.readers.tables.plan import UNDECIDED, Plan
from gak.datasets.saving import SAVED_ROLES

SAMPLED_ROWS = 200  # that show whether a column is text


# By option


def from_options(plan: Plan, options: Options) -> Plan:
    """Give each column that an option picks that option's role."""
    for option, role, key in _picked(plan, options):
        found = plan.find(key)
        if len(found) == 1 and role == "id" and _describes_too(plan, options, found[0]):
            is_label = plan.roles[found[0]] == "label" or plan.name(found[0]) in NAMES["label"]
            plan = replace(plan, label_parts_ids=plan.label_parts_ids or is_label)
        elif len(found) == 1 and plan.roles[found[0]] in (UNDECIDED, role):
            plan = plan.with_role(role, found)
        elif not found and options.is_to_label and option in ("drop", "group"):
            continue  # new series need not have those
        else:
            cause = f"{option}={key!r} does not pick out one column that has no other role."
            names = [plan.written(column) for column in plan.undecided()]
            near = get_close_matches(str(key), names) if plan.header else []
            cause += f" The table has {plan.titles(range(len(plan.roles)))}."
            raise plan.ask(cause, option, [*near, False] if option in NAMED_ROLES else [])
    return plan


def _describes_too(plan: Plan, options: Options, column: int) -> bool:
    """Of an id's several columns, one may be the group or the label, and then stays that."""
    if len(list(_each_key(plan, options.id))) < 2:
        return False
    return any(
        plan.roles[column] == role
        or (getattr(options, role) is None and plan.name(column) in NAMES[role])
        for role in ("group", "label")
    )


def _picked(plan: Plan, options: Options) -> list[tuple[str, str, Column]]:
    """(option, role, key) for each column that the options pick."""
    picked = [(role, role, getattr(options, role)) for role in NAMED_ROLES if role != "id"]
    for option, role in (("id", "id"), ("drop", "left out"), ("channels", "channel")):
        picked += [(option, role, key) for key in _each_key(plan, getattr(options, option))]
    return [each for each in picked if each[2] is not None and each[2] is not False]


def _each_key(plan: Plan, keys: object) -> Iterator[Column]:
    """A text with commas lists several columns, as does a list that a message has printed."""
    for key in as_list(keys):
        if isinstance(key, str) and not plan.find(key):
            listed = re.split(r"['\"]?\s*,\s*['\"]?", key.strip("[]'\""))
            yield from filter(None, listed) if "," in key or key[:1] == "[" else [key]
        else:
            yield key


# By name


def from_names(plan: Plan, options: Options) -> Plan:
    """Give the roles that the options leave open to the columns that are named for them."""
    if plan.is_saved:
        plan = _from_saved_names(plan, options)
    if options.time is None:
        plan = plan.with_role("time", _named_as_time(plan)[:1])
    if options.time is not False:
        plan = _with_calendar(plan)
    if options.shape == "columns":
        return plan
    if options.label is None:
        plan = plan.with_role("label", plan.named(NAMES["label"]))
    if options.group is None and not plan.having("group"):
        groups = [each for each in plan.named(NAMES["group"]) if not _is_measured(plan, each)]
        plan = plan.with_role("group", groups[:1])
    if options.id is None:
        named = plan.named(NAMES["id"])
        if len(named) > 1:
            keys = plan.keys(named)
            raise plan.ask(f"The id could be any of {plan.titles(named)}.", "id", [*keys, keys])
        takes = [each for each in plan.named(TAKE_NAMES) if not has_fractions(plan.cells(each))]
        plan = plan.with_role("id", named or takes)
    return plan


def _named_as_time(plan: Plan) -> list[int]:
    """The surest name first, and then the column that moves most often."""
    named = plan.named(NAMES["time"] | {"timepoints"})
    named += [each for each in plan.undecided() if is_time_with_unit(plan.written(each))]

    def rank(column: int) -> tuple[bool, int]:
        return plan.name(column) in ALSO_MEASUREMENTS, -len(set(plan.cells(column)))

    return sorted(named, key=rank)


def _with_calendar(plan: Plan) -> Plan:
    """Columns year, month and so on make the time together, if there is no other."""
    columns = {plan.name(column): column for column in plan.having(UNDECIDED, "time")}
    parts = [columns[name] for name in takewhile(columns.__contains__, CALENDAR)]
    if len(parts) < 2 or not set(plan.having("time")) <= set(parts):
        return plan
    if any(is_word(cell) for column in parts for cell in plan.cells(column)):
        return plan
    return plan.with_role("date", parts[:-1]).with_role("time", parts[-1:])


def _is_measured(plan: Plan, column: int) -> bool:
    """Whether its numbers change all along one clock, as the load of a processor's `user` does."""
    cells = plan.cells(column)
    if are_text(cells) or plan.name(column) not in ALSO_MEASUREMENTS:
        return False
    has_one_clock = any(not plan.repeats(each) for each in plan.having("time"))
    n_changes = sum(map(str.__ne__, cells, cells[1:]))
    return has_fractions(cells) or (has_one_clock and n_changes > max(2, len(cells) / 2))


def _from_saved_names(plan: Plan, options: Options) -> Plan:
    for name, role in SAVED_ROLES.items():
        if name not in plan.header:
            continue
        column = plan.header.index(name)
        if plan.roles[column]:
            continue
        if role == "order":
            is_wanted = options.id in (None, "id")
        else:
            is_wanted = getattr(options, role, None) is None
        plan = plan.with_role(role if is_wanted else "left out", [column])
    values = [column for column in plan.undecided() if plan.stems[column] == "channel#"]
    return plan.with_role("channel", values if options.channels is None else [])


def leave_out_by_name(plan: Plan) -> Plan:
    """Leave out row numbers, totals, and what is named for a role that it did not get.

    Other names for a time stay until their cells are known, as one may be the better clock.
    """
    plan = leave_out_rivals(plan, ALL_NAMES - NAMES["time"])
    unnamed = plan.named(INDEX_NAMES)
    plan = plan.leaving_out([column for column in unnamed if column == 0], "row numbers")
    totals = [each for each in plan.undecided() if TOTAL.fullmatch(plan.written(each))]
    are_sums = plan.layout != "long" and len(plan.undecided()) > len(totals) + 1
    return plan.leaving_out(totals if are_sums else [], "totals")


def leave_out_codes(plan: Plan) -> Plan:
    """Whole numbers that are named as ids or, beside a time, as parts of the calendar."""
    calendar = {*CALENDAR, "weekday", "dayofweek", "week"} if plan.having("time") else set()
    codes = [
        column
        for column in plan.undecided()
        if is_code(plan.written(column)) or plan.name(column) in calendar
        if are_whole(plan.cells(column))
    ]
    is_all = len(codes) == len(plan.having(UNDECIDED, "channel"))
    return plan if is_all else plan.leaving_out(codes, "by its name, no values")


def leave_out_rivals(plan: Plan, names: set[str]) -> Plan:
    return plan.leaving_out(plan.named(names - ALSO_MEASUREMENTS), "by its name, no values")
