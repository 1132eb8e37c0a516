"""Kernel ridge regression that picks its penalty on held-out series.

A series' scores are (row + 1) @ coefficients, where the 1 stands in for an intercept.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gak.engine.tasks import interruptibly
from gak.theory.spectra import is_negative

# Of equal losses the first wins, so with nothing to hold out the penalty is a middling one.
PENALTIES = np.roll(np.logspace(-4, 1, 11), -5)
_MAX_HELD_OUT = 2000

# The loss of some series, from their positions (series,) and their scores (series, target).
Loss = Callable[[np.ndarray, np.ndarray], float]


class RidgeFit(NamedTuple):
    """The regression at its best penalty, and how it did on the held-out series."""

    coefficients: np.ndarray  # (reference, target)
    penalty: float
    shift: float  # added to the diagonal beside the penalty, as a tempered kernel need not be p.d.
    loss: float
    held_out: np.ndarray  # the positions of the series that were scored without their own group
    scores: np.ndarray  # (held-out series, target)
    rows: np.ndarray  # (held-out series, reference)


def fit_ridge(
    gram: np.ndarray,
    targets: np.ndarray,
    groups: np.ndarray,
    loss: Loss,
    penalties: np.ndarray = PENALTIES,
) -> RidgeFit:
    """Leave out every group in turn, exactly, from one eigendecomposition.

    gram: (series, series).
    targets: (series, target).
    groups: numbers from 0, (series,).

    With A the inverse of the penalised matrix, leaving out the group g gives it the residuals
    A[g, g]⁻¹ (A @ targets)[g].
    """
    eigenvalues, vectors = np.linalg.eigh(gram + 1)
    shift = -1.05 * float(eigenvalues[0]) if is_negative(eigenvalues)[0] else 0.0
    projected = vectors.T @ targets
    everyone = np.arange(len(gram))
    blocks = [(members, vectors[members]) for members in _groups_by_size(groups)]

    def fit_at(penalty: float) -> RidgeFit:
        inverse = 1 / (eigenvalues + shift + penalty)
        coefficients = vectors @ (inverse[:, None] * projected)
        scores = targets.copy()
        for members, rows in blocks:
            scores[members] -= np.linalg.solve((rows * inverse) @ rows.mT, coefficients[members])
        held_out_loss = loss(everyone, scores)
        return RidgeFit(coefficients, penalty, shift, held_out_loss, everyone, scores, gram)

    return min(map(fit_at, penalties.tolist()), key=lambda fit: fit.loss)


def _groups_by_size(groups: np.ndarray) -> list[np.ndarray]:
    """For each size that groups have, their members' positions as (group, member)."""
    by_group = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[by_group]]
    return [by_group[sizes == size].reshape(-1, size) for size in np.unique(sizes)]


def fit_ridge_on_landmarks(
    gram: np.ndarray,
    chunks: Iterable[np.ndarray],
    targets: np.ndarray,
    groups: np.ndarray,
    loss: Loss,
    rng: np.random.RandomState,
) -> RidgeFit:
    """Nyström's method, in one pass. A fifth of the groups picks the penalty, then joins the rest.

    gram: (landmark, landmark).
    chunks: all series' rows in their order, each chunk (series, landmark).
    """
    eigenvalues, vectors = interruptibly(lambda: np.linalg.eigh(gram + 1))
    is_kept = eigenvalues > max(1e-6, -eigenvalues[0])
    whitening = vectors[:, is_kept] / np.sqrt(eigenvalues[is_kept])
    is_held_out = (rng.permutation(groups.max() + 1) % 5 == 0)[groups]
    scored = np.sort(rng.permutation(np.flatnonzero(is_held_out))[:_MAX_HELD_OUT])

    # The normal equations, summed apart for the rest (0) and for the held-out series (1).
    size = whitening.shape[1]
    squares = np.zeros((2, size, size))
    products = np.zeros((2, size, targets.shape[1]))
    scored_chunks = []
    done = 0
    for chunk in chunks:
        positions = done + np.arange(len(chunk))
        done += len(chunk)
        scored_chunks.append(chunk[np.isin(positions, scored)])
        for side in (0, 1):
            is_on_side = is_held_out[positions] == side
            features = (chunk[is_on_side] + 1) @ whitening
            squares[side] += features.T @ features
            products[side] += features.T @ targets[positions[is_on_side]]

    def solve(square: np.ndarray, product: np.ndarray, penalty: float) -> np.ndarray:
        return whitening @ np.linalg.solve(square + penalty * np.eye(size), product)

    rows = np.concatenate(scored_chunks)
    scores = {
        penalty: (rows + 1) @ solve(squares[0], products[0], penalty)
        for penalty in PENALTIES.tolist()
    }
    best = min(scores, key=lambda penalty: loss(scored, scores[penalty]))
    coefficients = solve(squares.sum(axis=0), products.sum(axis=0), best)
    return RidgeFit(coefficients, best, 0.0, loss(scored, scores[best]), scored, scores[best], rows)
