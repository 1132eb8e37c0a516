"""The automatic learners' embedding: a weighted mean of GA kernels on views of the series."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gak.checks import check_whole
from gak.context import part
from gak.datasets import Dataset, sample_indices
from gak.heuristics import median_length
from gak.kernels.base import Batch
from gak.learn.embedding.embedding import Embedding
from gak.learn.embedding.fitting import Mix, Sample
from gak.learn.embedding.standardising import MAX_CHANNELS, MAX_LENGTH
from gak.memory import check_memory

MAX_FULL_MATRIX = 3000  # series. Beyond it, landmarks="auto" takes AUTO_LANDMARKS of them.
AUTO_LANDMARKS = 2000
MAX_SERIES_FOR_VIEWS = 1000

Landmarks = int | str | None
# The kernel, from a sample, its positions in the set, and whether the set is large.
Choose = Callable[[Sample, np.ndarray, bool], Mix]


class LandmarksWarning(UserWarning):
    """`landmarks="auto"` gave up the full matrix."""


class Embedded(NamedTuple):
    """A fitted embedding, and the training set as it sees it."""

    embedding: Embedding
    gram: np.ndarray  # (reference, reference)
    chunks: Iterable[np.ndarray]  # all series' rows, each chunk (series, reference). Read it once.


def fit_embedding(
    data: Dataset, choose: Choose, landmarks: Landmarks, rng: np.random.RandomState
) -> Embedded:
    """Choose the kernel on a sample, and take all series or some landmarks as references."""
    count = len(data.series)
    sampled = sample_indices(data, _sample_size(data), rng.randint(2**31))
    kept = sample_indices(data, _reference_count(landmarks, count), rng.randint(2**31))
    check_memory(
        8 * len(kept) ** 2,
        f"Comparing {len(kept):,} series with each other",
        'Leave landmarks at "auto", or give a smaller number.',
    )
    sample = Sample([data.series[at] for at in sampled])
    is_large = count > MAX_FULL_MATRIX

    if len(sampled) == len(kept) == count:
        mix = choose(sample, sampled, is_large)
        embedding = Embedding.of(mix.kernel(), data, kept)
        gram = mix.gram()
        for term in mix.terms:  # the references need not be viewed again
            embedding.batch.memo[id(term.view)] = Batch.of_array(np.asarray(term.seen.stacked))
        return Embedded(embedding, gram, [gram])

    share = len(sampled) ** 2 / (len(sampled) ** 2 + count * len(kept))
    with part(0, share):
        embedding = Embedding.of(choose(sample, sampled, is_large).kernel(), data, kept)
    if len(kept) == count:
        with part(share, 1):
            gram = embedding.gram()
        return Embedded(embedding, gram, [gram])

    def chunks() -> Iterator[np.ndarray]:
        with part(share, 1):
            yield from embedding.rows(data.series)

    with part(share, share):
        return Embedded(embedding, embedding.gram(), chunks())


def _sample_size(data: Dataset) -> int:
    """Enough series to judge the views by. All, if that saves computing their Gram matrix again."""
    count = len(data.series)
    classes = 1 if data.labels is None else len(set(data.labels))
    enough = min(MAX_SERIES_FOR_VIEWS, max(400, 8 * classes, count // 4))
    return count if count <= 1.4 * enough else enough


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

    features = 1000 * count * length * channels**0.5
    pairs = 3000 * count * references
    eigenvalues = references**3 / 4
    return 1e8 + features + pairs + eigenvalues
