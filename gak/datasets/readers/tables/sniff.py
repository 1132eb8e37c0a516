"""Makes a table's first plan, from the options, the names and the first rows.

Each rule takes a plan and returns one that has decided more. A rule that cannot decide raises a
question, which carries the plan so far.
"""

from dataclasses import replace

import numpy as np

from gak.datasets.errors import DataError
from gak.datasets.readers.cells import are_text, is_missing
from gak.datasets.readers.names import ALSO_MEASUREMENTS, CLASS_NAMES, NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables import roles, wide
from gak.datasets.readers.tables.clocks import may_be_clock
from gak.datasets.readers.tables.header import check_first_rows, find_header
from gak.datasets.readers.tables.layout import guess_layout
from gak.datasets.readers.tables.like import follow_training, with_training_channels
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.roles import SAMPLED_ROWS
from gak.datasets.readers.tables.skips import marks_of_skipped, with_remembered_skips
from gak.datasets.readers.tables.table import Skip, Table


def sniff(table: Table, options: Options, is_recording: bool) -> tuple[Plan, Options]:
    """The plan with the layout and the named roles, and the options with what is remembered.

    A table that `is_recording` likely has a time point to a row.
    """
    options = with_remembered_skips(table, options)
    plan = _find_body(table, options, is_recording)
    check_first_rows(plan, options)
    if options.like and options.like.layout:
        plan = roles.from_options(plan, options)
        plan, options = follow_training(plan, options, options.like)

    plan = wide.find_label_at_row_ends(plan, options, table.name)
    plan = roles.from_options(plan, options)
    plan = with_training_channels(plan, options)
    plan = roles.from_names(plan, options)

    plan = replace(plan, layout=options.shape or guess_layout(plan, options, is_recording))
    if plan.layout == "wide":
        plan = wide.without_time(plan, options)
        plan = wide.find_label_of_ucr(plan, options, table.name)
    if plan.layout == "columns" and plan.having("label", "id", "target", "group", "sensor"):
        cause = "A label, id, target, group or sensor does not apply with a series to a column."
        raise DataError(cause, plan=plan)
    plan = roles.leave_out_by_name(plan)
    return _with_texts(plan, options, table.numeric), options


def _find_body(table: Table, options: Options, is_recording: bool) -> Plan:
    """A plan that knows the lines to skip, the header and the first rows, but no roles."""
    skip = Skip.given(options, table.first)
    plan = Plan(
        usual_mark=table.usual_mark,
        keeps_order=table.keeps_order,
        unit=table.unit,
        first=table.first,
        head=tuple(table.head(skip)),
        marks=marks_of_skipped(table, skip),
    )
    if table.header is None:
        shape = options.shape or ("long" if is_recording else None)
        plan = find_header(replace(plan, skipped=tuple(sorted(skip.numbers))), options, shape)
    else:
        skipped = np.flatnonzero(~skip.keeps(np.arange(table.height)))
        plan = replace(plan, skipped=tuple(skipped.tolist())).with_header(table.header, plan.head)
    if not plan.head:
        raise DataError("There are no rows of numbers.", plan=plan)
    return plan


def _with_texts(plan: Plan, options: Options, numeric: frozenset[int]) -> Plan:
    """Mark the undecided columns that may be no values. The `numeric` ones hold no words."""
    may_describe = set(wide.apart_from_steps(plan) if plan.layout == "wide" else plan.undecided())
    telling_names = CLASS_NAMES | (NAMES["time"] - ALSO_MEASUREMENTS)
    ids = np.unique(plan.ids(), return_inverse=True)[1]

    def may_be_no_values(column: int) -> bool:
        if column not in numeric and are_text(plan.cells(column, SAMPLED_ROWS)):
            return True
        if column not in may_describe:
            return False
        begins_empty = all(map(is_missing, plan.cells(column, SAMPLED_ROWS)))
        if begins_empty or plan.name(column) in telling_names:
            return True
        return plan.layout != "wide" and may_be_clock(
            plan.numbers(column), ids, plan.written(column)
        )

    plan = replace(plan, as_text=tuple(filter(may_be_no_values, plan.undecided())))
    if options.channels is None:
        return plan
    return plan.with_role("left out", sorted(set(plan.undecided()) - set(plan.as_text)))
