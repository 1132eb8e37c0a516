"""How the engine's entry points are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def compiled(function: Any, *variant: str) -> Callable[..., None]:
    # numba names a cache file after the function, and would miss an edit to a file that the function calls.
    function.__qualname__ = "_".join((function.__name__, *variant, _VERSION))
    # Threads come from a pool and not from parallel=True, whose fallback layer aborts on concurrent calls.
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    options["_nrt"] = False  # nothing here allocates, and counting references costs more than a short row
    dispatcher = numba.njit(**options)(function)
    with suppress(RuntimeError):  # no writable folder anywhere: compile in each process
        dispatcher.enable_caching()
    return dispatcher
