"""An honest estimate of how well a classifier or a regressor will do on new series."""

from concurrent.futures import Executor
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from gak.datasets import Dataset
from gak.kernels import DTW
from gak.learn.base import SeriesEstimator
from gak.learn.predictor import Predictor
from gak.learn.reports import Evaluation, NumberEvaluation, Tried, summarise, summarise_numbers
from gak.learn.training import (
    Folds,
    checked_labels,
    checked_targets,
    grouped_folds,
    joined_groups,
    stratified_folds,
)
from gak.progress import Progress, in_turn, part_of
from gak.series import check_whole

FOLDS = 5
_CHUNK_ENTRIES = 2**22


def evaluate(
    model: Any,
    data: Dataset,
    *,
    folds: int | None = None,
    random_state: Any = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Evaluation | NumberEvaluation:
    """Fit clones of a scikit-learn classifier or regressor, and test each on series that it has not seen.

    `folds=None` is the set's own split, or else five stratified folds, which keep groups and exact copies together.
    A model with no part of ours in it gets series of one length as a table, with a series to a row.
    """
    is_model = hasattr(model, "__sklearn_tags__") and not isinstance(model, type)
    if not (is_model and (is_classifier(model) or is_regressor(model))):
        raise ValueError(
            f"model must be a scikit-learn classifier or regressor, such as gak.AutoClassifier(), not {model!r}."
        )
    parts = folds_of(data, folds, random_state, numeric=is_regressor(model))
    tried = try_folds(model, data, parts, executor=executor, progress=part_of(progress, 0, 0.8))
    nearest = nearest_in_folds(data, parts, executor=executor, progress=part_of(progress, 0.8, 1))
    return (summarise_numbers if is_regressor(model) else summarise)(data, parts, tried, nearest)


def folds_of(
    data: Dataset, folds: int | None = None, random_state: Any = 0, *, numeric: bool = False
) -> Folds:
    if not isinstance(data, Dataset):
        raise ValueError(
            f"data must be a gak.Dataset, such as gak.Dataset(X, y), not a {type(data).__name__}."
        )
    rng, count = check_random_state(random_state), len(data.series)
    if numeric:
        checked_targets(data, None, count)
        parts = _split(data, np.zeros(count), folds, rng)
        if any(len(train) < 2 for train, _ in parts):
            raise ValueError("A training part holds fewer than two series. Add series.")
        return parts
    if data.labels is None and data.targets is None:
        raise ValueError("The set has no labels to test against. Add them, or name their column.")
    parts = _split(data, labels := checked_labels(data, None, count), folds, rng)
    if data.groups is not None and not any(
        np.isin(labels[test], labels[train]).any() for train, test in parts
    ):
        raise ValueError(
            "Each class lies in one group, such as one recording, so it could only be tested on neighbours of its "
            "training series. Record each class at least twice."
        )
    for train, _ in parts:
        if len(set(labels[train])) < 2:
            lacking = np.setdiff1d(labels, labels[train]).tolist()[0]
            cure = "Add series of it." if data.groups is None else "Record it in a second group."
            raise ValueError(
                f"A training part holds only one class: {lacking!r}, with {np.sum(labels == lacking):,} series, cannot "
                f"be both learnt and tested. {cure}"
            )
    return parts


def _split(
    data: Dataset, strata: np.ndarray, folds: int | None, rng: np.random.RandomState
) -> Folds:
    if folds is None and data.n_train:
        return [(np.arange(data.n_train), np.arange(data.n_train, len(strata)))]
    check_whole("folds", folds := FOLDS if folds is None else folds, 2)
    groups = joined_groups(data.series, data.groups)
    is_free = groups.max() == len(groups) - 1
    return (
        stratified_folds(strata, 1, rng, folds)
        if is_free
        else grouped_folds(strata, groups, folds, 1, rng)
    )


def try_folds(
    model: Any,
    data: Dataset,
    folds: Folds,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Tried]:
    return [
        _tried(clone(model), data, train, test, executor, part)
        for (train, test), part in in_turn(folds, progress)
    ]


def _tried(
    model: Any,
    data: Dataset,
    train: np.ndarray,
    test: np.ndarray,
    executor: Executor | None,
    progress: Progress | None,
) -> Tried:
    if isinstance(model, Predictor):
        model.fit(data.select(train), executor=executor, progress=part_of(progress, 0, 0.6))
        found = model._compare(
            data.select(test), model._predictions, executor, part_of(progress, 0.6, 1)
        )
        return Tried(model, found.outcomes, found.warning)
    has_ours = any(isinstance(part, SeriesEstimator) for part in model.get_params().values())
    is_ragged = len({len(x) for x in data.series}) > 1
    X_train, X_test = (data.select(part).series for part in (train, test))
    tables = [
        X if has_ours or is_ragged else np.reshape(X, (len(X), -1)) for X in (X_train, X_test)
    ]
    groups = (
        {"groups": data.groups[train]}
        if data.groups is not None and has_fit_parameter(model, "groups")
        else {}
    )
    truth = np.asarray(data.targets if is_regressor(model) else data.labels)
    try:
        predicted = model.fit(tables[0], truth[train], **groups).predict(tables[1])
    except ValueError as error:
        if is_ragged and not has_ours:
            raise ValueError(
                f"{model} failed on series of unequal lengths. Resample them first. ({error})"
            ) from error
        raise
    if progress:
        progress(1)
    return Tried(model, predicted)


def nearest_in_folds(
    data: Dataset,
    folds: Folds,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[np.ndarray]:
    """For each fold, the position in the set of each test series' nearest training series."""
    return [
        train[nearest_neighbour(data.select(train), data.select(test), executor, part)]
        for (train, test), part in in_turn(folds, progress)
    ]


def nearest_neighbour(
    train: Dataset, test: Dataset, executor: Executor | None, progress: Progress | None
) -> np.ndarray:
    """For each test series, the position of the training series that is nearest under DTW."""
    step = _CHUNK_ENTRIES // len(train.series) + 1
    nearest = [
        DTW()
        .log(test.series[start : start + step], train.series, executor=executor, progress=part)
        .argmax(axis=1)
        for start, part in in_turn(range(0, len(test.series), step), progress)
    ]
    return np.concatenate(nearest)
