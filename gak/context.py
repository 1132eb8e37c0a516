"""Where long work runs, and whom it tells of its progress.

A public call takes `executor` and `progress`, and sets them with `working`. The code below it
passes neither on. It only says how the work divides, with `part` and `in_turn`, and the task
runner reads the rest from here.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeVar

Progress = Callable[[float], None]  # takes the fraction done, and cancels by raising
Item = TypeVar("Item")


@dataclass
class _Listener:
    progress: Progress
    reached: float = 0.0  # so that the fraction never falls


@dataclass
class _Context:
    executor: Executor | None = None
    listener: _Listener | None = None
    span: tuple[float, float] = (0.0, 1.0)  # the part of the whole that the work in hand is

    def of_whole(self, done: float) -> float:
        start, stop = self.span
        return stop if done >= 1 else start + done * (stop - start)


_context: ContextVar[_Context | None] = ContextVar("context", default=None)


def _current() -> _Context:
    return _context.get() or _Context()


@contextmanager
def _using(context: _Context | None) -> Iterator[None]:
    token = _context.set(context)
    try:
        yield
    finally:
        _context.reset(token)


@contextmanager
def working(executor: Executor | None = None, progress: Progress | None = None) -> Iterator[None]:
    """Run the tasks within on `executor`, and report to `progress`. None keeps the caller's."""
    context = replace(_current())
    if executor is not None:
        context.executor = executor
    if progress is not None:
        context.listener = _Listener(progress)
        context.span = (0.0, 1.0)
    with _using(context):
        yield


@contextmanager
def detached() -> Iterator[None]:
    """Run code that is no part of the caller's work, such as a task or a user's callback."""
    with _using(None):
        yield


def current_executor() -> Executor | None:
    return _current().executor


def is_watched() -> bool:
    """Whether anyone listens to the progress."""
    return _current().listener is not None


def report(done: float) -> None:
    """Tell the listener what fraction of the work in hand is done. The listener may raise."""
    context = _current()
    listener = context.listener
    if listener is None:
        return
    listener.reached = max(listener.reached, context.of_whole(done))
    with detached():
        listener.progress(listener.reached)


@contextmanager
def part(start: float, stop: float) -> Iterator[None]:
    """The work within takes the work in hand from the fraction `start` to `stop`.

    With `start == stop` it does not move the progress, but can still be cancelled.
    """
    context = _current()
    whole = context.span
    context.span = context.of_whole(start), context.of_whole(stop)
    try:
        yield
    finally:
        context.span = whole


def in_turn(items: Sequence[Item]) -> Iterator[Item]:
    """Each item, while the loop's body is an equal part of the work in hand."""
    for done, item in enumerate(items):
        with part(done / len(items), (done + 1) / len(items)):
            yield item
