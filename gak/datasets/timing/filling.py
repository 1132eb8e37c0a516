"""Fill a series' missing values by time."""

import numpy as np

from gak.datasets.timing.spacing import long_gaps, longest_dropout, usual_spacing

_LEAST_FOR_OWN_RATE = 5  # known values


def filled_by_time(values: np.ndarray, times: np.ndarray, spacing: float, clock: str) -> np.ndarray:
    """One channel (length,), with a line through each short gap. In a long one, NaN stays.

    At an end of the recording, or beside a long gap in its times, the nearest value is held.
    """
    known = np.flatnonzero(~np.isnan(values))
    missing = np.flatnonzero(np.isnan(values))
    span = np.r_[0, long_gaps(times, spacing, clock).cumsum()]
    following = np.searchsorted(known, missing)
    before = known[(following - 1).clip(0)]
    after = known[following.clip(max=len(known) - 1)]
    has_before = (before < missing) & (span[before] == span[missing])
    has_after = (after > missing) & (span[after] == span[missing])

    start = np.where(has_before, times[before], times[missing])
    end = np.where(has_after, times[after], times[missing])
    held = np.where(has_before, values[before], values[after])
    line = np.interp(times[missing], times[known], values[known])

    # A slow sensor may share its rows with a fast one.
    own = usual_spacing([times[known]], clock) if len(known) >= _LEAST_FOR_OWN_RATE else None
    is_short = end - start <= longest_dropout(max(spacing, own or 0), clock)
    filled = values.copy()
    filled[missing] = np.where(has_before & has_after, line, held)
    filled[missing[~(is_short & (has_before | has_after))]] = np.nan
    return filled
