"""From what a model predicted on each fold to a report."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm, t
from sklearn.metrics import root_mean_squared_error

from gak.datasets import Dataset, originals
from gak.learn.labelling import series_names
from gak.learn.training import Folds, joined_groups


class Tried(NamedTuple):
    model: Any  # fitted on one fold's training series
    predicted: np.ndarray  # for its test series
    warning: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Shares from 0 to 1, of the series that were tested. It prints as a report."""

    accuracy: float
    interval: tuple[float, float]  # 95%
    balanced_accuracy: float  # the mean of `recall`
    recall: dict[str, float]  # for each class that was tested
    majority_share: float
    dtw_accuracy: float  # that of 1-NN DTW on the same folds
    never_tested: list[str]
    never_trained: list[str]  # classes that were tested by a model that had not seen them
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, label, predicted and fold, indexed by position in the set

    def __repr__(self) -> str:
        low, high = self.interval
        return "\n".join(
            [
                f"Accuracy: {self.accuracy:.1%} (95% interval: {low:.1%} to {high:.1%})",
                self.method,
                f"Balanced accuracy: {self.balanced_accuracy:.1%}",
                f"Majority class's share: {self.majority_share:.1%}",
                f"1-NN DTW's accuracy: {self.dtw_accuracy:.1%}",
                "Recall:",
                *(f"  {label!r}: {recall:.1%}" for label, recall in self.recall.items()),
                *self.notes,
            ]
        )


@dataclass(frozen=True, eq=False, repr=False)
class NumberEvaluation:
    """Root mean squared errors, in the target's unit. It prints as a report."""

    rmse: float
    r2: float | None  # None if the tested targets are all the same
    mean_rmse: float  # that of predicting the training targets' mean
    dtw_rmse: float
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, target, predicted and fold, indexed by position in the set

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"RMSE: {self.rmse:.4g}" + ("" if self.r2 is None else f" (R²: {self.r2:.3f})"),
                self.method,
                f"RMSE of predicting the mean: {self.mean_rmse:.4g}",
                f"1-NN DTW's RMSE: {self.dtw_rmse:.4g}",
                *self.notes,
            ]
        )


def summarise(
    data: Dataset, folds: Folds, tried: list[Tried], nearest: list[np.ndarray]
) -> Evaluation:
    labels = np.asarray(data.labels)
    table, tested = _predictions(data, folds, tried, "label", labels)
    right, groups = table["label"] == table["predicted"], joined_groups(data.series, data.groups)
    recall = right.groupby(table["label"]).mean()
    never_tested = np.setdiff1d(labels, labels[tested]).tolist()
    never_trained = sorted(
        {str(each) for train, test in folds for each in np.setdiff1d(labels[test], labels[train])}
    )
    notes = [
        f"{words}: {', '.join(map(repr, classes))}."
        for words, classes in (
            ("Never tested", never_tested),
            ("Tested, but never trained on", never_trained),
        )
        if classes
    ]
    return Evaluation(
        accuracy=float(right.mean()),
        interval=interval(right.to_numpy(), groups[tested]),
        balanced_accuracy=float(recall.mean()),
        recall=recall.to_dict(),
        majority_share=float(table["label"].value_counts(normalize=True).max()),
        dtw_accuracy=float(np.mean(labels[np.concatenate(nearest)] == labels[tested])),
        never_tested=never_tested,
        never_trained=never_trained,
        method=_method(data, folds, f"{right.sum():,} of {len(tested):,} right"),
        notes=[*notes, *_notes(data, folds, tried)],
        predictions=table.sort_index(),
    )


def summarise_numbers(
    data: Dataset, folds: Folds, tried: list[Tried], nearest: list[np.ndarray]
) -> NumberEvaluation:
    targets = np.asarray(data.targets)
    table, tested = _predictions(data, folds, tried, "target", targets)
    truth, means = (
        targets[tested],
        np.concatenate([np.full(len(test), targets[train].mean()) for train, test in folds]),
    )
    rmse, mean_rmse, dtw_rmse = (
        root_mean_squared_error(truth, each)
        for each in (table["predicted"], means, targets[np.concatenate(nearest)])
    )
    no_gain = ["The model does no better than predicting the mean."] * bool(
        rmse >= mean_rmse * (1 - 1e-9)
    )
    return NumberEvaluation(
        rmse=rmse,
        r2=float(1 - (rmse / truth.std()) ** 2) if np.ptp(truth) else None,
        mean_rmse=mean_rmse,
        dtw_rmse=dtw_rmse,
        method=_method(data, folds, f"{len(tested):,} series were tested"),
        notes=[*no_gain, *_notes(data, folds, tried)],
        predictions=table.sort_index(),
    )


def _predictions(
    data: Dataset, folds: Folds, tried: list[Tried], name: str, truth: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    tested = np.concatenate([test for _, test in folds])
    table = pd.DataFrame({"series": series_names(data)[tested], name: truth[tested]}, index=tested)
    table["predicted"] = np.concatenate([each.predicted for each in tried]).astype(truth.dtype.type)
    table["fold"] = np.repeat(np.arange(len(folds)), [len(test) for _, test in folds])
    return table, tested


def interval(right: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval. Where a group's series go wrong together, they count as fewer (Korn and Graubard)."""
    share, count, z = right.mean(), float(len(right)), norm.ppf(0.975)
    numbers = np.unique(groups, return_inverse=True)[1]
    if 1 < (found := numbers.max() + 1) < count:
        variance = (np.bincount(numbers, right - share) ** 2).sum() / count**2 * found / (found - 1)
        count = min(count, share * (1 - share) / variance) if variance else count
        z = t.ppf(0.975, found - 1)
    centre, reach = (
        share + z**2 / (2 * count),
        z * np.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4),
    )
    low, high = np.array([centre - reach, centre + reach]) / (1 + z**2 / count)
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def _method(data: Dataset, folds: Folds, count: str) -> str:
    if len(folds) == 1:
        return f"{count}, after training on {data.n_train:,} others: the set's own split."
    kind = "folds" if data.groups is None or len(set(data.groups)) == 1 else "folds of whole groups"
    return f"{count}. Each of {len(folds)} {kind} was tested after training on the others."


def _notes(data: Dataset, folds: Folds, tried: list[Tried]) -> Iterator[str]:
    for kin, words in (
        (originals(data.series), "have an exact copy in"),
        (data.groups, "share a group with"),
    ):
        if kin is not None and (
            count := sum(np.isin(kin[test], kin[train]).sum() for train, test in folds)
        ):
            yield f"{count:,} of the test series {words} the training part, which may flatter the result."
    yield from [each.warning for each in tried if each.warning][:1]
