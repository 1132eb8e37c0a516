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
    """The median time of as many runs as start within `seconds`, and the result. Warm `work` up first."""
    times, end = [], time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or not times:
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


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
    return (
        int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1000
    )


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))
