"""What the automatic learners share: a weighted mean of GA kernels on views of the series."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from gak.datasets import Dataset, sample_indices, write_whole
from gak.datasets.dataset import Preparation
from gak.heuristics import median_length
from gak.kernels import Sum
from gak.learn.base import one_blas_thread
from gak.learn.predictor import Predictor
from gak.learn.references import References
from gak.learn.storage import model_bytes
from gak.learn.views import MAX_CHANNELS, MAX_LENGTH, Standardiser, fit_view
from gak.progress import Progress, in_turn, part_of
from gak.series import check_whole

MAX_FULL_MATRIX = 3000  # series. Beyond it, landmarks="auto" takes AUTO_LANDMARKS of them.
AUTO_LANDMARKS = 2000
MAX_SERIES_FOR_VIEWS = 1000

Weigh = Callable[
    [str, np.ndarray, np.ndarray], float
]  # from a view, its Gram matrix, and the positions in that


class NothingToLearn(ValueError):
    """No view tells any two training series apart."""


class LandmarksWarning(UserWarning):
    """`landmarks="auto"` gave up the full matrix."""


def landmarks_remark(count: int) -> str:
    """What `landmarks="auto"` does with so many series, if it does anything."""
    if count <= MAX_FULL_MATRIX:
        return ""
    return (
        f"The model learns from all {count:,} series, but compares each with only {AUTO_LANDMARKS:,} of them, "
        "its landmarks. That keeps time and memory in bounds."
    )


def fitting_cost(series: list[np.ndarray]) -> float:
    """Roughly the nanoseconds that fitting takes: for the features, for the pairs, and for the eigenvalues."""
    count, length = len(series), min(median_length(series), MAX_LENGTH)
    references = count if count <= MAX_FULL_MATRIX else AUTO_LANDMARKS
    per_pair = 6000 if count <= MAX_FULL_MATRIX else 3000  # with a band
    features = 6000 * count * length * min(series[0].shape[1], MAX_CHANNELS) ** 0.5
    return 1e8 + features + per_pair * count * references + references**3 / 4


class AutoLearner(Predictor):
    landmarks: int | str | None
    random_state: Any
    kernel_: Sum
    preparation_: tuple[Preparation, ...]
    _ids: np.ndarray | None

    def _landmark_count(self, series: int) -> int:
        if self.landmarks is None or (isinstance(self.landmarks, str) and self.landmarks == "auto"):
            return AUTO_LANDMARKS if self.landmarks and series > MAX_FULL_MATRIX else series
        check_whole('landmarks, unless it is "auto" or None,', self.landmarks, 2)
        return min(int(self.landmarks), series)

    @contextmanager
    def _draft(self, X: Any) -> Iterator[Self]:
        """The copy to fit, with a Dataset's preparation and ids."""
        # The last step of each kind is kept, with resampling first. Repeated on prepared series, they change nothing.
        last = {type(step): step for step in (X.preparation if isinstance(X, Dataset) else ())}
        with self._whole_or_not_at_all() as draft, one_blas_thread():
            draft.preparation_ = tuple(last[kind] for kind in get_args(Preparation) if kind in last)
            draft._ids = X.ids if isinstance(X, Dataset) else None
            yield draft

    def _prepared(self, series: list[np.ndarray]) -> list[np.ndarray]:
        for step in self.preparation_:
            series = list(map(step, series))
        return series

    def _checked(self, X: Any) -> list[np.ndarray]:
        return self._prepared(super()._checked(X))

    def _fit_kernel(
        self,
        data: Dataset,
        views: list[str],
        weigh: Weigh,
        rng: np.random.RandomState,
        executor: Executor | None,
        progress: Progress | None,
    ) -> tuple[np.ndarray, Iterable[np.ndarray]]:
        """Fit to prepared series. Return the references' Gram matrix, and all series' rows against them, in chunks."""
        count = len(data.series)
        sample, self.support_ = (
            sample_indices(data, size, rng.randint(2**31))
            for size in (MAX_SERIES_FOR_VIEWS, self._landmark_count(count))
        )
        if self.landmarks == "auto" and (remark := landmarks_remark(count)):
            warnings.warn(LandmarksWarning(remark), stacklevel=1)
        is_whole = len(sample) == len(self.support_) == count
        share = (
            1 if is_whole else len(sample) ** 2 / (len(sample) ** 2 + count * len(self.support_))
        )
        gram = self._weigh_views(
            data, sample, views, weigh, rng, executor, part_of(progress, 0, share)
        )
        self._references = References(
            self.kernel_, data.select(self.support_).series, data.channel_names
        )
        if len(self.support_) < count:
            gram = self.kernel_(
                self._references.series, executor=executor, progress=part_of(progress, share, share)
            )
            return gram, self._references.rows(data.series, executor, part_of(progress, share, 1))
        if not is_whole:
            gram = self.kernel_(
                data.series, executor=executor, progress=part_of(progress, share, 1)
            )
        return gram, [gram]

    def _weigh_views(
        self,
        data: Dataset,
        sample: np.ndarray,
        views: list[str],
        weigh: Weigh,
        rng: np.random.RandomState,
        executor: Executor | None,
        progress: Progress | None,
    ) -> np.ndarray:
        """Set `kernel_` and `views_`, and return the sample's Gram matrix."""
        series, kernels, weights = data.select(sample).series, [], dict[str, float]()
        standardiser, total = Standardiser.of(series, rng), np.zeros((len(sample), len(sample)))
        is_banded = (
            len(data.series) > MAX_FULL_MATRIX
        )  # so many series have near neighbours with little warping
        for name, part in in_turn(views, progress):
            if fitted := fit_view(name, standardiser, series, is_banded, rng, executor, part):
                kernels.append(fitted[0])
                weights[name] = weigh(name, fitted[1], sample)
                total += weights[name] * fitted[1]
        if not kernels:
            raise NothingToLearn(
                "The training series are all the same, so there is nothing to learn from."
            )
        self.kernel_ = Sum(
            kernels, weights=[weight / sum(weights.values()) for weight in weights.values()]
        )
        self.views_ = pd.DataFrame({"view": list(weights), "weight": self.kernel_.weights})
        return total / sum(weights.values())

    def save(self, path: str | Path) -> None:
        """Write the model as an .npz file with no pickle in it, for `gak.load_model`. It holds training series."""
        check_is_fitted(self)
        write_whole(path, model_bytes(self))
