"""Divide series into parts to train on and parts to test on."""

import warnings

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold

from gak.datasets import originals

Folds = list[tuple[np.ndarray, np.ndarray]]  # positions to train on, and positions to test on


def inseparable(series: list[np.ndarray], groups: np.ndarray | None) -> np.ndarray:
    """Numbers from 0, shared by the series that must not be tested on each other.

    Those are the series of a group, and exact copies. If that would join all series, the groups
    count alone, or else the copies.
    """
    each = np.arange(len(series))
    by_copy = originals(series)
    by_group = each if groups is None else _first_of_each_kind(groups.astype(str))
    for units in (_merged(by_group, by_copy), by_group, by_copy):
        distinct, numbers = np.unique(units, return_inverse=True)
        if len(distinct) > 1:
            return numbers
    return each


def _first_of_each_kind(values: np.ndarray) -> np.ndarray:
    """For each value, the position of the first that equals it."""
    _, firsts, kinds = np.unique(values, return_index=True, return_inverse=True)
    return firsts[kinds]


def _merged(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the connected parts, where series i is linked to first[i] and to second[i]."""
    count = len(first)
    ends = np.tile(np.arange(count), 2), np.concatenate([first, second])
    links = coo_array((np.ones(2 * count), ends), shape=(count, count))
    _, components = connected_components(links, directed=False)
    return components


def stratified_folds(
    labels: np.ndarray, parts: int, repeats: int, rng: np.random.RandomState
) -> Folds:
    """Test each part in turn. Each class is dealt out like cards, so it may be of any size."""
    folds = []
    for _ in range(repeats):
        shuffled = rng.permutation(len(labels))
        by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
        for turn in range(min(parts, len(labels))):
            test = np.sort(by_class[turn::parts])
            folds.append((np.setdiff1d(by_class, test), test))
    return folds


def grouped_folds(
    labels: np.ndarray, groups: np.ndarray, parts: int, repeats: int, rng: np.random.RandomState
) -> Folds:
    """The same with whole groups, and with the classes as near to their proportions as can be."""
    _, codes = np.unique(labels, return_inverse=True)
    strata = codes if np.bincount(codes).max() >= parts else np.zeros_like(codes)
    splitter = StratifiedGroupKFold(min(parts, len(set(groups))), shuffle=True, random_state=rng)
    # It warns of a class with fewer series than parts, which does no harm here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        folds = [fold for _ in range(repeats) for fold in splitter.split(codes, strata, groups)]
    return [(train, test) for train, test in folds if len(train) and len(test)]
