"""A support vector machine's head. libsvm fits it, and its arrays alone give the answers."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from gak.datasets.fill_values import FillValues
from gak.engine.tasks import interruptibly
from gak.kernels import AlignmentKernel, Kernel
from gak.learn.embedding import Embedding
from gak.learn.model import Head, Model
from gak.learn.profile import Ranges, TrainingProfile
from gak.learn.training import TrainingSet
from gak.memory import check_memory
from gak.theory.spectra import is_negative


@dataclass(frozen=True)
class Candidate:
    """A kernel and a C that a search tried, with their error in cross-validation."""

    kernel: AlignmentKernel
    C: float
    error: float


@dataclass(frozen=True, eq=False)
class SVMHead(Head):
    """A vote between each two classes. The arrays are laid out as in scikit-learn's SVC.

    dual_coef: (class − 1, support vector), with the support vectors class by class.
    intercepts: for each pair of classes.
    support_counts: for each class.
    shift: what was added to the diagonal of a Gram matrix that was not positive definite.
    candidates: what was tried, if the kernel and C were searched for.
    """

    classes: np.ndarray
    dual_coef: np.ndarray
    intercepts: np.ndarray
    support_counts: np.ndarray
    C: float
    shift: float
    candidates: tuple[Candidate, ...] = ()

    @classmethod
    def of(cls, svm: SVC, shift: float, candidates: tuple[Candidate, ...] = ()) -> "SVMHead":
        arrays = svm.classes_, svm.dual_coef_, svm.intercept_, svm.n_support_
        return cls(*arrays, float(svm.C), shift, candidates)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        if len(self.classes) == 2:
            return self.classes[(self.decisions(rows) >= 0).astype(int)]
        votes, _ = self._votes_and_margins(rows)
        return self.classes[votes.argmax(axis=1)]

    def decisions(self, rows: np.ndarray) -> np.ndarray:
        """(series, class): the votes, with margins to break ties. Of two classes, the margin."""
        if len(self.classes) == 2:
            return rows @ self.dual_coef[0] + self.intercepts[0]
        votes, margins = self._votes_and_margins(rows)
        return votes + margins / (3 * (np.abs(margins) + 1))

    def _votes_and_margins(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each class's wins over the others, and the sum of its margins, both (series, class)."""
        count = len(self.classes)
        edges = np.r_[0, self.support_counts.cumsum()]
        intercepts = np.split(self.intercepts, np.arange(count - 1, 1, -1).cumsum())
        votes = np.zeros((len(rows), count))
        total = np.zeros((len(rows), count))
        for first in range(count - 1):  # against all later classes at once
            own = slice(edges[first], edges[first + 1])
            later = slice(edges[first + 1], None)
            from_own = rows[:, own] @ self.dual_coef[first:, own].T
            terms = rows[:, later] * self.dual_coef[first, later]
            from_later = np.add.reduceat(terms, edges[first + 1 : -1] - later.start, axis=1)
            margins = from_own + from_later + intercepts[first]

            votes[:, first] += (margins > 0).sum(axis=1)
            votes[:, first + 1 :] += margins <= 0
            total[:, first] += margins.sum(axis=1)
            total[:, first + 1 :] -= margins
        return votes, total


def check_svm_fits(count: int) -> None:
    """The Gram matrix, and the copies that its eigenvalues and the training profile take."""
    check_memory(
        4 * count**2,
        f"An SVM on {count:,} series",
        "Use gak.AutoClassifier, whose memory stays bounded, or fit on data.sample(n).",
    )


def add_ridge(gram: np.ndarray) -> float:
    """Make the matrix positive definite in place, and return what was added to its diagonal."""
    eigenvalues = np.linalg.eigvalsh(gram)
    ridge = -1.001 * float(eigenvalues[0]) if is_negative(eigenvalues)[0] else 0.0
    gram[np.diag_indices_from(gram)] += ridge
    return ridge


def fit_svm(
    training: TrainingSet,
    kernel: Kernel,
    gram: np.ndarray,
    C: float,
    candidates: tuple[Candidate, ...] = (),
) -> Model[SVMHead]:
    """`gram` is the kernel's matrix of the training series. Only the support vectors are kept."""
    shift = 0.0 if kernel.is_positive_definite else interruptibly(lambda: add_ridge(gram))
    svm = SVC(kernel="precomputed", C=C)
    interruptibly(lambda: svm.fit(gram, training.labels, training.weights))

    data = training.data
    groups = training.groups
    # A user's own view may have made units and lengths irrelevant.
    measured = FillValues.of_set(data.series).bridged()
    ranges = Ranges.of(measured) if isinstance(kernel, AlignmentKernel) else None
    profile = TrainingProfile.of(gram[:, svm.support_], groups, groups[svm.support_], ranges)
    embedding = Embedding.of(kernel, data, svm.support_).among(training.kept)
    return Model(data.recipe, embedding, SVMHead.of(svm, shift, candidates), profile)
