"""The rows of a long table as series.

A recording is the rows of one id. It becomes one series, or else one for each segment: the points
between two changes of label or blank lines. A whole recording may have a label for each point.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.datasets.errors import Answer, DataError, ask, damaged, question, quote
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.stamps import Stamps, recurs
from gak.datasets.readers.tables.body import ENTRY_ROLES
from gak.datasets.readers.tables.clashes import first_clash, restarts, wraps_around
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.recipe import Recipe
from gak.datasets.writing import unguard


class Recordings(NamedTuple):
    """Each one's name and file, and the position among them of each row's, of shape (rows,)."""

    names: list[str]
    files: list[int]
    owners: np.ndarray


def cut_into_series(
    points: np.ndarray,
    rows: pd.DataFrame,
    stamps: Stamps | None,
    recordings: Recordings,
    blanks: list[int],
    plan: Plan,
    options: Options,
) -> RawSet:
    """Sort the points into series.

    points: the values, of shape (rows, channels).
    rows: each point's line, and a column for each role that describes it.
    blanks: the numbers of the blank lines.
    """
    names, files, owners = recordings
    is_cut = options.in_stretches and not options.labels_whole_recordings
    labels_points = not is_cut and "label" in rows and _has_several(rows["label"], owners)
    may_change = options.in_stretches or options.is_to_label
    has_own_ids = bool(plan.having("order"))
    entries = {
        role: _on_every_row(rows, role, recordings, plan, may_change)
        for role in ENTRY_ROLES
        if role in rows and (role != "id" or has_own_ids)
        if not (role == "label" and labels_points)
    }
    paragraphs = _paragraphs(rows, blanks)
    is_parted = "id" not in rows and _changes_within(pd.Series(paragraphs), owners)
    times = rows["line"].to_numpy() if stamps is None else stamps.times

    marks = [owners]
    if is_cut:
        marks += [*(texts.cat.codes for texts in entries.values()), paragraphs]
        marks.append(restarts(times, owners))
    elif options.is_to_label:
        entries = {
            role: each for role, each in entries.items() if not _changes_within(each, owners)
        }
        heeds_breaks = options.in_stretches or (options.by_point and stamps is None)
        if heeds_breaks and "id" not in rows:  # nothing else tells the recordings apart
            marks += [paragraphs, restarts(times, owners)]
    elif is_parted and stamps is None and options.id is None:
        cause = "Blank lines part the rows. Is each part a series, or are all one (no id)?"
        raise question(cause, [Answer("window", "runs"), Answer("id", False)])

    order, starts = _in_order(np.column_stack(marks), times)
    firsts = order[starts]
    members = np.split(order, starts[1:])  # each series' rows
    texts = {f"{role}s": each.iloc[firsts].tolist() for role, each in entries.items()}
    texts.setdefault("ids", [names[at] for at in owners[firsts]])
    if len(starts) > len(names):
        texts = _as_runs(texts, owners[firsts])
    raw = RawSet(history=_saved_history(rows), files=[files[at] for at in owners[firsts]])
    places = [_place(*each, plan) for each in zip(texts["ids"], raw.files, strict=True)]

    if stamps and "clock" not in rows:
        _check_for_clashes(points, rows, stamps, places, members, is_cut)
        _check_for_midnight(rows, order, starts)
        if plan.is_saved and all((times[each] == np.arange(len(each))).all() for each in members):
            stamps = None  # a set without times is saved with its points' positions
    raw.add_all(
        [points[each] for each in members],
        places,
        stamps and [stamps.at(each) for each in members],
        [*np.split(_as_array(rows["label"])[order], starts[1:])] if labels_points else None,
        **texts,
    )

    if labels_points and options.is_to_label and not options.by_point:
        cause = (
            "The label changes within a recording, which gets one answer, so no accuracy is "
            "given. Each segment can get an answer of its own."
        )
        raw.doubts.append(ask(cause, "window", ["runs"]))
    return _without_unlabelled(raw) if options.in_stretches and not options.is_to_label else raw


def _place(id: str, file: int, plan: Plan) -> str:
    """How a message names a series."""
    if not plan.files:
        return f"series {quote(id or '1')}"
    return f"series {quote(id)} of {plan.files[file]}" if id else plan.files[file]


def _changes_within(texts: pd.Series, owners: np.ndarray) -> bool:
    return bool(texts.groupby(owners).nunique().max() > 1)


def _has_several(texts: pd.Series, owners: np.ndarray) -> bool:
    """Whether some recording has two texts, and not just one and blanks."""
    is_given = (texts != "").to_numpy()
    return bool(is_given.any()) and _changes_within(texts[is_given], owners[is_given])


def _as_array(texts: pd.Series) -> np.ndarray:
    return np.asarray(texts.cat.categories, str)[texts.cat.codes]


def _saved_history(rows: pd.DataFrame) -> dict[str, Any]:
    """How a saved set was made. Its recipe is on one of its rows."""
    texts = [text for text in rows["recipe"].cat.categories if text] if "recipe" in rows else []
    if not texts:
        return {}
    with damaged("recipe"):
        return Recipe.from_json(unguard(texts[0])).as_fields()


def _on_every_row(
    rows: pd.DataFrame, role: str, recordings: Recordings, plan: Plan, may_change: bool
) -> pd.Series:
    """A role's text for every row. The file may give a recording's on one row, or on all."""
    names, _, owners = recordings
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
            f"in {plan.place(rows['line'][row])}, {quote(texts[row])}. "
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
    if marks.shape[1] > 1:  # the clock may start again with each segment
        as_filed = np.argsort(marks[:, 0], kind="stable")
        orders.append(as_filed[np.lexsort((times[as_filed], changes(as_filed).cumsum()))])
    candidates = [(order, np.flatnonzero(changes(order))) for order in orders]
    return min(candidates, key=lambda candidate: len(candidate[1]))


def _check_for_clashes(
    points: np.ndarray,
    rows: pd.DataFrame,
    stamps: Stamps,
    places: list[str],
    members: list[np.ndarray],
    is_cut: bool,
) -> None:
    order = np.concatenate(members)
    is_in_order = np.r_[True, (np.diff(stamps.times[order]) > 0) & (np.diff(order) > 0)]
    starts = np.cumsum([0, *map(len, members[:-1])])
    is_in_order[starts] = True
    for position in np.flatnonzero(~np.logical_and.reduceat(is_in_order, starts)):
        place, own = places[position], members[position]
        at = first_clash(stamps.times[own], own, points[own], stamps.clock)
        if at is None:
            continue
        stamp = quote(str(rows["time"][own[at]]))
        is_repeat = stamps.times[own[at]] == stamps.times[own[at + 1]]
        fault = f"two rows for the time {stamp}" if is_repeat else f"the time {stamp} twice"
        cause = f"There {'are' if is_repeat else 'is'} {fault} in {place}"
        steps = np.diff(stamps.times[np.sort(own)])
        if (steps >= 0).all() or (steps <= 0).all():
            cause += (
                ". If it seems to be several series or sensors, add a column that says which. "
                "If the clock is only too coarse, keep the rows' order."
            )
            raise ask(cause, "time", [False])
        cause += ", so it seems to be several series. Give them an id"
        if is_cut:
            raise DataError(f"{cause}.")
        raise ask(f"{cause}, or take each segment as one.", "window", ["runs"])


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
    """Number each recording's segments in their ids. `owners` has shape (segments,)."""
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
    labelled.doubts = [DataError(f"Segments without a label were left out: {labels.count('')}.")]
    return labelled
