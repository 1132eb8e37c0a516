"""How the automatic learners grow from 10,000 to 100,000 series of 24 points: python -m benchmarks.large"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import gak
from benchmarks.timing import megabytes, row, table, timed
from gak.engine.warm_up import compile_all
from gak.learn.automatic import LandmarksWarning


def seconds_and_megabytes(learner: str, count: int) -> tuple[float, float]:
    """Of fitting. The memory is the peak above the warm process with its data."""
    warnings.simplefilter("ignore", LandmarksWarning)
    data, model = gak.generate("cbf", n=count, length=24), getattr(gak, learner)()
    y = np.unique(data.labels, return_inverse=True)[1]
    compile_all()
    Path("/proc/self/clear_refs").write_text("5")
    warm = megabytes("VmRSS")
    return timed(lambda: model.fit(data.series, y), 0)[0], megabytes("VmHWM") - warm


if __name__ == "__main__":
    table("Fitting", "10,000 series", "100,000 series", "Times the time")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for learner in ("AutoClassifier", "AutoRegressor", "AutoClusterer"):
            small, large = pool.map(seconds_and_megabytes, [learner] * 2, (10_000, 100_000))
            row(
                learner,
                *("{:.0f} s, {:.0f} MB".format(*each) for each in (small, large)),
                f"{large[0] / small[0]:.1f}×",
            )
