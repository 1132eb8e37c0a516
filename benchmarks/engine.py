"""The engine beside its peers, on one core: python -m benchmarks.engine [PATH[:SERIES] ...]"""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean, median
from typing import NamedTuple

import numpy as np

import gak
from benchmarks import peers
from benchmarks.timing import cores, row, seconds_of, table, timed
from gak.heuristics import band_at, median_distance, median_length
from gak.kernels import Kernel
from tests import oracle

Series = list[np.ndarray]
Peer = Callable[..., peers.Result]

BUNDLED = "JapaneseVowels", "Libras", "GunPoint"


def cell_count(X: Series, T: int | None) -> int:
    """Cells in the band, over each unordered pair that has an alignment."""
    band = T or np.inf
    lengths, counts = np.unique([len(x) for x in X], return_counts=True)
    steps = np.arange(lengths[-1])
    is_in_band = np.abs(steps[:, None] - steps) < band
    cells_up_to = is_in_band.cumsum(axis=0).cumsum(axis=1)
    has_alignment = np.abs(lengths[:, None] - lengths) < band
    cells = cells_up_to[np.ix_(lengths - 1, lengths - 1)] * has_alignment
    return (counts @ cells @ counts + counts @ cells.diagonal()) // 2


def agreement(kernel: Kernel, X: Series, ours: np.ndarray, theirs: np.ndarray) -> str:
    """How far a peer is from us. On the pairs that differ most, the oracle must side with us."""
    gaps = np.nan_to_num(np.abs(ours - theirs), nan=np.inf)
    for position in gaps.argsort(axis=None)[-10:]:
        i, j = np.unravel_index(position, gaps.shape)
        pair = [X[i], X[j]]
        logs = oracle.log_gram(kernel, pair, pair)
        expected = np.exp(logs[0, 1] - logs.trace() / 2)
        assert abs(ours[i, j] - expected) <= 1e-9, (kernel, i, j)
    if gaps.max() <= 1e-9:
        return f"{gaps.max():.0e}"
    return f"{gaps.max():.0e} (the oracle sides with us)"


class Outcome(NamedTuple):
    seconds: float  # ours
    ratio: float | None  # the faster peer's time over ours


def race(name: str, work: str, kernel: Kernel, X: Series, *rivals: Peer) -> Outcome:
    """Time a Gram matrix beside its peers, and print a row."""
    oracle.assert_exact(kernel.log(X)[:8, :8], oracle.log_gram(kernel, X[:8], X[:8]))
    seconds, ours = timed(lambda: kernel(X))
    our_times = [seconds]
    results = []
    for rival in rivals:  # A peer runs for much longer, so we are timed on both sides of it.
        results.append(rival(kernel, X))
        seconds, _ = timed(lambda: kernel(X))
        our_times.append(seconds)
    seconds = median(our_times)

    ratios = []
    notes = []
    for rival, result in zip(rivals, results, strict=True):
        if result is None:
            notes.append(f"{rival.__name__} is missing")
            continue
        their_seconds, theirs = result
        ratio = their_seconds / seconds
        ratios.append(ratio)
        gap = agreement(kernel, X, ours, theirs)
        notes.append(f"{rival.__name__} {ratio:.1f}×, differs by {gap}")

    per_cell = seconds * 1e9 / cell_count(X, getattr(kernel, "T", None))
    row(name, work, f"{seconds * 1e3:.0f}", f"{per_cell:.2f}", "; ".join(notes))
    return Outcome(seconds, min(ratios, default=None))


def races(X: Series) -> dict[str, tuple]:
    """For each kind of work, our kernel and then its peers."""
    sigma = gak.heuristic_sigma(X)
    T = band_at(0.5, median_length(X))
    temperature = gak.heuristic_temperature(gak.DTW(), X)
    return {
        "GA": (gak.GA(sigma), peers.tslearn, peers.dtwclust),
        "GA, 0.1 σ": (gak.GA(sigma / 10), peers.tslearn, peers.dtwclust),
        "GA, 0.01 σ": (gak.GA(sigma / 100), peers.tslearn, peers.dtwclust),
        "TGA, T = L/2": (gak.GA(sigma, T=T), peers.dtwclust),
        "DTW": (gak.DTW(temperature=temperature), peers.dtaidistance),
        "SC, T = L/2": (gak.DTW(T=T, temperature=temperature), peers.dtaidistance),
        "DTAK": (gak.DTAK(median_distance(X)),),
    }


def time_share(X: Series, work: str, yardstick: str) -> str:
    """One of our kernels' time over another's. They take turns, so a busy moment falls on both."""
    entries = races(X)
    first = partial(entries[work][0], X)
    second = partial(entries[yardstick][0], X)
    share = median(seconds_of(first) / seconds_of(second) for _ in range(7))
    return f"{share:.2f}"


def load_sets(arguments: list[str]) -> list[gak.Dataset]:
    """The bundled sets, and one for each argument PATH or PATH:SERIES."""
    sets = [gak.load(name) for name in BUNDLED]
    for argument in arguments:
        path, _, count = argument.partition(":")
        data = gak.load(path)
        sets.append(data.sample(int(count)) if count else data)
    return sets


def run_races(sets: list[gak.Dataset]) -> dict[str, list[Outcome]]:
    """For each kind of work, its outcome on each set."""
    outcomes = defaultdict(list)
    table("Set", "Work", "ms", "ns a cell", "Peers")
    for data in sets:
        for work, (kernel, *rivals) in races(data.series).items():
            outcomes[work].append(race(data.name, work, kernel, data.series, *rivals))
    pems = list(np.random.default_rng(0).random((60, 144, 963)))
    race("PEMS's shape", "GA", gak.GA(gak.heuristic_sigma(pems)), pems, peers.tslearn)
    return outcomes


def outcome_cell(outcome: Outcome) -> str:
    ratio = f"{outcome.ratio:.1f}×" if outcome.ratio else "no peer"
    return f"{ratio} ({outcome.seconds * 1e3:.0f})"


def mean_cell(ratios: list[float]) -> str:
    return f"{geometric_mean(ratios):.1f}×" if ratios else ""


def print_summary(sets: list[gak.Dataset], outcomes: dict[str, list[Outcome]]) -> None:
    names = [f"{data.name} ({len(data.series)})" for data in sets]
    table("Times the faster peer (our ms)", *names, "Geometric mean", "Of the bundled sets")
    for work, by_set in outcomes.items():
        ratios = [outcome.ratio for outcome in by_set if outcome.ratio]
        row(work, *map(outcome_cell, by_set), mean_cell(ratios), mean_cell(ratios[: len(BUNDLED)]))


def print_time_shares(sets: list[gak.Dataset]) -> None:
    table("Share of the time", *(data.name for data in sets))
    for work, yardstick in (("TGA, T = L/2", "GA"), ("DTAK", "GA, 0.1 σ")):
        row(f"{work} of {yardstick}", *(time_share(data.series, work, yardstick) for data in sets))


def print_single_pairs(sets: list[gak.Dataset]) -> None:
    table("One normalised pair", "µs", "Times tslearn's gak")
    for data in sets:
        kernel = gak.GA(gak.heuristic_sigma(data.series))
        x, y = data.series[:2]
        work = partial(kernel, [x], [y])
        work()
        seconds, ours = timed(work)
        ratio = "missing"
        result = peers.tslearn_pair(kernel, [x, y])
        if result:
            their_seconds, theirs = result
            assert abs(ours[0, 0] - theirs) <= 1e-9
            ratio = f"{their_seconds / seconds:.1f}×"
        row(data.name, f"{seconds * 1e6:.0f}", ratio)


def main(extra_sets: list[str]) -> None:
    sets = load_sets(extra_sets)
    print_summary(sets, run_races(sets))
    print_time_shares(sets)
    print_single_pairs(sets)


if __name__ == "__main__":
    with cores(1):
        main(sys.argv[1:])
