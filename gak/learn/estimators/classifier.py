"""The classifier that needs no settings."""

from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from gak.context import Progress
from gak.learn.embedding.automatic import Landmarks
from gak.learn.estimators.automatic import AutoRidge
from gak.learn.estimators.predictor import Classifier
from gak.learn.explaining import Explanation, explain_class
from gak.learn.heads.classes import fit_classifier
from gak.learn.inputs import as_dataset, checked_labels, without_fills
from gak.learn.training import TrainingSet


class AutoClassifier(Classifier, AutoRidge):
    """Kernel ridge regression on a weighted mean of GA kernels, each on one view of the series.

    class_weight: None, "balanced" or a dict. It multiplies the odds of each class.
    landmarks: how many training series new ones are compared with. None is all, and "auto" is all
        up to 3,000.
    """

    def __init__(
        self,
        *,
        class_weight: Any = None,
        landmarks: Landmarks = "auto",
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.class_weight = class_weight
        self.landmarks = landmarks
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`y` and `groups` have an entry for each series. A Dataset brings its own, and its recipe.

        Every choice is made on series that are held out with their group and their copies.
        """
        data = as_dataset(X)
        labels = checked_labels(data, y)
        training = TrainingSet.of(
            without_fills(data, labels), labels, self.class_weight, groups=groups
        )
        rng = check_random_state(self.random_state)
        with self._working(executor, progress):
            model = fit_classifier(training, self.landmarks, rng)
        self.model_ = model
        return self

    @property
    def views_(self) -> pd.DataFrame:
        """Each view's weight, and its accuracy alone on held-out training series."""
        return super().views_.assign(accuracy=self._model.head.regression.view_qualities)

    @property
    def held_out_accuracy_(self) -> float:
        return self._model.head.regression.quality

    def predict_proba(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """Calibrated probabilities, as (series, class) in the order of `classes_`."""
        return self._answered(X, self._model.head.probabilities, executor, progress)

    def decision_function(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """Scores whose softmax is `predict_proba`. With two classes, the log odds of the second."""
        logits = self._answered(X, self._model.head.logits, executor, progress)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def explain(
        self, x: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> Explanation:
        """Why the predicted class beats the runner-up. x is one series, or a Dataset of one."""
        with self._working(executor, progress):
            return explain_class(self._model, self._subject(x))
