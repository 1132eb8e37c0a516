"""From what a model predicted on each fold to a report."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import norm, t
from sklearn.metrics import root_mean_squared_error

from gak.datasets import Dataset, series_names
from gak.datasets.fill_values import FillValues
from gak.learn.assessment.baseline import MAX_POINTS
from gak.learn.assessment.findings import Findings, confusion_of, printed_confusion
from gak.learn.assessment.losses import ACCURACY, RMSE
from gak.learn.assessment.setup import groups_in_words
from gak.learn.assessment.testing import FoldResult
from gak.learn.folds import Folds, copies_of, with_groups
from gak.learn.heads.numbers import far_targets_in_words
from gak.learn.heads.targets import far_out
from gak.text import printable

# Each of two series helps to predict the other, so that their errors come together. That can double
# the variance of a cross-validated accuracy (Bengio and Grandvalet, 2004).
_VARIANCE_OF_FOLDS = 2


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Findings):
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
    predictions: pd.DataFrame  # series, label, predicted, fold, probability and group, by position
    models: tuple[Any, ...] = ()  # of each fold, with keep_models=True

    measure = ACCURACY

    @property
    def confusion(self) -> pd.DataFrame:
        """Counts of series, with a row for each true class and a column for each predicted one."""
        table = self.predictions
        return confusion_of(table["label"], table["predicted"], pd.Series(1, table.index))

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
        lines += printed_confusion(self.confusion)
        return printable("\n".join([*lines, *self.notes, *self._closing_lines()]))


@dataclass(frozen=True, eq=False, repr=False)
class NumberEvaluation(Findings):
    """Root mean squared errors, in the target's unit. It prints as a report."""

    rmse: float
    r2: float | None  # None if the tested targets are all the same
    mean_rmse: float  # that of predicting the training targets' mean
    dtw_rmse: float | None
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, target, predicted, fold and group, by position
    models: tuple[Any, ...] = ()

    measure = RMSE

    def __repr__(self) -> str:
        r2 = "" if self.r2 is None else f" (R²: {self.r2:.3f})"
        lines = [
            f"RMSE: {self.rmse:.4g}{r2}",
            self.method,
            f"RMSE of predicting the mean: {self.mean_rmse:.4g}",
        ]
        if self.dtw_rmse is not None:
            lines.append(f"1-NN DTW's RMSE: {self.dtw_rmse:.4g}")
        return printable("\n".join([*lines, *self.notes, *self._closing_lines()]))


def report_on_classes(
    data: Dataset, folds: Folds, results: list[FoldResult], nearest: np.ndarray | None
) -> Evaluation:
    """`nearest` has the position of each tested series' nearest training series, fold by fold."""
    labels = np.asarray(data.labels)
    table = _predictions(data, folds, results, "label", labels)
    tested = table.index.to_numpy()
    is_right = table["label"] == table["predicted"]
    recall = is_right.groupby(table["label"]).mean()
    copies = copies_of(data.series, labels)
    groups = with_groups(copies, data.groups)

    never_tested = np.setdiff1d(labels, labels[tested]).tolist()
    unseen = [np.setdiff1d(labels[test], labels[train]) for train, test in folds]
    never_trained = np.unique(np.concatenate(unseen)).tolist()
    gaps = {"Never tested": never_tested, "Tested, but never trained on": never_trained}
    notes = [f"{words}: {', '.join(map(repr, each))}." for words, each in gaps.items() if each]

    return Evaluation(
        accuracy=float(is_right.mean()),
        interval=interval(is_right.to_numpy(), groups[tested], is_in_folds=len(folds) > 1),
        balanced_accuracy=float(recall.mean()),
        recall=recall.to_dict(),
        majority_share=float(table["label"].value_counts(normalize=True).max()),
        dtw_accuracy=None if nearest is None else float(np.mean(labels[nearest] == labels[tested])),
        never_tested=never_tested,
        never_trained=never_trained,
        method=_method(data, folds, copies, f"{is_right.sum():,} of {len(tested):,} right")
        + _on_baseline(data, nearest),
        notes=[*notes, *_notes(data, folds, copies, results)],
        predictions=table.sort_index(),
    )


def report_on_numbers(
    data: Dataset, folds: Folds, results: list[FoldResult], nearest: np.ndarray | None
) -> NumberEvaluation:
    targets = np.asarray(data.targets)
    table = _predictions(data, folds, results, "target", targets)
    truth = table["target"].to_numpy()
    rmse = root_mean_squared_error(truth, table["predicted"])
    mean_rmse = root_mean_squared_error(truth, training_means(targets, folds))

    copies = copies_of(data.series)
    notes = list(_notes(data, folds, copies, results))
    is_far = far_out(targets)
    ordinary = table[~is_far[table.index]]
    if is_far.any() and len(ordinary):
        error = root_mean_squared_error(ordinary["target"], ordinary["predicted"])
        named = far_targets_in_words(data, targets, is_far)
        notes.append(f"{named} On the other tested series, the RMSE is {error:.4g}.")
    if rmse >= mean_rmse * (1 - 1e-9):
        notes.insert(0, "The model does no better than predicting the mean.")
    return NumberEvaluation(
        rmse=rmse,
        r2=float(1 - (rmse / truth.std()) ** 2) if np.ptp(truth) else None,
        mean_rmse=mean_rmse,
        dtw_rmse=None if nearest is None else root_mean_squared_error(truth, targets[nearest]),
        method=_method(data, folds, copies, f"{len(truth):,} series were tested")
        + _on_baseline(data, nearest),
        notes=notes,
        predictions=table.sort_index(),
    )


def training_means(targets: np.ndarray, folds: Folds) -> np.ndarray:
    """What a guess would predict for each tested series, fold by fold."""
    return np.concatenate([np.full(len(test), targets[train].mean()) for train, test in folds])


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
    probabilities = [each.probabilities for each in results if each.probabilities is not None]
    if probabilities:
        columns["probability"] = np.concatenate(probabilities)
    if data.groups is not None:
        columns["group"] = data.groups[tested]
    return pd.DataFrame(columns, index=tested)


def interval(
    is_right: np.ndarray, groups: np.ndarray, is_in_folds: bool = False, repeats: Any = 1
) -> tuple[float, float]:
    """Wilson's 95% interval for the share that is right. Both arrays are (series,).

    Where a group's series go wrong together, they count as fewer (Korn and Graubard, 1998).

    repeats: how many each entry stands for.
    """
    repeats = np.broadcast_to(repeats, len(is_right))
    share = np.average(is_right, weights=repeats)
    count = float(repeats.sum())
    z = norm.ppf(0.975)
    distinct, numbers = np.unique(groups, return_inverse=True)
    if 1 < len(distinct) < count:
        surpluses = np.bincount(numbers, repeats * (is_right - share))
        variance = np.square(surpluses).sum() / count**2 * len(distinct) / (len(distinct) - 1)
        if variance:
            count = min(count, share * (1 - share) / variance)
        z = t.ppf(0.975, len(distinct) - 1)
    if is_in_folds:
        count /= _VARIANCE_OF_FOLDS

    centre = share + z**2 / (2 * count)
    reach = z * np.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4)
    low, high = np.array([centre - reach, centre + reach]) / (1 + z**2 / count)
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def _method(data: Dataset, folds: Folds, copies: np.ndarray, count: str) -> str:
    _, kind = groups_in_words(data)
    if len(folds) == 1:
        groups = f"Its groups are {kind}." if kind else "It has no groups."
        return f"{count}, after training on {data.n_train:,} others: the set's own split. {groups}"
    how = f"{count}. Each of {len(folds)} folds was tested after training on the others."
    if kind:
        how += f" Each group lay in one fold. The groups are {kind}."
    else:
        how += " The set has no groups, so series of one subject may lie on both sides."
    repeats = len(copies) - len(set(copies))
    return (
        f"{how} Copies and near copies ({repeats:,}) stay with their originals." if repeats else how
    )


def _on_baseline(data: Dataset, nearest: np.ndarray | None) -> str:
    is_shortened = nearest is not None and max(map(len, data.series)) > MAX_POINTS
    return f" For DTW, series were averaged to {MAX_POINTS} points." if is_shortened else ""


def _notes(
    data: Dataset, folds: Folds, copies: np.ndarray, results: list[FoldResult]
) -> Iterator[str]:
    fills = FillValues.of_set(data.series)
    if fills.masks:
        yield fills.sentence(data)
    yield from leaks(data, folds, copies)
    yield from [result.warning for result in results if result.warning][:1]


def leaks(data: Dataset, folds: Folds, copies: np.ndarray) -> Iterator[str]:
    relations = {"have an exact copy or a near one in": copies, "share a group with": data.groups}
    for words, kin in relations.items():
        if kin is None:
            continue
        count = sum(np.isin(kin[test], kin[train]).sum() for train, test in folds)
        if count:
            yield (
                f"{count:,} of the test series {words} the training part, "
                "which may flatter the result."
            )
