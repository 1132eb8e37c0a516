"""Divide places (series, coordinate) into clusters, and choose how many.

k-means is good at clusters of like sizes, but would sooner halve a large one than find a small one.
Average linkage finds the small one. The gaps between their clusters decide which is believed.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin, silhouette_score
from sklearn.preprocessing import normalize

from gak.context import in_turn, report
from gak.engine.tasks import interruptibly
from gak.learn.threads import one_openmp_thread

MAX_CHOSEN = 20  # clusters
WEAK_SILHOUETTE = 0.05  # white noise gets about 0.02
_CLEAR_GAP = 2.5  # a cut through one cloud gets about 2
_WIDE_GAP = 3.5  # and through a small one, hardly ever this
_NEIGHBOURS = 5  # a link of the graph is e times weaker for each so many series that are nearer
_FEWEST_MEMBERS = 4  # fewer are outliers, and show no gap
_LEAST_SHARE = 0.01
_MAX_FITTED = 3000  # series
_MAX_SCORED = 1500


class Division(NamedTuple):
    """A place belongs with the nearest of the `centres`, which are (centre, coordinate).

    owners: the cluster of each centre. With None, each centre is a cluster, and only directions
        count: distance from the middle then says more of how unusual a series is than of its kind.
    """

    centres: np.ndarray
    owners: np.ndarray | None = None

    def labels(self, places: np.ndarray) -> np.ndarray:
        if self.owners is None:
            return pairwise_distances_argmin(normalize(places), self.centres)
        return self.owners[pairwise_distances_argmin(places, self.centres)]

    def largest_first(self, places: np.ndarray) -> "Division":
        """With the clusters numbered by their sizes, and none empty."""
        sizes = np.bincount(self.labels(places))
        order = np.argsort(-sizes, kind="stable")
        if self.owners is None:
            return Division(self.centres[order[: np.count_nonzero(sizes)]])
        return Division(self.centres, np.argsort(order)[self.owners])


@dataclass(frozen=True, eq=False)
class Divider:
    """Divides one set of places, into any number of clusters."""

    places: np.ndarray
    seed: int

    def sample(self, most: int) -> np.ndarray:
        order = np.random.default_rng(self.seed).permutation(len(self.places))
        return self.places[np.sort(order[:most])]

    @cached_property
    def scored(self) -> np.ndarray:
        return self.sample(_MAX_SCORED)

    @cached_property
    def _distances(self) -> np.ndarray:
        """Between the directions."""
        return pairwise_distances(normalize(self.scored))

    @cached_property
    def _modes(self) -> np.ndarray:
        """The eigenvectors of the graph of neighbours, the smoothest first, as (series, mode)."""
        count = len(self.scored)
        ranks = self._distances.round(6).argsort(axis=1, kind="stable").argsort(axis=1)
        links = np.exp(-ranks / np.clip(count / 8, 1, _NEIGHBOURS))
        np.fill_diagonal(links, 0)
        links += links.T + 2e-3 * links.mean()  # which joins the islands
        scales = links.sum(axis=1) ** -0.5
        _, vectors = interruptibly(lambda: np.linalg.eigh(links * scales * scales[:, None]))
        return vectors[:, ::-1]

    @cached_property
    def _tree(self) -> np.ndarray:
        return linkage(self.scored, "average")

    def divide(self, count: int) -> Division:
        """Into `count` clusters, the largest first. Fewer, if the places cannot fill them."""
        even = self._by_k_means(count).largest_first(self.places)
        uneven = self._by_linkage(count)
        if uneven and self._is_better(uneven.labels(self.scored), even.labels(self.scored)):
            return uneven.largest_first(self.places)
        return even

    def _is_better(self, uneven: np.ndarray, even: np.ndarray) -> bool:
        """Whether linkage's labels beat those of k-means. With even sizes, they must by far."""
        gap = narrowest_gap(self.scored, uneven)
        other_gap = max(0, narrowest_gap(self.scored, even))
        if not _is_lopsided(uneven):
            return gap > 2 * other_gap
        if not 0.9 * other_gap < gap <= 1.1 * other_gap:
            return gap > other_gap
        return silhouette_score(self.scored, uneven) > 1.3 * silhouette_score(self.scored, even)

    def _by_k_means(self, count: int) -> Division:
        sample = self.sample(max(_MAX_FITTED, 10 * count))
        directions = normalize(sample).round(9)  # so that copies stay one
        with (
            one_openmp_thread(),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            start = self._spectral_centres(count) if count <= len(self.scored) else "k-means++"
            kmeans = KMeans(min(count, len(sample)), init=start, n_init=1, random_state=self.seed)
            centres = kmeans.fit(directions).cluster_centers_
        _, distinct = np.unique(centres.round(7), axis=0, return_index=True)
        return Division(centres[np.sort(distinct)])

    def _spectral_centres(self, count: int) -> np.ndarray:
        """A better start for k-means than chance gives, as it follows chains of neighbours."""
        kmeans = KMeans(count, n_init=5, random_state=self.seed)
        labels = kmeans.fit_predict(normalize(self._modes[:, :count]))
        members = labels == np.arange(count)[:, None]
        return members @ normalize(self.scored) / members.sum(axis=1, keepdims=True).clip(1)

    def _by_linkage(self, count: int) -> Division | None:
        """The tree's highest cut with `count` branches that are more than a few outliers."""
        fewest = max(_FEWEST_MEMBERS, _LEAST_SHARE * len(self.scored))
        if not 2 <= count <= len(self.scored) / fewest:
            return None
        sizes = np.append(np.ones(len(self.scored)), self._tree[:, 3])
        splits_in_two = (sizes[self._tree[:, :2].astype(int)] >= fewest).all(axis=1)
        heights = self._tree[splits_in_two, 2][::-1]
        if len(heights) < count - 1 or heights[count - 2] < 1e-6:
            return None
        branches = fcluster(self._tree, np.nextafter(heights[count - 2], 0), "distance")
        large = np.flatnonzero(np.bincount(branches) >= fewest)
        if len(large) != count:
            return None
        is_member = np.isin(branches, large)
        return Division(self.scored[is_member], np.searchsorted(large, branches[is_member]))

    def choose_count(self) -> tuple[int, np.ndarray]:
        """How many clusters the eye would see, and the mean silhouette of 2, 3, … clusters."""
        tried = []
        for count in in_turn(range(2, min(MAX_CHOSEN, len(self.places) // 2) + 1)):
            division = self.divide(count)
            if division.labels(self.places).max() + 1 < count:
                break
            tried.append(division.labels(self.scored))
            report(1)
        if not tried:
            return 1, np.zeros(0)
        silhouettes = np.array(
            [silhouette_score(self._distances, labels, metric="precomputed") for labels in tried]
        )
        best = int(silhouettes.argmax())

        # The silhouette favours the coarsest split, and overlooks a small cluster.
        gaps = np.array([narrowest_gap(self.scored, labels) for labels in tried])
        # Beside wide gaps, the eye passes over one that is only clear.
        clear = np.flatnonzero(gaps >= np.clip(0.6 * gaps[best], _CLEAR_GAP, _WIDE_GAP))
        finest = int(max(clear, default=best))
        stands_apart = gaps[finest] >= _WIDE_GAP and _is_lopsided(tried[finest])
        return 2 + (finest if stands_apart else max(best, finest)), silhouettes


def _is_lopsided(labels: np.ndarray) -> bool:
    sizes = np.bincount(labels)
    return bool(5 * sizes.min() <= sizes.max())


def narrowest_gap(places: np.ndarray, labels: np.ndarray) -> float:
    """The least, over all pairs of clusters, of their distance over the sum of their deviations.

    Both are measured along the line through the two means. It is 0 if a cluster is too small.
    """
    sizes = np.bincount(labels)
    if len(sizes) < 2 or sizes.min() < _FEWEST_MEMBERS:
        return 0.0
    members = [labels == cluster for cluster in range(len(sizes))]
    means = np.array([places[each].mean(axis=0) for each in members])
    squared = pairwise_distances(places, means, metric="sqeuclidean")
    # In so many dimensions, a small cluster would seem tight only because each pulls its mean.
    own = np.arange(len(places)), labels
    squared[own] *= np.square(sizes / (sizes - 1))[labels]
    margins = squared - squared[own][:, None]

    distances = np.array([margins[each].mean(axis=0) for each in members])
    deviations = np.array([margins[each].std(axis=0, ddof=1) for each in members])
    gaps = (distances + distances.T) / (deviations + deviations.T + 1e-6)
    return float(gaps[~np.eye(len(sizes), dtype=bool)].min())
