"""What the automatic estimators share."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from gak.context import part
from gak.datasets import Dataset
from gak.datasets.recipe import Steps
from gak.learn.estimators.predictor import Predictor
from gak.learn.explaining import Subject
from gak.series import as_series


class AutoEstimator(Predictor):
    """Its kernel is a weighted mean of GA kernels, each on one view of the series."""

    @property
    def preparation_(self) -> Steps:
        return self._model.recipe.steps

    @property
    def views_(self) -> pd.DataFrame:
        names = [term.view.name for term in self.kernel_.kernels]
        return pd.DataFrame({"view": names, "weight": self.kernel_.weights})


class AutoRidge(AutoEstimator):
    """Its head is kernel ridge regression."""

    @property
    def penalty_(self) -> float:
        return self._model.head.regression.penalty

    @property
    def ridge_(self) -> float:
        return self._model.head.regression.shift

    def _subject(self, x: Any) -> Subject:
        """The argument of `explain`: one series (length[, channels]), or a set of one."""
        model = self._model
        if not isinstance(x, Dataset | pd.DataFrame):
            x = as_series(x, "x")
        given = x if isinstance(x, Dataset) else model.as_new_set([x])
        if len(given.series) > 1:
            raise ValueError(
                f"explain takes one series, not {len(given.series)}. "
                "Pick one with data.select([position])."
            )
        prepared = model.prepare(given)
        with part(0, 0):
            answers = model.answer(prepared, np.asarray)
        if answers.warning:
            warnings.warn(answers.warning, stacklevel=3)
        return Subject(given, prepared, answers.chunks[0][0])
