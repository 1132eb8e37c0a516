"""What every estimator that gives answers does with new series."""

import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from gak.channels import numbered_channels
from gak.context import Progress, part
from gak.datasets import Training, load_like
from gak.learn.estimators.base import Estimator
from gak.learn.inputs import by_id
from gak.learn.labelling import label_table, warning_of_notes
from gak.learn.model import Answers


class Predictor(Estimator):
    @property
    def support_(self) -> np.ndarray:
        return self._model.embedding.positions

    def predict(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """One answer for each series of X. It warns if they are unlike the training set.

        A model of windows cuts a long recording, and pools its windows.
        """
        return self._answered(X, self._model.head.predict, executor, progress)

    def typicality(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """For each series, the share of training series that resemble the rest no more than it."""
        return self._answers(X, len, executor, progress).typicality

    def label(
        self,
        source: Any,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """The table that `gak predict` writes, with a row for each series in the source's order.

        source: series, or anything that `gak.load` takes, which is read as the training file was.
        options: those of `gak.load`, which win over the recipe's. With `window`, each window gets
            a row. `by_position=True` matches channels by their order, whatever their names.
        """
        model = self._model
        if isinstance(source, list | np.ndarray):
            source = model.as_new_set(source)
        with self._working(executor, progress):
            with part(0, 0):
                new = load_like(training_of(self), source, **options)
            table = label_table(model, new)
        if table.attrs["warning"]:
            warnings.warn(table.attrs["warning"], stacklevel=2)
        return table

    def _answers(
        self,
        X: Any,
        question: Callable[[np.ndarray], Any],
        executor: Executor | None,
        progress: Progress | None,
    ) -> Answers:
        model = self._model
        with self._working(executor, progress):
            return model.answer(model.prepare(X), question)

    def _answered(
        self,
        X: Any,
        question: Callable[[np.ndarray], np.ndarray],
        executor: Executor | None,
        progress: Progress | None,
    ) -> np.ndarray:
        answers = self._answers(X, question, executor, progress)
        for warning in filter(None, (answers.warning, warning_of_notes(answers.notes))):
            warnings.warn(warning, stacklevel=3)
        return np.concatenate(answers.chunks)


class Classifier(ClassifierMixin, Predictor):
    @property
    def classes_(self) -> np.ndarray:
        return self._model.head.classes

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of X that is predicted rightly."""
        return super().score(X, by_id(X, "y", y), by_id(X, "sample_weight", sample_weight))


def training_of(estimator: Estimator) -> Training:
    """With the classes as a file would spell them. A regressor or a clusterer has none."""
    model = estimator._model
    classes = tuple(map(str, getattr(estimator, "classes_", ())))
    channels = model.embedding.channel_names or numbered_channels(model.embedding.n_channels)
    return Training(model.recipe, classes, tuple(channels), model.head.labels_points)
