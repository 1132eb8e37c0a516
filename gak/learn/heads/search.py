"""The search through a family's grid, by cross-validation on Gram matrices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from gak.context import in_turn, part
from gak.engine.tasks import run_tasks
from gak.families import Family
from gak.heuristics import Scales, median_log
from gak.kernels import log_normalised, temper
from gak.learn.folds import Folds
from gak.learn.heads.svm import Candidate, add_ridge
from gak.learn.training import TrainingSet

PENALTIES = (1.0, 100.0, 10_000.0)  # the values of C, in rising order


class Search(NamedTuple):
    candidates: tuple[Candidate, ...]
    best: Candidate
    gram: np.ndarray  # the best kernel's


def search(family: Family, T: int | None, training: TrainingSet, folds: Folds) -> Search:
    """Try each kernel of the grid at each temperature and each C. A kernel is computed once."""
    series = training.data.series
    _, codes = np.unique(training.labels, return_inverse=True)
    kernels = family.grid(Scales.of(series), T)
    # A place in the grid is (kernel, temperature, C).
    errors = np.full((len(kernels), len(family.temperatures) or 1, len(PENALTIES)), np.inf)
    candidates: dict[tuple[int, ...], Candidate] = {}
    leaders_logs: dict[int, np.ndarray] = {}

    for k, kernel in enumerate(in_turn(kernels)):
        with part(0, 0.5):
            logs = log_normalised(kernel, series)
        median = median_log(kernel, logs)
        temperatures = [factor * median for factor in family.temperatures] or [1.0]
        tasks = [
            ((k, t), cross_validate, (logs, temperature, codes, training.weights, folds, PENALTIES))
            for t, temperature in enumerate(temperatures)
        ]
        with part(0.5, 1):
            run_tasks(tasks, len(tasks), errors.__setitem__, are_long=len(logs) > 1000)
        for (t, c), error in np.ndenumerate(errors[k]):
            tempered = replace(kernel, temperature=temperatures[t])
            candidates[k, t, c] = Candidate(tempered, PENALTIES[c], float(error))

        leaders_logs[k] = logs
        leaders_logs = {leader: leaders_logs[leader] for leader in set(_tied(errors)[:, 0])}

    tied = _tied(errors)
    place = _middle(tied) if family.takes_middle_tie else tied[0]
    best = candidates[tuple(place)]
    gram = temper(leaders_logs[place[0]], best.kernel.temperature)
    return Search(tuple(candidates.values()), best, gram)


def _tied(errors: np.ndarray) -> np.ndarray:
    """The places with the least error, as (place, axis)."""
    return np.argwhere(errors <= errors.min() + 1e-12)


def _middle(places: np.ndarray) -> np.ndarray:
    return places[np.square(places - places.mean(axis=0)).sum(axis=1).argmin()]


def cross_validate(
    logs: np.ndarray,
    temperature: float,
    labels: np.ndarray,
    weights: np.ndarray,
    folds: Folds,
    Cs: Sequence[float],
) -> np.ndarray:
    """The mean weighted error over the folds, for each of the rising Cs.

    logs: the logarithms of a Gram matrix at temperature 1, (series, series).
    """
    gram = temper(logs, temperature)
    add_ridge(gram)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        errors = [_errors_in_fold(gram, labels, weights, train, test, Cs) for train, test in folds]
    return np.mean(errors, axis=0)


def _errors_in_fold(
    gram: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    Cs: Sequence[float],
) -> np.ndarray:
    shares = weights[test] / weights[test].sum()
    if len(set(labels[train])) == 1:
        return np.full(len(Cs), shares @ (labels[test] != labels[train[0]]))

    for_fitting = gram[np.ix_(train, train)]
    for_testing = gram[np.ix_(test, train)]
    errors = np.empty(len(Cs))
    for position, C in enumerate(Cs):
        svm = SVC(kernel="precomputed", C=C).fit(for_fitting, labels[train], weights[train])
        errors[position:] = shares @ (svm.predict(for_testing) != labels[test])
        if (np.abs(svm.dual_coef_) < C * weights[train[svm.support_]]).all():
            break  # no coefficient is held back, so a larger C changes nothing
    return errors
