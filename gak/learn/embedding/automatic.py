"""The automatic learners' embedding: a weighted mean of GA kernels on views of the series."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gak.checks import check_whole
from gak.context import in_turn, part
from gak.datasets import Dataset, sample_indices
from gak.heuristics import median_length
from gak.kernels import Sum
from gak.learn.embedding.embedding import Embedding
from gak.learn.embedding.standardising import MAX_CHANNELS, MAX_LENGTH, Standardiser
from gak.learn.embedding.views import fit_view

MAX_FULL_MATRIX = 3000  # series. Beyond it, landmarks="auto" takes AUTO_LANDMARKS of them.
AUTO_LANDMARKS = 2000
MAX_SERIES_FOR_VIEWS = 1000

Landmarks = int | str | None
# A view's weight, from its name, its Gram matrix, and the positions of that matrix's series.
Weigh = Callable[[str, np.ndarray, np.ndarray], float]


class NothingToLearn(ValueError):
    """No view tells any two training series apart."""


class LandmarksWarning(UserWarning):
    """`landmarks="auto"` gave up the full matrix."""


class Embedded(NamedTuple):
    """A fitted embedding, and the training set as it sees it."""

    embedding: Embedding
    gram: np.ndarray  # (reference, reference)
    chunks: Iterable[np.ndarray]  # all series' rows, each chunk (series, reference). Read it once.


def fit_embedding(
    data: Dataset, views: list[str], weigh: Weigh, landmarks: Landmarks, rng: np.random.RandomState
) -> Embedded:
    """Weigh the views on a sample, and take all series or some landmarks as references."""
    count = len(data.series)
    sample = sample_indices(data, MAX_SERIES_FOR_VIEWS, rng.randint(2**31))
    kept = sample_indices(data, _reference_count(landmarks, count), rng.randint(2**31))

    if len(sample) == len(kept) == count:
        kernel, gram = _weighed_views(data, sample, views, weigh, rng)
        return Embedded(Embedding.of(kernel, data, kept), gram, [gram])

    share = len(sample) ** 2 / (len(sample) ** 2 + count * len(kept))
    with part(0, share):
        kernel, _ = _weighed_views(data, sample, views, weigh, rng)
    embedding = Embedding.of(kernel, data, kept)
    if len(kept) == count:
        with part(share, 1):
            gram = kernel(data.series)
        return Embedded(embedding, gram, [gram])

    def chunks() -> Iterator[np.ndarray]:
        with part(share, 1):
            yield from embedding.rows(data.series)

    with part(share, share):
        return Embedded(embedding, kernel(embedding.references), chunks())


def _reference_count(landmarks: Landmarks, count: int) -> int:
    if landmarks is None:
        return count
    if not (isinstance(landmarks, str) and landmarks == "auto"):
        check_whole('landmarks, unless it is "auto" or None,', landmarks, 2)
        return min(int(landmarks), count)
    if count <= MAX_FULL_MATRIX:
        return count
    warnings.warn(LandmarksWarning(landmarks_remark(count)), stacklevel=1)
    return AUTO_LANDMARKS


def _weighed_views(
    data: Dataset, sample: np.ndarray, views: list[str], weigh: Weigh, rng: np.random.RandomState
) -> tuple[Sum, np.ndarray]:
    """The weighted mean of the views' kernels, and its Gram matrix of the sample."""
    series = [data.series[at] for at in sample]
    standardiser = Standardiser.of(series, rng)
    # So many series have near neighbours with little warping.
    is_banded = len(data.series) > MAX_FULL_MATRIX

    kernels = []
    weights = []
    total = np.zeros((len(sample), len(sample)))
    for name in in_turn(views):
        fitted = fit_view(name, standardiser, series, is_banded, rng)
        if fitted is None:
            continue
        kernel, gram = fitted
        kernels.append(kernel)
        weights.append(weigh(name, gram, sample))
        total += weights[-1] * gram
    if not kernels:
        raise NothingToLearn(
            "The training series are all the same, so there is nothing to learn from."
        )
    shares = [weight / sum(weights) for weight in weights]
    return Sum(kernels, weights=shares), total / sum(weights)


def landmarks_remark(count: int) -> str:
    """What `landmarks="auto"` does with so many series, if it does anything."""
    if count <= MAX_FULL_MATRIX:
        return ""
    return (
        f"The model learns from all {count:,} series, but compares each with only "
        f"{AUTO_LANDMARKS:,} of them, its landmarks. That keeps time and memory in bounds."
    )


def fitting_cost(series: list[np.ndarray]) -> float:
    """Roughly the nanoseconds that fitting takes."""
    count = len(series)
    length = min(median_length(series), MAX_LENGTH)
    channels = min(series[0].shape[1], MAX_CHANNELS)
    is_large = count > MAX_FULL_MATRIX
    references = AUTO_LANDMARKS if is_large else count

    features = 6000 * count * length * channels**0.5
    pairs = (3000 if is_large else 6000) * count * references  # a large set has a band
    eigenvalues = references**3 / 4
    return 1e8 + features + pairs + eigenvalues
