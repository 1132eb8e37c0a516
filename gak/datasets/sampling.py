"""A sample of a set, with its classes and its split in proportion."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from gak.checks import check_whole

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset


def sample_indices(data: "Dataset", n: int, seed: int = 0) -> np.ndarray:
    """The positions that `data.sample(n, seed=seed)` keeps, in rising order."""
    check_whole("n", n, 1)
    labels = [""] * len(data.series) if data.labels is None else data.labels.tolist()
    return np.sort(in_proportion(labels, seed, data.n_train)[:n])


def in_proportion(labels: list[str], seed: int, n_train: int | None = None) -> np.ndarray:
    """All positions, in a random order whose every head has the labels in proportion."""
    size = len(labels)
    shuffled = np.random.default_rng(seed).permutation(size)

    strata: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for position in shuffled.tolist():
        is_test = position >= (n_train or size)
        strata[labels[position], is_test].append(position)

    # Each stratum spreads its members evenly over a queue, so that any head of it is in proportion.
    turn = np.empty(size)
    for (label, is_test), members in strata.items():
        turn[members] = (np.arange(len(members)) + 0.5) / len(members)
        # But first comes one series of every class, and then one from its other side of the split.
        turn[members[0]] = -1 if is_test and (label, False) in strata else -2
    return shuffled[np.argsort(turn[shuffled], kind="stable")]
