"""What the heads for classes and for numbers share: ridge regression, on views that it weighs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gak.datasets import Dataset
from gak.engine.tasks import interruptibly
from gak.learn.embedding import Embedding
from gak.learn.embedding.automatic import Landmarks, fit_embedding
from gak.learn.embedding.views import VIEWS
from gak.learn.heads.ridge import Loss, RidgeFit, fit_ridge, fit_ridge_on_landmarks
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


class Problem(NamedTuple):
    """What a regression is to learn, and how it is judged."""

    targets: np.ndarray  # (series, target)
    groups: np.ndarray  # (series,), numbers from 0. A group is held out as a whole.
    loss: Loss
    quality: Callable[[RidgeFit], float]


class Regressed(NamedTuple):
    embedding: Embedding
    regression: Regression
    profile: TrainingProfile
    fit: RidgeFit


def regress(
    data: Dataset, problem: Problem, landmarks: Landmarks, rng: np.random.RandomState
) -> Regressed:
    """Weigh each view by how well it does alone, and regress on their weighted mean."""
    targets, groups, loss, quality = problem
    has_channels = data.series[0].shape[1] > 1
    view_qualities = []

    def weigh(name: str, gram: np.ndarray, sample: np.ndarray) -> float:
        alone = fit_ridge(
            gram, targets[sample], groups[sample], lambda at, scores: loss(sample[at], scores)
        )
        view_qualities.append(quality(alone._replace(held_out=sample)))
        factor = VIEWS[name].weight_with_channels if has_channels else 1
        return factor / (alone.loss + 0.01) ** 3  # views that are all but perfect weigh alike

    embedding, gram, chunks = fit_embedding(data, list(VIEWS), weigh, landmarks, rng)
    if len(gram) == len(targets):
        fit = interruptibly(lambda: fit_ridge(gram, targets, groups, loss))
    else:
        fit = fit_ridge_on_landmarks(gram, chunks, targets, groups, loss, rng)

    regression = Regression(
        fit.coefficients, fit.penalty, fit.shift, quality(fit), tuple(view_qualities)
    )
    profile = TrainingProfile.of(
        fit.rows, groups[fit.held_out], groups[embedding.positions], Ranges.of(data.series)
    )
    return Regressed(embedding, regression, profile, fit)
