"""The decorators that compile the engine's functions, and the cache of its entry points.

Only this file and `pipeline` use private parts of numba. tests/engine/test_cache.py tests them.
"""

import functools
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba import types
from numba.core.caching import FunctionCache
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from gak.engine.pipeline import Pipeline, translate

Function = TypeVar("Function", bound=Callable[..., Any])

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
    """An entry point, which Python calls. It compiles at the first call."""
    # numba names a cache file after the function, and would miss an edit to a file that the
    # function calls.
    function.__qualname__ = "_".join((function.__name__, *variant, _VERSION))
    # Threads come from a pool and not from parallel=True, whose fallback layer aborts on concurrent
    # calls.
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    # Nothing here allocates, and counting references costs more than a short row.
    options["_nrt"] = False
    dispatcher = numba.njit(pipeline_class=Pipeline, **options)(function)
    with suppress(RuntimeError):  # no writable folder anywhere: compile in each process
        dispatcher._cache = _ForgivingCache(function)
    return dispatcher


def inline(function: Function) -> Function:
    """A helper that is copied into the compiled code that calls it. It must not raise."""
    return _helper(function, is_inlined=True)


def routine(function: Function) -> Function:
    """A helper that stays a function, so that its loops have the registers to themselves."""
    return _helper(function, is_inlined=False)


def _helper(function: Function, is_inlined: bool) -> Function:
    @functools.cache
    def translated(argument_types: tuple[Any, ...]) -> Any:
        return translate(function, argument_types, is_inlined)

    class Typing(AbstractTemplate):
        key = function

        def generic(self, argument_types: Any, keywords: Any) -> Any:
            return translated(tuple(map(types.unliteral, argument_types))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        helper = translated(signature.args)
        context.add_linking_libs([helper.library])
        _, result = context.call_internal_no_propagate(builder, helper.fndesc, signature, arguments)
        return result

    return function
