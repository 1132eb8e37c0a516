"""From what a model predicted on each fold to a report."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm, t
from sklearn.metrics import root_mean_squared_error

from gak.datasets import Dataset, originals, series_names
from gak.learn.folds import Folds, inseparable


class FoldResult(NamedTuple):
    predicted: np.ndarray  # for the fold's test series
    warning: str  # empty unless those are unlike its training series
    model: Any  # fitted on those, if it is to be kept


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Shares from 0 to 1, of the series that were tested. It prints as a report."""

    accuracy: float
    interval: tuple[float, float]  # 95%
    balanced_accuracy: float  # the mean of `recall`
    recall: dict[str, float]  # for each class that was tested
    majority_share: float
    dtw_accuracy: float | None  # that of 1-NN DTW on the same folds, unless baseline=False
    never_tested: list[str]
    never_trained: list[str]  # classes that were tested by a model that had not seen them
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, label, predicted and fold, indexed by position in the set
    models: tuple[Any, ...] = ()  # of each fold, with keep_models=True

    def __repr__(self) -> str:
        low, high = self.interval
        lines = [
            f"Accuracy: {self.accuracy:.1%} (95% interval: {low:.1%} to {high:.1%})",
            self.method,
            f"Balanced accuracy: {self.balanced_accuracy:.1%}",
            f"Majority class's share: {self.majority_share:.1%}",
        ]
        if self.dtw_accuracy is not None:
            lines.append(f"1-NN DTW's accuracy: {self.dtw_accuracy:.1%}")
        lines.append("Recall:")
        lines += [f"  {label!r}: {recall:.1%}" for label, recall in self.recall.items()]
        return "\n".join(lines + self.notes)


@dataclass(frozen=True, eq=False, repr=False)
class NumberEvaluation:
    """Root mean squared errors, in the target's unit. It prints as a report."""

    rmse: float
    r2: float | None  # None if the tested targets are all the same
    mean_rmse: float  # that of predicting the training targets' mean
    dtw_rmse: float | None
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, target, predicted and fold, indexed by position in the set
    models: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        r2 = "" if self.r2 is None else f" (R²: {self.r2:.3f})"
        lines = [
            f"RMSE: {self.rmse:.4g}{r2}",
            self.method,
            f"RMSE of predicting the mean: {self.mean_rmse:.4g}",
        ]
        if self.dtw_rmse is not None:
            lines.append(f"1-NN DTW's RMSE: {self.dtw_rmse:.4g}")
        return "\n".join(lines + self.notes)


def report_on_classes(
    data: Dataset, folds: Folds, results: list[FoldResult], nearest: np.ndarray | None
) -> Evaluation:
    """`nearest` has the position of each tested series' nearest training series, fold by fold."""
    labels = np.asarray(data.labels)
    table = _predictions(data, folds, results, "label", labels)
    tested = table.index.to_numpy()
    is_right = table["label"] == table["predicted"]
    recall = is_right.groupby(table["label"]).mean()
    groups = inseparable(data.series, data.groups)

    never_tested = np.setdiff1d(labels, labels[tested]).tolist()
    unseen = [np.setdiff1d(labels[test], labels[train]) for train, test in folds]
    never_trained = np.unique(np.concatenate(unseen)).tolist()
    gaps = {"Never tested": never_tested, "Tested, but never trained on": never_trained}
    notes = [f"{words}: {', '.join(map(repr, each))}." for words, each in gaps.items() if each]

    return Evaluation(
        accuracy=float(is_right.mean()),
        interval=interval(is_right.to_numpy(), groups[tested]),
        balanced_accuracy=float(recall.mean()),
        recall=recall.to_dict(),
        majority_share=float(table["label"].value_counts(normalize=True).max()),
        dtw_accuracy=None if nearest is None else float(np.mean(labels[nearest] == labels[tested])),
        never_tested=never_tested,
        never_trained=never_trained,
        method=_method(data, folds, f"{is_right.sum():,} of {len(tested):,} right"),
        notes=[*notes, *_notes(data, folds, results)],
        predictions=table.sort_index(),
    )


def report_on_numbers(
    data: Dataset, folds: Folds, results: list[FoldResult], nearest: np.ndarray | None
) -> NumberEvaluation:
    targets = np.asarray(data.targets)
    table = _predictions(data, folds, results, "target", targets)
    truth = table["target"].to_numpy()
    means = np.concatenate([np.full(len(test), targets[train].mean()) for train, test in folds])
    rmse = root_mean_squared_error(truth, table["predicted"])
    mean_rmse = root_mean_squared_error(truth, means)

    notes = list(_notes(data, folds, results))
    if rmse >= mean_rmse * (1 - 1e-9):
        notes.insert(0, "The model does no better than predicting the mean.")
    return NumberEvaluation(
        rmse=rmse,
        r2=float(1 - (rmse / truth.std()) ** 2) if np.ptp(truth) else None,
        mean_rmse=mean_rmse,
        dtw_rmse=None if nearest is None else root_mean_squared_error(truth, targets[nearest]),
        method=_method(data, folds, f"{len(truth):,} series were tested"),
        notes=notes,
        predictions=table.sort_index(),
    )


def _predictions(
    data: Dataset, folds: Folds, results: list[FoldResult], name: str, truth: np.ndarray
) -> pd.DataFrame:
    """A row for each tested series, fold by fold, indexed by its position in the set."""
    tested = np.concatenate([test for _, test in folds])
    predicted = np.concatenate([result.predicted for result in results])
    columns = {
        "series": series_names(data)[tested],
        name: truth[tested],
        "predicted": predicted.astype(truth.dtype.type),
        "fold": np.repeat(np.arange(len(folds)), [len(test) for _, test in folds]),
    }
    return pd.DataFrame(columns, index=tested)


def interval(is_right: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval for the share that is right. Both arguments are (series,).

    Where a group's series go wrong together, they count as fewer (Korn and Graubard, 1998).
    """
    share = is_right.mean()
    count = float(len(is_right))
    z = norm.ppf(0.975)
    distinct, numbers = np.unique(groups, return_inverse=True)
    if 1 < len(distinct) < count:
        surpluses = np.bincount(numbers, is_right - share)
        variance = np.square(surpluses).sum() / count**2 * len(distinct) / (len(distinct) - 1)
        if variance:
            count = min(count, share * (1 - share) / variance)
        z = t.ppf(0.975, len(distinct) - 1)

    centre = share + z**2 / (2 * count)
    reach = z * np.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4)
    low, high = np.array([centre - reach, centre + reach]) / (1 + z**2 / count)
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def _method(data: Dataset, folds: Folds, count: str) -> str:
    if len(folds) == 1:
        return f"{count}, after training on {data.n_train:,} others: the set's own split."
    has_groups = data.groups is not None and len(set(data.groups)) > 1
    kind = "folds of whole groups" if has_groups else "folds"
    return f"{count}. Each of {len(folds)} {kind} was tested after training on the others."


def _notes(data: Dataset, folds: Folds, results: list[FoldResult]) -> Iterator[str]:
    relations = {"have an exact copy in": originals(data.series), "share a group with": data.groups}
    for words, kin in relations.items():
        if kin is None:
            continue
        count = sum(np.isin(kin[test], kin[train]).sum() for train, test in folds)
        if count:
            yield (
                f"{count:,} of the test series {words} the training part, "
                "which may flatter the result."
            )
    yield from [result.warning for result in results if result.warning][:1]
