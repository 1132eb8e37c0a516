"""Bring a new set's channels to those of a training set."""

from dataclasses import replace

from gak.channels import Names, numbered_channels, positions_by_name
from gak.datasets.dataset import Dataset
from gak.datasets.errors import Answer, DataError
from gak.datasets.recipe import Recipe


def with_channels_of(new: Dataset, recipe: Recipe, count: int, names: Names | None) -> Dataset:
    """The set with a training set's channels in their order, or an error that says why not.

    count, names: of the training set's channels, after its recipe.
    """
    needed = recipe.needed_channels
    if needed and not new.recipe.has_own_channels:  # the steps that change them are still to come
        new = _picked_by_order(new, recipe)
        count = len(needed)
        names = None if needed == numbered_channels(count) else needed
    new = _picked_by_name(new, names)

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
            f"set has {', '.join(names)}. Give them the same names. To match them by their order, "
            "give --by-position to a command, by_position=True to label, or plain arrays.",
            [Answer("by_position", True)],
        )
    return new


def _picked_by_order(new: Dataset, recipe: Recipe) -> Dataset:
    """The needed channels of a set that has all the raw ones, if either side lacks names."""
    raw = recipe.raw_channels or ()
    has_all = not new.raw_channels and new.series[0].shape[1] == len(raw)
    goes_by_order = new.channel_names is None or raw == numbered_channels(len(raw))
    needed = positions_by_name(recipe.needed_channels or (), raw)
    if has_all and goes_by_order and needed and raw != recipe.needed_channels:
        series = [x.take(needed, axis=1) for x in new.series]
        return replace(new, series=series, channel_names=recipe.needed_channels)
    return new


def _picked_by_name(new: Dataset, names: Names | None) -> Dataset:
    """The set with these channels alone and in this order, if it has them all. Else, as it is."""
    found = new.channel_names or numbered_channels(new.series[0].shape[1])
    positions = positions_by_name(names or numbered_channels(len(found)), found)
    if positions is None or positions == list(range(len(found))):
        return new
    if new.channel_names is None and len(positions) < len(found):
        return new  # only names can say which channels to leave out
    series = [x[:, positions] for x in new.series]
    return replace(new, series=series, channel_names=tuple(found[at] for at in positions))


def _lacking(names: Names | None, found: Names | None) -> str:
    if not (names and found):
        return ""
    lacking = [name for name in names if positions_by_name([name], found) is None]
    return f" They lack {', '.join(lacking)}." if lacking else ""
