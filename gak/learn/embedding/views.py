"""The automatic learners' views of a series."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gak.engine.block import lengths_of
from gak.engine.tasks import run_tasks
from gak.kernels import BatchView
from gak.kernels.base import Batch
from gak.learn.embedding import features
from gak.learn.embedding.standardising import Standardiser, fingerprint

_VALUES_IN_TASK = 2**15


def _draw_nothing(X: np.ndarray, rng: np.random.RandomState) -> tuple[np.ndarray, ...]:
    return ()


class ViewKind(NamedTuple):
    """One way to look at a series, before it is fitted to a training set."""

    sentence: str
    # None stands for the length, which standardised series have lost.
    features: Callable[..., np.ndarray] | None
    draw: Callable[..., tuple[np.ndarray, ...]] = _draw_nothing  # the features' random arguments
    coarse_steps: int | None = None  # in place of the features' own number
    weight_with_channels: float = 1  # a factor on its weight where the series have several channels
    # Of a sharp view, which sees only near neighbours: σ over the median distance between points.
    sigma: float = 0


VIEWS = {
    "Values": ViewKind(
        "How high the series is at each moment.",
        features.values,
        coarse_steps=32,
        # No other view sees where all channels are at once, such as a sensor's posture.
        weight_with_channels=2,
    ),
    "Shapes": ViewKind(
        "The outline of each quarter-length part, whatever its height.",
        features.shapes,
        coarse_steps=24,
    ),
    "Texture": ViewKind(
        "How much it rises, falls and bends at each moment, from close up to far away.",
        features.texture,
        coarse_steps=24,
    ),
    "Quantiles": ViewKind(
        "Which values, slopes and bends occur in each part, in any order.", features.quantiles
    ),
    "Spectrum": ViewKind("How strong its slow and its fast oscillations are.", features.spectrum),
    "Patterns": ViewKind(
        "How much of the time it follows each of many small random patterns.",
        features.patterns,
        features.draw_patterns,
    ),
    "Matches": ViewKind(
        "How well each of many small random patterns fits where it fits best.",
        features.matches,
        features.draw_matches,
    ),
    "Length": ViewKind("How long it lasts, which the other views cannot see.", None),
    "Order": ViewKind(
        "Which ups and downs it has in which order, however far they have moved in time.",
        features.smooth_values,
        sigma=1 / 8,
    ),
    "Outline": ViewKind(
        "Its whole course, with little stretching of time, so that noise averages out.",
        features.values,
        sigma=7,
    ),
}
FLAT_VIEWS = [name for name, view in VIEWS.items() if not view.sigma]
SHARP_VIEWS = [name for name, view in VIEWS.items() if view.sigma]


@dataclass(frozen=True, eq=False, repr=False)
class FittedView(BatchView):
    """One of VIEWS, with its features measured against a training set.

    drawn: the further arguments of its features: random ones, or a number of steps.
    median, spread: of each feature, (feature,). They squash it, so that no outlier dominates.
    axes: (feature, axis), where the features are too many.
    """

    name: str
    standardiser: Standardiser
    drawn: tuple[Any, ...]
    median: np.ndarray | None = None
    spread: np.ndarray | None = None
    axes: np.ndarray | None = None

    def __repr__(self) -> str:
        return f"<fitted view {self.name}>"

    @cached_property
    def _fingerprint(self) -> tuple[str, bytes]:
        own = fingerprint(*self.drawn, self.median, self.spread, self.axes)
        return self.name, self.standardiser.fingerprint + own

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FittedView) and self._fingerprint == other._fingerprint

    def __hash__(self) -> int:
        return hash(self._fingerprint)

    def squashed(self, raw: np.ndarray) -> np.ndarray:
        """From raw features (series, step, feature) to what the kernel sees."""
        squashed = raw if self.median is None else np.tanh((raw - self.median) / self.spread)
        return squashed if self.axes is None else squashed @ self.axes

    def _of_chunk(self, features_of: Callable[..., np.ndarray], X: np.ndarray) -> np.ndarray:
        return self.squashed(features_of(X, *self.drawn))

    def of_all(self, batch: Batch) -> np.ndarray:
        features_of = VIEWS[self.name].features
        if features_of is None:
            return self.squashed(np.log(lengths_of(batch.series))[:, None, None])
        X = self.standardiser.of_all(batch)
        size = _VALUES_IN_TASK // X[0].size + 1
        starts = range(0, len(X), size)
        tasks = (
            (start, self._of_chunk, (features_of, X[start : start + size])) for start in starts
        )
        chunks: dict[int, np.ndarray] = {}
        run_tasks(tasks, len(starts), chunks.__setitem__)
        return np.concatenate([chunks.pop(start) for start in starts])
