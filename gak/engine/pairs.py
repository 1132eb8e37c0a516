"""log k and its gradients for a list of pairs, cut into blocks for the cores."""

import math
from typing import NamedTuple

import numpy as np
from loky import cpu_count

from gak.engine.block import Series, Spec, lengths_of, log_each
from gak.engine.gram import BLOCK_CELLS, is_long, pair_cost
from gak.engine.tasks import run_tasks
from gak.engine.vector import LANES
from gak.engine.weights import BackwardPass, Gradients

_CACHED_CELLS = 2**16
_LEAST_BLOCK_CELLS = 2e5  # less work is done before another thread has started
_MAX_BLOCK_PAIRS = 256  # so that a block of short series is laid out within the cache
_SHORT = 64  # padding to this length costs less than another block


class _Block(NamedTuple):
    pairs: np.ndarray  # their positions
    width: int  # of the groups that the backward pass takes them in
    is_long: bool

    def of(self, series: Series) -> Series:
        return [series[at] for at in self.pairs.tolist()]


def logs_of_pairs(spec: Spec, X: Series, Y: Series) -> np.ndarray:
    """log k(x, y) for each x and its y."""
    logs = np.full(len(X), -np.inf)
    blocks = _blocks(spec, lengths_of(X), lengths_of(Y), X[0].shape[1])
    tasks = ((block.pairs, log_each, (spec, block.of(X), block.of(Y))) for block in blocks)
    are_long = any(block.is_long for block in blocks)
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

    def collect(pairs: np.ndarray, result: Gradients) -> None:
        out.logs[pairs] = result.logs
        out.by_x[pairs, : result.by_x.shape[1]] = result.by_x
        out.by_y[pairs, : result.by_y.shape[1]] = result.by_y

    blocks = _blocks(spec, n, m, channels)
    tasks = (
        (block.pairs, _gradients, (spec, block.of(X), block.of(Y), block.width, by_y))
        for block in blocks
    )
    run_tasks(tasks, len(blocks), collect, are_long=any(block.is_long for block in blocks))
    return out


def _gradients(spec: Spec, xs: Series, ys: Series, width: int, by_y: bool) -> Gradients:
    width = min(width, LANES)  # a cluster's worker may have fewer lanes than the caller
    return BackwardPass(spec, xs, ys, width, by_y=by_y).gradients()


def _blocks(spec: Spec, n: np.ndarray, m: np.ndarray, channels: int) -> list[_Block]:
    """Of the pairs that have an alignment. Like goes with like, as a group is padded."""
    order = np.argsort(-n * m, kind="stable")
    order = order[np.abs(n - m)[order] < (spec.T or np.inf)]
    _, (n_octaves, m_octaves) = np.frexp(np.maximum([n[order], m[order]], _SHORT) - 1)
    kinds = 64 * n_octaves + m_octaves
    blocks = []
    for kind in dict.fromkeys(kinds.tolist()):
        alike = order[kinds == kind]
        blocks += _cut(spec, alike, int(n[alike].max()), int(m[alike].max()), channels)
    return blocks


def _cut(spec: Spec, pairs: np.ndarray, n: int, m: int, channels: int) -> list[_Block]:
    # A group has as many pairs as stay in the cache together, but enough to fill a few vectors.
    in_cache = _CACHED_CELLS / pair_cost(n, m, 0, spec.T)
    to_fill = 4 * LANES / min(n, m, spec.T or n)
    width = min(2 ** round(math.log2(max(in_cache, to_fill, 1))), LANES, len(pairs))

    cost = pair_cost(n, m, channels, spec.T)
    cores = cpu_count() if len(pairs) * cost > _LEAST_BLOCK_CELLS else 1
    size = max(len(pairs) / cores, _LEAST_BLOCK_CELLS / cost)
    size = min(size, len(pairs), BLOCK_CELLS / 4 / cost, _MAX_BLOCK_PAIRS)
    size = width * math.ceil(size / width)
    are_long = is_long(size, n, m, channels, spec.T)
    return [_Block(pairs[at : at + size], width, are_long) for at in range(0, len(pairs), size)]
