"""The rules that give columns their roles in any layout: by option, by name, and by content."""

import re
from collections.abc import Iterator

from gak.datasets.errors import DataError
from gak.datasets.readers.cells import are_text, are_whole
from gak.datasets.readers.names import (
    ALL_NAMES,
    ALSO_MEASUREMENTS,
    INDEX_NAMES,
    NAMES,
    is_time_with_unit,
)
from gak.datasets.readers.options import NAMED_ROLES, Column, Options, as_list
from gak.datasets.readers.stamps import recurs
from gak.datasets.readers.tables.plan import UNDECIDED, Plan
from gak.datasets.saving import SAVED_ROLES

SAMPLED_ROWS = 200  # that show whether a column is text
_DRESSED_NUMBER = re.compile(r"\W*+\d[\d.,'\s]*+\D{0,4}")  # such as $12, (3.4) or 1,200.5


# By option


def from_options(plan: Plan, options: Options) -> Plan:
    """Give each column that an option picks that option's role."""
    for option, role, key in _picked(plan, options):
        found = plan.find(key)
        if len(found) == 1 and plan.roles[found[0]] in (UNDECIDED, role):
            plan = plan.with_role(role, found)
        elif not found and options.is_to_label and option in ("drop", "group"):
            continue  # new series need not have those
        else:
            cause = f"{option}={key!r} does not pick out one column that has no other role."
            raise plan.ask(cause, option, [*plan.keys(plan.undecided()), False])
    return plan


def _picked(plan: Plan, options: Options) -> list[tuple[str, str, Column]]:
    """(option, role, key) for each column that the options pick."""
    picked = [(role, role, getattr(options, role)) for role in NAMED_ROLES]
    picked += [("drop", "left out", key) for key in _each_key(plan, options.drop)]
    picked += [("channels", "channel", key) for key in _each_key(plan, options.channels)]
    return [each for each in picked if each[2] is not None and each[2] is not False]


def _each_key(plan: Plan, keys: object) -> Iterator[Column]:
    """A text with commas lists several columns, unless one column has that name."""
    for key in as_list(keys):
        if isinstance(key, str) and not plan.find(key):
            yield from key.split(",")
        else:
            yield key


# By name


def from_names(plan: Plan, options: Options) -> Plan:
    """Give the roles that the options leave open to the columns that are named for them."""
    if plan.is_saved:
        plan = _from_saved_names(plan, options)
    if options.time is not False and _has_clock_times(plan):
        plan = plan.with_role("date", plan.named({"date"})[:1])
    for role in ["time"] if options.shape == "columns" else NAMES:
        if getattr(options, role) is None:
            plan = plan.with_role(role, plan.named(NAMES[role]))

    if options.time is None and not plan.having("time") and plan.header:
        with_unit = [each for each in plan.undecided() if is_time_with_unit(plan.header[each])]
        plan = plan.with_role("time", with_unit)

    # aeon's and sktime's index. These words are common, so they count only where they are needed.
    if options.time is None and not plan.having("time"):
        plan = plan.with_role("time", plan.named({"timepoint", "timepoints"}))
    lacks_id = options.id is None and not plan.having("id")
    if lacks_id and plan.having("time") and options.shape in (None, "long"):
        plan = plan.with_role("id", plan.named({"instances", "case"}))
    return plan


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
    return plan


def _has_clock_times(plan: Plan) -> bool:
    """Whether the times are those of a clock, without a date."""
    stamps = [plan.cells(column, 1)[0] for column in plan.named({"time"}) + plan.having("time")]
    return any(":" in stamp and recurs(stamp) for stamp in stamps)


def leave_out_by_name(plan: Plan) -> Plan:
    """Leave out row numbers, and the columns that are named for a role which they did not get."""
    plan = plan.with_role("left out", plan.named(ALL_NAMES - ALSO_MEASUREMENTS))
    unnamed = plan.named(INDEX_NAMES)
    first_or_empty = [column for column in unnamed if column == 0 or not any(plan.cells(column))]
    return plan.with_role("left out", first_or_empty)


# By content


def from_texts(plan: Plan, options: Options, numeric: frozenset[int]) -> Plan:
    """One column of text is the label. Others are remarks, or values that cannot be read.

    The `numeric` columns are known to hold no text.
    """
    untyped = [column for column in plan.undecided() if column not in numeric]
    texts = [column for column in untyped if are_text(plan.cells(column, SAMPLED_ROWS))]
    lacks_label = options.label is None and not plan.having("label")
    if texts and lacks_label and plan.layout != "columns":
        plan = _label_or_id(plan, options, texts)
    others = [column for column in texts if not plan.roles[column]]
    if plan.layout != "wide" and options.channels is None:
        _check_for_switches(plan, options, others)
    return plan.with_role("left out", _remarks(plan, others))


def _label_or_id(plan: Plan, options: Options, texts: list[int]) -> Plan:
    """The label is best a column that repeats. In new series, it must name a known class."""
    candidates = [column for column in texts if plan.repeats(column)] or texts
    first = candidates[0]
    classes = set(options.classes or ())

    lacks_id = plan.layout == "wide" and options.id is None and not plan.having("id")
    is_no_label = plan.having("target") or (classes and classes.isdisjoint(plan.cells(first)))
    if lacks_id and is_no_label and not plan.repeats(first):
        return plan.with_role("id", [first])
    if plan.having("target"):
        return plan
    if classes:
        candidates = [column for column in candidates if _names_a_class(plan, column, classes)]
    return plan.with_role("label", candidates)


def _names_a_class(plan: Plan, column: int, classes: set[str]) -> bool:
    folded = {name.casefold() for name in classes}
    return any(cell.casefold() in folded for cell in plan.cells(column))


def _check_for_switches(plan: Plan, options: Options, texts: list[int]) -> None:
    """True and false that change within a series are a channel, which must not be lost."""
    for column in texts:
        cells = [cell.lower() for cell in plan.cells(column)]
        if set(cells) != {"true", "false"}:
            continue
        ids = plan.ids()
        if len(set(zip(ids, cells, strict=True))) > len(set(ids)):
            cause = (
                f"The {plan.title(column)} holds true and false. "
                "Write them as 1 and 0, or leave it out."
            )
            raise plan.ask(cause, "drop", [as_list(options.drop) + plan.keys([column])])


def _remarks(plan: Plan, texts: list[int]) -> list[int]:
    """Those columns of text that stand apart from the values, and hold nothing like a number."""
    if plan.header:
        stem = plan.step_stem()
        apart = [column for column in texts if not stem or plan.stems[column] != stem]
    else:
        undecided = plan.undecided()
        apart = [column for column in texts if column in undecided[:2] + undecided[-1:]]
    return [each for each in apart if not any(map(_DRESSED_NUMBER.fullmatch, plan.cells(each)))]


def rest_as_channels(plan: Plan, options: Options) -> Plan:
    """The columns that have no role by now are the values, unless the options list those."""
    plan = plan.with_role("channel" if options.channels is None else "left out", plan.undecided())
    if plan.having("channel"):
        return plan
    labels = plan.having("label")
    if labels and options.label is None:
        cause = f"There are no values, unless {plan.title(labels[0])} holds them."
        raise plan.ask(cause, "label", [False])
    raise DataError("There is no column of values.", plan=plan)


def tell_target_from_label(plan: Plan, options: Options) -> Plan:
    """A column named target holds classes, unless it has fractions that hardly repeat."""
    labels = plan.having("label")
    is_open = options.label is None and options.target is None
    if not (is_open and labels and plan.header and plan.names[labels[0]] == "target"):
        return plan
    cells = plan.cells(labels[0])
    n_series = len(set(plan.ids())) if plan.having("id") else len(cells)
    hardly_repeats = len(set(cells)) > max(3, n_series / 2)
    has_fractions = not are_text(cells) and not are_whole([cell for cell in cells if cell])
    return plan.with_role("target", labels) if hardly_repeats and has_fractions else plan
