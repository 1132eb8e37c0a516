"""Where a sound begins and ends within its silence. Its loudness makes no difference."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from gak.sound.spectra import FRAME, RATE

# In decibels.
_DEPTH = 30  # below the loudest moment, where silence begins
_LEAST_DEPTH = 12  # the same in a noisy room
_ABOVE_NOISE = 5
_LOUDEST_CLICK = 15  # above the sound itself
_STEADY = 7  # the range of a room's noise
_DIGITAL = 90  # the depth of what no microphone gives

_SHORTEST_PAUSE = int(0.25 * RATE)
_LONGEST_CLICK = int(0.06 * RATE)


def audible(samples: np.ndarray) -> slice:
    """Of a sound (samples,) at RATE: from its first moment above the silence to its last."""
    power = uniform_filter1d(samples**2, FRAME, mode="constant").clip(1e-300)
    levels = 10 * np.log10(power)
    held = minimum_filter1d(levels, _LONGEST_CLICK).max()
    peak = max(held, levels.max() - _LOUDEST_CLICK)  # a knock may be all that there is
    threshold = max(peak - _DEPTH, _noise(levels, peak) + _ABOVE_NOISE)
    threshold = min(threshold, peak - _LEAST_DEPTH)
    loud = np.flatnonzero(levels >= threshold)
    bursts = np.split(loud, np.flatnonzero(np.diff(loud) > _SHORTEST_PAUSE) + 1)
    # The button that starts a recording is often heard in it.
    bursts = [each for each in bursts if len(each) > _LONGEST_CLICK] or bursts
    # The levels smear a sound into any silence beside it, so its ends are found by single samples.
    within = np.arange(bursts[0][0], bursts[-1][-1] + 1)
    own = within[samples[within] ** 2 >= 10 ** (threshold / 10)]
    first, last = (own if len(own) else within)[[0, -1]]
    return slice(int(first), int(last) + 1)


def _noise(levels: np.ndarray, peak: float) -> float:
    """The level of the quietest steady pause, or -inf if there is none."""
    highest = maximum_filter1d(levels, _SHORTEST_PAUSE, mode="constant", cval=np.inf)
    lowest = minimum_filter1d(levels, _SHORTEST_PAUSE)
    depths = peak - highest
    is_pause = (highest - lowest < _STEADY) & (depths > _LEAST_DEPTH) & (depths < _DIGITAL)
    return float(highest[is_pause].min()) if is_pause.any() else -np.inf
