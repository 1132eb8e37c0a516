"""Show the progress of long work on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from gak.context import Progress, is_watched, working

_BAR = "{desc} {percentage:3.0f}% {bar} {remaining} left"
_SECONDS_BETWEEN_LINES = 15


@contextmanager
def progress_shown(task: str) -> Iterator[None]:
    """As a bar in a terminal, and elsewhere as a line now and then. A listener replaces both."""
    if is_watched() or sys.stderr is None:
        yield
    elif sys.stderr.isatty():
        with (
            tqdm(total=1.0, desc=task, bar_format=_BAR, delay=0.3, leave=False) as bar,
            working(progress=lambda done: bar.update(min(done, 1) - bar.n)),
        ):
            yield
    else:
        with working(progress=_in_lines(task)):
            yield


def _in_lines(task: str) -> Progress:
    start = last = time.monotonic()

    def say(done: float) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{task}: {done:.0%} after {last - start:.0f} s", file=sys.stderr, flush=True)

    return say
