"""From points at any positions to points at 0, 1, 2 and so on."""

import numpy as np

ROUNDING = 1e-3  # of a step. Seconds since 1970 are no more exact, at some thousand points a second


def regridded(positions: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Values (count, channels), from values (points, channels) at positions that never fall.

    The points that are nearest to one place are averaged, which is the filter that thinning needs.
    Those means are then interpolated from where they lie, so a straight line stays one.
    """
    places = np.floor(positions + 0.5 + ROUNDING)
    positions = np.where(np.abs(positions - places) < ROUNDING, places, positions)
    starts = np.flatnonzero(np.diff(places, prepend=-np.inf))
    centres = _means(positions[:, None], starts)[:, 0]
    grid = np.arange(count)
    return np.column_stack([np.interp(grid, centres, each) for each in _means(values, starts).T])


def _means(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Of the rows from each start to the next. A constant stays exactly what it is."""
    counts = np.diff(starts, append=len(values))
    firsts = values[starts]
    deviations = values - np.repeat(firsts, counts, axis=0)
    return firsts + np.add.reduceat(deviations, starts) / counts[:, None]


def nearest(positions: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each place, the index of the nearest of the positions, which never fall."""
    return np.searchsorted((positions[:-1] + positions[1:]) / 2, places)
