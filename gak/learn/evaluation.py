"""An honest estimate of how well a classifier will do on new series."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm, t
from sklearn.base import clone, is_classifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from gak.datasets import Dataset, originals
from gak.kernels import DTW
from gak.learn.base import SeriesEstimator
from gak.learn.labelling import series_names
from gak.learn.predictor import Predictor
from gak.learn.training import Folds, checked_labels, grouped_folds, joined_groups, stratified_folds
from gak.progress import Progress, in_turn, part_of
from gak.series import check_whole

FOLDS = 5
_CHUNK_ENTRIES = 2**22


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Shares from 0 to 1, of the series that were tested. It prints as a report."""

    accuracy: float
    interval: tuple[float, float]  # 95%
    balanced_accuracy: float  # the mean of `recall`
    recall: dict[str, float]  # for each class that was tested
    majority_share: float
    dtw_accuracy: float  # that of 1-NN DTW on the same folds
    never_tested: list[str]
    never_trained: list[str]  # classes that were tested by a model that had not seen them
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, label, predicted and fold, indexed by position in the set

    def __repr__(self) -> str:
        low, high = self.interval
        return "\n".join([
            f"Accuracy: {self.accuracy:.1%} (95% interval: {low:.1%} to {high:.1%})", self.method,
            f"Balanced accuracy: {self.balanced_accuracy:.1%}", f"Majority class's share: {self.majority_share:.1%}",
            f"1-NN DTW's accuracy: {self.dtw_accuracy:.1%}", "Recall:",
            *(f"  {label!r}: {recall:.1%}" for label, recall in self.recall.items()), *self.notes,
        ])  # fmt: skip


def evaluate(
    model: Any, data: Dataset, *, folds: int | None = None, random_state: Any = 0,
    executor: Executor | None = None, progress: Progress | None = None,
) -> Evaluation:  # fmt: skip
    """Fit clones of a scikit-learn classifier, and test each on series that it has not seen.

    `folds=None` is the set's own split, or else five stratified folds, which keep groups and exact copies together.
    A classifier with no part of ours in it gets series of one length as a table, with a series to a row.
    """
    if not hasattr(model, "__sklearn_tags__") or isinstance(model, type) or not is_classifier(model):
        raise ValueError(f"model must be a scikit-learn classifier, such as gak.AutoClassifier(), not {model!r}.")
    parts = folds_of(data, folds, random_state)
    tried = try_folds(model, data, parts, executor=executor, progress=part_of(progress, 0, 0.8))
    nearest = nearest_labels(data, parts, executor=executor, progress=part_of(progress, 0.8, 1))
    return summarise(data, parts, tried, nearest)


def folds_of(data: Dataset, folds: int | None = None, random_state: Any = 0) -> Folds:
    if not isinstance(data, Dataset):
        raise ValueError(f"data must be a gak.Dataset, such as gak.Dataset(X, y), not a {type(data).__name__}.")
    if data.labels is None:
        raise ValueError("The set has no labels to test against. Add them, or name their column.")
    labels, rng = checked_labels(data.labels, len(data.series)), check_random_state(random_state)
    if folds is None and data.n_train:
        parts = [(np.arange(data.n_train), np.arange(data.n_train, len(labels)))]
    else:
        check_whole("folds", folds := FOLDS if folds is None else folds, 2)
        groups = joined_groups(data.series, data.groups)
        is_free = groups.max() == len(groups) - 1
        parts = stratified_folds(labels, 1, rng, folds) if is_free else grouped_folds(labels, groups, folds, 1, rng)
    if data.groups is not None and not any(np.isin(labels[test], labels[train]).any() for train, test in parts):
        raise ValueError(
            "Each class lies in one group, such as one recording, so it could only be tested on neighbours of its "
            "training series. Record each class at least twice."
        )
    if any(len(set(labels[train])) < 2 for train, _ in parts):
        raise ValueError(
            "A training part holds only one class. Add series, so that two classes are in two groups each."
        )
    return parts


class Tried(NamedTuple):
    model: Any  # fitted on one fold's training series
    predicted: np.ndarray  # for its test series
    warning: str = ""


def try_folds(
    model: Any, data: Dataset, folds: Folds, *, executor: Executor | None = None, progress: Progress | None = None
) -> list[Tried]:
    return [_tried(clone(model), data, train, test, executor, part) for (train, test), part in in_turn(folds, progress)]


def _tried(
    model: Any, data: Dataset, train: np.ndarray, test: np.ndarray, executor: Executor | None, progress: Progress | None
) -> Tried:
    if isinstance(model, Predictor):
        model.fit(data.select(train), executor=executor, progress=part_of(progress, 0, 0.6))
        found = model._compare(data.select(test), model._predictions, executor, part_of(progress, 0.6, 1))
        return Tried(model, found.outcomes, found.warning)
    has_ours = any(isinstance(part, SeriesEstimator) for part in model.get_params().values())
    is_ragged = len({len(x) for x in data.series}) > 1
    X_train, X_test = (data.select(part).series for part in (train, test))
    tables = [X if has_ours or is_ragged else np.reshape(X, (len(X), -1)) for X in (X_train, X_test)]
    groups = {"groups": data.groups[train]} if data.groups is not None and has_fit_parameter(model, "groups") else {}
    try:
        predicted = model.fit(tables[0], np.asarray(data.labels)[train], **groups).predict(tables[1])
    except ValueError as error:
        if is_ragged and not has_ours:
            raise ValueError(f"{model} failed on series of unequal lengths. Resample them first. ({error})") from error
        raise
    if progress:
        progress(1)
    return Tried(model, predicted)


def nearest_labels(
    data: Dataset, folds: Folds, *, executor: Executor | None = None, progress: Progress | None = None
) -> list[np.ndarray]:
    """For each fold, the test series' labels by 1-NN DTW."""
    return [
        nearest_neighbour(data.select(train), data.select(test), executor, part)
        for (train, test), part in in_turn(folds, progress)
    ]


def nearest_neighbour(
    train: Dataset, test: Dataset, executor: Executor | None, progress: Progress | None
) -> np.ndarray:
    """For each test series, the label of the training series that is nearest under DTW."""
    step = _CHUNK_ENTRIES // len(train.series) + 1
    nearest = [
        DTW().log(test.series[start : start + step], train.series, executor=executor, progress=part).argmax(axis=1)
        for start, part in in_turn(range(0, len(test.series), step), progress)
    ]
    return np.asarray(train.labels)[np.concatenate(nearest)]


def summarise(data: Dataset, folds: Folds, tried: list[Tried], nearest: list[np.ndarray]) -> Evaluation:
    labels, tested = np.asarray(data.labels), np.concatenate([test for _, test in folds])
    table = pd.DataFrame({"series": series_names(data)[tested], "label": labels[tested]}, index=tested)
    table["predicted"] = np.concatenate([each.predicted for each in tried]).astype(str)
    table["fold"] = np.repeat(np.arange(len(folds)), [len(test) for _, test in folds])
    right, groups = table["label"] == table["predicted"], joined_groups(data.series, data.groups)
    recall = right.groupby(table["label"]).mean()
    never_tested = np.setdiff1d(labels, labels[tested]).tolist()
    never_trained = sorted({str(each) for train, test in folds for each in np.setdiff1d(labels[test], labels[train])})
    notes = [
        f"{words}: {', '.join(map(repr, classes))}."
        for words, classes in (("Never tested", never_tested), ("Tested, but never trained on", never_trained))
        if classes
    ]
    return Evaluation(
        accuracy=float(right.mean()),
        interval=interval(right.to_numpy(), groups[tested]),
        balanced_accuracy=float(recall.mean()),
        recall=recall.to_dict(),
        majority_share=float(table["label"].value_counts(normalize=True).max()),
        dtw_accuracy=float(np.mean(np.concatenate(nearest) == labels[tested])),
        never_tested=never_tested,
        never_trained=never_trained,
        method=_method(data, folds, right.sum()),
        notes=[*notes, *_leaks(data, folds), *[each.warning for each in tried if each.warning][:1]],
        predictions=table.sort_index(),
    )


def interval(right: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval. Where a group's series go wrong together, they count as fewer (Korn and Graubard)."""
    share, count, z = right.mean(), float(len(right)), norm.ppf(0.975)
    numbers = np.unique(groups, return_inverse=True)[1]
    if 1 < (found := numbers.max() + 1) < count:
        variance = (np.bincount(numbers, right - share) ** 2).sum() / count**2 * found / (found - 1)
        count = min(count, share * (1 - share) / variance) if variance else count
        z = t.ppf(0.975, found - 1)
    centre, reach = share + z**2 / (2 * count), z * np.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4)
    low, high = np.array([centre - reach, centre + reach]) / (1 + z**2 / count)
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def _method(data: Dataset, folds: Folds, right: int) -> str:
    count = f"{right:,} of {sum(len(test) for _, test in folds):,} right"
    if len(folds) == 1:
        return f"{count}, after training on {data.n_train:,} others: the set's own split."
    kind = "folds" if data.groups is None or len(set(data.groups)) == 1 else "folds of whole groups"
    return f"{count}. Each of {len(folds)} {kind} was tested after training on the others."


def _leaks(data: Dataset, folds: Folds) -> Iterator[str]:
    for kin, words in ((originals(data.series), "have an exact copy in"), (data.groups, "share a group with")):
        if kin is not None and (count := sum(np.isin(kin[test], kin[train]).sum() for train, test in folds)):
            yield f"{count:,} of the test series {words} the training part, which may flatter the result."
