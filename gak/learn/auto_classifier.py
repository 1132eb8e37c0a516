"""The classifier that needs no settings."""

import warnings
from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin

from gak.datasets import Dataset
from gak.learn.calibration import calibrate
from gak.learn.explaining import Explanation
from gak.learn.ridge import Ridge
from gak.learn.supervised import SupervisedLearner
from gak.learn.training import Training
from gak.progress import Progress


class AutoClassifier(ClassifierMixin, SupervisedLearner):
    """Kernel ridge regression on a weighted mean of GA kernels, each on one view of the series.

    class_weight: None, "balanced" or a dict. It multiplies the odds of each class.
    landmarks: how many training series new ones are compared with. None is all, and "auto" is all up to 3,000.
    Fitting sets `classes_`, `kernel_`, `support_`, `penalty_`, `ridge_`, `preparation_` and `views_`, a DataFrame
    of each view's weight and its accuracy alone on held-out training series. `held_out_accuracy_` is that of all.
    """

    def __init__(
        self,
        *,
        class_weight: Any = None,
        landmarks: int | str | None = "auto",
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
        """`y` and `groups` have an entry for each series. A Dataset brings its own, and its preparation.

        Every choice is made on series that are held out together with their group and their exact copies.
        """
        with self._draft(X) as draft:
            draft._fit_classes(
                Training.of(X, y, self.class_weight, None, groups), executor, progress
            )
        return self

    def _fit_classes(
        self, training: Training, executor: Executor | None, progress: Progress | None
    ) -> None:
        classes, firsts, codes, counts = np.unique(training.labels, True, True, True)
        targets = np.where(codes[:, None] == np.arange(len(classes)), 1.0, -1.0)
        is_testable = _is_testable(training, classes, codes)
        weights = training.weights * is_testable

        def loss(at: np.ndarray, scores: np.ndarray) -> float:
            """The squared hinge loss, as a share of that of guessing."""
            losses = (
                np.maximum(1 - targets[at] * each, 0) ** 2
                for each in (scores, targets.mean(axis=0))
            )
            ours, guessing = (weights[at] @ each.mean(axis=1) for each in losses)
            return ours / guessing if guessing else 1.0

        def tested(ridge: Ridge) -> tuple[np.ndarray, np.ndarray]:
            return ridge.scores[is_testable[ridge.held_out]], codes[ridge.held_out][
                is_testable[ridge.held_out]
            ]

        data = Dataset(self._prepared(training.series), codes, channel_names=training.channel_names)
        ridge, alone = self._fit(data, targets, training.groups, loss, executor, progress)
        self._slope, offsets = calibrate(*tested(ridge), counts)
        self._offsets = offsets + np.log(training.weights[firsts])
        self.views_["accuracy"] = [_accuracy(*tested(each)) for each in alone]
        self.held_out_accuracy_ = _accuracy(*tested(ridge))
        self.classes_, self._codes, self.support_ = (
            classes,
            codes[self.support_],
            training.kept[self.support_],
        )

    def _logits(self, rows: np.ndarray) -> np.ndarray:
        return self._slope * self._scores(rows) + self._offsets

    def _probabilities(self, rows: np.ndarray) -> np.ndarray:
        return softmax(self._logits(rows), axis=1)

    def _predictions(self, rows: np.ndarray) -> np.ndarray:
        return self.classes_[self._probabilities(rows).argmax(axis=1)]

    def predict_proba(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """Calibrated probabilities, as (series, class) in the order of `classes_`."""
        return self._apply(X, self._probabilities, executor, progress)

    def decision_function(
        self, X: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """Scores whose softmax is `predict_proba`. With two classes, the log odds of the second."""
        logits = self._apply(X, self._logits, executor, progress)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def explain(
        self, x: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> Explanation:
        """Why the predicted class beats the runner-up. x is an array (length[, channels]) or a Dataset of one."""
        x, row = self._one_series(x, executor)
        probabilities, classes = self._probabilities(row[None])[0], self.classes_.tolist()
        chosen, rival = np.argsort(-probabilities, kind="stable")[:2]
        ours, theirs = (self._most_similar(row, code) for code in (chosen, rival))

        def margin(rows: np.ndarray) -> np.ndarray:
            return np.subtract(*self._logits(rows).T[[chosen, rival]])

        grounds, examples = (
            self._grounds(x, row, margin, theirs, executor, progress),
            self.support_[[ours[0], theirs[0]]],
        )
        return Explanation(
            classes[chosen], classes[rival], probabilities, examples=examples, **grounds
        )

    def _most_similar(self, row: np.ndarray, code: int) -> np.ndarray:
        """The references of a class, from the most similar on. If the landmarks miss the class, all of them."""
        order = np.argsort(-row, kind="stable")
        return order[self._codes[order] == code] if code in self._codes else order


def _is_testable(training: Training, classes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each series, whether its class is still there to learn when its group is left out."""
    is_spread = np.bincount(np.unique([codes, training.groups], axis=1)[0]) > 1
    if (is_lone := ~is_spread & (np.bincount(codes) > 1)).any():
        warnings.warn(
            f"Class {classes[is_lone].tolist()[0]!r} lies in one group, or is copies of one series, so its "
            "probabilities cannot be checked on held-out series. Add series of it from elsewhere.",
            stacklevel=4,
        )
    return is_spread[codes]


def _accuracy(scores: np.ndarray, codes: np.ndarray) -> float:
    return float(np.mean(scores.argmax(axis=1) == codes)) if len(codes) else np.nan
