"""How much each span and each channel of a series counts, found by fading it out."""

from collections.abc import Callable

import numpy as np

from gak.context import in_turn, part
from gak.views import Resampled

_SPANS = (8, 24)  # how many of each width fit in the series
_VALUES_AT_ONCE = 2**17


def evidence(
    x: np.ndarray, stand_ins: list[np.ndarray], margins: Callable[[list[np.ndarray]], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The evidence in x (length, channels) at each point, and that of each channel.

    That of a channel or a span is how far the margin falls, in the median, when it fades into a
    stand-in's. Blanks would not do, as the model has never seen any. A point gets the mean of the
    spans that cover it. These fade each channel by its share of the evidence, so that noise in
    the others does not blur the picture.
    """
    others = np.stack([Resampled(len(x))(each) for each in stand_ins])
    with part(0, 0):
        before = margins([x])

    def falls(over_time: np.ndarray, over_channels: np.ndarray) -> np.ndarray:
        """For each mask, which is the product of a row of each: (mask, point), (mask, channel)."""
        size = _VALUES_AT_ONCE // others.size + 1
        after = []
        for start in in_turn(range(0, len(over_time), size)):
            chunk = slice(start, start + size)
            masks = over_time[chunk, :, None] * over_channels[chunk, None, :]
            faded = [x + mask * (other - x) for mask in masks for other in others]
            after.append(np.median(margins(faded).reshape(len(masks), -1), axis=1))
        return before - np.concatenate(after)

    length, channels = x.shape
    spans = _trapezoids(length)
    share = channels / (channels + len(spans))
    with part(0, share):
        by_channel = falls(np.broadcast_to(1.0, (channels, length)), np.eye(channels))
    depths = by_channel.clip(0) / by_channel.max() if by_channel.max() > 0 else 1.0
    with part(share, 1):
        by_span = falls(spans, np.broadcast_to(depths, (len(spans), channels)))
    return by_span @ spans / spans.sum(axis=0), by_channel


def _trapezoids(length: int) -> np.ndarray:
    """Overlapping spans of height 1, as (span, point)."""
    points = np.arange(length) + 0.5
    trapezoids = []
    for count in sorted({min(count, length) for count in _SPANS}):
        middles = np.linspace(0, length, 2 * count + 1)
        widths_away = np.abs(points - middles[:, None]) * count / length
        trapezoids.append(np.clip(1.5 - 2 * widths_away, 0, 1))
    return np.concatenate(trapezoids)
