"""Run independent tasks on an executor, a bounded number at a time, with progress and cancelling."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack, closing
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from loky import cpu_count

from gak.progress import Progress

Task = tuple[Any, Callable[..., Any], tuple[Any, ...]]  # a key, a function and its arguments
Result = TypeVar("Result")

_IN_FLIGHT = 256  # on a given executor, whose size is unknown: enough to keep a cluster busy
_HEARTBEAT_SECONDS = 0.25
_NEVER_STOPPED = np.zeros(1, np.uint8)
_stop_flag = ContextVar("stop_flag", default=_NEVER_STOPPED)


def stop_flag() -> np.ndarray:
    """One byte, which compiled code can watch. It is set when nobody waits for this thread's task any more."""
    return _stop_flag.get()


def raise_if_stopped() -> None:
    if stop_flag()[0]:
        raise CancelledError


def _run_until(flag: np.ndarray, function: Callable[..., Any], *arguments: Any) -> Any:
    token = _stop_flag.set(flag)
    try:
        return function(*arguments)
    finally:
        _stop_flag.reset(token)


def run_tasks(
    tasks: Iterable[Task],
    count: int,
    collect: Callable[[Any, Any], None],
    executor: Executor | None,
    progress: Progress | None,
    *,
    are_long: bool = False,
) -> None:
    """Call `collect(key, result)` and `progress` in this thread, as each of the `count` tasks ends.

    Tasks that `are_long` never run in this thread, which so stays free to hear Ctrl-C and to call `progress`.
    """
    with ExitStack() as stack:
        batches: Iterator[list[tuple[Any, Any]]]
        cores = cpu_count() if count > 1 else 1
        if executor is None and cores == 1 and not are_long:
            batches = ([(key, function(*arguments))] for key, function, arguments in tasks)
        else:
            window = _IN_FLIGHT if executor else 2 * cores
            if executor is None:
                executor = ThreadPoolExecutor(cores)
                stack.callback(
                    executor.shutdown, wait=False
                )  # LAPACK and libsvm cannot be told to stop
            batches = stack.enter_context(closing(_as_completed(executor, iter(tasks), window)))
        done = 0
        for batch in batches:
            raise_if_stopped()
            for key, result in batch:
                collect(key, result)
                done += 1
                if progress:
                    progress(done / count)
            if progress and not batch:
                progress(done / count)


def interruptibly(work: Callable[[], Result], progress: Progress | None = None) -> Result:
    """One long call into a library that cannot be interrupted. If this is, the call ends unheeded on its thread."""
    results: dict[None, Result] = {}
    run_tasks([(None, work, ())], 1, results.__setitem__, None, progress, are_long=True)
    return results[None]


def _as_completed(
    executor: Executor, tasks: Iterator[Task], window: int
) -> Generator[list[tuple[Any, Any]], None, None]:
    """The tasks that ended since the last time, which after a heartbeat may be none."""
    pending: dict[Future[Any], Any] = {}
    flag = np.zeros(1, np.uint8)
    try:
        while True:
            for key, function, arguments in islice(tasks, window - len(pending)):
                pending[executor.submit(_run_until, flag, function, *arguments)] = key
            if not pending:
                return
            ended = wait(pending, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done
            yield [(pending.pop(future), future.result()) for future in ended]
    finally:
        flag[0] = 1
        for future in pending:
            future.cancel()
