"""The rows of a long table as series.

A recording is the rows of one id. It becomes one series, or else one for each stretch: the points
between two changes of label or blank lines.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import natural_order
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.times import row_times, wraps_around

ENTRY_ROLES = ("label", "id", "target", "group")  # a series has one entry in each


def cut_into_series(
    points: np.ndarray, rows: pd.DataFrame, blanks: list[int], plan: Plan, options: Options
) -> RawSet:
    """Sort the points into series.

    points: the values, of shape (rows, channels).
    rows: each point's line, and a column for each role that describes it.
    blanks: the numbers of the blank lines.
    """
    key = next((role for role in ("order", "id") if role in rows), None)
    _check_filled(rows, [role for role in (key, "time") if role in rows], plan)
    names, owners = _recordings(rows, key, keeps_order=options.is_to_label)
    may_change = options.in_stretches or options.is_to_label
    entries = {
        role: _on_every_row(rows, role, names, owners, plan, may_change)
        for role in ENTRY_ROLES
        if role in rows and role != key
    }
    paragraphs = _paragraphs(rows, blanks)

    marks = [owners]
    changing = []
    if options.labels_whole_recordings:
        changing = [role for role, texts in entries.items() if _changes_within(texts, owners)]
        entries = {role: texts for role, texts in entries.items() if role not in changing}
        if options.in_stretches and key is None:  # nothing else tells the recordings apart
            marks.append(paragraphs)
    elif options.in_stretches:
        marks += [*(texts.cat.codes for texts in entries.values()), paragraphs]
    times = row_times(rows, plan.usual_mark)
    order, starts = _in_order(np.column_stack(marks), times)
    firsts = order[starts]
    recordings = [names[at] for at in owners[firsts]]
    _check_times(rows, times, order, starts, recordings)

    texts = {f"{role}s": each.iloc[firsts].tolist() for role, each in entries.items()}
    texts.setdefault("ids", recordings)
    if len(starts) > len(names):
        texts = _as_runs(texts, owners[firsts])
    points = points[order]
    series = [points[start:stop] for start, stop in pairwise([*starts.tolist(), len(points)])]
    raw = RawSet()
    raw.add_all(series, [f"series {quote(id or '1')}" for id in texts["ids"]], **texts)

    if "label" in changing:
        cause = (
            "The label changes within a recording, which gets one answer, so no accuracy is "
            "given. Each stretch can get an answer of its own."
        )
        raw.doubts.append(ask(cause, "window", ["runs"]))
    if options.in_stretches:
        return raw if options.is_to_label else _without_unlabelled(raw)
    if key is None and paragraphs.any():
        cause = (
            f"Blank lines part the rows into {paragraphs[-1] + 1} stretches, "
            "but they were read as one series."
        )
        raw.doubts.append(ask(cause, "window", ["runs"]))
    return raw


def _changes_within(texts: pd.Series, owners: np.ndarray) -> bool:
    return bool(texts.groupby(owners).nunique().max() > 1)


def _check_filled(rows: pd.DataFrame, roles: list[str | None], plan: Plan) -> None:
    for role in roles:
        is_missing = rows[role].isin([""])
        if is_missing.any():
            line = rows["line"][is_missing.argmax()]
            raise DataError(f"There is no {role} in {plan.unit} {line}.")


def _recordings(
    rows: pd.DataFrame, key: str | None, keeps_order: bool
) -> tuple[list[str], np.ndarray]:
    """The recordings' names, and the position among them of each row's, of shape (rows,)."""
    if key is None:
        return [""], np.zeros(len(rows), int)
    names = list(rows[key].cat.categories)
    if not keeps_order:
        names.sort(key=natural_order)
    return names, rows[key].cat.reorder_categories(names).cat.codes.to_numpy(int)


def _on_every_row(
    rows: pd.DataFrame,
    role: str,
    names: list[str],
    owners: np.ndarray,
    plan: Plan,
    may_change: bool,
) -> pd.Series:
    """A role's text for every row. The file may give a recording's on one row, or on all."""
    texts = rows[role]
    given = np.flatnonzero(texts != "")
    if may_change and len(given) > len(set(owners[given])):
        return texts

    # Of several assignments to one place, the last holds.
    telling_row = np.empty(len(names), int)
    telling_row[owners] = np.arange(len(owners))
    telling_row[owners[given[::-1]]] = given[::-1]

    codes = texts.cat.codes.to_numpy()
    differing = given[codes[given] != codes[telling_row[owners[given]]]]
    if len(differing):
        row = differing[0]
        cause = (
            f"Series {quote(names[owners[row]] or '1')} has two {role}s: "
            f"{quote(texts[telling_row[owners[row]]])} and, "
            f"in {plan.unit} {rows['line'][row]}, {quote(texts[row])}. "
            "A recording can be cut where that changes, or into windows."
        )
        raise ask(cause, "window", ["runs"])
    return texts.iloc[telling_row[owners]]


def _paragraphs(rows: pd.DataFrame, blanks: list[int]) -> np.ndarray:
    """For each row, how often blank lines have parted the rows so far. Double spacing does not."""
    blanks_above = np.searchsorted(blanks, rows["line"])
    paragraphs = np.r_[0, np.cumsum(np.diff(blanks_above) > 0)]
    is_double_spaced = paragraphs[-1] + 1 > len(rows) / 2
    return np.zeros_like(paragraphs) if is_double_spaced else paragraphs


def _in_order(marks: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order of the rows, of shape (rows,), and the places in it at which a series starts.

    marks: of shape (rows, marks). The first is the recording, and a change in any starts a series.
    times: of shape (rows,).
    """

    def changes(order: np.ndarray) -> np.ndarray:
        return np.r_[True, np.diff(marks[order], axis=0).any(axis=1)]

    orders = [np.lexsort((times, marks[:, 0]))]
    if marks.shape[1] > 1:  # the clock may start again with each stretch
        as_filed = np.argsort(marks[:, 0], kind="stable")
        orders.append(as_filed[np.lexsort((times[as_filed], changes(as_filed).cumsum()))])
    candidates = [(order, np.flatnonzero(changes(order))) for order in orders]
    return min(candidates, key=lambda candidate: len(candidate[1]))


def _check_times(
    rows: pd.DataFrame, times: np.ndarray, order: np.ndarray, starts: np.ndarray, ids: list[str]
) -> None:
    ordered = times[order]
    repeats = np.setdiff1d(np.flatnonzero(ordered[1:] == ordered[:-1]) + 1, starts)
    if len(repeats):
        id = ids[np.searchsorted(starts, repeats[0]) - 1] or "1"
        stamp = str(rows["time"][order[repeats[0]]])
        cause = (
            f"Series {quote(id)} has two rows for the time {quote(stamp)}. "
            "Give each channel a column, name the id, or keep the rows' order."
        )
        raise ask(cause, "time", [False])
    if wraps_around(rows, order, starts):
        cause = (
            "The times seem to pass midnight or New Year, but do not say so. "
            "Write them like 2024-01-31 14:05, or keep the rows' order."
        )
        raise ask(cause, "time", [False])


def _as_runs(texts: dict[str, list[str]], owners: np.ndarray) -> dict[str, list[str]]:
    """Number each recording's stretches in their ids. `owners` has shape (stretches,)."""
    runs = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
    ids = [f"{id} run {run}".strip() for id, run in zip(texts["ids"], runs, strict=True)]
    # A lone recording is no group, or nothing could be held out.
    groups = {"groups": texts["ids"]} if owners.any() else {}
    return groups | texts | {"ids": ids}


def _without_unlabelled(raw: RawSet) -> RawSet:
    labels = raw.texts["labels"]
    if all(labels) or not any(labels):
        return raw
    labelled = raw.select([at for at, label in enumerate(labels) if label])
    labelled.doubts = [DataError(f"Stretches without a label were left out: {labels.count('')}.")]
    return labelled
