"""Results shared by all visitors: each computed once, with progress, in bounded memory."""

import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import streamlit as st

from gak.engine.tasks import Progress

Result = TypeVar("Result")

MOST_BYTES = 400e6
UNASKED_COST = 1e10  # in the engine's cells, which take about a nanosecond each
_QUIET_SECONDS = 0.4

_results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
_in_work: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_guard = threading.Lock()
_held_bytes = 0
_MISSING = object()


class Halt(Exception):
    """The view has said why it cannot go on. The shell finishes the page."""


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, list | tuple | dict):
        return sum(map(_size, value.values() if isinstance(value, dict) else value)) + 64
    holds_others = hasattr(value, "__dict__") and not hasattr(value, "memory_usage")
    return _size(vars(value)) if holds_others else sys.getsizeof(value)


def peek(key: Hashable, default: Any = None) -> Any:
    with _guard:
        if key not in _results:
            return default
        _results.move_to_end(key)
        return _results[key][0]


def _keep(key: Hashable, value: Any) -> None:
    global _held_bytes
    size = _size(value) + 1000
    with _guard:
        _results[key] = value, size
        _held_bytes += size
        while _held_bytes > MOST_BYTES and _results:
            _held_bytes -= _results.popitem(last=False)[1][1]


def progress_in(slot: Any, task: str) -> Progress:
    """A bar that appears once the work has proved slow. Drawing it also lets Streamlit cancel the work."""
    next_drawing = time.monotonic() + _QUIET_SECONDS

    def report(done: float) -> None:
        nonlocal next_drawing
        if time.monotonic() > next_drawing:
            next_drawing = time.monotonic() + 0.1
            slot.progress(min(done, 1.0), f"{task}…")

    return report


def compute(task: str, key: Hashable, work: Callable[[Progress], Result], cost: float = 0) -> Result:
    """`work`'s result, which callers must not change. Work that costs a lot waits for a click."""
    key, slot = (task, key), st.empty()
    if (result := peek(key, _MISSING)) is not _MISSING:
        return result
    if cost > UNASKED_COST and not st.session_state.get("started"):
        with slot.container():
            st.info(f"This takes roughly {cost / 1e9:,.0f} seconds. Resampling on the Data page makes it quicker.")
            if not st.button(f"Start: {task.lower()}", type="primary"):
                raise Halt
        st.session_state["started"] = True  # for the rest of this run: a view may have several costly steps
    with _guard:
        lock = _in_work.setdefault(key, threading.Lock())
    progress = progress_in(slot, task)
    while not lock.acquire(timeout=0.1):  # another visitor is computing the same
        progress(0)
    try:
        if (result := peek(key, _MISSING)) is _MISSING:
            _keep(key, result := work(progress))
    finally:
        lock.release()
    slot.empty()
    return result
