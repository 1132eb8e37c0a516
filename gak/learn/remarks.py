"""Sentences and tables on a fitted estimator, which the app and the command line share."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier, is_clusterer
from sklearn.metrics import adjusted_rand_score, root_mean_squared_error

from gak.datasets import Dataset, series_names
from gak.learn.heads.dividing import WEAK_SILHOUETTE
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import has_labels
from gak.learn.timeline.scoring import Score
from gak.learn.timeline.timelines import Timeline

_MOST_NAMED = 8


def cluster_table(clusterer: Any, data: Dataset) -> pd.DataFrame:
    """For the set that a clusterer was fitted to."""
    return pd.DataFrame(
        {
            "series": series_names(data),
            "cluster": clusterer.labels_,
            "typicality": clusterer.typicality_,
        }
    )


def why_so_many(clusterer: Any) -> str:
    """Why a clusterer chose its number of clusters."""
    table = clusterer.silhouettes_
    if table.empty:
        return "So few series make one cluster."
    best = table["silhouette"].max()
    if len(table) == 1:
        reason = (
            "The series are too few for more than 2 clusters, "
            f"which have a mean silhouette of {best:.2f}."
        )
    else:
        leader = table["n_clusters"][table["silhouette"].idxmax()]
        reason = (
            f"Of 2 to {table['n_clusters'].max()} clusters, "
            f"{leader} have the best mean silhouette, {best:.2f}."
        )
        if leader != clusterer.n_clusters_:
            return (
                f"{reason} But it chose {clusterer.n_clusters_}, "
                "the most that leave a clear gap between each two."
            )
    if best < WEAK_SILHOUETTE:
        return f"{reason} That is hardly more than noise gets, so the set may have no clusters."
    return reason


def what_views_miss(estimator: Any) -> str:
    """What held-out series had an automatic model leave out of every series, if anything."""
    standardiser = estimator.kernel_.kernels[0].view.standardiser
    sentences = []
    if standardiser.trend:
        trend = "straight line" if standardiser.trend == 1 else "slow curve"
        sentences.append(f"Each series first loses its best {trend}, which hid what matters.")
    count = len(standardiser.mean)
    kept = standardiser.channels
    if len(kept) < np.isfinite(standardiser.deviation).sum():
        names = estimator.model_.embedding.channel_names or range(1, count + 1)
        listed = ", ".join(str(names[at]) for at in kept[:_MOST_NAMED])
        plural = "s" if len(kept) > 1 else ""
        more = f" and {len(kept) - _MOST_NAMED} more" if len(kept) > _MOST_NAMED else ""
        sentences.append(f"It uses only the channel{plural} {listed}{more}: the rest told little.")
    return " ".join(sentences)


def verdict(estimator: Any, new: Dataset, predicted: Any) -> str:
    """How well the predictions match what the file says, if it says anything."""
    if is_classifier(estimator) or is_clusterer(estimator):
        if new.labels is None:
            return ""
        if is_classifier(estimator):
            return _accuracy_in_words(new.labels, predicted, estimator.classes_)
        return f"Adjusted Rand index with the labels: {rand_index(new.labels, predicted):.2f}"

    if new.targets is None:
        return ""
    error = root_mean_squared_error(new.targets, predicted)
    of_guessing = np.sqrt(np.mean(np.square(new.targets - estimator.model_.head.mean)))
    return (
        f"RMSE: {error:.4g} on {len(new.targets):,} series. "
        f"Predicting the training mean gives {of_guessing:.4g}"
    )


def segment_verdict(new: Dataset, timelines: list[Timeline]) -> str:
    """The same for a segmenter."""
    if not has_labels(new):
        return ""
    score = Score.of(Recording.all_of(new), [timeline.point_labels for timeline in timelines])
    return f"Points right: {score.accuracy:.1%}. F1 over segments: {score.f1:.3f}. {score.counts}"


def rand_index(labels: np.ndarray, clusters: Any) -> float:
    # It warns of classes with few series, which do no harm here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return float(adjusted_rand_score(labels, clusters))


def _accuracy_in_words(labels: np.ndarray, predicted: Any, classes: np.ndarray) -> str:
    """Labels are text, so a class that is spelt in another way can never be predicted."""
    is_right = np.asarray(predicted, str) == labels
    accuracy = f"Accuracy: {is_right.mean():.1%} of {len(labels):,} series"
    unknown = labels[~np.isin(labels, classes.astype(str))]
    if not len(unknown):
        return accuracy
    cause = (
        f"such as {str(unknown[0])!r}, that the training set lacks "
        f"(it has {str(classes[0])!r}, for one)"
    )
    if len(unknown) == len(labels):
        return f"No accuracy: all new series have labels, {cause}"
    return f"{accuracy}. Counted as wrong: {len(unknown):,} with labels, {cause}"
