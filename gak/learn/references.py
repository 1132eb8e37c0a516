"""The series that a fitted learner compares new ones with."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

import numpy as np

from gak.datasets import Dataset, with_channels
from gak.kernels.base import Batch, Kernel
from gak.progress import Progress, in_turn
from gak.series import given_collection

_CHUNK_ENTRIES = 2**20  # kernel values held at a time


class References:
    """A kernel and its series. Their views and their own values, k(y, y), are worked out once, on first use."""

    def __init__(
        self, kernel: Kernel, series: list[np.ndarray], channel_names: tuple[str, ...] | None = None
    ) -> None:
        self.kernel, self.channel_names = kernel, channel_names
        self.series = [
            x.copy() for x in series
        ]  # a slice would keep the whole training array alive
        self._batch = Batch(self.series)

    def __reduce__(self) -> tuple[Any, ...]:
        return References, (self.kernel, self.series, self.channel_names)

    def checked(self, X: Any) -> list[np.ndarray]:
        """New series with these channels. Those of a Dataset are matched by name."""
        channels = self.series[0].shape[1]
        if isinstance(X, Dataset):
            return with_channels(X, channels, self.channel_names).series
        return given_collection(X, channels=channels)

    def rows(
        self, series: list[np.ndarray], executor: Executor | None, progress: Progress | None
    ) -> Iterator[np.ndarray]:
        """The kernel of checked series against these, in chunks."""
        step = min(1024, _CHUNK_ENTRIES // len(self.series) + 1)
        for start, part in in_turn(range(0, len(series), step), progress):
            yield self.kernel._gram(
                Batch(series[start : start + step]), self._batch, executor, part
            )
