"""What a reader returns: series as the file has them, padding and gaps included."""

from dataclasses import dataclass, field

import numpy as np

from gak.datasets import limits
from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError, ask


@dataclass
class Draft:
    series: list[np.ndarray] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # "" where there is none
    places: list[str] = field(default_factory=list)  # how a message names each series
    ids: list[str] = field(default_factory=list)  # "" where there is none
    channel_names: tuple[str, ...] = ()
    name: str | None = None
    n_train: int | None = None
    values: int = 0

    def add(self, series: np.ndarray, label: str, place: str, id: str = "") -> None:
        """Add a series of shape (length, channels)."""
        self.values += series.size
        limits.check_counts(series=len(self.series) + 1, values=self.values)
        for role, text in (("label", label), ("id", id)):
            if len(text) > limits.MAX_LABEL_CHARACTERS:
                raise DataError(f"The {role} of {place} is over {limits.MAX_LABEL_CHARACTERS} characters long.")
        if self.series and series.shape[1] != self.series[0].shape[1]:
            raise DataError(
                f"The number of channels is {series.shape[1]} in {place}, "
                f"but {self.series[0].shape[1]} in {self.places[0]}."
            )
        self.series.append(series)
        self.labels.append(label)
        self.places.append(place)
        self.ids.append(id)

    def extend(self, other: "Draft", file_name: str) -> None:
        ours, theirs = ([name.casefold() for name in draft.channel_names] for draft in (self, other))
        if ours != theirs and sorted(ours) == sorted(theirs):
            raise DataError(f"{file_name} has its channels in another order than the training file.")
        self.channel_names = self.channel_names or other.channel_names
        for series, label, place, id in zip(other.series, other.labels, other.places, other.ids, strict=True):
            self.add(series, label, f"{place} of {file_name}", id)

    def finish(self, name: str, interpolate: bool) -> Dataset:
        if any(self.labels) and not all(self.labels):
            raise DataError(f"There is no label for {self.places[self.labels.index('')]}, but others have one.")
        series = [_complete(x, place, interpolate) for x, place in zip(self.series, self.places, strict=True)]
        labels, ids = (np.array(texts) if any(texts) else None for texts in (self.labels, self.ids))
        return Dataset(series, labels, self.name or name, self.n_train, ids, self.channel_names)


def stack_channels(channels: list[np.ndarray], place: str) -> np.ndarray:
    lengths = sorted({len(channel) for channel in channels})
    if len(lengths) > 1:
        raise DataError(f"The channels of {place} differ in length, from {lengths[0]} to {lengths[-1]}.")
    return np.stack(channels, axis=1)


def _complete(x: np.ndarray, place: str, interpolate: bool) -> np.ndarray:
    """Cut the padding off the end of a series, and report or fill its gaps."""
    if x.size and np.isfinite(x).all():
        return np.ascontiguousarray(x)
    if np.isinf(x).any():
        raise DataError(f"There is an infinite value in {place}.")
    known = ~np.isnan(x)
    if not known.any():
        raise DataError(f"There are no values in {place}.")
    length = np.flatnonzero(known.any(axis=1))[-1] + 1
    x, known = x[:length].copy(), known[:length]
    for channel in np.flatnonzero(~known.all(axis=0)):
        there, gaps = np.flatnonzero(known[:, channel]), np.flatnonzero(~known[:, channel])
        if not there.size:
            raise DataError(f"There are no values in channel {channel + 1} of {place}.")
        if not interpolate:
            where = f"point {gaps[0] + 1}" + (f" of channel {channel + 1}" if x.shape[1] > 1 else "")
            raise ask(f"There is a gap in {place}, at {where}. Gaps can be filled.", "interpolate", [True])
        x[gaps, channel] = np.interp(gaps, there, x[there, channel])
    return x
