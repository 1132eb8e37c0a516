"""What a Gram matrix looks like to a learner."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
from sklearn.preprocessing import KernelCenterer

from gak.context import Progress, in_turn, working
from gak.engine.tasks import interruptibly, run_tasks
from gak.kernels import Kernel
from gak.series import as_collection

_MAX_SIDE_BY_SIDE = 40  # A Gram matrix of so few series is too small to fill the cores.


def _checked(gram: Any) -> np.ndarray:
    gram = np.asarray(gram, dtype=float)
    is_square = gram.ndim == 2 and gram.shape[0] == gram.shape[1] > 0
    if not (is_square and np.isfinite(gram).all() and np.allclose(gram, gram.T)):
        raise ValueError("gram must be a finite, symmetric matrix, such as kernel(X).")
    return gram


def spectrum(gram: Any) -> np.ndarray:
    """The eigenvalues of an (n, n) matrix, (n,), with the largest first."""
    return interruptibly(lambda: np.linalg.eigvalsh(_checked(gram)))[::-1]


def is_negative(eigenvalues: np.ndarray) -> np.ndarray:
    """Which eigenvalues are below 0 by more than rounding explains."""
    return eigenvalues < -max(1e-10, 1e-12 * np.abs(eigenvalues).max())


def count_for_share(eigenvalues: np.ndarray, share: float) -> int:
    """How many eigenvalues make this share of their sum. They are (n,), with the largest first."""
    return int(np.argmax(eigenvalues.cumsum() >= share * eigenvalues.sum())) + 1


def dominance(gram: Any) -> float:
    """The off-diagonal sum of an (n, n) matrix over its trace.

    Far below 1, every series looks unlike every other.
    """
    gram = _checked(gram)
    is_off_diagonal = ~np.eye(len(gram), dtype=bool)
    return float(gram[is_off_diagonal].sum() / gram.trace())


def dominances(
    kernels: Sequence[Kernel],
    X: Any,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> np.ndarray:
    """The `dominance` of each kernel's Gram matrix, (kernels,).

    X: series of shape (length, channels), in any form that a kernel takes.
    """
    if not (isinstance(kernels, Sequence) and all(isinstance(each, Kernel) for each in kernels)):
        raise ValueError(f"kernels must be a list of gak.Kernel, not {kernels!r}.")
    X = as_collection(X, "X")
    with working(executor, progress):
        if len(X) > _MAX_SIDE_BY_SIDE:  # One matrix at a time saves memory, and cancels quickly.
            return np.array([dominance(kernel(X)) for kernel in in_turn(kernels)])
        grams: dict[int, np.ndarray] = {}
        tasks = [(position, kernel, (X,)) for position, kernel in enumerate(kernels)]
        run_tasks(tasks, len(tasks), grams.__setitem__)
    return np.array([dominance(grams[position]) for position in range(len(kernels))])


def kernel_pca(gram: Any) -> np.ndarray:
    """Each series' place on the two leading principal axes of the kernel's feature space.

    gram: (n, n). The result is (n, 2).
    """
    gram = _checked(gram)
    # KernelPCA itself refuses negative eigenvalues, and its partial solver fails on the identity.
    values, vectors = interruptibly(lambda: np.linalg.eigh(KernelCenterer().fit_transform(gram)))
    by_rising_spread = vectors * np.sqrt(np.maximum(values, 0))
    leading = by_rising_spread[:, ::-1][:, :2]
    places = np.zeros((len(gram), 2))
    places[:, : leading.shape[1]] = leading  # A single series has only one axis.
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping as σ moves.
    return places * np.where(places[0] < 0, -1, 1)
