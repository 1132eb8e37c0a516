"""What is worth a warning in a set that was read rightly. None of it changes a default result."""

from collections.abc import Iterator

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.describing import channel_in_words
from gak.datasets.errors import DataError
from gak.datasets.fill_values import FillValues

_SAMPLED_VALUES = 10**6
_FAR = 10  # times the spread


def find_doubts(data: Dataset) -> Iterator[DataError]:
    fills = FillValues.of_set(data.series)
    if fills.masks:
        yield DataError(fills.sentence(data))
    sample = fills.bridged()[:: sum(x.size for x in data.series) // _SAMPLED_VALUES + 1]
    if max(map(len, sample)) < 3:
        return
    with np.errstate(all="ignore"):
        spreads = np.concatenate(sample).std(axis=0)
    varying = sorted(np.flatnonzero(spreads > 0).tolist(), key=spreads.__getitem__)
    if varying and spreads[varying[-1]] / _FAR > spreads[varying[0]]:
        least, most = varying[0], varying[-1]
        smallest = channel_in_words(data.channel_names, least)
        largest = channel_in_words(data.channel_names, most)
        yield DataError(
            f"The channels' scales differ: {largest} varies by {spreads[most]:.3g}, "
            f"and {smallest} by {spreads[least]:.3g}. The automatic models do not mind, "
            "but a plain kernel hardly sees the smaller. Check the units, or z-normalise."
        )
