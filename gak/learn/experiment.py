"""The paper's experiment (§5), and the yardsticks beside it."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.utils import check_random_state

from gak.datasets import Dataset
from gak.engine.block import Spec, log_block
from gak.engine.tasks import Progress, part_of
from gak.heuristics import band_at, heuristic_sigma, median_length
from gak.kernels import DTW
from gak.learn.estimators import TunedSVC, checked_labels
from gak.learn.search import FAMILIES, PAPER_FAMILIES
from gak.learn.svm import stratified_folds
from gak.series import check_whole

NEAREST = "1-NN DTW"
METHODS = (*FAMILIES, NEAREST)


def can_stratify(labels: np.ndarray) -> bool:
    return bool(np.unique(labels, return_counts=True)[1].min() > 1)


def split(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the training and the test series: the source's own split, or else seeded halves."""
    positions, labels = np.arange(len(data.series)), checked_labels(data.labels, len(data.series))
    if data.n_train:
        return positions[: data.n_train], positions[data.n_train :]
    strata = labels if can_stratify(labels) else None
    train, test = train_test_split(positions, test_size=0.5, stratify=strata, random_state=0)
    return train, test


def evaluate(
    method: str, data: Dataset, train: np.ndarray, test: np.ndarray, *, T: int | None = None, seed: int = 0,
    executor: Executor | None = None, progress: Progress | None = None,
) -> dict[str, Any]:  # fmt: skip
    """Tune a method on the training series. Return its error on the test series, and what it chose."""
    assert data.labels is not None
    known, unknown = ([data.series[index] for index in part] for part in (train, test))
    chosen: dict[str, Any] = dict.fromkeys(("sigma", "T", "temperature", "C"), np.nan) | {"ridge": False}
    if method == NEAREST:
        nearest = DTW().log(unknown, known, executor=executor, progress=progress).argmax(axis=1)
        predicted = data.labels[train][nearest]
    else:
        model = TunedSVC(method, T=T, random_state=seed)
        model.fit(known, data.labels[train], executor=executor, progress=part_of(progress, 0, 0.8))
        predicted = model.predict(unknown, executor=executor, progress=part_of(progress, 0.8, 1))
        chosen |= {name: value for name, value in vars(model.kernel_).items() if name in chosen and value}
        chosen |= {"C": model.C_, "ridge": model.ridge_ > 0}
    return {"error": float(np.mean(predicted != data.labels[test])), **chosen}


def runs(
    data: Dataset, kernels: Sequence[str], T: int | None, repeats: int, random_state: Any,
    executor: Executor | None = None, progress: Progress | None = None,
) -> Iterator[dict[str, Any]]:  # fmt: skip
    """The rows of `compare`, each as it finishes."""
    if not isinstance(data, Dataset):
        raise ValueError(f"data must be a set from gak.load or gak.generate, not a {type(data).__name__}.")
    if not len(kernels) or not set(kernels) <= set(METHODS):
        raise ValueError(f"kernels must be a list of some of {', '.join(METHODS)}, not {kernels!r}.")
    if DTW(T=T).T and not set(kernels) <= {"SC", "TGA"}:
        raise ValueError('T applies to the kernels with a band. Pass kernels=["SC"], ["TGA"] or both.')
    check_whole("repeats", repeats, 1)
    labels, rng = checked_labels(data.labels, len(data.series)), check_random_state(random_state)
    seed = rng.randint(2**31)
    folds = stratified_folds(labels, repeats, rng)
    if any(len(set(labels[third])) < 2 for _, third in folds):
        raise ValueError(
            "Each third of the set must hold two classes. Add series, so that two classes have three each."
        )
    count = len(folds) * len(kernels)
    for done in range(count):
        fold, kernel = done // len(kernels), kernels[done % len(kernels)]
        test, train = folds[fold]  # the paper trains on the smaller part
        part = part_of(progress, done / count, (done + 1) / count)
        result = evaluate(kernel, data, train, test, T=T, seed=seed, executor=executor, progress=part)
        yield {"set": data.name, "kernel": kernel, "repeat": fold // 3, "fold": fold % 3, **result}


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

    A row holds one kernel's test error on one fold, as a fraction, and the parameters that it chose.
    `kernels` may also name "tempered" and "1-NN DTW". `T` fixes the band of SC and TGA, as in Figure 4.
    """
    return pd.DataFrame(runs(data, kernels, T, repeats, random_state, executor, progress))


def summarise(rows: pd.DataFrame) -> pd.DataFrame:
    """Figure 3's numbers: for each set and kernel, the error's mean and spread, and the median choices."""
    middle = ("sigma", "T", "temperature", "C")
    return (
        rows.assign(error=100 * rows["error"])
        .groupby(["set", "kernel"], sort=False, as_index=False)
        .agg(
            **{"error %": ("error", "mean"), "± SD": ("error", "std"), "runs": ("error", "size")},
            **{"with ridge": ("ridge", "sum")},
            **{name: (name, lambda chosen: chosen.quantile(0.5, interpolation="lower")) for name in middle},
        )
    )


def figure_4_bands(data: Dataset) -> list[int]:
    """T from 1 to the median length L, then 1.5·L."""
    length = median_length(data.series)
    return sorted({band_at(share, length) for share in (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5)})


def seconds_per_pair(data: Dataset, T: int) -> float:
    """The processor time of one TGA value, as the mean over a block of pairs on one core."""
    series = sorted(data.sample(64).series, key=len)
    spec, times = Spec("ga", heuristic_sigma(series), T), []
    for _ in range(3):
        start = time.thread_time()
        log_block(spec, series, series, len(series))
        times.append(time.thread_time() - start)
    return min(times) / len(series) ** 2
