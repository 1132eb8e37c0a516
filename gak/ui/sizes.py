"""How much memory a value holds."""

import sys
from collections import deque
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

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
