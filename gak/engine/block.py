"""log k for a block of pairs.

Lay the series out, pick a sweep, and finish what the fast one left.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gak.engine import plain
from gak.engine.diagonal_sweep import diagonal_sweep
from gak.engine.distances import FEW_CHANNELS, Side, strip_height, with_norms
from gak.engine.elementary import LN2
from gak.engine.near import NO_LADDER, Ladder, ladder
from gak.engine.recurrences import RECURRENCES, TILT, Local
from gak.engine.row_sweep import form_of, row_sweep
from gak.engine.tasks import raise_if_stopped, stop_flag
from gak.engine.vector import LANES
from gak.errors import ParameterError

Series = Sequence[np.ndarray]

LARGEST_SCALED_VALUE = 1e100  # beyond it, sums of squares could leave the range of a double
MAX_PRODUCT_ERROR = 1e-10  # in log k
FEWEST_IN_LANES = 4  # fewer series leave so many lanes empty that pair by pair is faster


class Spec(NamedTuple):
    """A kernel as the engine knows it."""

    kind: str  # a key of RECURRENCES
    sigma: float = 1.0
    T: int | None = None
    lam: float = 1.0
    laplace: bool = False

    def local(self, least: float = math.inf, most: float = math.inf, longest: int = 1) -> Local:
        """`least` and `most` are those of `ladder`, between scaled points."""
        sigma = 2 * math.frexp(self.sigma)[0]  # what is left of σ after `scaled`
        rate = 1 / (LN2 * (sigma if self.laplace else 2 * sigma**2))
        if self.lam != 1 or self.laplace or least == math.inf:
            return Local(rate, self.lam, self.laplace, NO_LADDER)
        reaches, polynomials = ladder(rate, least, most, self.T, longest)
        return Local(rate, self.lam, self.laplace, Ladder(reaches, TILT * polynomials))

    def allows_products(self, reach: float, channels: int, longest: int) -> bool:
        """Whether ‖x‖² + ‖y‖² - 2x·y is quicker than differences, and cancels too little to matter.

        It is off by at most (channels + 4) · 2⁻⁵² · reach². log κ moves by at most λ times that, as
        σ is from 1 to 2.
        """
        error = 2 * longest * self.lam * (channels + 4) * 2.0**-52 * reach**2
        return bool(channels > FEW_CHANNELS and error <= MAX_PRODUCT_ERROR)

    def band(self, longest: int) -> int:
        return min(self.T or 2 * longest, 2 * longest)

    @property
    def unit(self) -> float:
        """The power of two next below σ. Dividing by it rounds nothing."""
        return 2.0 ** (math.frexp(self.sigma)[1] - 1)

    def scaled(self, series: Series) -> np.ndarray:
        """The points end to end, in that unit."""
        points = np.ascontiguousarray(np.concatenate(series))
        largest = float(max(points.max(), -points.min()))
        if largest > LARGEST_SCALED_VALUE * self.sigma:
            too_large = f"A value of size {largest:g} is too large"
            if self.kind == "dtw":
                raise ValueError(f"{too_large}. Rescale the series.")
            message = f"{too_large} for sigma={self.sigma:g}. Rescale the series."
            raise ParameterError(message, "sigma")
        return np.multiply(points, 1 / self.unit, out=points)

    def triangles(self, longest: int) -> np.ndarray:
        """log2 of ω = 1 - |i - j| / T, laid out so that the cells of an anti-diagonal are adjacent.

        That for i - j = q - shape[1] is at [q % 2, q // 2].
        """
        half = longest + 2 * LANES
        if self.T is None:
            return np.zeros((2, half))
        offsets = np.minimum(np.abs(np.arange(-half, half)), self.band(longest) - 1)
        return np.log1p(-np.ascontiguousarray(offsets.reshape(half, 2).T) / float(self.T)) / LN2


def lengths_of(series: Series) -> np.ndarray:
    return np.fromiter(map(len, series), np.int64, len(series))


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], lengths.cumsum()))


def aligned(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line, where a vector costs one access and not two."""
    spare = np.zeros(math.prod(shape) + 8)
    skip = -spare.ctypes.data // 8 % 8
    return spare[skip : skip - 8].reshape(shape)


def interleaved(series: np.ndarray) -> np.ndarray:
    """From (series, time, channel) to a row [time, channel, lane] for each LANES series."""
    vectors = math.ceil(len(series) / LANES)
    members = np.arange(vectors * LANES).clip(max=len(series) - 1).reshape(vectors, LANES)
    lanes = aligned(vectors, series[0].size, LANES)
    lanes[:] = series.reshape(len(series), -1)[members].transpose(0, 2, 1)
    return lanes.reshape(vectors, -1)


def by_channel(points: np.ndarray) -> np.ndarray:
    """[channel, point], with room for the last vector to overhang."""
    padded = np.zeros((points.shape[1], len(points) + LANES))
    padded[:, :-LANES] = points.T
    return padded


def log_pairs(
    spec: Spec, xs: Series, ys: Series, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """log k(xs[r], ys[c]) for each r, c of rows and columns.

    The band must reach the end of each pair.
    """
    n, m = lengths_of(xs), lengths_of(ys)
    pairs = np.array(
        [n.cumsum()[rows] - n[rows], n[rows], m.sum() - m.cumsum()[columns], m[columns]]
    ).T.copy()
    longest = int(max(n.max(), m.max()))
    table, cells = np.zeros((2, 3 * (longest + 1 + LANES))), np.empty((2, len(pairs)))
    diagonal_sweep(spec.kind)(
        by_channel(spec.scaled(xs)),
        by_channel(spec.scaled(ys)[::-1]),
        pairs,
        spec.local(),
        spec.band(longest),
        spec.triangles(longest),
        2,
        2 * longest,
        3,
        table,
        cells,
        stop_flag(),
    )
    raise_if_stopped()
    return RECURRENCES[spec.kind].to_log(cells, pairs[:, 1] + pairs[:, 3])


def log_each(spec: Spec, xs: Series, ys: Series) -> np.ndarray:
    """log k of each x with its y."""
    each = np.arange(len(xs))
    return log_pairs(spec, xs, ys, each, each)


def log_block(spec: Spec, xs: Series, ys: Series, reach: int) -> np.ndarray:
    """log k(xs[r], ys[c]) where c <= r + reach. The rest, which symmetry gives, is left at -inf."""
    n, m = lengths_of(xs), lengths_of(ys)
    wanted = np.arange(len(ys)) <= np.arange(len(xs))[:, None] + reach
    if spec.T is not None:
        wanted &= np.abs(n[:, None] - m) < spec.band(int(max(n.max(), m.max())))
    if len(ys) < FEWEST_IN_LANES:
        logs = np.full(wanted.shape, -np.inf)
        logs[wanted] = log_pairs(spec, xs, ys, *wanted.nonzero())
        return logs
    return log_scaled_block(spec, spec.scaled(xs), spec.scaled(ys), n, m, wanted)


def log_scaled_block(
    spec: Spec,
    x_points: np.ndarray,
    y_points: np.ndarray,
    n: np.ndarray,
    m: np.ndarray,
    wanted: np.ndarray,
    lanes: np.ndarray | None = None,
) -> np.ndarray:
    """The `wanted` pairs by the row sweep, from what `spec.scaled` gives and the lengths.

    lanes: for Laplace's local kernel, what `interleaved` makes of the ys, if that is at hand.
    """
    longest = int(max(n.max(), m.max()))
    band = spec.band(longest)
    recurrence = RECURRENCES[spec.kind]
    width = (int(m.max()) + 1) * LANES
    channels = x_points.shape[1]
    todo, cells = wanted.copy(), np.ones((2, *wanted.shape))
    xs = Side(x_points, _starts(n), np.zeros(len(x_points)))
    ys = Side(y_points, _starts(m), np.zeros(len(y_points)))
    local, by_products = spec.local(), False
    if spec.kind == "ga" and not spec.laplace:
        x_centred, y_centred = with_norms(x_points, y_points)
        np.sqrt(x_centred[:, 0], out=xs.radii)
        np.sqrt(y_centred[:, 0], out=ys.radii)
        least = np.maximum.reduceat(ys.radii, ys.starts[:-1]).min()
        most = xs.radii.max() + ys.radii.max()
        local = spec.local(least, most, longest)
        if by_products := spec.allows_products(most, channels, longest):
            xs, ys = xs._replace(points=x_centred), ys._replace(points=y_centred)
    height = strip_height(channels)
    in_strip = min(width, (2 * band + height) * LANES) if channels > FEW_CHANNELS else LANES
    arguments = (
        xs,
        ys,
        band,
        spec.triangles(longest),
        by_products,
        lanes is not None,
        aligned(1, width * ys.points.shape[1]) if lanes is None else lanes,
        aligned(height, in_strip),
        aligned(2, width),
        todo,
        cells,
        stop_flag(),
    )
    row_sweep(form_of(spec.kind, plain), local, *arguments)
    if todo.any():
        row_sweep(form_of(spec.kind, recurrence.exact), spec.local(), *arguments)
    raise_if_stopped()
    return np.where(wanted, recurrence.to_log(cells, n[:, None] + m), -np.inf)
