"""Run independent tasks on the context's executor, a bounded number at a time."""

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

from gak.context import current_executor, detached, part, report

Task = tuple[Any, Callable[..., Any], tuple[Any, ...]]  # a key, a function and its arguments
Ended = list[tuple[Any, Any]]  # the keys and results of some tasks
Result = TypeVar("Result")

_IN_FLIGHT = 256  # on a given executor, whose size is unknown: enough to keep a cluster busy
_HEARTBEAT_SECONDS = 0.25
_NEVER_STOPPED = np.zeros(1, np.uint8)
_stop_flag = ContextVar("stop_flag", default=_NEVER_STOPPED)


def stop_flag() -> np.ndarray:
    """One byte for compiled code to watch. It is set once nobody waits for this thread's task."""
    return _stop_flag.get()


def raise_if_stopped() -> None:
    if stop_flag()[0]:
        raise CancelledError


def _run_until(flag: np.ndarray, function: Callable[..., Any], *arguments: Any) -> Any:
    token = _stop_flag.set(flag)
    try:
        with detached():
            return function(*arguments)
    finally:
        _stop_flag.reset(token)


def run_tasks(
    tasks: Iterable[Task],
    count: int,
    collect: Callable[[Any, Any], None],
    *,
    are_long: bool = False,
) -> None:
    """As each of the `count` tasks ends, call `collect(key, result)` in this thread, and report.

    Tasks that `are_long` never run in this thread, which so can hear Ctrl-C and report.
    """
    _run_on(current_executor(), tasks, count, collect, are_long)


def interruptibly(work: Callable[[], Result]) -> Result:
    """Make one long call into a library that cannot be interrupted, on a thread of this process.

    If the caller is interrupted or cancelled, the call is left to end there.
    """
    results: dict[None, Result] = {}
    with part(0, 0):
        _run_on(None, [(None, work, ())], 1, results.__setitem__, are_long=True)
    return results[None]


def _run_on(
    executor: Executor | None,
    tasks: Iterable[Task],
    count: int,
    collect: Callable[[Any, Any], None],
    are_long: bool,
) -> None:
    cores = cpu_count() if count > 1 else 1
    with ExitStack() as stack:
        if executor is not None:
            batches = _as_completed(executor, iter(tasks), _IN_FLIGHT)
        elif cores == 1 and not are_long:
            batches = _in_this_thread(tasks)
        else:
            threads = ThreadPoolExecutor(cores)
            stack.callback(threads.shutdown, wait=False)  # LAPACK and libsvm cannot be told to stop
            batches = _as_completed(threads, iter(tasks), 2 * cores)

        done = 0
        for batch in stack.enter_context(closing(batches)):
            raise_if_stopped()
            for key, result in batch:
                collect(key, result)
                done += 1
                report(done / count)
            if not batch:
                report(done / count)


def _in_this_thread(tasks: Iterable[Task]) -> Generator[Ended, None, None]:
    for key, function, arguments in tasks:
        with detached():
            result = function(*arguments)
        yield [(key, result)]


def _as_completed(
    executor: Executor, tasks: Iterator[Task], in_flight: int
) -> Generator[Ended, None, None]:
    """The tasks that ended since the last time, which after a heartbeat may be none."""
    pending: dict[Future[Any], Any] = {}
    flag = np.zeros(1, np.uint8)
    try:
        while True:
            for key, function, arguments in islice(tasks, in_flight - len(pending)):
                pending[executor.submit(_run_until, flag, function, *arguments)] = key
            if not pending:
                return
            ended = wait(pending, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done
            yield [(pending.pop(future), future.result()) for future in ended]
    finally:
        flag[0] = 1
        for future in pending:
            future.cancel()
