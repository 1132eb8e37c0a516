"""Bring new data to where a recipe brought a training set, and take no step twice."""

from dataclasses import dataclass, replace

import numpy as np

from gak.channels import Names, numbered_channels, positions_by_name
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


def repeat(
    recipe: Recipe, new: Dataset, examples: list[np.ndarray], names: Names | None
) -> Prepared:
    """Take those of the recipe's steps that the new set still lacks. No series is lost.

    examples, names: some prepared training series, and their channels' names.
    """
    new = with_named_channels(new, names)
    steps = _remaining(recipe, new, examples)
    positions = np.arange(len(new.series))
    notes = np.full(len(positions), "", object)
    spans = np.tile([0.0, 1.0], (len(positions), 1))
    if not steps:
        check_channels(new, examples[0].shape[1], names)
        return Prepared(new.series, positions, spans, notes)

    data = Dataset(new.series, channel_names=new.channel_names, recordings=positions)
    for step in steps:
        if isinstance(step, Windows):
            _note_the_short(data, step, notes)
            data, spans = _cut(data, spans, step)
        else:
            data = data.apply(step)
    check_channels(data, examples[0].shape[1], names)
    return Prepared(data.series, np.asarray(data.recordings, int), spans, notes)


def cut_to_label(recipe: Recipe, new: Dataset, windows: Windows) -> Dataset:
    """Windows of the user's choice, after the steps that the recipe takes on whole recordings."""
    for step in _after(new.recipe.steps, recipe.on_recordings):
        new = new.apply(step)
    changes = windows.changes(new, keeps_short=True)
    return replace(new, **changes, preparation=(*new.preparation, windows))


def _cut(data: Dataset, spans: np.ndarray, windows: Windows) -> tuple[Dataset, np.ndarray]:
    """The windows of every series, however short, and their spans."""
    lengths = np.array([len(x) for x in data.series])
    filled = [windows.filled(x) for x in data.series]
    owners, starts = windows.places(filled)
    shares = (starts[:, None] + [0, windows.length - 1]) / (lengths[owners, None] - 1).clip(1)
    first, last = spans[owners].T
    cut = replace(data, series=filled).apply(windows)
    return cut, first[:, None] + shares * (last - first)[:, None]


def _note_the_short(data: Dataset, windows: Windows, notes: np.ndarray) -> None:
    for owner, x in zip(np.asarray(data.recordings, int), data.series, strict=True):
        if len(x) < windows.length:
            points = f"{len(x):,} of {windows.length:,} points"
            notes[owner] = f"Shorter than a window ({points}), so the answer is a guess."


def _remaining(recipe: Recipe, new: Dataset, examples: list[np.ndarray]) -> Steps:
    """The steps that are still to take.

    Windows that have just been cut are cut once more. That changes none of the right length, and
    finds those that are too short or too long.
    """
    done = new.recipe
    if recipe.windows is None:
        just_cut = done.steps[-1:] if done.windows and not done.on_windows else ()
        return (*just_cut, *_after(done.steps, recipe.steps))
    if done.windows is None:
        if not done.steps and _look_like_windows(new.series, examples):
            return tuple(step for step in recipe.on_windows if not isinstance(step, Windows))
        return _after(done.steps, recipe.steps)

    missed = _after(done.on_recordings, recipe.on_recordings)
    if missed:
        raise DataError(
            f"The model's recordings went through {missed[0].as_code()} before they were cut, "
            "and these windows' did not. Pass the whole recordings, which the model cuts itself."
        )
    if done.on_windows and done.windows.length == recipe.windows.length:
        return _after(done.on_windows, recipe.on_windows)
    return (recipe.windows, *recipe.on_windows)


def _after(done: Steps, wanted: Steps) -> Steps:
    """The wanted steps, less as many from their beginning as `done` ends with."""
    for count in range(min(len(done), len(wanted)), 0, -1):
        if done[-count:] == wanted[:count]:
            return wanted[count:]
    return wanted


def _look_like_windows(series: list[np.ndarray], examples: list[np.ndarray]) -> bool:
    """Whether series of unknown history are windows already, by their length and their range."""
    if {len(x) for x in series} != {len(examples[0])}:
        return False
    if series[0].shape[1] != examples[0].shape[1]:
        return False
    known = np.concatenate(examples)
    margin = np.ptp(known, axis=0) / 2
    points = np.concatenate(series)
    is_within = (points >= known.min(axis=0) - margin) & (points <= known.max(axis=0) + margin)
    return bool(is_within.mean(axis=0).min() > 0.9)


def with_named_channels(new: Dataset, names: Names | None) -> Dataset:
    """The set with these channels alone and in this order, if it has them all. Else, as it is."""
    numbered = numbered_channels(new.series[0].shape[1])
    found = new.channel_names or numbered
    positions = positions_by_name(names or numbered, found)
    if positions is None or positions == list(range(len(found))):
        return new
    if new.channel_names is None and len(positions) < len(found):
        return new  # only names can say which channels to leave out
    series = [x[:, positions] for x in new.series]
    return replace(new, series=series, channel_names=tuple(found[at] for at in positions))


def check_channels(new: Dataset, count: int, names: Names | None) -> None:
    """Refuse a set that `with_named_channels` could not bring to a training set's channels."""
    found = new.series[0].shape[1]
    if found != count:
        lacking = _lacking(names, new.channel_names)
        raise ValueError(
            f"The number of channels is {found} in the new series, "
            f"but {count} in the training set.{lacking}"
        )
    if names and new.channel_names and positions_by_name(names, new.channel_names) is None:
        raise DataError(
            f"The new series have the channels {', '.join(new.channel_names)}, but the training "
            f"set has {', '.join(names)}. Give them the same names. To match them by position, "
            "pass plain arrays such as data.series, or set the option by_position to True.",
            "by_position",
            [True],
        )


def _lacking(names: Names | None, found: Names | None) -> str:
    if not (names and found):
        return ""
    lacking = [name for name in names if positions_by_name([name], found) is None]
    return f" They lack {', '.join(lacking)}." if lacking else ""
