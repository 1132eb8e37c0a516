"""log k for a block of pairs: lay the series out, pick a sweep, and finish what the fast one left."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gak.engine import plain
from gak.engine.elementary import LN2, NEAR
from gak.engine.recurrences import RECURRENCES, Local
from gak.engine.sweeps import diagonal_sweep, row_sweep, strip_height
from gak.engine.vector import LANES

Series = Sequence[np.ndarray]

LARGEST_SCALED_VALUE = 1e100  # beyond it, sums of squares could leave the range of a double
FEWEST_IN_LANES = 4  # fewer series leave so many lanes empty that pair by pair is faster


class Spec(NamedTuple):
    """A kernel as the engine knows it."""

    kind: str  # a key of RECURRENCES
    sigma: float = 1.0
    T: int | None = None
    lam: float = 1.0
    laplace: bool = False

    def local(self, reach: float = math.inf) -> Local:
        """`reach` bounds the distance between two scaled points."""
        sigma = 2 * math.frexp(self.sigma)[0]  # what is left of σ after `scaled`
        rate = 1 / (LN2 * (sigma if self.laplace else 2 * sigma**2))
        near = self.lam == 1 and rate * (reach if self.laplace else reach**2) <= NEAR
        return Local(rate, self.lam, self.laplace, near)

    def band(self, longest: int) -> int:
        return min(self.T or 2 * longest, 2 * longest)

    @property
    def unit(self) -> float:
        """The power of two next below σ. Dividing by it rounds nothing."""
        return 2.0 ** (math.frexp(self.sigma)[1] - 1)

    def scaled(self, series: Series) -> np.ndarray:
        """The points end to end, in that unit."""
        points = np.concatenate(series)
        largest = float(max(points.max(), -points.min()))
        if largest > LARGEST_SCALED_VALUE * self.sigma:
            cause = "" if self.kind == "dtw" else f" for sigma={self.sigma:g}"
            raise ValueError(f"A value of size {largest:g} is too large{cause}. Rescale the series.")
        return np.multiply(points, 1 / self.unit, order="C")

    def triangles(self, longest: int, *, near: bool = False) -> np.ndarray:
        """ω = 1 - |i - j| / T, laid out as the sweeps read it."""
        half = longest + 2 * LANES
        if self.T is None:
            return np.full((2, half), float(near))
        offsets = np.minimum(np.abs(np.arange(-half, half)), self.band(longest) - 1)
        fall = np.ascontiguousarray(offsets.reshape(half, 2).T) / float(self.T)
        return 1 / (1 - fall) if near else np.log1p(-fall) / LN2


def lengths_of(series: Series) -> np.ndarray:
    return np.fromiter(map(len, series), np.int64, len(series))


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], lengths.cumsum()))


def aligned(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line, where a vector costs one access and not two."""
    spare = np.zeros(math.prod(shape) + 8)
    skip = -spare.ctypes.data // 8 % 8
    return spare[skip : skip - 8].reshape(shape)


def reach_between(x_points: np.ndarray, y_points: np.ndarray) -> float:
    """A bound on the distance between a point of each: the sum of their radii about one centre."""
    centre = np.einsum("pc->c", y_points) / len(y_points)
    offsets = (points - centre for points in (x_points, y_points))
    return sum(math.sqrt(np.einsum("pc,pc->p", offset, offset).max()) for offset in offsets)


def by_channel(points: np.ndarray) -> np.ndarray:
    """[channel, point], with room for the last vector to overhang."""
    padded = np.zeros((points.shape[1], len(points) + LANES))
    padded[:, :-LANES] = points.T
    return padded


def log_pairs(spec: Spec, xs: Series, ys: Series, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """log k(xs[r], ys[c]) for each r, c of rows and columns. The band must reach the end of each pair."""
    n, m = lengths_of(xs), lengths_of(ys)
    pairs = np.array([n.cumsum()[rows] - n[rows], n[rows], m.sum() - m.cumsum()[columns], m[columns]]).T.copy()
    longest = int(max(n.max(), m.max()))
    table, cells = np.zeros((2, 3 * (longest + 1 + LANES))), np.empty((2, len(pairs)))
    diagonal_sweep(spec.kind)(
        by_channel(spec.scaled(xs)), by_channel(spec.scaled(ys)[::-1]), pairs,
        spec.local(), spec.band(longest), spec.triangles(longest),
        2, 2 * longest, 3, table, cells,
    )  # fmt: skip
    return RECURRENCES[spec.kind].to_log(cells, pairs[:, 1] + pairs[:, 3])


def log_self(spec: Spec, xs: Series) -> np.ndarray:
    each = np.arange(len(xs))
    return log_pairs(spec, xs, xs, each, each)


def log_block(spec: Spec, xs: Series, ys: Series, reach: int) -> np.ndarray:
    """log k(xs[r], ys[c]) where c <= r + reach. The rest, which symmetry gives, is left at -inf."""
    n, m = lengths_of(xs), lengths_of(ys)
    longest = int(max(n.max(), m.max()))
    band = spec.band(longest)
    wanted = np.arange(len(ys)) <= np.arange(len(xs))[:, None] + reach
    if spec.T is not None:
        wanted &= np.abs(n[:, None] - m) < band
    if len(ys) < FEWEST_IN_LANES:
        logs = np.full(wanted.shape, -np.inf)
        logs[wanted] = log_pairs(spec, xs, ys, *wanted.nonzero())
        return logs

    recurrence, width, channels = RECURRENCES[spec.kind], (int(m.max()) + 1) * LANES, xs[0].shape[1]
    todo, cells = wanted.copy(), np.ones((2, *wanted.shape))
    x_points, y_points = spec.scaled(xs), spec.scaled(ys)
    local = spec.local(reach_between(x_points, y_points) if spec.kind == "ga" else math.inf)
    arguments = (
        x_points, _starts(n), y_points, _starts(m), local, band, spec.triangles(longest, near=local.near),
        aligned(width * channels), aligned(strip_height(channels), width), aligned(2, width), todo, cells,
    )  # fmt: skip
    row_sweep(spec.kind, plain)(*arguments)
    if todo.any():
        row_sweep(spec.kind, recurrence.exact)(*arguments)
    return np.where(wanted, recurrence.to_log(cells, n[:, None] + m), -np.inf)
