"""What a model remembers of its training set, to notice new series that are unlike it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import betabinom

from gak.channels import Names
from gak.datasets.fill_values import extremes
from gak.engine.block import lengths_of

_NEIGHBOURS = 3


def resemblance(rows: np.ndarray) -> np.ndarray:
    """The mean of each row's three greatest kernel values. NaN marks those that must not count."""
    last = min(_NEIGHBOURS, rows.shape[1]) - 1
    nearest = -np.partition(-rows, last, axis=1)[:, :_NEIGHBOURS]
    return np.nansum(nearest, axis=1) / np.isfinite(nearest).sum(axis=1).clip(1)


class Fault(NamedTuple):
    is_affected: np.ndarray  # (series,)
    cause: str


@dataclass(frozen=True, eq=False)
class Ranges:
    """The least and the greatest of the training set.

    A kernel alone cannot tell that a series lies outside them: a flat line resembles everything.
    """

    lengths: np.ndarray  # (2,)
    values: np.ndarray  # (2, channel)
    swings: np.ndarray  # (2, channel), where a series' swing is its highest value less its lowest

    @classmethod
    def of(cls, series: list[np.ndarray]) -> "Ranges":
        low, high = extremes(series)
        values = np.concatenate([low, high])
        return cls(_span(lengths_of(series)), _span(values), _span(high - low))

    def faults(self, series: list[np.ndarray], names: Names | None) -> Iterator[Fault]:
        """Ways in which series are far out. Only a huge swing counts in less than half of them."""
        low, high = extremes(series)
        swings = high - low
        middles = low / 2 + high / 2
        margin = np.ptp(self.values, axis=0) / 2
        half = len(series) / 2

        is_huge = (swings > 5 * self.swings[1]) & (self.swings[1] > 0)
        is_faint = swings < self.swings[0] / 3
        is_off = (low > self.values[1] + margin) | (high < self.values[0] - margin)
        for is_out, most_allowed, verb, found, usual in (
            (is_huge, 0, "swings by", swings, self.swings),
            (is_faint, half, "swings by", swings, self.swings),
            (is_off, half, "lies at", middles, self.values),
        ):
            channel = is_out.sum(axis=0).argmax()
            is_affected = is_out[:, channel]
            if is_affected.sum() > most_allowed:
                name = repr(names[channel]) if names else channel + 1
                amount = _beside(found[is_affected, channel], usual[:, channel], ".3g")
                yield Fault(is_affected, f"channel {name} {verb} {amount}. Check its units.")

        lengths = lengths_of(series)
        is_affected = (lengths > 1.25 * self.lengths[1]) | (1.25 * lengths < self.lengths[0])
        if is_affected.sum() > half:
            amount = _beside(lengths[is_affected], self.lengths, ".0f")
            advice = "Check the sampling rate, and that they were cut as the training series were."
            if np.median(lengths) > self.lengths[1]:
                advice += " If the label changes within them, train a segmenter."
            yield Fault(is_affected, f"the length is {amount}. {advice}")


def _span(measures: np.ndarray) -> np.ndarray:
    return np.array([measures.min(axis=0), measures.max(axis=0)])


def _beside(found: np.ndarray, usual: np.ndarray, style: str) -> str:
    median = np.sort(found)[len(found) // 2]
    span = " to ".join(dict.fromkeys(format(end, style) for end in usual))
    return f"about {median:{style}}, where training had {span}"


@dataclass(frozen=True, eq=False)
class TrainingProfile:
    """The training set as a whole.

    resemblances: of training series to the references of other groups, sorted.
    ranges: None where they say nothing, as under a view of the user's own.
    """

    resemblances: np.ndarray
    ranges: Ranges | None

    @classmethod
    def of(
        cls,
        rows: np.ndarray,
        groups: np.ndarray,
        reference_groups: np.ndarray,
        ranges: Ranges | None,
    ) -> "TrainingProfile":
        """From training rows (series, reference), with the groups along each of the two axes."""
        to_other_groups = np.where(groups[:, None] == reference_groups, np.nan, rows)
        return cls(np.sort(resemblance(to_other_groups)), ranges)

    def typicality(self, resemblances: np.ndarray) -> np.ndarray:
        """A new series counts among the others, which makes this a conformal p-value."""
        no_better = np.searchsorted(self.resemblances, resemblances, side="right")
        return (no_better + 1) / (len(self.resemblances) + 1)

    def warning(
        self,
        series: list[np.ndarray],
        owners: np.ndarray,
        resemblances: np.ndarray,
        names: Names | None,
    ) -> str:
        """A sentence on the first thing that is amiss, or "".

        series, owners: as the recipe prepared them, and which given series each came from.
        resemblances: of each given series.
        """
        fault = next(self.ranges.faults(series, names), None) if self.ranges else None
        if fault:
            count = len(set(owners[fault.is_affected]))
            cause = fault.cause
        else:
            count = self._count_strangers(resemblances)
            cause = "the typicality is as low as it can be. Check how they were recorded."
        if not count:
            return ""
        return (
            "Series unlike the training set may be predicted wrongly. "
            f"In {count:,} of these {len(resemblances):,}, {cause}"
        )

    def _count_strangers(self, resemblances: np.ndarray) -> int:
        """Those below every training series, if they are too many. Else, those far below."""
        least = self.resemblances[0]
        count = int((resemblances < least).sum())
        if count >= len(resemblances) / 5:
            # The chance of so many, were they drawn like the training set.
            chance = betabinom.sf(count - 1, len(resemblances), 1, len(self.resemblances))
            if chance <= 1e-4:
                return count
        return int((resemblances < least**20).sum()) if 0 < least < 1 else 0


NO_PROFILE = TrainingProfile(np.zeros(1), None)  # finds nothing amiss
