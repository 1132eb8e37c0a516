"""The learning curve: the same tests, after learning from fewer groups or series."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from gak.context import in_turn
from gak.datasets import DataError
from gak.datasets.sampling import in_proportion
from gak.learn.assessment import advice
from gak.learn.assessment.losses import Losses
from gak.learn.assessment.trial import Trial
from gak.learn.embedding.fitting import NothingToLearn
from gak.learn.estimators.segmenter import AutoSegmenter

_SHARES = (0.25, 0.5, 0.75)
_MOST_UNLEARNT = 0.1  # the share of a training part whose classes a smaller one may lack
_LEAST_TO_GAIN = 0.02  # of the loss of guessing


class Curve(NamedTuple):
    table: pd.DataFrame  # the mean groups and series that a fold learnt from, and the score
    advice: list[str]


class Size(NamedTuple):
    units: float  # groups, or else series
    series: float
    losses: Losses


def study_sizes(trial: Trial, group_noun: str, seed: int) -> Curve:
    data = trial.data
    by_point = isinstance(trial.model, AutoSegmenter)
    trains = [train for train, _ in trial.folds]
    by_groups = data.groups is not None and all(len(set(data.groups[at])) > 1 for at in trains)
    units = np.asarray(data.groups) if by_groups else np.arange(len(data.series))
    labels = None if trial.losses.measure.is_error else data.labels
    turns = [_turns(units[train], _at(labels, train), seed + k) for k, train in enumerate(trains)]

    def size_of(parts: list[np.ndarray], losses: Losses) -> Size:
        counts = [(len(set(units[part])), len(part)) for part in parts]
        mean_units, mean_series = np.mean(counts, axis=0)
        return Size(mean_units, mean_series, losses)

    sizes: list[Size] = []
    for counts in in_turn(_smaller_counts([turn.max() + 1 for turn in turns])):
        parts = [at[turn < count] for at, turn, count in zip(trains, turns, counts, strict=True)]
        if by_point or all(_is_enough(labels, *pair) for pair in zip(parts, trains, strict=True)):
            with suppress(NothingToLearn, DataError):  # as for a segmenter with one label
                sizes.append(size_of(parts, trial.on_series(parts)))
    sizes.append(size_of(trains, trial.losses))

    columns = {"groups": [size.units for size in sizes]} if by_groups else {}
    columns["series"] = [size.series for size in sizes]
    columns[trial.losses.measure.column] = [size.losses.score for size in sizes]
    plural = f"{group_noun}s" if by_groups else "recordings" if by_point else "series"
    return Curve(pd.DataFrame(columns), _advice(sizes, trial, plural))


def _at(labels: np.ndarray | None, positions: np.ndarray) -> np.ndarray:
    return np.full(len(positions), "") if labels is None else labels[positions]


def _turns(units: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """For each series, when its unit joins the training part. Classes stay in proportion."""
    _, owners = np.unique(units, return_inverse=True)
    classes_of_each = pd.Series(labels).groupby(owners).agg(lambda own: repr(sorted(set(own))))
    return np.argsort(in_proportion(classes_of_each.tolist(), seed))[owners]


def _smaller_counts(counts: list[int]) -> list[tuple[int, ...]]:
    """For each size that is to be tried, the units in each fold."""
    smaller = {tuple(max(1, round(share * count)) for count in counts) for share in _SHARES}
    return sorted(smaller - {tuple(counts)})


def _is_enough(labels: np.ndarray | None, part: np.ndarray, whole: np.ndarray) -> bool:
    """A curve that rose as whole classes joined would say nothing of more data."""
    if labels is None:
        return len(part) > 1
    unlearnt = ~np.isin(labels[whole], labels[part])
    return len(set(labels[part])) > 1 and bool(unlearnt.mean() <= _MOST_UNLEARNT)


def _advice(sizes: list[Size], trial: Trial, plural: str) -> list[str]:
    """If the curve still rises from half of the data to all of it, and has room to rise."""
    *smaller, whole = sizes
    if not smaller or whole.losses.mean < _LEAST_TO_GAIN * trial.guessing.mean:
        return []
    half = min(smaller, key=lambda size: abs(size.units / whole.units - 0.5))
    is_best = whole.losses.mean <= smaller[-1].losses.mean
    if not (is_best and advice.is_clearly_better(whole.losses, half.losses, trial.guessing)):
        return []
    measure = whole.losses.measure
    return [
        f"More {plural} would help: the {measure.title} is {measure.words(half.losses.score)} "
        f"after learning from {half.units:,.0f} of them, and {measure.words(whole.losses.score)} "
        f"after {whole.units:,.0f}."
    ]
