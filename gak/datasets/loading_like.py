"""Load the series that a model is to label, as its training set was loaded."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError
from gak.datasets.loading import read
from gak.datasets.recipe import Recipe
from gak.datasets.repeating import cut_to_label
from gak.datasets.windows import Extent


def load_like(
    recipe: Recipe,
    source: Any,
    classes: Sequence[str],
    *,
    window: int | str | None = None,
    step: int | str | None = None,
    by_position: bool = False,
    **options: Any,
) -> Dataset:
    """Read the source by the recipe, except where an option says otherwise. No series is lost.

    source: a Dataset, or anything that `load` takes.
    classes: those that the model knows, which help to find a column of labels.
    window, step: cut the recordings here, so that each window gets an answer of its own.
    by_position: forget the channels' names.
    """
    length = _asked_length(recipe, window, step)
    if isinstance(source, Dataset):
        if options:
            raise DataError(f"The option {next(iter(options))} applies to a file, not a Dataset.")
        new = source
    else:
        if window is not None or step is not None:
            options["window"] = "runs"
        new, _, doubts = read(source, **options_like(recipe, classes), **options)
        for doubt in doubts:
            warnings.warn(str(doubt), stacklevel=3)
    if by_position:
        new = replace(new, channel_names=None)
    return new if length is None else cut_to_label(recipe, new, length, step)


def options_like(recipe: Recipe, classes: Sequence[str]) -> dict[str, Any]:
    """The options of `read` for a file that a model with this recipe is to label."""
    return {"like": recipe.reading, "training_grid": recipe.grid, "classes": classes}


def _asked_length(recipe: Recipe, window: Extent | None, step: Extent | None) -> Extent | None:
    if window is None and step is not None and recipe.windows:
        return recipe.windows.duration or recipe.windows.length
    if window not in (None, "runs"):
        return window
    if step is not None:
        raise DataError("The option step needs a window of so many points, or so long.")
    return None
