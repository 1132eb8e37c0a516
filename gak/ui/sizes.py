"""How much memory a value holds."""

import sys
from collections import deque
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

# A longer list is sized by a sample, as a visitor's upload is sized at every move.
_MOST_SIZED = 2000
_BYTES_OF_AN_ARRAY = 128  # beside its values


def size_of(value: Any) -> int:
    """Roughly the bytes that it holds. What it reaches by several ways counts once."""
    total = 0
    seen: set[int] = set()
    waiting = [(value, 1)]  # each with the number of values that it stands for
    while waiting:
        part, weight = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        total += weight * _own_size(part)
        contents = _contents(part)
        step = len(contents) // _MOST_SIZED + 1
        waiting += [(each, weight * step) for each in contents[::step]]
    return total


def _own_size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes + _BYTES_OF_AN_ARRAY
    return sys.getsizeof(value)


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list | tuple | deque):
        return list(value)
    if hasattr(value, "__dict__") and not isinstance(value, pd.DataFrame | type | ModuleType):
        return [vars(value)]
    return []
