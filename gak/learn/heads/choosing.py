"""Let held-out series choose the kernel: how to standardise, and how much each view counts."""

import math
from typing import NamedTuple

import numpy as np

from gak.context import in_turn, part
from gak.datasets import Dataset, sample_indices
from gak.learn.embedding.fitting import (
    BANDED,
    COARSE,
    Detail,
    Mix,
    NothingToLearn,
    Sample,
    Term,
    flat_terms,
    sharp_term,
)
from gak.learn.embedding.standardising import Standardiser
from gak.learn.embedding.views import FLAT_VIEWS, SHARP_VIEWS
from gak.learn.heads.hedging import hedged_mix
from gak.learn.heads.problems import Problem
from gak.learn.heads.ridge import RidgeFit
from gak.learn.heads.screening import standardisers

_SERIES_IN_TRIAL = 150
_GAIN_TO_CHANGE = 0.03  # of the loss of guessing, below which the plain standardiser stays
_BAND_MUST_GAIN = 0.005  # the same. A tie on held-out series can hide a loss on new ones.
_SHARP_SHARE = 0.85
_SHARPNESSES = (0.5, 1, 2)
_SERIES_AT_A_GLANCE = 80
_FINE_STEPS = 128
_FEWEST_POINTS_FOR_FINE = 60


class Choice(NamedTuple):
    mix: Mix
    qualities: list[float]  # of each term alone
    fit: RidgeFit  # of the mix


def choose_kernel(
    sample: Sample, problem: Problem, may_band: bool, rng: np.random.RandomState
) -> Choice:
    """`problem` is that of the sample's series."""
    options = standardisers(sample, problem, rng)
    share = 0.2 if len(options) > 1 else 0
    with part(0, share):
        standardiser = _best_in_trial(options, sample, problem, rng)
    with part(share, 1):
        if not problem.can_judge:
            return _as_it_is(hedged_mix(standardiser, sample, problem, rng), problem)
        return _judged(standardiser, sample, problem, may_band, rng.randint(2**31))


def _as_it_is(mix: Mix, problem: Problem) -> Choice:
    with part(1, 1):
        *alone, together = problem.ridges([*(term.gram for term in mix.terms), mix.gram()])
    return Choice(mix, [problem.quality_of(fit) for fit in alone], together)


def _best_in_trial(
    options: list[Standardiser], sample: Sample, problem: Problem, rng: np.random.RandomState
) -> Standardiser:
    if len(options) == 1:
        return options[0]
    seed = rng.randint(2**31)
    strata = problem.targets.argmax(axis=1)
    size = max(_SERIES_IN_TRIAL, 3 * problem.targets.shape[1])
    tried = sample_indices(Dataset(sample.series, strata), size, seed)
    few = Sample([sample.series[at] for at in tried])

    def loss(standardiser: Standardiser) -> float:
        try:
            return _judged(standardiser, few, problem.select(tried), False, seed).fit.loss
        except NothingToLearn:  # the series are their trends, and nothing else
            return np.inf

    losses = np.array([loss(standardiser) for standardiser in in_turn(options)])
    losses[0] -= _GAIN_TO_CHANGE
    return options[losses.argmin()]


def _judged(
    standardiser: Standardiser, sample: Sample, problem: Problem, may_band: bool, seed: int
) -> Choice:
    with part(0, 0.8):
        details = [COARSE, BANDED] if may_band else [COARSE]
        flat = [_weighed(standardiser, sample, problem, each, seed) for each in in_turn(details)]
    gain = flat[0].fit.loss - flat[-1].fit.loss
    is_band_cheap = gain >= _BAND_MUST_GAIN or problem.quality_of(flat[-1].fit) >= 0.995
    with part(0.8, 1):
        return _sharpened(flat[-1 if is_band_cheap else 0], standardiser, sample, problem)


def _weighed(
    standardiser: Standardiser, sample: Sample, problem: Problem, detail: Detail, seed: int
) -> Choice:
    """The flat views, each weighed by how well it does alone."""
    with part(0, 0.8):
        terms = flat_terms(FLAT_VIEWS, standardiser, sample, np.random.RandomState(seed), detail)
    with part(0.8, 1):
        fits = problem.ridges([term.gram for term in terms])
    weights = [
        term.prior_weight / (fit.loss + 0.01) ** 3  # views that are all but perfect weigh alike
        for term, fit in zip(terms, fits, strict=True)
    ]
    mix = Mix.of(terms, weights)
    return Choice(mix, [problem.quality_of(fit) for fit in fits], problem.ridge(mix.gram()))


def _sharpened(
    flat: Choice, standardiser: Standardiser, sample: Sample, problem: Problem
) -> Choice:
    """A sharp view takes over if its nearest neighbours clearly beat the flat views."""
    best = _best_sharp_term(flat.fit, standardiser, sample, problem)
    if best is None:
        return flat
    nearest = problem.nearest(best.logs)
    mixes = [flat.mix.plus(best.sharpened(each, nearest), _SHARP_SHARE) for each in _SHARPNESSES]
    with part(1, 1):
        fits = problem.ridges([mix.gram() for mix in mixes])
    mix, fit = max(zip(mixes, fits, strict=True), key=lambda pair: problem.quality_of(pair[1]))
    if problem.quality_of(fit) < problem.quality_of(flat.fit):
        return flat
    alone = problem.quality_of(problem.ridge(mix.terms[-1].gram))
    return Choice(mix, [*flat.qualities, alone], fit)


def _best_sharp_term(
    flat: RidgeFit, standardiser: Standardiser, sample: Sample, problem: Problem
) -> Term | None:
    def to_beat(at: np.ndarray) -> float:
        """With few series of a class, leaving one out harms a regression more than a neighbour."""
        return max(
            problem.quality(at, flat.scores[at]), problem.quality_of_nearest(at, flat.rows[at])
        )

    def lead(term: Term, at: np.ndarray) -> float:
        """In standard errors."""
        qualities = problem.quality_of_nearest(at, term.rows(at)), to_beat(at)
        standard_error = np.sqrt((2 - sum(qualities)) / len(at)) + 1e-9
        return (qualities[0] - qualities[1]) / standard_error

    everyone = np.flatnonzero(problem.is_testable)
    if not len(everyone) or to_beat(everyone) == 1:
        return None
    some = everyone[:: math.ceil(len(everyone) / _SERIES_AT_A_GLANCE)]
    terms = [sharp_term(name, standardiser, sample) for name in SHARP_VIEWS]
    with part(0, 0.2):
        terms = [term for term in in_turn(terms) if lead(term, some) > -1]
    with part(0.2, 1):
        leads = {term: lead(term, everyone) for term in in_turn(terms)}
        is_order_ahead = any(term.view.name == "Order" and leads[term] > 0 for term in terms)
        if is_order_ahead and standardiser.length > _FEWEST_POINTS_FOR_FINE:
            finer = sharp_term("Order", standardiser, sample, _FINE_STEPS)
            leads[finer] = lead(finer, everyone)
    best = max(leads, key=leads.__getitem__, default=None)
    return best if best and leads[best] > 0.5 else None
