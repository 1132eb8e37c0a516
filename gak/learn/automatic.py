"""What the automatic learners share: a weighted mean of GA kernels on views, and ridge regression on it."""

from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from gak.datasets import Dataset, sample_indices, write_whole
from gak.heuristics import median_length
from gak.kernels import Sum
from gak.learn.base import one_blas_thread
from gak.learn.predictor import Predictor
from gak.learn.references import References
from gak.learn.ridge import Loss, Ridge, fit_ridge, fit_ridge_on_landmarks
from gak.learn.storage import model_bytes
from gak.learn.typicality import Ranges, Usual
from gak.learn.views import MAX_CHANNELS, MAX_LENGTH, VIEWS, Standardiser, fit_view
from gak.progress import Progress, in_turn, part_of
from gak.series import check_whole
from gak.views import Resampled, ZNormalised

MAX_FULL_MATRIX = 3000  # series. Beyond it, landmarks="auto" takes AUTO_LANDMARKS of them.
AUTO_LANDMARKS = 1000
MAX_SERIES_FOR_VIEWS = 1000


class NothingToLearn(ValueError):
    """No view tells any two training series apart."""


def fitting_cost(series: list[np.ndarray]) -> float:
    """Roughly the nanoseconds that fitting takes: for the features, for the pairs, and for the eigenvalues."""
    count, length = len(series), min(median_length(series), MAX_LENGTH)
    references = count if count <= MAX_FULL_MATRIX else 2 * AUTO_LANDMARKS
    features = 6000 * count * length * min(series[0].shape[1], MAX_CHANNELS) ** 0.5
    return 1e8 + features + 6000 * count * references + references**3 / 4


class AutoLearner(Predictor):
    landmarks: int | str | None
    random_state: Any
    kernel_: Sum

    def _landmark_count(self, series: int) -> int:
        if self.landmarks is None or (isinstance(self.landmarks, str) and self.landmarks == "auto"):
            return AUTO_LANDMARKS if self.landmarks and series > MAX_FULL_MATRIX else series
        check_whole('landmarks, unless it is "auto" or None,', self.landmarks, 2)
        return min(int(self.landmarks), series)

    def _take_preparation(self, X: Any) -> None:
        """Keep the last step of each kind, with resampling first. Repeated on prepared series, they change nothing."""
        last = {type(step): step for step in (X.preparation if isinstance(X, Dataset) else ())}
        self.preparation_ = tuple(last[kind] for kind in (Resampled, ZNormalised) if kind in last)

    def _prepared(self, series: list[np.ndarray]) -> list[np.ndarray]:
        for step in self.preparation_:
            series = list(map(step, series))
        return series

    def _checked(self, X: Any) -> list[np.ndarray]:
        return self._prepared(super()._checked(X))

    def _fit(
        self, data: Dataset, targets: np.ndarray, groups: np.ndarray, loss: Loss,
        executor: Executor | None, progress: Progress | None,
    ) -> tuple[Ridge, dict[str, Ridge]]:  # fmt: skip
        """Fit prepared series. Return the regression, and that on each view alone."""
        rng, count = check_random_state(self.random_state), len(data.series)
        sample, self.support_ = (
            sample_indices(data, size, rng.randint(2**31))
            for size in (MAX_SERIES_FOR_VIEWS, self._landmark_count(count))
        )
        is_whole = len(sample) == len(self.support_) == count
        share = 1 if is_whole else len(sample) ** 2 / (len(sample) ** 2 + count * len(self.support_))
        with self._pool(executor) as pool, one_blas_thread():
            gram, alone = self._weigh_views(data, sample, targets, groups, loss, rng, pool, part_of(progress, 0, share))
            self._references = References(self.kernel_, data.select(self.support_).series, data.channel_names)
            if len(self.support_) == count:
                gram = (
                    gram if is_whole else self.kernel_(data.series, executor=pool, progress=part_of(progress, share, 1))
                )
                ridge = fit_ridge(gram, targets, groups, loss)
            else:
                gram = self.kernel_(self._references.series, executor=pool, progress=part_of(progress, share, share))
                chunks = self._references.rows(data.series, pool, part_of(progress, share, 1))
                ridge = fit_ridge_on_landmarks(gram, chunks, targets, groups, loss, rng)
        self._coefficients, self.penalty_, self.ridge_ = ridge.coefficients, ridge.penalty, ridge.shift
        self._usual = Usual.of(ridge.rows, groups[ridge.held_out], groups[self.support_], Ranges.of(data.series))
        return ridge, alone

    def _weigh_views(
        self, data: Dataset, sample: np.ndarray, targets: np.ndarray, groups: np.ndarray, loss: Loss,
        rng: np.random.RandomState, executor: Executor | None, progress: Progress | None,
    ) -> tuple[np.ndarray, dict[str, Ridge]]:  # fmt: skip
        """Set `kernel_`, in which a view weighs 1 / loss³. Return the sample's Gram matrix, and each view's fit."""
        series = data.select(sample).series
        standardiser, total, kernels, weights, alone = Standardiser.of(series, rng), 0, [], [], {}
        for name, part in in_turn(list(VIEWS), progress):
            if fitted := fit_view(name, standardiser, series, rng, executor, part):
                kernel, gram = fitted
                ridge = fit_ridge(gram, targets[sample], groups[sample], lambda at, scores: loss(sample[at], scores))
                alone[name] = ridge._replace(held_out=sample)
                kernels.append(kernel)
                factor = VIEWS[name].weight_with_channels if series[0].shape[1] > 1 else 1
                weights.append(factor / (ridge.loss + 0.01) ** 3)  # views that are all but perfect weigh alike
                total += weights[-1] * gram
        if not kernels:
            raise NothingToLearn("The training series are all the same, so there is nothing to learn from.")
        self.kernel_ = Sum(kernels, weights=np.divide(weights, sum(weights)).tolist())
        self.views_ = pd.DataFrame({"view": list(alone), "weight": self.kernel_.weights})
        return total / np.sum(weights), alone

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        return (rows + 1) @ self._coefficients

    def save(self, path: str | Path) -> None:
        """Write the model as an .npz file with no pickle in it, for `gak.load_model`. It holds training series."""
        check_is_fitted(self)
        write_whole(path, model_bytes(self))
