"""The rows of a long table as series.

A recording is the rows of one id. It becomes one series, or else one for each stretch: the points
between two changes of label or blank lines. A whole recording may have a label for each point.
"""

from typing import Any

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, ask, damaged, quote
from gak.datasets.readers.cells import is_missing, natural_order
from gak.datasets.readers.names import unit_in
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.stamps import Hints, Stamps, read_stamps, recurs
from gak.datasets.readers.tables.clashes import first_clash, wraps_around
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.recipe import Recipe
from gak.datasets.timing.units import DATES, NUMBERS, SECONDS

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
    _check_filled(rows, key, plan)
    names, owners = _recordings(rows, key, keeps_order=options.is_to_label)
    is_cut = options.in_stretches and not options.labels_whole_recordings
    labels_points = not is_cut and "label" in rows and _has_several(rows["label"], owners)
    may_change = options.in_stretches or options.is_to_label
    entries = {
        role: _on_every_row(rows, role, names, owners, plan, may_change)
        for role in ENTRY_ROLES
        if role in rows and role != key and not (role == "label" and labels_points)
    }
    paragraphs = _paragraphs(rows, blanks)

    marks = [owners]
    if is_cut:
        marks += [*(texts.cat.codes for texts in entries.values()), paragraphs]
    elif options.is_to_label:
        entries = {
            role: each for role, each in entries.items() if not _changes_within(each, owners)
        }
        if options.in_stretches and key is None:  # nothing else tells the recordings apart
            marks.append(paragraphs)
    stamps = _stamps(rows, owners, plan, options)
    times = rows["line"].to_numpy() if stamps is None else stamps.times
    order, starts = _in_order(np.column_stack(marks), times)
    firsts = order[starts]
    recordings = [names[at] for at in owners[firsts]]
    members = np.split(order, starts[1:])  # each series' rows
    if stamps and "clock" not in rows:
        may_restart = labels_points or (not is_cut and bool(paragraphs.any()))
        _check_for_clashes(points, rows, stamps, recordings, members, may_restart)
        _check_for_midnight(rows, order, starts)
        if plan.is_saved and all((times[each] == np.arange(len(each))).all() for each in members):
            stamps = None  # a set without times is saved with its points' positions

    texts = {f"{role}s": each.iloc[firsts].tolist() for role, each in entries.items()}
    texts.setdefault("ids", recordings)
    if len(starts) > len(names):
        texts = _as_runs(texts, owners[firsts])
    raw = RawSet(history=_saved_history(rows))
    raw.add_all(
        [points[each] for each in members],
        [f"series {quote(id or '1')}" for id in texts["ids"]],
        stamps and [stamps.at(each) for each in members],
        [*np.split(_as_array(rows["label"])[order], starts[1:])] if labels_points else None,
        **texts,
    )

    if labels_points and options.is_to_label:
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


def _has_several(texts: pd.Series, owners: np.ndarray) -> bool:
    """Whether some recording has two texts, and not just one and blanks."""
    is_given = (texts != "").to_numpy()
    return bool(is_given.any()) and _changes_within(texts[is_given], owners[is_given])


def _as_array(texts: pd.Series) -> np.ndarray:
    return np.asarray(texts.cat.categories, str)[texts.cat.codes]


def _check_filled(rows: pd.DataFrame, key: str | None, plan: Plan) -> None:
    blanks = {key: [""]} if key else {}
    if "time" in rows and rows["time"].dtype == "category":
        blanks["time"] = list(filter(is_missing, rows["time"].cat.categories))
    for role, texts in blanks.items():
        is_blank = rows[role].isin(texts)
        if is_blank.any():
            line = rows["line"][is_blank.argmax()]
            raise DataError(f"There is no {role} in {plan.unit} {line}.")


def _stamps(rows: pd.DataFrame, owners: np.ndarray, plan: Plan, options: Options) -> Stamps | None:
    """The rows' times, if the table has any."""
    if "time" not in rows:
        return None
    column = rows["time"]
    if "date" in rows:
        dates = rows["date"].astype(str).str.removesuffix(" 00:00:00")  # as a workbook has them
        column = dates + " " + column.astype(str)
    unit = unit_in(plan.header[plan.having("time")[0]]) if plan.header else None
    if "clock" in rows:
        unit = {SECONDS: 1, NUMBERS: 0, DATES: None}.get(rows["clock"][0])
    usual_order = options.like.date_order if options.like else None
    hints = Hints(plan.usual_mark, unit, options.date_order, usual_order)
    stamps = read_stamps(column, owners, hints)
    return stamps._replace(clock=SECONDS) if unit and "clock" in rows else stamps


def _saved_history(rows: pd.DataFrame) -> dict[str, Any]:
    """How a saved set was made. Its recipe is on one of its rows."""
    texts = [text for text in rows["recipe"].cat.categories if text] if "recipe" in rows else []
    if not texts:
        return {}
    with damaged("recipe"):
        return Recipe.from_json(texts[0]).as_fields()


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


def _check_for_clashes(
    points: np.ndarray,
    rows: pd.DataFrame,
    stamps: Stamps,
    ids: list[str],
    members: list[np.ndarray],
    may_restart: bool,
) -> None:
    """With `may_restart`, the clock may start again at each new label or blank line."""
    for id, own in zip(ids, members, strict=True):
        at = first_clash(stamps.times[own], own, points[own], stamps.clock)
        if at is None:
            continue
        stamp = quote(str(rows["time"][own[at]]))
        is_repeat = stamps.times[own[at]] == stamps.times[own[at + 1]]
        fault = f"has two rows for the time {stamp}" if is_repeat else f"passes {stamp} twice"
        cause = f"Series {quote(id or '1')} {fault}, and seems to be several."
        if may_restart:
            raise ask(f"{cause} Each stretch can be a series.", "window", ["runs"])
        cure = "Give each channel a column, name the id, or keep the rows' order."
        raise ask(f"{cause} {cure}", "time", [False])


def _check_for_midnight(rows: pd.DataFrame, order: np.ndarray, starts: np.ndarray) -> None:
    if "date" in rows or rows["time"].dtype != "category":
        return
    if all(map(recurs, rows["time"].cat.categories)) and wraps_around(order, starts):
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
