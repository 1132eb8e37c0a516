"""What a reader returns: series as the file has them, padding and gaps included."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gak.datasets import limits
from gak.datasets.dataset import PER_SERIES, Dataset
from gak.datasets.errors import DataError, ask
from gak.datasets.readers.cells import as_number


@dataclass
class Draft:
    series: list[np.ndarray] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # how a message names each series
    texts: list[dict[str, str]] = field(default_factory=list)  # as given to `add`; "" is none
    channel_names: tuple[str, ...] = ()
    name: str | None = None
    n_train: int | None = None
    values: int = 0

    def add(self, series: np.ndarray, place: str, **texts: str) -> None:
        """Add a series of shape (length, channels), with its entry in any of the labels, ids, targets and groups."""
        self.values += series.size
        limits.check_counts(series=len(self.series) + 1, values=self.values)
        if self.series and series.shape[1] != self.series[0].shape[1]:
            raise DataError(
                f"The number of channels is {series.shape[1]} in {place}, "
                f"but {self.series[0].shape[1]} in {self.places[0]}."
            )
        self.series.append(series)
        self.places.append(place)
        self.texts.append(texts)
        for name, text in texts.items():
            if len(text) > limits.MAX_LABEL_CHARACTERS:
                raise DataError(f"The {name[:-1]} of {place} is over {limits.MAX_LABEL_CHARACTERS} characters long.")

    def extend(self, other: "Draft", file_name: str) -> None:
        ours, theirs = ([name.casefold() for name in draft.channel_names] for draft in (self, other))
        if ours != theirs and sorted(ours) == sorted(theirs):
            raise DataError(f"{file_name} has its channels in another order than the training file.")
        self.channel_names = self.channel_names or other.channel_names
        for series, place, texts in zip(other.series, other.places, other.texts, strict=True):
            self.add(series, f"{place} of {file_name}", **texts)

    def column(self, key: str) -> list[str]:
        return [texts.get(key, "") for texts in self.texts]

    def finish(self, name: str, interpolate: bool) -> Dataset:
        if not self.series:
            raise DataError("There are no series.")
        known: dict[str, Any] = {key: entries for key in PER_SERIES if any(entries := self.column(key))}
        for key, entries in known.items():
            if key != "ids" and not all(entries):
                raise DataError(f"There is no {key[:-1]} for {self.places[entries.index('')]}, but others have one.")
        if "targets" in known:
            known["targets"] = list(map(as_number, known["targets"]))
        known |= {"name": self.name or name, "n_train": self.n_train, "channel_names": self.channel_names or None}
        with suppress(ValueError):  # most files have no gaps, and then the set's own check is the only one
            return Dataset(list(map(np.ascontiguousarray, self.series)), **known)
        series = [_complete(x, place, interpolate) for x, place in zip(self.series, self.places, strict=True)]
        return Dataset(series, **known)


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
