"""The alignment weights of GA and the gradient of log k, in bounded memory."""

import math
from collections.abc import Iterator

import numpy as np

from gak.engine import plain
from gak.engine.block import Series, Spec, aligned, lengths_of
from gak.engine.distances import with_norms
from gak.engine.elementary import LN2
from gak.engine.gram import BLOCK_CELLS, is_long, pair_cost
from gak.engine.recurrences import TILT
from gak.engine.shares import ORIGIN, OUTSIDE, PLAIN_WEIGHT
from gak.engine.tasks import raise_if_stopped, run_tasks
from gak.engine.vector import LANES
from gak.engine.weight_sweeps import Pairs, backward_sweep, forward_sweep

MAX_NOTED_CELLS = (
    2**19
)  # whose notes are held at a time. The others are computed again, from checkpoints.
_CHECKPOINT_BYTES = 2**25  # for each depth of checkpoints
_CACHED_CELLS = 2**16


class BackwardPass:
    """x against series that are within the band's reach of its length.

    They go `width` at a time, in the same memory.
    """

    def __init__(self, spec: Spec, x: np.ndarray, ys: Series, width: int = 1) -> None:
        x, self.points, lengths = spec.scaled([x]), spec.scaled(ys), lengths_of(ys)
        n, m, channels = len(x), int(lengths.max()), x.shape[1]
        self.spec, self.n, self.width, self.band = spec, n, width, spec.band(max(n, m))
        groups = (
            np.arange(math.ceil(len(ys) / width) * width).clip(max=len(ys) - 1).reshape(-1, width)
        )
        self.lengths, self.starts = lengths[groups], (lengths.cumsum() - lengths)[groups]

        self.triangles = spec.triangles(max(n, m)).repeat(width, axis=1)
        # With a band, each cell of an anti-diagonal would need a polynomial of its own.
        reach = math.inf
        if not spec.T:
            reach = sum(each[:, 0].max() ** 0.5 for each in with_norms(x, self.points))
        self.forms = ({True: spec.local(reach, reach, max(n, m))} if spec.lam == 1 else {}) | {
            False: spec.local()
        }
        self.xs, self.ys = (
            aligned(channels, (each * width // LANES + 2) * LANES) for each in (n, m)
        )
        self.xs[:, : n * width] = x.repeat(width, axis=0).T
        vectors = math.ceil(min(n, m, self.band) * width / LANES)
        in_all = min(n * m * width // LANES + n + m, vectors * (n + m))
        self.run_length = (
            n + m
            if in_all * LANES <= MAX_NOTED_CELLS
            else max(1, MAX_NOTED_CELLS // (vectors * LANES))
        )
        self.notes, self.pulls = (
            aligned(min(in_all, self.run_length * vectors), 4, LANES),
            aligned((vectors + 1) * LANES),
        )
        self.table, self.flows = aligned(2, 3, 3, ((n + 2) * width // LANES + 3) * LANES)
        self.sums, self.last_cells = aligned(*self.xs.shape), np.empty((3, width))
        self.credit = 3  # failed proofs are wasted work, so stop once they outnumber the others

    def runs(self, group: int = 0, *, is_exact: bool = False) -> Iterator[range]:
        """Runs of i + j from the last to the first.

        As each is given in the exact form, `weights` has its cells.
        """
        lengths, m = self.lengths[group], int(self.lengths[group].max())
        backwards = self.starts[group] + np.minimum(np.arange(m - 1, -1, -1)[:, None], lengths - 1)
        self.ys[:, : m * self.width] = self.points.take(backwards.ravel(), axis=0).T
        self.sums[:] = self.flows[:] = 0
        for is_plain in [False] if is_exact or not self.credit else self.forms:
            local = self.forms[is_plain]
            self._start(
                is_plain,
                Pairs(self.xs, self.ys, lengths, self.n, m, self.band, self.triangles, local),
            )
            for run in self._noted(range(2, self.n + m + 1)):
                if is_plain and self.last_cells[0].min() < plain.PROVEN:
                    self.credit -= 1
                    break
                seeds = (
                    PLAIN_WEIGHT / TILT / self.last_cells[0] if is_plain else np.ones(self.width)
                )
                backward_sweep(is_plain)(
                    self.pairs,
                    run.start,
                    run.stop,
                    seeds,
                    self.flows,
                    self.notes,
                    self.pulls,
                    self.sums,
                )
                yield run
            else:
                self.credit += is_plain
                return

    def _start(self, is_plain: bool, pairs: Pairs) -> None:
        self.is_plain, self.pairs = is_plain, pairs
        self.table[:] = np.array(OUTSIDE)[:, None]
        self.table[0, :, : self.width] = np.array(ORIGIN)[:, None]

    def _noted(self, run: range) -> Iterator[range]:
        """Note its parts, from the last to the first. The table holds what comes before it."""
        sweep, depth = forward_sweep(self.is_plain), 1 if self.is_plain else 3
        if len(run) <= self.run_length:
            raise_if_stopped()
            sweep(self.pairs, run.start, run.stop, self.table, self.notes, self.last_cells)
            yield run
            return
        reach, room = len(self.pulls) + 3 * LANES, _CHECKPOINT_BYTES // 8 // 3 // depth
        step = math.ceil(len(run) / max(2, room // reach) / self.run_length) * self.run_length
        parts, checkpoints = [run[at : at + step] for at in range(0, len(run), step)], []
        for part in parts:
            low = (
                max(0, part.start - self.pairs.m - 3, (part.start - self.band) // 2 - 1)
                * self.width
            )
            live = np.s_[:, :depth, low : low + reach]
            checkpoints.append((live, self.table[live].copy()))
            for first in () if part is parts[-1] else part[:: self.run_length]:
                raise_if_stopped()
                sweep(
                    self.pairs,
                    first,
                    first + self.run_length,
                    self.table,
                    self.notes[:0],
                    self.last_cells,
                )
        for part in reversed(parts):
            live, saved = checkpoints.pop()
            self.table[live] = saved
            yield from self._noted(part)

    def weights(self, counts: np.ndarray) -> np.ndarray:
        """At width 1, the run's P by i + j and then by i.

        `counts` says how many cells each of its anti-diagonals has.
        """
        padding = -counts % LANES
        return self.notes[:, 0].ravel()[
            np.arange(counts.sum()) + np.repeat(padding.cumsum() - padding, counts)
        ]

    def logs_and_gradients(self, group: int) -> tuple[np.ndarray, np.ndarray]:
        for _ in self.runs(group):
            pass
        (mantissa, exponent, cost), local = self.last_cells, self.pairs.local
        factor = -local.lam * local.rate * LN2 * (1 if local.laplace else 2)
        if self.is_plain:
            logs, factor = (
                np.log(mantissa) - (self.n + self.pairs.lengths) * math.log(TILT),
                factor / PLAIN_WEIGHT,
            )
        else:
            logs = np.log(mantissa) + (exponent - local.lam * local.rate * cost) * LN2
        return logs, self.sums[:, : self.n * self.width].reshape(
            -1, self.n, self.width
        ).T * factor / self.spec.unit


def of_block(spec: Spec, x: np.ndarray, ys: Series, width: int) -> list[np.ndarray]:
    backward = BackwardPass(
        spec, x, ys, min(width, LANES)
    )  # a cluster's worker may have fewer lanes than the caller
    results = map(backward.logs_and_gradients, range(len(backward.lengths)))
    return [np.concatenate(each)[: len(ys)] for each in zip(*results, strict=True)]


def logs_and_gradients(spec: Spec, x: np.ndarray, Y: Series) -> tuple[np.ndarray, np.ndarray]:
    """log k(x, y) for each y, and its gradient in x, which is 0 where no alignment is allowed."""
    logs, gradients, lengths = np.full(len(Y), -np.inf), np.zeros((len(Y), *x.shape)), lengths_of(Y)
    order = np.argsort(-lengths, kind="stable")
    order = order[np.abs(lengths[order] - len(x)) < (spec.T or np.inf)]
    cells = pair_cost(len(x), lengths.mean(), 0, spec.T)
    # As many pairs as stay in the cache together, but enough to fill a few vectors.
    wanted = max(
        _CACHED_CELLS / cells, 4 * LANES / min(len(x), lengths.mean(), spec.T or np.inf), 1
    )
    width = min(2 ** round(math.log2(wanted)), LANES, max(1, len(order)))
    size = width * math.ceil(
        BLOCK_CELLS / 4 / width / pair_cost(len(x), lengths.mean(), x.shape[1], spec.T)
    )
    blocks = [order[at : at + size] for at in range(0, len(order), size)]

    def collect(block: np.ndarray, results: list[np.ndarray]) -> None:
        logs[block], gradients[block] = results

    tasks = ((block, of_block, (spec, x, [Y[at] for at in block], width)) for block in blocks)
    are_long = is_long(min(size, len(Y)), len(x), lengths.max(), x.shape[1], spec.T)
    run_tasks(tasks, len(blocks), collect, are_long=are_long)
    return logs, gradients
