"""Squared distances from one series' points to those of LANES others.

Here too are the layouts that make them quick.
"""

from typing import NamedTuple

import numpy as np

from gak.engine.compiling import compiled, inline, routine
from gak.engine.vector import LANES, Vector, load, spread, store

# As many as stay in the fastest cache while a strip's rows pass over them.
_TILE_VECTORS = 2560 // LANES

FEW_CHANNELS = 3  # up to here, a distance is quicker to compute than to store and fetch

Four = tuple[Vector, Vector, Vector, Vector]
FourRows = tuple[int, int, int, int]


class Side(NamedTuple):
    """The series of a block's rows, or those of its columns, end to end."""

    points: np.ndarray  # [point, channel]
    starts: np.ndarray  # of each series, and the end of the last
    radii: np.ndarray  # how far each point is from a centre that both sides share


def strip_height(channels: int) -> int:
    """Rows that are filled together. With many channels, fetching points is most of the work."""
    if channels <= FEW_CHANNELS:
        return 16
    return 4 if channels < 8 else 8 if channels < 48 else 32


@inline
def interleave(ys: Side, first: int, end: int, longest: int, lanes: np.ndarray) -> None:
    """Copy the series from `first` to `end` to lanes[time, channel, lane]."""
    channels = ys.points.shape[1]
    for lane in range(LANES):
        series = min(first + lane, end - 1)
        for j in range(longest):
            point = ys.points[min(ys.starts[series] + j, ys.starts[series + 1] - 1)]
            for channel in range(channels):
                lanes[np.uintp((j * channels + channel) * LANES + lane)] = point[np.uintp(channel)]


@inline
def greatest(radii: np.ndarray, start: int, stop: int) -> float:
    most = 0.0
    for at in range(start, stop):
        most = max(most, radii[np.uintp(at)])
    return most


@inline
def _square(difference: Vector) -> Vector:
    return difference * difference


@inline
def of_few_channels(x: np.ndarray, i: int, lanes: np.ndarray, j: int, channels: int) -> Vector:
    """With no loop, whose counting would take as long as the sum."""
    in_x, in_lanes = i * channels, j * channels * LANES
    squared = _square(load(lanes, in_lanes) - spread(x, in_x))
    if channels > 1:
        squared = squared + _square(load(lanes, in_lanes + LANES) - spread(x, in_x + 1))
    if channels > 2:
        squared = squared + _square(load(lanes, in_lanes + 2 * LANES) - spread(x, in_x + 2))
    return squared


@inline
def _by_differences(x: np.ndarray, rows: FourRows, lanes: np.ndarray, at: int) -> Four:
    r0, r1, r2, r3 = rows
    y = load(lanes, at)
    s0, s1 = _square(y - spread(x, r0)), _square(y - spread(x, r1))
    s2, s3 = _square(y - spread(x, r2)), _square(y - spread(x, r3))
    for c in range(1, x.shape[1]):
        y = load(lanes, at + c * LANES)
        s0 = s0 + _square(y - spread(x, r0 + c))
        s1 = s1 + _square(y - spread(x, r1 + c))
        s2 = s2 + _square(y - spread(x, r2 + c))
        s3 = s3 + _square(y - spread(x, r3 + c))
    return s0, s1, s2, s3


@inline
def _by_products(x: np.ndarray, rows: FourRows, lanes: np.ndarray, at: int) -> Four:
    """‖x‖² + ‖y‖² - 2x·y, from points that `with_norms` laid out."""
    r0, r1, r2, r3 = rows
    y = load(lanes, at)
    s0, s1, s2, s3 = y + spread(x, r0), y + spread(x, r1), y + spread(x, r2), y + spread(x, r3)
    for c in range(1, x.shape[1]):
        y = load(lanes, at + c * LANES)
        s0 = s0 + y * spread(x, r0 + c)
        s1 = s1 + y * spread(x, r1 + c)
        s2 = s2 + y * spread(x, r2 + c)
        s3 = s3 + y * spread(x, r3 + c)
    return s0, s1, s2, s3


@routine
def fill_distances(
    x: np.ndarray,
    top: int,
    lanes: np.ndarray,
    longest: int,
    band: int,
    by_products: bool,
    strip: np.ndarray,
) -> None:
    """From x's points, `top` on, to the band's columns, into strip[row, column, lane].

    The strip begins at the band's left edge.
    """
    channels = x.shape[1]
    row = strip.shape[1]
    last = min(top + len(strip), len(x)) - 1
    first = max(0, top - band + 1)
    tile = max(1, _TILE_VECTORS // channels)
    for left in range(first, min(longest, last + band), tile):
        right = min(left + tile, longest)
        for i in range(top, last + 1, 4):  # each loaded point serves four rows
            rows = (
                i * channels,
                min(i + 1, last) * channels,
                min(i + 2, last) * channels,
                min(i + 3, last) * channels,
            )
            for j in range(max(left, i - band + 1), min(right, i + band + 3)):
                if by_products:
                    squared = _by_products(x, rows, lanes, j * channels * LANES)
                else:
                    squared = _by_differences(x, rows, lanes, j * channels * LANES)
                at = (i - top) * row + (j - first) * LANES
                store(strip, at, squared[0])
                store(strip, at + row, squared[1])
                store(strip, at + 2 * row, squared[2])
                store(strip, at + 3 * row, squared[3])


def with_norms(x_points: np.ndarray, y_points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each x as (‖x‖², -2x) and each y as (‖y‖², y), about one centre."""
    centre = np.einsum("pc->c", y_points) / len(y_points)
    xs, ys = (np.empty((len(points), 1 + len(centre))) for points in (x_points, y_points))
    _centre(x_points, centre, -2.0, xs)
    _centre(y_points, centre, 1.0, ys)
    return xs, ys


@compiled
def _centre(points: np.ndarray, centre: np.ndarray, factor: float, out: np.ndarray) -> None:
    for point in range(len(points)):
        norm = 0.0
        for channel in range(len(centre)):
            offset = points[point, channel] - centre[channel]
            out[point, 1 + channel] = factor * offset
            norm += offset * offset
        out[point, 0] = norm
