"""How usual new series are beside a model's training series, and what to say when they are not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import betabinom

from gak.engine.block import lengths_of

_NEIGHBOURS = 3


def resemblance(rows: np.ndarray) -> np.ndarray:
    """The mean of each row's three greatest kernel values. NaN marks those that must not count."""
    nearest = -np.partition(-rows, min(_NEIGHBOURS, rows.shape[1]) - 1, axis=1)[:, :_NEIGHBOURS]
    return np.nansum(nearest, axis=1) / np.isfinite(nearest).sum(axis=1).clip(1)


def _extremes(series: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([x.min(axis=0) for x in series]), np.array([x.max(axis=0) for x in series])


@dataclass(frozen=True)
class Ranges:
    """The least and the greatest of the training set. A kernel alone cannot tell: a flat line resembles everything."""

    lengths: np.ndarray
    values: np.ndarray  # (2, channel)
    swings: np.ndarray  # (2, channel), where a series' swing is its highest value less its lowest

    @classmethod
    def of(cls, series: list[np.ndarray]) -> "Ranges":
        low, high = _extremes(series)
        measures = lengths_of(series), np.concatenate([low, high]), high - low
        return cls(*(np.array([each.min(axis=0), each.max(axis=0)]) for each in measures))

    def breaches(
        self, series: list[np.ndarray], names: tuple[str, ...] | None
    ) -> Iterator[tuple[int, str]]:
        """How many series are far out, and in what way. Only a huge swing counts in less than half of them."""
        (low, high), lengths = _extremes(series), lengths_of(series)
        swings, margin = high - low, np.ptp(self.values, axis=0) / 2
        is_huge = (swings > 5 * self.swings[1]) & (self.swings[1] > 0)
        is_off = (low > self.values[1] + margin) | (high < self.values[0] - margin)
        for is_out, most_allowed, verb, found, usual in (
            (is_huge, 0, "swings by", swings, self.swings),
            (swings < self.swings[0] / 3, len(series) / 2, "swings by", swings, self.swings),
            (is_off, len(series) / 2, "lies at", low / 2 + high / 2, self.values),
        ):
            channel = is_out.sum(axis=0).argmax()
            if len(out := found[is_out[:, channel], channel]) > most_allowed:
                name, comparison = (
                    repr(names[channel]) if names else channel + 1,
                    _beside(out, usual[:, channel], ".3g"),
                )
                yield len(out), f"channel {name} {verb} {comparison}. Check its units."
        if (
            len(
                out := lengths[
                    (lengths > 1.25 * self.lengths[1]) | (1.25 * lengths < self.lengths[0])
                ]
            )
            > len(series) / 2
        ):
            advice = "Check the sampling rate or, if the model learnt from windows, set the option window as then."
            yield len(out), f"the length is {_beside(out, self.lengths, '.0f')}. {advice}"


def _beside(found: np.ndarray, usual: np.ndarray, style: str) -> str:
    span = " to ".join(dict.fromkeys(format(end, style) for end in usual))
    return f"about {np.sort(found)[len(found) // 2]:{style}}, where training had {span}"


@dataclass(frozen=True)
class Usual:
    """What a model remembers of its training set as a whole."""

    resemblances: np.ndarray  # of training series to the references of other groups, sorted
    ranges: (
        Ranges | None
    )  # None where the user's own view may have made units and lengths irrelevant

    @classmethod
    def of(
        cls,
        rows: np.ndarray,
        groups: np.ndarray,
        reference_groups: np.ndarray,
        ranges: Ranges | None,
    ) -> "Usual":
        return cls(
            np.sort(resemblance(np.where(groups[:, None] == reference_groups, np.nan, rows))),
            ranges,
        )

    def typicality(self, new: np.ndarray) -> np.ndarray:
        """The new series counts among the others, which makes this a conformal p-value."""
        return (np.searchsorted(self.resemblances, new, side="right") + 1) / (
            len(self.resemblances) + 1
        )

    def warning(
        self, series: list[np.ndarray], new: np.ndarray, names: tuple[str, ...] | None
    ) -> str:
        """For series with the resemblances `new`. It is empty if nothing is amiss."""
        faults = list(self.ranges.breaches(series, names)) if self.ranges else []
        least = self.resemblances[0]
        strangers = int((new < least).sum())
        # Any set has a few strangers by chance. This is the chance of so many, were they drawn like the training set.
        if (
            strangers < len(new) / 5
            or betabinom.sf(strangers - 1, len(new), 1, len(self.resemblances)) > 1e-4
        ):
            strangers = int((new < least**20).sum()) if 0 < least < 1 else 0
        if strangers:
            faults.append(
                (strangers, "the typicality is as low as it can be. Check how they were recorded.")
            )
        if not faults:
            return ""
        count, cause = faults[0]
        return f"Series unlike the training set may be predicted wrongly. In {count:,} of these {len(new):,}, {cause}"
