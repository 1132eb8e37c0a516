"""Bring new data to where a recipe brought a training set, and take no step twice."""

from dataclasses import dataclass, replace

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError
from gak.datasets.recipe import Recipe, Steps
from gak.datasets.segments import cut, segments_of
from gak.datasets.timing.comparing import check_comparable
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.units import NUMBERS, SECONDS
from gak.datasets.windows import Extent, Windows

_MUCH_SLOWER = 3  # times, at which a recording lacks much of what a model has learnt from
_NEARLY_WHOLE = 0.95  # of a window, as a day of 23 hours is


@dataclass(frozen=True)
class Prepared:
    """New data after a recipe. Each series that was given has become one or more, in order."""

    series: list[np.ndarray]
    owners: np.ndarray  # for each of those, the position of the series that it came from
    spans: np.ndarray  # and its first and last point, as shares of that series: (series, 2)
    notes: np.ndarray  # for each series that was given, "" or what its answer should be read with


def repeat(recipe: Recipe, new: Dataset) -> Prepared:
    """Take those of the recipe's steps that the new set still lacks. No series is lost."""
    positions = np.arange(len(new.series))
    notes = np.full(len(positions), note_on_rate(recipe, new), object)
    spans = np.tile([0.0, 1.0], (len(positions), 1))
    new = at_rate_of(recipe, new)
    steps = steps_to_take(recipe, new.recipe)
    if not steps:
        return Prepared(new.series, positions, spans, notes)

    data = Dataset(
        new.series,
        channel_names=new.channel_names,
        recordings=positions,
        times=new.times,
        utc_offsets=new.utc_offsets,
        clock=new.clock,
        grid=new.grid,
    )
    for step in steps:
        if isinstance(step, Windows):
            data, spans = _cut(data, spans, step, notes)
        else:
            data = data.apply(step)
    return Prepared(data.series, np.asarray(data.recordings, int), spans, notes)


def at_rate_of(recipe: Recipe, new: Dataset) -> Dataset:
    """The set on the recipe's grid. Series without times are taken to be at its rate."""
    grid = grid_for(recipe, new)
    return replace(new, **grid.changes(new)) if grid else new


def grid_for(recipe: Recipe, new: Dataset) -> Grid | None:
    """The grid that `at_rate_of` must still bring the set to, if any."""
    if recipe.grid is None or new.rate is None:
        return new.pending_grid
    is_stretched = new.preparation and not (new.grid and new.grid.fits(new.rate))
    if is_stretched:  # such as by `resample`, so that its rate has ceased to matter
        return None
    check_comparable(Grid(new.rate, new.clock), recipe.grid)
    grid = replace(recipe.grid, clock=new.clock)
    return None if new.grid == grid else grid


def note_on_rate(recipe: Recipe, new: Dataset) -> str:
    own = new.grid or (new.rate and Grid(new.rate, new.clock))
    if not (recipe.grid and own and own.rate * _MUCH_SLOWER < recipe.grid.rate):
        return ""
    return f"Recorded with {own}, and the training set with {recipe.grid}, so it lacks detail."


def cut_to_label(recipe: Recipe, new: Dataset, length: Extent, step: Extent | None) -> Dataset:
    """Windows of the user's choice, after the steps that the recipe takes on whole recordings."""
    earlier = new.recipe.windows
    if earlier and earlier.is_as_long_as(Windows.of(new, length)):
        return new
    if earlier:
        raise DataError(
            f"These series are windows of {earlier.in_words} already. "
            "Leave out the option window, or pass the whole recordings."
        )
    if new.times is None and recipe.grid and isinstance(length, str):
        times = [np.arange(len(x)) / recipe.grid.rate for x in new.series]
        clock = NUMBERS if recipe.grid.clock == NUMBERS else SECONDS
        new = replace(new, times=times, clock=clock)
    new = at_rate_of(recipe, new)
    wanted = recipe.on_needed_channels().on_recordings
    for each in _not_yet_taken(wanted, new.recipe.on_needed_channels().steps):
        new = new.apply(each)
    windows = Windows.of(new, length, step)
    changes = cut(new, windows.cuts(new, keeps_short=True))
    return replace(new, **changes, preparation=(*new.preparation, windows))


def steps_to_take(wanted: Recipe, done: Recipe) -> Steps:
    """For a set whose channels have been matched."""
    wanted = wanted.on_needed_channels()
    done = done.on_needed_channels()
    if done.windows is None:
        return _not_yet_taken(wanted.steps, done.steps)

    # Windows that have just been cut are cut once more. That changes none of the right length,
    # and finds those that are too short or too long.
    is_just_cut = not done.on_windows
    if wanted.windows is None:
        again = (done.windows,) if is_just_cut else ()
        return (*again, *_not_yet_taken(wanted.steps, done.steps))

    missed = _not_yet_taken(wanted.on_recordings, done.on_recordings)
    if missed:
        raise DataError(
            f"The model's recordings went through {missed[0].as_code()} before they were cut, "
            "and these windows' did not. Pass the whole recordings, which the model cuts itself."
        )
    if is_just_cut:
        return (wanted.windows, *wanted.on_windows)
    if not done.windows.is_as_long_as(wanted.windows):
        raise DataError(
            f"These are prepared windows of {done.windows.in_words}, but the model's have "
            f"{wanted.windows.in_words}. Pass the whole recordings, which the model cuts itself."
        )
    return _not_yet_taken(wanted.on_windows, done.on_windows)


def _not_yet_taken(wanted: Steps, done: Steps) -> Steps:
    """The wanted steps, less as many from their beginning as `done` ends with.

    If A, B, C is wanted, and Z, A, B is done, that leaves C.
    """
    for count in range(min(len(done), len(wanted)), 0, -1):
        if done[-count:] == wanted[:count]:
            return wanted[count:]
    return wanted


def _cut(
    data: Dataset, spans: np.ndarray, windows: Windows, notes: np.ndarray
) -> tuple[Dataset, np.ndarray]:
    """The windows of every series, however short, and their spans. The short ones get a note."""
    cuts = windows.cuts(data, keeps_short=True)
    fields = cut(data, cuts)
    fitting, _ = windows.places(data, segments_of(data))
    for at in np.flatnonzero(~np.isin(cuts.owners, fitting.owners)):
        x = fields["series"][at]
        fields["series"][at] = windows.filled(x)
        fields["times"] = fields["utc_offsets"] = None  # mirrored points have none
        if len(x) < _NEARLY_WHOLE * windows.length:
            points = f"{len(x):,} of {windows.length:,} points"
            note = f"Shorter than a window ({points}), so the answer is a guess."
            notes[int(fields["recordings"][at])] = note

    lengths = np.array([len(x) for x in data.series])
    ends = np.column_stack([cuts.starts, cuts.starts + [len(x) - 1 for x in fields["series"]]])
    shares = ends / (lengths[cuts.owners, None] - 1).clip(1)
    first, last = spans[cuts.owners].T
    pieces = replace(data, **fields, preparation=(windows,))
    return pieces, first[:, None] + shares * (last - first)[:, None]


def look_like(series: list[np.ndarray], windows: list[np.ndarray]) -> bool:
    """Whether series of unknown history have the shape and the range of some prepared windows."""
    if {x.shape for x in series} != {windows[0].shape}:
        return False
    known = np.concatenate(windows)
    margin = np.ptp(known, axis=0) / 2
    points = np.concatenate(series)
    is_within = (points >= known.min(axis=0) - margin) & (points <= known.max(axis=0) + margin)
    return bool(is_within.mean(axis=0).min() > 0.9)
