"""The automatic clusterer's head."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gak.context import part
from gak.datasets import Dataset
from gak.engine.tasks import interruptibly
from gak.learn.embedding.automatic import Landmarks, fit_embedding
from gak.learn.embedding.fitting import FINE, Mix, Sample, flat_terms
from gak.learn.embedding.standardising import Standardiser
from gak.learn.embedding.views import FLAT_VIEWS, VIEWS
from gak.learn.heads.dividing import Divider, Division
from gak.learn.heads.projection import Projection
from gak.learn.model import Head, Model
from gak.learn.profile import Ranges, TrainingProfile, resemblance

AVERAGED_MEMBERS = 30


@dataclass(frozen=True, eq=False)
class Partition:
    """The training series in clusters, the largest first."""

    centres: np.ndarray  # with `owners`, as in Division
    labels: np.ndarray  # (series,)
    medoids: np.ndarray  # for each cluster, the position of the series nearest to its middle
    members: tuple[list[np.ndarray], ...]  # for each cluster, some series to average
    owners: np.ndarray | None = None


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
        return Division(self.partition.centres, self.partition.owners).labels(self.projection(rows))

    def resemblance(self, rows: np.ndarray) -> np.ndarray:
        return _resemblance_to_others(rows)

    def with_clusters(self, series: list[np.ndarray], count: int) -> "ClusterHead":
        """The same training series, in another number of clusters."""
        partition = _partition(series, Divider(self.places, self.seed), count)
        return replace(self, silhouettes=None, partition=partition)


def _resemblance_to_others(rows: np.ndarray) -> np.ndarray:
    """No series vouches for itself or its copies, so it is as typical later as in fitting."""
    return resemblance(np.where(rows > 1 - 1e-7, np.nan, rows)).round(9)


def fit_clusterer(
    data: Dataset, count: int | None, landmarks: Landmarks, rng: np.random.RandomState
) -> Model[ClusterHead]:
    """Weigh the views alike, and find `count` clusters, or as many as the eye would see."""

    def choose(sample: Sample, positions: np.ndarray, is_large: bool) -> Mix:
        # With no labels to judge by, the length would take over, and a band might blur clusters.
        views = [name for name in FLAT_VIEWS if VIEWS[name].features]
        terms = flat_terms(views, Standardiser.of(sample.ordinary, rng), sample, rng, FINE)
        return Mix.of(terms, [1.0] * len(terms))

    unlabelled = replace(data, labels=None, n_train=None)
    share = 1 if count else 0.8
    with part(0, share):
        embedding, gram, chunks = fit_embedding(unlabelled, choose, landmarks, rng)
        projection = interruptibly(lambda: Projection.of(gram))
        seen = [(projection(rows), _resemblance_to_others(rows)) for rows in chunks]
    places, resemblances = map(np.concatenate, zip(*seen, strict=True))
    if not places.size:
        raise ValueError("The landmarks are all the same series. Use more of them.")

    divider = Divider(places, int(rng.randint(2**31)))
    silhouettes = None
    if count is None:
        with part(share, 1):
            count, silhouettes = divider.choose_count()

    profile = TrainingProfile(np.sort(resemblances), Ranges.of(data.series))
    partition = _partition(data.series, divider, count)
    typicality = profile.typicality(resemblances)
    head = ClusterHead(projection, places, typicality, divider.seed, silhouettes, partition)
    return Model(data.recipe, embedding, head, profile, bridges_fills=True)


def _partition(series: list[np.ndarray], divider: Divider, count: int) -> Partition:
    places = divider.places
    division = divider.divide(count)
    labels = division.labels(places)
    found = labels.max() + 1
    if found < count:
        raise ValueError(
            f"The series are of only {found} different kinds, too few for {count} clusters."
        )
    is_ordinary = Sample(series).is_ordinary  # one wild member would spoil the average
    medoids = []
    members = []
    for cluster in range(count):
        ranked = _from_the_middle(places, np.flatnonzero(labels == cluster))
        tame = ranked[is_ordinary[ranked]] if is_ordinary[ranked].any() else ranked
        spread = tame[:: math.ceil(len(tame) / AVERAGED_MEMBERS)]
        medoids.append(ranked[0])
        members.append([series[at].copy() for at in spread])
    return Partition(division.centres, labels, np.array(medoids), tuple(members), division.owners)


def _from_the_middle(places: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The positions, by rising distance from their places' mean."""
    offsets = places[positions] - places[positions].mean(axis=0)
    distances = np.square(offsets).sum(axis=1).round(12)
    return positions[np.argsort(distances, kind="stable")]
