"""What a Gram matrix looks like to a learner."""

from typing import Any

import numpy as np
from sklearn.preprocessing import KernelCenterer

from gak.context import in_turn
from gak.engine.tasks import interruptibly, run_tasks
from gak.kernels import Kernel


def _checked(gram: Any) -> np.ndarray:
    gram = np.asarray(gram, dtype=float)
    square = gram.ndim == 2 and gram.shape[0] == gram.shape[1] > 0
    if not (square and np.isfinite(gram).all() and np.allclose(gram, gram.T)):
        raise ValueError("gram must be a finite, symmetric matrix, such as kernel(X).")
    return gram


def spectrum(gram: Any) -> np.ndarray:
    """The eigenvalues, largest first."""
    return interruptibly(lambda: np.linalg.eigvalsh(_checked(gram)))[::-1]


def is_negative(eigenvalues: np.ndarray) -> np.ndarray:
    """Which eigenvalues are below 0 by more than rounding explains."""
    return eigenvalues < -max(1e-10, 1e-12 * np.abs(eigenvalues).max())


def count_for_share(eigenvalues: np.ndarray, share: float) -> int:
    """How many of the largest eigenvalues make this share of their sum."""
    return int(np.argmax(eigenvalues.cumsum() >= share * eigenvalues.sum())) + 1


def dominance(gram: Any) -> float:
    """The off-diagonal sum over the trace. Far below 1, every series looks unlike every other."""
    gram = _checked(gram)
    return float(gram[~np.eye(len(gram), dtype=bool)].sum() / gram.trace())


def dominances(kernels: list[Kernel], X: list[np.ndarray]) -> list[float]:
    if len(X) > 40:  # one large matrix at a time, for the memory and a quick cancel
        return [dominance(kernel(X)) for kernel in in_turn(kernels)]
    grams: dict[Kernel, np.ndarray] = {}
    tasks = [(kernel, kernel, (X,)) for kernel in kernels]  # each is too small to fill the cores
    run_tasks(tasks, len(tasks), grams.__setitem__)
    return [dominance(grams[kernel]) for kernel in kernels]


def kernel_pca(gram: Any) -> np.ndarray:
    """Each series' place on the two leading principal axes of the kernel's feature space."""
    gram = _checked(gram)
    # KernelPCA itself refuses negative eigenvalues, and its partial solver fails on the identity.
    values, vectors = interruptibly(lambda: np.linalg.eigh(KernelCenterer().fit_transform(gram)))
    places = np.zeros((len(gram), 2))
    places[:, : len(gram)] = (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping as σ moves.
    return places * np.where(places[0] < 0, -1, 1)
