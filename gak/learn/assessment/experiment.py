"""The paper's experiment (§5), and the yardsticks beside it."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from gak.checks import check_whole
from gak.context import Progress, in_turn, part, working
from gak.datasets import Dataset
from gak.engine.block import Spec, log_block
from gak.families import FAMILIES, PAPER_FAMILIES
from gak.heuristics import band_at, heuristic_sigma, median_length
from gak.kernels import DTW
from gak.learn.assessment.baseline import nearest_neighbour
from gak.learn.assessment.testing import predict_quietly
from gak.learn.embedding.fitting import NothingToLearn
from gak.learn.estimators.classifier import AutoClassifier
from gak.learn.estimators.svm import TunedSVC
from gak.learn.folds import Folds, grouped_folds, stratified_folds
from gak.learn.inputs import checked_labels

AUTOMATIC = "automatic"
NEAREST = "1-NN DTW"
METHODS = (*FAMILIES, AUTOMATIC, NEAREST)
_PARAMETERS = ("sigma", "T", "temperature", "C")


def compare(
    data: Dataset,
    *,
    kernels: Sequence[str] = PAPER_FAMILIES,
    T: int | None = None,
    repeats: int = 3,
    random_state: Any = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The paper's experiment: tune on each third of the set in turn, and test on the other two.

    A row holds one kernel's test error on one fold, as a fraction, and the parameters that it
    chose. Groups stay whole.

    kernels: may also name "tempered", "automatic" and "1-NN DTW".
    T: fixes the band of SC and TGA, as in Figure 4.
    """
    _check_arguments(data, kernels, T, repeats)
    rng = check_random_state(random_state)
    seed = rng.randint(2**31)
    folds = _thirds(data, repeats, rng)

    rows = []
    with working(executor, progress):
        for fold, kernel in in_turn(list(product(range(len(folds)), kernels))):
            test, train = map(data.select, folds[fold])  # the paper trains on the smaller part
            place = {"set": data.name, "kernel": kernel, "repeat": fold // 3, "fold": fold % 3}
            rows.append(place | tune_and_test(kernel, train, test, T=T, seed=seed))
    return pd.DataFrame(rows)


def _check_arguments(data: Any, kernels: Sequence[str], T: int | None, repeats: int) -> None:
    if not isinstance(data, Dataset):
        raise ValueError(
            f"data must be a gak.Dataset, such as gak.load gives, not a {type(data).__name__}."
        )
    if not len(kernels) or not set(kernels) <= set(METHODS):
        raise ValueError(
            f"kernels must be a list of some of {', '.join(METHODS)}, not {kernels!r}."
        )
    all_have_bands = all(name in FAMILIES and FAMILIES[name].bands for name in kernels)
    if DTW(T=T).T and not all_have_bands:
        raise ValueError(
            'T applies to the kernels with a band. Pass kernels=["SC"], ["TGA"] or both.'
        )
    check_whole("repeats", repeats, 1)


def _groups_if_several(data: Dataset) -> np.ndarray | None:
    return data.groups if data.groups is not None and len(set(data.groups)) > 1 else None


def _thirds(data: Dataset, repeats: int, rng: np.random.RandomState) -> Folds:
    labels = checked_labels(data)
    groups = _groups_if_several(data)
    if groups is None:
        folds = stratified_folds(labels, 3, repeats, rng)
    else:
        folds = grouped_folds(labels, groups, 3, repeats, rng)
        if len(folds) < 3 * repeats:
            raise ValueError(
                "The thirds keep each group whole, and the set has too few groups for that."
            )
    if any(len(set(labels[third])) < 2 for _, third in folds):
        raise ValueError(
            "Each third of the set must hold two classes. "
            "Add series, so that two classes have three each."
        )
    return folds


def tune_and_test(
    method: str, train: Dataset, test: Dataset, *, T: int | None = None, seed: int = 0
) -> dict[str, Any]:
    """Tune a method on one set. Return its error on the other, and what it chose."""
    labels = np.asarray(train.labels)
    chosen: dict[str, Any] = dict.fromkeys(_PARAMETERS, np.nan) | {"ridge": False}

    def result(predicted: Any) -> dict[str, Any]:
        return {"error": float(np.mean(predicted != test.labels)), **chosen}

    if method == NEAREST:
        return result(labels[nearest_neighbour(train, test)])
    if method == AUTOMATIC:
        model = AutoClassifier(random_state=seed)
    else:
        model = TunedSVC(method, T=T, random_state=seed)
    try:
        with part(0, 0.8):
            model.fit(train.series, labels, groups=_groups_if_several(train))
    except NothingToLearn:  # like the other methods, it is then left with the commonest class
        return result(pd.Series(labels).mode()[0])
    with part(0.8, 1):
        predicted, _ = predict_quietly(model, test.series)

    found = vars(model.kernel_) | {"C": getattr(model, "C_", None)}
    chosen |= {name: found[name] for name in _PARAMETERS if found.get(name)}
    chosen["ridge"] = model.ridge_ > 0
    return result(predicted)


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """Figure 3's numbers: for each set and kernel, the error and the median choices."""

    def lower_median(chosen: pd.Series) -> float:
        return chosen.quantile(0.5, interpolation="lower")

    columns = {
        "error %": ("error", "mean"),
        "± SD": ("error", "std"),
        "runs": ("error", "size"),
        "with ridge": ("ridge", "sum"),
        **{name: (name, lower_median) for name in _PARAMETERS},
    }
    in_percent = rows.assign(error=100 * rows["error"])
    return in_percent.groupby(["set", "kernel"], sort=False, as_index=False).agg(**columns)


def figure_4_bands(data: Dataset) -> list[int]:
    """T from 1 to the median length L, then 1.5·L."""
    length = median_length(data.series)
    return sorted({band_at(share, length) for share in (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5)})


def band_times(data: Dataset) -> pd.DataFrame:
    """For each band of Figure 4, the processor time of one TGA value, on one core."""
    series = sorted(data.sample(64).series, key=len)
    sigma = heuristic_sigma(series)

    def microseconds(T: int) -> float:
        start = time.thread_time()
        log_block(Spec("ga", sigma, T), series, series, len(series))
        return 1e6 * (time.thread_time() - start) / len(series) ** 2

    bands = figure_4_bands(data)
    times = [min(microseconds(T) for _ in range(3)) for T in bands]
    return pd.DataFrame({"set": data.name, "T": bands, "microseconds": times})
