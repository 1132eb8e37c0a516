"""The rows of a table as series: a series to a row (wide) or to a column, or a time point to a row (long)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from gak.datasets import limits
from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import Numbers, are_text, are_whole, as_number
from gak.datasets.readers.columns import SAVED_CHANNEL, Columns
from gak.datasets.readers.draft import Draft
from gak.datasets.readers.header import UCR_FILE, Row, Table, take
from gak.datasets.readers.plan import Plan, make_plan
from gak.datasets.readers.source import Options
from gak.datasets.readers.times import recurs, time_ranks, wraps_around
from gak.datasets.writing import GROUP_COLUMN, INDEX_COLUMN, TARGET_COLUMN, numbered_channels, unguard


def read_table(table: Table, options: Options) -> Draft:
    if options.layout == "columns":
        return _read_columns(table, options)
    table, options = _label_to_front(table, options)
    plan = make_plan(table, options)
    numbers = Numbers(table.usual_mark)
    draft = _read_long(table, plan, numbers) if plan.is_long else _read_wide(table, plan, numbers)
    numbers.check_marks()
    if plan.is_long and plan.label is None and options.label is None:
        _check_for_label(draft, Columns(table), plan)
    return draft


def _read_columns(table: Table, options: Options) -> Draft:
    """A series to a column is one long series whose channels are taken apart."""
    options.allow("a table with a series to a column", "layout", "time", "encoding")
    whole, draft = read_table(table, replace(options, layout="long", id=False, label=False)), Draft()
    for position, values in enumerate(whole.series[0].T):
        name = (whole.channel_names or numbered_channels(position + 1))[position] if table.header else ""
        draft.add(values[:, None], f"series {quote(name) if name else position}", ids=name)
    return draft


def _label_to_front(table: Table, options: Options) -> tuple[Table, Options]:
    """In rows of unequal length a label that comes last has no column of its own, so give it one."""
    if table.header or options.id not in (None, False) or len({len(row.cells) for row in table.head}) < 2:
        return table, options
    starts, ends = ([row.cells[side].strip() for row in table.head] for side in (0, -1))
    if options.label in (-1, "-1") or (options.label is None and are_text(ends)):
        head, rest = (map(_last_to_front, rows) for rows in (table.head, table.rest))
        return replace(table, head=list(head), rest=rest), replace(options, label=0)
    if options.label is None and are_whole(ends) and not (are_text(starts) or table.is_named_like(UCR_FILE)):
        raise ask("The rows end in whole numbers, which could be labels.", "label", [-1, 0, False])
    return table, options


def _last_to_front(row: Row) -> Row:
    return Row(row.place, row.cells[-1:] + row.cells[:-1])


def _check_width(row: Row, width: int) -> None:
    if len(row.cells) > width and row.width() > width:
        raise DataError(f"There are {row.width()} cells in {row.place}, but the table has {width} columns.")


def _read_wide(table: Table, plan: Plan, numbers: Numbers) -> Draft:
    draft, width = Draft(), Columns(table).width
    may_grow = not table.header and plan.values[-1] == width - 1
    for row in chain(table.head, table.rest):
        if not row.width():
            continue
        if not may_grow:
            _check_width(row, width)
        cells = [row.cells[column] for column in plan.values[: len(row.cells)] if column < len(row.cells)]
        label = "" if plan.label is None else unguard(row.cell(plan.label))
        # The UCR archive writes class 1 as 1.0000000e+00.
        if not table.header and re.fullmatch(r"-?\d\.\d+[eE][+-]\d+|-?\d+\.0+", label):
            label = str(int(float(label))) if float(label).is_integer() else label
        id = "" if plan.id is None else row.cell(plan.id)
        draft.add(numbers.convert(cells + row.cells[width:], row.place)[:, None], row.place, labels=label, ids=id)
    return draft


def _read_long(table: Table, plan: Plan, numbers: Numbers) -> Draft:
    ids: dict[str, int] = {}
    stamps: dict[str, int] = {}
    is_saved_id = table.header and plan.id is not None and table.header[plan.id] == "id"
    key = plan.saved.get(INDEX_COLUMN, plan.id) if is_saved_id else plan.id
    sources = {"labels": plan.label, "targets": plan.saved.get(TARGET_COLUMN), "groups": plan.saved.get(GROUP_COLUMN)}
    sources["ids"] = None if key == plan.id else plan.id
    facts: list[tuple[str, int, dict[str, str]]] = [(name, at, {}) for name, at in sources.items() if at is not None]
    values, keys, count = [], [], 0
    for block in _blocks(table):
        values.append(_block_values(block, plan.values, numbers))
        block_keys = []
        for row in block:
            id = "1" if key is None else row.cell(key)
            stamp = "0" if plan.time is None else row.cell(plan.time)
            if not id or not stamp:
                raise DataError(f"There is no {'time' if id else 'id'} in {row.place}.")
            if plan.day is not None:
                stamp = f"{row.cell(plan.day).removesuffix(' 00:00:00')} {stamp}"  # a workbook's dates have a time
            for name, column, texts in facts:  # each may be given once, or on every row
                if (text := row.cell(column)) and texts.setdefault(id, text) != text:
                    both = f"{quote(texts[id])} and, in {row.place}, {quote(text)}"
                    raise DataError(f"Series {quote(id)} has two {name}: {both}.")
            block_keys.append((ids.setdefault(id, len(ids)), stamps.setdefault(stamp, len(stamps))))
        keys.append(np.array(block_keys))
        count += values[-1].size
        limits.check_counts(series=len(ids), values=count)
    owner, stamp_code = np.concatenate(keys).T
    time = np.arange(len(owner)) if plan.time is None else time_ranks(list(stamps), table.usual_mark)[stamp_code]
    order = np.lexsort((time, owner))
    for row_index in order[1:][(np.diff(owner[order]) == 0) & (np.diff(time[order]) == 0)][:1]:
        id, stamp = list(ids)[owner[row_index]], list(stamps)[stamp_code[row_index]]
        raise DataError(f"Series {quote(id)} has two rows for the time {quote(stamp)}. Give each channel a column.")
    points, rows_of = np.concatenate(values), np.split(order, np.cumsum(np.bincount(owner))[:-1])
    del values
    if all(map(recurs, stamps)) and wraps_around(rows_of):
        cause = (
            "The times seem to pass midnight or New Year, but do not say so. "
            "Write them like 2024-01-31 14:05, or keep the rows' order."
        )
        raise ask(cause, "time", [False])
    names = tuple(SAVED_CHANNEL.sub(r"\2", table.header[column]) for column in plan.values) if table.header else ()
    draft = Draft(channel_names=() if names == numbered_channels(len(names)) else names)
    for id in sorted(ids, key=_natural):  # by id, so that the order of the rows does not matter
        known = {"ids": "" if key is None else id} | {name: unguard(texts.get(id, "")) for name, _, texts in facts}
        draft.add(points[rows_of[ids[id]]], f"series {quote(id)}", **known)
    return draft


def _blocks(table: Table) -> Iterator[list[Row]]:
    width, block = Columns(table).width, table.head
    while block:
        limits.check_counts(values=width * len(block))
        for row in block:
            _check_width(row, width)
            if len(row.cells) < width:
                row.cells.extend([""] * (width - len(row.cells)))
        yield block
        block = take(table.rest)


def _block_values(block: list[Row], columns: list[int], numbers: Numbers) -> np.ndarray:
    cells = [row.cells[column] for row in block for column in columns]
    return numbers.convert(cells, lambda i: block[i // len(columns)].place).reshape(len(block), -1)


def _natural(id: str) -> tuple[float, list[str], str]:
    """A key that puts 2 before 10, and s2 before s10."""
    number = as_number(id)
    parts = [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", id)]
    return number if number is not None and number == number else np.inf, parts, id


def _check_for_label(draft: Draft, columns: Columns, plan: Plan) -> None:
    """A numeric label under an unusual name would pass for a channel, and give the classes away."""
    if len(draft.series) < 2 or len(plan.values) < 2:
        return
    is_flat = np.all([(x == x[0]).all(axis=0) for x in draft.series], axis=0)
    differs = np.any([x[0] != draft.series[0][0] for x in draft.series], axis=0)
    suspects = [plan.values[c] for c in np.flatnonzero(is_flat & differs)]
    if suspects := [column for column in suspects if columns.stem(column) != "channel#"]:
        cause = f"The {columns.title(suspects[0])} never changes within a series. Is it the label, or a channel?"
        raise ask(cause, "label", columns.choices(suspects))
