"""The cells of one pair's recurrence, a run of anti-diagonals at a time.

So no table is held whole.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gak.engine.block import Spec, by_channel
from gak.engine.diagonal_sweep import diagonal_sweep
from gak.engine.recurrences import RECURRENCES
from gak.engine.tasks import stop_flag
from gak.engine.vector import LANES


def run_length(n: int, m: int) -> int:
    """√(n+m) / 2 diagonals balance the memory of a run against that of the checkpoints."""
    return min(max(math.isqrt(n + m) // 2, 2**17 // n), n + m)


class PairCells:
    """Cells count from 1, and lie in the band |i - j| < T, which must hold (1, 1) and (n, m)."""

    def __init__(self, spec: Spec, x: np.ndarray, y: np.ndarray) -> None:
        self.n, self.m, self.spec = len(x), len(y), spec
        longest = max(self.n, self.m)
        self.band = spec.band(longest)
        self._slots = np.zeros((2, run_length(self.n, self.m) + 2, self.n + 1 + LANES))
        self._arguments = (
            by_channel(spec.scaled([x])),
            by_channel(spec.scaled([y])[::-1]),
            np.array([[0, self.n, 0, self.m]]),
            spec.local(),
            self.band,
            spec.triangles(longest),
        )

    def runs(self) -> list[range]:
        """The values of i + j, from first to last."""
        end, step = self.n + self.m + 1, run_length(self.n, self.m)
        return [range(first, min(first + step, end)) for first in range(2, end, step)]

    def fill(self, run: range) -> None:
        """Compute a run. The two diagonals before it must be in the table."""
        place = run[0], run[-1], self._slots.shape[1], self._slots.reshape(2, -1), np.empty((2, 1))
        diagonal_sweep(self.spec.kind)(*self._arguments, *place, stop_flag())

    def backwards(self) -> Iterator[range]:
        """Fill the runs from last to first, each from a checkpoint of a first pass."""
        checkpoints = []
        for run in self.runs():
            before = np.array([run[0] - 2, run[0] - 1]) % self._slots.shape[1]
            checkpoints.append((run, before, self._slots[:, before]))
            self.fill(run)
        yield checkpoints.pop()[0]
        for run, before, saved in reversed(checkpoints):
            self._slots[:, before] = saved
            self.fill(run)
            yield run

    def cells(self, run: range) -> tuple[np.ndarray, np.ndarray]:
        """i and j of a run's cells, by i + j and then by i."""
        s = np.array(run)
        low = np.maximum(np.maximum(1, s - self.m), (s - self.band + 2) // 2)
        high = np.minimum(np.minimum(self.n, s - 1), (s + self.band - 1) // 2)
        counts = high - low + 1
        i = np.arange(counts.sum()) + np.repeat(high + 1 - counts.cumsum(), counts)
        return i, np.repeat(s, counts) - i

    def log(self, i: np.ndarray | Sequence[int], j: np.ndarray | Sequence[int]) -> np.ndarray:
        """The logarithm of cells of the run last filled, or of their neighbours before them."""
        s = np.add(i, j)
        at = s % self._slots.shape[1] * self._slots.shape[2] + i
        return RECURRENCES[self.spec.kind].to_log(self._slots.reshape(2, -1).take(at, axis=1), s)
