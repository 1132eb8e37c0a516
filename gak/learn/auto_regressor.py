"""The regressor that needs no settings."""

from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from gak.datasets import Dataset
from gak.learn.base import series_and_names
from gak.learn.explaining import NumberExplanation
from gak.learn.supervised import SupervisedLearner
from gak.learn.training import checked_groups, checked_targets, joined_groups
from gak.progress import Progress


class AutoRegressor(RegressorMixin, SupervisedLearner):
    """Kernel ridge regression on a weighted mean of GA kernels, as in AutoClassifier, for a number.

    Fitting sets `kernel_`, `support_`, `penalty_`, `ridge_`, `preparation_` and `views_`, a DataFrame of each view's
    weight and its R² alone on held-out training series. `held_out_r2_` is that of all.
    """

    def __init__(
        self,
        *,
        landmarks: int | str | None = "auto",
        random_state: Any = 0,
        n_jobs: int | None = -1,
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
        """`y` and `groups` have an entry for each series. A Dataset brings its targets, groups and preparation."""
        series, channel_names = series_and_names(X)
        targets = checked_targets(X, y, len(series))
        if len(series) < 2:
            raise ValueError("One series is too few to learn from (n_samples=1).")
        groups = checked_groups(X, groups, len(series))
        joined = joined_groups(series, None if groups is None else groups.astype(str))
        with self._draft(X) as draft:
            data = Dataset(draft._prepared(series), channel_names=channel_names)
            draft._fit_numbers(data, targets, joined, executor, progress)
        return self

    def _fit_numbers(
        self,
        data: Dataset,
        values: np.ndarray,
        groups: np.ndarray,
        executor: Executor | None,
        progress: Progress | None,
    ) -> None:
        self._mean, self._unit = float(values.mean()), float(np.ptp(values)) or 1.0
        targets = (values[:, None] - self._mean) / self._unit

        def loss(at: np.ndarray, scores: np.ndarray) -> float:
            """The squared error, as a share of that of predicting the mean."""
            guessing = np.square(targets[at]).sum()
            return float(np.square(scores - targets[at]).sum() / guessing) if guessing else 1.0

        ridge, alone = self._fit(data, targets, groups, loss, executor, progress)
        self.views_["r2"], self.held_out_r2_ = [1 - each.loss for each in alone], 1 - ridge.loss
        self._targets = targets[self.support_, 0]

    def _predictions(self, rows: np.ndarray) -> np.ndarray:
        return self._mean + self._unit * self._scores(rows)[:, 0]

    def explain(
        self, x: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> NumberExplanation:
        """Why the prediction is not the mean. x is an array (length[, channels]) or a Dataset of one."""
        x, row = self._one_series(x, executor)
        value, gaps = float(self._predictions(row[None])[0]), np.abs(self._targets)
        sign, order = 1 if value >= self._mean else -1, np.argsort(-row, kind="stable")
        middling = order[gaps[order] <= np.quantile(gaps, 0.2)]
        grounds = self._grounds(
            x, row, lambda rows: sign * self._predictions(rows), middling, executor, progress
        )
        signed = {name: sign * grounds[name] for name in ("evidence", "channels")}
        return NumberExplanation(value, self._mean, **grounds | signed)
