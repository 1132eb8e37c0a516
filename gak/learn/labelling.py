"""Labelling one set by a classifier trained on another, for the app and the command line."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gak.datasets import Dataset


def with_channels_of(known: Dataset, new: Dataset) -> Dataset:
    """The new set with its channels in the known set's order: by name where both have the same names."""
    expected, found = (data.series[0].shape[1] for data in (known, new))
    if found != expected:
        raise ValueError(f"The number of channels is {found} in the new series, but {expected} in the training set.")
    ours, theirs = ([name.casefold() for name in data._channel_names] for data in (known, new))
    if ours == theirs or len(set(ours) & set(theirs)) < expected:
        if any(name in ours and name != ours[position] for position, name in enumerate(theirs)):
            raise ValueError(
                f"The new series have the channels {', '.join(new._channel_names)}, but the training set has "
                f"{', '.join(known._channel_names)}. Give them the same names."
            )
        return new
    order = [theirs.index(name) for name in ours]
    return replace(new, series=[x[:, order] for x in new.series], _channel_names=known._channel_names)


def predictions(new: Dataset, predicted: np.ndarray) -> pd.DataFrame:
    """Each series goes by its id in the file, or else by its position from 0."""
    return pd.DataFrame({"series": range(len(predicted)) if new.ids is None else new.ids, "predicted": predicted})


def agreement(labels: np.ndarray, predicted: np.ndarray, classes: np.ndarray) -> str:
    """The accuracy in words. Labels are text, so a class that is spelt in another way can never be predicted."""
    unknown = ~np.isin(labels, classes)
    accuracy = f"Accuracy: {np.mean(predicted == labels):.1%} of {len(labels):,} series"
    if not unknown.any():
        return accuracy
    cause = f"such as {str(labels[unknown][0])!r}, that the training set lacks (it has {str(classes[0])!r}, for one)"
    if unknown.all():
        return f"No accuracy: all new series have labels, {cause}"
    return f"{accuracy}. Counted as wrong: {unknown.sum():,} with labels, {cause}"
