"""libsvm on a Gram matrix: the ridge, the folds and the cross-validation error."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigvalsh
from sklearn import config_context
from sklearn.svm import SVC

from gak.kernels import temper

Folds = list[tuple[np.ndarray, np.ndarray]]

NEGATIVE = -1e-10  # an eigenvalue above this is 0 or more, up to rounding


def add_ridge(gram: np.ndarray) -> float:
    """Make the matrix positive definite in place, and return what was added to its diagonal."""
    least = float(eigvalsh(gram, driver="ev", check_finite=False)[0])
    ridge = -1.001 * least if least < NEGATIVE else 0.0
    gram[np.diag_indices_from(gram)] += ridge
    return ridge


def stratified_folds(labels: np.ndarray, repeats: int, rng: np.random.RandomState) -> Folds:
    """(two thirds, one third) pairs. Each class is dealt out in turn, so it may be of any size."""
    folds = []
    for _ in range(repeats):
        order = rng.permutation(len(labels))
        order = order[np.argsort(labels[order], kind="stable")]
        for turn in range(min(3, len(labels))):
            third = np.sort(order[turn::3])
            folds.append((np.setdiff1d(order, third), third))
    return folds


def cross_validate(
    logs: np.ndarray, temperature: float, labels: np.ndarray, folds: Folds, Cs: Sequence[float]
) -> np.ndarray:
    """The mean error over the folds for each C, in rising order, from the logarithms of a Gram matrix."""
    gram = temper(logs, temperature)
    add_ridge(gram)
    errors = np.empty((len(folds), len(Cs)))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for fold, (train, test) in enumerate(folds):
            if len(set(labels[train])) == 1:
                errors[fold] = np.mean(labels[test] != labels[train[0]])
                continue
            fitting, scoring = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
            for position, C in enumerate(Cs):
                svm = SVC(kernel="precomputed", C=C).fit(fitting, labels[train])
                errors[fold, position:] = np.mean(svm.predict(scoring) != labels[test])
                if np.abs(svm.dual_coef_).max() < C:  # no weight is held back, so a larger C changes nothing
                    break
    return errors.mean(axis=0)
