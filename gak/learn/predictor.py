"""What every model does with new series: compare them with its references, and notice if they resemble none."""

import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from gak.learn.base import SeriesEstimator, one_blas_thread
from gak.learn.typicality import Usual, resemblance
from gak.progress import Progress

Outcome = Callable[[np.ndarray], np.ndarray]  # of rows of kernel values against the references


class Comparison(NamedTuple):
    outcomes: np.ndarray
    typicality: np.ndarray
    warning: str  # empty unless the series are unlike the training set


class Predictor(SeriesEstimator):
    _usual: Usual

    def _predictions(self, rows: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _resemblance(self, rows: np.ndarray) -> np.ndarray:
        return resemblance(rows)

    def _checked(self, X: Any) -> list[np.ndarray]:
        return self._references.checked(X)

    def _compare(
        self, X: Any, outcome: Outcome, executor: Executor | None, progress: Progress | None
    ) -> Comparison:
        check_is_fitted(self)
        series = self._checked(X)
        with self._pool(executor) as pool, one_blas_thread():
            parts = [
                (outcome(rows), self._resemblance(rows))
                for rows in self._references.rows(series, pool, progress)
            ]
        outcomes, resemblances = map(np.concatenate, zip(*parts, strict=True))
        warning = self._usual.warning(series, resemblances, self._references.channel_names)
        return Comparison(outcomes, self._usual.typicality(resemblances), warning)

    def _apply(
        self, X: Any, outcome: Outcome, executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        comparison = self._compare(X, outcome, executor, progress)
        if comparison.warning:
            warnings.warn(comparison.warning, stacklevel=3)
        return comparison.outcomes

    def predict(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """An entry for each series. It warns if they resemble nothing that the model was trained on."""
        return self._apply(X, self._predictions, executor, progress)

    def typicality(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """For each series, in (0, 1]: the share of training series that resemble the rest no more than it does."""
        return self._compare(X, self._predictions, executor, progress).typicality
