"""An honest estimate of how well a model will do on new series."""

import warnings
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from gak.checks import check_whole
from gak.context import Progress, in_turn, part, report, working
from gak.datasets import Dataset
from gak.kernels import Kernel, checked_kernel, log_normalised
from gak.learn.assessment.baseline import nearest_in_folds
from gak.learn.assessment.reports import (
    Evaluation,
    FoldResult,
    NumberEvaluation,
    report_on_classes,
    report_on_numbers,
)
from gak.learn.assessment.segments import SegmentEvaluation, evaluate_segmenter
from gak.learn.estimators.base import Estimator
from gak.learn.estimators.predictor import Predictor
from gak.learn.estimators.segmenter import AutoSegmenter
from gak.learn.folds import FOLDS, Folds, grouped_folds, inseparable, stratified_folds
from gak.learn.heads.search import cross_validate
from gak.learn.heads.svm import check_svm_fits
from gak.learn.inputs import StrayValueWarning, check_is_cut, checked_labels, checked_targets
from gak.progress_bar import progress_shown


def evaluate(
    model: Any,
    data: Dataset,
    *,
    folds: int | None = None,
    random_state: Any = 0,
    baseline: bool = True,
    keep_models: bool = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Evaluation | NumberEvaluation | SegmentEvaluation:
    """Fit clones of a classifier, regressor or segmenter, and test each on series it has not seen.

    model: any that follows scikit-learn. One with no part of ours in it gets series of one length
        as a table, with a series to a row.
    folds: None is the set's own split, or else five stratified folds. Folds keep groups, copies
        and near copies together.
    baseline: whether to run 1-NN DTW on the same folds. A segmenter has no baseline.
    keep_models: whether the report's `models` has the fitted clone of each fold.
    progress: with None, a long run shows its progress on standard error.
    """
    if isinstance(model, AutoSegmenter):
        with working(executor, progress), progress_shown("Evaluating"), _strays_unnamed():
            found = evaluate_segmenter(model, data, folds, check_random_state(random_state))
        return found if keep_models else replace(found, models=())
    is_model = hasattr(model, "__sklearn_tags__") and not isinstance(model, type)
    if not (is_model and (is_classifier(model) or is_regressor(model))):
        raise ValueError(
            "model must be a scikit-learn classifier or regressor, "
            f"such as gak.AutoClassifier(), not {model!r}."
        )
    parts = folds_of(data, folds, random_state, numeric=is_regressor(model))
    share = 0.9 if baseline else 1
    with working(executor, progress), progress_shown("Evaluating"):
        with part(0, share), _strays_unnamed():
            results = [_test(clone(model), data, *fold, keep_models) for fold in in_turn(parts)]
        with part(share, 1):
            nearest = nearest_in_folds(data.series, parts) if baseline else None
    summarise = report_on_numbers if is_regressor(model) else report_on_classes
    models = tuple(result.model for result in results) if keep_models else ()
    return replace(summarise(data, parts, results, nearest), models=models)


def _strays_unnamed() -> Any:
    """The report names stray values once, by their place in the whole set."""
    return warnings.catch_warnings(action="ignore", category=StrayValueWarning)


def svm_errors(
    kernels: Sequence[Kernel],
    data: Dataset,
    *,
    C: float = 100.0,
    folds: int = 3,
    random_state: Any = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> np.ndarray:
    """The mean error over the folds of an SVM on each kernel, as (kernel,).

    The folds are those of `evaluate`. It is quicker than that, as they share one Gram matrix.
    """
    parts = folds_of(data, folds, random_state)
    labels = checked_labels(data)
    check_svm_fits(len(labels))
    weights = np.ones(len(labels))
    errors = []
    with working(executor, progress):
        for kernel in in_turn([checked_kernel(kernel) for kernel in kernels]):
            logs = log_normalised(kernel, data.series)
            errors += list(cross_validate(logs, kernel._temperature, labels, weights, parts, [C]))
    return np.array(errors)


def folds_of(
    data: Dataset, folds: int | None = None, random_state: Any = 0, *, numeric: bool = False
) -> Folds:
    """The folds that `evaluate` takes, each as (positions to train on, positions to test on).

    numeric: whether the set's targets are to be learnt, and not its labels.
    """
    if not isinstance(data, Dataset):
        raise ValueError(
            f"data must be a gak.Dataset, such as gak.Dataset(X, y), not a {type(data).__name__}."
        )
    rng = check_random_state(random_state)
    if numeric:
        checked_targets(data)
        parts = _split(data, None, folds, rng)
        if any(len(train) < 2 for train, _ in parts):
            raise ValueError("A training part holds fewer than two series. Add series.")
        return parts

    check_is_cut(data)
    if data.labels is None and data.targets is None:
        raise ValueError("The set has no labels to test against. Add them, or name their column.")
    labels = checked_labels(data)
    parts = _split(data, labels, folds, rng)
    _check_classes(labels, parts, has_groups=data.groups is not None)
    return parts


def _split(
    data: Dataset, labels: np.ndarray | None, folds: int | None, rng: np.random.RandomState
) -> Folds:
    strata = np.zeros(len(data.series)) if labels is None else labels
    if folds is None and data.n_train:
        return [(np.arange(data.n_train), np.arange(data.n_train, len(strata)))]
    count = FOLDS if folds is None else folds
    check_whole("folds", count, 2)
    groups = inseparable(data.series, data.groups, labels)
    is_each_alone = groups.max() == len(groups) - 1
    if is_each_alone:
        return stratified_folds(strata, count, 1, rng)
    return grouped_folds(strata, groups, count, 1, rng)


def _check_classes(labels: np.ndarray, folds: Folds, has_groups: bool) -> None:
    tests_what_it_learnt = any(np.isin(labels[test], labels[train]).any() for train, test in folds)
    if has_groups and not tests_what_it_learnt:
        raise ValueError(
            "Each class lies in one group, such as one recording, so it could only be tested on "
            "neighbours of its training series. Record each class at least twice."
        )
    for train, _ in folds:
        if len(set(labels[train])) < 2:
            lacking = np.setdiff1d(labels, labels[train]).tolist()[0]
            cure = "Record it in a second group." if has_groups else "Add series of it."
            raise ValueError(
                f"A training part holds only one class: {lacking!r}, with "
                f"{np.sum(labels == lacking):,} series, cannot be both learnt and tested. {cure}"
            )


def _test(
    model: Any, data: Dataset, train: np.ndarray, test: np.ndarray, keep_model: bool
) -> FoldResult:
    if isinstance(model, Predictor):
        with part(0, 0.6):
            model.fit(data.select(train))
        with part(0.6, 1):
            predicted, warning = predict_quietly(model, data.select(test))
    else:
        with part(0, 0):
            predicted = _fit_and_predict(model, data, train, test)
        warning = ""
        report(1)
    return FoldResult(predicted, warning, model if keep_model else None)


def predict_quietly(model: Predictor, X: Any) -> tuple[np.ndarray, str]:
    """The predictions, and the warning that `predict` would give."""
    answers = model._answers(X, model.model_.head.predict, None, None)
    return np.concatenate(answers.chunks), answers.warning


def _fit_and_predict(model: Any, data: Dataset, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """For a model that knows nothing of a Dataset."""
    has_ours = any(isinstance(each, Estimator) for each in model.get_params().values())
    is_ragged = len({len(x) for x in data.series}) > 1

    def as_input(positions: np.ndarray) -> Any:
        series = [data.series[at] for at in positions]
        return series if has_ours or is_ragged else np.reshape(series, (len(series), -1))

    truth = np.asarray(data.targets if is_regressor(model) else data.labels)
    extra = {}
    if data.groups is not None and has_fit_parameter(model, "groups"):
        extra["groups"] = data.groups[train]
    try:
        return model.fit(as_input(train), truth[train], **extra).predict(as_input(test))
    except ValueError as error:
        if is_ragged and not has_ours:
            raise ValueError(
                f"{model} failed on series of unequal lengths. Resample them first. ({error})"
            ) from error
        raise
