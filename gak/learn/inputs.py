"""Check what users pass to a learner: the series, and their labels, targets, groups and weights."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from gak.channels import names_in_frames
from gak.checks import as_weights
from gak.datasets import DataError, Dataset
from gak.datasets.entries import as_texts, matched_by_id
from gak.datasets.fill_values import FillValues
from gak.datasets.windows import has_seconds
from gak.series import given_collection

_USE_THE_REGRESSOR = (
    "To predict a number, use gak.AutoRegressor, and name a file's column with the option target."
)


class StrayValueWarning(UserWarning):
    """A cell or a target was taken for a mistake, and not learnt from."""


def as_dataset(X: Any) -> Dataset:
    """X is a Dataset, a list of series, or an array (series, length[, channels])."""
    if isinstance(X, Dataset):
        return X.evened()
    return Dataset(given_collection(X, follows_sklearn=True), channel_names=names_in_frames(X))


def without_fills(data: Dataset, labels: np.ndarray | None = None) -> Dataset:
    """The set with a line across each fill value. A warning names the first.

    Values that tell the labels stay, as those of a sensor that an impact drives to its limit.
    """
    fills = FillValues.of_set(data.series)
    if not fills.masks or (labels is not None and _tell_labels(list(fills.masks), labels)):
        return data
    message = fills.sentence(data)
    warnings.warn(StrayValueWarning(message), stacklevel=3)
    return replace(data, series=fills.bridged())


def _tell_labels(positions: list[int], labels: np.ndarray) -> bool:
    """Whether these series make up some class, or gather in one more than chance would have it."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    hits = np.bincount(codes[positions], minlength=len(sizes))
    chances = hypergeom.sf(hits - 1, len(labels), sizes, len(positions))
    is_whole_class = (hits == sizes).any() and len(positions) < len(labels)
    return bool(is_whole_class or chances.min() * len(sizes) < 0.01)


def by_id(X: Any, name: str, values: Any) -> Any:
    """A pandas column that is indexed by the ids of the set X, in its order. Else, as it is."""
    return matched_by_id(name, values, X.ids, X.recordings) if isinstance(X, Dataset) else values


def checked_labels(data: Dataset, y: Any = None) -> np.ndarray:
    """The classes (series,) that `y` gives, or else the set."""
    if y is None:
        check_is_cut(data)
    if y is None and data.labels is None and data.targets is not None:
        raise ValueError(f"The set has numeric targets, and no classes. {_USE_THE_REGRESSOR}")
    labels = _one_for_each(data, data.labels if y is None else y, "label")
    if _are_measurements(labels):
        raise ValueError(
            "Unknown label type: these are continuous numbers, and not classes. "
            + _USE_THE_REGRESSOR
        )
    # It takes one series of each class for a sign of regression, which has just been ruled out.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        check_classification_targets(labels)
    if len(np.unique(labels)) < 2:
        raise ValueError("The training series are all of one class. Add series of a second class.")
    return labels


def check_is_cut(data: Dataset) -> None:
    """A classifier learns one label for each series."""
    if data.labels is None and data.point_labels is not None:
        example = "2s" if has_seconds(data) else 50
        raise DataError(
            "The labels change within a recording, and a classifier needs one for each series. "
            "Use gak.AutoSegmenter, which labels each point. "
            f"Or cut the recordings into windows: data.windows({example!r}), or the option window, "
            f"as in --window {example}. With window='runs', each label's segment stays whole."
        )


def checked_targets(data: Dataset, y: Any = None) -> np.ndarray:
    """The numbers (series,) that `y` gives, or else the set."""
    if y is None and data.targets is None:
        raise ValueError(
            "The model requires y to be passed, but the target y is None, and the set has no "
            "numeric targets. Add them, or name their column with the option target."
        )
    entries = _one_for_each(data, data.targets if y is None else y, "number")
    try:
        targets = entries.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"y must be a number for each series: {error}.") from None
    if np.isnan(targets).any():
        raise ValueError("y has NaN.")
    if np.abs(targets).max() >= 1e150:
        raise ValueError("y has an infinity, or a number beyond 1e150.")
    return targets


def checked_groups(data: Dataset, groups: Any = None) -> np.ndarray | None:
    """The groups (series,) that are given, or else the set's, or None."""
    if groups is None:
        return data.groups
    groups = by_id(data, "groups", groups)
    as_texts("groups", groups, len(data.series))
    return np.asarray(groups)  # a user's splitter gets them as they are


def checked_weights(
    data: Dataset, labels: np.ndarray, class_weight: Any, sample_weight: Any
) -> np.ndarray:
    """For each series, the weight of its class times its own."""
    weights = _class_weights(class_weight, labels)
    if sample_weight is None:
        return weights
    given = by_id(data, "sample_weight", sample_weight)
    return weights * as_weights("sample_weight", given, len(labels))


def _one_for_each(data: Dataset, y: Any, kind: str) -> np.ndarray:
    if y is None:
        raise ValueError(
            "The model requires y to be passed, but the target y is None. "
            f"Give each series a {kind}."
        )
    entries = column_or_1d(by_id(data, "y", y), warn=True)
    if len(entries) != len(data.series):
        raise ValueError(f"There are {len(data.series)} series but {len(entries)} {kind}s.")
    return entries


def _are_measurements(labels: np.ndarray) -> bool:
    """Whether they are fractions. As texts they must hardly repeat too: 0.5 may name a dose."""
    texts = np.char.replace(np.unique(labels.astype(str)), ",", ".")
    numbers = pd.to_numeric(texts, errors="coerce")
    are_fractions = np.isfinite(numbers).all() and (numbers % 1).any()
    hardly_repeat = len(numbers) > max(10, len(labels) / 3)
    return bool(are_fractions and (labels.dtype.kind == "f" or hardly_repeat))


def _class_weights(class_weight: Any, labels: np.ndarray) -> np.ndarray:
    if not isinstance(class_weight, dict):
        return compute_sample_weight(class_weight, labels)
    classes = set(labels.tolist())
    unknown = class_weight.keys() - classes
    unweighed = classes - class_weight.keys()
    if unknown and unweighed:  # one alone is usual in a fold, but both are a misspelling
        raise ValueError(
            f"class_weight names {unknown.pop()!r}, but the classes are {sorted(classes)[:10]}."
        )
    as_weights("class_weight", [class_weight.get(label, 1) for label in classes], len(classes))
    return np.array([class_weight.get(label, 1) for label in labels.tolist()], float)
