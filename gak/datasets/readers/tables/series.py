"""Carries out a settled plan: from a table's body to series."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd

from gak.channels import numbered_channels
from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import natural_order
from gak.datasets.readers.joining import join_sensors
from gak.datasets.readers.names import SAVED_CHANNEL
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables.body import (
    ENTRY_ROLES,
    Body,
    categorical,
    combined,
    count_distinct,
)
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.row_stamps import stamps_of
from gak.datasets.readers.tables.segments import Recordings, cut_into_series
from gak.datasets.writing import unguard

_WHOLE_AS_FLOAT = re.compile(r"-?\d\.\d+[eE][+-]\d+|-?\d+\.0+")


def series_of(body: Body, plan: Plan, options: Options) -> RawSet:
    if plan.layout == "wide":
        return _by_row(body, plan)
    if plan.layout == "columns":
        return _by_column(_by_point(body, plan, options), plan)
    if plan.having("sensor"):
        return _by_sensor(body, plan, options)
    return _by_point(body, plan, options)


def _by_row(body: Body, plan: Plan) -> RawSet:
    """A series for each row of a wide table."""
    is_empty = np.concatenate([np.isnan(block).all(axis=1) for block in body.blocks])
    if is_empty.any():
        empty = body.lines[is_empty].tolist()
        cause = f"There are no values in {plan.place(empty[0])}."
        raise DataError(cause) if plan.files else ask(cause, "skip", [[*plan.skipped, *empty]])
    series = [x for block in body.blocks for x in np.ascontiguousarray(block)[:, :, None]]
    entries = {f"{role}s": cells.tolist() for role, cells in _entries(body, plan).items()}
    raw = RawSet(files=body.files.tolist())
    raw.add_all(series, [plan.place(line) for line in body.lines], **entries)
    return raw


def _by_point(body: Body, plan: Plan, options: Options) -> RawSet:
    _check_ids(body, plan)
    rows = pd.DataFrame(_entries(body, plan) | {"line": body.lines})
    for role in ("time", "date", "clock", "recipe"):
        for column in plan.having(role):
            rows[role] = body.texts[column]
    stamps = stamps_of(body, plan, options) if "time" in rows else None
    recordings = _recordings(body, plan, options.is_to_label or plan.keeps_order)
    points = body.values(plan.having("channel"))
    raw = cut_into_series(points, rows, stamps, recordings, body.blanks, plan, options)

    names = _channel_names(plan)
    are_numbers = names == numbered_channels(len(names))
    return replace(raw, channel_names=() if are_numbers else names, is_saved=plan.is_saved)


def _by_sensor(body: Body, plan: Plan, options: Options) -> RawSet:
    """Each sensor's rows are a table of their own, which are then joined by time."""
    cells = body.cells(plan.having("sensor")[0])
    parts = {}
    for sensor in cells.unique():
        rows = body.only((cells == sensor).to_numpy())
        unused = [each for each in plan.having("channel") if np.isnan(rows.numbers(each)).all()]
        if len(unused) < len(plan.having("channel")):
            parts[sensor] = _by_point(rows, plan.with_role("left out", unused), options)
    if not parts:
        raise DataError("There are no values.")
    return join_sensors(parts)


def _by_column(long: RawSet, plan: Plan) -> RawSet:
    """A table with a series to a column is a long one whose channels are taken apart."""
    names = _channel_names(plan) or ("",) * long.series[0].shape[1]
    raw = RawSet(doubts=long.doubts, files=long.files * len(names))
    for channel, name in enumerate(names):
        series = [x[:, [channel]] for x in long.series]
        places = [f"series {quote(name) if name else channel}"] * len(series)
        raw.add_all(series, places, long.stamps, ids=[name] * len(series))
    return raw


def _check_ids(body: Body, plan: Plan) -> None:
    for column in plan.having("order") or plan.having("id"):
        is_blank = body.cells(column) == ""
        if is_blank.any():
            raise DataError(f"There is no id in {plan.place(body.lines[is_blank.argmax()])}.")


def _recordings(body: Body, plan: Plan, keeps_order: bool) -> Recordings:
    """They are sorted by file and name. A group or a label is in the name if that needs it."""
    owners = body.recordings(plan)
    firsts = np.unique(owners, return_index=True)[1]
    columns = body.key_columns(plan)
    ids = [column for column in columns if plan.roles[column] in ("id", "order")]
    if count_distinct(combined(body.files, *map(body.codes, ids))) == len(firsts):
        columns = ids
    parts = [_in_one_spelling(body, plan, column).iloc[firsts].tolist() for column in columns]
    names = list(map(" ".join, zip(*parts, strict=True))) or [""] * len(firsts)
    files = body.files[firsts].tolist()

    order = list(range(len(firsts)))
    if not keeps_order:
        order.sort(key=lambda at: (files[at], natural_order(names[at])))
    return Recordings(
        [names[at] for at in order], [files[at] for at in order], np.argsort(order)[owners]
    )


def _entries(body: Body, plan: Plan) -> dict[str, pd.Series]:
    """Each row's label, id, target and group, where the table has them."""
    entries = {}
    for role in ENTRY_ROLES:
        parts = [_in_one_spelling(body, plan, column) for column in plan.having(role)]
        if len(parts) > 1:
            codes = combined(*(part.cat.codes.to_numpy(int) for part in parts))
            firsts = np.unique(codes, return_index=True)[1]
            texts = zip(*(part.iloc[firsts] for part in parts), strict=True)
            parts = [categorical(list(map(" ".join, texts)), codes)]
        if parts:
            entries[role] = parts[0]
    return entries


def _in_one_spelling(body: Body, plan: Plan, column: int) -> pd.Series:
    role = plan.roles[column]
    cells = body.cells(column)
    texts = cells.cat.categories.tolist()
    is_wide = plan.layout == "wide"
    if not (role == "id" and is_wide):
        texts = list(map(unguard, texts))
    if role in ("label", "group"):
        texts = [unicodedata.normalize("NFC", text) for text in texts]
    if role == "label" and is_wide and not plan.header:
        texts = list(map(_without_zero_fraction, texts))
    return categorical(texts, cells.cat.codes.to_numpy())


def _without_zero_fraction(label: str) -> str:
    """The UCR archive writes the class 1 as 1.0000000e+00."""
    is_whole = _WHOLE_AS_FLOAT.fullmatch(label) and float(label).is_integer()
    return str(int(float(label))) if is_whole else label


def _channel_names(plan: Plan) -> tuple[str, ...]:
    if not plan.header:
        return ()
    titles = [plan.header[at] for at in plan.having("channel")]
    return tuple(SAVED_CHANNEL.sub(r"\2", unguard(title)) for title in titles)
