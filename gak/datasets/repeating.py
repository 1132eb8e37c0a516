"""Bring new data to where a recipe brought a training set, and take no step twice."""

from dataclasses import dataclass, replace

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError
from gak.datasets.recipe import Recipe, Steps
from gak.datasets.windows import Windows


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
    notes = np.full(len(positions), "", object)
    spans = np.tile([0.0, 1.0], (len(positions), 1))
    steps = _steps_to_take(recipe, new.recipe)
    if not steps:
        return Prepared(new.series, positions, spans, notes)

    data = Dataset(new.series, channel_names=new.channel_names, recordings=positions)
    for step in steps:
        if isinstance(step, Windows):
            _note_the_short(data, step, notes)
            data, spans = _cut(data, spans, step)
        else:
            data = data.apply(step)
    return Prepared(data.series, np.asarray(data.recordings, int), spans, notes)


def cut_to_label(recipe: Recipe, new: Dataset, windows: Windows) -> Dataset:
    """Windows of the user's choice, after the steps that the recipe takes on whole recordings."""
    earlier = new.recipe.windows
    if earlier and earlier.length == windows.length:
        return new
    if earlier:
        raise DataError(
            f"These series are windows of {earlier.length:,} points already. "
            "Leave out the option window, or pass the whole recordings."
        )
    for step in _not_yet_taken(recipe.on_recordings, new.recipe.steps):
        new = new.apply(step)
    changes = windows.changes(new, keeps_short=True)
    return replace(new, **changes, preparation=(*new.preparation, windows))


def _steps_to_take(wanted: Recipe, done: Recipe) -> Steps:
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
    if done.windows.length != wanted.windows.length:
        raise DataError(
            f"These are prepared windows of {done.windows.length:,} points, but the model's have "
            f"{wanted.windows.length:,}. Pass the whole recordings, which the model cuts itself."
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


def _cut(data: Dataset, spans: np.ndarray, windows: Windows) -> tuple[Dataset, np.ndarray]:
    """The windows of every series, however short, and their spans."""
    lengths = np.array([len(x) for x in data.series])
    filled = [windows.filled(x) for x in data.series]
    owners, starts = windows.places(filled)
    shares = (starts[:, None] + [0, windows.length - 1]) / (lengths[owners, None] - 1).clip(1)
    first, last = spans[owners].T
    cut = replace(data, series=filled, preparation=()).apply(windows)
    return cut, first[:, None] + shares * (last - first)[:, None]


def _note_the_short(data: Dataset, windows: Windows, notes: np.ndarray) -> None:
    for owner, x in zip(np.asarray(data.recordings, int), data.series, strict=True):
        if len(x) < windows.length:
            points = f"{len(x):,} of {windows.length:,} points"
            notes[owner] = f"Shorter than a window ({points}), so the answer is a guess."


def look_like(series: list[np.ndarray], windows: list[np.ndarray]) -> bool:
    """Whether series of unknown history have the shape and the range of some prepared windows."""
    if {x.shape for x in series} != {windows[0].shape}:
        return False
    known = np.concatenate(windows)
    margin = np.ptp(known, axis=0) / 2
    points = np.concatenate(series)
    is_within = (points >= known.min(axis=0) - margin) & (points <= known.max(axis=0) + margin)
    return bool(is_within.mean(axis=0).min() > 0.9)
