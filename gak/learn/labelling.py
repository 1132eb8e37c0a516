"""Labelling one set by a classifier trained on another, for the app and the command line."""

import numpy as np
import pandas as pd

from gak.datasets import Dataset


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
