"""How the engine grows with length, series and cores, and its memory and start-up.

python -m benchmarks.scaling
"""

import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import gak
from benchmarks.timing import cores, megabytes, reset_peak_memory, row, seconds_of, table, timed
from gak.engine.warm_up import compile_all


def walks(count: int, length: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(count, length)).cumsum(axis=1)


def gram_seconds(count: int, length: int, T: int | None = None) -> float:
    X = walks(count, length)
    kernel = gak.GA(gak.heuristic_sigma(X), T=T)
    kernel(X[:20])
    return timed(lambda: kernel(X), 1)[0]


def noise_seconds(length: int) -> float:
    X = np.random.default_rng(0).normal(size=(64, length))
    kernel = gak.GA(length**0.5, T=20)
    return timed(lambda: kernel(X), 0.5)[0]


def seconds_on(core: int) -> float:
    os.sched_setaffinity(0, [core])
    return gram_seconds(300, 150)


def peak_megabytes(count: int, length: int) -> float:
    """Peak resident memory above the warm process, less the result."""
    X = walks(count, length)
    kernel = gak.GA(gak.heuristic_sigma(X))
    compile_all()
    reset_peak_memory()
    warm = megabytes("VmRSS")
    result = kernel(X)
    return megabytes("VmHWM") - warm - result.nbytes / 1e6


def start_up(statement: str) -> str:
    """The time for a new process to run the statement, with numba's cache empty and then full."""
    command = [sys.executable, "-c", f"import gak; {statement}"]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        first = seconds_of(lambda: subprocess.run(command, env=environment, check=True))
        later = seconds_of(lambda: subprocess.run(command, env=environment, check=True))
    return f"{first:.1f} s, then {later:.1f} s"


def print_growth() -> None:
    with cores(1):
        ratios = [gram_seconds(2000, 50) / gram_seconds(200, 50) for _ in range(3)]
        work = "Ten times the series (200 → 2,000 of 50 points)"
        row(work, f"{statistics.median(ratios):.1f}× the time")

        ratios = [gram_seconds(64, 2000, T=20) / gram_seconds(64, 200, T=20) for _ in range(3)]
        work = "Ten times the length at T = 20 (64 series, 200 → 2,000 points)"
        row(work, f"{statistics.median(ratios):.1f}× the time")

        ratios = [noise_seconds(5000) / noise_seconds(500) for _ in range(9)]
        work = "The same at σ = √L on noise (64 series, 500 → 5,000 points)"
        row(work, f"{statistics.median(ratios):.1f}× the time")


def print_gain_of_two_cores() -> None:
    """Our threads' gain, beside what two independent processes gain on the same cores."""
    by_threads = []
    by_processes = []
    with cores(2), ProcessPoolExecutor(2, get_context("spawn")) as pool:
        both_cores = sorted(os.sched_getaffinity(0))
        for _ in range(25):  # On a shared machine, single rounds differ by half.
            alone = pool.submit(seconds_on, both_cores[0]).result()
            by_threads.append(alone / gram_seconds(300, 150))
            side_by_side = pool.map(seconds_on, both_cores)
            by_processes.append(sum(alone / seconds for seconds in side_by_side))
    threads = statistics.median(by_threads)
    processes = statistics.median(by_processes)
    gains = f"{threads:.2f}× one; two processes gain {processes:.2f}×"
    row("Two cores (300 series of 150 points)", gains)


def print_memory() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for count, length in ((2, 50_000), (5000, 20)):
            peak = pool.submit(peak_megabytes, count, length).result()
            work = f"Memory beyond the result, {count:,} series of {length:,} points"
            row(work, f"{peak:.0f} MB")


def print_start_up() -> None:
    first_matrix = "gak.GA(0.01)(gak.load('GunPoint').series[:40])"
    row("A new process to its first Gram matrix", start_up(first_matrix))
    parts = "from gak.engine.warm_up import FOR_ONE_ALIGNMENT as parts"
    first_page = f"{parts}; [part() for part in parts.values()]"
    row("The same, compiling what the app's first page needs", start_up(first_page))
    every_kernel = "import gak.engine.warm_up; gak.engine.warm_up.compile_all()"
    row("The same, compiling every kernel", start_up(every_kernel))


def main() -> None:
    table("Work", "Measured")
    print_growth()
    print_gain_of_two_cores()
    print_memory()
    print_start_up()


if __name__ == "__main__":
    main()
