"""Series as rows of kernel values, for any estimator of scikit-learn."""

from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gak.kernels import Kernel
from gak.learn.base import SeriesEstimator, kernel_for, series_and_names
from gak.learn.references import References
from gak.progress import Progress


class KernelTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, SeriesEstimator):
    """Turns series into their kernel values against the fitted ones, for estimators with kernel="precomputed"."""

    def __init__(self, kernel: Kernel | None = None, *, n_jobs: int | None = -1) -> None:
        self.kernel = kernel
        self.n_jobs = n_jobs

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_series" in state:  # as release 1.0 stored them
            state["_references"] = References(state["kernel_"], state.pop("_series"))
        super().__setstate__(state)

    @property
    def _n_features_out(self) -> int:
        return len(self._references.series)

    def fit(self, X: Any, y: Any = None) -> Self:
        series, channel_names = series_and_names(X)
        self.kernel_ = kernel_for(self.kernel, series)
        self._references = References(self.kernel_, series, channel_names)
        return self

    def fit_transform(
        self,
        X: Any,
        y: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> np.ndarray:
        with self._whole_or_not_at_all() as draft, self._pool(executor) as pool:
            return draft.fit(X).kernel_(draft._references.series, executor=pool, progress=progress)

    def transform(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        check_is_fitted(self)
        series, top = self._references.checked(X), 0
        gram = np.empty((len(series), self._n_features_out))
        with self._pool(executor) as pool:
            for rows in self._references.rows(series, pool, progress):
                gram[top : top + len(rows)] = rows
                top += len(rows)
        return gram
