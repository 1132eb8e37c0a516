"""A support vector machine on one kernel."""

from concurrent.futures import Executor
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted

from gak.datasets import originals
from gak.engine.tasks import interruptibly
from gak.kernels import AlignmentKernel, Kernel
from gak.learn.base import kernel_for
from gak.learn.predictor import Predictor
from gak.learn.references import References
from gak.learn.training import Training
from gak.learn.typicality import Ranges, Usual
from gak.progress import Progress, part_of
from gak.theory.spectra import is_negative


def add_ridge(gram: np.ndarray) -> float:
    """Make the matrix positive definite in place, and return what was added to its diagonal."""
    eigenvalues = np.linalg.eigvalsh(gram)
    ridge = -1.001 * float(eigenvalues[0]) if is_negative(eigenvalues)[0] else 0.0
    gram[np.diag_indices_from(gram)] += ridge
    return ridge


class SupportVectorClassifier(ClassifierMixin, Predictor):
    """libsvm on a Gram matrix. It keeps only the series that are support vectors."""

    def _fit_gram(
        self,
        kernel: Kernel,
        gram: np.ndarray,
        training: Training,
        C: float,
        progress: Progress | None,
    ) -> None:
        ridge = (
            0.0 if kernel.is_positive_definite else interruptibly(lambda: add_ridge(gram), progress)
        )
        svm = SVC(kernel="precomputed", C=C)
        interruptibly(lambda: svm.fit(gram, training.labels, training.weights), progress)
        self._references = References(
            kernel, [training.series[at] for at in svm.support_], training.channel_names
        )
        self.kernel_, self.ridge_, self._svm = kernel, ridge, svm
        self.classes_, self.support_ = svm.classes_, training.kept[svm.support_]
        ranges = Ranges.of(training.series) if isinstance(kernel, AlignmentKernel) else None
        self._usual = Usual.of(
            gram[:, svm.support_], training.groups, training.groups[svm.support_], ranges
        )

    @cached_property
    def _usual(self) -> Usual:  # type: ignore[override]
        """Fitting sets this. Release 1.0 did not store it, so there the support vectors stand for the training set."""
        copies = originals(series := self._references.series)
        return Usual.of(self.kernel_(series), copies, copies, Ranges.of(series))

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "support_vectors_" in state:  # as release 1.0 stored them
            state["_references"] = References(state["kernel_"], state.pop("support_vectors_"))
            state["support_"] = state["_svm"].support_
        super().__setstate__({"class_weight": None} | state)

    @property
    def support_vectors_(self) -> list[np.ndarray]:
        check_is_fitted(self)
        return self._references.series

    @property
    def dual_coef_(self) -> np.ndarray:
        check_is_fitted(self)
        return self._svm.dual_coef_

    def _widened(self, rows: np.ndarray) -> np.ndarray:
        gram = np.zeros(
            (len(rows), self._svm.shape_fit_[0])
        )  # libsvm wants a column for every training series
        gram[:, self._svm.support_] = rows
        return gram

    def _predictions(self, rows: np.ndarray) -> np.ndarray:
        return self._svm.predict(self._widened(rows))

    def decision_function(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        return self._apply(
            X, lambda rows: self._svm.decision_function(self._widened(rows)), executor, progress
        )


class KernelSVC(SupportVectorClassifier):
    """An SVM on one kernel; `None` is GA at the training set's heuristic σ. C and class_weight are as in SVC.

    Fitting sets `kernel_`, `classes_`, `support_`, `support_vectors_`, `dual_coef_` and `ridge_`, which is what had
    to be added to the diagonal of a Gram matrix that was not positive definite.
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
        """`y` and `sample_weight` have an entry for each series. A Dataset brings its own labels."""
        training = Training.of(X, y, self.class_weight, sample_weight)
        kernel = kernel_for(self.kernel, training.series)
        with self._pool(executor) as pool:
            gram = kernel(training.series, executor=pool, progress=progress)
        with self._whole_or_not_at_all() as draft:
            draft._fit_gram(kernel, gram, training, self.C, part_of(progress, 1, 1))
        return self
