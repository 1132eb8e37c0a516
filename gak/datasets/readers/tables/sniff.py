"""Makes a table's plan: from the options, then the names, then the cells. In doubt, it asks.

Each rule takes a plan and returns one that has decided more. A rule that cannot decide raises a
question, which carries the plan so far.
"""

from dataclasses import replace

import numpy as np

from gak.context import part
from gak.datasets.errors import DataError
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables import long, roles, wide
from gak.datasets.readers.tables.body import read_body
from gak.datasets.readers.tables.header import find_header
from gak.datasets.readers.tables.layout import guess_layout
from gak.datasets.readers.tables.like import follow_training
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.skips import marks_of_skipped, with_remembered_skips
from gak.datasets.readers.tables.table import Skip, Table


def read_table(
    table: Table, options: Options, file_name: str, is_one_of_many: bool = False
) -> RawSet:
    """Make the table's plan, and carry it out."""
    with part(0, 0):
        plan = sniff(table, options, file_name, is_one_of_many or options.in_stretches)
    return read_body(plan, table.blocks(plan), options)


def sniff(table: Table, options: Options, file_name: str, is_recording: bool) -> Plan:
    """The plan for a table, from its first rows.

    A table that `is_recording` likely has a time point to a row, and needs no id and no time.
    """
    options = with_remembered_skips(table, options)
    plan = _find_body(table, options, is_recording)
    if options.like and options.like.layout:
        plan = roles.from_options(plan, options)
        plan, options = follow_training(plan, options, options.like)

    plan = wide.find_label_at_row_ends(plan, options, file_name)
    plan = roles.from_options(plan, options)
    plan = roles.from_names(plan, options)

    plan = replace(plan, layout=options.shape or guess_layout(plan, options, is_recording))
    if plan.layout == "wide":
        plan = wide.without_time(plan, options)
    else:
        long.check_keys(plan, options, is_recording)
        plan = long.without_row_numbers(plan, options)
        long.check_time(plan, options)

    plan = roles.leave_out_by_name(plan)
    plan = roles.from_texts(plan, options, table.numeric)
    if plan.layout == "wide" and options.channels is None and plan.undecided():
        plan = wide.find_numeric_label(plan, options, file_name)
        wide.check_steps(plan, options)
    plan = roles.rest_as_channels(plan, options)
    return roles.tell_target_from_label(plan, options)


def _find_body(table: Table, options: Options, is_recording: bool) -> Plan:
    """A plan that knows the lines to skip, the header and the first rows, but no roles."""
    skip = Skip.given(options, table.first)
    plan = Plan(
        usual_mark=table.usual_mark,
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
