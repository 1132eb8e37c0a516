"""A quick model that can be tried on thousands of sets of channels.

It is ridge regression on a few dozen summaries of each channel, with each group left out in turn.
It aligns nothing, and is usually a few points less accurate than the automatic model.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import is_regressor
from sklearn.metrics.pairwise import euclidean_distances

from gak.context import in_turn
from gak.datasets import Dataset
from gak.datasets.fill_values import FillValues
from gak.datasets.sampling import in_proportion
from gak.heuristics import median_length
from gak.learn.embedding import features
from gak.learn.estimators.segmenter import AutoSegmenter
from gak.learn.folds import inseparable, with_groups
from gak.learn.heads.problems import ClassProblem, NumberProblem, Problem
from gak.learn.heads.ridge import RidgeFit, fit_ridge
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import given_labels
from gak.views import Averaged

_MOST_POINTS = 256
_PENALTY = np.array([0.1])
# The size of the sample falls with the number of channels, as each channel costs two fits.
_SIZES = {16: 450, 64: 300, 256: 180, 1024: 110}


@dataclass(frozen=True, eq=False)
class StandIn:
    """ranks: of each summary among the sample's series, (series, channel, summary).

    owners: for each of those series, the position in the set that it comes from.
    """

    ranks: np.ndarray
    problem: Problem
    owners: np.ndarray

    @classmethod
    def of(cls, model: Any, data: Dataset, seed: int) -> "StandIn":
        """`model` is the fitted automatic one."""
        channels = data.series[0].shape[1]
        size = int(np.interp(np.log(channels), np.log(list(_SIZES)), list(_SIZES.values())))
        problem: Problem
        if isinstance(model, AutoSegmenter):
            series, labels, owners = _windows(data.evened(), model.window_, size, seed)
            groups = with_groups(owners, None if data.groups is None else data.groups[owners])
            problem = _class_problem(groups, labels)
        else:
            owners = _sample(data, is_regressor(model), size, seed)
            sample = data.select(owners).evened()
            series = sample.series
            problem = _problem_of(sample, is_regressor(model))
        return cls(_ranks(FillValues.of_set(series).bridged()), problem, owners)

    def among(self, positions: np.ndarray) -> "StandIn":
        """With only what comes from these positions in the set."""
        kept = np.flatnonzero(np.isin(self.owners, positions))
        problem = self.problem.select(kept)
        problem = replace(problem, groups=np.unique(problem.groups, return_inverse=True)[1])
        return StandIn(self.ranks[kept], problem, self.owners[kept])

    def distances(self, channels: Sequence[int]) -> np.ndarray:
        """Squared, as (series, series). Those of several channels add up."""
        flat = self.ranks[:, channels].reshape(len(self.ranks), -1)
        return euclidean_distances(flat, squared=True)

    def fit(self, distances: np.ndarray) -> RidgeFit:
        gram = np.exp(-distances / max(distances.mean(), 1e-6))
        problem = self.problem
        return fit_ridge(gram, problem.targets, problem.groups, problem.loss, _PENALTY)

    def score(self, fit: RidgeFit) -> float:
        """The accuracy, or the RMSE."""
        if isinstance(self.problem, NumberProblem):
            return float(np.sqrt(np.mean(np.square(fit.scores - self.problem.targets))))
        return self.problem.quality_of(fit)

    def channels_by_promise(self) -> np.ndarray:
        """Positions, from the channel whose summaries tell most of the targets."""
        count, channels, _ = self.ranks.shape
        chances = self.problem.p_values(self.ranks.reshape(count, -1)).reshape(channels, -1)
        return np.argsort(np.log(chances.clip(1e-300)).sum(axis=1), kind="stable")


def _sample(data: Dataset, is_numeric: bool, size: int, seed: int) -> np.ndarray:
    labels = [""] * len(data.series) if is_numeric else np.asarray(data.labels).tolist()
    enough = max(size, min(1000, 5 * len(set(labels))))
    return np.sort(in_proportion(labels, seed)[:enough])


def _problem_of(sample: Dataset, is_numeric: bool) -> Problem:
    if is_numeric:
        targets = np.asarray(sample.targets)
        return NumberProblem(inseparable(sample.series, sample.groups), targets - targets.mean())
    labels = np.asarray(sample.labels)
    return _class_problem(inseparable(sample.series, sample.groups, labels), labels)


def _class_problem(groups: np.ndarray, labels: np.ndarray) -> ClassProblem:
    _, codes = np.unique(labels, return_inverse=True)
    return ClassProblem(groups, codes, np.ones(len(codes)))


def _windows(
    data: Dataset, length: int, count: int, seed: int
) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """Windows around labelled points at random, those points' labels, and their recordings."""
    truths = [given_labels(recording) for recording in Recording.all_of(data)]
    places = [np.flatnonzero(truth != "") for truth in truths]
    starts = np.cumsum([0, *map(len, places)])
    picked = np.unique(np.random.RandomState(seed).randint(starts[-1], size=count))
    owners = starts.searchsorted(picked, side="right") - 1
    series = []
    labels = []
    for owner, number in zip(owners, picked - starts[owners], strict=True):
        centre = places[owner][number]
        series.append(
            data.series[owner].take(centre - length // 2 + np.arange(length), 0, mode="clip")
        )
        labels.append(truths[owner][centre])
    return series, np.array(labels), owners


def _ranks(series: list[np.ndarray]) -> np.ndarray:
    resampled = Averaged(min(int(median_length(series)), _MOST_POINTS))
    low = np.min([x.min(axis=0) for x in series], axis=0)
    high = np.max([x.max(axis=0) for x in series], axis=0)
    summaries = []
    for x in in_turn(series):
        channels = np.ascontiguousarray(
            resampled((x - low) / np.where(high > low, high - low, 1)).T
        )
        alone = channels[:, None]  # each channel as a series of its own
        both = features.summaries(alone), features.texture(alone, 2)
        summaries.append(np.hstack([each.reshape(len(channels), -1) for each in both]))
    return rankdata(np.round(summaries, 12), axis=0) / len(series)
