"""The paper's kernels as frozen values: their parameters, checks and normalising."""

import math
from concurrent.futures import Executor
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from numbers import Real
from typing import Any

import numpy as np

from gak.engine.block import Spec
from gak.engine.gram import log_diagonal, log_gram
from gak.engine.tasks import Progress, part_of
from gak.series import as_collection

_LARGEST = {"sigma": 1e300, "lam": 1e6, "temperature": 1e300}
_SMALLEST = 1e-300
_CHUNK = 2**16  # entries normalised at a time, so that no second matrix is needed


def _checked(name: str, value: Any) -> Any:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if name == "local":
        if value not in ("gaussian", "laplace"):
            raise ValueError(f'local must be "gaussian" or "laplace", not {value!r}.')
        return str(value)
    if name == "T":
        if value is not None and not (is_number and 1 <= value < 1e300 and value == int(value)):
            raise ValueError(f"T must be a whole number from 1 up, or None for no band, not {value!r}.")
        return value and int(value)
    if not (is_number and _SMALLEST <= float(value) <= _LARGEST[name]):
        raise ValueError(f"{name} must be a number above 0 and at most {_LARGEST[name]:g}, not {value!r}.")
    return float(value)


@dataclass(frozen=True, repr=False)
class Kernel:
    """What the kernels share. X and Y are lists of series, or arrays (series, length[, channels]).

    `executor` is any concurrent.futures executor; the default is a thread for each usable core.
    `progress` is called with the fraction done, and cancels by raising.
    """

    _: KW_ONLY
    temperature: float = 1.0

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _checked(field.name, getattr(self, field.name)))

    def __repr__(self) -> str:
        shown = [
            ("" if field.default is MISSING else f"{field.name}=") + repr(getattr(self, field.name))
            for field in sorted(fields(self), key=lambda field: field.name == "temperature")
            if getattr(self, field.name) != field.default
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    @property
    def _spec(self) -> Spec:
        raise NotImplementedError

    @property
    def _is_positive_definite(self) -> bool:
        """Whether theory guarantees it."""
        return False

    def __call__(
        self, X: Any, Y: Any = None, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """The normalised Gram matrix k(x,y) / √(k(x,x)·k(y,y)), of shape (len(X), len(Y))."""
        logs = log_normalised(self, X, Y, executor=executor, progress=progress)
        return temper(logs, self.temperature, out=logs)

    def log(
        self, X: Any, Y: Any = None, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """log k before normalising, over the temperature. It is -inf where no alignment is allowed."""
        logs = log_gram(self._spec, *_collections(X, Y), executor, progress)
        logs /= self.temperature
        return logs


@dataclass(frozen=True, repr=False)
class GA(Kernel):
    """The global alignment kernel, a sum over all alignments. With a band T it is the triangular one, TGA.

    `lam` is the power λ of the local kernel, which is "gaussian" or "laplace". The kernel is raised to the
    power 1/temperature. It is guaranteed positive definite only when both lam and temperature are 1.
    """

    sigma: float
    _: KW_ONLY
    T: int | None = None
    lam: float = 1.0
    local: str = "gaussian"

    @property
    def _spec(self) -> Spec:
        return Spec("ga", self.sigma, self.T, self.lam, self.local == "laplace")

    @property
    def _is_positive_definite(self) -> bool:
        return self.lam == self.temperature == 1


@dataclass(frozen=True, repr=False)
class DTW(Kernel):
    """exp(-DTW / temperature), where DTW sums squared distances. With a band T it is SC. It is not p.d."""

    _: KW_ONLY
    T: int | None = None

    @property
    def _spec(self) -> Spec:
        return Spec("dtw", T=self.T)


@dataclass(frozen=True, repr=False)
class DTAK(Kernel):
    """The greatest sum of Gaussian similarities along a path, to the power 1/temperature. It is not p.d."""

    sigma: float

    @property
    def _spec(self) -> Spec:
        return Spec("dtak", self.sigma)


def checked_kernel(kernel: object) -> Kernel:
    if not isinstance(kernel, Kernel):
        raise ValueError(f"kernel must be a gak.GA, gak.DTW or gak.DTAK, not {kernel!r}.")
    return kernel


def _collections(X: Any, Y: Any) -> tuple[list[np.ndarray], list[np.ndarray] | None]:
    X = as_collection(X)
    return X, None if Y is None else as_collection(Y, "Y", channels=X[0].shape[1])


def log_normalised(
    kernel: Kernel, X: Any, Y: Any = None, *, executor: Executor | None = None, progress: Progress | None = None
) -> np.ndarray:
    """The logarithm of the normalised Gram matrix at temperature 1. `temper` gives any other from it."""
    X, Y = _collections(X, Y)
    if Y is None:
        logs = log_gram(kernel._spec, X, None, executor, progress)
        x_halves = y_halves = logs.diagonal() / 2
    else:
        share = len(X) * len(Y) / (len(X) * len(Y) + len(X) + len(Y))
        logs = log_gram(kernel._spec, X, Y, executor, part_of(progress, 0, share))
        halves = log_diagonal(kernel._spec, X + Y, executor, part_of(progress, share, 1)) / 2
        x_halves, y_halves = halves[: len(X)], halves[len(X) :]
    rows = math.ceil(_CHUNK / logs.shape[1])
    for top in range(0, len(logs), rows):
        logs[top : top + rows] -= x_halves[top : top + rows, None] + y_halves
    return logs


def temper(logs: np.ndarray, temperature: float, out: np.ndarray | None = None) -> np.ndarray:
    """The Gram matrix at a temperature, from `log_normalised`."""
    if logs.max() > 700 * temperature:  # normalised DTAK, or GA with λ ≠ 1, can exceed 1
        raise ValueError(f"temperature={temperature:g} is so low that the kernel overflows. Raise it.")
    with np.errstate(over="ignore", under="ignore"):
        return np.exp(np.divide(logs, temperature, out=out), out=out)
