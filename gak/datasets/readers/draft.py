"""What a reader returns: series as the file has them, padding and gaps included."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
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
    texts: dict[str, list[str]] = field(
        default_factory=lambda: {key: [] for key in PER_SERIES}
    )  # "" is none
    lines: list[int] = field(default_factory=list)  # each series' own, in a wide table
    channel_names: tuple[str, ...] = ()
    name: str | None = None
    n_train: int | None = None
    is_saved: bool = False  # by `save`, so that its texts mean what they say
    values: int = 0

    def add(self, series: np.ndarray, place: str, **texts: str) -> None:
        """Add a series of shape (length, channels), with its entry in any of the labels, ids, targets and groups."""
        self.add_all([series], [place], **{key: [text] for key, text in texts.items()})

    def add_all(self, series: list[np.ndarray], places: list[str], **texts: list[str]) -> None:
        """The same for series that agree in their channels."""
        self.values += sum(x.size for x in series)
        limits.check_counts(series=len(self.series) + len(series), values=self.values)
        if self.series and series[0].shape[1] != self.series[0].shape[1]:
            raise DataError(
                f"The number of channels is {series[0].shape[1]} in {places[0]}, "
                f"but {self.series[0].shape[1]} in {self.places[0]}."
            )
        self.series += series
        self.places += places
        for key, known in self.texts.items():
            known += (entries := texts.get(key) or [""] * len(series))
            if (
                key in texts
                and len(longest := max(entries, key=len, default="")) > limits.MAX_LABEL_CHARACTERS
            ):
                place = places[entries.index(longest)]
                raise DataError(
                    f"The {key[:-1]} of {place} is over {limits.MAX_LABEL_CHARACTERS} characters long."
                )

    def extend(self, other: "Draft", file_name: str) -> None:
        """Channels that have the same names are matched by them."""
        if not other.series:
            raise DataError(f"There are no series in {file_name}.")
        series, (ours, theirs) = (
            other.series,
            ([n.casefold() for n in each.channel_names] for each in (self, other)),
        )
        if ours != theirs and sorted(set(ours)) == sorted(theirs):
            series = [x[:, list(map(theirs.index, ours))] for x in series]
        self.channel_names, self.is_saved = (
            self.channel_names or other.channel_names,
            other.is_saved,
        )
        self.add_all(series, [f"{place} of {file_name}" for place in other.places], **other.texts)

    def select(self, positions: list[int]) -> "Draft":
        series, places = (
            [self.series[at] for at in positions],
            [self.places[at] for at in positions],
        )
        texts = {key: [entries[at] for at in positions] for key, entries in self.texts.items()}
        return replace(self, series=series, places=places, texts=texts)

    def finish(self, name: str, interpolate: bool) -> Dataset:
        if not self.series:
            raise DataError("There are no series.")
        known: dict[str, Any] = {
            key: entries for key, entries in self.texts.items() if any(entries)
        }
        for key, entries in known.items():
            if key != "ids" and not all(entries):
                cause = f"There is no {key[:-1]} for {self.places[entries.index('')]}, but others have one."
                raise ask(f"{cause} Fill it in, or do without.", key[:-1], [False])
        if "targets" in known:
            texts, known["targets"] = (
                known["targets"],
                np.array(list(map(as_number, known["targets"])), float),
            )
            for at in np.flatnonzero(~np.isfinite(known["targets"]))[:1]:
                raise DataError(
                    f"The target of {self.places[at]} is {texts[at]!r}, which is not a number."
                )
        known |= {
            "name": self.name or name,
            "n_train": self.n_train,
            "channel_names": self.channel_names or None,
        }
        with suppress(
            ValueError
        ):  # most files have no gaps, and then the set's own check is the only one
            return Dataset(list(map(np.ascontiguousarray, self.series)), **known)
        series = [
            _complete(x, place, interpolate)
            for x, place in zip(self.series, self.places, strict=True)
        ]
        return Dataset(series, **known)


def stack_channels(channels: list[np.ndarray], place: str) -> np.ndarray:
    lengths = sorted({len(channel) for channel in channels})
    if len(lengths) > 1:
        raise DataError(
            f"The channels of {place} differ in length, from {lengths[0]} to {lengths[-1]}."
        )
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
            where = f"point {gaps[0] + 1}" + (
                f" of channel {channel + 1}" if x.shape[1] > 1 else ""
            )
            raise ask(
                f"There is a gap in {place}, at {where}. Gaps can be filled.", "interpolate", [True]
            )
        x[gaps, channel] = np.interp(gaps, there, x[there, channel])
    return x
