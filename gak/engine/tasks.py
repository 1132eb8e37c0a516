"""Run independent tasks on an executor, a bounded number at a time, with progress and cancelling."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import islice
from typing import Any

from loky import cpu_count

from gak.progress import Progress

Task = tuple[Any, Callable[..., Any], tuple[Any, ...]]  # a key, a function and its arguments

_IN_FLIGHT = 256  # on a given executor, whose size is unknown: enough to keep a cluster busy


def run_tasks(
    tasks: Iterable[Task],
    count: int,
    collect: Callable[[Any, Any], None],
    executor: Executor | None,
    progress: Progress | None,
) -> None:
    """Call `collect(key, result)` and `progress` in this thread, as each of the `count` tasks ends."""
    with ExitStack() as stack:
        results: Iterator[tuple[Any, Any]]
        cores = cpu_count() if count > 1 else 1
        if executor is None and cores == 1:
            results = ((key, function(*arguments)) for key, function, arguments in tasks)
        else:
            window = _IN_FLIGHT if executor else 2 * cores
            executor = executor or stack.enter_context(ThreadPoolExecutor(cores))
            pending: dict[Future[Any], Any] = {}
            stack.callback(lambda: [future.cancel() for future in pending])
            results = _as_completed(executor, iter(tasks), pending, window)
        for done, (key, result) in enumerate(results, 1):
            collect(key, result)
            if progress:
                progress(done / count)


def _as_completed(
    executor: Executor, tasks: Iterator[Task], pending: dict[Future[Any], Any], window: int
) -> Iterator[tuple[Any, Any]]:
    while True:
        for key, function, arguments in islice(tasks, window - len(pending)):
            pending[executor.submit(function, *arguments)] = key
        if not pending:
            return
        for future in wait(pending, return_when=FIRST_COMPLETED).done:
            yield pending.pop(future), future.result()
