"""A support vector machine that picks its own kernel."""

from concurrent.futures import Executor
from typing import Any, Self

import pandas as pd

from gak.families import FAMILIES
from gak.learn.base import one_blas_thread
from gak.learn.search import search
from gak.learn.svc import SupportVectorClassifier
from gak.learn.training import Training
from gak.progress import Progress, part_of


class TunedSVC(SupportVectorClassifier):
    """An SVM that picks its kernel and C by cross-validation on the training set.

    `family` is "tempered", or "DTW", "SC", "DTAK", "GA" or "TGA" for the paper's grids. `T` fixes the band.
    `cv` is as in scikit-learn; `None` is three stratified folds, twice, seeded by `random_state`. Fitting sets
    what KernelSVC's does, and `C_` and `cv_results_`, a DataFrame of each candidate's kernel, C and error.
    """

    def __init__(
        self,
        family: str = "tempered",
        *,
        T: int | None = None,
        cv: Any = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.family = family
        self.T = T
        self.cv = cv
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        *,
        sample_weight: Any = None,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`y`, `groups` and `sample_weight` have an entry for each series. A Dataset brings its labels and groups.

        No fold tests on a group that it trains on. The weights count in the folds' errors too.
        """
        if self.family not in tuple(FAMILIES):
            raise ValueError(f"family must be one of {', '.join(FAMILIES)}, not {self.family!r}.")
        training = Training.of(X, y, self.class_weight, sample_weight, groups)
        if not (folds := training.folds(self.cv, self.random_state)):
            raise ValueError("cv gives no fold that has series both to train on and to test on.")
        with self._pool(executor) as pool, one_blas_thread():
            candidates, best, gram = search(
                FAMILIES[self.family], self.T, training, folds, pool, progress
            )
        with self._whole_or_not_at_all() as draft:
            draft._fit_gram(best.kernel, gram, training, best.C, part_of(progress, 1, 1))
            draft.C_, draft.cv_results_ = best.C, pd.DataFrame(candidates)
        return self
