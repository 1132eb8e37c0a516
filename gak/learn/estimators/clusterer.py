"""The clusterer that needs no settings."""

from concurrent.futures import Executor
from copy import copy
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from gak.checks import check_whole
from gak.context import Progress, in_turn
from gak.datasets.fill_values import FillValues
from gak.learn.averaging import cluster_barycentre
from gak.learn.embedding.automatic import Landmarks
from gak.learn.estimators.automatic import AutoEstimator
from gak.learn.heads.clusters import Partition, fit_clusterer
from gak.learn.inputs import as_dataset, without_fills

# They take about as long as fitting, so they are computed on first use.
_barycentres: WeakKeyDictionary[Partition, list[np.ndarray]] = WeakKeyDictionary()


class AutoClusterer(ClusterMixin, AutoEstimator):
    """Clusters in the space of the mean of AutoClassifier's kernels, without that on the length.

    n_clusters: None picks the number, from 2 to 20, by the silhouette and the gaps between them.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        landmarks: Landmarks = "auto",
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
        """A Dataset brings its channels' names and its recipe. Labels play no part."""
        data = without_fills(as_dataset(X))
        if self.n_clusters is not None:
            check_whole("n_clusters, unless it is None,", self.n_clusters, 1)
        needed = max(2, self.n_clusters or 0)
        if len(data.series) < needed:
            raise ValueError(
                f"Clustering needs at least {needed} series here, but n_samples={len(data.series)}."
            )
        rng = check_random_state(self.random_state)
        with self._working(executor, progress):
            model = fit_clusterer(data, self.n_clusters, self.landmarks, rng)
        self.model_ = model
        return self

    def recluster(self, X: Any, n_clusters: int) -> Self:
        """A copy with another number of clusters, as `fit` would give it, but at once.

        X is the training set, of which a model with landmarks keeps only a part.
        """
        model = self._model
        series = as_dataset(X).series
        if model.bridges_fills:
            series = FillValues.of_set(series).bridged()
        check_whole("n_clusters", n_clusters, 1)
        kept = zip(model.embedding.positions, model.embedding.references, strict=True)
        is_as_many = len(series) == len(model.head.places)
        if not (is_as_many and all(np.array_equal(series[at], x) for at, x in kept)):
            raise ValueError("recluster needs the series that fit was given. For others, call fit.")
        other = copy(self).set_params(n_clusters=n_clusters)
        other.model_ = replace(model, head=model.head.with_clusters(series, n_clusters))
        return other

    @property
    def n_clusters_(self) -> int:
        return len(self._model.head.partition.medoids)

    @property
    def labels_(self) -> np.ndarray:
        """Each training series' cluster. The largest is 0."""
        return self._model.head.partition.labels

    @property
    def typicality_(self) -> np.ndarray:
        return self._model.head.typicality

    @property
    def embedding_(self) -> np.ndarray:
        """The training series' principal coordinates, as (series, coordinate)."""
        return self._model.head.places

    @property
    def medoids_(self) -> np.ndarray:
        """For each cluster, the position of its most central series."""
        return self._model.head.partition.medoids

    @property
    def silhouettes_(self) -> pd.DataFrame | None:
        """The mean silhouette of each number of clusters, if the number was left to choose."""
        silhouettes = self._model.head.silhouettes
        if silhouettes is None:
            return None
        counts = 2 + np.arange(len(silhouettes))
        return pd.DataFrame({"n_clusters": counts, "silhouette": silhouettes})

    @property
    def barycentres_(self) -> list[np.ndarray]:
        """For each cluster, its average series."""
        partition = self._model.head.partition
        if partition not in _barycentres:
            with self._working(None, None):
                averages = [cluster_barycentre(each) for each in in_turn(partition.members)]
            _barycentres[partition] = averages
        return list(_barycentres[partition])
