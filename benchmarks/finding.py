"""How often `gak.find` counts exactly, beside subsequence DTW and stumpy's `match`.

python -m benchmarks.finding [FILE [NAMES]]

A shape is planted 0, 1 or 8 times in 4,000 points, at 0.7 to 1.4 times its length and an uneven
pace. A case is right if the occurrences are exactly those. FILE has a label for each point, and its
segments serve as real examples.
"""

import importlib.util
import sys
import warnings
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

import gak
from benchmarks.timing import row, table
from gak.learn.timeline.matching import Matches
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs

LENGTH = 60
SLOT = 130
POINTS = 4000
COUNTS = (0, 1, 8)
BACKGROUNDS = ("quiet", "drifting", "wavering", "other shapes")
REPEATS = 2
Spans = list[tuple[int, int]]


class Case(NamedTuple):
    background: str
    example: np.ndarray
    recording: np.ndarray
    truth: Spans


def smooth_noise(length: int, channels: int, width: float, rng: np.random.Generator) -> np.ndarray:
    noise = gaussian_filter1d(rng.normal(size=(length, channels)), width, axis=0)
    return noise / noise.std()


def shape(kind: str, channels: int, rng: np.random.Generator) -> np.ndarray:
    t = np.linspace(0, 1, 200)[:, None]
    fade = np.sqrt(np.sin(np.pi * t).clip(0))
    curves = {
        "random": smooth_noise(200, channels, 8, rng) * fade,
        "chirp": np.sin(2 * np.pi * (1 + 2 * t) * t) * fade * np.ones(channels),
        "bumps": np.exp(-(((t - 0.3) / 0.08) ** 2)) - 0.7 * np.exp(-(((t - 0.65) / 0.1) ** 2)),
    }
    curve = np.broadcast_to(curves[kind], (200, channels))
    return curve / curve.std(axis=0)


def take(curve: np.ndarray, length: int, unevenness: float, rng: np.random.Generator) -> np.ndarray:
    knots = np.cumsum(np.r_[0, rng.uniform(1 - unevenness, 1 + unevenness, 4)])
    places = np.interp(np.linspace(0, 4, length), np.arange(5), knots / knots[-1] * 199)
    values = np.column_stack([np.interp(places, np.arange(200), each) for each in curve.T])
    return values * rng.uniform(0.85, 1.15)


def make(kind: str, channels: int, background: str, noise: float, count: int, seed: int) -> Case:
    rng = np.random.default_rng([seed, 2011])
    curve = shape(kind, channels, rng)
    x = np.zeros((POINTS, channels))
    if background == "drifting":
        x = smooth_noise(POINTS, channels, 150, rng)
    if background == "wavering":
        x = smooth_noise(POINTS, channels, 6, rng) / 2
    others = 12 if background == "other shapes" else 0
    truth = []
    for number, slot in enumerate(rng.permutation(POINTS // SLOT)[: count + others]):
        length = int(LENGTH * 1.4 ** rng.uniform(-1, 1))
        start = slot * SLOT + rng.integers(SLOT - length)
        if background == "wavering":
            x[start : start + length] *= 0.3
        planted = curve if number < count else shape("random", channels, rng)
        x[start : start + length] += take(planted, length, 0.3, rng)
        truth.append((start, start + length))
    example = take(curve, LENGTH, 0, rng) + rng.normal(0, noise, (LENGTH, channels))
    return Case(background, example, x + rng.normal(0, noise, x.shape), truth[:count])


def cases() -> Iterator[Case]:
    kinds = ("random", "chirp", "bumps")
    settings = product(range(REPEATS), kinds, (1, 3), BACKGROUNDS, (0.1, 0.4), COUNTS)
    for seed, (_, *each) in enumerate(settings):
        yield make(*each, seed)


class Ranking(NamedTuple):
    """The best first. `count` is where the method stops by itself, if it can."""

    spans: Spans
    distances: np.ndarray
    count: int | None


def ours(case: Case) -> Ranking:
    found = gak.find(case.example, case.recording, n=50)
    spans = list(zip(found["start"], found["end"], strict=True))
    return Ranking(spans, 1 - found["similarity"].to_numpy(), found.attrs["count"])


def subsequence_dtw(case: Case) -> Ranking:
    """With channels in their own deviations, and the cost as a share of the example's variance."""
    spread = case.recording.std(axis=0)
    example = case.example / spread
    costs = cdist(example, case.recording / spread, "sqeuclidean")
    totals = costs[0]
    starts = np.arange(POINTS)
    for local in costs[1:]:
        is_diagonal = np.r_[np.inf, totals[:-1]] < totals
        entries = np.where(is_diagonal, np.roll(totals, 1), totals) + local
        starts = np.where(is_diagonal, np.roll(starts, 1), starts)
        # The steps along the recording, all at once.
        sums = local.cumsum()
        least = np.minimum.accumulate(entries - sums)
        starts = starts[np.maximum.accumulate(np.arange(POINTS) * (entries - sums == least))]
        totals = sums + least
    distances = totals / (LENGTH * example.var(axis=0).sum())
    matches = Matches(starts, np.arange(POINTS) + 1, distances).peaks(0.2)
    return Ranking(list(zip(matches.starts, matches.stops, strict=True)), matches.distances, None)


def stumpy_match(case: Case) -> Ranking:
    import stumpy

    pair = case.example.T, case.recording.T
    with warnings.catch_warnings(action="ignore"):
        by_default = stumpy.match(*pair)
        found = stumpy.match(*pair, max_distance=np.inf, max_matches=50)
    spans = [(int(start), int(start) + LENGTH) for start in found[:, 1]]
    return Ranking(spans, found[:, 0].astype(float), len(by_default))


def is_right(spans: Spans, truth: Spans) -> bool:
    """Each true occurrence has one of its own, which shares over 40% of their union."""
    pairs = zip(sorted(spans), sorted(truth), strict=False)
    shares = [(min(b, d) - max(a, c)) / (max(b, d) - min(a, c)) for (a, b), (c, d) in pairs]
    return len(spans) == len(truth) and all(share > 0.4 for share in shares)


def at_best_threshold(rankings: list[Ranking], every: list[Case]) -> list[int]:
    """The counts at the one threshold that does best on these very cases, which flatters it."""
    distances = np.concatenate([ranking.distances[:12] for ranking in rankings])
    options = [
        [int(np.sum(ranking.distances <= threshold)) for ranking in rankings]
        for threshold in np.quantile(distances, np.linspace(0, 1, 101))
    ]
    return max(options, key=lambda counts: sum(rights(rankings, counts, every)))


def rights(rankings: list[Ranking], counts: list, every: list[Case]) -> list[bool]:
    triples = zip(rankings, counts, every, strict=True)
    return [is_right(ranking.spans[:count], case.truth) for ranking, count, case in triples]


def real_examples(data: gak.Dataset) -> None:
    """Eight segments of each label are looked for in all recordings. A copy does not count."""
    assert data.point_labels is not None
    runs = [Runs.given(recording).labelled() for recording in Recording.all_of(data)]
    recordings = gak.Dataset(data.series)
    table(data.name, "Found, as a share of the true number", "Right, of those", "Told the number")
    for label in np.unique(np.concatenate([each.labels for each in runs])):
        segments = [
            data.series[at][start:stop]
            for at, each in enumerate(runs)
            for start, stop, own in zip(*each, strict=True)
            if own == label and stop - start >= LENGTH // 2
        ]
        found = []
        told = []
        for example in segments[:: -(-len(segments) // 8)]:
            matches = gak.find(example, recordings, n=10**6)
            middles = zip(matches["series"], (matches["start"] + matches["end"]) // 2, strict=True)
            has_label = [data.point_labels[at][middle] == label for at, middle in middles]
            found += has_label[1 : matches.attrs["count"]]
            told += has_label[1 : len(segments)]
        row(label, *(f"{x:.0%}" for x in (len(found) / len(told), np.mean(found), np.mean(told))))


def main(source: str | None = None, names: str | None = None) -> None:
    every = list(cases())
    sizes = np.array([len(case.truth) for case in every])
    backgrounds = np.array([case.background for case in every])
    columns = [*(sizes == count for count in COUNTS), *(backgrounds == b for b in BACKGROUNDS)]
    methods = {"`gak.find`": ours, "Subsequence DTW": subsequence_dtw}
    if importlib.util.find_spec("stumpy"):
        methods["stumpy's `match`"] = stumpy_match

    table(f"Right, of {len(every)} cases", *COUNTS, *BACKGROUNDS, "Told the count")
    for name, method in methods.items():
        rankings = [method(case) for case in every]
        told = np.array(rights(rankings, sizes.tolist(), every))[sizes > 0].mean()
        ways = {} if rankings[0].count is None else {name: [each.count for each in rankings]}
        if method is not ours:
            ways[f"{name}, at its best threshold"] = at_best_threshold(rankings, every)
        for title, counts in ways.items():
            right = np.array(rights(rankings, counts, every))
            row(title, *(f"{right[which].mean():.0%}" for which in columns), f"{told:.0%}")
    if source:
        real_examples(gak.load(source, names=names))


if __name__ == "__main__":
    main(*sys.argv[1:])
