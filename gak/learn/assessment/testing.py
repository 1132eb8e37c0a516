"""Fit any classifier or regressor on one fold, and test it."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_regressor
from sklearn.utils.validation import has_fit_parameter

from gak.context import part, report
from gak.datasets import Dataset
from gak.learn.estimators.base import Estimator
from gak.learn.estimators.predictor import Predictor


class FoldResult(NamedTuple):
    """Each array has an entry for each of the fold's test series."""

    model: Any
    predicted: np.ndarray
    warning: str = ""  # if they are unlike its training series
    probabilities: np.ndarray | None = None  # of the predicted classes


def try_on_fold(model: Any, data: Dataset, train: np.ndarray, test: np.ndarray) -> FoldResult:
    """The model is fitted in place."""
    if not isinstance(model, Predictor):
        with part(0, 0):
            result = _try_foreign(model, data, train, test)
        report(1)
        return result

    with part(0, 0.6):
        model.fit(data.select(train))
    head = model.model_.head

    def ask(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        columns = head.columns(rows)
        return columns["predicted"], columns.get("probability")

    with part(0.6, 1):
        answers = model._answers(data.select(test), ask, None, None)
    predicted, probabilities = zip(*answers.chunks, strict=True)
    own = None if probabilities[0] is None else np.concatenate(probabilities)
    return FoldResult(model, np.concatenate(predicted), answers.warning, own)


def predict_quietly(model: Predictor, X: Any) -> tuple[np.ndarray, str]:
    """The predictions, and the warning that `predict` would give."""
    answers = model._answers(X, model.model_.head.predict, None, None)
    return np.concatenate(answers.chunks), answers.warning


def _try_foreign(model: Any, data: Dataset, train: np.ndarray, test: np.ndarray) -> FoldResult:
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
        predicted = model.fit(as_input(train), truth[train], **extra).predict(as_input(test))
    except ValueError as error:
        if is_ragged and not has_ours:
            raise ValueError(
                f"{model} failed on series of unequal lengths. Resample them first. ({error})"
            ) from error
        raise
    if not (hasattr(model, "predict_proba") and hasattr(model, "classes_")):
        return FoldResult(model, predicted)
    is_predicted = model.classes_ == predicted[:, None]
    own = np.sum(model.predict_proba(as_input(test)) * is_predicted, axis=1)
    return FoldResult(model, predicted, "", own)
