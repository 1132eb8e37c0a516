"""A set of time series, and what can be done to one."""

import warnings
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from dataclasses import field as dataclass_field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gak import migrations
from gak.channels import names_in_frames, numbered_channels
from gak.checks import check_positive
from gak.datasets import limits
from gak.datasets.describing import describe, originals
from gak.datasets.entries import as_numbers, as_texts, matched_by_id
from gak.datasets.errors import DataError
from gak.datasets.history import remember_steps
from gak.datasets.origin import Origin
from gak.datasets.points import PER_POINT, checked_points
from gak.datasets.reading import Reading
from gak.datasets.recipe import Recipe
from gak.datasets.sampling import sample_indices
from gak.datasets.saving import to_bytes
from gak.datasets.selecting import Channels, SelectedChannels
from gak.datasets.sounds import MFCC
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.spacing import has_rate, usual_rate
from gak.datasets.timing.units import CLOCKS, SECONDS
from gak.datasets.windows import Extent, Windows
from gak.datasets.writing import write_whole
from gak.series import as_collection, given_collection
from gak.step import Step, checked_step
from gak.views import Averaged, Resampled, ZNormalised

PER_SERIES = ("labels", "ids", "targets", "groups")  # what any file may say of a series
PER_WINDOW = ("recordings", "starts")
_MOST_THINNING_UNFILTERED = 4


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Time series of any lengths, and what is known of them. What is not known is None.

    series: a list of series or an array, as kernels take. Each is kept as (length, channels).
    labels, ids, groups: a text for each series: its class, its name, and what it shares with
        others, such as a subject.
    n_train: how many series, from the first, are the source's training split.
    targets: a number for each series.
    channel_names: a text for each channel. Series that are DataFrames bring their own.
    times: for each series, its points' times, (length,). They never fall.
    clock: what the times are: "seconds", "dates" (seconds since 1970), or "numbers" in any unit.
    utc_offsets: for each series of dates, the seconds that its wall clock is ahead, (length,).
    point_labels: for each series, a text for each point, where labels change within a recording.
    reading, grid, preparation, raw_channels: the parts of `recipe`.
    recordings, starts: for each window, the id of its recording, and its first point there.
    """

    series: list[np.ndarray]
    labels: np.ndarray | None = None
    name: str = "data"
    n_train: int | None = None
    ids: np.ndarray | None = None
    _: KW_ONLY
    targets: np.ndarray | None = None
    groups: np.ndarray | None = None
    channel_names: tuple[str, ...] | None = None
    reading: Reading | None = None
    preparation: tuple[Step, ...] = ()
    raw_channels: tuple[str, ...] | None = None
    recordings: np.ndarray | None = None
    starts: np.ndarray | None = None
    times: list[np.ndarray] | None = None
    clock: str = SECONDS
    utc_offsets: list[np.ndarray] | None = None
    point_labels: list[np.ndarray] | None = None
    grid: Grid | None = None
    origin: Origin | None = dataclass_field(default=None, init=False)  # no changed copy has one

    def __post_init__(self) -> None:
        is_block = getattr(self.series, "ndim", None) == 3  # which may have its channels first
        series = (
            given_collection(self.series) if is_block else as_collection(self.series, "the set")
        )
        steps = tuple(map(checked_step, self.preparation))
        remember_steps(series, steps)
        vars(self).update(
            self._checked_entries(len(series)) | self._checked_points(series),
            series=series,
            preparation=steps,
            channel_names=self._checked_channel_names(series[0].shape[1]),
            n_train=self._checked_split(len(series)),
        )

    def _checked_entries(self, count: int) -> dict[str, np.ndarray]:
        ids = None if self.ids is None else as_texts("ids", self.ids, count)
        checked = {}
        for field, given in self.entries().items():
            values = given if field == "ids" else matched_by_id(field, given, ids)
            if field == "targets":
                checked[field] = as_numbers(field, values, count).astype(float)
            elif field == "starts":
                checked[field] = as_numbers(field, values, count).astype(int)
            else:
                checked[field] = as_texts(field, values, count)
        return checked

    def _checked_points(self, series: list[np.ndarray]) -> dict[str, Any]:
        if self.clock not in CLOCKS:
            raise DataError(f"clock is {self.clock!r}, and not one of {', '.join(CLOCKS)}.")
        points = self.points()
        only_count = self.times and self.grid and self.grid.only_counts
        if only_count and list(map(len, points["times"])) != list(map(len, series)):
            points["times"] = [np.arange(len(x)) for x in series]  # `replace` gave other series
        return {field: checked_points(field, each, series) for field, each in points.items()}

    def _checked_channel_names(self, count: int) -> tuple[str, ...] | None:
        names = names_in_frames(self.series) if self.channel_names is None else self.channel_names
        return None if names is None else tuple(as_texts("channel_names", names, count).tolist())

    def _checked_split(self, count: int) -> int | None:
        if self.n_train is None:
            return None
        if self.n_train not in range(1, count):
            raise DataError(
                f"n_train is {self.n_train!r}, which does not split {count} series in two."
            )
        return int(self.n_train)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(migrations.dataset_state(state))
        remember_steps(self.series, self.preparation)

    def __repr__(self) -> str:
        facts = "; ".join(f"{fact} {value}" for fact, value in describe(self).items())
        return "\n".join([f"<Dataset {self.name!r}: {facts}>", *self.notes])

    @property
    def recipe(self) -> Recipe:
        """How the set was made. A model that is fitted to the set repeats it on new data."""
        return Recipe(self.reading, self.preparation, self.raw_channels, self.grid)

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence on each thing that reading left out, or read otherwise than it was written."""
        return self.reading.notes if self.reading else ()

    @cached_property
    def rate(self) -> float | None:
        """The usual points per unit of time, or None."""
        return None if self.times is None else usual_rate(self.times, self.clock)

    @cached_property
    def pending_grid(self) -> Grid | None:
        """The grid that `evened` would bring the set to, or None if it would do nothing."""
        if self.grid or self.preparation or self.times is None or not has_rate(self.times):
            return None
        assert self.rate
        return Grid(self.rate, self.clock)

    def local_times(self, position: int, within: slice = slice(None)) -> np.ndarray:
        """A series' times by its wall clock, (length,)."""
        assert self.times is not None
        times = self.times[position][within]
        return times if self.utc_offsets is None else times + self.utc_offsets[position][within]

    def beginning(self, position: int) -> float:
        """The time at which a series' recording began. A sound's first frame may come later."""
        assert self.times is not None
        is_trimmed = any(step.trims for step in self.preparation)
        return 0.0 if is_trimmed else self.times[position][0]

    def entries(self) -> dict[str, np.ndarray]:
        """Those fields with an entry for each series that are known."""
        fields = {field: getattr(self, field) for field in (*PER_SERIES, *PER_WINDOW)}
        return {field: values for field, values in fields.items() if values is not None}

    def points(self) -> dict[str, list[np.ndarray]]:
        """Those fields with an entry for each point that are known."""
        fields = {field: getattr(self, field) for field in PER_POINT}
        return {field: values for field, values in fields.items() if values is not None}

    def points_at(self, owners: Iterable[int], indices: Iterable[Any]) -> dict[str, Any]:
        """The same for new series, each of which is an index or a slice of its owner's points."""
        parts = list(zip(owners, indices, strict=True))
        return {
            field: [arrays[owner][index] for owner, index in parts]
            for field, arrays in self.points().items()
        }

    def save(self, path: str | Path) -> None:
        """Write the set as a ragged .npz, or as a long .csv without its name and split."""
        write_whole(path, to_bytes(self, Path(path).suffix))

    def apply(self, step: Step) -> "Dataset":
        """Take a step, such as one of `gak.views`, and add it to the recipe."""
        data = self.evened()
        changes = checked_step(step).changes(data)
        before = data.channel_names or numbered_channels(data.series[0].shape[1])
        names = changes.get("channel_names", data.channel_names)
        if (names or numbered_channels(changes["series"][0].shape[1])) != before:
            changes["raw_channels"] = data.raw_channels or before
        return replace(data, **changes, preparation=(*data.preparation, step))

    def evened(self) -> "Dataset":
        """The set at its usual rate. `load`, the first step and every model see to this."""
        return self.at_rate(self.pending_grid.rate) if self.pending_grid else self

    def at_rate(self, rate: float) -> "Dataset":
        """Bring every series to so many evenly spaced points per unit of time, before any step."""
        check_positive("rate", rate)
        if self.times is None:
            raise DataError("The set has no times. Load it with the option rate, to give it some.")
        if self.preparation:
            raise DataError(f"Call at_rate before {self.preparation[0].as_code()}.")
        return replace(self, **Grid(float(rate), self.clock).changes(self))

    def z_normalise(self) -> "Dataset":
        """Give each channel of each series mean 0 and variance 1. A constant channel becomes 0."""
        return self.apply(ZNormalised())

    def mfcc(self) -> "Dataset":
        """Turn samples of sound, with times, into MFCC frames. `load` does so for sound files."""
        return self if MFCC() in self.preparation else self.apply(MFCC())

    def resample(self, length: int) -> "Dataset":
        """Bring every series to `length` evenly spaced points by linear interpolation.

        If that would keep less than a quarter of some series' points, they are averaged.
        """
        step = Resampled(length)
        if max(map(len, self.series)) > _MOST_THINNING_UNFILTERED * step.length:
            step = Averaged(length)
        limits.check_counts(values=step.length * len(self.series) * self.series[0].shape[1])
        return self.apply(step)

    def windows(self, length: Extent, *, step: Extent | None = None) -> "Dataset":
        """Cut each series into windows that start `step` apart: points, or durations such as "2s".

        By default they do not overlap, and a shorter rest is left out. None crosses a long gap or
        a change of label. They keep their series' label and target. They keep its group if the
        set has several, and else they form one.
        """
        data = self.evened()
        cut = Windows.of(data, length, step)
        windows = data.apply(cut)
        loss = cut.loss(data)
        if loss:
            warnings.warn(loss, stacklevel=2)
        return windows

    def select_channels(self, names: Channels) -> "Dataset":
        """Keep only these channels, given by name or by position from 0, in this order."""
        present = self.channel_names or numbered_channels(self.series[0].shape[1])
        return self.apply(SelectedChannels.of(present, names))

    def sample(self, n: int, *, seed: int = 0) -> "Dataset":
        """Keep `n` series in their order, with the classes and the split in proportion."""
        return self.select(sample_indices(self, n, seed))

    def deduplicate(self) -> "Dataset":
        """Drop each series that repeats an earlier one exactly."""
        return self.select(np.unique(originals(self.series)))

    def select(self, positions: Any) -> "Dataset":
        """Keep the series that a list of positions, a mask or a slice picks.

        The split stays if the training series still come first.
        """
        everything = np.arange(len(self.series))
        if isinstance(positions, tuple):
            positions = list(positions)
        try:
            kept = np.atleast_1d(everything[positions])
        except IndexError as error:
            raise ValueError(
                f"These are not positions among {len(everything)} series ({error})."
            ) from None
        if np.array_equal(kept, everything):
            return self

        is_training = kept < (self.n_train or 0)
        n_train = int(is_training.sum())
        is_still_split = 0 < n_train < len(kept) and is_training[:n_train].all()
        entries: dict[str, Any] = {field: values[kept] for field, values in self.entries().items()}
        entries |= {field: [each[at] for at in kept] for field, each in self.points().items()}
        series = [self.series[at] for at in kept]
        return replace(self, series=series, n_train=n_train if is_still_split else None, **entries)
