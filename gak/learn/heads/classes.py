"""The automatic classifier's head: a score for each class, made into a probability."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gak.learn.embedding.automatic import MAX_SERIES_FOR_VIEWS, Landmarks
from gak.learn.heads.calibration import calibrate
from gak.learn.heads.problems import ClassProblem
from gak.learn.heads.regression import Regression, regress
from gak.learn.model import Head, Model
from gak.learn.training import TrainingSet
from gak.memory import check_memory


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
    check_memory(
        len(classes) * (len(codes) + 40 * min(len(codes), MAX_SERIES_FOR_VIEWS)),
        f"Learning {len(classes):,} classes from {len(codes):,} series",
        "Merge classes, or fit on data.sample(n).",
    )
    problem = ClassProblem(training.groups, codes, training.weights)
    _warn_of_lone_classes(classes, problem)
    embedding, regression, profile, fit = regress(training.by_class(), problem, landmarks, rng)

    is_tested = problem.is_testable[fit.held_out]
    slope, offsets = calibrate(fit.scores[is_tested], codes[fit.held_out][is_tested], counts)
    offsets = offsets + np.log(training.weights[firsts])
    head = ClassHead(regression, classes, slope, offsets, codes[embedding.positions])
    return Model(
        training.data.recipe, embedding.among(training.kept), head, profile, bridges_fills=True
    )


def _warn_of_lone_classes(classes: np.ndarray, problem: ClassProblem) -> None:
    is_lone = ~problem.is_testable & (np.bincount(problem.codes) > 1)[problem.codes]
    if is_lone.any():
        name = classes.tolist()[problem.codes[is_lone].min()]
        warnings.warn(
            f"Class {name!r} lies in one group, or is copies of one series, so its probabilities "
            "cannot be checked on held-out series. Add series of it from elsewhere.",
            stacklevel=4,
        )
