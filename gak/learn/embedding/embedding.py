"""A kernel, and the training series that it compares new ones with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gak.channels import Names
from gak.context import in_turn
from gak.datasets import Dataset
from gak.kernels.base import Batch, Kernel

_ENTRIES_IN_CHUNK = 2**20  # kernel values held at a time
_MOST_ROWS_IN_CHUNK = 1024


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Turns a series into a row: its kernel values against the references.

    references: the training series that are kept, each (length, channels).
    positions, ids: for each of them, where it was in the training set, and its id there.
    """

    kernel: Kernel
    references: list[np.ndarray]
    positions: np.ndarray
    ids: np.ndarray | None = None
    channel_names: Names | None = None

    @classmethod
    def of(cls, kernel: Kernel, data: Dataset, positions: np.ndarray) -> "Embedding":
        """With the series at these positions in the set as its references."""
        # A slice would keep the whole training array alive.
        references = [data.series[at].copy() for at in positions]
        ids = None if data.ids is None else data.ids[positions]
        return cls(kernel, references, positions, ids, data.channel_names)

    @property
    def n_channels(self) -> int:
        return self.references[0].shape[1]

    @cached_property
    def batch(self) -> Batch:
        """The references' views, and their own values k(y, y), are worked out once."""
        return Batch(self.references)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "batch"}

    def among(self, positions: np.ndarray) -> "Embedding":
        """With its positions counted in a larger set, in which its training set had these."""
        moved = replace(self, positions=positions[self.positions])
        moved.batch.memo.update(self.batch.memo)
        return moved

    def gram(self) -> np.ndarray:
        """The references' own rows."""
        return self.kernel._gram(self.batch, None)

    def rows(self, series: list[np.ndarray]) -> Iterator[np.ndarray]:
        """The rows of checked series, in chunks of shape (series, reference)."""
        size = min(_MOST_ROWS_IN_CHUNK, _ENTRIES_IN_CHUNK // len(self.references) + 1)
        for start in in_turn(range(0, len(series), size)):
            yield self.kernel._gram(Batch(series[start : start + size]), self.batch)
