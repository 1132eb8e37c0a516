"""Let held-out series decide on what scale numbers are learnt, and which are not believed."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp
from scipy.stats import binom, rankdata, skew

from gak.learn.embedding.fitting import Sample
from gak.learn.heads.choosing import choose_kernel
from gak.learn.heads.problems import NumberProblem
from gak.learn.heads.ridge import RidgeFit

_FEWEST_TO_JUDGE = 10  # series
_SERIES_IN_TRIAL = 300
_RARE = 0.05  # of the series
_FAR = 3  # times as far from the median as all the others
_NEIGHBOURS = 3
_SKEWED = 1.0
_GAIN_TO_CHANGE = 0.05


class Scale(NamedTuple):
    """A number y has the score (y − centre) / unit. With a shift, log(y + shift) stands for y."""

    centre: float
    unit: float
    shift: float | None = None

    @classmethod
    def of(cls, values: np.ndarray, shift: float | None = None) -> "Scale":
        scaled = cls(0, 1, shift).scores(values)
        return cls(float(scaled.mean()), float(np.ptp(scaled)) or 1.0, shift)

    def scores(self, values: np.ndarray) -> np.ndarray:
        scaled = values if self.shift is None else np.log(values + self.shift)
        return (scaled - self.centre) / self.unit

    def values(self, scores: np.ndarray) -> np.ndarray:
        scaled = self.centre + self.unit * scores
        return scaled if self.shift is None else np.exp(scaled) - self.shift

    def least_answer(self, values: np.ndarray) -> float | None:
        """An amount that was never negative stays so. Among logarithms, 0 would be far too low."""
        if values.min() < 0:
            return None
        return 0.0 if self.shift is None else float(values.min())

    def unbiased(self, problem: NumberProblem, fit: RidgeFit) -> "Scale":
        """The mean of logarithms is too low for that of the numbers (Duan's smearing, 1983)."""
        if self.shift is None:
            return self
        errors = self.unit * (problem.targets[fit.held_out] - fit.scores)
        return self._replace(centre=self.centre + float(logsumexp(errors) - np.log(len(errors))))


def far_out(values: np.ndarray) -> np.ndarray:
    """For each value, whether it is one of a few that lie far beyond all the others."""
    median = np.median(values)
    distances = np.abs(values - median)
    most = max(1, int(_RARE * len(values))) if len(values) >= _FEWEST_TO_JUDGE else 0
    ranked = np.sort(distances)[-most - 1 :]
    before_gaps = ranked[:-1][(ranked[:-1] > 0) & (ranked[1:] > _FAR * ranked[:-1])]
    for reach in before_gaps:
        is_out = distances > reach
        if not _is_a_long_tail(values[is_out].min(), values[~is_out]):
            return is_out
    return np.full(len(values), False)


def _is_a_long_tail(value: float, others: np.ndarray) -> bool:
    """Whether the value would not stand out among logarithms."""
    if others.min() < 0 or not 0 < others.max() < value:
        return False
    median = np.median(others[others > 0])
    return bool(np.log(value / median) < 1.5 * np.log(others.max() / median))


def judge_targets(
    series: list[np.ndarray], values: np.ndarray, groups: np.ndarray, rng: np.random.RandomState
) -> tuple[np.ndarray, Scale]:
    """For each value whether it is believed, and the scale for those that are."""
    is_out = far_out(values)
    if not (is_out.any() or _is_skewed(values)):
        return ~is_out, Scale.of(values)

    shuffled = rng.permutation(len(values))
    some_out = shuffled[is_out[shuffled]][: _SERIES_IN_TRIAL // 10]
    tried = np.union1d(shuffled[:_SERIES_IN_TRIAL], some_out)
    # Ranks are the same on every scale, and no outlier sways them.
    by_rank = NumberProblem(groups[tried], rankdata(values[tried]) / (len(tried) + 1) - 0.5)
    gram = choose_kernel(Sample([series[at] for at in tried]), by_rank, False, rng).fit.rows

    is_believed = ~is_out | _resemble_each_other(is_out[tried], gram, by_rank.groups)
    kept = np.flatnonzero(is_believed[tried])

    def error(scale: Scale) -> float:
        """By roots, so that a few large numbers do not decide for all."""
        truth = values[tried[kept]]
        problem = NumberProblem(groups[tried[kept]], scale.scores(truth))
        fit = problem.ridge(gram[np.ix_(kept, kept)])
        predicted = scale.unbiased(problem, fit).values(fit.scores[:, 0])
        predicted = predicted.clip(scale.least_answer(truth) or 0)
        return float(np.sqrt(np.abs(predicted - truth)).mean())

    scales = _scales_for(values[is_believed])
    errors = np.array([error(scale) for scale in scales])
    errors[0] *= 1 - _GAIN_TO_CHANGE
    return is_believed, scales[errors.argmin()]


def _resemble_each_other(is_out: np.ndarray, gram: np.ndarray, groups: np.ndarray) -> bool:
    """Whether these series are each other's neighbours more often than chance would have it."""
    to_other_groups = np.where(groups[is_out, None] == groups, -np.inf, gram[is_out])
    neighbours = np.argsort(-to_other_groups, axis=1)[:, :_NEIGHBOURS]
    chance = (is_out.sum() - 1) / (len(is_out) - 1)
    hits = is_out[neighbours].sum()
    return bool(hits and binom.sf(hits - 1, neighbours.size, chance) < 0.005)


def _is_skewed(values: np.ndarray) -> bool:
    if len(values) < _FEWEST_TO_JUDGE or values.min() < 0 or np.ptp(values) < values.max() / 2:
        return False
    return bool(values.max() and skew(values / values.max()) > _SKEWED)


def _scales_for(values: np.ndarray) -> list[Scale]:
    if not _is_skewed(values):
        return [Scale.of(values)]
    positive = values[values > 0]
    least_shift = 0.0 if values.min() else float(positive.min())
    return [Scale.of(values, shift) for shift in (None, least_shift, float(np.median(positive)))]
