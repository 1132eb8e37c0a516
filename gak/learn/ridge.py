"""Kernel ridge regression that picks its penalty on held-out series. A series' scores are (row + 1) @ coefficients."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from gak.engine.tasks import interruptibly
from gak.theory.spectra import is_negative

PENALTIES = np.logspace(-4, 1, 11)
_MAX_HELD_OUT = 2000

Loss = Callable[[np.ndarray, np.ndarray], float]  # of some series, by position, and their scores


class Ridge(NamedTuple):
    coefficients: np.ndarray  # (reference, target)
    penalty: float
    shift: float  # added to the diagonal beside the penalty, as a tempered kernel need not be p.d.
    loss: float
    held_out: np.ndarray  # the positions of the series that were scored without their own group
    scores: np.ndarray  # theirs
    rows: np.ndarray  # their kernel values against the references


def fit_ridge(gram: np.ndarray, targets: np.ndarray, groups: np.ndarray, loss: Loss) -> Ridge:
    """Every group is left out in turn, exactly, from one eigendecomposition. `groups` are numbers from 0.

    With A the inverse of the penalised matrix, leaving out group g gives it the residuals A[g, g]⁻¹ (A @ targets)[g].
    """
    eigenvalues, vectors = np.linalg.eigh(gram + 1)
    projected, everyone = vectors.T @ targets, np.arange(len(gram))
    by_group, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)[np.sort(groups)]
    blocks = [by_group[sizes == size].reshape(-1, size) for size in np.unique(sizes)]
    block_vectors = [vectors[block] for block in blocks]
    shift = -1.05 * float(eigenvalues[0]) if is_negative(eigenvalues)[0] else 0.0

    def at(penalty: float) -> Ridge:
        inverse = 1 / (eigenvalues + shift + penalty)
        coefficients, scores = vectors @ (inverse[:, None] * projected), targets.copy()
        for block, rows in zip(blocks, block_vectors, strict=True):
            scores[block] -= np.linalg.solve((rows * inverse) @ rows.mT, coefficients[block])
        return Ridge(coefficients, penalty, shift, loss(everyone, scores), everyone, scores, gram)

    return min(map(at, PENALTIES.tolist()), key=lambda ridge: ridge.loss)


def fit_ridge_on_landmarks(
    gram: np.ndarray,
    chunks: Iterable[np.ndarray],
    targets: np.ndarray,
    groups: np.ndarray,
    loss: Loss,
    rng: np.random.RandomState,
) -> Ridge:
    """Nyström's method, in one pass. `gram` is the landmarks' own, and `chunks` are all series' rows against them.

    A fifth of the groups is held out to pick the penalty, and then joins the rest.
    """
    eigenvalues, vectors = interruptibly(lambda: np.linalg.eigh(gram + 1))
    is_kept = eigenvalues > max(1e-6, -eigenvalues[0])
    whitening = vectors[:, is_kept] / np.sqrt(eigenvalues[is_kept])
    is_held_out = (rng.permutation(groups.max() + 1) % 5 == 0)[groups]
    scored = np.sort(rng.permutation(np.flatnonzero(is_held_out))[:_MAX_HELD_OUT])

    size, top, scored_rows = whitening.shape[1], 0, []
    squares, products = (
        np.zeros((2, size, size)),
        np.zeros((2, size, targets.shape[1])),
    )  # the rest, the held-out
    for rows in chunks:
        positions, top = top + np.arange(len(rows)), top + len(rows)
        scored_rows.append(rows[np.isin(positions, scored)])
        for part in (0, 1):
            features = (rows[chosen := is_held_out[positions] == part] + 1) @ whitening
            squares[part] += features.T @ features
            products[part] += features.T @ targets[positions[chosen]]

    def coefficients(penalty: float, parts: int) -> np.ndarray:
        penalised = squares[:parts].sum(axis=0) + penalty * np.eye(size)
        return whitening @ np.linalg.solve(penalised, products[:parts].sum(axis=0))

    rows = np.concatenate(scored_rows)
    scores = {penalty: (rows + 1) @ coefficients(penalty, 1) for penalty in PENALTIES.tolist()}
    best = min(scores, key=lambda penalty: loss(scored, scores[penalty]))
    return Ridge(
        coefficients(best, 2), best, 0.0, loss(scored, scores[best]), scored, scores[best], rows
    )
