"""Series as rows of kernel values, for any estimator of scikit-learn."""

import warnings
from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from gak.context import Progress
from gak.kernels import Kernel
from gak.kernels.base import check_gram_fits
from gak.learn.embedding import Embedding
from gak.learn.estimators.base import Estimator, kernel_for
from gak.learn.inputs import as_dataset
from gak.learn.labelling import warning_of_notes
from gak.learn.model import Head, Model
from gak.learn.profile import NO_PROFILE


class KernelTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """Turns series into kernel values against the fitted ones, for kernel="precomputed"."""

    def __init__(self, kernel: Kernel | None = None, *, n_jobs: int | None = -1) -> None:
        self.kernel = kernel
        self.n_jobs = n_jobs

    @property
    def _n_features_out(self) -> int:
        return len(self._model.embedding.references)

    def _model_of(self, X: Any) -> Model[Head]:
        data = as_dataset(X)
        everyone = np.arange(len(data.series))
        embedding = Embedding.of(kernel_for(self.kernel, data), data, everyone)
        return Model(data.recipe, embedding, Head(), NO_PROFILE)

    def fit(self, X: Any, y: Any = None) -> Self:
        self.model_ = self._model_of(X)
        return self

    def fit_transform(
        self,
        X: Any,
        y: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> np.ndarray:
        """The Gram matrix of X, as (series, series)."""
        model = self._model_of(X)
        with self._working(executor, progress):
            gram = model.embedding.kernel(model.embedding.references)
        self.model_ = model
        return gram

    def transform(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """A row for each series of X, with a column for each fitted series."""
        prepared = self._model.prepare(X)
        check_gram_fits(len(prepared.notes), self._n_features_out)
        gram = np.empty((len(prepared.notes), self._n_features_out))
        done = 0
        with self._working(executor, progress):
            for rows, _ in self._model.pooled_rows(prepared):
                gram[done : done + len(rows)] = rows
                done += len(rows)
        if prepared.notes.any():
            warnings.warn(warning_of_notes(prepared.notes), stacklevel=2)
        return gram
