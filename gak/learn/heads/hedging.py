"""The mix of views where nothing can be held out, as with one series of each class."""

import numpy as np

from gak.context import part
from gak.kernels import Viewed, log_normalised
from gak.learn.embedding.fitting import COARSE, Mix, Sample, Term, flat_terms, sharp_term
from gak.learn.embedding.standardising import Standardiser
from gak.learn.embedding.views import FLAT_VIEWS
from gak.learn.heads.problems import Problem

_STEPS = 128
_OUTLINE_SHARE = 0.1
_SERIES_TO_RECOGNISE = 150
_FEWEST_TO_CORRELATE = 6  # series


def hedged_mix(
    standardiser: Standardiser, sample: Sample, problem: Problem, rng: np.random.RandomState
) -> Mix:
    """Every view gets a say.

    A sharp one is all but silent until a new series comes much nearer to a training series than
    those come to each other.
    """
    with part(0, 0.6):
        terms = flat_terms(FLAT_VIEWS, standardiser, sample, rng, COARSE)
    outline = sharp_term("Outline", standardiser, sample)
    order = sharp_term("Order", standardiser, sample, _STEPS)
    with part(0.6, 0.9):
        agreement = _agreement(order, outline)
    with part(0.9, 1):
        trust = min(1, 2 * _sees_through_noise(order, sample))
    # Where series that are alike in order are unalike in timing, the order is the likelier class.
    share = trust * float(np.interp(agreement, [0.6, 0.85], [0.92, 0.25]))

    # Less flat than usual, as no penalty can be picked to make up for negative eigenvalues.
    flat = [term.at(term.typical_log) for term in terms]
    mix = Mix.of(flat, [term.prior_weight for term in terms])
    mix = mix.plus(order.sharpened(2.5, problem.nearest(order.logs)), share)
    return mix.plus(outline.sharpened(4, problem.nearest(outline.logs)), _OUTLINE_SHARE)


def _sees_through_noise(term: Term, sample: Sample) -> float:
    """The share of series whose odd points are nearest to their own even points."""
    series = sample.series[:_SERIES_TO_RECOGNISE]
    even = [x[::2] for x in series]
    odd = [x[1::2] if len(x) > 1 else x for x in series]
    logs = log_normalised(Viewed(term.kernel, term.view), odd, even)
    return float(np.mean(logs.diagonal() >= logs.max(axis=1)))


def _agreement(first: Term, second: Term) -> float:
    """The rank correlation of two views' similarities. Too few series get a middling one."""
    if len(first.logs) < _FEWEST_TO_CORRELATE:
        return 0.75
    pairs = np.triu_indices(len(first.logs), 1)
    ranks = [term.logs[pairs].argsort().argsort() for term in (first, second)]
    return float(np.asarray(np.corrcoef(ranks))[0, 1])
