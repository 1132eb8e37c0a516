"""The regressor that needs no settings."""

from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.utils import check_random_state

from gak.context import Progress
from gak.learn.embedding.automatic import Landmarks
from gak.learn.estimators.automatic import AutoRidge
from gak.learn.explaining import NumberExplanation, explain_number
from gak.learn.folds import inseparable
from gak.learn.heads.numbers import fit_regressor
from gak.learn.inputs import as_dataset, by_id, checked_groups, checked_targets, without_fills


class AutoRegressor(RegressorMixin, AutoRidge):
    """Kernel ridge regression on a weighted mean of GA kernels, as in AutoClassifier."""

    def __init__(
        self, *, landmarks: Landmarks = "auto", random_state: Any = 0, n_jobs: int | None = -1
    ) -> None:
        self.landmarks = landmarks
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`y` and `groups` have an entry for each series. A Dataset brings its own."""
        data = as_dataset(X)
        targets = checked_targets(data, y)
        quarters = np.searchsorted(np.quantile(targets, [0.25, 0.5, 0.75]), targets)
        data = without_fills(data, quarters)
        if len(data.series) < 2:
            raise ValueError("One series is too few to learn from (n_samples=1).")
        groups = inseparable(data.series, checked_groups(data, groups))
        rng = check_random_state(self.random_state)
        with self._working(executor, progress):
            model = fit_regressor(data, targets, groups, self.landmarks, rng)
        self.model_ = model
        return self

    @property
    def views_(self) -> pd.DataFrame:
        """Each view's weight, and its R² alone on held-out training series."""
        return super().views_.assign(r2=self._model.head.regression.view_qualities)

    @property
    def held_out_r2_(self) -> float:
        return self._model.head.regression.quality

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The R² of the predictions for X."""
        return super().score(X, by_id(X, "y", y), by_id(X, "sample_weight", sample_weight))

    def explain(
        self, x: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> NumberExplanation:
        """Why the prediction is not the mean. x is one series, or a Dataset of one."""
        with self._working(executor, progress):
            return explain_number(self._model, self._subject(x))
