"""A model's test on some folds, which can be run again with less to learn from."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor

from gak.context import in_turn
from gak.datasets import Dataset
from gak.learn.assessment.losses import ACCURACY, RMSE, Losses
from gak.learn.assessment.reports import training_means
from gak.learn.assessment.testing import FoldResult, try_on_fold
from gak.learn.folds import Folds

# From an unfitted model, a set, and positions to train and to test on, to each test series' loss.
LossesInFold = Callable[[Any, Dataset, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Trial:
    """data: the set whose positions the folds have.

    losses, guessing: those of the model, and of always giving the usual answer.
    """

    model: Any
    data: Dataset
    folds: Folds
    losses_in_fold: LossesInFold
    losses: Losses
    guessing: Losses

    @classmethod
    def of_predictor(
        cls, model: Any, data: Dataset, folds: Folds, results: list[FoldResult]
    ) -> "Trial":
        tested = np.concatenate([test for _, test in folds])
        predicted = np.concatenate([result.predicted for result in results])
        losses = Losses(
            RMSE if is_regressor(model) else ACCURACY,
            totals=_errors(model, data, tested, predicted),
            weights=np.ones(len(tested)),
            groups=None if data.groups is None else data.groups[tested],
        )
        if is_regressor(model):
            guess = training_means(np.asarray(data.targets), folds)
        else:
            guess = pd.Series(np.asarray(data.labels)[tested]).mode()[0]
        guessing = losses.with_totals(_errors(model, data, tested, guess))
        return cls(model, data, folds, _losses_in_fold, losses, guessing)

    def on_series(self, trains: list[np.ndarray]) -> Losses:
        """With only these positions to train on, in each fold."""
        return self._again([self.data] * len(trains), trains)

    def on_channels(self, channels: Sequence[tuple[int, ...]]) -> Losses:
        """With only the channels at these positions, in each fold."""
        sets = {kept: self.data.select_channels(kept) for kept in set(channels)}
        return self._again([sets[kept] for kept in channels], [train for train, _ in self.folds])

    def _again(self, sets: list[Dataset], trains: list[np.ndarray]) -> Losses:
        runs = list(zip(sets, trains, (test for _, test in self.folds), strict=True))
        with warnings.catch_warnings(action="ignore"):  # they would be of sets that no user made
            totals = [self.losses_in_fold(clone(self.model), *run) for run in in_turn(runs)]
        return self.losses.with_totals(np.concatenate(totals))


def _losses_in_fold(model: Any, data: Dataset, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return _errors(model, data, test, try_on_fold(model, data, train, test).predicted)


def _errors(model: Any, data: Dataset, positions: np.ndarray, answers: Any) -> np.ndarray:
    if is_regressor(model):
        return np.square(np.asarray(data.targets)[positions] - answers)
    return (np.asarray(data.labels)[positions] != answers).astype(float)
