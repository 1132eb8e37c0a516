"""Whether a sound is like any of the words. The figures are distances between MFCC frames."""

import numpy as np

from gak.datasets import Dataset
from gak.teaching.nearest import mismatch

WORD_SIGMA = 200.0  # about how far apart matched frames are, when one person says a word twice
_LEAST_ROOM = 240.0
_MOST_ROOM = 290.0
_BEYOND_SIBLING = 1.15


def is_strange(gaps: np.ndarray, examples: Dataset) -> bool:
    """Whether even the nearest example, under DTW, is far. `gaps` is a sound's `mismatch` to each.

    An example that differs much from the others of its word, as when voices differ, has more room.
    """
    nearest = gaps.argmin()
    labels = np.asarray(examples.labels)
    is_sibling = labels == labels[nearest]
    is_sibling[nearest] = False
    siblings = [examples.series[at] for at in np.flatnonzero(is_sibling)]
    usual = mismatch(examples.series[nearest], siblings).min() if siblings else 0
    return bool(gaps[nearest] > np.clip(_BEYOND_SIBLING * usual, _LEAST_ROOM, _MOST_ROOM))
