"""Carries out a plan: from a table's body to series."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, union_categoricals

from gak.channels import numbered_channels
from gak.datasets import limits
from gak.datasets.errors import DataError, ask, quote, under_plan
from gak.datasets.readers.cells import Numbers, as_cells, cell_text
from gak.datasets.readers.names import SAVED_CHANNEL
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.stretches import ENTRY_ROLES, cut_into_series
from gak.datasets.writing import unguard

Cells: TypeAlias = pd.Categorical | pd.Series  # of one column

_WHOLE_AS_FLOAT = re.compile(r"-?\d\.\d+[eE][+-]\d+|-?\d+\.0+")


def read_body(plan: Plan, blocks: Iterable[pd.DataFrame], options: Options) -> RawSet:
    """The series of a table's body, whose `blocks` are indexed by the numbers of their lines."""
    with under_plan(plan):
        values, rows, blanks = _read_blocks(plan, blocks)
        if plan.layout == "wide":
            raw = _by_row(plan, values, rows)
        else:
            raw = cut_into_series(np.concatenate(values), rows, blanks, plan, options)
            raw = _with_channel_names(raw, plan) if plan.layout == "long" else _by_column(raw, plan)
    return replace(raw, plan=plan)


def _read_blocks(
    plan: Plan, blocks: Iterable[pd.DataFrame]
) -> tuple[list[np.ndarray], pd.DataFrame, list[int]]:
    """Part the body into values and what describes them, checking the limits on the way.

    Returns each block's values, of shape (rows, channel columns); a DataFrame with each row's line
    and a column for each other role; and the numbers of the blank lines.
    """
    numbers = Numbers(plan.usual_mark)
    values: list[np.ndarray] = []
    described: list[dict[str, Cells]] = []
    blanks: list[int] = []
    ids: set[str] = set()
    for block in blocks:
        blank = _blank_lines(block)
        blanks += blank
        if len(blank) == len(block):
            continue
        if blank:
            block = block.drop(blank)
        roles = _roles_in(block, plan)
        values.append(numbers.of_frame(block.iloc[:, roles == "channel"], plan.unit))
        described.append(_describe_rows(block, roles, plan))

        if "id" in described[-1]:
            ids.update(pd.Categorical(described[-1]["id"]).categories.tolist())
        n_series = sum(map(len, values)) if plan.layout == "wide" else len(ids)
        limits.check_counts(series=n_series, values=sum(each.size for each in values))
    numbers.check_marks()
    rows = {role: _joined([each[role] for each in described]) for role in described[0]}
    return values, pd.DataFrame(rows), blanks


def _blank_lines(block: pd.DataFrame) -> list[int]:
    first = block.iloc[:, 0]
    suspects = block[first.isna() | first.isin([""])]
    return suspects.index[(as_cells(suspects) == "").all(axis=1)].tolist()


def _roles_in(block: pd.DataFrame, plan: Plan) -> np.ndarray:
    """The role of each column. Only wide rows without a header may be longer than the plan's."""
    width = block.shape[1]
    if plan.label_ends_row:
        return np.array([*(plan.roles[:-1] + ("channel",) * width)[: width - 1], "label"])
    if plan.layout == "wide" and not plan.header and plan.roles[-1] == "channel":
        return np.array((plan.roles + ("channel",) * width)[:width])
    if width > len(plan.roles):
        _check_no_more_cells(block, plan)
    return np.array((plan.roles + ("left out",) * width)[:width])


def _check_no_more_cells(block: pd.DataFrame, plan: Plan) -> None:
    n_columns = len(plan.roles)
    is_filled = as_cells(block.iloc[:, n_columns:]) != ""
    if is_filled.any():
        row = is_filled.any(axis=1).argmax()
        n_cells = n_columns + np.flatnonzero(is_filled[row])[-1] + 1
        raise DataError(
            f"There are {n_cells} cells in {plan.unit} {block.index[row]}, "
            f"but the table has {n_columns} columns."
        )


def _describe_rows(block: pd.DataFrame, roles: np.ndarray, plan: Plan) -> dict[str, Cells]:
    """The cells of each column that describes the rows, by its role, and each row's line."""
    described = {}
    for at, role in enumerate(roles.tolist()):
        if role == "time":
            described[role] = _times(block.iloc[:, at], plan)
        elif role not in ("channel", "left out"):
            described[role] = _texts(block.iloc[:, at], role, plan)
    return described | {"line": pd.Series(block.index)}


def _times(column: pd.Series, plan: Plan) -> Cells:
    """Times that have a type keep it, and any others become texts."""
    if column.dtype == object and infer_dtype(column) == "timedelta":
        column = pd.to_timedelta(column)
    if column.dtype.kind not in "iufmM" or "date" in plan.roles or column.hasnans:
        return _texts(column, "time", plan)
    return column.reset_index(drop=True)


def _texts(column: pd.Series, role: str, plan: Plan) -> pd.Categorical:
    """A column's cells as texts. Each distinct cell is worked out once."""
    cells = as_cells(column) if column.dtype == object else column
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    texts = [cell_text(cell).strip() for cell in distinct.tolist()]
    if role in ENTRY_ROLES:
        texts = _as_entries(texts, role, plan)
        longest = max(texts, key=len)
        limit = limits.MAX_LABEL_CHARACTERS
        if len(longest) > limit:
            line = column.index[np.argmax(codes == texts.index(longest))]
            raise DataError(f"The {role} of {plan.unit} {line} is over {limit} characters long.")
    merged, categories = pd.factorize(np.array(texts, object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(categories, dtype=object))


def _as_entries(texts: list[str], role: str, plan: Plan) -> list[str]:
    """Labels, ids, targets or groups, each in one spelling."""
    is_wide = plan.layout == "wide"
    if not (role == "id" and is_wide):
        texts = list(map(unguard, texts))
    if role in ("label", "group"):
        texts = [unicodedata.normalize("NFC", text) for text in texts]
    if role == "label" and is_wide and not plan.header:
        texts = list(map(_without_zero_fraction, texts))
    return texts


def _without_zero_fraction(label: str) -> str:
    """The UCR archive writes the class 1 as 1.0000000e+00."""
    is_whole = _WHOLE_AS_FLOAT.fullmatch(label) and float(label).is_integer()
    return str(int(float(label))) if is_whole else label


def _joined(parts: list[Cells]) -> Cells:
    if isinstance(parts[0], pd.Categorical):
        return union_categoricals(parts)
    return pd.concat(parts, ignore_index=True)


def _by_row(plan: Plan, values: list[np.ndarray], rows: pd.DataFrame) -> RawSet:
    """A series for each row of a wide table, from blocks of shape (rows, length)."""
    is_empty = np.concatenate([np.isnan(block).all(axis=1) for block in values])
    if is_empty.any():
        empty = rows["line"][is_empty].tolist()
        cause = f"There are no values in {plan.unit} {empty[0]}."
        raise ask(cause, "skip", [[*plan.skipped, *empty]])
    series = [x for block in values for x in np.ascontiguousarray(block)[:, :, None]]
    entries = {f"{role}s": rows[role].tolist() for role in ENTRY_ROLES if role in rows}
    raw = RawSet(lines=rows["line"].tolist())
    raw.add_all(series, [f"{plan.unit} {line}" for line in raw.lines], **entries)
    return raw


def _with_channel_names(raw: RawSet, plan: Plan) -> RawSet:
    names = _channel_names(plan)
    are_numbers = names == numbered_channels(len(names))
    return replace(raw, channel_names=() if are_numbers else names, is_saved=plan.is_saved)


def _by_column(long: RawSet, plan: Plan) -> RawSet:
    """A table with a series to a column is a long one whose channels are taken apart."""
    names = _channel_names(plan) or ("",) * long.series[0].shape[1]
    raw = RawSet(doubts=long.doubts)
    for channel, name in enumerate(names):
        series = [x[:, [channel]] for x in long.series]
        places = [f"series {quote(name) if name else channel}"] * len(series)
        raw.add_all(series, places, long.stamps, ids=[name] * len(series))
    return raw


def _channel_names(plan: Plan) -> tuple[str, ...]:
    if not plan.header:
        return ()
    return tuple(SAVED_CHANNEL.sub(r"\2", plan.header[at]) for at in plan.having("channel"))
