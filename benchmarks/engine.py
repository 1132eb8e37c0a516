"""The engine beside its peers, on one core: python -m benchmarks.engine [PATH[:SERIES] ...]"""

import sys
from collections import defaultdict
from collections.abc import Callable
from statistics import geometric_mean, median

import numpy as np

import gak
from benchmarks import peers
from benchmarks.timing import cores, row, table, timed
from gak.heuristics import band_at, median_distance, median_length
from gak.kernels import Kernel
from tests import oracle

Series = list[np.ndarray]
Peer = Callable[..., peers.Result]

BUNDLED = "JapaneseVowels", "Libras", "GunPoint"


def cell_count(X: Series, T: int | None) -> int:
    """Cells in the band, over each unordered pair that has an alignment."""
    lengths, counts = np.unique([len(x) for x in X], return_counts=True)
    steps = np.arange(lengths[-1])
    inside = (np.abs(steps[:, None] - steps) < (T or np.inf)).cumsum(axis=0).cumsum(axis=1)
    cells = inside[np.ix_(lengths - 1, lengths - 1)] * (
        np.abs(lengths[:, None] - lengths) < (T or np.inf)
    )
    return (counts @ cells @ counts + counts @ cells.diagonal()) // 2


def agreement(kernel: Kernel, X: Series, ours: np.ndarray, theirs: np.ndarray) -> str:
    """How far a peer is from us. The oracle decides the pairs that differ most, and must side with us."""
    gaps = np.nan_to_num(np.abs(ours - theirs), nan=np.inf)
    for r, c in zip(*np.unravel_index(gaps.argsort(axis=None)[-10:], gaps.shape), strict=True):
        logs = oracle.log_gram(kernel, [X[r], X[c]], [X[r], X[c]])
        assert abs(ours[r, c] - np.exp(logs[0, 1] - logs.trace() / 2)) <= 1e-9, (kernel, r, c)
    return f"{gaps.max():.0e}" + ("" if gaps.max() <= 1e-9 else " (the oracle sides with us)")


def race(
    name: str, work: str, kernel: Kernel, X: Series, *rivals: Peer
) -> tuple[float, float | None]:
    """Print a row. Return our time, and the ratio to the faster peer."""
    oracle.assert_exact(kernel.log(X)[:8, :8], oracle.log_gram(kernel, X[:8], X[:8]))
    seconds, ours = timed(lambda: kernel(X))
    times, results, ratios, notes = [seconds], [], [], []
    for rival in rivals:  # a peer runs for much longer, so we are timed on both sides of it
        results.append(rival(kernel, X))
        times.append(timed(lambda: kernel(X))[0])
    seconds = median(times)
    for rival, result in zip(rivals, results, strict=True):
        if result:
            ratios.append(result[0] / seconds)
            notes.append(
                f"{rival.__name__} {ratios[-1]:.1f}×, differs by {agreement(kernel, X, ours, result[1])}"
            )
        else:
            notes.append(f"{rival.__name__} is missing")
    per_cell = seconds * 1e9 / cell_count(X, getattr(kernel, "T", None))
    row(name, work, f"{seconds * 1e3:.0f}", f"{per_cell:.2f}", "; ".join(notes))
    return seconds, min(ratios, default=None)


def races(X: Series) -> dict[str, tuple]:
    sigma, T = gak.heuristic_sigma(X), band_at(0.5, median_length(X))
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
    """Two of our own kernels, run in turns so that a busy moment of the machine falls on both."""
    first, second = (races(X)[name][0] for name in (work, yardstick))
    return f"{median(timed(lambda: first(X), 0)[0] / timed(lambda: second(X), 0)[0] for _ in range(7)):.2f}"


def main(extra_sets: list[str]) -> None:
    sets = [gak.load(name) for name in BUNDLED]
    for path, _, count in (argument.partition(":") for argument in extra_sets):
        sets.append(gak.load(path).sample(int(count)) if count else gak.load(path))

    summary = defaultdict(list)
    table("Set", "Work", "ms", "ns a cell", "Peers")
    for data in sets:
        for work, (kernel, *rivals) in races(data.series).items():
            summary[work].append(race(data.name, work, kernel, data.series, *rivals))
    pems = list(np.random.default_rng(0).random((60, 144, 963)))
    race("PEMS's shape", "GA", gak.GA(gak.heuristic_sigma(pems)), pems, peers.tslearn)

    table(
        "Times the faster peer (our ms)",
        *(f"{data.name} ({len(data.series)})" for data in sets),
        "Geometric mean",
        "Of the bundled sets",
    )
    for work, results in summary.items():
        cells = [
            f"{f'{ratio:.1f}×' if ratio else 'no peer'} ({seconds * 1e3:.0f})"
            for seconds, ratio in results
        ]
        ratios = [ratio for _, ratio in results if ratio]
        row(
            work,
            *cells,
            *(
                f"{geometric_mean(some):.1f}×" if some else ""
                for some in (ratios, ratios[: len(BUNDLED)])
            ),
        )

    table("Share of the time", *(data.name for data in sets))
    for work, yardstick in (("TGA, T = L/2", "GA"), ("DTAK", "GA, 0.1 σ")):
        row(f"{work} of {yardstick}", *(time_share(data.series, work, yardstick) for data in sets))

    table("One normalised pair", "µs", "Times tslearn's gak")
    for data in sets:
        kernel, pair = gak.GA(gak.heuristic_sigma(data.series)), data.series[:2]
        kernel(pair[:1], pair[1:])
        seconds, ours = timed(lambda kernel=kernel, pair=pair: kernel(pair[:1], pair[1:]))
        theirs = peers.tslearn_pair(kernel, pair)
        assert not theirs or abs(ours[0, 0] - theirs[1]) <= 1e-9
        row(
            data.name,
            f"{seconds * 1e6:.0f}",
            f"{theirs[0] / seconds:.1f}×" if theirs else "missing",
        )


if __name__ == "__main__":
    with cores(1):
        main(sys.argv[1:])
