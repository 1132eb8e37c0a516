"""How the automatic learners grow from 10,000 to 100,000 series of 24 points.

python -m benchmarks.large
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import gak
from benchmarks.timing import megabytes, reset_peak_memory, row, seconds_of, table
from gak.engine.warm_up import compile_all
from gak.learn.embedding.automatic import LandmarksWarning


def seconds_and_megabytes(learner: str, count: int) -> tuple[float, float]:
    """The cost of fitting. The memory is the peak above the warm process with its data."""
    warnings.simplefilter("ignore", LandmarksWarning)
    data = gak.generate("cbf", n=count, length=24)
    _, y = np.unique(data.labels, return_inverse=True)
    model = getattr(gak, learner)()
    compile_all()
    reset_peak_memory()
    warm = megabytes("VmRSS")
    seconds = seconds_of(lambda: model.fit(data.series, y))
    return seconds, megabytes("VmHWM") - warm


def cell(seconds: float, memory: float) -> str:
    return f"{seconds:.0f} s, {memory:.0f} MB"


def main() -> None:
    table("Fitting", "10,000 series", "100,000 series", "Times the time")
    # Each fit has a fresh process, so that the peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for learner in ("AutoClassifier", "AutoRegressor", "AutoClusterer"):
            small, large = pool.map(seconds_and_megabytes, [learner] * 2, (10_000, 100_000))
            row(learner, cell(*small), cell(*large), f"{large[0] / small[0]:.1f}×")


if __name__ == "__main__":
    main()
