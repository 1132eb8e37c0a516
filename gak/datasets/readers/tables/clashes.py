"""Times that cannot be those of one recording: series glued together, and clocks that wrap."""

import numpy as np

from gak.datasets.timing.spacing import at_change_of_clocks, usual_spacing

_MANY_IN_A_ROW = 20
_LEAST_RUN = 4  # rows
_TURNS_PER_RUN = 4  # A late packet makes three, and shuffled rows fewer.


def first_clash(times: np.ndarray, rows: np.ndarray, values: np.ndarray, clock: str) -> int | None:
    """The first point at which a series shows that it is several, or None.

    times: in rising order, of shape (points,).
    rows: each point's place in the file.
    values: of shape (points, channels).
    """
    is_repeat = np.r_[False, times[1:] == times[:-1]]
    spacing = usual_spacing([times], clock) or 1
    is_copy = is_repeat & np.r_[False, np.isclose(values[1:], values[:-1], 0, 0, True).all(axis=1)]
    suspects = np.flatnonzero(~is_copy & ~at_change_of_clocks(times, spacing, clock))
    for find in (_first_of_many_repeats, _first_of_many_turns):
        at = find(times[suspects], rows[suspects]) if len(suspects) > 1 else None
        if at is not None:
            return int(suspects[at])
    return None


def _first_of_many_repeats(times: np.ndarray, rows: np.ndarray) -> int | None:
    """A sensor repeats a stamp now and then. Glued series repeat one after the other."""
    _, firsts, counts = np.unique(times, return_index=True, return_counts=True)
    is_repeated = counts > 1
    singles = np.flatnonzero(np.r_[True, ~is_repeated, True])
    longest_run = np.diff(singles).max() - 1
    if is_repeated.mean() >= 0.5 or longest_run >= _MANY_IN_A_ROW:
        return int(firsts[is_repeated.argmax()])
    return None


def _first_of_many_turns(times: np.ndarray, rows: np.ndarray) -> int | None:
    """Where the clock starts again, sorting by time deals the file's runs into each other."""
    as_filed = np.argsort(rows)
    steps = np.diff(times[as_filed])
    goes_back = steps < 0 if np.sum(steps < 0) <= np.sum(steps > 0) else steps > 0
    runs = np.empty(len(times), int)
    runs[as_filed] = np.r_[0, goes_back.cumsum()]
    turns = np.flatnonzero(np.diff(runs))
    return int(turns[0]) if len(turns) > _TURNS_PER_RUN * max(1, runs.max()) else None


def restarts(times: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """For each row, how often its recording's clock has gone back to its start so far."""
    order = np.argsort(owners, kind="stable")
    times = times[order]
    firsts = np.searchsorted(owners[order], owners[order])
    falls = np.r_[False, np.diff(times) < 0] & (np.arange(len(times)) > firsts)
    if falls.mean() > 1 / _LEAST_RUN:  # the rows are shuffled, or run backwards
        return np.zeros(len(times), int)
    has_come = np.roll(times, 1) - times[firsts]
    is_at_start = np.abs(times - times[firsts]) <= has_come / _MANY_IN_A_ROW
    return np.cumsum(falls & is_at_start)[np.argsort(order)]


def wraps_around(order: np.ndarray, starts: np.ndarray) -> bool:
    """Whether a file is in order of time but for a jump from the end to the start, as at midnight.

    `order`, of shape (rows,), sorts the rows into series, which begin at `starts`. The file may
    run forwards or backwards.
    """
    series = np.split(order, starts[1:])
    # Once round the circle, the rows' positions fall just once if the file runs forwards.
    falls = [(np.diff(positions, append=positions[0]) < 0).sum() for positions in series]
    if all(count <= 1 for count in falls):
        return any(positions[0] > positions[-1] for positions in series)
    if falls == [len(positions) - 1 for positions in series]:
        return any(positions[0] < positions[-1] for positions in series)
    return False
