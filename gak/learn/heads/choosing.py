"""Let held-out series choose the kernel: how to standardise, and how much each view counts."""

from typing import NamedTuple

import numpy as np

from gak.context import in_turn, part
from gak.datasets import Dataset, sample_indices
from gak.learn.embedding.fitting import Mix, NothingToLearn, Sample, Term, flat_terms, sharp_term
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
_FINE_STEPS = 128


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
            mix = hedged_mix(standardiser, sample, problem, rng)
            return Choice(mix, [np.nan] * len(mix.terms), problem.ridge(mix.gram()))
        return _judged(standardiser, sample, problem, may_band, rng.randint(2**31))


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
        bands = [False, True] if may_band else [False]
        flat = [_weighed(standardiser, sample, problem, each, seed) for each in in_turn(bands)]
    gain = flat[0].fit.loss - flat[-1].fit.loss
    is_band_cheap = gain >= _BAND_MUST_GAIN or problem.quality_of(flat[-1].fit) >= 0.995
    with part(0.8, 1):
        return _sharpened(flat[-1 if is_band_cheap else 0], standardiser, sample, problem)


def _weighed(
    standardiser: Standardiser, sample: Sample, problem: Problem, is_banded: bool, seed: int
) -> Choice:
    """The flat views, each weighed by how well it does alone."""
    with part(0, 0.8):
        terms = flat_terms(FLAT_VIEWS, standardiser, sample, np.random.RandomState(seed), is_banded)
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
    """A sharp view takes over if its nearest neighbours clearly beat the flat views.

    With few series of each class, leaving one out harms a regression more than a neighbour. So the
    flat views get the better of the two.
    """
    to_beat = max(problem.quality_of(flat.fit), problem.quality_of_nearest(flat.fit.rows))
    if not to_beat < 1:
        return flat

    def quality(term: Term) -> float:
        return problem.quality_of_nearest(term.logs)

    terms = [sharp_term(name, standardiser, sample) for name in in_turn(SHARP_VIEWS)]
    if quality(terms[0]) >= to_beat and standardiser.length > len(terms[0].seen.series[0]):
        with part(1, 1):
            terms.append(sharp_term("Order", standardiser, sample, _FINE_STEPS))
    best = max(terms, key=quality)
    standard_error = np.sqrt((2 - quality(best) - to_beat) / problem.is_testable.sum())
    if quality(best) - to_beat <= standard_error / 2:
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
