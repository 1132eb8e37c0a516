"""How the engine's entry points are compiled and cached.

This is the one file that uses private parts of numba. tests/engine/test_cache.py tests each.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]


class _ForgivingCache(FunctionCache):
    """A damaged file, or a full disk, costs a compilation and no more."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # unpickling half a file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


def compiled(function: Any, *variant: str) -> Callable[..., None]:
    # numba names a cache file after the function, and would miss an edit to a file that the
    # function calls.
    function.__qualname__ = "_".join((function.__name__, *variant, _VERSION))
    # Threads come from a pool and not from parallel=True, whose fallback layer aborts on concurrent
    # calls.
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    # Nothing here allocates, and counting references costs more than a short row.
    options["_nrt"] = False
    dispatcher = numba.njit(**options)(function)
    with suppress(RuntimeError):  # no writable folder anywhere: compile in each process
        dispatcher._cache = _ForgivingCache(function)
    return dispatcher
