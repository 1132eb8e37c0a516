"""The paper's experiment (§5), and the yardsticks beside it."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from gak.datasets import Dataset
from gak.engine.block import Spec, log_block
from gak.families import FAMILIES, PAPER_FAMILIES
from gak.heuristics import band_at, heuristic_sigma, median_length
from gak.kernels import DTW
from gak.learn.auto_classifier import AutoClassifier
from gak.learn.automatic import NothingToLearn
from gak.learn.evaluation import nearest_neighbour
from gak.learn.training import checked_labels, grouped_folds, stratified_folds
from gak.learn.tuned import TunedSVC
from gak.progress import Progress, in_turn, part_of
from gak.series import check_whole

AUTOMATIC, NEAREST = "automatic", "1-NN DTW"
METHODS = (*FAMILIES, AUTOMATIC, NEAREST)


def tune_and_test(
    method: str,
    train: Dataset,
    test: Dataset,
    *,
    T: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Tune a method on the training series. Return its error on the test series, and what it chose."""
    chosen: dict[str, Any] = dict.fromkeys(("sigma", "T", "temperature", "C"), np.nan) | {
        "ridge": False
    }
    if method == NEAREST:
        predicted = np.asarray(train.labels)[nearest_neighbour(train, test, executor, progress)]
    else:
        model = (
            AutoClassifier(random_state=seed)
            if method == AUTOMATIC
            else TunedSVC(method, T=T, random_state=seed)
        )
        groups = train.groups if train.groups is not None and len(set(train.groups)) > 1 else None
        try:
            model.fit(
                train.series,
                train.labels,
                groups=groups,
                executor=executor,
                progress=part_of(progress, 0, 0.8),
            )
        except NothingToLearn:  # like the other methods, it is then left with the commonest class
            commonest = pd.Series(train.labels).mode()[0]
            return {"error": float(np.mean(test.labels != commonest)), **chosen}
        predicted = model._compare(
            test.series, model._predictions, executor, part_of(progress, 0.8, 1)
        ).outcomes
        chosen |= {
            name: value for name, value in vars(model.kernel_).items() if name in chosen and value
        }
        chosen |= {"C": getattr(model, "C_", np.nan), "ridge": model.ridge_ > 0}
    return {"error": float(np.mean(predicted != test.labels)), **chosen}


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
    """The paper's experiment: tune on each third of the set in turn, and test on the other two. Groups stay whole.

    A row holds one kernel's test error on one fold, as a fraction, and the parameters that it chose.
    `kernels` may also name "tempered", "automatic" and "1-NN DTW". `T` fixes the band of SC and TGA, as in Figure 4.
    """
    if not isinstance(data, Dataset):
        raise ValueError(
            f"data must be a gak.Dataset, such as gak.load gives, not a {type(data).__name__}."
        )
    if not len(kernels) or not set(kernels) <= set(METHODS):
        raise ValueError(
            f"kernels must be a list of some of {', '.join(METHODS)}, not {kernels!r}."
        )
    if DTW(T=T).T and not all(name in FAMILIES and FAMILIES[name].bands for name in kernels):
        raise ValueError(
            'T applies to the kernels with a band. Pass kernels=["SC"], ["TGA"] or both.'
        )
    check_whole("repeats", repeats, 1)
    labels, rng = checked_labels(data, None, len(data.series)), check_random_state(random_state)
    seed, rows = rng.randint(2**31), []
    if data.groups is None or len(set(data.groups)) == 1:
        folds = stratified_folds(labels, repeats, rng)
    elif len(folds := grouped_folds(labels, data.groups, 3, repeats, rng)) < 3 * repeats:
        raise ValueError(
            "The thirds keep each group whole, and the set has too few groups for that."
        )
    if any(len(set(labels[third])) < 2 for _, third in folds):
        raise ValueError(
            "Each third of the set must hold two classes. Add series, so that two classes have three each."
        )
    for (fold, kernel), part in in_turn(list(product(range(len(folds)), kernels)), progress):
        test, train = map(data.select, folds[fold])  # the paper trains on the smaller part
        result = tune_and_test(
            kernel, train, test, T=T, seed=seed, executor=executor, progress=part
        )
        rows.append(
            {"set": data.name, "kernel": kernel, "repeat": fold // 3, "fold": fold % 3, **result}
        )
    return pd.DataFrame(rows)


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """Figure 3's numbers: for each set and kernel, the error's mean and spread, and the median choices."""
    middle = ("sigma", "T", "temperature", "C")
    return (
        rows.assign(error=100 * rows["error"])
        .groupby(["set", "kernel"], sort=False, as_index=False)
        .agg(
            **{"error %": ("error", "mean"), "± SD": ("error", "std"), "runs": ("error", "size")},
            **{"with ridge": ("ridge", "sum")},
            **{
                name: (name, lambda chosen: chosen.quantile(0.5, interpolation="lower"))
                for name in middle
            },
        )
    )


def figure_4_bands(data: Dataset) -> list[int]:
    """T from 1 to the median length L, then 1.5·L."""
    length = median_length(data.series)
    return sorted({band_at(share, length) for share in (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5)})


def band_times(data: Dataset) -> pd.DataFrame:
    """For each band of Figure 4, the processor time of one TGA value: the mean over a block of pairs on one core."""
    series, rows = sorted(data.sample(64).series, key=len), []
    for T, _ in product(figure_4_bands(data), range(3)):
        spec, start = Spec("ga", heuristic_sigma(series), T), time.thread_time()
        log_block(spec, series, series, len(series))
        rows.append(
            {
                "set": data.name,
                "T": T,
                "microseconds": 1e6 * (time.thread_time() - start) / len(series) ** 2,
            }
        )
    return pd.DataFrame(rows).groupby(["set", "T"], as_index=False).min()
