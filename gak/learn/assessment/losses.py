"""How wrong a model was on each tested series, and whether a difference is beyond chance."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import t

_SHUFFLES = 400
_FEWEST_FOR_AN_OUTLIER = 4  # groups


class Measure(NamedTuple):
    """What users are told of a mean loss."""

    column: str
    title: str
    style: str
    counted: str  # what a loss's weight counts
    is_error: bool = False

    def of(self, mean_loss: Any) -> Any:
        return np.sqrt(mean_loss) if self.is_error else 1 - mean_loss

    def words(self, score: float) -> str:
        return format(score, self.style)


ACCURACY = Measure("accuracy", "accuracy", ".1%", "series")
POINTS_RIGHT = Measure("accuracy", "share of points right", ".1%", "points")
RMSE = Measure("rmse", "error (RMSE)", ".4g", "series", is_error=True)


@dataclass(frozen=True, eq=False)
class Losses:
    """Each array has an entry for each tested series, fold by fold.

    totals: 1 for a wrong class, the squared error of a number, or a recording's wrong points.
    weights: 1, or a recording's labelled points.
    groups: those of the set, if it has any.
    """

    measure: Measure
    totals: np.ndarray
    weights: np.ndarray
    groups: np.ndarray | None

    def with_totals(self, totals: np.ndarray) -> "Losses":
        """Those of another model on the same series."""
        return replace(self, totals=totals)

    @property
    def mean(self) -> float:
        return float(self.totals.sum() / self.weights.sum())

    @property
    def score(self) -> float:
        return float(self.measure.of(self.mean))

    def by_group(self) -> pd.DataFrame:
        """A row for each group, the worst first. It is empty if there are none."""
        table = self._sums().sort_values("mean", ascending=False, kind="stable")
        columns = {
            "group": table.index,
            self.measure.counted: table["weight"].to_numpy(int),
            self.measure.column: self.measure.of(table["mean"].to_numpy(float)),
        }
        return pd.DataFrame(columns)

    def _sums(self) -> pd.DataFrame:
        each = pd.DataFrame({"total": self.totals, "weight": self.weights, "group": self.groups})
        sums = each[each["weight"] > 0].groupby("group").sum()
        return sums.assign(mean=sums["total"] / sums["weight"])

    def chance_of_lead(self, other: "Losses", fewest_groups: int = 2) -> float:
        """The chance of so great a lead over the other if the two are as good.

        The paired test must hold over series, and over groups if there are enough.
        """
        gains = other.totals - self.totals
        chance = _chance_of_mean(gains)
        if self.groups is not None and len(set(self.groups)) >= fewest_groups:
            by_group = pd.Series(gains).groupby(self.groups).sum().to_numpy()
            chance = max(chance, _chance_of_mean(by_group))
        return chance

    def odd_group(self) -> tuple[str, float] | None:
        """The group whose excess of loss is greatest, and the chance that any would be so bad.

        It must stand out from the other groups, and from groups that are dealt at random.
        """
        sums = self._sums()
        count = len(sums)
        if count < _FEWEST_FOR_AN_OUTLIER or not self.totals.any():
            return None
        is_tested = self.weights > 0
        owners = sums.index.get_indexer(np.asarray(self.groups)[is_tested])
        surpluses = (self.totals - self.mean * self.weights)[is_tested]
        spreads = np.sqrt(np.bincount(owners, np.square(self.weights[is_tested])))

        def excesses(dealt: np.ndarray) -> np.ndarray:
            return np.bincount(dealt, surpluses) / spreads

        worst = excesses(owners).argmax()
        rng = np.random.RandomState(0)
        at_random = np.array([excesses(rng.permutation(owners)).max() for _ in range(_SHUFFLES)])
        as_bad = np.sum(at_random >= excesses(owners)[worst] * (1 - 1e-9))

        sizes = np.sqrt(sums["mean"].to_numpy())  # roots, as losses are skewed
        others = np.delete(sizes, worst)
        spread = others.std(ddof=1) * np.sqrt(count / (count - 1)) + 1e-12 * sizes.max()
        as_outlier = count * t.sf((sizes[worst] - others.mean()) / spread, count - 2)
        return sums.index[worst], float(max((as_bad + 1) / (_SHUFFLES + 1), as_outlier))


def _chance_of_mean(gains: np.ndarray) -> float:
    """Student's one-sided test that their mean is above 0."""
    if len(gains) < 2 or gains.mean() <= 0:
        return 1.0
    gains = gains / np.abs(gains).max()  # so that no square overflows
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return float(t.sf(gains.mean() / error, len(gains) - 1)) if error else 0.5 ** len(gains)
