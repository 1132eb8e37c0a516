"""Squared distances from one series' points to those of LANES others.

Here too are the layouts that make them quick.
"""

import numpy as np

from gak.engine.compiling import compiled
from gak.engine.vector import LANES, inline, load, store

_TILE_VECTORS = (
    2560 // LANES
)  # as many as stay in the fastest cache while a strip's rows pass over them


def strip_height(channels: int) -> int:
    """Rows whose distances are computed together.

    With many channels, fetching the points is most of the work.
    """
    return 4 * min(1 + channels // 16, 12)


@inline
def interleave(ys: np.ndarray, starts: np.ndarray, first: int, lanes: np.ndarray) -> int:
    """Copy LANES series from `first` on to lanes[time, channel, lane].

    It returns the greatest length.
    """
    last, channels, longest = min(first + LANES, len(starts) - 1) - 1, ys.shape[1], 0
    for series in range(first, last + 1):
        longest = max(longest, starts[series + 1] - starts[series])
    for j in range(longest):
        for lane in range(LANES):
            series = min(first + lane, last)
            point = min(starts[series] + j, starts[series + 1] - 1)
            for channel in range(channels):
                lanes[(j * channels + channel) * LANES + lane] = ys[point, channel]
    return longest


@inline
def strip_distances(
    x: np.ndarray,
    top: int,
    lanes: np.ndarray,
    longest: int,
    band: int,
    by_products: bool,
    squared: np.ndarray,
) -> int:
    """From a strip of x's points, `top` on, to the band's columns, into squared[row, column, lane].

    It returns the first column. `by_products` takes ‖x‖² + ‖y‖² - 2x·y, from points that
    `with_norms` laid out.
    """
    channels, row, bottom = x.shape[1], squared.shape[1], min(top + len(squared), len(x))
    first, tile, last = max(0, top - band + 1), max(1, _TILE_VECTORS // channels), channels - 1
    for left in range(first, min(longest, bottom + band - 1), tile):
        for i in range(top, bottom, 4):  # each loaded point serves four rows
            x0, x1, x2, x3 = (
                x[i],
                x[min(i + 1, bottom - 1)],
                x[min(i + 2, bottom - 1)],
                x[min(i + 3, bottom - 1)],
            )
            for j in range(max(left, i - band + 1), min(left + tile, longest, i + band + 3)):
                y = load(lanes, (j * channels + last) * LANES)
                if by_products:
                    s0, s1, s2, s3 = y + x0[last], y + x1[last], y + x2[last], y + x3[last]
                    for c in range(last):
                        y = load(lanes, (j * channels + c) * LANES)
                        s0, s1, s2, s3 = (
                            s0 + y * x0[c],
                            s1 + y * x1[c],
                            s2 + y * x2[c],
                            s3 + y * x3[c],
                        )
                else:
                    d0, d1, d2, d3 = y - x0[last], y - x1[last], y - x2[last], y - x3[last]
                    s0, s1, s2, s3 = d0 * d0, d1 * d1, d2 * d2, d3 * d3
                    for c in range(last):
                        y = load(lanes, (j * channels + c) * LANES)
                        d0, d1, d2, d3 = y - x0[c], y - x1[c], y - x2[c], y - x3[c]
                        s0, s1, s2, s3 = s0 + d0 * d0, s1 + d1 * d1, s2 + d2 * d2, s3 + d3 * d3
                at = (i - top) * row + (j - first) * LANES
                store(squared, at, s0)
                store(squared, at + row, s1)
                store(squared, at + 2 * row, s2)
                store(squared, at + 3 * row, s3)
    return first


def with_norms(x_points: np.ndarray, y_points: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Each x as (-2x, ‖x‖²) and each y as (y, ‖y‖²), about one centre.

    It also returns a bound on the distance between two.
    """
    centre = np.einsum("pc->c", y_points) / len(y_points)
    xs, ys = (np.empty((len(points), len(centre) + 1)) for points in (x_points, y_points))
    _centre(x_points, centre, -2.0, xs)
    _centre(y_points, centre, 1.0, ys)
    return xs, ys, float(xs[:, -1].max() ** 0.5 + ys[:, -1].max() ** 0.5)


@compiled
def _centre(points: np.ndarray, centre: np.ndarray, factor: float, out: np.ndarray) -> None:
    for point in range(len(points)):
        norm = 0.0
        for channel in range(len(centre)):
            offset = points[point, channel] - centre[channel]
            out[point, channel], norm = factor * offset, norm + offset * offset
        out[point, len(centre)] = norm
