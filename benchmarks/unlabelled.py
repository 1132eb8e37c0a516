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
from benchmarks.timing import cores, row, seconds_of, table, timed
from gak.learn import averaging

warnings.simplefilter("ignore")


def gradient_cost(X: list[np.ndarray], factor: float) -> str:
    """The time of one series' gradients against all, over that of the values: the best of six."""
    kernel = gak.GA(factor * gak.heuristic_sigma(X))
    of_gradients = []
    of_values = []
    for _ in range(6):
        of_gradients.append(seconds_of(lambda: kernel.gradient(X[0], X)))
        of_values.append(seconds_of(lambda: kernel.log(X[:1], X)))
    return f"{min(of_gradients) / min(of_values):.1f}×"


def seconds_of_a_step(module: Any, work: Callable[[], Any]) -> float:
    """The median time that the function given to the module's `minimize` takes."""
    times = []
    minimize = module.minimize

    def spy(cost: Callable[..., Any], start: np.ndarray, **options: Any) -> Any:
        cost(start)  # to warm it up
        seconds, _ = timed(lambda: cost(start), 2)
        times.append(seconds)
        return minimize(lambda z: (0.0, 0 * z), start, **options)  # which stops at once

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
    """Each clusterer's adjusted Rand index and time, of shape (clusterers, 2).

    Each is fitted on the training series, with the true number of classes, and is judged on the
    test series.
    """
    train, test = split(data)
    X_train = np.array(train.series)
    X_test = np.array(test.series)
    found = []
    for model in clusterers(len(set(train.labels)), X_train):
        start = time.perf_counter()
        try:
            index = adjusted_rand_score(test.labels, model.fit(X_train).predict(X_test))
        except (ValueError, AttributeError, TypeError):
            index = np.nan  # tslearn gives up when clusters keep falling empty.
        found.append((index, time.perf_counter() - start))
    return np.array(found)


def print_gradients() -> None:
    sets = {name: gak.load(name).series for name in ("GunPoint", "Libras", "JapaneseVowels")}
    for length in (500, 2000):
        walks = np.random.default_rng(0).normal(size=(32, length, 1)).cumsum(axis=1)
        sets[f"{length:,} points"] = list(walks)
    table("The gradient's time over the values'", "At the heuristic σ", "At 0.01 of it")
    for name, X in sets.items():
        row(name, gradient_cost(X, 1), gradient_cost(X, 0.01))


def print_barycentres() -> None:
    table("One step of the barycentre", "ms", "Times faster than tslearn")
    for name in ("GunPoint", "Libras"):
        row(name, *barycentre_steps(np.array(gak.load(name).series)))


def print_clusters(names: list[str]) -> None:
    indices_and_seconds(gak.generate("cbf", n=12))  # so that no compilation is timed
    table("Adjusted Rand index", "`AutoClusterer`", "`KernelKMeans`", "`KShape`")
    results = []
    for data in map(gak.load, names):
        of_set = indices_and_seconds(data)
        row(data.name, *(f"{index:.2f} ({seconds:.1f} s)" for index, seconds in of_set))
        results.append(of_set)
    by_clusterer = np.transpose(results, (1, 2, 0))
    totals = [f"{np.nanmean(indices):.2f} ({times.sum():.0f} s)" for indices, times in by_clusterer]
    row("Mean, and total time", *totals)


def main(names: list[str]) -> None:
    print_gradients()
    print_barycentres()
    print_clusters(names or ["GunPoint", "ArrowHead", "ItalyPowerDemand", "BasicMotions"])


if __name__ == "__main__":
    with cores(1):
        main(sys.argv[1:])
