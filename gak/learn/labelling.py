"""What a model says of each series of a set, as a table, for the app and the command line."""

import warnings
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import is_classifier, is_clusterer
from sklearn.metrics import adjusted_rand_score

from gak.datasets import Dataset
from gak.learn.clustering import WEAK_SILHOUETTE
from gak.progress import Progress


class Labelled(NamedTuple):
    table: pd.DataFrame
    warning: str  # empty unless the series are unlike the training set


def series_names(data: Dataset) -> np.ndarray:
    """Each series goes by its id in the file, or else by its position from 0."""
    return np.arange(len(data.series)) if data.ids is None else data.ids


def label(
    model: Any, new: Dataset, *, executor: Executor | None = None, progress: Progress | None = None
) -> Labelled:
    """Each series' name, prediction and typicality, with the probabilities and the runner-up if the model has them."""
    has_probabilities = hasattr(model, "predict_proba")
    found = model._compare(
        new, model._probabilities if has_probabilities else model._predictions, executor, progress
    )
    columns = {"predicted": found.outcomes, "typicality": found.typicality}
    if has_probabilities:
        ranked = np.argsort(-found.outcomes, axis=1, kind="stable")[:, :2]
        classes, odds = (
            model.classes_[ranked].T,
            np.take_along_axis(found.outcomes, ranked, axis=1).T,
        )
        columns = {"predicted": classes[0], "probability": odds[0], "runner_up": classes[1]}
        columns |= {"runner_up_probability": odds[1], "typicality": found.typicality}
        columns |= {
            f"p({name})": each for name, each in zip(model.classes_, found.outcomes.T, strict=True)
        }
    return Labelled(pd.DataFrame({"series": series_names(new)} | columns), found.warning)


def clusters(model: Any, data: Dataset) -> pd.DataFrame:
    """For the set that a clusterer was fitted to."""
    return pd.DataFrame(
        {"series": series_names(data), "cluster": model.labels_, "typicality": model.typicality_}
    )


def grounds(model: Any) -> str:
    """Why a clusterer chose its number of clusters."""
    if not len(table := model.silhouettes_):
        return "So few series make one cluster."
    best, counts = table["silhouette"].max(), table["n_clusters"]
    doubt = (
        " That is hardly more than noise gets, so the set may have no clusters."
        if best < WEAK_SILHOUETTE
        else ""
    )
    if len(table) == 1:
        return f"The series are too few for more than 2 clusters, which have a mean silhouette of {best:.2f}.{doubt}"
    return f"Of 2 to {counts.max()} clusters, {model.n_clusters_} have the best mean silhouette, {best:.2f}.{doubt}"


def verdict(model: Any, new: Dataset, predicted: Any) -> str:
    """How well the predictions match what the file says, if it says anything."""
    if is_classifier(model):
        return "" if new.labels is None else agreement(new.labels, predicted, model.classes_)
    if is_clusterer(model):
        return (
            ""
            if new.labels is None
            else f"Adjusted Rand index with the labels: {rand_index(new.labels, predicted):.2f}"
        )
    if new.targets is None:
        return ""
    ours, guessing = (
        np.sqrt(np.mean((new.targets - each) ** 2)) for each in (predicted, model._mean)
    )
    return f"RMSE: {ours:.4g} on {len(new.targets):,} series. Predicting the training mean gives {guessing:.4g}"


def rand_index(labels: np.ndarray, clusters: Any) -> float:
    with warnings.catch_warnings(
        action="ignore", category=UserWarning
    ):  # a class may be of any size
        return float(adjusted_rand_score(labels, clusters))


def known_classes(model: Any) -> tuple[str, ...]:
    return tuple(map(str, getattr(model, "classes_", ())))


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
