"""Gradients, barycentres and clusters beside tslearn: python -m benchmarks.unlabelled [SET ...]"""

import sys
import time
import warnings
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.metrics import adjusted_rand_score
from tslearn import barycenters, clustering

import gak
from benchmarks.accuracy import split
from benchmarks.timing import cores, row, table, timed
from gak.learn import averaging

warnings.simplefilter("ignore")


def gradient_cost(X: list[np.ndarray], factor: float) -> str:
    kernel = gak.GA(factor * gak.heuristic_sigma(X))
    works = (lambda: kernel.gradient(X[0], X), lambda: kernel.log(X[:1], X))
    seconds = np.min([[timed(work, 0)[0] for work in works] for _ in range(6)], axis=0)
    return f"{seconds[0] / seconds[1]:.1f}×"


def seconds_of_a_step(module: Any, work: Callable[[], Any]) -> float:
    """The median time that the function given to the module's `minimize` takes."""
    times, minimize = [], module.minimize

    def spy(cost: Callable[..., Any], start: np.ndarray, **options: Any) -> Any:
        times.append(timed(lambda: cost(start), 0)[0])
        times.append(timed(lambda: cost(start), 2)[0])
        return minimize(lambda z: (0.0, 0 * z), start, **options)

    with patch.object(module, "minimize", spy):
        work()
    return times[-1]


def barycentre_steps(X: np.ndarray) -> list[str]:
    ours = seconds_of_a_step(averaging, lambda: gak.barycentre(X))
    theirs = seconds_of_a_step(barycenters.softdtw, lambda: barycenters.softdtw_barycenter(X))
    return [f"{1e3 * ours:.0f}", f"{theirs / ours:.1f}×"]


def clusterers(count: int, train: np.ndarray) -> list[Any]:
    return [
        gak.AutoClusterer(count),
        clustering.KernelKMeans(
            count, kernel_params={"sigma": gak.heuristic_sigma(train)}, random_state=0
        ),
        clustering.KShape(count, random_state=0),
    ]


def indices_and_seconds(data: gak.Dataset) -> np.ndarray:
    """Each is fitted on the training series, with the true number of classes, and judged on the test series."""
    train, test = split(data)
    X_train, X_test, found = np.array(train.series), np.array(test.series), []
    for model in clusterers(len(set(train.labels)), X_train):
        start = time.perf_counter()
        try:
            index = adjusted_rand_score(test.labels, model.fit(X_train).predict(X_test))
        except (
            ValueError,
            AttributeError,
            TypeError,
        ):  # tslearn gives up when clusters keep falling empty
            index = np.nan
        found.append((index, time.perf_counter() - start))
    return np.array(found)


def main(names: list[str]) -> None:
    walks = {
        f"{n:,} points": np.random.default_rng(0).normal(size=(32, n, 1)).cumsum(axis=1)
        for n in (500, 2000)
    }
    sets = {name: gak.load(name).series for name in ("GunPoint", "Libras", "JapaneseVowels")}
    table("The gradient's time over the values'", "At the heuristic σ", "At 0.01 of it")
    for name, X in (sets | walks).items():
        row(name, *(gradient_cost(list(X), factor) for factor in (1, 0.01)))
    table("One step of the barycentre", "ms", "Times faster than tslearn")
    for name in ("GunPoint", "Libras"):
        row(name, *barycentre_steps(np.array(sets[name])))

    indices_and_seconds(gak.generate("cbf", n=12))  # so that no compilation is timed
    table("Adjusted Rand index", "`AutoClusterer`", "`KernelKMeans`", "`KShape`")
    results = []
    for data in map(
        gak.load, names or ["GunPoint", "ArrowHead", "ItalyPowerDemand", "BasicMotions"]
    ):
        results.append(indices_and_seconds(data))
        row(data.name, *(f"{index:.2f} ({seconds:.1f} s)" for index, seconds in results[-1]))
    indices, seconds = np.transpose(results, (2, 1, 0))
    row(
        "Mean, and total time",
        *(f"{np.nanmean(a):.2f} ({b.sum():.0f} s)" for a, b in zip(indices, seconds, strict=True)),
    )


if __name__ == "__main__":
    with cores(1):
        main(sys.argv[1:])
