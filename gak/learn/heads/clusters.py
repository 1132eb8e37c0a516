"""The automatic clusterer's head."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gak.context import part
from gak.datasets import Dataset
from gak.engine.tasks import interruptibly
from gak.learn.embedding.automatic import Landmarks, fit_embedding
from gak.learn.embedding.views import VIEWS
from gak.learn.heads.kmeans import Projection, centres_of, nearest, silhouettes_of
from gak.learn.model import Head, Model
from gak.learn.profile import Ranges, TrainingProfile, resemblance

AVERAGED_MEMBERS = 30


@dataclass(frozen=True, eq=False)
class Partition:
    """The training series in clusters, the largest first."""

    centres: np.ndarray  # (cluster, coordinate)
    labels: np.ndarray  # (series,)
    medoids: np.ndarray  # for each cluster, the position of the series nearest to its middle
    members: tuple[list[np.ndarray], ...]  # for each cluster, some series to average


@dataclass(frozen=True, eq=False)
class ClusterHead(Head):
    """The nearest centre.

    places, typicality: of the training series, (series, coordinate) and (series,).
    silhouettes: of 2, 3, … clusters, if the number was chosen by them.
    """

    projection: Projection
    places: np.ndarray
    typicality: np.ndarray
    seed: int
    silhouettes: np.ndarray | None
    partition: Partition

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return nearest(self.projection(rows), self.partition.centres)

    def resemblance(self, rows: np.ndarray) -> np.ndarray:
        return _resemblance_to_others(rows)

    def with_clusters(self, series: list[np.ndarray], count: int) -> "ClusterHead":
        """The same training series, in another number of clusters."""
        partition = _partition(series, self.places, count, self.seed)
        return replace(self, silhouettes=None, partition=partition)


def _resemblance_to_others(rows: np.ndarray) -> np.ndarray:
    """No series vouches for itself or its copies, so it is as typical later as in fitting."""
    return resemblance(np.where(rows > 1 - 1e-7, np.nan, rows)).round(9)


def fit_clusterer(
    data: Dataset, count: int | None, landmarks: Landmarks, rng: np.random.RandomState
) -> Model[ClusterHead]:
    """Weigh the views alike, and find `count` clusters, or as many as have the best silhouette."""
    # With no labels to weigh it by, the length would take over.
    views = [name for name, view in VIEWS.items() if view.features]
    unlabelled = replace(data, labels=None, n_train=None)
    share = 1 if count else 0.8
    with part(0, share):
        embedding, gram, chunks = fit_embedding(unlabelled, views, lambda *_: 1.0, landmarks, rng)
        projection = interruptibly(lambda: Projection.of(gram))
        seen = [(projection(rows), _resemblance_to_others(rows)) for rows in chunks]
    places, resemblances = map(np.concatenate, zip(*seen, strict=True))
    if not places.size:
        raise ValueError("The landmarks are all the same series. Use more of them.")

    seed = int(rng.randint(2**31))
    silhouettes = None
    if count is None:
        with part(share, 1):
            silhouettes = silhouettes_of(places, seed)
        count = 2 + int(silhouettes.argmax()) if len(silhouettes) else 1

    profile = TrainingProfile(np.sort(resemblances), Ranges.of(data.series))
    partition = _partition(data.series, places, count, seed)
    typicality = profile.typicality(resemblances)
    head = ClusterHead(projection, places, typicality, seed, silhouettes, partition)
    return Model(data.recipe, embedding, head, profile)


def _partition(series: list[np.ndarray], places: np.ndarray, count: int, seed: int) -> Partition:
    centres = centres_of(places, count, seed)
    if len(centres) < count:
        raise ValueError(
            f"The series are of only {len(centres)} different kinds, too few for {count} clusters."
        )
    labels = nearest(places, centres)
    medoids = []
    members = []
    for cluster in range(count):
        ranked = _from_the_middle(places, np.flatnonzero(labels == cluster))
        spread = ranked[:: math.ceil(len(ranked) / AVERAGED_MEMBERS)]
        medoids.append(ranked[0])
        members.append([series[at].copy() for at in spread])
    return Partition(centres, labels, np.array(medoids), tuple(members))


def _from_the_middle(places: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The positions, by rising distance from their places' mean."""
    offsets = places[positions] - places[positions].mean(axis=0)
    distances = np.square(offsets).sum(axis=1).round(12)
    return positions[np.argsort(distances, kind="stable")]
