"""Which column holds the labels, and whether they are classes or numbers to predict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gak.datasets.errors import Answer
from gak.datasets.readers.cells import are_whole, as_number, is_missing
from gak.datasets.readers.names import CLASS_NAMES, NAMES, REMARK_NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.body import Body, combined, count_distinct, count_runs
from gak.datasets.readers.tables.plan import Plan

_MANY_CLASSES = 20


def yield_to_paths(plan: Plan, body: Body, options: Options, path_labels: Sequence[str]) -> Plan:
    """Folders and names beat a column of labels. Ask if that would merge its classes."""
    named = plan.having("label")
    if not named or options.label is not None:
        return plan
    of_paths = pd.factorize(np.array(path_labels))[0][body.files]
    is_given = (body.cells(named[0]) != "").to_numpy()
    spellings = body.cells(named[0]).str.casefold()[is_given]
    is_finer = is_given.any() and spellings.groupby(of_paths[is_given]).nunique().max() > 1
    if is_finer and not options.is_in_names("label"):
        cause = (
            f"The folders or the files' names give labels, and {plan.title(named[0])} gives "
            "others. Which are meant: the column's, or (False) those of the paths?"
        )
        raise plan.ask(cause, "label", [*plan.keys(named), False])
    return plan.leaving_out(named, "the folders or the files' names give the labels")


def is_marked_as_label(plan: Plan, body: Body, column: int, options: Options) -> bool:
    """Whether it is named like `activity`, or holds a class that the model knows."""
    classes = {name.casefold() for name in options.classes or ()}
    holds_class = any(cell.casefold() in classes for cell in body.cells(column).cat.categories)
    return holds_class or plan.name(column) in CLASS_NAMES


def find_label(plan: Plan, body: Body, options: Options) -> Plan:
    """Where none is named, the one column of text is the label."""
    if options.label is not None or plan.having("label"):
        return plan
    texts = [column for column in plan.undecided() if _may_be_label(plan, body, column)]
    marked = [column for column in texts if is_marked_as_label(plan, body, column, options)]
    recordings = body.recordings(plan)
    repeating = [column for column in texts if _repeats(body, column, recordings)]

    has_no_label = plan.having("target") or (options.classes and not marked)
    lacks_id = plan.layout == "wide" and options.id is None and not plan.having("id")
    names = [column for column in texts if column not in repeating + marked]
    if lacks_id and names and (has_no_label or marked or repeating):
        plan = plan.with_role("id", names[:1])
    if has_no_label:
        return plan

    candidates = marked or repeating or texts
    if len(candidates) == 1 and not marked:
        _check_guess(plan, body, options, candidates[0], recordings)
    return plan.with_role("label", candidates)


def _may_be_label(plan: Plan, body: Body, column: int) -> bool:
    if column not in body.texts or plan.name(column) in REMARK_NAMES:
        return False
    if body.has_words(column):
        return True
    is_numbered = plan.name(column) in CLASS_NAMES and are_whole(body.sample(column))
    return is_numbered and (
        plan.layout == "wide" or _is_steady(body, column, body.recordings(plan))
    )


def _is_steady(body: Body, column: int, recordings: np.ndarray) -> bool:
    """Whether it mostly stays as it is from one row of a recording to the next."""
    order = np.argsort(recordings, kind="stable")
    n_changes = count_runs(combined(recordings, body.codes(column))[order])
    return n_changes - count_distinct(recordings) < len(body) / 4


def _repeats(body: Body, column: int, recordings: np.ndarray) -> bool:
    """Whether two recordings share an entry, or one has several."""
    codes = body.codes(column)
    n_pairs = count_distinct(combined(recordings, codes))
    return n_pairs > min(count_distinct(codes), count_distinct(recordings))


def _check_guess(
    plan: Plan, body: Body, options: Options, column: int, recordings: np.ndarray
) -> None:
    """Ask about text that is unlike labels: a name for each series, or a status that flickers."""
    n_series = count_distinct(recordings)
    cells = body.cells(column)
    is_given = (cells != "").to_numpy()
    per_series = cells[is_given].groupby(recordings[is_given]).nunique()
    none = [Answer("label", False)]
    if per_series.max() == 1:
        if n_series > 3 and cells[is_given].nunique() > 0.9 * n_series:
            cause = f"The {plan.title(column)} would give nearly every series a class of its own."
            roles = ["label"] if plan.having("id") else ["id", "label"]
            raise plan.question(cause, [*plan.answers(column, *roles), *none])
        return
    lacks_id = options.id is None and not plan.having("id") and not options.in_stretches
    if lacks_id and count_runs(body.codes(column)) == cells.nunique() > 3:
        cause = f"No entry of {plan.title(column)} comes back. Does it name series, or classes?"
        raise plan.question(cause, [*plan.answers(column, "id", "label"), *none])
    is_mostly_one = cells.value_counts().max() > 0.8 * len(cells)
    if is_mostly_one or not _is_steady(body, column, recordings):
        cause = f"The {plan.title(column)} could hold a label for each point, or only a status."
        raise plan.question(cause, [*none, *plan.answers(column, "label", "id", "sensor")])


def tell_target_from_label(plan: Plan, body: Body, options: Options) -> Plan:
    """Numbers that hardly repeat are no classes, and a question mark may be none."""
    labels = plan.having("label")
    if not labels or options.label is not None or plan.is_saved:
        return plan
    (column,) = labels
    cells = body.cells(column)
    entries = [cell for cell in cells.cat.categories if not is_missing(cell)]
    if "?" in cells.cat.categories and entries and not options.is_to_label:
        _ask_of_question_marks(plan, body, column)
    numbers = np.array([as_number(cell) for cell in entries], float)
    if options.target is not None or not entries or np.isnan(numbers).any():
        return plan

    n_segments = count_distinct(combined(body.recordings(plan), body.codes(column)))
    is_whole = not (numbers % 1).any()
    is_named_target = plan.name(column) == "target"
    are_numbered = is_whole and numbers.min() in (0, 1) and np.ptp(numbers) == len(numbers) - 1
    hardly_repeats = len(numbers) > max(3, (0.5 if is_named_target else 0.9) * n_segments)
    is_many = len(numbers) > _MANY_CLASSES and is_named_target
    if is_named_target and hardly_repeats and not is_whole:
        return plan.with_role("target", labels)
    is_doubtful = hardly_repeats or (is_many and not are_numbered)
    is_as_meant = are_numbered and plan.name(column) in NAMES["label"] - {"target"}
    if is_doubtful and not is_as_meant and not options.is_to_label and plan.header:
        cause = (
            f"The {plan.title(column)} holds {len(numbers):,} different numbers. "
            "Are they a quantity to predict (target), or classes (label)?"
        )
        raise plan.question(cause, plan.answers(column, "target", "label"))
    return plan


def _ask_of_question_marks(plan: Plan, body: Body, column: int) -> None:
    lines = body.lines[(body.cells(column) == "?").to_numpy()].tolist()
    cause = f"The label in {plan.place(lines[0])} is '?'. Is that unknown, or a class (label)?"
    is_by_line = plan.layout == "wide" and not plan.files
    skip = [Answer("skip", [*plan.skipped, *lines])] if is_by_line else []
    raise plan.question(cause, [*skip, *plan.answers(column, "label"), Answer("label", False)])
