"""Training series, with their labels or targets and their weights, and their folds."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, check_cv
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from gak.datasets import Dataset, as_texts, originals
from gak.learn.base import series_and_names
from gak.series import as_weights, check_whole

Folds = list[tuple[np.ndarray, np.ndarray]]


def _entries(y: Any, count: int, kind: str) -> np.ndarray:
    if y is None:
        raise ValueError(
            f"The model requires y to be passed, but the target y is None. Give each series a {kind}."
        )
    if len(entries := column_or_1d(y, warn=True)) != count:
        raise ValueError(f"There are {count} series but {len(entries)} {kind}s.")
    return entries


def _are_measurements(labels: np.ndarray) -> bool:
    """Whether they are fractions, which as texts must hardly repeat too: 0.5 and 1.5 may name two doses."""
    numbers = pd.to_numeric(
        np.char.replace(np.unique(labels.astype(str)), ",", "."), errors="coerce"
    )
    is_rare = labels.dtype.kind == "f" or len(numbers) > max(10, len(labels) / 3)
    return bool(is_rare and np.isfinite(numbers).all() and (numbers % 1).any())


def checked_targets(X: Any, y: Any, count: int) -> np.ndarray:
    if y is None and isinstance(X, Dataset) and (y := X.targets) is None:
        raise ValueError(
            "The set has no numeric targets. Add them, or name their column with the option target."
        )
    entries = _entries(y, count, "number")
    try:
        targets = entries.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"y must be a number for each series: {error}.") from None
    if not (np.abs(targets) < 1e150).all():
        raise ValueError(
            f"y has {'NaN' if np.isnan(targets).any() else 'an infinity, or a number beyond 1e150'}."
        )
    return targets


def checked_groups(X: Any, groups: Any, count: int) -> np.ndarray | None:
    if (groups := X.groups if groups is None and isinstance(X, Dataset) else groups) is None:
        return None
    as_texts("groups", groups, count)  # only a check, as a user's splitter gets them as they are
    return np.asarray(groups)


def checked_labels(X: Any, y: Any, count: int) -> np.ndarray:
    cure = "To predict a number, use gak.AutoRegressor, and name a file's column with the option target."
    if y is None and isinstance(X, Dataset) and (y := X.labels) is None and X.targets is not None:
        raise ValueError(f"The set has numeric targets, and no classes. {cure}")
    if _are_measurements(labels := _entries(y, count, "label")):
        raise ValueError(
            f"Unknown label type: these are continuous numbers, and not classes. {cure}"
        )
    check_classification_targets(labels)
    if len(np.unique(labels)) < 2:
        raise ValueError("The training series are all of one class. Add series of a second class.")
    return labels


def _class_weights(class_weight: Any, labels: np.ndarray) -> np.ndarray:
    if not isinstance(class_weight, dict):
        return compute_sample_weight(class_weight, labels)
    classes = set(labels.tolist())
    if classes - class_weight.keys() and (unknown := class_weight.keys() - classes):
        raise ValueError(
            f"class_weight names {unknown.pop()!r}, but the classes are {sorted(classes)[:10]}."
        )
    as_weights("class_weight", [class_weight.get(label, 1) for label in classes], len(classes))
    return np.array([class_weight.get(label, 1) for label in labels.tolist()], float)


def joined_groups(series: list[np.ndarray], groups: np.ndarray | None) -> np.ndarray:
    """Numbers from 0, shared by the series that must not be tested on each other: a group's, and exact copies.

    Where that would leave a single group, copies are let go, and then the groups too.
    """
    each, copies = np.arange(len(series)), originals(series)
    firsts = (
        each
        if groups is None
        else np.take(*np.unique(groups, return_index=True, return_inverse=True)[1:])
    )
    links = coo_array(
        (np.ones(2 * len(each)), (np.tile(each, 2), np.r_[firsts, copies])), shape=(len(each),) * 2
    )
    numberings = connected_components(links, directed=False)[1], firsts, copies
    return np.unique(next(filter(np.any, numberings), each), return_inverse=True)[1]


@dataclass(frozen=True)
class Training:
    """The series at the positions `kept`: those that weigh more than 0, as libsvm misnumbers any others."""

    series: list[np.ndarray]
    labels: np.ndarray
    weights: np.ndarray
    channel_names: tuple[str, ...] | None
    kept: np.ndarray
    all_labels: np.ndarray
    all_groups: np.ndarray | None

    @classmethod
    def of(
        cls, X: Any, y: Any, class_weight: Any, sample_weight: Any, groups: Any = None
    ) -> "Training":
        series, channel_names = series_and_names(X)
        labels = checked_labels(X, y, len(series))
        weights = _class_weights(class_weight, labels)
        if sample_weight is not None:
            weights = weights * as_weights("sample_weight", sample_weight, len(series))
        kept = np.flatnonzero(weights)
        if len(set(labels[kept])) < 2:
            raise ValueError("Fewer than two classes have series with a weight above 0.")
        groups = checked_groups(X, groups, len(series))
        return cls(
            [series[at] for at in kept],
            labels[kept],
            weights[kept],
            channel_names,
            kept,
            labels,
            groups,
        )

    @cached_property
    def groups(self) -> np.ndarray:
        return joined_groups(
            self.series, None if self.all_groups is None else self.all_groups[self.kept].astype(str)
        )

    def folds(self, cv: Any, random_state: Any) -> Folds:
        """scikit-learn's `cv`, or for None three folds, twice. A group is never in both parts of our own."""
        codes, rng = (
            np.unique(self.all_labels, return_inverse=True)[1],
            check_random_state(random_state),
        )
        if (groups := self.all_groups) is None and cv is None:
            return stratified_folds(codes[self.kept], 2, rng)
        if groups is not None and (cv is None or isinstance(cv, Integral)):
            groups, parts = groups.astype(str), 3 if cv is None else cv
            check_whole("cv", parts, 2)
            return _checked_grouped_folds(
                self.labels, groups[self.kept], parts, 2 if cv is None else 1, rng
            )
        positions, folds = (
            np.arange(len(codes)),
            check_cv(cv, codes, classifier=True).split(codes, codes, groups),
        )
        kept = (
            [
                np.searchsorted(self.kept, at[np.isin(at, self.kept)])
                for at in map(positions.__getitem__, fold)
            ]
            for fold in folds
        )
        return [(train, test) for train, test in kept if len(train) and len(test)]


def stratified_folds(
    labels: np.ndarray, repeats: int, rng: np.random.RandomState, parts: int = 3
) -> Folds:
    """(the rest, one part) pairs. Each class is dealt out in turn, so it may be of any size."""
    folds = []
    for _ in range(repeats):
        order = rng.permutation(len(labels))
        order = order[np.argsort(labels[order], kind="stable")]
        for turn in range(min(parts, len(labels))):
            part = np.sort(order[turn::parts])
            folds.append((np.setdiff1d(order, part), part))
    return folds


def _checked_grouped_folds(
    labels: np.ndarray, groups: np.ndarray, parts: Any, repeats: int, rng: Any
) -> Folds:
    classes, codes = np.unique(labels, return_inverse=True)
    if len(set(groups)) < 2:
        warnings.warn(
            "The series are all of one group, so the folds have to share it.", stacklevel=4
        )
        return stratified_folds(codes, repeats, rng)
    if lone := [str(label) for label in classes if len(set(groups[labels == label])) == 1]:
        warnings.warn(
            f"Class {lone[0]!r} lies in one group, so no fold both learns and tests it.",
            stacklevel=4,
        )
    return grouped_folds(codes, groups, parts, repeats, rng)


def grouped_folds(
    labels: np.ndarray, groups: np.ndarray, parts: Any, repeats: int, rng: Any
) -> Folds:
    codes = np.unique(labels, return_inverse=True)[1]
    splitter = StratifiedGroupKFold(min(parts, len(set(groups))), shuffle=True, random_state=rng)
    strata = codes if np.bincount(codes).max() >= parts else np.zeros_like(codes)
    with warnings.catch_warnings(
        action="ignore", category=UserWarning
    ):  # a class may be of any size
        folds = [fold for _ in range(repeats) for fold in splitter.split(codes, strata, groups)]
    return [(train, test) for train, test in folds if len(train) and len(test)]
