"""The automatic models on awkward sets, beside a yardstick: python -m benchmarks.awkward"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score, r2_score

import gak
from benchmarks import awkward_sets as sets
from benchmarks.accuracy import ours, split
from benchmarks.timing import row, table
from gak.learn.assessment.experiment import AUTOMATIC, NEAREST

_RUNS_FOR_COVERAGE = 100


def hard_to_classify() -> Iterator[tuple[str, gak.Dataset]]:
    yield "The order of four bumps, 10 examples of each", sets.bumps()
    yield "The same, 2 examples", sets.bumps(48)
    yield "The same, 1 example", sets.bumps(24)
    yield "The same, 1 example, all bumps upwards", sets.bumps(24, heights=(1, 2, 3, 4))
    yield "300 classes, 1 example, warped", sets.one_example()
    yield "The same, not warped but noisy", sets.one_example(warping=0, noise=0.7)
    yield "Cylinder, bell and funnel", sets.plain()
    yield "With a value of 1e20", sets.with_value(sets.plain(), 1e20)
    yield "Among 200 channels of noise", sets.among_noise(sets.plain())
    yield "Each with its own offset and slope", sets.drifting(sets.plain())
    yield "The order of bumps, 3,200 series", sets.bumps(3200, length=48, width=0.035)


def print_classes() -> None:
    table("Accuracy, %", "`AutoClassifier()`", "1-NN DTW", "`KernelSVC()`")
    for name, data in hard_to_classify():
        train, test = split(data)
        accuracies = [ours(method, train, test) for method in (AUTOMATIC, NEAREST)]
        accuracies.append(gak.KernelSVC().fit(train).score(test, test.labels))
        row(name, *(f"{100 * each:.0f}" for each in accuracies))


def print_numbers() -> None:
    table("`AutoRegressor()`", "R²", "Median relative error", "Negative answers")
    for name, data in {
        "A wave's frequency": sets.waves(),
        "With one target of 9999": sets.with_target(sets.waves()),
        "Its exponential, from 7 to 22,000": sets.waves(skew=2),
    }.items():
        train, test = split(data)
        found = gak.AutoRegressor().fit(train).predict(test)
        error = np.median(np.abs(found / test.targets - 1))
        row(name, f"{r2_score(test.targets, found):.2f}", f"{error:.0%}", np.sum(found < 0))


def print_clusters() -> None:
    table("`AutoClusterer`, adjusted Rand index", "Given the number", "Left to choose", "It chose")
    many = gak.generate("cbf", n=900)
    for name, data in {
        "300 bells and 15 cylinders": sets.unequal(many),
        "300 cylinders and 15 funnels": sets.unequal(many, first=1),
        "One speaker, and 8 series of another": sets.unequal(gak.load("JapaneseVowels"), small=8),
        "Cylinder, bell and funnel, with a 9999": sets.with_value(sets.plain(60), 9999),
        "BasicMotions": gak.load("BasicMotions"),
    }.items():
        own = gak.AutoClusterer().fit(data)
        given = own.recluster(data, len(set(data.labels)))
        indices = [adjusted_rand_score(data.labels, each.labels_) for each in (given, own)]
        row(name, *(f"{index:.2f}" for index in indices), own.n_clusters_)


def print_estimates() -> None:
    def on(data: gak.Dataset) -> Any:
        return gak.evaluate(gak.AutoClassifier(), data, baseline=False)

    table("`evaluate` on noise", "Measured")
    row(
        "Accuracy, with each series saved twice",
        f"{on(sets.saved_twice(sets.noise())).accuracy:.0%}",
    )
    for count, classes in ((20, 2), (60, 6)):
        runs = [sets.noise(count, classes=classes, seed=seed) for seed in range(_RUNS_FOR_COVERAGE)]
        intervals = [on(data).interval for data in runs]
        coverage = np.mean([low <= 1 / classes <= high for low, high in intervals])
        row(
            f"Intervals that hold the truth, {count} series of {classes} classes", f"{coverage:.0%}"
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_classes()
    print_numbers()
    print_clusters()
    print_estimates()
