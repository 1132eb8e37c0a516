"""scikit-learn estimators that take series: a ragged list, or an array (series, length[, channels])."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.model_selection import check_cv
from sklearn.svm import SVC
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d
from threadpoolctl import threadpool_limits

from gak.engine.tasks import Progress, part_of
from gak.heuristics import heuristic_sigma
from gak.kernels import GA, Kernel, checked_kernel
from gak.learn.search import search
from gak.learn.svm import add_ridge, stratified_folds
from gak.series import as_collection

_CHUNK_ENTRIES = 2**20  # kernel values held at a time while predicting


class _SeriesEstimator(BaseEstimator):
    n_jobs: int | None

    def _pool(self, executor: Executor | None) -> AbstractContextManager[Executor | None]:
        if executor or self.n_jobs == -1:
            return nullcontext(executor)
        return ThreadPoolExecutor(effective_n_jobs(self.n_jobs))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags


def _kernel_for(kernel: Kernel | None, series: list[np.ndarray]) -> Kernel:
    return GA(heuristic_sigma(series)) if kernel is None else checked_kernel(kernel)


def checked_labels(y: Any, count: int) -> np.ndarray:
    if y is None:
        raise ValueError("A classifier requires y to be passed, but the target y is None. Give each series a label.")
    labels = column_or_1d(y, warn=True)
    if len(labels) != count:
        raise ValueError(f"There are {count} series but {len(labels)} labels.")
    check_classification_targets(labels)
    if len(np.unique(labels)) < 2:
        raise ValueError("The training series are all of one class. Add series of a second class.")
    return labels


class _Classifier(ClassifierMixin, _SeriesEstimator):
    kernel_: Kernel

    def _fit_gram(self, gram: np.ndarray, series: list[np.ndarray], labels: np.ndarray, C: float) -> Self:
        self.ridge_ = 0.0 if self.kernel_._is_positive_definite else add_ridge(gram)
        self._svm = SVC(kernel="precomputed", C=C).fit(gram, labels)
        self.classes_ = self._svm.classes_
        # Copies, since a view would keep the whole training array alive.
        self.support_vectors_ = [series[index].copy() for index in self._svm.support_]
        return self

    def _grams(self, X: Any, executor: Executor | None, progress: Progress | None) -> Iterator[np.ndarray]:
        """Rows of the Gram matrix against the training set. Only the support vectors' columns are filled."""
        series = as_collection(X, channels=self.support_vectors_[0].shape[1])
        columns = self._svm.shape_fit_[0]
        step = min(4096, _CHUNK_ENTRIES // columns + 1)
        with self._pool(executor) as pool:
            for start in range(0, len(series), step):
                chunk = series[start : start + step]
                part = part_of(progress, start / len(series), (start + len(chunk)) / len(series))
                gram = np.zeros((len(chunk), columns))
                gram[:, self._svm.support_] = self.kernel_(chunk, self.support_vectors_, executor=pool, progress=part)
                yield gram

    def predict(self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None) -> np.ndarray:
        check_is_fitted(self, "support_vectors_")
        return np.concatenate([self._svm.predict(gram) for gram in self._grams(X, executor, progress)])

    def decision_function(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        check_is_fitted(self, "support_vectors_")
        return np.concatenate([self._svm.decision_function(gram) for gram in self._grams(X, executor, progress)])


class KernelSVC(_Classifier):
    """An SVM on one kernel; `None` is GA at the training set's heuristic σ.

    Fitting sets `kernel_`, `classes_`, `support_vectors_` and `ridge_`, which is what had to be added to the
    diagonal of a Gram matrix that was not positive definite.
    """

    def __init__(self, kernel: Kernel | None = None, *, C: float = 100.0, n_jobs: int | None = -1) -> None:
        self.kernel = kernel
        self.C = C
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, *, executor: Executor | None = None, progress: Progress | None = None) -> Self:
        series = as_collection(X)
        labels = checked_labels(y, len(series))
        self.kernel_ = _kernel_for(self.kernel, series)
        with self._pool(executor) as pool:
            gram = self.kernel_(series, executor=pool, progress=progress)
        return self._fit_gram(gram, series, labels, self.C)


class TunedSVC(_Classifier):
    """An SVM that picks its kernel and C by cross-validation on the training set.

    `family` is "tempered", or "DTW", "SC", "DTAK", "GA" or "TGA" for the paper's grids. `T` fixes the band.
    `cv` is as in scikit-learn; `None` is three stratified folds, twice, seeded by `random_state`. Fitting sets
    what KernelSVC's does, and `C_` and `cv_results_`, a DataFrame of each candidate's kernel, C and error.
    """

    def __init__(
        self,
        family: str = "tempered",
        *,
        T: int | None = None,
        cv: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.family = family
        self.T = T
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, *, executor: Executor | None = None, progress: Progress | None = None) -> Self:
        series = as_collection(X)
        labels = checked_labels(y, len(series))
        codes = np.unique(labels, return_inverse=True)[1]
        if self.cv is None:
            folds = stratified_folds(codes, 2, check_random_state(self.random_state))
        else:
            folds = list(check_cv(self.cv, codes, classifier=True).split(series, codes))
        # BLAS's own threads would spin beside ours, and triple the time.
        with self._pool(executor) as pool, threadpool_limits(1, user_api="blas"):
            candidates, best, gram = search(self.family, self.T, series, codes, folds, pool, progress)
        self.cv_results_ = pd.DataFrame(candidates)
        self.kernel_, self.C_ = best.kernel, best.C
        return self._fit_gram(gram, series, labels, self.C_)


class KernelTransformer(TransformerMixin, _SeriesEstimator):
    """Turns series into their kernel values against the fitted ones, for estimators with kernel="precomputed"."""

    def __init__(self, kernel: Kernel | None = None, *, n_jobs: int | None = -1) -> None:
        self.kernel = kernel
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        self._series = [series.copy() for series in as_collection(X)]
        self.kernel_ = _kernel_for(self.kernel, self._series)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        self.fit(X)
        with self._pool(executor) as pool:
            return self.kernel_(self._series, executor=pool, progress=progress)

    def transform(self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None) -> np.ndarray:
        check_is_fitted(self)
        series = as_collection(X, channels=self._series[0].shape[1])
        with self._pool(executor) as pool:
            return self.kernel_(series, self._series, executor=pool, progress=progress)
