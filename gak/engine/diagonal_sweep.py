"""The sweep for single pairs, compiled for each recurrence.

Cells count from 1, as in the paper. The sweep gives up once `stop[0]` is set.
"""

import functools
from collections.abc import Callable

import numpy as np

from gak.engine.compiling import compiled
from gak.engine.recurrences import RECURRENCES, Local
from gak.engine.vector import LANES, load, splat


@functools.cache
def diagonal_sweep(kind: str) -> Callable[..., None]:
    """One pair at a time, LANES cells of an anti-diagonal at once, in the exact arithmetic.

    xs and ys are [channel, point], ys backwards.
    A row of `pairs` is (start in xs, n, start in ys, m).
    Anti-diagonal s = i + j, from `first` to `last`, goes to slot s % slots of the table,
    indexed by i: three slots are enough for the result, and more keep the cells.
    """
    step, origin, outside, number, _ = RECURRENCES[kind]

    def diagonals(
        xs: np.ndarray,
        ys: np.ndarray,
        pairs: np.ndarray,
        local: Local,
        band: int,
        triangles: np.ndarray,
        first: int,
        last: int,
        slots: int,
        table: np.ndarray,
        out: np.ndarray,
        stop: np.ndarray,
    ) -> None:
        nothing, width = number.constant(outside), table.shape[1] // slots
        for pair in range(len(pairs)):
            x_start, n, y_start, m = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2], pairs[pair, 3]
            if first == 2:
                number.store(table, 0, number.constant(origin))
                number.store(table, 1, nothing)
                number.store(table, width, nothing)
            for s in range(first, min(last, n + m) + 1):
                if stop[0]:
                    return
                here, previous, before = (
                    s % slots * width,
                    (s - 1) % slots * width,
                    (s - 2) % slots * width,
                )
                low = max(1, s - m, (s - band + 2) // 2)
                high = min(n, s - 1, (s + band - 1) // 2)
                number.store(table, here + low - 1, nothing)
                for i in range(low, high + 1, LANES):
                    distance = splat(0.0)
                    for c in range(len(xs)):
                        x = load(xs, c * xs.shape[1] + x_start + i - 1)
                        difference = x - load(ys, c * ys.shape[1] + y_start + m - (s - i))
                        distance = distance + difference * difference
                    q = 2 * i - s + triangles.shape[1]
                    triangle = load(triangles, q % 2 * triangles.shape[1] + q // 2)
                    diagonal = number.load(table, before + i - 1)
                    up, left = (
                        number.load(table, previous + i - 1),
                        number.load(table, previous + i),
                    )
                    number.store(
                        table, here + i, step(number, local, distance, triangle, diagonal, up, left)
                    )
                number.store(table, here + high + 1, nothing)
            at = (n + m) % slots * width + n
            out[0, pair], out[1, pair] = table[0, at], table[1, at]

    return compiled(diagonals, kind)
