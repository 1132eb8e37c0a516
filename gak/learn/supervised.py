"""What the automatic classifier and regressor share: ridge regression, on views that are weighed by it."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from gak.datasets import Dataset
from gak.engine.tasks import interruptibly
from gak.learn.automatic import AutoLearner
from gak.learn.base import one_blas_thread
from gak.learn.explaining import evidence, votes
from gak.learn.ridge import Loss, Ridge, fit_ridge, fit_ridge_on_landmarks
from gak.learn.typicality import Ranges, Usual
from gak.learn.views import VIEWS
from gak.progress import Progress, part_of
from gak.series import as_series

_NEIGHBOURS, _STAND_INS = 5, 5


class SupervisedLearner(AutoLearner):
    def _fit(
        self,
        data: Dataset,
        targets: np.ndarray,
        groups: np.ndarray,
        loss: Loss,
        executor: Executor | None,
        progress: Progress | None,
    ) -> tuple[Ridge, list[Ridge]]:
        """Fit prepared series. Return the regression, and that on each view alone."""
        rng, alone = check_random_state(self.random_state), []

        def weigh(name: str, gram: np.ndarray, sample: np.ndarray) -> float:
            ridge = fit_ridge(
                gram, targets[sample], groups[sample], lambda at, scores: loss(sample[at], scores)
            )
            alone.append(ridge._replace(held_out=sample))
            factor = VIEWS[name].weight_with_channels if data.series[0].shape[1] > 1 else 1
            return factor / (ridge.loss + 0.01) ** 3  # views that are all but perfect weigh alike

        with self._pool(executor) as pool:
            gram, chunks = self._fit_kernel(data, list(VIEWS), weigh, rng, pool, progress)
            if len(gram) == len(targets):
                ridge = interruptibly(
                    lambda: fit_ridge(gram, targets, groups, loss), part_of(progress, 1, 1)
                )
            else:
                ridge = fit_ridge_on_landmarks(gram, chunks, targets, groups, loss, rng)
        self._coefficients, self.penalty_, self.ridge_ = (
            ridge.coefficients,
            ridge.penalty,
            ridge.shift,
        )
        self._usual = Usual.of(
            ridge.rows, groups[ridge.held_out], groups[self.support_], Ranges.of(data.series)
        )
        return ridge, alone

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        return (rows + 1) @ self._coefficients

    def _one_series(self, x: Any, executor: Executor | None) -> tuple[np.ndarray, np.ndarray]:
        """The argument of `explain`, checked, and its row of kernel values."""
        check_is_fitted(self)
        given = self._references.checked(x if isinstance(x, Dataset) else [as_series(x, "x")])
        if len(given) > 1:
            raise ValueError(
                f"explain takes one series, not {len(given)}. Pick one with data.select([position])."
            )
        return given[0], self._apply(given, np.asarray, executor, None)[0]

    def _grounds(
        self,
        x: np.ndarray,
        row: np.ndarray,
        margin: Callable[[np.ndarray], np.ndarray],
        others: np.ndarray,
        executor: Executor | None,
        progress: Progress | None,
    ) -> dict[str, Any]:
        """What a margin, of rows, loses as x fades into the first of the references `others`; and the votes."""
        with self._pool(executor) as pool, one_blas_thread():

            def margins(series: list[np.ndarray]) -> np.ndarray:
                return np.concatenate(
                    [margin(rows) for rows in self._references.rows(series, pool, None)]
                )

            stand_ins = [self._references.series[at] for at in others[:_STAND_INS]]
            along_time, by_channel = evidence(
                self._prepared([x])[0], stand_ins, margins, len(x), progress
            )
            voters, shares = votes(self._references, row, self.penalty_ + self.ridge_, pool)
        neighbours = self.support_[voters[:_NEIGHBOURS]]
        ids = None if self._ids is None else self._ids[neighbours]
        return {
            "evidence": along_time,
            "channels": by_channel,
            "neighbours": neighbours,
            "votes": shares[:_NEIGHBOURS],
            "ids": ids,
        }
