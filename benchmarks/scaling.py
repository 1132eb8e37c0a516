"""How the engine grows with length, series and cores; its memory and start-up: python -m benchmarks.scaling"""

import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import gak
from benchmarks.timing import cores, megabytes, row, table, timed
from gak.engine.warm_up import compile_all


def walks(count: int, length: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(count, length)).cumsum(axis=1)


def gram_seconds(count: int, length: int, T: int | None = None) -> float:
    X = walks(count, length)
    kernel = gak.GA(gak.heuristic_sigma(X), T=T)
    kernel(X[:20])
    return timed(lambda: kernel(X), 1)[0]


def noise_seconds(length: int) -> float:
    X, kernel = np.random.default_rng(0).normal(size=(64, length)), gak.GA(length**0.5, T=20)
    return timed(lambda: kernel(X), 0.5)[0]


def seconds_on(core: int) -> float:
    os.sched_setaffinity(0, [core])
    return gram_seconds(300, 150)


def peak_megabytes(count: int, length: int) -> float:
    """Peak resident memory above the warm process, less the result."""
    X = walks(count, length)
    kernel = gak.GA(gak.heuristic_sigma(X))
    compile_all()
    Path("/proc/self/clear_refs").write_text("5")
    warm = megabytes("VmRSS")
    result = kernel(X)
    return megabytes("VmHWM") - warm - result.nbytes / 1e6


def start_up(statement: str) -> str:
    with tempfile.TemporaryDirectory() as cache:
        command, fresh = (
            [sys.executable, "-c", f"import gak; {statement}"],
            os.environ | {"NUMBA_CACHE_DIR": cache},
        )
        first, later = (
            timed(lambda: subprocess.run(command, env=fresh, check=True), 0)[0] for _ in range(2)
        )
    return f"{first:.1f} s, then {later:.1f} s"


def main() -> None:
    table("Work", "Measured")
    with cores(1):
        for work, small, large in (
            ("Ten times the series (200 → 2,000 of 50 points)", (200, 50), (2000, 50)),
            (
                "Ten times the length at T = 20 (64 series, 200 → 2,000 points)",
                (64, 200, 20),
                (64, 2000, 20),
            ),
        ):
            ratio = statistics.median(gram_seconds(*large) / gram_seconds(*small) for _ in range(3))
            row(work, f"{ratio:.1f}× the time")
        ratio = statistics.median(noise_seconds(5000) / noise_seconds(500) for _ in range(9))
        row("The same at σ = √L on noise (64 series, 500 → 5,000 points)", f"{ratio:.1f}× the time")

    with cores(2), ProcessPoolExecutor(2, get_context("spawn")) as pool:
        pair, threads, processes = sorted(os.sched_getaffinity(0)), [], []
        for _ in range(25):  # on a shared machine, single rounds differ by half
            alone = pool.submit(seconds_on, pair[0]).result()
            threads.append(alone / gram_seconds(300, 150))
            processes.append(sum(alone / seconds for seconds in pool.map(seconds_on, pair)))
    gains = f"{statistics.median(threads):.2f}× one; two processes gain {statistics.median(processes):.2f}×"
    row("Two cores (300 series of 150 points)", gains)

    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for count, length in ((2, 50_000), (5000, 20)):
            peak = pool.submit(peak_megabytes, count, length).result()
            row(
                f"Memory beyond the result, {count:,} series of {length:,} points", f"{peak:.0f} MB"
            )

    row(
        "A new process to its first Gram matrix",
        start_up("gak.GA(0.01)(gak.load('GunPoint').series[:40])"),
    )
    row(
        "The same, compiling every kernel",
        start_up("import gak.engine.warm_up; gak.engine.warm_up.compile_all()"),
    )


if __name__ == "__main__":
    main()
