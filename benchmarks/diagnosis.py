"""Whether `diagnose` finds wrong labels, keeps quiet about noise, and what it costs.

python -m benchmarks.diagnosis [SET …]

The default is the bundled sets.
"""

import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import gak
from benchmarks import awkward_sets
from benchmarks.timing import row, seconds_of, table
from gak import Dataset
from gak.context import working
from gak.datasets import BUNDLED

MOST_SERIES = 420
SURE = 0.9  # the peer accuses each held-out mistake with this probability


def with_wrong_labels(data: Dataset, count: int, seed: int = 0) -> tuple[Dataset, np.ndarray]:
    """The set with so many labels changed at random, and their positions."""
    rng = np.random.RandomState(seed)
    labels = np.array(data.labels)
    classes = np.unique(labels)
    wrong = rng.permutation(len(labels))[:count]
    labels[wrong] = [rng.choice(classes[classes != label]) for label in labels[wrong]]
    return replace(data, labels=labels), wrong


def noises(seed: int) -> Iterator[tuple[str, Dataset]]:
    """Sets whose labels or targets have nothing to do with their series."""
    rng = np.random.default_rng(seed)
    white = list(rng.normal(size=(60, 20, 4)))
    walks = list(rng.normal(size=(12, 100, 2)).cumsum(axis=1))
    yield "White noise", Dataset(white, rng.integers(2, size=60))
    yield "In six groups", Dataset(white, np.arange(60) % 3, groups=np.arange(60) // 10)
    yield "One large class", Dataset(white, rng.permutation(np.arange(60) < 50))
    yield "Windows of random walks", Dataset(walks, np.arange(12) % 2).windows(20)
    yield "Targets", Dataset(white, targets=rng.normal(size=60))


def worn_anyhow(subjects: int = 6, each: int = 18, seed: int = 0) -> Dataset:
    """acc tells the class faintly. gyro tells it loudly, but in another way for each subject."""
    rng = np.random.default_rng(seed)
    times = np.linspace(0, 2 * np.pi, 24)[:, None]
    codes = np.arange(subjects * each) % 3
    groups = np.arange(len(codes)) // each
    manners = rng.normal(size=(subjects, 3, 24, 3)).cumsum(axis=2)
    series = []
    for code, group in zip(codes, groups, strict=True):
        acc = 0.6 * np.sin((code + 1) * times + [0, 1]) + rng.normal(size=(24, 2))
        series.append(np.hstack([acc, manners[group, code] + 0.1 * rng.normal(size=(24, 3))]))
    names = ("acc_x", "acc_y", "gyro_x", "gyro_y", "gyro_z")
    return Dataset(series, np.array(["a", "b", "c"])[codes], groups=groups, channel_names=names)


def accused(data: Dataset) -> list[np.ndarray]:
    """By us, and by the peer."""
    report = gak.evaluate(gak.AutoClassifier(), data, baseline=False)
    sure_mistakes = report.predictions.query(f"label != predicted and probability >= {SURE}")
    return [report.suspects.index.to_numpy(), sure_mistakes.index.to_numpy()]


def wrong_labels(sets: list[Dataset]) -> None:
    table("Set", "Accused as it is", "Planted", "Found", "Others accused", "The peer's three")
    totals = np.zeros(8, int)
    for data in sets:
        counts = np.zeros((2, 3), int)
        counts[:, 0] = [len(each) for each in accused(data)]
        count = max(1, round(len(data.series) * 12 / 420))
        seeds = range(5 if data.groups is not None else 1)
        for seed in seeds:
            changed, wrong = with_wrong_labels(data, count, seed)
            for own, positions in zip(counts, accused(changed), strict=True):
                is_found = np.isin(positions, wrong)
                own[1:] += is_found.sum(), (~is_found).sum()
        (clean, *others), peer = counts.tolist()
        row(data.name, f"{clean} of {len(data.series)}", count * len(seeds), *others, peer)
        totals += [len(data.series), count * len(seeds), *counts.ravel()]
    size, planted, clean, found, others, *peer = totals.tolist()
    row("All", f"{clean} of {size:,}", planted, found, others, peer)


def advice_on_noise(seeds: range) -> None:
    table("Noise", f"Sets with any advice, of {len(seeds)}")
    advised: dict[str, int] = {}
    for seed in seeds:
        for name, data in noises(seed):
            advised[name] = advised.get(name, 0) + bool(gak.diagnose(data).advice)
    for name, count in advised.items():
        row(name, count)


def times(sets: list[Dataset]) -> None:
    table("Set", "Channels", "`evaluate`", "`diagnose`, times that")
    for data in sets:
        plain = seconds_of(lambda data=data: gak.evaluate(gak.AutoClassifier(), data))
        full = seconds_of(lambda data=data: gak.diagnose(data))
        row(data.name, data.series[0].shape[1], f"{plain:.1f} s", f"{full / plain:.1f}")


def main(*sources: str) -> None:
    sets = [replace(gak.load(each), n_train=None) for each in sources or BUNDLED]
    sets = [data.sample(MOST_SERIES) for data in sets]
    wide = [
        replace(awkward_sets.among_noise(awkward_sets.plain(), count), name="Among noise")
        for count in (30, 200, 1000)
    ]
    with working(progress=lambda _: None), warnings.catch_warnings(action="ignore"):
        wrong_labels(sets)
        advice_on_noise(range(20))
        times([*(data for data in sets if data.series[0].shape[1] > 1), sets[-1], *wide])


if __name__ == "__main__":
    main(*sys.argv[1:])
