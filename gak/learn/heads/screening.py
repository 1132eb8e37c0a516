"""The ways to standardise a sample that are worth a trial on held-out series."""

from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from gak.learn.embedding import features
from gak.learn.embedding.fitting import Sample
from gak.learn.embedding.standardising import Standardiser, detrended
from gak.learn.heads.problems import Problem

# For each degree of trend, the share of a channel's differences that it must account for.
_TREND_SHARES = {1: 0.7, 3: 0.995}
_SERIES_FOR_TRENDS = 100
_MOST_CHANNELS_KEPT = 0.7  # as a share. To leave out fewer would gain nothing.


def standardisers(
    sample: Sample, problem: Problem, rng: np.random.RandomState
) -> list[Standardiser]:
    """First the plain one, then any that remove each series' trend or leave channels out."""
    series = sample.ordinary
    plain = Standardiser.of(series, rng)
    if not problem.can_judge:
        return [plain]
    with_all_channels = [plain]
    with_all_channels += [Standardiser.of(series, rng, degree) for degree in _trends(plain, series)]

    found = list(with_all_channels)
    for standardiser in with_all_channels if len(plain.channels) > 1 else []:
        channels = _telling_channels(standardiser, sample.series, problem)
        if 0 < len(channels) <= _MOST_CHANNELS_KEPT * len(plain.channels):
            found.append(Standardiser.of(series, rng, standardiser.trend, channels))
    return found


def _trends(plain: Standardiser, series: list[np.ndarray]) -> list[int]:
    """The degrees of polynomial that, in some channel, drown all else in which series differ."""
    X = replace(plain, axes=None)(series[:: len(series) // _SERIES_FOR_TRENDS + 1])
    differences = (X - X.mean(axis=0)).transpose(0, 2, 1)
    total = np.square(differences).sum(axis=(0, 1))
    degrees = []
    for degree, share in _TREND_SHARES.items():
        rest = sum(np.square(detrended(x, degree)).sum(axis=0) for x in differences)
        if plain.length >= 4 * (degree + 1) and (rest < (1 - share) * total).any():
            degrees.append(degree)
    return degrees


def _telling_channels(
    standardiser: Standardiser, series: list[np.ndarray], problem: Problem
) -> np.ndarray:
    """The channels in which some summary tells more of the targets than noise would in any."""
    by_channel = replace(standardiser, axes=None)
    summaries = np.concatenate([features.summaries(by_channel([x])) for x in series])
    _, channels, count = summaries.shape
    ranks = rankdata(summaries.reshape(len(series), -1).round(9), axis=0)
    least = problem.p_values(ranks).reshape(channels, count).min(axis=1)
    return np.flatnonzero(least * count < min(0.02, 0.5 / channels))
