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


def size_of(value: Any) -> int:
    """Roughly the bytes that it holds. What it reaches by several ways counts once."""
    total, waiting, seen = 0, [value], set[int]()
    while waiting:
        if id(part := waiting.pop()) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, list | tuple | deque | dict):
            waiting += part.values() if isinstance(part, dict) else part
        elif hasattr(part, "__dict__") and not isinstance(part, pd.DataFrame | type | ModuleType):
            waiting.append(vars(part))
        total += part.nbytes + 128 if isinstance(part, np.ndarray) else sys.getsizeof(part)
    return total


_results: LRUCache[Hashable, Any] = LRUCache(MAX_BYTES, lambda value: size_of(value) + 1000)  # 1000 for the key
_guard = threading.Condition()


@cached(_results, key=lambda key, *_: key, lock=_guard, condition=_guard)
def get_or_compute(key: Hashable, work: Work, progress: Progress | None) -> Any:
    """A visitor who asks while another is computing the same waits for that result."""
    return work(progress)


def peek(key: Hashable) -> Any:
    with _guard:
        return _results.get(key, MISSING)
