"""GA's backward pass, which gives the alignment weights and the gradients, in bounded memory."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gak.engine import plain
from gak.engine.block import Series, Spec, aligned, lengths_of
from gak.engine.distances import with_norms
from gak.engine.elementary import LN2
from gak.engine.recurrences import TILT, Local
from gak.engine.shares import LEAST_WIDE_EXPONENT, ORIGIN, OUTSIDE, PLAIN_WEIGHT, Form
from gak.engine.tasks import raise_if_stopped
from gak.engine.vector import LANES
from gak.engine.weight_sweeps import Pairs, Sums, backward_sweep, forward_sweep

# Whose notes are held at a time. The others are computed again, from checkpoints.
MAX_NOTED_CELLS = 2**19
_CHECKPOINT_BYTES = 2**25  # for each depth of checkpoints
_ORIGIN, _OUTSIDE = np.array([ORIGIN, OUTSIDE])[:, :, None]


class Gradients(NamedTuple):
    logs: np.ndarray  # log k of each pair
    by_x: np.ndarray  # [pair, point, channel]
    by_y: np.ndarray  # the same, but empty if it was not asked for


class _Side:
    """The xs or the ys in groups of `width`, as the sweeps read them, with room for their sums."""

    def __init__(self, spec: Spec, series: Series, width: int, direction: int) -> None:
        lengths = lengths_of(series)
        self.count, self.width, self.direction = len(series), width, direction
        self.points = spec.scaled(series)
        self.longest = int(lengths.max())

        # The last series fills its group, and a short series repeats its last point.
        groups = math.ceil(len(series) / width)
        members = np.minimum(np.arange(groups * width), len(series) - 1).reshape(groups, 1, width)
        steps = np.arange(self.longest)[::direction, None]
        places = (lengths.cumsum() - lengths)[members] + np.minimum(steps, lengths[members] - 1)
        self.lengths = lengths[members[:, 0]]

        # An odd number of vectors, or the channels might compete for a few places in the cache.
        room = (self.longest * width // LANES + 2 | 1) * LANES
        self.laid_out, self.sums = aligned(2, groups, self.points.shape[1], room)
        by_group = self.points.take(places.reshape(groups, -1), axis=0)
        self.laid_out[:, :, : self.longest * width] = by_group.transpose(0, 2, 1)

    def gradients(self, factors: np.ndarray) -> np.ndarray:
        """The sums, times a factor for each group, as [series, point, channel]."""
        groups, channels, _ = self.sums.shape
        sums = self.sums[:, :, : self.longest * self.width] * factors[:, None, None]
        sums = sums.reshape(groups, channels, self.longest, self.width).transpose(0, 3, 2, 1)
        gradients = sums[:, :, :: self.direction].reshape(-1, self.longest, channels)
        # The plain form leaves a trace of its floor beyond a series' end.
        gradients[np.arange(self.longest) >= self.lengths.reshape(-1, 1)] = 0
        return gradients[: self.count]


class BackwardPass:
    """Each x against its y, whose length is within the band's reach.

    The pairs go in groups of `width`, one group after another in the same memory.
    """

    def __init__(
        self, spec: Spec, xs: Series, ys: Series, width: int = 1, *, by_y: bool = False
    ) -> None:
        self.spec, self.width, self.by_y = spec, width, by_y
        self.xs, self.ys = _Side(spec, xs, width, 1), _Side(spec, ys, width, -1)
        n, m = self.xs.longest, self.ys.longest
        self.band = spec.band(max(n, m))
        self.triangles = spec.triangles(max(n, m)).repeat(width, axis=1)

        vectors = math.ceil(min(n, m, self.band) * width / LANES)  # in an anti-diagonal
        in_all = min(n * m * width // LANES + n + m, vectors * (n + m))
        fits = in_all * LANES <= MAX_NOTED_CELLS
        self.run_length = n + m if fits else max(1, MAX_NOTED_CELLS // (vectors * LANES))
        self.notes = aligned(min(in_all, self.run_length * vectors), 4, LANES)
        self.pulls = aligned((vectors + 1) * LANES)
        self.table, self.flows = aligned(2, 3, 3, ((n + 2) * width // LANES + 3) * LANES)
        self.last_cells = np.empty((3, width))
        # Failed proofs are wasted work, so a form is dropped once they outnumber its others.
        self.credits: dict[Form, int] = {"plain": int(spec.lam == 1), "wide": 1, "exact": 1}

    @cached_property
    def _plain_local(self) -> Local:
        if self.spec.T:  # each cell of an anti-diagonal would need a polynomial of its own
            return self.spec.local()
        reach = sum(each[:, 0].max() ** 0.5 for each in with_norms(self.xs.points, self.ys.points))
        return self.spec.local(reach, reach, max(self.xs.longest, self.ys.longest))

    def runs(self, group: int = 0, *, is_exact: bool = False) -> Iterator[range]:
        """Runs of i + j from the last to the first.

        With `is_exact`, `weights` can be read for each run until the next is asked for.
        """
        sums = Sums(
            self.pulls, self.xs.sums[group], self.ys.sums[group, : None if self.by_y else 0]
        )
        forms: list[Form] = [form for form, credit in self.credits.items() if credit]
        for form in forms[-1:] if is_exact else forms:
            self._start(form, group)
            for run in self._noted(range(2, self.pairs.n + self.pairs.m + 1)):
                if not self._is_proven():
                    self.credits[form] -= 1
                    break
                self._hand_back(run, sums)
                yield run
            else:
                self.credits[form] += 1
                return

    def _start(self, form: Form, group: int) -> None:
        x_lengths, y_lengths = self.xs.lengths[group], self.ys.lengths[group]
        self.form = form
        self.pairs = Pairs(
            self.xs.laid_out[group],
            self.ys.laid_out[group],
            x_lengths,
            y_lengths,
            max(x_lengths.tolist()),
            max(y_lengths.tolist()),
            self.ys.longest,
            self.band,
            self.triangles,
            self._plain_local if form == "plain" else self.spec.local(),
        )
        self.table[:] = _OUTSIDE
        self.table[0, :, : self.width] = _ORIGIN
        self.flows[:] = 0

    def _is_proven(self) -> bool:
        mantissas, exponents, _ = self.last_cells.tolist()
        if self.form == "plain":
            return min(mantissas) >= plain.PROVEN
        return self.form == "exact" or min(exponents) >= LEAST_WIDE_EXPONENT

    def _hand_back(self, run: range, sums: Sums) -> None:
        is_plain = self.form == "plain"
        seeds = PLAIN_WEIGHT / TILT / self.last_cells[0] if is_plain else np.ones(self.width)
        sweep = backward_sweep(is_plain)
        sweep(self.pairs, run.start, run.stop, seeds, self.flows, self.notes, sums)

    def _noted(self, run: range) -> Iterator[range]:
        """Note its parts, from the last to the first. The table holds what comes before it."""
        sweep, depth = forward_sweep(self.form), 1 if self.form == "plain" else 3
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

    def gradients(self) -> Gradients:
        """Of all the pairs."""
        local = self.spec.local()
        logs = np.empty(self.xs.lengths.shape)
        factor = local.lam * local.rate * LN2 * (1 if local.laplace else 2) / self.spec.unit
        factors = np.full(len(logs), factor)
        for group in range(len(logs)):
            for _ in self.runs(group):
                pass
            mantissa, exponent, cost = self.last_cells
            if self.form == "plain":
                steps = self.pairs.x_lengths + self.pairs.y_lengths
                logs[group] = np.log(mantissa) - steps * math.log(TILT)
                factors[group] /= PLAIN_WEIGHT
            else:
                logs[group] = np.log(mantissa) + (exponent - local.lam * local.rate * cost) * LN2
        by_x = self.xs.gradients(-factors)
        by_y = self.ys.gradients(factors) if self.by_y else np.zeros((len(by_x), 0, 0))
        return Gradients(logs.ravel()[: len(by_x)], by_x, by_y)
