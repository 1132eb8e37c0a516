"""Fills in a plan's layout and roles: from the options, then the names, then the cells. In doubt, it asks."""

import re
from collections import Counter
from dataclasses import replace

from gak.datasets.errors import DataError, ask
from gak.datasets.readers.cells import are_text, are_whole, as_number, counts_rows
from gak.datasets.readers.header import ALL_NAMES, INDEX_NAMES, NAMES
from gak.datasets.readers.like import follow_training
from gak.datasets.readers.options import NAMED_ROLES, SHAPES_OF_TABLE, Column, Options, as_list
from gak.datasets.readers.plan import STEP_NUMBER, Plan
from gak.datasets.readers.source import Source
from gak.datasets.readers.times import recurs
from gak.datasets.writing import GROUP_COLUMN, INDEX_COLUMN, TARGET_COLUMN

_ALSO_MEASUREMENTS = {"t", "ds", "step", "target"}
_UCR_FILE = r"(?i)_(train|test)\.(tsv|txt)$"
_DRESSED_NUMBER = re.compile(r"\W*+\d[\d.,'\s]*+\D{0,4}")  # such as $12, (3.4) or 1,200.5


def guess_roles(plan: Plan, source: Source, numeric: set[int]) -> None:
    """`numeric` are the columns that are known to hold no text."""
    if not plan.head:
        raise DataError("There are no rows of numbers.")
    options = source.options
    if options.like and options.like.layout:
        _give_named(plan, options, options.label)
        options = follow_training(plan, options, options.like)
        source = replace(source, options=options)
        if plan.is_ragged and plan.having("label") == [len(plan.roles) - 1]:
            options = replace(options, label=-1)
    _follow_options(plan, options, source.name)
    _follow_names(plan, options)
    plan.layout = options.shape or _layout(plan, source)
    if plan.layout != "wide":
        _check_keys(plan, source)
    elif options.time is not None and options.time is not False:
        raise DataError("The option time does not apply to a wide table.")
    else:
        plan.roles = [
            "" if role in ("time", "date") else role for role in plan.roles
        ]  # as in t, t+1, t+2
    plan.give("left out", plan.named(ALL_NAMES - _ALSO_MEASUREMENTS))
    plan.give("left out", [c for c in plan.named(INDEX_NAMES) if c == 0 or not any(plan.cells(c))])
    _place_texts(
        plan,
        options,
        [c for c in plan.having("") if c not in numeric and are_text(plan.cells(c, 200))],
    )
    if options.channels is None and plan.layout == "wide" and plan.having(""):
        _check_for_label(plan, options, source.name)
        _check_steps(plan, options)
    plan.give("channel" if options.channels is None else "left out", plan.having(""))
    if not plan.having("channel"):
        if options.label is None and (label := plan.having("label")):
            raise ask(
                f"There are no values, unless {plan.title(label[0])} holds them.", "label", [False]
            )
        raise DataError("There is no column of values.")
    if options.label is None and options.target is None:
        _tell_target_from_label(plan)


def _follow_options(plan: Plan, options: Options, file_name: str) -> None:
    label = options.label
    if (
        not plan.header
        and options.shape in (None, "wide")
        and len({len(row.cells) for row in plan.head}) > 1
    ):
        starts, ends = ([row.cell(side) for row in plan.head] for side in (0, -1))
        plan.label_ends_row = label in (-1, "-1") or (label is None and are_text(ends))
        label = -1 if plan.label_ends_row else label
        if (
            label is None
            and are_whole(ends)
            and not (are_text(starts) or re.search(_UCR_FILE, file_name))
        ):
            raise ask(
                "The rows end in whole numbers, which could be labels.", "label", [-1, 0, False]
            )
    _give_named(plan, options, label)


def _give_named(plan: Plan, options: Options, label: Column) -> None:
    wanted = [
        (role, role, label if role == "label" else getattr(options, role)) for role in NAMED_ROLES
    ]
    for option, role in (("drop", "left out"), ("channels", "channel")):
        for key in as_list(getattr(options, option)):
            keys = key.split(",") if isinstance(key, str) and not plan.find(key) else [key]
            wanted += [(option, role, each) for each in keys]
    for option, role, key in wanted:
        if key is None or key is False:
            continue
        if len(found := plan.find(key)) == 1 and plan.roles[found[0]] in ("", role):
            plan.give(role, found)
        elif (
            found or options.classes is None or option not in ("drop", "group")
        ):  # new series may lack those
            cause = f"{option}={key!r} does not pick out one column that has no other role."
            raise ask(cause, option, [*plan.keys(plan.having("")), False])


def _follow_names(plan: Plan, options: Options) -> None:
    for name, role in {
        INDEX_COLUMN: "order",
        TARGET_COLUMN: "target",
        GROUP_COLUMN: "group",
    }.items():
        if (
            plan.is_saved
            and name in plan.header
            and not plan.roles[column := plan.header.index(name)]
        ):
            is_wanted = (
                options.id in (None, "id") if role == "order" else getattr(options, role) is None
            )
            plan.give(role if is_wanted else "left out", [column])
    clocks = [plan.cells(column, 1)[0] for column in plan.named({"time"}) + plan.having("time")]
    if options.time is not False and any(":" in clock and recurs(clock) for clock in clocks):
        plan.give("date", plan.named({"date"})[:1])
    for role in ["time"] if options.shape == "columns" else NAMES:
        if getattr(options, role) is None:
            plan.give(role, plan.named(NAMES[role]))
    # aeon's and sktime's index. These words are common, so they count only where the table needs them.
    if (
        options.time is None
        and not plan.having("time")
        and (times := plan.named({"timepoint", "timepoints"}))
    ):
        plan.give("time", times)
    if (
        options.id is None
        and plan.having("time")
        and not plan.having("id")
        and options.shape in (None, "long")
    ):
        plan.give("id", plan.named({"instances", "case"}))


def _step_stem(plan: Plan) -> str | None:
    """What most of the values' names share, as in t1, t2, t3."""
    values = plan.having("channel") or plan.having("")
    stem, count = (Counter(plan.stems[column] for column in values).most_common(1) or [("", 0)])[0]
    return stem if "#" in stem and count > len(values) / 2 else None


def _layout(plan: Plan, source: Source) -> str:
    options, has_time, stem = source.options, plan.having("time"), _step_stem(plan)
    repeats = any(map(plan.repeats, plan.having("id")))
    if options.time is not None or (
        has_time and (repeats or options.id is False or plan.is_saved or not stem)
    ):
        return "long"
    is_many_steps = stem and len(plan.having("", "channel")) >= (32 if len(plan.head) > 1 else 2)
    if source.is_recording and not is_many_steps:
        return "long"
    if stem and not has_time and not repeats:
        return "wide"
    stems = Counter(plan.stems[column] for column in plan.having(""))
    cause = "A row could be a whole series (wide), or a time point of one series (long) or of each series (columns)."
    if (
        not has_time
        and not repeats
        and sum("#" in stem and count > 1 for stem, count in stems.items()) > 1
    ):
        cause = "The columns look like several channels, but a wide table has one. A row can be read as one channel."
    raise ask(cause, "layout", SHAPES_OF_TABLE)


def _repeats_a_time(plan: Plan, owner: int) -> bool:
    """Whether a series would have some time twice, if this column were the id."""
    keys = [plan.cells(column) for column in (owner, *plan.having("date", "time"))]
    return len(keys) > 1 and len(set(zip(*keys, strict=True))) < len(plan.head)


def _check_keys(plan: Plan, source: Source) -> None:
    options, values = (
        source.options,
        [c for c in plan.having("") if c not in plan.named(INDEX_NAMES)[:1]],
    )
    if plan.layout == "columns" and plan.having("label", "id", "target", "group"):
        raise DataError(
            "A label, id, target or group column does not apply to a table with a series to a column."
        )
    if (
        plan.layout == "long"
        and not plan.having("id")
        and options.id is None
        and not source.is_recording
    ):
        likely = sorted(
            values, key=lambda column: (_repeats_a_time(plan, column), len(set(plan.cells(column))))
        )
        if (
            options.layout is None
            and len(values) > 1
            and not any(map(plan.repeats, plan.having("time", "")))
        ):
            cause = "No column is named id. The rows could be one series (long, id=False), or each column a series."
            raise ask(cause, "layout", ["long", "columns"])
        cause = "No column is named id. Say which tells the series apart, or that all rows are one series."
        raise ask(cause, "id", [*plan.keys(likely), False])
    if not plan.having("time") and options.time is None and not source.is_recording:
        cause = (
            "No column is named time. Say which orders the points, or that the rows are in order."
        )
        raise ask(cause, "time", [*plan.keys(values), False])
    owners = plan.cells(plan.having("id")[0]) if plan.having("id") else [""] * len(plan.head)
    if (
        0 in values[:-1]
        and options.drop is None
        and len(set(owners)) > 1
        and counts_rows(plan.cells(0), 10)
    ):
        plan.give("left out", [0])
    time = plan.having("time")
    if options.time is None and time and plan.names[time[0]] in _ALSO_MEASUREMENTS:

        def of_first_series(column: int) -> list[str]:
            return [
                cell
                for cell, owner in zip(plan.cells(column), owners, strict=True)
                if owner == owners[0]
            ]

        numbers = [as_number(cell) or 0 for cell in of_first_series(time[0])]
        rivals = [
            column
            for column in values
            if not plan.roles[column] and counts_rows(of_first_series(column), 4)
        ]
        if rivals and numbers != sorted(numbers):
            cause = f"The {plan.title(time[0])} may be a measurement, as {plan.title(rivals[0])} counts the points."
            raise ask(cause, "time", [*plan.keys(rivals + time), False])


def _place_texts(plan: Plan, options: Options, texts: list[int]) -> None:
    """One column of text is the label, best one that repeats. Others are remarks, or values that cannot be read."""
    if texts and plan.layout != "columns" and not plan.having("label") and options.label is None:
        found, known = (
            [column for column in texts if plan.repeats(column)] or texts,
            set(options.classes or ()),
        )
        may_be_id = (
            plan.layout == "wide"
            and not plan.having("id")
            and options.id is None
            and not plan.repeats(found[0])
        )
        if may_be_id and (
            plan.having("target") or (known and known.isdisjoint(plan.cells(found[0])))
        ):
            plan.give("id", found[:1])
        elif not plan.having(
            "target"
        ):  # in new series, a column that names no known class is another thing
            folded = set(map(str.casefold, known))
            plan.give(
                "label",
                [c for c in found if not known or folded & set(map(str.casefold, plan.cells(c)))],
            )
    stem, free = _step_stem(plan), plan.having("")
    for column in set(texts) & set(free):
        cells = [cell.lower() for cell in plan.cells(column)]
        if plan.layout != "wide" and set(cells) == {"true", "false"} and options.channels is None:
            owners = plan.cells(plan.having("id")[0]) if plan.having("id") else [""] * len(cells)
            if len(set(zip(owners, cells, strict=True))) > len(set(owners)):
                cause = f"The {plan.title(column)} holds true and false. Write them as 1 and 0, or leave it out."
                raise ask(cause, "drop", [as_list(options.drop) + plan.keys([column])])
        is_apart = plan.stems[column] != stem if plan.header else column in free[:2] + free[-1:]
        if is_apart and not any(map(_DRESSED_NUMBER.fullmatch, cells)):
            plan.give("left out", [column])


def _tell_target_from_label(plan: Plan) -> None:
    """A column named target holds classes, unless it has fractions that hardly repeat."""
    for column in plan.having("label"):
        if (
            plan.header
            and plan.names[column] == "target"
            and not are_text(cells := plan.cells(column))
        ):
            series = len(set(plan.cells(plan.having("id")[0]))) if plan.having("id") else len(cells)
            if len(set(cells)) > max(3, series / 2) and not are_whole(list(filter(None, cells))):
                plan.give("target", [column])


def _odd_names(plan: Plan) -> list[int]:
    stem = _step_stem(plan)
    return [column for column in plan.having("") if stem and plan.stems[column] != stem]


def _check_for_label(plan: Plan, options: Options, file_name: str) -> None:
    """In a wide table in which no column is text or is named as the label."""
    first, last = plan.having("")[0], plan.having("")[-1]
    if first == last or plan.having("label", "target") or options.label is not None:
        return
    ucr_name = r"(?i)\.(tsv|txt)$" if plan.repeats(0) and _stands_out(plan, 0) else _UCR_FILE
    if (
        not plan.header
        and first == 0
        and are_whole(plan.cells(0))
        and re.search(ucr_name, file_name)
    ):
        return plan.give("label", [0])
    # Without a header nothing else marks a label, so any column of whole numbers may be one.
    edges = [
        c
        for c in (first, last)
        if (_stands_out(plan, c) if plan.header else are_whole(plan.cells(c)))
    ]
    if suspects := list(dict.fromkeys(_odd_names(plan) + edges)):
        cause = f"It is unclear whether {plan.title(suspects[0])} holds labels, targets (option target) or values."
        raise ask(cause, "label", [*plan.keys(suspects), False])


def _stands_out(plan: Plan, column: int) -> bool:
    """Whole numbers that vary, beside values that are not whole or that vary far more."""
    if not are_whole(cells := plan.cells(column)) or len(set(cells)) < 2:
        return False
    middle = plan.cells((free := plan.having(""))[len(free) // 2])
    return any((as_number(cell) or 0) % 1 for cell in middle) or len(set(middle)) > 4 * len(
        set(cells)
    )


def _check_steps(plan: Plan, options: Options) -> None:
    """Refuse time steps that are unlike the rest, too few to be meant, or out of order, as in t1, t10, t2."""
    odd, (first, *others), stem, rows = (
        _odd_names(plan),
        plan.having(""),
        _step_stem(plan) or "",
        len(plan.head),
    )
    if not plan.having("id") and stem in ("", "#"):
        is_apart = others and others[0] > first + 1  # such as before the label
        is_count = as_number(plan.cells(first, 1)[0]) in (0, 1) and counts_rows(
            plan.cells(first), 3
        )
        if first not in odd and (is_apart or is_count or (rows > 3 and _stands_out(plan, first))):
            odd.append(first)
    if odd and options.id is not False:
        cause = f"The {plan.title(odd[0])} is unlike the time steps."
        if not plan.header and options.layout is None and len(set(plan.cells(odd[0]))) < rows / 2:
            raise ask(
                f"{cause} Is a row a series (wide), or a time point (long)?",
                "layout",
                SHAPES_OF_TABLE,
            )
        if (
            options.label is None
            and plan.repeats(odd[0])
            and not any(map(plan.repeats, plan.having("label")))
        ):
            raise ask(
                f"{cause} Is it the label?",
                "label",
                [*plan.keys(odd + plan.having("label")), False],
            )
        if len(odd) > 1 or plan.having("id"):
            raise ask(cause, "drop", [as_list(options.drop) + plan.keys(odd)])
        raise ask(f"{cause} To leave it out, name it as the id.", "id", [*plan.keys(odd), False])
    if options.layout is None and len(others) + 1 < min(
        3 if plan.having("label", "target") else 8, rows
    ):
        cause = f"Each row would be a series of length {len(others) + 1} (wide). Or is it one time point?"
        raise ask(cause, "layout", SHAPES_OF_TABLE)
    if plan.header and stem.count("#") == 1 and not options.has_header:
        found = [STEP_NUMBER.search(plan.names[column]) for column in (first, *others)]
        numbers = [as_number(match[0]) or 0 for match in found if match]
        if numbers != sorted(numbers) and numbers != sorted(
            numbers, key=abs
        ):  # t-1 may be step 1 or −1
            cause = "The time steps' numbers do not rise. Sort the columns, or have them read as they stand."
            raise ask(cause, "layout", ["wide-header"])
