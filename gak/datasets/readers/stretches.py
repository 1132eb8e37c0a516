"""The rows of a long table as series: one for each id, or with a window one for each stretch of one label."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import as_number
from gak.datasets.readers.plan import Plan
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.times import row_times, wraps_around


def cut_into_series(
    points: np.ndarray, rows: pd.DataFrame, blanks: list[int], plan: Plan, source: Source
) -> RawSet:
    """`rows` has each point's line, and a column for each role. `blanks` are the empty lines."""
    for role in {"id", "order", "time"} & set(rows) - ({"id"} if "order" in rows else set()):
        if (is_missing := rows[role].isin([""])).any():
            raise DataError(
                f"There is no {role} in {plan.unit} {rows['line'][is_missing.argmax()]}."
            )
    key, window = (
        next((role for role in ("order", "id") if role in rows), None),
        source.options.in_stretches,
    )
    names = list(rows[key].cat.categories) if key else [""]
    is_to_label = source.options.is_to_label
    if not is_to_label:
        names.sort(key=natural)  # so the rows' order does not matter
    owner = (
        rows[key].cat.reorder_categories(names).cat.codes.to_numpy(int)
        if key
        else np.zeros(len(rows), int)
    )
    facts = {
        role: rows[role]
        for role in ("label", "id", "target", "group")
        if role in rows and role != key
    }
    facts = {
        role: _spread(texts, owner, names, rows["line"], plan, bool(window))
        for role, texts in facts.items()
    }

    paragraph = np.searchsorted(blanks, rows["line"])
    paragraphs = np.count_nonzero(np.diff(paragraph)) + 1
    has_breaks = 1 < paragraphs <= len(rows) / 2  # more are double spacing
    if has_breaks and not window and not key:
        cause = f"Blank lines part the rows into {paragraphs} stretches, but they were read as one series."
        source.report.doubts.append(ask(cause, "window", ["runs"]))
    marks = (
        [owner, *(texts.cat.codes for texts in facts.values()), paragraph * has_breaks]
        if window
        else [owner]
    )
    time = row_times(rows, plan.usual_mark)
    order, starts = _in_order(np.column_stack(marks), time)
    _check_times(rows, time, order, starts, [names[at] for at in owner[order[starts]]])

    firsts, raw, points = order[starts], RawSet(), points[order]
    known = {f"{role}s": texts.iloc[firsts].tolist() for role, texts in facts.items()}
    recordings = [names[at] for at in owner[firsts]]
    ids = known.setdefault("ids", recordings)
    if len(starts) > len(names):
        runs = np.arange(len(starts)) - np.searchsorted(owner[firsts], owner[firsts]) + 1
        known["ids"] = [f"{id} run {run}".strip() for id, run in zip(ids, runs, strict=True)]
        if (
            len(names) > 1
        ):  # in a lone recording, each stretch is a group, or nothing could be held out
            known.setdefault("groups", ids)
    series = [points[start:stop] for start, stop in pairwise([*starts.tolist(), len(points)])]
    raw.add_all(series, [f"series {quote(id or '1')}" for id in known["ids"]], **known)
    if window and not is_to_label and any(labels := known.get("labels", ())) and not all(labels):
        source.report.doubts.append(
            DataError(f"Stretches without a label were left out: {labels.count('')}.")
        )
        return raw.select([at for at, label in enumerate(labels) if label])
    return raw


def _spread(
    texts: pd.Series,
    owner: np.ndarray,
    names: list[str],
    lines: pd.Series,
    plan: Plan,
    may_change: bool,
) -> pd.Series:
    """A text for every row. A series may have its own on one row, or on all."""
    codes, given = texts.cat.codes.to_numpy(), np.flatnonzero(texts != "")
    if may_change and len(given) > len(set(owner[given])):
        return texts
    first = np.empty(len(names), int)
    first[owner] = np.arange(len(owner))
    first[owner[given[::-1]]] = given[::-1]
    for row in given[codes[given] != codes[first[owner[given]]]][:1]:
        both = f"{quote(texts[first[owner[row]]])} and, in {plan.unit} {lines[row]}, {quote(texts[row])}"
        cause = f"Series {quote(names[owner[row]] or '1')} has two {texts.name}s: {both}."
        raise ask(
            f"{cause} A recording can be cut where that changes, or into windows.",
            "window",
            ["runs"],
        )
    return texts.iloc[first[owner]]


def _in_order(marks: np.ndarray, time: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows' order, and the places in it at which a mark changes. The first mark is the series."""

    def changes(order: np.ndarray) -> np.ndarray:
        return np.r_[True, np.diff(marks[order], axis=0).any(axis=1)]

    orders = [np.lexsort((time, marks[:, 0]))]
    if marks.shape[1] > 1:  # the clock may start again with each stretch
        as_filed = np.argsort(marks[:, 0], kind="stable")
        orders.append(as_filed[np.lexsort((time[as_filed], changes(as_filed).cumsum()))])
    return min(
        ((order, np.flatnonzero(changes(order))) for order in orders),
        key=lambda found: len(found[1]),
    )


def _check_times(
    rows: pd.DataFrame, time: np.ndarray, order: np.ndarray, starts: np.ndarray, ids: list[str]
) -> None:
    for at in np.setdiff1d(np.flatnonzero(time[order][1:] == time[order][:-1]) + 1, starts)[:1]:
        id, stamp = ids[np.searchsorted(starts, at) - 1] or "1", str(rows["time"][order[at]])
        cause = f"Series {quote(id)} has two rows for the time {quote(stamp)}."
        raise ask(
            f"{cause} Give each channel a column, name the id, or keep the rows' order.",
            "time",
            [False],
        )
    if wraps_around(rows, order, starts):
        cause = "The times seem to pass midnight or New Year, but do not say so."
        raise ask(
            f"{cause} Write them like 2024-01-31 14:05, or keep the rows' order.", "time", [False]
        )


def natural(id: str) -> tuple[float, list[str], str]:
    """A key that puts 2 before 10, and s2 before s10."""
    number = as_number(id)
    parts = [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", id)]
    return number if number is not None and number == number else np.inf, parts, id
