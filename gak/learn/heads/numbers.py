"""The automatic regressor's head."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from gak.context import part
from gak.datasets import Dataset
from gak.datasets.describing import series_in_words
from gak.learn.embedding.automatic import Landmarks
from gak.learn.heads.problems import NumberProblem
from gak.learn.heads.regression import Regression, regress
from gak.learn.heads.targets import Scale, judge_targets
from gak.learn.inputs import StrayValueWarning
from gak.learn.model import Head, Model


@dataclass(frozen=True, eq=False)
class NumberHead(Head):
    """mean + unit · score. `targets` has each reference's own number, as such a score.

    shift, log_centre: if they are set, the answer is exp(log_centre + unit · score) − shift.
    least: no answer is lower.
    """

    regression: Regression
    mean: float
    unit: float
    targets: np.ndarray
    shift: float | None = None
    log_centre: float | None = None
    least: float | None = None

    def predict(self, rows: np.ndarray) -> np.ndarray:
        centre = self.mean if self.log_centre is None else self.log_centre
        values = Scale(centre, self.unit, self.shift).values(self.regression(rows)[:, 0])
        return values if self.least is None else values.clip(self.least)


def fit_regressor(
    data: Dataset,
    values: np.ndarray,
    groups: np.ndarray,
    landmarks: Landmarks,
    rng: np.random.RandomState,
) -> Model[NumberHead]:
    """`values` are the numbers to learn, and `groups` numbers from 0. Both are (series,)."""
    with part(0, 0):
        is_believed, scale = judge_targets(data.series, values, groups, rng)
    if not is_believed.all():
        named = far_targets_in_words(data, values, ~is_believed)
        message = f"{named} Similar series have ordinary targets, so the model leaves it out."
        warnings.warn(StrayValueWarning(message), stacklevel=3)

    kept = np.flatnonzero(is_believed)
    problem = NumberProblem(groups[kept], scale.scores(values[kept]))
    unlabelled = replace(data, labels=None, n_train=None).select(kept)
    embedding, regression, profile, fit = regress(unlabelled, problem, landmarks, rng)
    head = NumberHead(
        regression,
        mean=float(values[kept].mean()),
        unit=scale.unit,
        targets=problem.values[embedding.positions],
        shift=scale.shift,
        log_centre=None if scale.shift is None else scale.unbiased(problem, fit).centre,
        least=scale.least_answer(values[kept]),
    )
    return Model(data.recipe, embedding.among(kept), head, profile, bridges_fills=True)


def far_targets_in_words(data: Dataset, values: np.ndarray, is_far: np.ndarray) -> str:
    first = int(is_far.argmax())
    others = values[~is_far]
    more = f" So have {is_far.sum() - 1:,} more." if is_far.sum() > 1 else ""
    return (
        f"{series_in_words(data, first)} has a target of {values[first]:g}, far "
        f"beyond the others' {others.min():.4g} to {others.max():.4g}.{more}"
    )
