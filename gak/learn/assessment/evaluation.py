"""An honest estimate of how well a model will do on new series."""

import warnings
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import check_random_state

from gak import context
from gak.checks import check_whole
from gak.context import Progress, in_turn, part, working
from gak.datasets import Dataset
from gak.kernels import Kernel, checked_kernel, log_normalised
from gak.learn.assessment import advice
from gak.learn.assessment.baseline import nearest_in_folds
from gak.learn.assessment.reports import (
    Evaluation,
    NumberEvaluation,
    report_on_classes,
    report_on_numbers,
)
from gak.learn.assessment.segments import SegmentEvaluation, evaluate_segmenter
from gak.learn.assessment.setup import Setup
from gak.learn.assessment.suspects import no_suspects, suspects_by, suspects_of
from gak.learn.assessment.testing import try_on_fold
from gak.learn.assessment.trial import Trial
from gak.learn.estimators.classifier import AutoClassifier
from gak.learn.estimators.segmenter import AutoSegmenter
from gak.learn.folds import FOLDS, Folds, grouped_folds, inseparable, stratified_folds
from gak.learn.heads.search import cross_validate
from gak.learn.heads.svm import check_svm_fits
from gak.learn.inputs import StrayValueWarning, check_is_cut, checked_labels, checked_targets
from gak.progress_bar import progress_shown

Report = Evaluation | NumberEvaluation | SegmentEvaluation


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
) -> Report:
    """Fit clones of a classifier, regressor or segmenter, and test each on series it has not seen.

    model: any that follows scikit-learn. One with no part of ours in it gets series of one length
        as a table, with a series to a row.
    folds: None is the set's own split, or else five stratified folds. Folds keep groups, copies
        and near copies together.
    baseline: whether other models run too: 1-NN DTW on the same folds, and the automatic
        classifier, which alone looks for suspect labels. A segmenter has neither.
    keep_models: whether the report's `models` has the fitted clone of each fold.
    progress: with None, a long run shows its progress on standard error.
    """
    with working(executor, progress), progress_shown("Evaluating"):
        report, _ = assess(model, data, folds, random_state, baseline)
    return report if keep_models else replace(report, models=())


def assess(
    model: Any, data: Dataset, folds: int | None, random_state: Any, baseline: bool
) -> tuple[Report, Trial]:
    """The report with each fold's model, and the trial on which changes can be tested."""
    report: Report
    # The report names stray values once, by their place in the whole set.
    with warnings.catch_warnings(action="ignore", category=StrayValueWarning):
        if isinstance(model, AutoSegmenter):
            report, trial = evaluate_segmenter(model, data, folds, check_random_state(random_state))
        else:
            report, trial = _evaluate_predictor(model, data, folds, random_state, baseline)

    setup = Setup.of(model, data, folds, random_state)
    is_learnt = advice.beats_guessing(trial.losses, trial.guessing)
    suspects = no_suspects() if report.suspects is None else report.suspects
    sentences = advice.on_labels(suspects)
    if is_learnt:
        sentences += advice.on_groups(trial.losses, setup.group_noun)
    if is_learnt and isinstance(report, Evaluation):
        tested = np.concatenate([test for _, test in trial.folds])
        sentences += advice.on_classes(trial.losses, report.predictions.loc[tested])
    findings: dict[str, Any] = {
        "by_group": trial.losses.by_group(),
        "suspects": suspects,
        "advice": tuple(sentences),
        "beats_guessing": is_learnt,
    }
    return replace(report, setup=setup, **findings), trial


def _evaluate_predictor(
    model: Any, data: Dataset, folds: int | None, random_state: Any, baseline: bool
) -> tuple[Evaluation | NumberEvaluation, Trial]:
    is_model = hasattr(model, "__sklearn_tags__") and not isinstance(model, type)
    if not (is_model and (is_classifier(model) or is_regressor(model))):
        raise ValueError(
            "model must be a scikit-learn classifier or regressor, "
            f"such as gak.AutoClassifier(), not {model!r}."
        )
    parts = folds_of(data, folds, random_state, numeric=is_regressor(model))
    with part(0, 0.85):
        results = [try_on_fold(clone(model), data, *fold) for fold in in_turn(parts)]
    with part(0.85, 0.92):
        nearest = nearest_in_folds(data.series, parts) if baseline else None

    report: Evaluation | NumberEvaluation
    if is_regressor(model):
        report = report_on_numbers(data, parts, results, nearest)
    else:
        report = report_on_classes(data, parts, results, nearest)
        with part(0.92, 1):
            if isinstance(model, AutoClassifier):
                report = replace(report, suspects=suspects_by(results[0].model, data))
            elif baseline:
                report = replace(report, suspects=suspects_of(data))
    models = tuple(result.model for result in results)
    context.report(1)
    return replace(report, models=models), Trial.of_predictor(model, data, parts, results)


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
    check_is_set(data)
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


def check_is_set(data: object) -> None:
    if not isinstance(data, Dataset):
        raise ValueError(
            f"data must be a gak.Dataset, such as gak.Dataset(X, y), not a {type(data).__name__}."
        )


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
