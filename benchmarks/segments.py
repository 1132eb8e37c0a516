"""The segmenter on held-out groups, beside aeon's MiniROCKET on sliding windows.

python -m benchmarks.segments [FILE [NAMES]]

FILE has a label for each point, and NAMES is `load`'s pattern for its files' names. The default is
the generated workouts.
"""

import importlib.util
import sys
import time

import numpy as np

import gak
from benchmarks.timing import row, table
from gak.learn.assessment.segments import Division, divide
from gak.learn.timeline.lessons import Segments, Zoom
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.scoring import Score

SEEDS = range(5)
CENTRES_IN_WINDOW = 8


def centres_of(length: int, window: int) -> np.ndarray:
    hop = max(1, window // CENTRES_IN_WINDOW)
    return np.arange(hop // 2, length, hop)


def minirocket(train: gak.Dataset, test: gak.Dataset, window: int, seed: int) -> list[np.ndarray]:
    """For each tested recording, the label of each window. It learns the labels at the centres."""
    from aeon.classification.convolution_based import MiniRocketClassifier

    def windows(x: np.ndarray) -> np.ndarray:
        return Zoom(window, window).around(x, centres_of(len(x), window)).transpose(0, 2, 1)

    assert train.point_labels is not None
    X = np.concatenate([windows(x) for x in train.series])
    y = np.concatenate([each[centres_of(len(each), window)] for each in train.point_labels])
    model = MiniRocketClassifier(random_state=seed, n_jobs=-1).fit(X, y)
    return [model.predict(windows(x)) for x in test.series]


def by_majority(labels: np.ndarray) -> np.ndarray:
    """Each window's label becomes the commonest within half a window of it."""
    classes, codes = np.unique(labels, return_inverse=True)
    reach = CENTRES_IN_WINDOW // 2
    near = [codes[max(0, at - reach) : at + reach + 1] for at in range(len(codes))]
    return classes[[np.bincount(each).argmax() for each in near]]


def peer_scores(data: gak.Dataset, division: Division, seed: int) -> list[Score]:
    """As it is, and smoothed. Its window is the briefest label's usual duration, as ours is."""
    recordings = Recording.all_of(data)
    tested = []
    plain = []
    smoothed = []
    for train, test in division.folds:
        window = int(Segments.of(data.select(train)).durations.min())
        answers = minirocket(data.select(train), data.select(test), window, seed)
        for at, labels in zip(test, answers, strict=True):
            hop = max(1, window // CENTRES_IN_WINDOW)
            of_points = (np.arange(len(recordings[at])) // hop).clip(max=len(labels) - 1)
            tested.append(recordings[at])
            plain.append(labels[of_points])
            smoothed.append(by_majority(labels)[of_points])
    return [Score.of(tested, plain), Score.of(tested, smoothed)]


def figures(accuracy: float, f1: float, durations: dict, seconds: float) -> list[float]:
    return [100 * accuracy, f1, 100 * durations["mean_error"].mean(), seconds]


def cells(runs: list[list[float]]) -> list[str]:
    mean = np.mean(runs, axis=0)
    low = np.min(runs, axis=0)
    high = np.max(runs, axis=0)
    return [
        f"{mean[0]:.1f}% ({low[0]:.1f}–{high[0]:.1f})",
        f"{mean[1]:.3f} ({low[1]:.3f}–{high[1]:.3f})",
        f"{mean[2]:.0f}%",
        f"{mean[3]:.0f} s",
    ]


def unknown_activities() -> None:
    """Each of BasicMotions' activities is left out of training in turn."""
    data = gak.load("BasicMotions")
    n = data.n_train
    table("Left out of BasicMotions", "Its points marked unknown", "Other points marked so")
    for activity in np.unique(data.labels):
        is_new = np.asarray(data.labels) == activity
        model = gak.AutoSegmenter().fit(data.select(np.flatnonzero(~is_new[:n])))
        is_unknown = np.array(model.predict(data.series[n:])) == model.unknown_
        row(activity, *(f"{is_unknown[which[n:]].mean():.0%}" for which in (is_new, ~is_new)))


def main(source: str | None = None, names: str | None = None) -> None:
    data = gak.load(source, names=names) if source else gak.generate_workouts()
    runs: dict[str, list[list[float]]] = {}
    for seed in SEEDS:
        start = time.perf_counter()
        model = gak.AutoSegmenter(random_state=seed)
        report = gak.evaluate(model, data, random_state=seed, progress=lambda _: None)
        ours = figures(report.accuracy, report.f1, report.durations, time.perf_counter() - start)
        runs.setdefault("`AutoSegmenter()`", []).append(ours)
        if importlib.util.find_spec("aeon"):
            start = time.perf_counter()
            scores = peer_scores(data, divide(data, None, np.random.RandomState(seed)), seed)
            seconds = time.perf_counter() - start
            for name, score in zip(("MiniROCKET", "MiniROCKET, by majority"), scores, strict=True):
                theirs = figures(score.accuracy, score.f1, score.durations(), seconds)
                runs.setdefault(name, []).append(theirs)
    table(data.name, "Points right", "F1 over segments", "Error in a duration", "Time")
    for name, each in runs.items():
        row(name, *cells(each))
    unknown_activities()


if __name__ == "__main__":
    main(*sys.argv[1:])
