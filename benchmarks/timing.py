"""What the benchmarks share: the clock, the cores and the tables."""

import os
import re
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits


def timed(work: Callable[[], Any], seconds: float = 1.5) -> tuple[float, Any]:
    """The median time of as many runs as start within `seconds`, and the result.

    There is always one run. The caller warms `work` up first.
    """
    times: list[float] = []
    end = time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def seconds_of(work: Callable[[], Any]) -> float:
    """The time of a single run."""
    seconds, _ = timed(work, 0)
    return seconds


@contextmanager
def cores(count: int) -> Iterator[None]:
    """Hold this process and its children to `count` cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        with threadpool_limits(count):
            yield
    finally:
        os.sched_setaffinity(0, allowed)


def megabytes(field: str, process: int | str = "self") -> float:
    """VmRSS, the resident memory, or VmHWM, its peak."""
    status = Path(f"/proc/{process}/status").read_text()
    kilobytes = re.findall(rf"{field}:\s*(\d+)", status)[0]
    return int(kilobytes) / 1000


def reset_peak_memory() -> None:
    """Make VmHWM start again from the present resident memory."""
    Path("/proc/self/clear_refs").write_text("5")


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))
