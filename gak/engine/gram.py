"""Cut a Gram matrix into blocks, and put it together.

A block is the unit of parallel work, progress and memory.
"""

import math
from itertools import starmap

import numpy as np

from gak.engine.block import Series, Spec, lengths_of, log_block
from gak.engine.compiling import compiled
from gak.engine.tasks import Task, run_tasks

BLOCK_CELLS = 3e7  # about a hundredth of a second
_MAX_BLOCK_CELLS = 3e8  # long series get fewer rows, so that cancelling stays quick
_MAX_BLOCK_SERIES = 256
_WIDEST_VECTOR = 16  # so that a block fills the lanes of whichever machine runs it


def pair_cost(n: float, m: float, channels: int, T: int | None) -> float:
    """The work for one pair, in cells of one channel.

    Twelve more channels cost about one more cell.
    """
    return min(n, m) * min(max(n, m), 2 * T if T else math.inf) * (1 + channels / 12)


def is_long(pairs: int, n: float, m: float, channels: int, T: int | None) -> bool:
    """Whether a task could take about a second, or more."""
    return pairs * pair_cost(n, m, channels, T) > 10 * BLOCK_CELLS


def block_shape(spec: Spec, n: float, m: float, channels: int) -> tuple[int, int]:
    """The rows and columns of a block, for series of these typical lengths."""
    side = math.sqrt(BLOCK_CELLS / pair_cost(n, m, channels, spec.T))
    width = min(math.ceil(side / _WIDEST_VECTOR) * _WIDEST_VECTOR, _MAX_BLOCK_SERIES)
    return min(width, math.ceil(_MAX_BLOCK_CELLS / width / pair_cost(n, m, 0, spec.T))), width


def log_gram(spec: Spec, X: Series, Y: Series | None) -> np.ndarray:
    """log k between X and Y. With Y=None it is X against itself, and each pair is computed once."""
    symmetric, Y = Y is None, X if Y is None else Y
    out = np.full((len(X), len(Y)), -np.inf)
    swapped = len(X) > len(Y)
    if swapped:  # the larger side fills the lanes
        X, Y = Y, X
    n, m = lengths_of(X), lengths_of(Y)
    # Series of like length share a vector. The longest come first, so the last blocks are the quick
    # ones.
    x_order, y_order = np.argsort(-n, kind="stable"), np.argsort(-m, kind="stable")
    height, width = block_shape(spec, n.mean(), m.mean(), X[0].shape[1])
    corners = [
        (top, left)
        for left in range(0, len(Y), width)
        for top in range(left if symmetric else 0, len(X), height)
    ]

    def task(top: int, left: int) -> Task:
        rows, columns = x_order[top : top + height], y_order[left : left + width]
        series = [X[r] for r in rows.tolist()], [Y[c] for c in columns.tolist()]
        return (rows, columns), log_block, (spec, *series, top - left if symmetric else width)

    def collect(place: tuple[np.ndarray, np.ndarray], block: np.ndarray) -> None:
        _scatter(block, *place, out, swapped, symmetric)

    are_long = is_long(
        min(height, len(X)) * min(width, len(Y)), n.max(), m.max(), X[0].shape[1], spec.T
    )
    run_tasks(starmap(task, corners), len(corners), collect, are_long=are_long)
    return out


@compiled
def _scatter(
    block: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    out: np.ndarray,
    swapped: bool,
    symmetric: bool,
) -> None:
    for r in range(len(rows)):
        for c in range(len(columns)):
            if block[r, c] > -np.inf:
                if symmetric or not swapped:
                    out[rows[r], columns[c]] = block[r, c]
                if symmetric or swapped:
                    out[columns[c], rows[r]] = block[r, c]
