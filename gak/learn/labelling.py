"""Labelling one set by a classifier trained on another, for the app and the command line."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.datasets import Dataset
from gak.progress import Progress


class Labelled(NamedTuple):
    table: pd.DataFrame
    warning: str  # empty unless the series are unlike the training set


def series_names(data: Dataset) -> np.ndarray:
    """Each series goes by its id in the file, or else by its position from 0."""
    return np.arange(len(data.series)) if data.ids is None else data.ids


def label(model: Any, new: Dataset, *, progress: Progress | None = None) -> Labelled:
    """Each series' name, class and typicality, with the probabilities and the runner-up if the model has them."""
    has_probabilities = hasattr(model, "predict_proba")
    found = model._compare(new, model._probabilities if has_probabilities else model._predictions, None, progress)
    columns = {"predicted": found.outcomes, "typicality": found.typicality}
    if has_probabilities:
        ranked = np.argsort(-found.outcomes, axis=1, kind="stable")[:, :2]
        classes, odds = model.classes_[ranked].T, np.take_along_axis(found.outcomes, ranked, axis=1).T
        columns = {"predicted": classes[0], "probability": odds[0], "runner_up": classes[1]}
        columns |= {"runner_up_probability": odds[1], "typicality": found.typicality}
        columns |= {f"p({name})": each for name, each in zip(model.classes_, found.outcomes.T, strict=True)}
    return Labelled(pd.DataFrame({"series": series_names(new)} | columns), found.warning)


def agreement(labels: np.ndarray, predicted: Any, classes: np.ndarray) -> str:
    """The accuracy in words. Labels are text, so a class that is spelt in another way can never be predicted."""
    predicted, classes = np.asarray(predicted, str), classes.astype(str)
    unknown = ~np.isin(labels, classes)
    accuracy = f"Accuracy: {np.mean(predicted == labels):.1%} of {len(labels):,} series"
    if not unknown.any():
        return accuracy
    cause = f"such as {str(labels[unknown][0])!r}, that the training set lacks (it has {str(classes[0])!r}, for one)"
    if unknown.all():
        return f"No accuracy: all new series have labels, {cause}"
    return f"{accuracy}. Counted as wrong: {unknown.sum():,} with labels, {cause}"
