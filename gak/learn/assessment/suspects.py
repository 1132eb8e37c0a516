"""Which labels may be wrong.

A held-out model's mistakes are mostly near misses, and a wrong label can be any class. So labels
are explained as a mixture: the model's probabilities, and a share of slips that are equally likely
to be each other class. A label is suspect if slips explain the set clearly better than none do,
and this label may well be one.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats import chi2

from gak.context import in_turn
from gak.datasets import Dataset, series_names
from gak.learn.folds import copies_of, with_groups
from gak.learn.heads.problems import ClassProblem
from gak.learn.inputs import as_dataset, without_fills

WORTH_A_LOOK = 0.1  # the least probability of a suspect
_CHANCE = 0.1  # that a set without slips has suspects, at most
_MOST_SLIPS = 0.3
_USUAL_SLOPE = 4.0  # on scores whose greatest is 1 above their mean
_SERIES_IN_BLOCK = 1000


def no_suspects() -> pd.DataFrame:
    table = pd.DataFrame(columns=["series", "label", "likelier", "probability"])
    return table.astype({"probability": float}).set_axis(np.empty(0, int))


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
    found = table[table["probability"] >= WORTH_A_LOOK].sort_index()
    return found.sort_values("probability", ascending=False, kind="stable")


def labelled_together(data: Dataset) -> np.ndarray:
    """Numbers from 0, shared by series that got their label in one act, and so err together.

    Those are the windows of one stretch, or the series of a group if groups have one class each.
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


def _slips(scores: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's likeliest class, and the probability that its label, `codes`, is a slip."""
    each = np.arange(len(codes))
    n_classes = scores.shape[1]
    scores = scores - scores.mean(axis=1, keepdims=True)
    scores = scores / (scores.max(axis=1).mean() or 1)
    log_counts = np.log(np.bincount(codes, minlength=n_classes) + 1)

    def logs_at(parameters: np.ndarray) -> np.ndarray:
        log_slope, prior, _ = parameters
        return log_softmax(_USUAL_SLOPE * np.exp(log_slope) * scores + prior * log_counts, axis=1)

    def right_and_slipped(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own = np.exp(logs_at(parameters)[each, codes]).clip(1e-200)
        share = parameters[2]
        return (1 - share) * own, share * (1 - own) / (n_classes - 1)

    def cost(parameters: np.ndarray) -> float:
        likelihoods = np.add(*right_and_slipped(parameters))
        return np.square(parameters[:2]).sum() / 2 - np.log(likelihoods).sum()

    def best_fit(least: float, most: float) -> Any:
        start = [0, 0, most / 10]
        return minimize(cost, start, bounds=[(-5, 3), (-5, 5), (least, most)])

    mixture = best_fit(1e-6, _MOST_SLIPS)
    likeliest = logs_at(mixture.x).argmax(axis=1)
    # Half of chi-squared's tail, as the share cannot be negative.
    chance = chi2.sf(2 * (best_fit(0, 0).fun - mixture.fun), 1) / 2
    right, slipped = right_and_slipped(mixture.x)
    is_doubted = (likeliest != codes) & (chance < _CHANCE)
    return likeliest, np.where(is_doubted, slipped / (right + slipped), 0)


def scores_left_out(model: Any, data: Dataset) -> pd.DataFrame:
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
