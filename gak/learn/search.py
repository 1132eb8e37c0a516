"""The search through a family's grid, by cross-validation on Gram matrices."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from gak.datasets import Dataset
from gak.engine.tasks import run_tasks
from gak.families import Family
from gak.heuristics import Scales, median_log
from gak.kernels import GA, AlignmentKernel, log_normalised, temper
from gak.learn.svc import add_ridge
from gak.learn.training import Folds, Training
from gak.progress import Progress, in_turn, part_of

PENALTIES = (1.0, 100.0, 10_000.0)


class Candidate(NamedTuple):
    kernel: AlignmentKernel
    C: float
    error: float


def cross_validate(
    logs: np.ndarray,
    temperature: float,
    labels: np.ndarray,
    weights: np.ndarray,
    folds: Folds,
    Cs: Sequence[float],
) -> np.ndarray:
    """The mean weighted error over the folds for each C, in rising order, from the logarithms of a Gram matrix."""
    gram = temper(logs, temperature)
    add_ridge(gram)
    errors = np.empty((len(folds), len(Cs)))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for fold, (train, test) in enumerate(folds):
            shares = weights[test] / weights[test].sum()
            if len(set(labels[train])) == 1:
                errors[fold] = shares @ (labels[test] != labels[train[0]])
                continue
            fitting, scoring = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
            for position, C in enumerate(Cs):
                svm = SVC(kernel="precomputed", C=C).fit(fitting, labels[train], weights[train])
                errors[fold, position:] = shares @ (svm.predict(scoring) != labels[test])
                if (np.abs(svm.dual_coef_) < C * weights[train[svm.support_]]).all():
                    break  # no coefficient is held back, so a larger C changes nothing
    return errors.mean(axis=0)


def ga_errors(
    sigmas: list[float], bands: list, C: float, data: Dataset, progress: Progress | None
) -> np.ndarray:
    """GA's error as (len(bands), len(sigmas)), in scikit-learn's usual three-fold cross-validation."""
    labels, errors = np.asarray(data.labels), []
    folds = list(StratifiedKFold(3).split(labels, labels))
    for kernel, part in in_turn([GA(sigma, T=T) for T in bands for sigma in sigmas], progress):
        logs = log_normalised(kernel, data.series, progress=part)
        errors.append(
            cross_validate(logs, kernel.temperature, labels, np.ones(len(labels)), folds, [C])
        )
    return np.reshape(errors, (len(bands), -1))


def search(
    family: Family,
    T: int | None,
    training: Training,
    folds: Folds,
    executor: Executor | None,
    progress: Progress | None,
) -> tuple[list[Candidate], Candidate, np.ndarray]:
    """Every candidate, the best one, and its Gram matrix. Each base kernel is computed once."""
    bases = family.grid(Scales.of(training.series), T)
    cv_arguments = (
        np.unique(training.labels, return_inverse=True)[1],
        training.weights,
        folds,
        PENALTIES,
    )
    errors = np.full((len(bases), len(family.temperatures) or 1, len(PENALTIES)), np.inf)
    candidates: dict[tuple[int, ...], Candidate] = {}
    leading_logs: dict[int, np.ndarray] = {}
    for b, (base, part) in enumerate(in_turn(bases, progress)):
        logs = log_normalised(
            base, training.series, executor=executor, progress=part_of(part, 0, 0.5)
        )
        leading_logs[b], median = logs, median_log(base, logs)
        temperatures = [factor * median for factor in family.temperatures] or [1.0]
        tasks = [
            ((b, f), cross_validate, (logs, t, *cv_arguments)) for f, t in enumerate(temperatures)
        ]
        run_tasks(
            tasks,
            len(tasks),
            errors.__setitem__,
            executor,
            part_of(part, 0.5, 1),
            are_long=len(logs) > 1000,
        )
        for (f, c), error in np.ndenumerate(errors[b]):
            candidates[b, f, c] = Candidate(
                replace(base, temperature=temperatures[f]), PENALTIES[c], error
            )
        tied = np.argwhere(errors <= errors.min() + 1e-12)
        leading_logs = {leader: leading_logs[leader] for leader in set(tied[:, 0])}

    place = tied[
        ((tied - tied.mean(axis=0)) ** 2).sum(axis=1).argmin() if family.takes_middle_tie else 0
    ]
    best = candidates[tuple(place)]
    return list(candidates.values()), best, temper(leading_logs[place[0]], best.kernel.temperature)
