"""What every learner shares. X is a Dataset, a ragged list, or an array (series, length[, channels])."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator
from threadpoolctl import ThreadpoolController

from gak.datasets import Dataset
from gak.heuristics import heuristic_sigma
from gak.kernels import GA, Kernel, checked_kernel
from gak.learn.references import References
from gak.series import given_collection


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS's own threads would spin beside ours, and triple the time."""
    return _blas().limit(limits=1)


class SeriesEstimator(BaseEstimator):
    n_jobs: int | None
    kernel_: Kernel
    _references: References

    def set_params(self, **parameters: Any) -> Self:
        """As in scikit-learn. A name such as kernel__sigma replaces the kernel, which is frozen, by a changed copy."""
        nested = {name: parameters.pop(name) for name in list(parameters) if "__" in name}
        super().set_params(**parameters)
        for name, value in sorted(nested.items(), key=lambda item: item[0].count("__")):
            first, *path = name.split("__")
            super().set_params(**{first: _changed(getattr(self, first, None), path, value, name)})
        return self

    @contextmanager
    def _whole_or_not_at_all(self) -> Iterator[Self]:
        """A copy to fit, so that a fit that fails, or is cancelled, leaves the model as it was."""
        yield (draft := copy(self))
        self.__dict__.update(vars(draft))

    def _pool(self, executor: Executor | None) -> AbstractContextManager[Executor | None]:
        if executor or self.n_jobs == -1:
            return nullcontext(executor)
        return ThreadPoolExecutor(effective_n_jobs(self.n_jobs))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags


def _changed(owner: Any, path: list[str], value: Any, name: str) -> Any:
    if not path:
        return value
    if (
        not is_dataclass(owner)
        or isinstance(owner, type)
        or path[0] not in [each.name for each in fields(owner)]
    ):
        raise ValueError(
            f"{name} cannot be set, as {owner!r} has no parameter {path[0]}. Give a kernel that has."
        )
    return replace(owner, **{path[0]: _changed(getattr(owner, path[0]), path[1:], value, name)})


def series_and_names(X: Any) -> tuple[list[np.ndarray], tuple[str, ...] | None]:
    return (X.series, X.channel_names) if isinstance(X, Dataset) else (given_collection(X), None)


def kernel_for(kernel: Kernel | None, series: list[np.ndarray]) -> Kernel:
    return GA(heuristic_sigma(series)) if kernel is None else checked_kernel(kernel)
