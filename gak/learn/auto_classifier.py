"""The classifier that needs no settings."""

import warnings
from concurrent.futures import Executor
from copy import copy
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gak.datasets import Dataset
from gak.learn.automatic import AutoLearner
from gak.learn.base import one_blas_thread
from gak.learn.calibration import calibrate
from gak.learn.explaining import Explanation, evidence, votes
from gak.learn.ridge import Ridge
from gak.learn.training import Training
from gak.progress import Progress
from gak.series import as_series

_NEIGHBOURS, _STAND_INS = 5, 5


class AutoClassifier(ClassifierMixin, AutoLearner):
    """Kernel ridge regression on a weighted mean of GA kernels, each on one view of the series.

    class_weight: None, "balanced" or a dict. It multiplies the odds of each class.
    landmarks: how many training series new ones are compared with. None is all, and "auto" is all up to 3,000.
    Fitting sets `classes_`, `kernel_`, `support_`, `penalty_`, `ridge_`, `preparation_` and `views_`, a DataFrame
    of each view's weight and its accuracy alone on held-out training series. `held_out_accuracy_` is that of all.
    """

    _ids: np.ndarray | None

    def __init__(
        self, *, class_weight: Any = None, landmarks: int | str | None = "auto", random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:  # fmt: skip
        self.class_weight = class_weight
        self.landmarks = landmarks
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any = None, groups: Any = None,
        *, executor: Executor | None = None, progress: Progress | None = None,
    ) -> Self:  # fmt: skip
        """`y` and `groups` have an entry for each series. A Dataset brings its own, and its preparation.

        Every choice is made on series that are held out together with their group and their exact copies.
        """
        draft = copy(self)  # so that a fit that fails, or is cancelled, leaves the model as it was
        draft._take_preparation(X)
        draft._ids = X.ids if isinstance(X, Dataset) else None
        draft._fit_classes(Training.of(X, y, self.class_weight, None, groups), executor, progress)
        self.__dict__.update(vars(draft))
        return self

    def _fit_classes(self, training: Training, executor: Executor | None, progress: Progress | None) -> None:
        classes, firsts, codes, counts = np.unique(training.labels, True, True, True)
        targets = np.where(codes[:, None] == np.arange(len(classes)), 1.0, -1.0)
        is_testable = _is_testable(training, classes, codes)
        weights = training.weights * is_testable

        def loss(at: np.ndarray, scores: np.ndarray) -> float:
            """The squared hinge loss, as a share of that of guessing."""
            losses = (np.maximum(1 - targets[at] * each, 0) ** 2 for each in (scores, targets.mean(axis=0)))
            ours, guessing = (weights[at] @ each.mean(axis=1) for each in losses)
            return ours / guessing if guessing else 1.0

        def tested(ridge: Ridge) -> tuple[np.ndarray, np.ndarray]:
            return ridge.scores[is_testable[ridge.held_out]], codes[ridge.held_out][is_testable[ridge.held_out]]

        data = Dataset(self._prepared(training.series), codes, channel_names=training.channel_names)
        ridge, alone = self._fit(data, targets, training.groups, loss, executor, progress)
        self._slope, offsets = calibrate(*tested(ridge), counts)
        self._offsets = offsets + np.log(training.weights[firsts])
        self.views_["accuracy"] = [_accuracy(*tested(each)) for each in alone.values()]
        self.held_out_accuracy_ = _accuracy(*tested(ridge))
        self.classes_, self._codes, self.support_ = classes, codes[self.support_], training.kept[self.support_]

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

    def explain(self, x: Any, *, executor: Executor | None = None, progress: Progress | None = None) -> Explanation:
        """Why the predicted class beats the runner-up. x is an array (length[, channels]) or a Dataset of one."""
        check_is_fitted(self)
        given = self._references.checked(x if isinstance(x, Dataset) else [as_series(x, "x")])
        if len(given) > 1:
            raise ValueError(f"explain takes one series, not {len(given)}. Pick one with data.select([position]).")
        rows = self._apply(given, np.asarray, executor, None)
        probabilities = self._probabilities(rows)[0]
        chosen, rival = np.argsort(-probabilities, kind="stable")[:2]
        ours, theirs = (self._most_similar(rows[0], code) for code in (chosen, rival))

        with self._pool(executor) as pool, one_blas_thread():

            def margins(series: list[np.ndarray]) -> np.ndarray:
                logits = np.concatenate([self._logits(rows) for rows in self._references.rows(series, pool, None)])
                return logits[:, chosen] - logits[:, rival]

            stand_ins = [self._references.series[at] for at in theirs[:_STAND_INS]]
            along_time, by_channel = evidence(self._prepared(given)[0], stand_ins, margins, len(given[0]), progress)
            voters, shares = votes(self._references, rows[0], self.penalty_ + self.ridge_, pool)
        neighbours, classes = self.support_[voters[:_NEIGHBOURS]], self.classes_.tolist()
        return Explanation(
            label=classes[chosen], rival=classes[rival], probabilities=probabilities,
            evidence=along_time, channels=by_channel, examples=self.support_[[ours[0], theirs[0]]],
            neighbours=neighbours, votes=shares[:_NEIGHBOURS], ids=None if self._ids is None else self._ids[neighbours],
        )  # fmt: skip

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
