"""What a regression is to learn, and how it is judged on held-out series."""

import warnings
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from sklearn.feature_selection import f_classif, f_regression

from gak.engine.tasks import run_tasks
from gak.learn.heads.ridge import RidgeFit, fit_ridge


@dataclass(frozen=True, eq=False)
class Problem:
    """Each field is (series,). `groups` are numbers from 0, and a group is held out as a whole.

    The methods take the positions `at` of some series, and their scores (series, target).
    """

    groups: np.ndarray

    @property
    def targets(self) -> np.ndarray:
        """(series, target)"""
        raise NotImplementedError

    @property
    def is_testable(self) -> np.ndarray:
        """For each series, whether it can be got right when its group is left out."""
        raise NotImplementedError

    def loss(self, at: np.ndarray, scores: np.ndarray) -> float:
        """As a share of that of guessing."""
        raise NotImplementedError

    def quality(self, at: np.ndarray, scores: np.ndarray) -> float:
        """What users are told: the accuracy or R²."""
        raise NotImplementedError

    def p_values(self, features: np.ndarray) -> np.ndarray:
        """For each column of (series, feature), the chance that noise would tell as much."""
        # Constant features warn, and another thread may undo a filter.
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return np.nan_to_num(self._test(features), nan=1)

    def _test(self, features: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def select(self, positions: np.ndarray) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[positions] for f in fields(self)})

    @property
    def can_judge(self) -> bool:
        """Whether enough series can be held out for any choice to rest on them."""
        return bool(self.is_testable.sum() >= min(20, len(self.groups) / 2))

    def ridge(self, gram: np.ndarray) -> RidgeFit:
        return fit_ridge(gram, self.targets, self.groups, self.loss)

    def ridges(self, grams: list[np.ndarray]) -> list[RidgeFit]:
        """The same for several matrices, side by side."""
        fits: dict[int, RidgeFit] = {}
        tasks = [(at, self.ridge, (gram,)) for at, gram in enumerate(grams)]
        run_tasks(tasks, len(tasks), fits.__setitem__)
        return [fits[at] for at in range(len(grams))]

    def quality_of(self, fit: RidgeFit) -> float:
        return self.quality(fit.held_out, fit.scores)

    def nearest(self, rows: np.ndarray, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        """From some series' similarities to all, the most similar series of another group."""
        return np.where(self.groups[at, None] == self.groups, -np.inf, rows).argmax(axis=1)

    def quality_of_nearest(self, at: np.ndarray, rows: np.ndarray) -> float:
        return self.quality(at, self.targets[self.nearest(rows, at)])


@dataclass(frozen=True, eq=False)
class ClassProblem(Problem):
    """+1 for a series' own class, whose number is its code, and −1 for the others."""

    codes: np.ndarray
    weights: np.ndarray

    @cached_property
    def targets(self) -> np.ndarray:
        return np.where(self.codes[:, None] == np.arange(self.codes.max() + 1), 1.0, -1.0)

    @cached_property
    def is_testable(self) -> np.ndarray:
        class_of_each_pair, _ = np.unique([self.codes, self.groups], axis=1)
        return (np.bincount(class_of_each_pair) > 1)[self.codes]

    def loss(self, at: np.ndarray, scores: np.ndarray) -> float:
        """The squared hinge loss."""
        guess = 2 * np.bincount(self.codes) / len(self.codes) - 1
        of_guessing = self._total_loss(at, guess)
        return self._total_loss(at, scores) / of_guessing if of_guessing else 1.0

    def _total_loss(self, at: np.ndarray, scores: np.ndarray) -> float:
        shortfalls = np.maximum(1 - self.targets[at] * scores, 0)
        return (self.weights * self.is_testable)[at] @ np.square(shortfalls).mean(axis=1)

    def quality(self, at: np.ndarray, scores: np.ndarray) -> float:
        is_right = (scores.argmax(axis=1) == self.codes[at])[self.is_testable[at]]
        return float(is_right.mean()) if len(is_right) else np.nan

    def _test(self, features: np.ndarray) -> np.ndarray:
        return f_classif(features, self.codes)[1]


@dataclass(frozen=True, eq=False)
class NumberProblem(Problem):
    """`values` have a mean of about 0."""

    values: np.ndarray

    @property
    def targets(self) -> np.ndarray:
        return self.values[:, None]

    @property
    def is_testable(self) -> np.ndarray:
        return np.full(len(self.groups), np.ptp(self.groups) > 0)

    def loss(self, at: np.ndarray, scores: np.ndarray) -> float:
        """The squared error."""
        of_guessing = np.square(self.targets[at]).sum()
        error = np.square(scores - self.targets[at]).sum()
        return float(error / of_guessing) if of_guessing else 1.0

    def quality(self, at: np.ndarray, scores: np.ndarray) -> float:
        return 1 - self.loss(at, scores)

    def _test(self, features: np.ndarray) -> np.ndarray:
        return f_regression(features, self.values)[1]
