"""Load the series that a model is to label, as its training set was loaded."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

from gak.channels import Names, numbered_channels
from gak.datasets.dataset import Dataset
from gak.datasets.describing import classes_in
from gak.datasets.errors import DataError
from gak.datasets.loading import read
from gak.datasets.recipe import Recipe
from gak.datasets.repeating import cut_to_label
from gak.datasets.windows import Extent


class Training(NamedTuple):
    """What a model knows of its training set that helps to read a new file.

    channels: their names after the recipe's steps, or as `numbered_channels` gives them.
    by_point: whether it answers for each point, and not for each series.
    """

    recipe: Recipe
    classes: Names
    channels: Names
    by_point: bool = False

    @classmethod
    def of(cls, data: Dataset) -> "Training":
        classes = classes_in(data)
        channels = data.channel_names or numbered_channels(data.series[0].shape[1])
        return cls(data.recipe, classes, channels, data.point_labels is not None)

    def options(self) -> dict[str, Any]:
        """Those of `read` for a file that is to be labelled."""
        needed = self.recipe.needed_channels
        return {
            "like": self.recipe.reading,
            "training_grid": self.recipe.grid,
            "training_channels": self.recipe.raw_channels or self.channels,
            "needed_channels": () if needed == self.recipe.raw_channels else needed,
            "classes": self.classes,
            "by_point": self.by_point,
        }


def load_like(
    training: Training,
    source: Any,
    *,
    window: int | str | None = None,
    step: int | str | None = None,
    by_position: bool = False,
    **options: Any,
) -> Dataset:
    """Read the source by the recipe, except where an option says otherwise. No series is lost.

    source: a Dataset, or anything that `load` takes.
    window, step: cut the recordings here, so that each window gets an answer of its own.
    by_position: forget the channels' names.
    """
    recipe = training.recipe
    if training.by_point and (window, step) != (None, None):
        raise DataError("Each point gets an answer here, so leave out the options window and step.")
    length = _asked_length(recipe, window, step)
    if isinstance(source, Dataset):
        if options:
            raise DataError(f"The option {next(iter(options))} applies to a file, not a Dataset.")
        new = source
    else:
        if window is not None or step is not None:
            options["window"] = "runs"
        new, _, doubts = read(source, **training.options(), **options)
        for doubt in doubts:
            warnings.warn(str(doubt), stacklevel=3)
    if by_position:
        new = replace(new, channel_names=None)
    return new if length is None else cut_to_label(recipe, new, length, step)


def _asked_length(recipe: Recipe, window: Extent | None, step: Extent | None) -> Extent | None:
    if window is None and step is not None and recipe.windows:
        return recipe.windows.duration or recipe.windows.length
    if window not in (None, "runs"):
        return window
    if step is not None:
        raise DataError("The option step needs a window of so many points, or so long.")
    return None
