"""Support vector machines: on a given kernel, and on one that is searched for."""

from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
import pandas as pd

from gak.context import Progress
from gak.families import FAMILIES
from gak.kernels import Kernel
from gak.learn.estimators.base import kernel_for
from gak.learn.estimators.predictor import Classifier
from gak.learn.heads.search import search
from gak.learn.heads.svm import check_svm_fits, fit_svm
from gak.learn.training import TrainingSet


class SupportVectorClassifier(Classifier):
    """libsvm on a Gram matrix. It keeps only the series that are support vectors."""

    @property
    def support_vectors_(self) -> list[np.ndarray]:
        return self._model.embedding.references

    @property
    def dual_coef_(self) -> np.ndarray:
        return self._model.head.dual_coef

    @property
    def ridge_(self) -> float:
        """What was added to the diagonal of a Gram matrix that was not positive definite."""
        return self._model.head.shift

    def decision_function(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """As in scikit-learn's SVC: (series, class), or with two classes (series,)."""
        return self._answered(X, self._model.head.decisions, executor, progress)


class KernelSVC(SupportVectorClassifier):
    """An SVM on one kernel. `None` is GA at the training set's heuristic σ.

    C and class_weight are as in scikit-learn's SVC.
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        *,
        C: float = 100.0,
        class_weight: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.class_weight = class_weight
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`y` and `sample_weight` have an entry for each series. A Dataset brings its labels."""
        training = TrainingSet.of(X, y, self.class_weight, sample_weight)
        check_svm_fits(len(training.labels))
        kernel = kernel_for(self.kernel, training.data)
        with self._working(executor, progress):
            model = fit_svm(training, kernel, kernel(training.data.series), self.C)
        self.model_ = model
        return self


class TunedSVC(SupportVectorClassifier):
    """An SVM that picks its kernel and C by cross-validation on the training set.

    family: "tempered", or "DTW", "SC", "DTAK", "GA" or "TGA" for the paper's grids.
    T: fixes the band.
    cv: as in scikit-learn. `None` is three stratified folds, twice, seeded by `random_state`.
    """

    def __init__(
        self,
        family: str = "tempered",
        *,
        T: int | None = None,
        cv: Any = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.family = family
        self.T = T
        self.cv = cv
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        *,
        sample_weight: Any = None,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`y`, `groups` and `sample_weight` have an entry for each series.

        A Dataset brings its labels and groups. No fold tests on a group that it trains on. The
        weights count in the folds' errors too.
        """
        if self.family not in tuple(FAMILIES):
            raise ValueError(f"family must be one of {', '.join(FAMILIES)}, not {self.family!r}.")
        training = TrainingSet.of(X, y, self.class_weight, sample_weight, groups)
        check_svm_fits(len(training.labels))
        folds = training.folds(self.cv, self.random_state)
        if not folds:
            raise ValueError("cv gives no fold that has series both to train on and to test on.")
        with self._working(executor, progress):
            candidates, best, gram = search(FAMILIES[self.family], self.T, training, folds)
            model = fit_svm(training, best.kernel, gram, best.C, candidates)
        self.model_ = model
        return self

    @property
    def C_(self) -> float:
        return self._model.head.C

    @property
    def cv_results_(self) -> pd.DataFrame:
        """Each candidate's kernel, C and error."""
        return pd.DataFrame([vars(candidate) for candidate in self._model.head.candidates])
