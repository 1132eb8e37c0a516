"""From a table, or a stack of alike ones, to series."""

from dataclasses import replace
from itertools import islice

from gak.context import part
from gak.datasets.errors import DataError, ask, located, under_plan
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables.body import read_body
from gak.datasets.readers.tables.header import other_starts
from gak.datasets.readers.tables.series import series_of
from gak.datasets.readers.tables.settle import settle
from gak.datasets.readers.tables.sniff import sniff
from gak.datasets.readers.tables.stack import Stack
from gak.datasets.readers.tables.table import Table


def read_table(table: Table, options: Options, stack: Stack | None = None) -> RawSet:
    """Read the table, and with it those files of its `stack` that follow it and are alike."""
    try:
        return _read(table, options, stack)
    except DataError as error:
        is_open = table.header is None and options.skip is None and not error.answers
        starts = other_starts(error.plan) if error.plan and is_open else []
        if not starts:
            raise
        raise ask(
            f"{error} The table may begin further down.", "skip", starts, error.plan
        ) from None


def _read(table: Table, options: Options, stack: Stack | None) -> RawSet:
    with part(0, 0), located(stack.names[stack.start] if stack else None):
        plan, options = sniff(table, options, is_recording=bool(stack) or options.in_stretches)
    if stack:
        plan = replace(plan, files=stack.names)
        blocks = table.blocks_of(stack.tables(table, plan), plan)
    else:
        blocks = table.blocks(plan)
    if options.is_trial and not stack:
        blocks = islice(blocks, 1)
    with under_plan(plan.with_role("channel", plan.numeric())):
        body = read_body(plan, blocks)
    with under_plan(plan):
        plan, body = settle(plan, body, options, stack.labels if stack else ())
    with under_plan(plan):
        raw = series_of(body, plan, options)
    return replace(raw, plan=plan, notes=[*table.notes, *plan.notes, *raw.notes])
