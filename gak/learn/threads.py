"""Keep the libraries' threads out of the way of ours."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _pools(kind: str) -> ThreadpoolController:
    return ThreadpoolController().select(user_api=kind)


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS's own threads would spin beside ours, and triple the time."""
    return _pools("blas").limit(limits=1)


def one_openmp_thread() -> AbstractContextManager[Any]:
    """With more, the order of scikit-learn's sums would vary from run to run."""
    return _pools("openmp").limit(limits=1)
