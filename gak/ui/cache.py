"""Results shared by all visitors: each computed once, in bounded memory. Callers must not change them."""

import sys
import threading
from collections.abc import Hashable
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from gak.progress import Progress
from gak.ui.call import MISSING, Work

MAX_BYTES = 400e6


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, list | tuple | dict):
        return sum(map(_size, value.values() if isinstance(value, dict) else value)) + 64
    holds_others = hasattr(value, "__dict__") and not hasattr(value, "memory_usage")
    return _size(vars(value)) if holds_others else sys.getsizeof(value)


_results: LRUCache[Hashable, Any] = LRUCache(MAX_BYTES, lambda value: _size(value) + 1000)  # 1000 for the key
_guard = threading.Condition()


@cached(_results, key=lambda key, *_: key, lock=_guard, condition=_guard)
def get_or_compute(key: Hashable, work: Work, progress: Progress | None) -> Any:
    """A visitor who asks while another is computing the same waits for that result."""
    return work(progress)


def peek(key: Hashable) -> Any:
    with _guard:
        return _results.get(key, MISSING)
