"""Divide series into parts to train on and parts to test on."""

import warnings

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold

from gak.learn.copies import copy_links

Folds = list[tuple[np.ndarray, np.ndarray]]  # positions to train on, and positions to test on
FOLDS = 5  # for an estimate


def inseparable(
    series: list[np.ndarray], groups: np.ndarray | None, labels: np.ndarray | None = None
) -> np.ndarray:
    """Numbers from 0, shared by the series that must not be tested on each other."""
    return with_groups(copies_of(series, labels), groups)


def copies_of(series: list[np.ndarray], labels: np.ndarray | None = None) -> np.ndarray:
    """Numbers that are shared by copies, and by near copies.

    If near copies would make up a whole class, they are taken for examples with little noise.
    """
    sure, near = copy_links(series)
    copies = _connected(len(series), sure, near)
    if labels is None:
        return copies
    codes = _first_of_each_kind(labels)
    class_of_each_pair, _ = np.unique([codes, copies], axis=1)
    is_spread = (np.bincount(class_of_each_pair) > 1)[codes]
    return _connected(len(series), sure, near[:, is_spread[near].all(axis=0)])


def with_groups(copies: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """Numbers from 0, shared by copies and by the series of a group.

    If that would join all series, the groups count alone, or else the copies.
    """
    each = np.arange(len(copies))
    by_copy = _first_of_each_kind(copies)
    by_group = each if groups is None else _first_of_each_kind(groups.astype(str))
    by_both = _connected(len(each), np.array([each, by_group]), np.array([each, by_copy]))
    for units in (by_both, by_group, by_copy):
        distinct, numbers = np.unique(units, return_inverse=True)
        if len(distinct) > 1:
            return numbers
    return each


def _first_of_each_kind(values: np.ndarray) -> np.ndarray:
    """For each value, the position of the first that equals it."""
    _, firsts, kinds = np.unique(values, return_index=True, return_inverse=True)
    return firsts[kinds]


def _connected(count: int, *links: np.ndarray) -> np.ndarray:
    """Number the connected parts of so many series. Each array of links is (2, pair)."""
    first, second = np.hstack(links)
    graph = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    _, components = connected_components(graph, directed=False)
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
