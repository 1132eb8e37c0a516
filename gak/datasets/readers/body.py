"""Carries out a plan: from a table's body, in DataFrames indexed by line, to series."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from gak.datasets import limits
from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import Numbers, as_cells, cell_text
from gak.datasets.readers.plan import SAVED_CHANNEL, Plan
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.stretches import cut_into_series
from gak.datasets.writing import numbered_channels, unguard

FACTS = ("label", "id", "target", "group")


def read_body(plan: Plan, frames: Iterable[pd.DataFrame], source: Source) -> RawSet:
    numbers, blocks, parts, count = Numbers(plan.usual_mark), [], list[dict[str, Any]](), 0
    blanks, ids = list[int](), set[str]()
    for frame in frames:
        suspects = frame[frame.iloc[:, 0].isna() | frame.iloc[:, 0].isin([""])]
        blanks += (blank := suspects.index[(as_cells(suspects) == "").all(axis=1)].tolist())
        if not len(frame := frame.drop(blank) if blank else frame):
            continue
        roles = _roles_of(frame, plan)
        blocks.append(numbers.of_frame(frame.iloc[:, roles == "channel"], plan.unit))
        keys = {
            role: frame.iloc[:, at]
            for at, role in enumerate(roles)
            if role not in ("channel", "left out", "")
        }
        parts.append(
            {role: _texts(column, role, plan) for role, column in keys.items()}
            | {"line": frame.index}
        )
        count += blocks[-1].size
        ids.update(parts[-1]["id"].categories.tolist() if "id" in keys else ())
        limits.check_counts(
            series=sum(map(len, blocks)) if plan.layout == "wide" else len(ids), values=count
        )
    numbers.check_marks()
    rows = pd.DataFrame(
        {
            role: (union_categoricals if isinstance(first, pd.Categorical) else np.concatenate)(
                [p[role] for p in parts]
            )
            for role, first in parts[0].items()
        }
    )
    if plan.layout == "wide":
        return _wide(plan, blocks, rows)
    names = (
        tuple(SAVED_CHANNEL.sub(r"\2", plan.header[c]) for c in plan.having("channel"))
        if plan.header
        else ()
    )
    raw = cut_into_series(np.concatenate(blocks), rows, blanks, plan, source)
    raw.channel_names, raw.is_saved = (
        () if names == numbered_channels(len(names)) else names,
        plan.is_saved,
    )
    return raw if plan.layout == "long" else _by_column(raw, names)


def _roles_of(frame: pd.DataFrame, plan: Plan) -> np.ndarray:
    """Wide rows without a header may be longer than those of the head. Any others must not be."""
    width, known = frame.shape[1], len(plan.roles)
    if plan.label_ends_row:
        return np.array([*(plan.roles[:-1] + ["channel"] * width)[: width - 1], "label"])
    may_grow = plan.layout == "wide" and not plan.header and plan.roles[-1] == "channel"
    if (
        not may_grow
        and width > known
        and len(filled := np.argwhere(as_cells(frame.iloc[:, known:]) != ""))
    ):
        row = filled[0, 0]
        cells = known + filled[filled[:, 0] == row, 1].max() + 1
        raise DataError(
            f"There are {cells} cells in {plan.unit} {frame.index[row]}, but the table has {known} columns."
        )
    return np.array((plan.roles + ["channel" if may_grow else ""] * width)[:width])


def _texts(column: pd.Series, role: str, plan: Plan) -> pd.Categorical | np.ndarray:
    """A column's cells as texts, each worked out once. Times that have a type keep it."""
    if (
        role == "time"
        and column.dtype.kind in "iufmM"
        and "date" not in plan.roles
        and not column.hasnans
    ):
        return column.astype("int64").to_numpy() if column.dtype.kind in "mM" else column.to_numpy()
    codes, cells = pd.factorize(
        as_cells(column) if column.dtype == object else column, use_na_sentinel=False
    )
    texts = [cell_text(cell).strip() for cell in cells.tolist()]
    if role in FACTS and not (role == "id" and plan.layout == "wide"):
        texts = list(map(unguard, texts))
    if role in ("label", "group"):
        texts = [unicodedata.normalize("NFC", text) for text in texts]
    if (
        role == "label" and plan.layout == "wide" and not plan.header
    ):  # the UCR archive's class 1 is 1.0000000e+00
        is_float = re.compile(r"-?\d\.\d+[eE][+-]\d+|-?\d+\.0+").fullmatch
        texts = [
            str(int(float(text))) if is_float(text) and float(text).is_integer() else text
            for text in texts
        ]
    if role in FACTS and len(longest := max(texts, key=len)) > limits.MAX_LABEL_CHARACTERS:
        place = f"{plan.unit} {column.index[np.argmax(codes == texts.index(longest))]}"
        raise DataError(
            f"The {role} of {place} is over {limits.MAX_LABEL_CHARACTERS} characters long."
        )
    merged, categories = pd.factorize(np.array(texts, object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(categories, dtype=object))


def _wide(plan: Plan, blocks: list[np.ndarray], rows: pd.DataFrame) -> RawSet:
    if empty := rows["line"][
        np.concatenate([np.isnan(block).all(axis=1) for block in blocks])
    ].tolist():
        raise ask(f"There are no values in {plan.unit} {empty[0]}.", "skip", [plan.skipped + empty])
    raw, known = (
        RawSet(lines=rows["line"].tolist()),
        {f"{role}s": rows[role].tolist() for role in FACTS if role in rows},
    )
    series = [x for block in blocks for x in np.ascontiguousarray(block)[:, :, None]]
    raw.add_all(series, [f"{plan.unit} {line}" for line in raw.lines], **known)
    return raw


def _by_column(whole: RawSet, names: tuple[str, ...]) -> RawSet:
    """A series to a column is a long table whose channels are taken apart."""
    raw = RawSet()
    for column in range(whole.series[0].shape[1]):
        name = names[column] if names else ""
        for x in whole.series:
            raw.add(x[:, [column]], f"series {quote(name) if name else column}", ids=name)
    return raw
