"""Kernels made of other kernels."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from gak.checks import as_weights
from gak.context import in_turn, part
from gak.kernels.base import Batch, Kernel, checked_kernel
from gak.series import as_collection, as_series


@dataclass(frozen=True, repr=False)
class Sum(Kernel):
    """The weighted mean of normalised kernels.

    `weights` has a number from 0 up for each kernel. Only their ratios count.
    """

    kernels: Sequence[Kernel]
    _: KW_ONLY
    weights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        kernels = tuple(map(checked_kernel, self.kernels)) if np.iterable(self.kernels) else ()
        if not kernels:
            raise ValueError(
                f"kernels must be a list of one or more kernels, not {self.kernels!r}."
            )
        object.__setattr__(self, "kernels", kernels)
        if self.weights is not None:
            weights = as_weights("weights", self.weights, len(kernels))
            object.__setattr__(self, "weights", tuple(weights.tolist()))

    def __repr__(self) -> str:
        if self.weights is None:
            return f"Sum({list(self.kernels)})"
        return f"Sum({list(self.kernels)}, weights={list(self.weights)})"

    @property
    def _terms(self) -> list[tuple[Kernel, float]]:
        """The kernels that count, each with its weight as a share of the greatest."""
        weights = self.weights or [1.0] * len(self.kernels)
        terms = zip(self.kernels, weights, strict=True)
        return [(kernel, weight / max(weights)) for kernel, weight in terms if weight]

    @property
    def is_positive_definite(self) -> bool:
        return all(kernel.is_positive_definite for kernel, _ in self._terms)

    def cost(self, x: np.ndarray, y: np.ndarray) -> float:
        return sum(kernel.cost(x, y) for kernel, _ in self._terms)

    def _gram(self, X: Batch, Y: Batch | None) -> np.ndarray:
        gram = np.zeros((len(X.series), len((Y or X).series)))
        total = 0.0
        for kernel, weight in in_turn(self._terms):
            gram += weight * kernel._gram(X, Y)
            total += weight  # rounded as the diagonal is, which so comes to exactly 1
        gram /= total
        return gram

    def _log(self, X: Batch, Y: Batch | None) -> np.ndarray:
        logs: Any = -np.inf  # summed as logarithms, since the values themselves can underflow
        for kernel, weight in in_turn(self._terms):
            term = kernel._log_normalised(X, Y) / kernel._temperature
            logs = np.logaddexp(logs, term + np.log(weight))
        return logs - np.log(sum(weight for _, weight in self._terms))


class BatchView:
    """A view that is quicker on many series at once, and gives them all one shape."""

    def of_all(self, batch: Batch) -> np.ndarray:
        """The view of each series, as (series, step, feature)."""
        raise NotImplementedError

    def __call__(self, x: np.ndarray) -> np.ndarray:
        with part(0, 0):
            return self.of_all(Batch([as_series(x, "The series")]))[0]


@dataclass(frozen=True, repr=False)
class Viewed(Kernel):
    """A kernel on a view of the series: a function from one array (length, channels) to another."""

    kernel: Kernel
    view: Callable[[np.ndarray], Any]

    def __post_init__(self) -> None:
        checked_kernel(self.kernel)
        if isinstance(self.view, type) or not callable(self.view):
            raise ValueError(
                "view must be a function of a series, such as gak.views.Differences(), "
                f"not {self.view!r}."
            )

    def __repr__(self) -> str:
        return f"Viewed({self.kernel}, {getattr(self.view, '__name__', self.view)})"

    @property
    def is_positive_definite(self) -> bool:
        return self.kernel.is_positive_definite

    @property
    def _log_rounding(self) -> float:  # type: ignore[override]
        return self.kernel._log_rounding

    @property
    def _temperature(self) -> float:
        return self.kernel._temperature

    def cost(self, x: np.ndarray, y: np.ndarray) -> float:
        viewed_x = as_series(self.view(x.copy()), "The view")
        viewed_y = as_series(self.view(y.copy()), "The view")
        return self.kernel.cost(viewed_x, viewed_y)

    def _gram(self, X: Batch, Y: Batch | None) -> np.ndarray:
        return self.kernel._gram(*self._both_viewed(X, Y))

    def _log(self, X: Batch, Y: Batch | None) -> np.ndarray:
        return self.kernel._log(*self._both_viewed(X, Y))

    def _log_normalised(self, X: Batch, Y: Batch | None) -> np.ndarray:
        return self.kernel._log_normalised(*self._both_viewed(X, Y))

    def _both_viewed(self, X: Batch, Y: Batch | None) -> tuple[Batch, Batch | None]:
        if Y is None:
            return self._viewed(X), None
        viewed_y = self._viewed(Y)
        return self._viewed(X, channels=viewed_y.series[0].shape[1]), viewed_y

    def _viewed(self, batch: Batch, channels: int | None = None) -> Batch:
        return batch.remembered(id(self.view), lambda: self._of_all(batch, channels))

    def _of_all(self, batch: Batch, channels: int | None) -> Batch:
        with part(0, 0):
            if isinstance(self.view, BatchView):
                stacked = self.view.of_all(batch)
                if not np.isfinite(stacked).all():
                    raise ValueError(f"The view in {self} gives values that are not finite.")
                return Batch.of_array(stacked)
            viewed = [self.view(x.copy()) for x in batch.series]  # it may change what it is given
        return Batch(as_collection(viewed, f"the view in {self}", channels=channels))
