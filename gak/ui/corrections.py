"""What a visitor has corrected in a set: labels, and series or channels that are left out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

import gak
from gak.channels import Names
from gak.ui.calls.call import Call


class Correction(NamedTuple):
    """One click. Positions count in the set before any correction."""

    words: str
    positions: tuple[int, ...] = ()
    label: str | None = None  # None leaves those series out
    channels: Names | None = None  # all that remain


def corrected(data: gak.Dataset, labels: dict[int, str | None]) -> gak.Dataset:
    """With these labels, by position. None leaves a series out, and the others keep their ids."""
    each = range(len(data.series))
    new = [labels.get(at) or label for at, label in enumerate(np.asarray(data.labels))]
    data = replace(data, labels=np.array(new), ids=np.array(each) if data.ids is None else data.ids)
    return data.select([at for at in each if labels.get(at, "") is not None])


@dataclass(frozen=True)
class Corrections:
    """Those of one set, in order, so that Undo drops the last.

    set_name: the same however the set is read or cut.
    n_diagnosed: how many of them the diagnosis that is shown has seen.
    """

    set_name: str
    made: tuple[Correction, ...] = ()
    n_diagnosed: int = 0

    def plus(self, correction: Correction) -> "Corrections":
        return replace(self, made=(*self.made, correction))

    def undone(self) -> "Corrections":
        made = self.made[:-1]
        return replace(self, made=made, n_diagnosed=min(self.n_diagnosed, len(made)))

    def as_diagnosed(self) -> "Corrections":
        return replace(self, made=self.made[: self.n_diagnosed])

    @property
    def labels(self) -> dict[int, str | None]:
        return {at: each.label for each in self.made for at in each.positions}

    def original_positions(self, count: int) -> np.ndarray:
        """Of the corrected set's series, which are so many."""
        gone = [at for at, label in self.labels.items() if label is None]
        return np.delete(np.arange(count + len(gone)), gone)

    def applied_to(self, data: Call) -> Call:
        if self.labels:
            data = Call(corrected, data, self.labels)
        kept = [each.channels for each in self.made if each.channels]
        return data.select_channels(list(kept[-1])) if kept else data
