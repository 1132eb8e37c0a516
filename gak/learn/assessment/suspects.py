"""Which labels may be wrong.

A held-out model's mistakes are mostly near misses, and a wrong label can be any class. So labels
are explained as a mixture: the model's probabilities, and a share of slips that are equally likely
to be each other class. A label is suspect if slips explain the set clearly better than none do,
and this label may well be one.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats import chi2, norm

from gak.context import in_turn, part
from gak.datasets import Dataset, series_names
from gak.learn.embedding.fitting import NothingToLearn
from gak.learn.estimators.classifier import AutoClassifier
from gak.learn.folds import copies_of, with_groups
from gak.learn.heads.problems import ClassProblem
from gak.learn.inputs import as_dataset, without_fills

_WORTH_A_LOOK = 0.1  # the least probability of a suspect
_LEAST_EVIDENCE = 3  # times as likely if the label is a slip
# Levels of significance: that the set has slips, that one label is a slip, that the model learnt.
_CHANCE = 0.1  # the prior on the share makes it stricter
_CHANCE_OF_GLARING = 0.05
_CHANCE_OF_GUESSING = 1e-4
_USUAL_SHARE = 0.07  # of slips
_MOST_SLIPS = 0.3
_USUAL_LOG_SLOPE = 2.5  # on scores whose greatest is 1 above their mean
_TRUST_IN_MARGINS = 0.33  # as their lower tail is longer than a normal one
_SERIES_IN_BLOCK = 1000


def no_suspects() -> pd.DataFrame:
    table = pd.DataFrame(columns=["series", "label", "likelier", "probability"])
    return table.astype({"probability": float}).set_axis(np.empty(0, int))


def suspects_by(model: AutoClassifier, data: Dataset) -> pd.DataFrame:
    """With the kernel of a fitted model. Weaker models accuse many labels that are right."""
    with model._working(None, None):
        return suspects_among(data, scores_left_out(model, data))


def suspects_of(data: Dataset) -> pd.DataFrame:
    """With a kernel that is chosen on a sample."""
    try:
        with part(0, 0.5):
            model = AutoClassifier().fit(data.sample(_SERIES_IN_BLOCK))
    except NothingToLearn:
        return no_suspects()
    with part(0.5, 1):
        return suspects_by(model, data)


def suspects_among(data: Dataset, scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each suspect, the likeliest first, indexed by its position in the set.

    scores: a column for each class, from models that did not learn from the series. It is indexed
        by position, and has NaN for a class that a model did not know.
    """
    labels = np.asarray(data.labels)
    table = pd.DataFrame({"series": series_names(data), "label": labels})
    codes = scores.columns.get_indexer(labels[scores.index.to_numpy(int)])
    is_known = codes >= 0
    is_known[is_known] = np.isfinite(scores.to_numpy()[is_known, codes[is_known]])
    if not is_known.any() or scores.shape[1] < 2:
        return no_suspects()

    scores = scores[is_known]
    _, firsts, acts = np.unique(
        labelled_together(data)[scores.index], return_index=True, return_inverse=True
    )
    filled = scores.where(scores.notna(), scores.min(axis=1), axis=0)
    pooled = filled.groupby(acts).mean().to_numpy()
    likeliest, probabilities = _slips(pooled, codes[is_known][firsts])
    table = table.iloc[scores.index].assign(
        likelier=scores.columns.to_numpy(str)[likeliest[acts]], probability=probabilities[acts]
    )
    found = table[table["probability"] >= _WORTH_A_LOOK].sort_index()
    return found.sort_values("probability", ascending=False, kind="stable")


def labelled_together(data: Dataset) -> np.ndarray:
    """Numbers from 0, shared by series that got their label in one act, and so err together.

    Those are the windows of one segment, or the series of a group if groups have one class each.
    """
    labels = np.asarray(data.labels)
    if data.recordings is not None:
        is_new = (data.recordings[1:] != data.recordings[:-1]) | (labels[1:] != labels[:-1])
        return np.r_[0, is_new.cumsum()]
    if data.groups is not None:
        pairs = pd.Series(labels).groupby([data.groups, labels])
        if pairs.ngroups < 1.5 * len(set(data.groups)):
            return pairs.ngroup().to_numpy()
    return np.arange(len(labels))


class Mixture(NamedTuple):
    """An account of the labels: softmax(slope · scores + prior · log counts), but for the slips."""

    log_slope: float
    prior: float
    share: float  # of slips

    def logs(self, scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Of each true class's probability, as (series, class)."""
        log_counts = np.log(np.bincount(codes, minlength=scores.shape[1]) + 1)
        return log_softmax(np.exp(self.log_slope) * scores + self.prior * log_counts, axis=1)

    def likelihoods(self, scores: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probability of each label if it is right, and if it is a slip."""
        own = np.exp(self.logs(scores, codes)[np.arange(len(codes)), codes]).clip(1e-200)
        return own, (1 - own) / (scores.shape[1] - 1)

    def cost(self, scores: np.ndarray, codes: np.ndarray) -> float:
        """The negative log likelihood. Weak priors keep a few series from giving certainty."""
        if_right, if_slip = self.likelihoods(scores, codes)
        likelihoods = (1 - self.share) * if_right + self.share * if_slip
        steepness = max(0, self.log_slope - _USUAL_LOG_SLOPE)
        priors = (steepness**2 + (self.prior / 2) ** 2) / 2 + self.share / _USUAL_SHARE
        return priors - np.log(likelihoods).sum()

    @classmethod
    def fitted(cls, scores: np.ndarray, codes: np.ndarray, most_slips: float) -> "Mixture":
        start = [_USUAL_LOG_SLOPE, 0, most_slips / 10]
        bounds = [(_least_log_slope(scores, codes), 5), (-5, 5), (most_slips * 1e-6, most_slips)]
        return cls(*minimize(lambda x: cls(*x).cost(scores, codes), start, bounds=bounds).x)


def _least_log_slope(scores: np.ndarray, codes: np.ndarray) -> float:
    """Where there are no near misses, a flat slope would explain the slips just as well.

    Margins that are normal with mean m and deviation s have a slope of 2 m / s².
    """
    is_own = codes[:, None] == np.arange(scores.shape[1])
    margins = scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1)
    low, middle = np.quantile(margins, [0.1, 0.5])
    deviation = (middle - low) / norm.ppf(0.9) + 1e-9
    slope = _TRUST_IN_MARGINS * 2 * middle / deviation**2
    return float(np.clip(np.log(max(slope, 1e-9)), -5, _USUAL_LOG_SLOPE))


def _slips(scores: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's likeliest class, and the probability that its label is a slip, or 0 if unsure.

    codes: the labels' numbers, (series,).
    """
    scores = scores - scores.mean(axis=1, keepdims=True)
    scores = scores / (scores.max(axis=1).mean() or 1)
    mixture = Mixture.fitted(scores, codes, _MOST_SLIPS)

    def chance_against(other_scores: np.ndarray) -> float:
        """Of the mixture's lead over an account without slips. No share or slope is negative."""
        other = Mixture.fitted(other_scores, codes, 0).cost(other_scores, codes)
        return chi2.sf(2 * (other - mixture.cost(scores, codes)), 1) / 2

    has_slips = chance_against(scores) < _CHANCE
    has_learnt = chance_against(0 * scores) < _CHANCE_OF_GUESSING
    if_right, if_slip = mixture.likelihoods(scores, codes)
    is_glaring = len(codes) * if_right < _CHANCE_OF_GLARING  # a lone slip hardly moves the whole
    is_doubted = has_learnt & (has_slips | is_glaring) & (if_slip > _LEAST_EVIDENCE * if_right)
    slipped = mixture.share * if_slip
    probabilities = slipped / (slipped + (1 - mixture.share) * if_right)
    return mixture.logs(scores, codes).argmax(axis=1), np.where(is_doubted, probabilities, 0)


def scores_left_out(model: AutoClassifier, data: Dataset) -> pd.DataFrame:
    """Every series' scores from ridge regression on all the others, with a fitted model's kernel.

    This is far surer than a fold's test, as a subject's other series show that subject's manner.
    A large set is taken in blocks.
    """
    labels = np.asarray(data.labels)
    series = without_fills(as_dataset(data), labels).series
    units = with_groups(copies_of(series, labels), labelled_together(data))
    order = np.argsort(np.random.RandomState(0).permutation(units.max() + 1)[units], kind="stable")
    size = max(_SERIES_IN_BLOCK, len(model.support_))
    blocks = []
    for block in in_turn(np.array_split(order, max(1, round(len(order) / size)))):
        classes, codes = np.unique(labels[block], return_inverse=True)
        apart = np.unique(units[block], return_inverse=True)[1]
        problem = ClassProblem(apart, codes, np.ones(len(block)))
        gram = model.kernel_([series[at] for at in block])
        if data.groups is not None:
            gram *= np.where(data.groups[block, None] == data.groups[block], 1, 0.5)
        scores = pd.DataFrame(problem.ridge(gram).scores, block, classes)
        blocks.append(scores[problem.is_testable])
    return pd.concat(blocks)
