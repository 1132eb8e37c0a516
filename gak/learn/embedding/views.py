"""The automatic learners' views, and how each is fitted to a training set."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from gak.context import part
from gak.engine.block import lengths_of
from gak.engine.tasks import run_tasks
from gak.kernels import GA, BatchView, Viewed, temper
from gak.kernels.base import Batch
from gak.learn.embedding import features
from gak.learn.embedding.standardising import Standardiser, principal_axes

MAX_FEATURES_IN_STEP = 24
_VALUES_IN_TASK = 2**15
_EXAMPLES_TO_DRAW_FROM = 200
_BAND_SHARE = 1 / 8  # of a view's steps


def _draw_nothing(X: np.ndarray, rng: np.random.RandomState) -> tuple[np.ndarray, ...]:
    return ()


class ViewKind(NamedTuple):
    """One way to look at a series, before it is fitted to a training set."""

    sentence: str
    # None stands for the length, which standardised series have lost.
    features: Callable[..., np.ndarray] | None
    draw: Callable[..., tuple[np.ndarray, ...]] = _draw_nothing  # the features' random arguments
    weight_with_channels: float = 1  # a factor on its weight where the series have several channels


VIEWS = {
    "Values": ViewKind(
        "How high the series is at each moment.",
        features.values,
        # No other view sees where all channels are at once, such as a sensor's posture.
        weight_with_channels=2,
    ),
    "Shapes": ViewKind(
        "The outline of each quarter-length stretch, whatever its height.", features.shapes
    ),
    "Texture": ViewKind(
        "How much it rises, falls and bends at each moment, from close up to far away.",
        features.texture,
    ),
    "Quantiles": ViewKind(
        "Which values, slopes and bends occur in each stretch, in any order.", features.quantiles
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
}


@dataclass(frozen=True, eq=False, repr=False)
class FittedView(BatchView):
    """One of VIEWS, with its features measured against a training set.

    drawn: the random arguments of its features.
    median, spread: of each feature, (feature,). They squash it, so that no outlier dominates.
    axes: (feature, axis), where the features are too many.
    """

    name: str
    standardiser: Standardiser
    drawn: tuple[np.ndarray, ...]
    median: np.ndarray | None = None
    spread: np.ndarray | None = None
    axes: np.ndarray | None = None

    def __repr__(self) -> str:
        return f"<fitted view {self.name}>"

    @cached_property
    def _fingerprint(self) -> tuple[str, bytes]:
        own = (*self.drawn, self.median, self.spread, self.axes)
        arrays = (*astuple(self.standardiser), *own)
        content = b"".join(np.asarray(each, float).tobytes() for each in arrays)
        return self.name, sha256(content).digest()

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


def fit_view(
    name: str,
    standardiser: Standardiser,
    series: list[np.ndarray],
    is_banded: bool,
    rng: np.random.RandomState,
) -> tuple[Viewed, np.ndarray] | None:
    """GA on the view, and its Gram matrix of the series. None if they all look the same in it."""
    examples = [series[at] for at in rng.permutation(len(series))[:_EXAMPLES_TO_DRAW_FROM]]
    view = FittedView(name, standardiser, VIEWS[name].draw(standardiser(examples), rng))
    with part(0, 0.3):
        raw = view.of_all(Batch(series))
    view = _measured_against(view, raw, rng)
    seen = view.squashed(raw)
    if np.ptp(seen, axis=0).max() < 1e-3:
        return None

    kernel = _kernel_on(seen, is_banded)
    with part(0.3, 1):
        logs = kernel._log_normalised(Batch.of_array(seen), None)
    # A typical pair gets exp(-1/4). So flat a kernel is nearly linear, and learns from few series.
    typical_log = np.abs(logs).sum() / (logs.size - len(logs))
    kernel = replace(kernel, temperature=max(4 * typical_log, 1e-6))
    return Viewed(kernel, view), temper(logs, kernel.temperature, out=logs)


def _measured_against(view: FittedView, raw: np.ndarray, rng: np.random.RandomState) -> FittedView:
    median = np.median(raw, axis=(0, 1))
    spread = 2 * np.abs(raw - median).mean(axis=(0, 1)) + 1e-5
    view = replace(view, median=median, spread=spread)
    if raw.shape[1] == 1:
        return view
    points = np.concatenate(view.squashed(raw))
    return replace(view, axes=principal_axes(points, MAX_FEATURES_IN_STEP, rng))


def _kernel_on(seen: np.ndarray, is_banded: bool) -> GA:
    """GA at the scale of the viewed series (series, step, feature)."""
    distance = np.sqrt(2 * seen.var(axis=(0, 1)).sum())  # between two points, as a root mean square
    steps = seen.shape[1]
    if steps == 1:
        return GA(2 * distance)
    # Laplace's local kernel forgives a few bad steps, and its tempered matrix is nearer to p.d.
    T = math.ceil(_BAND_SHARE * steps) + 1 if is_banded else None
    return GA(distance, T=T, local="laplace")
