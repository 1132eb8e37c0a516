"""The series that a classifier learns from, with their labels and weights, and their folds."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from gak.checks import check_whole
from gak.datasets import Dataset
from gak.learn.folds import Folds, grouped_folds, inseparable, stratified_folds
from gak.learn.inputs import as_dataset, checked_groups, checked_labels, checked_weights
from gak.memory import TooLarge

MAX_CLASSES = 10_000


def _check_class_count(labels: np.ndarray) -> None:
    """An SVM holds a machine for each pair of classes, and ridge regression a column for each."""
    count = len(np.unique(labels))
    if count > MAX_CLASSES:
        raise TooLarge(
            f"There are {count:,} classes, and a model's memory is bounded to {MAX_CLASSES:,}. "
            "If the labels are ids or measurements, name another column. If not, merge classes, "
            "or take each new series' nearest neighbour with kernel.log(new, known).argmax(axis=1)."
        )


@dataclass(frozen=True)
class TrainingSet:
    """The series that weigh more than 0, as libsvm misnumbers any others.

    data, labels, weights: of those series.
    kept: their positions among all that `fit` was given.
    given_labels, given_groups: of all that `fit` was given, as a user's splitter expects them.
    """

    data: Dataset
    labels: np.ndarray
    weights: np.ndarray
    kept: np.ndarray
    given_labels: np.ndarray
    given_groups: np.ndarray | None

    @classmethod
    def of(
        cls, X: Any, y: Any, class_weight: Any, sample_weight: Any = None, groups: Any = None
    ) -> "TrainingSet":
        data = as_dataset(X)
        labels = checked_labels(data, y)
        weights = checked_weights(data, labels, class_weight, sample_weight)
        kept = np.flatnonzero(weights)
        if len(set(labels[kept])) < 2:
            raise ValueError("Fewer than two classes have series with a weight above 0.")
        _check_class_count(labels)
        groups = checked_groups(data, groups)
        return cls(data.select(kept), labels[kept], weights[kept], kept, labels, groups)

    @cached_property
    def groups(self) -> np.ndarray:
        """Numbers from 0, shared by the series that must not be tested on each other."""
        given = None if self.given_groups is None else self.given_groups[self.kept]
        return inseparable(self.data.series, given, self.labels)

    def by_class(self) -> Dataset:
        """The set with these classes as its only strata, for samples that are in proportion."""
        _, codes = np.unique(self.labels, return_inverse=True)
        return replace(self.data, labels=codes, n_train=None)

    def folds(self, cv: Any, random_state: Any) -> Folds:
        """scikit-learn's `cv`, or for None three folds, twice. Our own never divide a group."""
        rng = check_random_state(random_state)
        if self.given_groups is None:
            if cv is None:
                return stratified_folds(self.labels, 3, 2, rng)
        elif cv is None:
            return self._folds_of_groups(self.given_groups, 3, 2, rng)
        elif isinstance(cv, Integral):
            check_whole("cv", cv, 2)
            return self._folds_of_groups(self.given_groups, int(cv), 1, rng)
        return self._folds_of_splitter(cv)

    def _folds_of_groups(
        self, given: np.ndarray, parts: int, repeats: int, rng: np.random.RandomState
    ) -> Folds:
        groups = given[self.kept].astype(str)
        if len(set(groups)) < 2:
            message = "The series are all of one group, so the folds have to share it."
            warnings.warn(message, stacklevel=4)
            return stratified_folds(self.labels, 3, repeats, rng)
        for label in np.unique(self.labels):
            if len(set(groups[self.labels == label])) == 1:
                warnings.warn(
                    f"Class {str(label)!r} lies in one group, so no fold both learns and tests it.",
                    stacklevel=4,
                )
                break
        return grouped_folds(self.labels, groups, parts, repeats, rng)

    def _folds_of_splitter(self, cv: Any) -> Folds:
        _, codes = np.unique(self.given_labels, return_inverse=True)
        splits = check_cv(cv, codes, classifier=True).split(codes, codes, self.given_groups)
        folds = [(self._among_kept(train), self._among_kept(test)) for train, test in splits]
        return [(train, test) for train, test in folds if len(train) and len(test)]

    def _among_kept(self, chosen: Any) -> np.ndarray:
        """From a mask or positions among all that were given, to positions among those kept."""
        positions = np.arange(len(self.given_labels))[chosen]
        return np.searchsorted(self.kept, positions[np.isin(positions, self.kept)])
