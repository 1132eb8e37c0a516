"""Labelling and searching one hour and ten, of six channels at 50 Hz, on two cores.

python -m benchmarks.hours
"""

import importlib.util
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import gak
from benchmarks.timing import cores, megabytes, reset_peak_memory, row, seconds_of, table

RATE = 50
HOUR = 3600 * RATE  # points
EXAMPLE = slice(1000, 1100)
JOBS = ("`label`", "`label`, with a model at 100 Hz", "`find`, for 2 s", "stumpy's `match`")


def six_channels(x: np.ndarray) -> np.ndarray:
    return np.hstack([x, np.gradient(x, axis=0)])


def recording(hours: int) -> gak.Dataset:
    """One of ten minutes, again and again."""
    x = six_channels(gak.generate_workouts(2, seconds=600, seed=1).series[1])
    values = np.tile(x, (6 * hours, 1))
    return gak.Dataset([values], times=[np.arange(hours * HOUR) / RATE])


def segmenter(rate: float) -> gak.AutoSegmenter:
    data = gak.generate_workouts().select(slice(4))
    series = [six_channels(x) for x in data.series]
    train = gak.Dataset(series, times=data.times, point_labels=data.point_labels)
    return gak.AutoSegmenter().fit(train.at_rate(rate))


def stumpy_match(example: np.ndarray, data: gak.Dataset) -> None:
    import stumpy

    with warnings.catch_warnings(action="ignore"):
        stumpy.match(example.T, data.series[0].T, max_matches=100)


def measured(job: str, hours: int) -> tuple[float, float, float]:
    """The seconds, the process's peak memory, and that peak above the warm process and its data."""
    with cores(2):
        data = recording(hours)
        example = data.series[0][EXAMPLE].copy()
        if job.startswith("`label`"):
            work = segmenter(100 if "100 Hz" in job else RATE).label
        else:
            search = gak.find if job.startswith("`find`") else stumpy_match
            work = lambda data: search(example, data)  # noqa: E731
        work(gak.Dataset([data.series[0][:3000]], times=[np.arange(3000) / RATE]))
        reset_peak_memory()
        warm = megabytes("VmRSS")
        seconds = seconds_of(lambda: work(data))
    return seconds, megabytes("VmHWM"), megabytes("VmHWM") - warm


def main() -> None:
    jobs = JOBS if importlib.util.find_spec("stumpy") else JOBS[:-1]
    headings = ("One hour", "Times as fast as recorded", "Ten hours, times the time")
    table("", *headings, "Peak memory, one hour", "Beyond the data: one hour, ten")
    # Each run has a fresh process, so that the peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for job in jobs:
            (seconds, peak, extra), (longer, _, more) = pool.map(measured, [job] * 2, (1, 10))
            times = f"{seconds:.1f} s", f"{3600 / seconds:,.0f}", f"{longer / seconds:.1f}"
            row(job, *times, f"{peak:.0f} MB", f"{extra:.0f} MB, {more:.0f} MB")


if __name__ == "__main__":
    main()
