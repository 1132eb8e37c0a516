"""The automatic learners' views, and how each is fitted to a training set."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from sklearn.utils.extmath import randomized_svd

from gak.engine.block import lengths_of
from gak.engine.tasks import run_tasks
from gak.heuristics import median_length
from gak.kernels import GA, BatchView, Viewed, log_normalised, temper
from gak.learn import features
from gak.progress import Progress, part_of
from gak.views import Resampled

MAX_LENGTH, MAX_CHANNELS, MAX_FEATURES_IN_STEP = 8192, 32, 24
_VALUES_IN_TASK = 4096
_POINTS_FOR_AXES = 4000
_BAND_SHARE = 1 / 8  # of a view's steps


class View(NamedTuple):
    sentence: str
    features: (
        Callable[..., np.ndarray] | None
    )  # None stands for the length, which standardised series have lost
    draw: Callable[..., tuple[np.ndarray, ...]] = lambda X, rng: ()
    weight_with_channels: float = 1  # a factor on its weight where the series have several channels


VIEWS = {
    # No other view sees where all channels are at once, such as a sensor's posture.
    "Values": View(
        "How high the series is at each moment.", features.values, weight_with_channels=2
    ),
    "Shapes": View(
        "The outline of each quarter-length stretch, whatever its height.", features.shapes
    ),
    "Texture": View(
        "How much it rises, falls and bends at each moment, from close up to far away.",
        features.texture,
    ),
    "Quantiles": View(
        "Which values, slopes and bends occur in each stretch, in any order.", features.quantiles
    ),
    "Spectrum": View("How strong its slow and its fast oscillations are.", features.spectrum),
    "Patterns": View(
        "How much of the time it follows each of many small random patterns.",
        features.patterns,
        features.draw_patterns,
    ),
    "Matches": View(
        "How well each of many small random patterns fits where it fits best.",
        features.matches,
        features.draw_matches,
    ),
    "Length": View("How long it lasts, which the other views cannot see.", None),
}


def _principal_axes(points: np.ndarray, most: int, rng: np.random.RandomState) -> np.ndarray | None:
    """Up to `most` columns to project on, or None if the points have no more dimensions than that."""
    if points.shape[1] <= most:
        return None
    points = points[rng.permutation(len(points))[:_POINTS_FOR_AXES]]
    _, sizes, axes = randomized_svd(points - points.mean(axis=0), most, random_state=rng)
    return axes[sizes >= 1e-6 * sizes[0]].T  # rounding alone would point the others


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Brings series to one length, and each channel to the training set's mean 0 and variance 1."""

    length: int
    mean: np.ndarray
    deviation: np.ndarray  # infinite for a constant channel, which has no unit to measure by
    axes: np.ndarray | None = None

    @classmethod
    def of(cls, series: list[np.ndarray], rng: np.random.RandomState) -> "Standardiser":
        points = np.concatenate(series)
        reach = np.ptp(points, axis=0)
        shares = (points - points[0]) / np.where(reach > 0, reach, 1)  # so that no square overflows
        mean, deviation = (
            points[0] + reach * shares.mean(axis=0),
            np.where(reach > 0, reach * shares.std(axis=0), np.inf),
        )
        axes = _principal_axes((points - mean) / deviation, MAX_CHANNELS, rng)
        return cls(min(int(median_length(series)), MAX_LENGTH), mean, deviation, axes)

    def __call__(self, series: list[np.ndarray]) -> np.ndarray:
        """As (series, channel, time)."""
        if (channels := series[0].shape[1]) != len(self.mean):
            raise ValueError(
                f"The series have {channels} channels, but this view was fitted on {len(self.mean)}."
            )
        X = np.stack([x if len(x) == self.length else Resampled(self.length)(x) for x in series])
        with np.errstate(over="ignore"):
            X = ((X - self.mean) / self.deviation).clip(-1e9, 1e9)
        return np.ascontiguousarray((X if self.axes is None else X @ self.axes).transpose(0, 2, 1))


@dataclass(frozen=True, eq=False, repr=False)
class FittedView(BatchView):
    """One of VIEWS. Each feature is measured against the training set, and squashed so that no outlier dominates."""

    name: str
    standardiser: Standardiser
    drawn: tuple[np.ndarray, ...]
    median: np.ndarray | None = None  # None until it is fitted
    spread: np.ndarray | None = None
    axes: np.ndarray | None = None

    def __repr__(self) -> str:
        return f"<fitted view {self.name}>"

    @cached_property
    def _fingerprint(self) -> tuple[str, bytes]:
        arrays = (
            *vars(self.standardiser).values(),
            *self.drawn,
            self.median,
            self.spread,
            self.axes,
        )
        return self.name, sha256(
            b"".join(np.asarray(each, float).tobytes() for each in arrays)
        ).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FittedView) and self._fingerprint == other._fingerprint

    def __hash__(self) -> int:
        return hash(self._fingerprint)

    def _squashed(self, raw: np.ndarray) -> np.ndarray:
        squashed = raw if self.median is None else np.tanh((raw - self.median) / self.spread)
        return squashed if self.axes is None else squashed @ self.axes

    def _of_chunk(self, series: list[np.ndarray]) -> np.ndarray:
        if features_of := VIEWS[self.name].features:
            return self._squashed(features_of(self.standardiser(series), *self.drawn))
        return self._squashed(np.log(lengths_of(series))[:, None, None])

    def of_all(
        self, series: list[np.ndarray], executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        step = _VALUES_IN_TASK // (self.standardiser.length * len(self.standardiser.mean)) + 1
        starts, chunks = range(0, len(series), step), dict[int, np.ndarray]()
        tasks = ((start, self._of_chunk, (series[start : start + step],)) for start in starts)
        run_tasks(tasks, len(starts), chunks.__setitem__, executor, progress)
        return np.concatenate([chunks.pop(start) for start in starts])


def fit_view(
    name: str,
    standardiser: Standardiser,
    series: list[np.ndarray],
    is_banded: bool,
    rng: np.random.RandomState,
    executor: Executor | None,
    progress: Progress | None,
) -> tuple[Viewed, np.ndarray] | None:
    """GA on the view, with its Gram matrix of the series. None if the view sees no difference between them."""
    examples = [series[at] for at in rng.permutation(len(series))[:200]]
    view = FittedView(name, standardiser, VIEWS[name].draw(standardiser(examples), rng))
    raw = view.of_all(series, executor, part_of(progress, 0, 0.3))
    median = np.median(raw, axis=(0, 1))
    view = replace(view, median=median, spread=2 * np.abs(raw - median).mean(axis=(0, 1)) + 1e-5)
    if is_along_time := raw.shape[1] > 1:
        view = replace(
            view,
            axes=_principal_axes(np.concatenate(view._squashed(raw)), MAX_FEATURES_IN_STEP, rng),
        )
    seen = view._squashed(raw)
    if np.ptp(seen, axis=0).max() < 1e-3:
        return None

    distance = np.sqrt(2 * seen.var(axis=(0, 1)).sum())  # between two points, as a root mean square
    # Along time, Laplace's local kernel forgives a few bad steps, and its tempered matrix is nearer to p.d.
    T = math.ceil(_BAND_SHARE * seen.shape[1]) + 1 if is_banded else None
    kernel = GA(distance, T=T, local="laplace") if is_along_time else GA(2 * distance)
    logs = log_normalised(kernel, seen, executor=executor, progress=part_of(progress, 0.3, 1))
    # A typical pair gets exp(-1/4). So flat a kernel is nearly linear, and learns from few series.
    kernel = replace(
        kernel, temperature=max(4 * np.abs(logs).sum() / (logs.size - len(logs)), 1e-6)
    )
    return Viewed(kernel, view), temper(logs, kernel.temperature, out=logs)
