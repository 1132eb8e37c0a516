"""The model that says what happened when in a continuous recording."""

import warnings
from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from gak.context import Progress, part
from gak.datasets import Dataset, load_like
from gak.learn.estimators.base import Estimator
from gak.learn.estimators.predictor import training_of
from gak.learn.timeline.fitting import check_recordings, fit_segmenter
from gak.learn.timeline.timelines import (
    Timeline,
    all_segments,
    as_recordings,
    timelines_of,
    warning_on,
)


class AutoSegmenter(Estimator):
    """The automatic classifier on sliding windows, smoothed over time.

    window: what it sees around each moment: points, a duration such as "2s", or "auto".
    """

    def __init__(
        self, *, window: int | str = "auto", random_state: Any = 0, n_jobs: int | None = -1
    ) -> None:
        self.window = window
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, data: Dataset, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> Self:
        """`data` has `point_labels`, or else a label for each recording."""
        check_recordings(data)
        window = None if self.window == "auto" else self.window
        with self._working(executor, progress):
            model = fit_segmenter(data, window, check_random_state(self.random_state))
        self.model_ = model
        return self

    @property
    def classes_(self) -> np.ndarray:
        return self._model.head.classes

    @property
    def unknown_(self) -> str:
        """The label of a segment that is unlike anything learnt."""
        return self._model.head.unknown

    @property
    def window_(self) -> int:
        """In points, at the recipe's rate."""
        return self._model.head.window

    def predict(
        self, recordings: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> list[np.ndarray]:
        """For each recording, a label for each of its points."""
        timelines, _ = self._timelines(recordings, executor, progress)
        return [timeline.point_labels for timeline in timelines]

    def timelines(
        self, recordings: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> list[Timeline]:
        """For each recording, its segments and the probabilities behind them."""
        timelines, _ = self._timelines(recordings, executor, progress)
        return timelines

    def label(
        self,
        source: Any,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """A row for each segment: series, start, end, label, probability.

        Start and end are times from the recording's beginning where it has times, and else
        positions. The end is exclusive.

        source: recordings, or anything that `gak.load` takes, which is read by the recipe.
        options: those of `gak.load`, which win over the recipe's, and `by_position`.
        """
        if isinstance(source, list | np.ndarray):
            source = as_recordings(self._model, source)
        with self._working(executor, progress):
            with part(0, 0):
                new = load_like(training_of(self), source, **options)
            timelines, warning = self._timelines(new, None, None)
        table = all_segments(timelines)
        table.attrs["warning"] = warning
        return table

    def _timelines(
        self, recordings: Any, executor: Executor | None, progress: Progress | None
    ) -> tuple[list[Timeline], str]:
        model = self._model
        new = as_recordings(model, recordings)
        with self._working(executor, progress):
            timelines = timelines_of(model, new)
        warning = warning_on(model, new, timelines)
        if warning:
            warnings.warn(warning, stacklevel=3)
        return timelines, warning
