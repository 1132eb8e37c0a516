"""Let held-out series choose the kernel: how to standardise, and how much each view counts."""

from typing import NamedTuple

import numpy as np

from gak.context import in_turn, part
from gak.datasets import Dataset, sample_indices
from gak.kernels import Viewed, log_normalised
from gak.learn.embedding.fitting import Mix, NothingToLearn, Sample, Term, flat_terms, sharp_term
from gak.learn.embedding.standardising import Standardiser
from gak.learn.embedding.views import FLAT_VIEWS, SHARP_VIEWS, VIEWS
from gak.learn.heads.problems import Problem
from gak.learn.heads.ridge import RidgeFit
from gak.learn.heads.screening import standardisers

_SERIES_IN_TRIAL = 150
_GAIN_TO_CHANGE = 0.03  # of the loss of guessing, below which the plain standardiser stays
_PRICE_OF_BAND = 0.01  # the same, for what the band may cost
_SHARP_SHARE = 0.85
_SHARPNESSES = (0.5, 1, 2)  # the -log k̃ that a typical series has with its nearest neighbour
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
            return _hedged(standardiser, sample, problem, rng)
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
    is_band_cheap = flat[-1].fit.loss <= flat[0].fit.loss + _PRICE_OF_BAND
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
        _prior_weight(term) / (fit.loss + 0.01) ** 3  # views that are all but perfect weigh alike
        for term, fit in zip(terms, fits, strict=True)
    ]
    mix = Mix.of(terms, weights)
    return Choice(mix, [problem.quality_of(fit) for fit in fits], problem.ridge(mix.gram()))


def _prior_weight(term: Term) -> float:
    has_channels = len(term.view.standardiser.channels) > 1
    return VIEWS[term.view.name].weight_with_channels if has_channels else 1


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

    mixes = [flat.mix.plus(_at(each, best, problem), _SHARP_SHARE) for each in _SHARPNESSES]
    with part(1, 1):
        fits = problem.ridges([mix.gram() for mix in mixes])
    mix, fit = max(zip(mixes, fits, strict=True), key=lambda pair: problem.quality_of(pair[1]))
    if problem.quality_of(fit) < problem.quality_of(flat.fit):
        return flat
    alone = problem.quality_of(problem.ridge(mix.terms[-1].gram))
    return Choice(mix, [*flat.qualities, alone], fit)


def _at(sharpness: float, term: Term, problem: Problem) -> Term:
    to_nearest = term.logs[np.arange(len(term.logs)), problem.nearest(term.logs)]
    return term.at(float(np.median(-to_nearest)) / sharpness)


def _hedged(
    standardiser: Standardiser, sample: Sample, problem: Problem, rng: np.random.RandomState
) -> Choice:
    """With nothing to hold out, as with one series of each class, every view gets a say.

    A sharp one is all but silent until a new series comes much nearer to a training series than
    those come to each other.
    """
    with part(0, 0.8):
        terms = flat_terms(FLAT_VIEWS, standardiser, sample, rng)
    # Less flat than usual, as no penalty can be picked to make up for negative eigenvalues.
    mix = Mix.of([term.at(term.typical_log) for term in terms], list(map(_prior_weight, terms)))
    with part(0.8, 1):
        order, outline = (sharp_term(name, standardiser, sample) for name in in_turn(SHARP_VIEWS))
        trust = min(1, 2 * _sees_through_noise(order, sample))
    mix = mix.plus(_at(4, outline, problem), 0.25).plus(_at(2.5, order, problem), 0.55 * trust)
    return Choice(mix, [np.nan] * len(mix.terms), problem.ridge(mix.gram()))


def _sees_through_noise(term: Term, sample: Sample) -> float:
    """The share of series whose odd points are nearest to their own even points."""
    series = sample.series[:_SERIES_IN_TRIAL]
    even = [x[::2] for x in series]
    odd = [x[len(x) > 1 :: 2] for x in series]
    with part(1, 1):
        logs = log_normalised(Viewed(term.kernel, term.view), odd, even)
    return float(np.mean(logs.diagonal() >= logs.max(axis=1)))
