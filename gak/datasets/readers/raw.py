"""What a reader returns: series as the file has them, with their padding and their gaps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gak.channels import positions_by_name
from gak.datasets import limits
from gak.datasets.dataset import PER_SERIES, Dataset
from gak.datasets.errors import DataError, ask
from gak.datasets.readers.cells import as_number
from gak.datasets.readers.stamps import Stamps
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.timing.filling import filled_by_time
from gak.datasets.timing.spacing import spacings
from gak.datasets.timing.units import SECONDS


@dataclass
class RawSet:
    """The series of a file before they are checked. `finish` makes a Dataset of them.

    series: arrays of shape (length, channels), with NaN for a missing value.
    places: how a message names each series.
    texts: each series' entry in the labels, ids, targets and groups, or "" where it has none.
    stamps, point_labels: each series' times and its points' labels, or None where it has none.
    files: each series' file, as its position among several.
    is_saved: whether `save` wrote the file, so that its texts mean what they say.
    history: those fields of a saved set that say how it was made, such as its `preparation`.
    plan: how the table was read. Of several tables, it is that of the last.
    doubts: what looked wrong while the file was read, but changes no result.
    notes: as a `Reading` has them.
    """

    series: list[np.ndarray] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    texts: dict[str, list[str]] = field(default_factory=lambda: {key: [] for key in PER_SERIES})
    stamps: list[Stamps | None] = field(default_factory=list)
    point_labels: list[np.ndarray | None] = field(default_factory=list)
    files: list[int] = field(default_factory=list)
    channel_names: tuple[str, ...] = ()
    name: str | None = None
    n_train: int | None = None
    is_saved: bool = False
    history: dict[str, Any] = field(default_factory=dict)
    n_values: int = 0
    plan: Plan | None = None
    doubts: list[DataError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, series: np.ndarray, place: str, **texts: str) -> None:
        """Add a series of shape (length, channels), with its entry in any of the texts."""
        self.add_all([series], [place], None, None, **{key: [text] for key, text in texts.items()})

    def add_all(
        self,
        series: list[np.ndarray],
        places: list[str],
        stamps: Sequence[Stamps | None] | None = None,
        point_labels: Sequence[np.ndarray | None] | None = None,
        /,
        **texts: list[str],
    ) -> None:
        """Add series of shape (length, channels) that agree in their channels."""
        self.n_values += sum(x.size for x in series)
        limits.check_counts(series=len(self.series) + len(series), values=self.n_values)
        if self.series and series[0].shape[1] != self.series[0].shape[1]:
            raise DataError(
                f"The number of channels is {series[0].shape[1]} in {places[0]}, "
                f"but {self.series[0].shape[1]} in {self.places[0]}."
            )
        for key, entries in texts.items():
            _check_lengths(key, entries, places)
        self.series += series
        self.places += places
        self.stamps += stamps or [None] * len(series)
        self.point_labels += point_labels or [None] * len(series)
        for key, known in self.texts.items():
            known += texts.get(key) or [""] * len(series)

    def within(self, file_name: str) -> "RawSet":
        """The same, with the file's name in each series' place."""
        return replace(self, places=[f"{place} of {file_name}" for place in self.places])

    def extend(self, other: "RawSet", file_name: str) -> None:
        """Add the series of another file. Channels that have names are matched by them."""
        if not other.series:
            raise DataError(f"There are no series in {file_name}.")
        series = other.series
        if self.channel_names and other.channel_names:
            order = positions_by_name(self.channel_names, other.channel_names)
            if order is None or len(order) < len(other.channel_names):
                raise DataError(
                    f"{file_name} has the channels {', '.join(other.channel_names)}, "
                    f"but earlier files have {', '.join(self.channel_names)}. "
                    "Give them the same names, or take the file out."
                )
            series = series if order == sorted(order) else [x[:, order] for x in series]
        self.channel_names = self.channel_names or other.channel_names
        self.is_saved = other.is_saved
        self._take_history(other, file_name)
        self.plan = other.plan or self.plan
        self.doubts += other.doubts
        self.notes += other.notes
        self.files += other.files
        self.add_all(series, other.places, other.stamps, other.point_labels, **other.texts)

    def _take_history(self, other: "RawSet", file_name: str) -> None:
        """Saved sets make one set only if they went through the same steps."""
        steps = other.history.get("preparation", ())
        if self.series and steps != self.history.get("preparation", ()):
            raise DataError(f"{file_name} was prepared in another way than the files before it.")
        kept = ("preparation", "raw_channels", "grid") if steps else ()
        self.history = {name: other.history.get(name) for name in kept}

    def keep_channels(self, names: Sequence[str]) -> None:
        """Leave out all others, if there are some of these and none is missing."""
        positions = sorted(positions_by_name(names, self.channel_names or ()) or ())
        if positions and not self.is_saved:
            self.series = [x[:, positions] for x in self.series]
            self.channel_names = tuple(self.channel_names[at] for at in positions)

    def select(self, positions: list[int]) -> "RawSet":
        return replace(
            self,
            series=[self.series[at] for at in positions],
            places=[self.places[at] for at in positions],
            files=[self.files[at] for at in positions] if self.files else [],
            stamps=[self.stamps[at] for at in positions],
            point_labels=[self.point_labels[at] for at in positions],
            texts={key: [entries[at] for at in positions] for key, entries in self.texts.items()},
        )

    def finish(self, name: str, interpolate: bool, **known: Any) -> Dataset:
        """Check the series, and make a Dataset of them with any further fields in `known`."""
        if not self.series:
            raise DataError("There are no series.")
        points = self._per_point()
        known |= self._per_series() | self.history
        known["clock"] = self._clock()
        known["name"] = self.name or name
        known["n_train"] = self.n_train
        known["channel_names"] = self.channel_names or None
        # Most files have no gaps, and then the set's own check is the only one.
        with suppress(ValueError):
            return Dataset([np.ascontiguousarray(x) for x in self.series], **known, **points)

        series = [
            _unpadded(*each, interpolate) for each in zip(self.series, self.places, strict=True)
        ]
        series = _filled(series, points.get("times"), known["clock"])
        kept = self._known_points(series)
        for at, x in enumerate(series):
            if kept[at][0]:  # times count from the first point, so it must stay
                x[0] = x[kept[at][0]]
                kept[at] = np.r_[0, kept[at]]
        for key, arrays in points.items():
            known[key] = [each[positions] for each, positions in zip(arrays, kept, strict=True)]
        return Dataset([x[positions] for x, positions in zip(series, kept, strict=True)], **known)

    def _known_points(self, series: list[np.ndarray]) -> list[np.ndarray]:
        """For each series, the positions of the points that lie in no long gap of its values."""
        kept = [np.flatnonzero(~np.isnan(x).any(axis=1)) for x in series]
        for x, positions, place in zip(series, kept, self.places, strict=True):
            if not len(positions):
                raise DataError(f"There is no time at which all channels of {place} have values.")
            if len(positions) < len(x):
                cause = (
                    f"Values are missing for too long to be filled, so {len(x) - len(positions):,} "
                    f"points of {place} were left out."
                )
                self.doubts.append(DataError(cause))
        return kept

    def _clock(self) -> str:
        clocks = {each.clock for each in self.stamps if each}
        return clocks.pop() if len(clocks) == 1 else SECONDS

    def _per_point(self) -> dict[str, Any]:
        """Those of the times, zones and points' labels that the file has."""
        known: dict[str, Any] = {}
        stamps = [each for each in self.stamps if each]
        if stamps:
            known["times"] = [each.times for each in stamps]
        if any(each.utc_offsets is not None for each in stamps):
            known["utc_offsets"] = [
                np.zeros(len(each.times)) if each.utc_offsets is None else each.utc_offsets
                for each in stamps
            ]
        if self._has_point_labels():
            described = zip(self.series, self.point_labels, self.texts["labels"], strict=True)
            known["point_labels"] = [
                np.full(len(x), label) if own is None else own for x, own, label in described
            ]
        return known

    def _has_point_labels(self) -> bool:
        return any(each is not None for each in self.point_labels)

    def _per_series(self) -> dict[str, Any]:
        """Those of the labels, ids, targets and groups that the file has."""
        known: dict[str, Any] = {key: texts for key, texts in self.texts.items() if any(texts)}
        if self._has_point_labels() and not all(self.texts["labels"]):
            known.pop("labels", None)  # those are on their points
        for key, entries in known.items():
            if key != "ids" and not all(entries):
                role = key.removesuffix("s")
                place = self.places[entries.index("")]
                cause = f"There is no {role} for {place}, but others have one."
                raise ask(f"{cause} Fill it in, or do without.", role, [False])
        if "targets" in known:
            known["targets"] = _as_targets(known["targets"], self.places)
        return known


def stack_channels(channels: list[np.ndarray], place: str) -> np.ndarray:
    """Join channels of shape (length,) into a series of shape (length, channels)."""
    lengths = sorted({len(channel) for channel in channels})
    if len(lengths) > 1:
        raise DataError(
            f"The channels of {place} differ in length, from {lengths[0]} to {lengths[-1]}."
        )
    return np.stack(channels, axis=1)


def _check_lengths(key: str, entries: list[str], places: list[str]) -> None:
    longest = max(entries, key=len, default="")
    limit = limits.MAX_LABEL_CHARACTERS
    if len(longest) > limit:
        place = places[entries.index(longest)]
        raise DataError(f"The {key.removesuffix('s')} of {place} is over {limit} characters long.")


def _as_targets(texts: list[str], places: list[str]) -> np.ndarray:
    targets = np.array([as_number(text) for text in texts], float)
    is_bad = ~np.isfinite(targets)
    if is_bad.any():
        at = is_bad.argmax()
        raise DataError(f"The target of {places[at]} is {texts[at]!r}, which is not a number.")
    return targets


def _unpadded(x: np.ndarray, place: str, may_have_gaps: bool) -> np.ndarray:
    """A series of shape (length, channels) without its padding, once its gaps are allowed."""
    if np.isinf(x).any():
        raise DataError(f"There is an infinite value in {place}.")
    is_known = ~np.isnan(x)
    if not is_known.any():
        raise DataError(f"There are no values in {place}.")
    length = np.flatnonzero(is_known.any(axis=1))[-1] + 1
    for channel in np.flatnonzero(~is_known[:length].all(axis=0)):
        if not is_known[:, channel].any():
            raise DataError(f"There are no values in channel {channel + 1} of {place}.")
        if not may_have_gaps:
            point = f"point {is_known[:, channel].argmin() + 1}"
            if x.shape[1] > 1:
                point += f" of channel {channel + 1}"
            cause = f"There is a gap in {place}, at {point}. Gaps can be filled."
            raise ask(cause, "interpolate", [True])
    return x[:length]


def _filled(
    series: list[np.ndarray], times: list[np.ndarray] | None, clock: str
) -> list[np.ndarray]:
    """Copies with their gaps filled: by time, which leaves NaN in a long one, or else by row."""
    usual = [] if times is None else spacings(times, clock)
    filled = [x.copy() for x in series]
    for at, x in enumerate(filled):
        for values in x.T:
            is_missing = np.isnan(values)
            if is_missing.any() and times is not None:
                values[:] = filled_by_time(values, times[at][: len(x)], usual[at], clock)
            elif is_missing.any():
                rows = np.arange(len(x))
                values[:] = np.interp(rows, rows[~is_missing], values[~is_missing])
    return filled
