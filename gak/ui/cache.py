"""Results shared by all visitors: each computed once, in bounded memory. Callers must not change them."""

import sys
import threading
from collections import deque
from collections.abc import Hashable
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from gak.progress import Progress
from gak.ui.call import MISSING, Work

MAX_BYTES = 400e6
_MOST_SIZED = (
    2000  # a longer list is sized by a sample, as a visitor's upload is sized at every move
)


def size_of(value: Any) -> int:
    """Roughly the bytes that it holds. What it reaches by several ways counts once."""
    total, waiting, seen = 0, [(value, 1)], set[int]()
    while waiting:
        part, weight = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, list | tuple | deque | dict):
            items, step = (
                list(part.values() if isinstance(part, dict) else part),
                len(part) // _MOST_SIZED + 1,
            )
            waiting += ((item, weight * step) for item in items[::step])
        elif hasattr(part, "__dict__") and not isinstance(part, pd.DataFrame | type | ModuleType):
            waiting.append((vars(part), weight))
        total += weight * (
            part.nbytes + 128 if isinstance(part, np.ndarray) else sys.getsizeof(part)
        )
    return total


_results: LRUCache[Hashable, Any] = LRUCache(
    MAX_BYTES, lambda value: size_of(value) + 1000
)  # 1000 for the key
_guard = threading.Condition()


@cached(_results, key=lambda key, *_: key, lock=_guard, condition=_guard)
def get_or_compute(key: Hashable, work: Work, progress: Progress | None) -> Any:
    """A visitor who asks while another is computing the same waits for that result."""
    return work(progress)


def peek(key: Hashable) -> Any:
    with _guard:
        return _results.get(key, MISSING)
