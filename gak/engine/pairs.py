"""log k and its gradients for a list of pairs, cut into blocks for the cores."""

import math

import numpy as np
from loky import cpu_count

from gak.engine.block import Series, Spec, lengths_of, log_each
from gak.engine.gram import BLOCK_CELLS, is_long, pair_cost
from gak.engine.tasks import run_tasks
from gak.engine.vector import LANES
from gak.engine.weights import BackwardPass, Gradients

_CACHED_CELLS = 2**16
_LEAST_BLOCK_CELLS = 2e5  # less work is done before another thread has started
_MAX_BLOCK_PAIRS = 1024


def logs_of_pairs(spec: Spec, X: Series, Y: Series) -> np.ndarray:
    """log k(x, y) for each x and its y. The band must reach the end of each pair."""
    logs = np.empty(len(X))
    n, m, channels = lengths_of(X), lengths_of(Y), X[0].shape[1]
    blocks, are_long = _blocks(spec, n, m, channels, np.arange(len(X)), 1)
    tasks = (
        (block, log_each, (spec, [X[at] for at in block], [Y[at] for at in block]))
        for block in blocks
    )
    run_tasks(tasks, len(blocks), logs.__setitem__, are_long=are_long)
    return logs


def log_diagonal(spec: Spec, X: Series) -> np.ndarray:
    """log k(x, x) for each series."""
    return logs_of_pairs(spec, X, X)


def gradients_of_pairs(spec: Spec, X: Series, Y: Series, *, by_y: bool = False) -> Gradients:
    """log k(x, y) for each x and its y, with its gradient by x, and by y if that is asked for.

    A gradient is 0 beyond its series' end, and where the band allows no alignment.
    """
    n, m, channels = lengths_of(X), lengths_of(Y), X[0].shape[1]
    out = Gradients(
        np.full(len(X), -np.inf),
        np.zeros((len(X), n.max(), channels)),
        np.zeros((len(X), m.max(), channels) if by_y else (len(X), 0, 0)),
    )
    order = np.argsort(-n * m, kind="stable")  # pairs of like size share a group
    order = order[np.abs(n - m)[order] < (spec.T or np.inf)]
    # As many pairs as stay in the cache together, but enough to fill a few vectors.
    cells = pair_cost(n.mean(), m.mean(), 0, spec.T)
    diagonal = min(n.mean(), m.mean(), spec.T or np.inf)
    wanted = max(_CACHED_CELLS / cells, 4 * LANES / diagonal, 1)
    width = min(2 ** round(math.log2(wanted)), LANES, max(1, len(order)))
    blocks, are_long = _blocks(spec, n, m, channels, order, width)

    def collect(block: np.ndarray, result: Gradients) -> None:
        out.logs[block] = result.logs
        out.by_x[block, : result.by_x.shape[1]] = result.by_x
        out.by_y[block, : result.by_y.shape[1]] = result.by_y

    tasks = (
        (block, of_block, (spec, [X[at] for at in block], [Y[at] for at in block], width, by_y))
        for block in blocks
    )
    run_tasks(tasks, len(blocks), collect, are_long=are_long)
    return out


def _blocks(
    spec: Spec, n: np.ndarray, m: np.ndarray, channels: int, order: np.ndarray, width: int
) -> tuple[list[np.ndarray], bool]:
    """The pairs in this order, in blocks of whole groups, and whether a block may take long."""
    cost = pair_cost(n.mean(), m.mean(), channels, spec.T)
    cores = cpu_count() if len(order) * cost > _LEAST_BLOCK_CELLS else 1
    size = max(len(order) / cores, _LEAST_BLOCK_CELLS / cost)
    size = min(size, BLOCK_CELLS / 4 / cost, _MAX_BLOCK_PAIRS)
    size = width * math.ceil(size / width)
    blocks = [order[at : at + size] for at in range(0, len(order), size)]
    return blocks, is_long(min(size, len(order)), n.max(), m.max(), channels, spec.T)


def of_block(spec: Spec, xs: Series, ys: Series, width: int, by_y: bool) -> Gradients:
    width = min(width, LANES)  # a cluster's worker may have fewer lanes than the caller
    return BackwardPass(spec, xs, ys, width, by_y=by_y).gradients()
