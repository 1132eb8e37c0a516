"""Results shared by all visitors: each computed once, in bounded memory, and never changed."""

import threading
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
_guard = threading.Condition()


@cached(_results, key=lambda key, _: key, lock=_guard, condition=_guard)
def get_or_compute(key: Hashable, computation: Computation) -> Any:
    """A visitor who asks while another is computing the same waits for that result."""
    return computation()


def peek(key: Hashable) -> Any:
    """The result, or MISSING."""
    with _guard:
        return _results.get(key, MISSING)
