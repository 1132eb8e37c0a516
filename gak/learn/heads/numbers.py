"""The automatic regressor's head."""

from dataclasses import dataclass, replace

import numpy as np

from gak.datasets import Dataset
from gak.learn.embedding.automatic import Landmarks
from gak.learn.heads.problems import NumberProblem
from gak.learn.heads.regression import Regression, regress
from gak.learn.model import Head, Model


@dataclass(frozen=True, eq=False)
class NumberHead(Head):
    """mean + unit · score. `targets` has each reference's own number, as such a score."""

    regression: Regression
    mean: float
    unit: float
    targets: np.ndarray

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.mean + self.unit * self.regression(rows)[:, 0]


def fit_regressor(
    data: Dataset,
    values: np.ndarray,
    groups: np.ndarray,
    landmarks: Landmarks,
    rng: np.random.RandomState,
) -> Model[NumberHead]:
    """`values` are the numbers to learn, and `groups` numbers from 0. Both are (series,)."""
    mean = float(values.mean())
    unit = float(np.ptp(values)) or 1.0
    problem = NumberProblem(groups, (values - mean) / unit)
    unlabelled = replace(data, labels=None, n_train=None)
    embedding, regression, profile, _ = regress(unlabelled, problem, landmarks, rng)
    head = NumberHead(regression, mean, unit, problem.values[embedding.positions])
    return Model(data.recipe, embedding, head, profile)
