"""What a kernel is."""

from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from gak.channels import names_in_frames
from gak.context import Progress, working
from gak.engine.tasks import run_tasks
from gak.memory import check_memory
from gak.series import as_collection, given_collection, in_order

_ROWS_IN_TASK = 32

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Batch:
    """Checked series, and what kernels have worked out about them: views, and each k(x, x).

    stacked: the same series as one array (series, length, channels), if they came as one.
    """

    series: list[np.ndarray]
    memo: dict[Hashable, Any] = field(default_factory=dict)
    stacked: np.ndarray | None = None

    @classmethod
    def of_array(cls, stacked: np.ndarray) -> "Batch":
        return cls(list(stacked), stacked=stacked)

    def remembered(self, key: Hashable, work: Callable[[], Value]) -> Value:
        if key not in self.memo:
            self.memo[key] = work()
        return self.memo[key]


class Kernel:
    """A similarity of series. For your own, write a frozen dataclass on this, with `pairwise`."""

    _log_rounding = 1e-11  # a |log k̃| below this is a pair of copies, and what is left is rounding

    def pairwise(self, X: list[np.ndarray], Y: list[np.ndarray]) -> np.ndarray:
        """k(x, y) before normalising, as (len(X), len(Y)).

        X, Y: lists of float64 arrays (length, channels).
        """
        raise NotImplementedError(f"{type(self).__name__} has no method pairwise(X, Y).")

    @property
    def is_positive_definite(self) -> bool:
        """Whether theory guarantees it. If not, learners look for negative eigenvalues."""
        return False

    @property
    def _temperature(self) -> float:
        return 1.0

    def cost(self, x: np.ndarray, y: np.ndarray) -> float:
        """Roughly the nanoseconds that one pair like x and y takes, each (length, channels)."""
        return float(len(x) * y.size)

    def __call__(
        self,
        X: Any,
        Y: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> np.ndarray:
        """The normalised Gram matrix k(x,y) / √(k(x,x)·k(y,y)), of shape (len(X), len(Y)).

        X, Y: lists of series, or arrays (series, length[, channels]). Without Y, it is X again.
        executor: any concurrent.futures executor; the default is a thread for each usable core.
        progress: is called with the fraction done, and cancels by raising.
        """
        with working(executor, progress):
            return self._gram(*_batches(X, Y))

    def log(
        self,
        X: Any,
        Y: Any = None,
        *,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> np.ndarray:
        """log k, for the same arguments.

        GA, DTW and DTAK give it before normalising, over the temperature.
        """
        with working(executor, progress):
            return self._log(*_batches(X, Y))

    def _gram(self, X: Batch, Y: Batch | None) -> np.ndarray:
        Y = Y or X
        gram = np.empty((len(X.series), len(Y.series)))
        strips = [slice(top, top + _ROWS_IN_TASK) for top in range(0, len(gram), _ROWS_IN_TASK)]
        tasks = ((rows, self._checked_pairwise, (X.series[rows], Y.series)) for rows in strips)
        run_tasks(tasks, len(strips), gram.__setitem__)
        gram /= self._norms(X)[:, None]
        gram /= self._norms(Y)
        return gram

    def _log(self, X: Batch, Y: Batch | None) -> np.ndarray:
        gram = self._gram(X, Y)
        if gram.min() < 0:
            raise ValueError(f"{self} has negative values, which have no logarithm.")
        with np.errstate(divide="ignore"):
            return np.log(gram, out=gram)

    def _log_normalised(self, X: Batch, Y: Batch | None) -> np.ndarray:
        """log k̃ at temperature 1. It differs from `_log` only if the kernel has a temperature."""
        return self._log(X, Y)

    def _checked_pairwise(self, X: list[np.ndarray], Y: list[np.ndarray]) -> np.ndarray:
        values = np.asarray(self.pairwise(X, Y), dtype=float)
        if values.shape != (len(X), len(Y)) or not np.isfinite(values).all():
            method = f"{type(self).__name__}.pairwise"
            raise ValueError(f"{method} must return finite values of shape (len(X), len(Y)).")
        return values

    def _norms(self, X: Batch) -> np.ndarray:
        if id(self) not in X.memo:  # not by value, as a user's kernel may not hash
            squares = np.array([self._checked_pairwise([x], [x]).item() for x in X.series])
            if squares.min() <= 0:
                raise ValueError(
                    f"{self} cannot be normalised, as k(x, x) is {squares.min():g} for a series."
                )
            X.memo[id(self)] = np.sqrt(squares)
        return X.memo[id(self)]


def checked_kernel(kernel: object) -> Kernel:
    if not isinstance(kernel, Kernel):
        raise ValueError(f"kernel must be a gak.Kernel, such as gak.GA(1.0), not {kernel!r}.")
    return kernel


def check_gram_fits(rows: int, columns: int) -> None:
    work = f"A Gram matrix of {rows:,} by {columns:,} series"
    check_memory(rows * columns, work, "Compute some of its rows at a time, or take a sample.")


def _batches(X: Any, Y: Any) -> tuple[Batch, Batch | None]:
    rows = given_collection(X)
    if Y is None:
        check_gram_fits(len(rows), len(rows))
        return Batch(rows), None
    columns = given_collection(Y, "Y", channels=rows[0].shape[1])
    check_gram_fits(len(rows), len(columns))
    found = names_in_frames(Y)
    wanted = names_in_frames(X)
    return Batch(rows), Batch([in_order(y, found, wanted, "Y") for y in columns])


def log_normalised(kernel: Kernel, X: Any, Y: Any = None) -> np.ndarray:
    """log k̃ at temperature 1, as (len(X), len(Y)). From it, `temper` gives any temperature's."""
    others = None if Y is None else Batch(as_collection(Y))
    return kernel._log_normalised(Batch(as_collection(X)), others)
