"""Test accuracy, and the time to fit and predict, beside aeon's classifiers if it is installed.

python -m benchmarks.accuracy [--tuned] [SET ...]

Sets are given by name or by file. The default is the bundled ones.
"""

import argparse
import importlib.util
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from loky import cpu_count
from sklearn.model_selection import train_test_split

import gak
from benchmarks.timing import row, table, timed
from gak.datasets import BUNDLED
from gak.learn.assessment.experiment import AUTOMATIC, NEAREST, tune_and_test

# From the training and the test series to the accuracy.
Method = Callable[[gak.Dataset, gak.Dataset], float]


def split(data: gak.Dataset) -> list[gak.Dataset]:
    """The training and the test series: the set's own split, or else seeded halves."""
    positions = np.arange(len(data.series))
    if data.n_train:
        return [data.select(part) for part in np.split(positions, [data.n_train])]
    halves = train_test_split(positions, test_size=0.5, stratify=data.labels, random_state=0)
    return [data.select(half) for half in halves]


def ours(method: str, train: gak.Dataset, test: gak.Dataset) -> float:
    return 1 - tune_and_test(method, train, test)["error"]


def aeons(name: str, train: gak.Dataset, test: gak.Dataset) -> float:
    """The accuracy of aeon's classifier, or NaN for unequal lengths, which it refuses."""
    from aeon.classification import convolution_based

    if len({len(x) for x in train.series + test.series}) > 1:
        return np.nan
    X_train = np.array(train.series).transpose(0, 2, 1)
    X_test = np.array(test.series).transpose(0, 2, 1)
    model: Any = getattr(convolution_based, name)(n_jobs=cpu_count(), random_state=0)
    return model.fit(X_train, train.labels).score(X_test, test.labels)


def measured(method: Method, parts: list[gak.Dataset]) -> tuple[float, float]:
    """The accuracy in per cent, and the seconds. Both are NaN if the method cannot run."""
    start = time.perf_counter()
    accuracy = method(*parts)
    if np.isnan(accuracy):
        return np.nan, np.nan
    return 100 * accuracy, time.perf_counter() - start


def cell(accuracy: float, seconds: float) -> str:
    return "" if np.isnan(accuracy) else f"{accuracy:.1f} ({seconds:.1f} s)"


def methods_to_run(with_tuned: bool) -> dict[str, Method]:
    methods: dict[str, Method] = {"`AutoClassifier()`": partial(ours, AUTOMATIC)}
    if with_tuned:
        methods["`TunedSVC()`"] = partial(ours, "tempered")
        methods[NEAREST] = partial(ours, NEAREST)
    if importlib.util.find_spec("aeon"):
        methods["ROCKET"] = partial(aeons, "RocketClassifier")
        methods["MiniROCKET"] = partial(aeons, "MiniRocketClassifier")
    return methods


def print_one_prediction() -> None:
    """On 400 windows of 50 points and 6 channels."""
    from aeon.classification.convolution_based import MiniRocketClassifier

    X = np.random.default_rng(0).normal(size=(400, 50, 6)).cumsum(axis=1)
    y = X[:, -1, :].sum(axis=1) > 0
    channels_first = np.ascontiguousarray(X.transpose(0, 2, 1))
    our_model = gak.AutoClassifier().fit(X, y)
    their_model = MiniRocketClassifier(random_state=0).fit(channels_first, y)
    our_time, _ = timed(lambda: our_model.predict(X[:1]))
    their_time, _ = timed(lambda: their_model.predict(channels_first[:1]))
    table("One prediction", "ms", "Times MiniROCKET's time")
    row("`AutoClassifier()`", f"{1e3 * our_time:.1f}", f"{our_time / their_time:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=BUNDLED, metavar="SET")
    parser.add_argument(
        "--tuned",
        action="store_true",
        help="also TunedSVC() and 1-NN DTW, which are slow on long series",
    )
    arguments = parser.parse_args()

    methods = methods_to_run(arguments.tuned)
    for warm_up in ("GunPoint", "BasicMotions"):  # so that no compilation is timed
        for method in methods.values():
            method(*split(gak.load(warm_up).sample(16)))

    table(f"Accuracy in %, on {cpu_count()} cores", *methods)
    results = []
    for data in map(gak.load, arguments.sets):
        of_set = [measured(method, split(data)) for method in methods.values()]
        row(data.name, *(cell(*result) for result in of_set))
        results.append(of_set)
    accuracies, seconds = np.transpose(results, (2, 0, 1))
    row("Mean, and total time", *map(cell, accuracies.mean(axis=0), seconds.sum(axis=0)))
    if "MiniROCKET" in methods:
        print_one_prediction()


if __name__ == "__main__":
    main()
