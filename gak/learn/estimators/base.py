"""What every estimator shares.

X is a Dataset, a list of series of any lengths, or an array (series, length[, channels]).
"""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Self

from joblib import effective_n_jobs
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gak import migrations
from gak.context import Progress, current_executor, report, working
from gak.datasets import Dataset, write_whole
from gak.datasets.recipe import Recipe
from gak.heuristics import heuristic_sigma
from gak.kernels import GA, Kernel, checked_kernel
from gak.learn.model import Model
from gak.learn.storage import model_bytes
from gak.learn.threads import one_blas_thread


class Estimator(BaseEstimator):
    """Holds its parameters and, once fitted, one value: `model_`.

    So a fit that fails, or is cancelled, leaves it as it was.
    """

    n_jobs: int | None
    model_: Model[Any]

    @property
    def _model(self) -> Model[Any]:
        check_is_fitted(self)
        return self.model_

    @property
    def recipe_(self) -> Recipe:
        """How the training set was made. It is repeated on new data."""
        return self._model.recipe

    @property
    def kernel_(self) -> Any:
        return self._model.embedding.kernel

    def save(self, path: str | Path) -> None:
        """Write an .npz file for `gak.load_model`. It holds training series, and no pickle."""
        check_is_fitted(self)
        write_whole(path, model_bytes(self))

    def set_params(self, **parameters: Any) -> Self:
        """As in scikit-learn. A name such as kernel__sigma makes a changed copy of the kernel."""
        nested = {name: parameters.pop(name) for name in list(parameters) if "__" in name}
        super().set_params(**parameters)
        for name in sorted(nested, key=lambda name: name.count("__")):
            first, *path = name.split("__")
            changed = _changed(getattr(self, first, None), path, nested[name], name)
            super().set_params(**{first: changed})
        return self

    @contextmanager
    def _working(self, executor: Executor | None, progress: Progress | None) -> Iterator[None]:
        """The context of a public call: the executor, or else `n_jobs` threads."""
        executor = executor or current_executor()
        with ExitStack() as stack:
            if executor is None and self.n_jobs != -1:
                executor = stack.enter_context(ThreadPoolExecutor(effective_n_jobs(self.n_jobs)))
            with working(executor, progress), one_blas_thread():
                yield
                report(1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrations.estimator_state(self, state))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags


def _changed(owner: Any, path: list[str], value: Any, name: str) -> Any:
    """A copy of a frozen value, with the field at the end of the path replaced."""
    if not path:
        return value
    first, *rest = path
    is_instance = is_dataclass(owner) and not isinstance(owner, type)
    if not (is_instance and first in [field.name for field in fields(owner)]):
        raise ValueError(
            f"{name} cannot be set, as {owner!r} has no parameter {first}. Give a kernel that has."
        )
    return replace(owner, **{first: _changed(getattr(owner, first), rest, value, name)})


def kernel_for(kernel: Kernel | None, data: Dataset) -> Kernel:
    """The kernel, or for None, GA at the set's heuristic σ."""
    return GA(heuristic_sigma(data.series)) if kernel is None else checked_kernel(kernel)
