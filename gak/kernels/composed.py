"""Kernels made of other kernels."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from gak.kernels.base import Batch, Kernel, checked_kernel
from gak.progress import Progress, in_turn, part_of
from gak.series import as_collection, as_series, as_weights


@dataclass(frozen=True, repr=False)
class Sum(Kernel):
    """The weighted mean of normalised kernels. `weights` has a number from 0 up for each; only their ratios count."""

    kernels: Sequence[Kernel]
    _: KW_ONLY
    weights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        if not np.iterable(self.kernels) or not (
            kernels := tuple(map(checked_kernel, self.kernels))
        ):
            raise ValueError(
                f"kernels must be a list of one or more kernels, not {self.kernels!r}."
            )
        object.__setattr__(self, "kernels", kernels)
        if self.weights is not None:
            object.__setattr__(
                self, "weights", tuple(as_weights("weights", self.weights, len(kernels)).tolist())
            )

    def __repr__(self) -> str:
        return f"Sum({list(self.kernels)}{'' if self.weights is None else f', weights={list(self.weights)}'})"

    @property
    def _terms(self) -> list[tuple[Kernel, float]]:
        weights = self.weights or [1.0] * len(self.kernels)
        return [
            (kernel, weight / max(weights))
            for kernel, weight in zip(self.kernels, weights, strict=True)
            if weight
        ]

    @property
    def is_positive_definite(self) -> bool:
        return all(kernel.is_positive_definite for kernel, _ in self._terms)

    def cost(self, x: np.ndarray, y: np.ndarray) -> float:
        return sum(kernel.cost(x, y) for kernel, _ in self._terms)

    def _gram(
        self, X: Batch, Y: Batch | None, executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        gram, total = np.zeros((len(X.series), len((Y or X).series))), 0.0
        for (kernel, weight), part in in_turn(self._terms, progress):
            gram += weight * kernel._gram(X, Y, executor, part)
            total += weight  # rounded as the diagonal is, which so comes to exactly 1
        gram /= total
        return gram

    def _log(
        self, X: Batch, Y: Batch | None, executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        logs: Any = -np.inf  # summed as logarithms, since the values themselves can underflow
        for (kernel, weight), part in in_turn(self._terms, progress):
            term = kernel._log_normalised(X, Y, executor, part) / kernel._temperature
            logs = np.logaddexp(logs, term + np.log(weight))
        return logs - np.log(sum(weight for _, weight in self._terms))

    _log_normalised = _log


class BatchView:
    """A view that is quicker on many series at once."""

    def of_all(
        self, series: list[np.ndarray], executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        raise NotImplementedError

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self.of_all([as_series(x, "The series")], None, None)[0]


@dataclass(frozen=True, repr=False)
class Viewed(Kernel):
    """A kernel on a view of the series. `view` is a function from one array (length, channels) to another."""

    kernel: Kernel
    view: Callable[[np.ndarray], Any]

    def __post_init__(self) -> None:
        checked_kernel(self.kernel)
        if isinstance(self.view, type) or not callable(self.view):
            raise ValueError(
                f"view must be a function of a series, such as gak.views.Differences(), not {self.view!r}."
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
        return self.kernel.cost(
            *(as_series(self.view(series.copy()), "The view") for series in (x, y))
        )

    def _of_all(
        self, series: list[np.ndarray], executor: Executor | None, progress: Progress | None
    ) -> Any:
        if isinstance(self.view, BatchView):
            return self.view.of_all(
                series, executor, part_of(progress, 0, 0)
            )  # it can cancel, but does not count
        return [
            self.view(x.copy()) for x in series
        ]  # it gets copies, so it may change what it is given

    def _seen(
        self, X: Batch, Y: Batch | None, executor: Executor | None, progress: Progress | None
    ) -> tuple[Batch, Batch | None]:
        channels = None
        for batch in (Y, X) if Y else (X,):
            if id(self.view) not in batch.memo:
                seen = self._of_all(batch.series, executor, progress)
                batch.memo[id(self.view)] = Batch(
                    as_collection(seen, f"the view in {self}", channels=channels)
                )
            channels = batch.memo[id(self.view)].series[0].shape[1]
        return X.memo[id(self.view)], Y and Y.memo[id(self.view)]

    def _gram(
        self, X: Batch, Y: Batch | None, executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        return self.kernel._gram(*self._seen(X, Y, executor, progress), executor, progress)

    def _log(
        self, X: Batch, Y: Batch | None, executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        return self.kernel._log(*self._seen(X, Y, executor, progress), executor, progress)

    def _log_normalised(
        self, X: Batch, Y: Batch | None, executor: Executor | None, progress: Progress | None
    ) -> np.ndarray:
        return self.kernel._log_normalised(
            *self._seen(X, Y, executor, progress), executor, progress
        )
