"""The automatic classifier's head: a score for each class, made into a probability."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gak.learn.embedding.automatic import Landmarks
from gak.learn.heads.calibration import calibrate
from gak.learn.heads.regression import Problem, Regression, regress
from gak.learn.heads.ridge import Loss, RidgeFit
from gak.learn.model import Head, Model
from gak.learn.training import TrainingSet


@dataclass(frozen=True, eq=False)
class ClassHead(Head):
    """softmax(slope · scores + offsets). `codes` numbers the class of each reference."""

    regression: Regression
    classes: np.ndarray
    slope: float
    offsets: np.ndarray
    codes: np.ndarray

    def logits(self, rows: np.ndarray) -> np.ndarray:
        return self.slope * self.regression(rows) + self.offsets

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        return softmax(self.logits(rows), axis=1)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.classes[self.probabilities(rows).argmax(axis=1)]

    def columns(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        probabilities = self.probabilities(rows)
        first, second = np.argsort(-probabilities, axis=1, kind="stable").T[:2]
        each = np.arange(len(rows))
        by_class = zip(self.classes, probabilities.T, strict=True)
        return {
            "predicted": self.classes[first],
            "probability": probabilities[each, first],
            "runner_up": self.classes[second],
            "runner_up_probability": probabilities[each, second],
            **{f"p({name})": column for name, column in by_class},
        }


def fit_classifier(
    training: TrainingSet, landmarks: Landmarks, rng: np.random.RandomState
) -> Model[ClassHead]:
    """Regress on +1 for a series' own class and −1 for the others, and calibrate the scores."""
    classes, firsts, codes, counts = np.unique(
        training.labels, return_index=True, return_inverse=True, return_counts=True
    )
    targets = np.where(codes[:, None] == np.arange(len(classes)), 1.0, -1.0)
    is_testable = _is_testable(classes, codes, training.groups)

    def tested(fit: RidgeFit) -> tuple[np.ndarray, np.ndarray]:
        counts_here = is_testable[fit.held_out]
        return fit.scores[counts_here], codes[fit.held_out][counts_here]

    loss = _squared_hinge(targets, training.weights * is_testable)
    problem = Problem(targets, training.groups, loss, lambda fit: _accuracy(*tested(fit)))
    embedding, regression, profile, fit = regress(training.by_class(), problem, landmarks, rng)

    slope, offsets = calibrate(*tested(fit), counts)
    offsets = offsets + np.log(training.weights[firsts])
    head = ClassHead(regression, classes, slope, offsets, codes[embedding.positions])
    return Model(training.data.recipe, training.in_the_whole(embedding), head, profile)


def _squared_hinge(targets: np.ndarray, weights: np.ndarray) -> Loss:
    """The squared hinge loss, as a share of that of guessing."""
    guess = targets.mean(axis=0)

    def total(at: np.ndarray, scores: np.ndarray) -> float:
        shortfalls = np.maximum(1 - targets[at] * scores, 0)
        return weights[at] @ np.square(shortfalls).mean(axis=1)

    def loss(at: np.ndarray, scores: np.ndarray) -> float:
        of_guessing = total(at, guess)
        return total(at, scores) / of_guessing if of_guessing else 1.0

    return loss


def _is_testable(classes: np.ndarray, codes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each series, whether its class is still there to learn when its group is left out."""
    class_of_each_pair, _ = np.unique([codes, groups], axis=1)
    is_spread = np.bincount(class_of_each_pair) > 1
    is_lone = ~is_spread & (np.bincount(codes) > 1)
    if is_lone.any():
        warnings.warn(
            f"Class {classes[is_lone].tolist()[0]!r} lies in one group, or is copies of one "
            "series, so its probabilities cannot be checked on held-out series. "
            "Add series of it from elsewhere.",
            stacklevel=4,
        )
    return is_spread[codes]


def _accuracy(scores: np.ndarray, codes: np.ndarray) -> float:
    return float(np.mean(scores.argmax(axis=1) == codes)) if len(codes) else np.nan
