"""Keep BLAS's threads out of the way of ours."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS's own threads would spin beside ours, and triple the time."""
    return _blas().limit(limits=1)
