"""Where a sound begins and ends within its silence. Its loudness makes no difference."""

from itertools import pairwise
from typing import NamedTuple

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


class Audible(NamedTuple):
    """In samples: the sound without the silence around it, and the middle of each pause in it."""

    start: int
    stop: int
    pauses: list[int]


def audible(samples: np.ndarray) -> Audible:
    """Of a sound (samples,) at RATE."""
    utterances = _utterances(samples)
    pauses = [(before.stop + after.start) // 2 for before, after in pairwise(utterances)]
    if not pauses:
        return Audible(utterances[0].start, utterances[0].stop, [])
    # The first and the last are measured alone, as they may be much quieter than the loudest.
    start = _utterances(samples[: pauses[0]])[0].start
    stop = pauses[-1] + _utterances(samples[pauses[-1] :])[-1].stop
    return Audible(start, stop, pauses)


def _utterances(samples: np.ndarray) -> list[range]:
    """The samples from each pause to the next. There is at least one."""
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
    return [_ends(samples, range(each[0], each[-1] + 1), threshold) for each in bursts]


def _ends(samples: np.ndarray, burst: range, threshold: float) -> range:
    """Levels smear a sound into any silence beside it, so single samples say where it ends."""
    loud = np.flatnonzero(samples[burst.start : burst.stop] ** 2 >= 10 ** (threshold / 10))
    return burst[loud[0] : loud[-1] + 1] if len(loud) else burst


def _noise(levels: np.ndarray, peak: float) -> float:
    """The level of the quietest steady pause, or -inf if there is none.

    A room's noise runs on into the loudest moment, with no digital silence in between.
    """
    pieces = np.cumsum(levels < peak - _DIGITAL)
    levels = levels[(pieces == pieces[levels.argmax()]) & (levels >= peak - _DIGITAL)]
    highest = maximum_filter1d(levels, _SHORTEST_PAUSE, mode="constant", cval=np.inf)
    lowest = minimum_filter1d(levels, _SHORTEST_PAUSE)
    is_pause = (highest - lowest < _STEADY) & (highest < peak - _LEAST_DEPTH)
    return float(highest[is_pause].min()) if is_pause.any() else -np.inf
