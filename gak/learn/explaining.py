"""Which parts of a series, and which training series, a prediction rests on."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from gak.learn.references import References
from gak.progress import Progress, part_of
from gak.views import Resampled

_WINDOWS = (8, 24)  # how many of each width fit in the series
_VALUES_AT_ONCE = 2**17
_VOTERS = 100


class Explanation(NamedTuple):
    """Why `label` beats `rival`. Evidence is in log odds, and is negative where it speaks for the rival."""

    label: Any
    rival: Any
    probabilities: np.ndarray  # in the order of the model's classes_
    evidence: np.ndarray  # for each point
    channels: np.ndarray  # the evidence of each channel
    neighbours: np.ndarray  # the positions of the five training series whose labels count most
    votes: (
        np.ndarray
    )  # how much each of those counts. The votes of all training series add up to about 1.
    ids: np.ndarray | None  # theirs, if the training set had ids
    examples: (
        np.ndarray
    )  # the positions of the most similar training series of `label`, and of `rival`


class NumberExplanation(NamedTuple):
    """Why `value` is not `mean`. Evidence is in the target's unit, and is positive where it raises the prediction."""

    value: float
    mean: float  # of the training targets
    evidence: np.ndarray  # these are as in Explanation
    channels: np.ndarray
    neighbours: np.ndarray
    votes: np.ndarray
    ids: np.ndarray | None


def evidence(
    x: np.ndarray,
    stand_ins: list[np.ndarray],
    margins: Callable[[list[np.ndarray]], np.ndarray],
    points: int,
    progress: Progress | None,
) -> tuple[np.ndarray, np.ndarray]:
    """The evidence at each of `points` times, and of each channel.

    That of a channel or a stretch is how far the margin falls, in the median, when it fades into a stand-in's. Blanks
    would not do, as the model has never seen any. A time gets the mean of the stretches that cover it. These fade
    each channel by its share of the evidence, so that noise in the others does not blur the picture.
    """
    others, before = np.stack([Resampled(len(x))(each) for each in stand_ins]), margins([x])

    def falls(masks: Iterable[np.ndarray], count: int, part: Progress | None) -> np.ndarray:
        masks, after = iter(masks), list[float]()
        while chunk := list(islice(masks, _VALUES_AT_ONCE // others.size + 1)):
            faded = [x + mask * (other - x) for mask in chunk for other in others]
            after.extend(np.median(margins(faded).reshape(len(chunk), -1), axis=1))
            if part:
                part(len(after) / count)
        return before - np.array(after)

    channels, windows = np.arange(x.shape[1]), _windows(len(x))
    share = len(channels) / (len(channels) + len(windows))
    by_channel = falls(
        (channels == each for each in channels), len(channels), part_of(progress, 0, share)
    )
    depths = by_channel.clip(0) / by_channel.max() if by_channel.max() > 0 else 1
    by_window = falls(
        (window[:, None] * depths for window in windows), len(windows), part_of(progress, share, 1)
    )
    return Resampled(points)(by_window @ windows / windows.sum(axis=0))[:, 0], by_channel


def _windows(length: int) -> np.ndarray:
    """Overlapping trapezoids of height 1, as (window, point)."""
    windows = []
    for count in sorted({min(count, length) for count in _WINDOWS}):
        distances = (
            np.abs(np.arange(length) + 0.5 - np.linspace(0, length, 2 * count + 1)[:, None])
            * count
            / length
        )
        windows.append(np.clip(1.5 - 2 * distances, 0, 1))
    return np.concatenate(windows)


def votes(
    references: References, row: np.ndarray, penalty: float, executor: Executor | None
) -> tuple[np.ndarray, np.ndarray]:
    """References and their votes, the greatest first.

    Ridge regression's scores are a weighted sum of the training targets, with weights (K + penalty · I)⁻¹ k(x).
    They are solved for among the most similar references, which screen off the rest.
    """
    nearest = np.argsort(-row, kind="stable")[:_VOTERS]
    gram = references.kernel([references.series[at] for at in nearest], executor=executor)
    weights = np.linalg.solve(gram + 1 + penalty * np.eye(len(gram)), row[nearest] + 1)
    order = np.argsort(-weights, kind="stable")
    return nearest[order], weights[order]
