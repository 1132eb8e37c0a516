"""Principal coordinates of kernel rows, and k-means on their directions."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin, silhouette_score
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from gak.context import in_turn, report

MAX_CHOSEN = 20  # clusters
WEAK_SILHOUETTE = 0.05  # white noise gets about 0.02
_COORDINATES = 100
_MAX_FITTED = 3000  # series
_MAX_SCORED = 1500


@dataclass(frozen=True, eq=False)
class Projection:
    """Kernel PCA: from rows (series, reference) to places (series, coordinate)."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, gram: np.ndarray) -> "Projection":
        mean = gram.mean(axis=0)
        # SciPy could find the leading ones alone, but holds the GIL meanwhile, and so Ctrl-C.
        values, vectors = np.linalg.eigh(gram - mean - mean[:, None] + mean.mean())
        leading = np.flatnonzero(values > 1e-9)[::-1][:_COORDINATES]
        signs = np.where(vectors[0, leading] < 0, -1, 1)  # a sign is arbitrary, so fix it
        return cls(mean, vectors[:, leading] * signs / np.sqrt(values[leading]))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) @ self.axes


def nearest(places: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The number of each place's centre.

    Only directions count. Distance from the middle says more of how unusual a series is than of
    its kind.
    """
    return pairwise_distances_argmin(normalize(places), centres)


def _sample(places: np.ndarray, most: int, seed: int) -> np.ndarray:
    return places[np.sort(np.random.default_rng(seed).permutation(len(places))[:most])]


def centres_of(places: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The centres of `count` clusters, the largest first. Fewer, if the places cannot fill them."""
    sample = _sample(places, max(_MAX_FITTED, 10 * count), seed)
    directions = normalize(sample).round(9)  # so that copies stay one
    kmeans = KMeans(min(count, len(directions)), n_init=10, random_state=seed)
    # With more threads, the order of the sums would vary from run to run.
    with (
        threadpool_limits(1, "openmp"),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        centres = kmeans.fit(directions).cluster_centers_
    _, distinct = np.unique(centres.round(7), axis=0, return_index=True)
    centres = centres[np.sort(distinct)]
    sizes = np.bincount(nearest(places, centres))
    return centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]


def silhouettes_of(places: np.ndarray, seed: int) -> np.ndarray:
    """For 2, 3, … clusters, how much nearer a series is to its own than to the next, on average."""
    scored = _sample(places, _MAX_SCORED, seed)
    distances = pairwise_distances(normalize(scored))
    silhouettes = []
    for count in in_turn(range(2, min(MAX_CHOSEN, len(places) // 2) + 1)):
        centres = centres_of(places, count, seed)
        if len(centres) < count:
            break
        labels = nearest(scored, centres)
        silhouettes.append(silhouette_score(distances, labels, metric="precomputed"))
        report(1)
    return np.array(silhouettes, float)
