"""The clusterer that needs no settings."""

from concurrent.futures import Executor
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from gak.datasets import Dataset
from gak.engine.tasks import interruptibly
from gak.heuristics import median_length
from gak.learn.automatic import AutoLearner
from gak.learn.averaging import barycentre
from gak.learn.base import series_and_names
from gak.learn.clustering import Projection, centres_of, nearest, silhouettes
from gak.learn.typicality import Ranges, Usual, resemblance
from gak.learn.views import VIEWS
from gak.progress import Progress, in_turn, part_of
from gak.series import check_whole
from gak.views import Resampled

AVERAGED_MEMBERS, MAX_AVERAGED_POINTS = 30, 400


class AutoClusterer(ClusterMixin, AutoLearner):
    """k-means in the space of the mean of AutoClassifier's kernels, without that on the length.

    n_clusters: None picks the number, from 2 to 20, with the best mean silhouette. `silhouettes_` then lists them.
    Fitting sets `n_clusters_`, and for each series `labels_`, `typicality_` and `embedding_`, its principal
    coordinates. For each cluster, the largest first, it sets `medoids_`, a position, and `barycentres_`, a series.
    """

    _barycentres: list[np.ndarray] | None

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        landmarks: int | str | None = "auto",
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_clusters = n_clusters
        self.landmarks = landmarks
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """A Dataset brings its channel names and its preparation. Labels play no part."""
        series, channel_names = series_and_names(X)
        if self.n_clusters is not None:
            check_whole("n_clusters, unless it is None,", self.n_clusters, 1)
        if len(series) < (needed := max(2, self.n_clusters or 0)):
            raise ValueError(
                f"Clustering needs at least {needed} series here, but n_samples={len(series)}."
            )
        share = 1 if self.n_clusters else 0.8
        with self._draft(X) as draft:
            data = Dataset(draft._prepared(series), channel_names=channel_names)
            draft._embed(data, executor, part_of(progress, 0, share))
            table = (
                None
                if self.n_clusters
                else silhouettes(draft.embedding_, draft._seed, part_of(progress, share, 1))
            )
            draft.silhouettes_ = table
            draft._cluster(data.series, self.n_clusters or _best(table))
        return self

    def _embed(self, data: Dataset, executor: Executor | None, progress: Progress | None) -> None:
        rng = check_random_state(self.random_state)
        views = [
            name for name, view in VIEWS.items() if view.features
        ]  # with no labels, length would take over
        with self._pool(executor) as pool:
            gram, chunks = self._fit_kernel(data, views, lambda *_: 1.0, rng, pool, progress)
            self._projection = interruptibly(lambda: Projection.of(gram))
            parts = [(self._projection(rows), self._resemblance(rows)) for rows in chunks]
        self.embedding_, resemblances = map(np.concatenate, zip(*parts, strict=True))
        if not self.embedding_.size:
            raise ValueError("The landmarks are all the same series. Use more of them.")
        self._usual, self._seed = (
            Usual(np.sort(resemblances), Ranges.of(data.series)),
            int(rng.randint(2**31)),
        )
        self.typicality_ = self._usual.typicality(resemblances)

    def _cluster(self, series: list[np.ndarray], count: int) -> None:
        self._centres = centres_of(self.embedding_, count, self._seed)
        if len(self._centres) < count:
            raise ValueError(
                f"The series are of only {len(self._centres)} different kinds, too few for {count} clusters."
            )
        self.n_clusters_, self.labels_ = int(count), nearest(self.embedding_, self._centres)
        ranked = [
            self._from_the_middle(np.flatnonzero(self.labels_ == cluster))
            for cluster in range(count)
        ]
        self.medoids_ = np.array([members[0] for members in ranked])
        spread = [members[:: -(-len(members) // AVERAGED_MEMBERS)] for members in ranked]
        self._averaged, self._barycentres = (
            [[series[at].copy() for at in members] for members in spread],
            None,
        )

    def _from_the_middle(self, members: np.ndarray) -> np.ndarray:
        places = self.embedding_[members]
        return members[
            np.argsort(np.square(places - places.mean(axis=0)).sum(axis=1).round(12), kind="stable")
        ]

    def _with_clusters(self, data: Dataset, count: int) -> Self:
        """What fitting to the same set with this `n_clusters` would give, without computing the kernel again."""
        other = copy(self).set_params(n_clusters=count)
        other.silhouettes_ = None
        other._cluster(data.series, count)
        return other

    def _predictions(self, rows: np.ndarray) -> np.ndarray:
        return nearest(self._projection(rows), self._centres)

    def _resemblance(self, rows: np.ndarray) -> np.ndarray:
        """No series vouches for itself or its copies, so the training set gets the typicality that fitting gave it."""
        return resemblance(np.where(rows > 1 - 1e-7, np.nan, rows)).round(9)

    @property
    def barycentres_(self) -> list[np.ndarray]:
        """They take about as long as fitting, so they are computed on first use."""
        check_is_fitted(self)
        if self._barycentres is None:
            self._barycentres = self._average()
        return list(self._barycentres)

    def _average(self, progress: Progress | None = None) -> list[np.ndarray]:
        with self._pool(None) as pool:
            return [
                _barycentre(members, pool, part)
                for members, part in in_turn(self._averaged, progress)
            ]


def _best(table: pd.DataFrame) -> int:
    return int(table["n_clusters"][table["silhouette"].idxmax()]) if len(table) else 1


def _barycentre(
    members: list[np.ndarray], executor: Executor | None, progress: Progress | None
) -> np.ndarray:
    """At the members' median length, with each channel counting alike."""
    whole = Resampled(int(median_length(members)))
    X = np.stack([Resampled(min(whole.length, MAX_AVERAGED_POINTS))(x) for x in members])
    offset, reach = X[0, 0], np.abs(X - X.mean(axis=(0, 1))).mean(axis=(0, 1))
    reach = np.where(np.ptp(X, axis=(0, 1)) > 0, reach, 1)
    return whole(
        offset
        + reach * barycentre(list((X - offset) / reach), executor=executor, progress=progress)
    )
