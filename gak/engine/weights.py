"""The alignment weights of GA and the gradient of log k, in bounded memory."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from gak.engine import plain
from gak.engine.block import Series, Spec, aligned, lengths_of, reach_between
from gak.engine.elementary import LN2
from gak.engine.gram import BLOCK_CELLS, pair_cost
from gak.engine.recurrences import TILT
from gak.engine.shares import ORIGIN, OUTSIDE
from gak.engine.tasks import run_tasks
from gak.engine.vector import LANES
from gak.engine.weight_sweeps import Pairs, backward_sweep, forward_sweep
from gak.progress import Progress

MAX_NOTED_CELLS = 2**18  # whose shares are held at a time. The others are computed again, from checkpoints.
_CHECKPOINT_BYTES = 2**25  # for each depth of checkpoints
_CACHED_CELLS = 2**16


class BackwardPass:
    """x against up to LANES series. Each must be within the band's reach of x's length."""

    def __init__(self, spec: Spec, x: np.ndarray, ys: Series) -> None:
        lengths, x, points = lengths_of(ys), spec.scaled([x]), spec.scaled(ys)
        n, m, self.width = len(x), int(lengths.max()), len(ys)
        backwards = lengths.cumsum() - lengths + np.minimum(np.arange(m - 1, -1, -1)[:, None], lengths - 1)
        self.spec, self.end, self.reach = spec, n + m + 1, reach_between(x, points)
        self.layout = _by_channel(x.repeat(self.width, axis=0)), _by_channel(points[backwards.ravel()]), lengths, n, m
        self.band = spec.band(max(n, m))
        vectors = math.ceil(min(n, m, self.band) * self.width / LANES)
        self.run_length = max(1, min(MAX_NOTED_CELLS // (vectors * LANES), n + m))
        self.shares, self.pulls = aligned(self.run_length, vectors, 4, LANES), aligned((vectors + 1) * LANES)
        self.table, self.flows = aligned(2, 3, 3, ((n + 2) * self.width // LANES + 3) * LANES)
        self.sums, self.last_cells = aligned(*self.layout[0].shape), np.empty((3, self.width))

    def runs(self) -> Iterator[range]:
        """Runs of i + j from the last to the first. As each is given, `weights` has its cells."""
        for is_plain in (True, False) if self.spec.lam == 1 else (False,):
            self._start(is_plain)
            for run in self._noted(range(2, self.end)):
                if is_plain and self.last_cells[0].min() < plain.PROVEN:
                    break
                backward_sweep(self.pairs, run.start, run.stop, self.flows, self.shares, self.pulls, self.sums)
                yield run
            else:
                return

    def _start(self, is_plain: bool) -> None:
        local = self.spec.local(self.reach if is_plain else math.inf)
        triangles = self.spec.triangles(max(self.layout[-2:]), near=local.near).repeat(self.width, axis=1)
        self.is_plain, self.pairs = is_plain, Pairs(*self.layout, self.band, triangles, local)
        self.table[:] = np.array(OUTSIDE)[:, None]
        self.table[0, :, : self.width] = np.array(ORIGIN)[:, None]

    def _noted(self, run: range) -> Iterator[range]:
        """Note the shares of its parts, from the last to the first. The table holds what comes before it."""
        sweep, depth = forward_sweep(self.is_plain), 1 if self.is_plain else 3
        if len(run) <= self.run_length:
            sweep(self.pairs, run.start, run.stop, self.table, self.shares, self.last_cells)
            yield run
            return
        reach, room = self.shares[0].size // 4 + 4 * LANES, _CHECKPOINT_BYTES // 8 // 3 // depth
        step = math.ceil(len(run) / max(2, room // reach) / self.run_length) * self.run_length
        parts, checkpoints = [run[at : at + step] for at in range(0, len(run), step)], []
        for part in parts:
            low = max(0, part.start - self.pairs.m - 3, (part.start - self.band) // 2 - 1) * self.width
            live = np.s_[:, :depth, low : low + reach]
            checkpoints.append((live, self.table[live].copy()))
            if part is not parts[-1]:
                sweep(self.pairs, part.start, part.stop, self.table, self.shares[:0], self.last_cells)
        for part in reversed(parts):
            live, self.table[live] = checkpoints.pop()
            yield from self._noted(part)

    def weights(self, counts: np.ndarray) -> np.ndarray:
        """A single pair's P, by i + j and then by i, given how many cells each anti-diagonal of the run has."""
        noted = self.shares[: len(counts), :, 0].reshape(len(counts), -1)
        return noted[np.arange(noted.shape[1]) < counts[:, None]]

    def logs_and_gradients(self) -> tuple[np.ndarray, np.ndarray]:
        for _ in self.runs():
            pass
        (mantissa, exponent, cost), pairs, local = self.last_cells, self.pairs, self.pairs.local
        if self.is_plain:
            logs = np.log(mantissa) - (pairs.n + pairs.lengths) * math.log(TILT)
        else:
            logs = np.log(mantissa) + (exponent - local.lam * local.rate * cost) * LN2
        sums = self.sums[:, : pairs.n * self.width].reshape(-1, pairs.n, self.width).T
        return logs, sums * (-local.lam * local.rate * LN2 * (1 if local.laplace else 2)) / self.spec.unit


def _by_channel(points: np.ndarray) -> np.ndarray:
    padded = aligned(points.shape[1], (len(points) // LANES + 2) * LANES)
    padded[:, : len(points)] = points.T
    return padded


def _of_block(spec: Spec, x: np.ndarray, ys: Series, width: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return [BackwardPass(spec, x, ys[at : at + width]).logs_and_gradients() for at in range(0, len(ys), width)]


def logs_and_gradients(
    spec: Spec, x: np.ndarray, Y: Series, executor: Executor | None, progress: Progress | None
) -> tuple[np.ndarray, np.ndarray]:
    """log k(x, y) for each y, and its gradient in x, which is 0 where no alignment is allowed."""
    logs, gradients, lengths = np.full(len(Y), -np.inf), np.zeros((len(Y), *x.shape)), lengths_of(Y)
    order = np.argsort(-lengths, kind="stable")
    order = order[np.abs(lengths[order] - len(x)) < (spec.T or np.inf)]
    cells = pair_cost(len(x), lengths.mean(), 0, spec.T)
    # As many pairs as stay in the cache together, but enough to fill a few vectors.
    wanted = max(_CACHED_CELLS / cells, 4 * LANES / min(len(x), lengths.mean(), spec.T or np.inf), 1)
    width = min(2 ** round(math.log2(wanted)), LANES)
    size = width * math.ceil(BLOCK_CELLS / 10 / width / pair_cost(len(x), lengths.mean(), x.shape[1], spec.T))
    blocks = [order[at : at + size] for at in range(0, len(order), size)]

    def collect(block: np.ndarray, results: list[tuple[np.ndarray, np.ndarray]]) -> None:
        logs[block], gradients[block] = map(np.concatenate, zip(*results, strict=True))

    tasks = ((block, _of_block, (spec, x, [Y[at] for at in block], width)) for block in blocks)
    run_tasks(tasks, len(blocks), collect, executor, progress)
    return logs, gradients
