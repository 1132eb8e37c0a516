"""Fit a GA kernel on each view to a sample of the training series, and mix the kernels."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gak.context import in_turn, part
from gak.datasets.fill_values import extremes
from gak.heuristics import median_distance
from gak.kernels import GA, Sum, Viewed, temper
from gak.kernels.base import Batch
from gak.learn.embedding.standardising import Standardiser, principal_axes
from gak.learn.embedding.views import VIEWS, FittedView

_EXAMPLES_TO_DRAW_FROM = 200
_WILD = 10  # times as far out as nine series in ten reach


class NothingToLearn(ValueError):
    """No view tells any two training series apart."""


class Detail(NamedTuple):
    """How closely the views along time look, which decides what a pair of series costs."""

    features_in_step: int  # at most
    is_coarse: bool
    band_share: float | None = None  # of a view's steps


FINE = Detail(24, is_coarse=False)
COARSE = Detail(16, is_coarse=True)  # with labels to learn from, it is as good in half the time
BANDED = COARSE._replace(band_share=1 / 8)


class Sample(Batch):
    """The series that the views are fitted to."""

    @cached_property
    def is_ordinary(self) -> np.ndarray:
        """Only these set the scales, beside which one wild series would flatten all the others."""
        low, high = extremes(self.series)
        middle = np.median(low / 2 + high / 2, axis=0)
        reaches = np.maximum(high / 2 - middle / 2, middle / 2 - low / 2)
        usual = np.quantile(reaches, 0.9, axis=0, method="lower")
        is_ordinary = ((reaches / _WILD <= usual) | (usual == 0)).all(axis=1)
        are_enough = is_ordinary.sum() > max(5, len(is_ordinary) / 2)
        return is_ordinary if are_enough else np.full(len(is_ordinary), True)

    @property
    def ordinary(self) -> list[np.ndarray]:
        return [self.series[at] for at in np.flatnonzero(self.is_ordinary)]


@dataclass(frozen=True, eq=False)
class Term:
    """GA on one view.

    seen: the sample in that view.
    """

    kernel: GA
    view: FittedView
    seen: Batch

    @property
    def logs(self) -> np.ndarray:
        """The sample's log k̃ at temperature 1, as (series, series)."""
        return self.seen.remembered("logs", lambda: self.kernel._log_normalised(self.seen, None))

    def rows(self, at: np.ndarray) -> np.ndarray:
        """Some rows of `logs`, without the work for the others."""
        if 2 * len(at) > len(self.seen.series):
            return self.logs[at]
        some = Batch.of_array(np.asarray(self.seen.stacked)[at])
        return self.kernel._log_normalised(some, self.seen)

    @cached_property
    def gram(self) -> np.ndarray:
        return temper(self.logs, self.kernel.temperature)

    def at(self, temperature: float) -> "Term":
        floor = 1e-6 * max(1, self.typical_log / 1e3)  # lest rounding count
        return replace(self, kernel=replace(self.kernel, temperature=max(temperature, floor)))

    def sharpened(self, sharpness: float, nearest: np.ndarray) -> "Term":
        """So that a typical series has exp(-sharpness) with the one that `nearest` gives it."""
        to_nearest = self.logs[np.arange(len(nearest)), nearest]
        return self.at(float(np.median(-to_nearest)) / sharpness)

    @property
    def prior_weight(self) -> float:
        has_channels = len(self.view.standardiser.channels) > 1
        return VIEWS[self.view.name].weight_with_channels if has_channels else 1

    @property
    def typical_log(self) -> float:
        return float(np.abs(self.logs).sum() / (self.logs.size - len(self.logs)))


class Mix(NamedTuple):
    """A weighted mean of terms."""

    terms: list[Term]
    weights: list[float]  # they add up to 1

    @classmethod
    def of(cls, terms: list[Term], weights: list[float]) -> "Mix":
        return cls(terms, [weight / sum(weights) for weight in weights])

    def plus(self, term: Term, share: float) -> "Mix":
        return Mix([*self.terms, term], [*((1 - share) * each for each in self.weights), share])

    def kernel(self) -> Sum:
        return Sum([Viewed(term.kernel, term.view) for term in self.terms], weights=self.weights)

    def gram(self) -> np.ndarray:
        total = np.zeros_like(self.terms[0].logs)
        for term, weight in zip(self.terms, self.weights, strict=True):
            total += weight * term.gram
        return total


def flat_terms(
    names: list[str],
    standardiser: Standardiser,
    sample: Sample,
    rng: np.random.RandomState,
    detail: Detail,
) -> list[Term]:
    """A term for each of these views in which the series differ."""
    terms = [_flat_term(name, standardiser, sample, detail, rng) for name in in_turn(names)]
    if not any(terms):
        raise NothingToLearn(
            "The training series are all the same, so there is nothing to learn from."
        )
    return [term for term in terms if term]


def _flat_term(
    name: str,
    standardiser: Standardiser,
    sample: Sample,
    detail: Detail,
    rng: np.random.RandomState,
) -> Term | None:
    examples = rng.permutation(np.flatnonzero(sample.is_ordinary))[:_EXAMPLES_TO_DRAW_FROM]
    kind = VIEWS[name]
    drawn = kind.draw(standardiser.of_all(sample)[examples], rng)
    steps = (kind.coarse_steps,) if kind.coarse_steps and detail.is_coarse else ()
    view = FittedView(name, standardiser, (*drawn, *steps))
    with part(0, 0.3):
        raw = view.of_all(sample)
    view = _measured_against(view, raw[sample.is_ordinary], detail, rng)
    seen = view.squashed(raw)
    if np.ptp(seen, axis=0).max() < 1e-3:
        return None
    term = Term(_flat_kernel(seen, detail.band_share), view, Batch.of_array(seen))
    # A typical pair gets exp(-1/4). So flat a kernel is nearly linear, and learns from few series.
    with part(0.3, 1):
        return term.at(4 * term.typical_log)


def _measured_against(
    view: FittedView, raw: np.ndarray, detail: Detail, rng: np.random.RandomState
) -> FittedView:
    median = np.median(raw, axis=(0, 1))
    spread = 2 * np.abs(raw - median).mean(axis=(0, 1)) + 1e-5
    view = replace(view, median=median, spread=spread)
    if raw.shape[1] == 1:
        return view
    points = view.squashed(raw).reshape(-1, raw.shape[-1])
    return replace(view, axes=principal_axes(points, detail.features_in_step, rng))


def _flat_kernel(seen: np.ndarray, band_share: float | None) -> GA:
    """GA at the scale of the viewed series (series, step, feature)."""
    distance = np.sqrt(2 * seen.var(axis=(0, 1)).sum())  # between two points, as a root mean square
    steps = seen.shape[1]
    if steps == 1:
        return GA(2 * distance)
    # Laplace's local kernel forgives a few bad steps, and its tempered matrix is nearer to p.d.
    T = math.ceil(band_share * steps) + 1 if band_share else None
    return GA(distance, T=T, local="laplace")


def sharp_term(name: str, standardiser: Standardiser, sample: Sample, steps: int = 48) -> Term:
    """GA on the values as they are, at temperature 1. `name` is one of the sharp views."""
    view = FittedView(name, standardiser, (steps,))
    with part(0, 0):
        seen = view.of_all(sample)
    return Term(GA(VIEWS[name].sigma * median_distance(list(seen))), view, Batch.of_array(seen))
