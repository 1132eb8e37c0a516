"""Results shared by all visitors: each computed once, in bounded memory, and never changed."""

import threading
import time
from collections.abc import Hashable
from typing import Any

from cachetools import LRUCache, cached

from gak.ui.calls.call import MISSING, Computation
from gak.ui.sizes import size_of

MAX_BYTES = 400e6
_BYTES_OF_A_KEY = 1000
_results: LRUCache[Hashable, Any] = LRUCache(
    MAX_BYTES, getsizeof=lambda value: size_of(value) + _BYTES_OF_A_KEY
)
_last_used: dict[Hashable, float] = {}
_guard = threading.Condition()


def get_or_compute(key: Hashable, computation: Computation) -> Any:
    """A visitor who asks while another is computing the same waits for that result."""
    value = _computed_once(key, computation)
    with _guard:
        _last_used[key] = time.monotonic()
    return value


@cached(_results, key=lambda key, _: key, lock=_guard, condition=_guard)
def _computed_once(key: Hashable, computation: Computation) -> Any:
    return computation()


def peek(key: Hashable) -> Any:
    """The result, or MISSING."""
    with _guard:
        _last_used[key] = time.monotonic()
        return _results.get(key, MISSING)


def forget_unused(seconds: float) -> None:
    """Drop the results that no one has asked for in so long."""
    with _guard:
        for key, used in list(_last_used.items()):
            if time.monotonic() - used > seconds:
                del _last_used[key]
                _results.pop(key, None)
