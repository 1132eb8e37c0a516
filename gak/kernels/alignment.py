"""The paper's kernels, which the engine computes."""

import math
from concurrent.futures import Executor
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np

from gak.checks import as_float, brief, is_number
from gak.context import Progress, part, working
from gak.engine.block import Spec
from gak.engine.gram import log_gram, pair_cost
from gak.engine.pairs import gradients_of_pairs, log_diagonal
from gak.engine.stacks import Stack, log_gram_of_stacks
from gak.errors import ParameterError
from gak.kernels.base import Batch, Kernel
from gak.series import as_series, given_collection

_CHUNK = 2**16  # entries normalised at a time, so that no second matrix is needed


def _positive(name: str, value: Any, most: float = 1e300) -> float:
    if not (is_number(value) and value > 0):
        raise ValueError(
            f"{name} must be a number above 0 and at most {most:g}, not {brief(value)}."
        )
    if not 1e-300 <= as_float(value) <= most:
        raise ValueError(f"{name} must be from 1e-300 to {most:g}, not {brief(value)}.")
    return float(value)


def _band(name: str, value: Any) -> int | None:
    if value is None:
        return None
    if not (is_number(value) and 1 <= as_float(value) < 1e300 and value == int(value)):
        raise ValueError(
            f"{name} must be a whole number from 1 to 1e300, or None for no band, "
            f"not {brief(value)}."
        )
    return int(value)


def _local(name: str, value: Any) -> str:
    if value not in ("gaussian", "laplace"):
        raise ValueError(f'{name} must be "gaussian" or "laplace", not {value!r}.')
    return str(value)


def _parameter(check: Any, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"check": check})


@dataclass(frozen=True, repr=False)
class AlignmentKernel(Kernel):
    """One of the engine's recurrences, normalised, and raised to the power 1/temperature."""

    _: KW_ONLY
    temperature: float = _parameter(_positive, 1.0)

    def __post_init__(self) -> None:
        for parameter in fields(self):
            check = parameter.metadata["check"]
            value = check(parameter.name, getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)

    def __repr__(self) -> str:
        arguments = []
        temperature_last = sorted(fields(self), key=lambda each: each.name == "temperature")
        for parameter in temperature_last:
            value = getattr(self, parameter.name)
            if parameter.default is MISSING:
                arguments.append(repr(value))
            elif value != parameter.default:
                arguments.append(f"{parameter.name}={value!r}")
        return f"{type(self).__name__}({', '.join(arguments)})"

    @property
    def _spec(self) -> Spec:
        raise NotImplementedError

    @property
    def _temperature(self) -> float:
        return self.temperature

    def cost(self, x: np.ndarray, y: np.ndarray) -> float:
        return pair_cost(len(x), len(y), x.size // len(x), self._spec.T)

    def _gram(self, X: Batch, Y: Batch | None) -> np.ndarray:
        logs = self._log_normalised(X, Y)
        return temper(logs, self.temperature, out=logs)

    def _log(self, X: Batch, Y: Batch | None) -> np.ndarray:
        logs = log_gram(self._spec, X.series, Y.series if Y else None)
        logs /= self.temperature
        return logs

    def _log_normalised(self, X: Batch, Y: Batch | None) -> np.ndarray:
        spec = self._spec
        if X.stacked is not None and (Y is None or Y.stacked is not None):
            return _of_stacks(_stack(spec, X), _stack(spec, Y) if Y else None)
        if Y is None:
            return _normalised_by_diagonal(log_gram(spec, X.series, None))

        unmeasured = [batch for batch in (X, Y) if spec not in batch.memo]
        pairs = len(X.series) * len(Y.series)
        share = pairs / (pairs + sum(len(batch.series) for batch in unmeasured))
        with part(0, share):
            logs = log_gram(spec, X.series, Y.series)
        if unmeasured:
            with part(share, 1):
                _memorise_log_norms(spec, unmeasured)
        return _normalised(logs, X.memo[spec], Y.memo[spec])


def _stack(spec: Spec, batch: Batch) -> Stack:
    return batch.remembered((Stack, spec), lambda: Stack(spec, np.asarray(batch.stacked)))


def _of_stacks(X: Stack, Y: Stack | None) -> np.ndarray:
    logs = log_gram_of_stacks(X, Y)
    if Y is None:
        return _normalised_by_diagonal(logs)
    with part(1, 1):
        return _normalised(logs, X.log_norms, Y.log_norms)


def _memorise_log_norms(spec: Spec, batches: list[Batch]) -> None:
    """Find log √k(x, x) for all series in one call, as for a single pair a call takes longest."""
    log_norms = log_diagonal(spec, [x for batch in batches for x in batch.series]) / 2
    start = 0
    for batch in batches:
        batch.memo[spec] = log_norms[start : start + len(batch.series)]
        start += len(batch.series)


def _normalised_by_diagonal(logs: np.ndarray) -> np.ndarray:
    log_norms = logs.diagonal() / 2
    return _normalised(logs, log_norms, log_norms)


def _normalised(logs: np.ndarray, of_rows: np.ndarray, of_columns: np.ndarray) -> np.ndarray:
    """Subtract, in place, the log norms (row,) and (column,) from `logs` (row, column)."""
    height = math.ceil(_CHUNK / logs.shape[1])
    for top in range(0, len(logs), height):
        rows = slice(top, top + height)
        logs[rows] -= of_rows[rows, None] + of_columns
    return logs


@dataclass(frozen=True, repr=False)
class GA(AlignmentKernel):
    """The global alignment kernel, a sum over all alignments. With a band T it is TGA.

    `lam` is the power λ of the local kernel, which is "gaussian" or "laplace". The kernel is raised
    to the power 1/temperature. It is guaranteed positive definite only if both of those are 1.
    """

    sigma: float = _parameter(_positive)
    _: KW_ONLY
    T: int | None = _parameter(_band, None)
    lam: float = _parameter(partial(_positive, most=1e6), 1.0)
    local: str = _parameter(_local, "gaussian")

    @property
    def _spec(self) -> Spec:
        return Spec("ga", self.sigma, self.T, self.lam, self.local == "laplace")

    @property
    def is_positive_definite(self) -> bool:
        return self.lam == self.temperature == 1

    def gradient(
        self, x: Any, Y: Any, *, executor: Executor | None = None, progress: Progress | None = None
    ) -> np.ndarray:
        """The derivative of `log([x], Y)` by each value of x, as (len(Y), length, channels).

        It is 0 where the band allows no alignment. Laplace's corner, where two points are equal,
        counts as flat.
        """
        x = as_series(x, "x")
        Y = given_collection(Y, "Y", channels=x.shape[1])
        with working(executor, progress):
            gradients = gradients_of_pairs(self._spec, [x] * len(Y), Y).by_x
        return gradients / self.temperature


@dataclass(frozen=True, repr=False)
class DTW(AlignmentKernel):
    """exp(-DTW / temperature), where DTW sums squared distances. With a band T it is SC.

    It is not positive definite.
    """

    _: KW_ONLY
    T: int | None = _parameter(_band, None)
    # Copies are exactly 0 apart, and real distances can be as small as the units.
    _log_rounding = 0.0

    @property
    def _spec(self) -> Spec:
        return Spec("dtw", T=self.T)


@dataclass(frozen=True, repr=False)
class DTAK(AlignmentKernel):
    """The greatest sum of Gaussian similarities along a path, to the power 1/temperature.

    It is not positive definite.
    """

    sigma: float = _parameter(_positive)

    @property
    def _spec(self) -> Spec:
        return Spec("dtak", self.sigma)


def temper(logs: np.ndarray, temperature: float, out: np.ndarray | None = None) -> np.ndarray:
    """The Gram matrix at a temperature, from `log_normalised`."""
    if logs.max() > 700 * temperature:  # normalised DTAK, or GA with λ ≠ 1, can exceed 1
        message = f"temperature={temperature:g} is so low that the kernel overflows. Raise it."
        raise ParameterError(message, "temperature")
    with np.errstate(over="ignore", under="ignore"):
        return np.exp(np.divide(logs, temperature, out=out), out=out)
