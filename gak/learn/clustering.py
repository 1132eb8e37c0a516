"""From kernel values to clusters: principal coordinates, and k-means on their directions."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin, silhouette_score
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from gak.progress import Progress, in_turn

MAX_CHOSEN = 20  # clusters
WEAK_SILHOUETTE = 0.05  # white noise gets about 0.02
_COORDINATES, _MAX_FITTED, _MAX_SCORED = 100, 3000, 1500


@dataclass(frozen=True, eq=False)
class Projection:
    """Kernel PCA: from rows of kernel values against some series to coordinates on those series' principal axes."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, gram: np.ndarray) -> "Projection":
        mean = gram.mean(axis=0)
        # SciPy could find the leading ones alone, but holds the GIL meanwhile, and so Ctrl-C.
        found = np.linalg.eigh(gram - mean - mean[:, None] + mean.mean())
        values, vectors = (each[..., ::-1][..., :_COORDINATES] for each in found)
        is_kept = values > 1e-9
        vectors = vectors[:, is_kept] * np.where(
            vectors[0, is_kept] < 0, -1, 1
        )  # a sign is arbitrary, so fix it
        return cls(mean, vectors / np.sqrt(values[is_kept]))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) @ self.axes


def nearest(places: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Only directions count. Distance from the middle says more of how unusual a series is than of its kind."""
    return pairwise_distances_argmin(normalize(places), centres)


def _sample(places: np.ndarray, most: int, seed: int) -> np.ndarray:
    return places[np.sort(np.random.default_rng(seed).permutation(len(places))[:most])]


def centres_of(places: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The centres of `count` clusters, the largest first, or of fewer if the places cannot fill so many."""
    directions = normalize(_sample(places, max(_MAX_FITTED, 10 * count), seed)).round(
        9
    )  # so that copies stay one
    # With more threads, the order of the sums would vary from run to run.
    with (
        threadpool_limits(1, "openmp"),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        centres = (
            KMeans(min(count, len(directions)), n_init=10, random_state=seed)
            .fit(directions)
            .cluster_centers_
        )
    centres = centres[np.sort(np.unique(centres.round(7), axis=0, return_index=True)[1])]
    sizes = np.bincount(nearest(places, centres))
    return centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]


def silhouettes(places: np.ndarray, seed: int, progress: Progress | None) -> pd.DataFrame:
    """For each number of clusters, how much nearer a series is to its own than to the next, in the mean."""
    scored, rows = _sample(places, _MAX_SCORED, seed), []
    distances = pairwise_distances(normalize(scored))
    for count, part in in_turn(range(2, min(MAX_CHOSEN, len(places) // 2) + 1), progress):
        if len(centres := centres_of(places, count, seed)) < count:
            break
        rows.append(
            (count, silhouette_score(distances, nearest(scored, centres), metric="precomputed"))
        )
        if part:
            part(1)
    return pd.DataFrame(rows, columns=["n_clusters", "silhouette"])
