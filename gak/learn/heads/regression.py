"""What the heads for classes and for numbers share: ridge regression, on views that it weighs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gak.datasets import Dataset
from gak.engine.tasks import interruptibly
from gak.learn.embedding import Embedding
from gak.learn.embedding.automatic import Landmarks, fit_embedding
from gak.learn.embedding.fitting import Mix, Sample
from gak.learn.heads.choosing import choose_kernel
from gak.learn.heads.problems import Problem
from gak.learn.heads.ridge import RidgeFit, fit_ridge_on_landmarks
from gak.learn.profile import Ranges, TrainingProfile


@dataclass(frozen=True, eq=False)
class Regression:
    """From rows (series, reference) to scores (series, target).

    quality, view_qualities: the held-out accuracy or R², of all views and of each alone.
    """

    coefficients: np.ndarray
    penalty: float
    shift: float
    quality: float
    view_qualities: tuple[float, ...]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows + 1) @ self.coefficients


class Regressed(NamedTuple):
    embedding: Embedding
    regression: Regression
    profile: TrainingProfile
    fit: RidgeFit


def regress(
    data: Dataset, problem: Problem, landmarks: Landmarks, rng: np.random.RandomState
) -> Regressed:
    """Choose a mix of views on held-out series, and regress on it."""
    targets = problem.targets
    groups = problem.groups
    view_qualities: list[float] = []

    def choose(sample: Sample, positions: np.ndarray, is_large: bool) -> Mix:
        choice = choose_kernel(sample, problem.select(positions), is_large, rng)
        view_qualities.extend(choice.qualities)
        return choice.mix

    embedding, gram, chunks = fit_embedding(data, choose, landmarks, rng)
    if len(gram) == len(targets):
        fit = interruptibly(lambda: problem.ridge(gram))
    else:
        fit = fit_ridge_on_landmarks(gram, chunks, targets, groups, problem.loss, rng)

    regression = Regression(
        fit.coefficients, fit.penalty, fit.shift, problem.quality_of(fit), tuple(view_qualities)
    )
    profile = TrainingProfile.of(
        fit.rows, groups[fit.held_out], groups[embedding.positions], Ranges.of(data.series)
    )
    return Regressed(embedding, regression, profile, fit)
