"""Generated sets on which a careless method is wrong. Each has its own split."""

from dataclasses import replace
from itertools import permutations

import numpy as np

import gak
from gak import Dataset


def _warped_clock(length: int, strength: float, rng: np.random.Generator) -> np.ndarray:
    """Times from 0 to 1, whose speed differs from sixth to sixth by up to `strength`."""
    knots = np.append(0, rng.uniform(1 - strength, 1 + strength, 6)).cumsum()
    return np.interp(np.linspace(0, 1, length), np.linspace(0, 1, 7), knots / knots[-1])


def bumps(
    n: int = 240,
    *,
    length: int = 96,
    width: float = 0.02,
    noise: float = 0.12,
    heights: tuple[float, ...] = (1, -1, 0.5, -0.5),
    seed: int = 0,
) -> Dataset:
    """The class is the order of some narrow bumps, at random gaps. `n` series are to train on."""
    rng = np.random.default_rng(seed)
    orders = list(permutations(heights))
    labels = np.arange(n + 240) % len(orders)
    times = np.linspace(0, 1, length)
    least_gap = 4 * width
    series = []
    for label in labels:
        slack = rng.dirichlet(np.ones(len(heights) + 1)) * (1 - least_gap * (len(heights) + 1))
        centres = (least_gap + slack).cumsum()[:-1]
        shapes = np.exp(-0.5 * ((times[:, None] - centres) / width) ** 2)
        series.append(shapes @ orders[label] + rng.normal(0, noise, length))
    return Dataset(series, labels, "bumps", n)


def one_example(
    classes: int = 300,
    *,
    length: int = 64,
    corners: int = 16,
    is_walk: bool = False,
    warping: float = 0.3,
    noise: float = 0.3,
    seed: int = 0,
) -> Dataset:
    """Each class is a random line with some corners, seen once in training and once in testing."""
    rng = np.random.default_rng(seed)
    heights = rng.normal(size=(classes, corners))
    if is_walk:
        heights = heights.cumsum(axis=1)
    labels = np.tile(np.arange(classes), 2)
    places = np.linspace(0, 1, corners)
    series = [
        np.interp(_warped_clock(length, warping, rng), places, heights[label])
        + rng.normal(0, noise, length)
        for label in labels
    ]
    return Dataset(series, labels, "one example", classes)


def plain(n: int = 120, seed: int = 0) -> Dataset:
    """An easy set, which the next ones spoil."""
    return gak.generate("cbf", n=2 * n, noise=0.15, seed=seed)


def with_value(data: Dataset, value: float, positions: tuple[int, ...] = (3,)) -> Dataset:
    """Point 10 of the series at these positions holds a fill value, in its first channel."""
    series = [x.copy() for x in data.series]
    for at in positions:
        series[at][10, 0] = value
    return replace(data, series=series)


def among_noise(data: Dataset, channels: int = 200, seed: int = 0) -> Dataset:
    """The set's own channels lie in the middle of so many of noise."""
    rng = np.random.default_rng(seed)
    series = []
    for x in data.series:
        noise = rng.normal(size=(len(x), channels))
        series.append(np.hstack([noise[:, : channels // 2], x, noise[:, channels // 2 :]]))
    return replace(data, series=series, channel_names=None)


def drifting(data: Dataset, size: float = 100, degree: int = 1, seed: int = 0) -> Dataset:
    """Each series lies on a polynomial of its own."""
    rng = np.random.default_rng(seed)
    series = []
    for x in data.series:
        powers = np.vander(np.linspace(-1, 1, len(x)), degree + 1)
        series.append(x + powers @ rng.normal(0, size, (degree + 1, x.shape[1])))
    return replace(data, series=series)


def unequal(data: Dataset, large: int = 300, small: int = 15, first: int = 0) -> Dataset:
    """Many series of one class and a few of the next, with no split."""
    labels = np.asarray(data.labels)
    common, rare = np.roll(np.unique(labels), -first)[:2]
    kept = np.flatnonzero(labels == common)[:large], np.flatnonzero(labels == rare)[:small]
    return replace(data.select(np.concatenate(kept)), n_train=None)


def waves(n: int = 150, *, skew: float = 0, seed: int = 0) -> Dataset:
    """The target is a wave's frequency or, with a skew, the exponential of so much of it."""
    rng = np.random.default_rng(seed)
    cycles = rng.uniform(1, 5, (2 * n, 1))
    phases = rng.uniform(0, 1, (2 * n, 1))
    X = np.sin(2 * np.pi * (cycles * np.linspace(0, 1, 64) + phases))
    X += rng.normal(0, 0.3, X.shape)
    targets = np.exp(skew * cycles) if skew else cycles
    return Dataset(X, name="waves", n_train=n, targets=targets[:, 0])


def with_target(data: Dataset, value: float = 9999) -> Dataset:
    """One training series has a wrong target."""
    targets = np.array(data.targets)
    targets[3] = value
    return replace(data, targets=targets)


def noise(n: int = 60, *, classes: int = 2, seed: int = 0) -> Dataset:
    """Nothing can be learnt, so the true accuracy is 1 / classes."""
    X = np.random.default_rng(seed).normal(size=(n, 32))
    return Dataset(X, np.arange(n) % classes, "noise")


def saved_twice(data: Dataset, decimals: int = 3) -> Dataset:
    """Every series comes again, rounded."""
    series = [*data.series, *(x.round(decimals) for x in data.series)]
    return Dataset(series, np.tile(np.asarray(data.labels), 2), data.name)
