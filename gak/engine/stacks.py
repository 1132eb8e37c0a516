"""Gram matrices of series of one shape, which are laid out once for many calls.

A model compares each new series with the same references, and laying those out would take longer
than the comparison.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gak.engine.block import FEWEST_IN_LANES, Spec, interleaved, log_scaled_block
from gak.engine.gram import block_shape
from gak.engine.pairs import log_diagonal
from gak.engine.tasks import Task, run_tasks
from gak.engine.vector import LANES


@dataclass(frozen=True, eq=False)
class Stack:
    """`series` is (series, length, channels)."""

    spec: Spec
    series: np.ndarray

    @cached_property
    def scaled(self) -> np.ndarray:
        return self.spec.scaled(list(self.series)).reshape(self.series.shape)

    @cached_property
    def lanes(self) -> np.ndarray:
        return interleaved(self.scaled)

    @cached_property
    def squares(self) -> np.ndarray:
        """‖x‖² of each series."""
        return np.einsum("slc,slc->s", self.series, self.series)

    @cached_property
    def log_norms(self) -> np.ndarray:
        """log √k(x, x) of each series."""
        if self.are_gaussian_points:
            return np.zeros(len(self.series))
        return log_diagonal(self.spec, list(self.series)) / 2

    @property
    def are_gaussian_points(self) -> bool:
        """Whether there is nothing to align, so that k is a function of the squared distance."""
        return self.spec.kind == "ga" and not self.spec.laplace and self.series.shape[1] == 1


def log_gram_of_stacks(X: Stack, Y: Stack | None) -> np.ndarray:
    """log k, as `log_gram` gives it. The series of X and Y have one shape."""
    if Y is not None and len(X.series) > len(Y.series):  # the larger side fills the lanes
        return log_gram_of_stacks(Y, X).T
    is_symmetric = Y is None
    Y = Y or X
    spec = X.spec
    _, length, channels = X.series.shape
    by_products = X.are_gaussian_points and spec.allows_products(_reach(X, Y), channels, 1)
    height, width = block_shape(spec, length, length, channels)
    width *= max(1, height // len(X.series) // 8)  # a few rows would make too little work

    def task(top: int, left: int) -> Task:
        rows = slice(top, top + height)
        columns = slice(left, left + width)
        if by_products:
            points = X.series[rows, 0], Y.series[columns, 0]
            return (rows, columns), _of_points, (spec, *points, X.squares[rows], Y.squares[columns])
        reach = top - left if is_symmetric else width
        is_for_few = spec.laplace and len(X.series) < FEWEST_IN_LANES <= len(Y.series)
        lanes = Y.lanes[left // LANES : (left + width) // LANES] if is_for_few else None
        return (rows, columns), _of_series, (spec, X.scaled[rows], Y.scaled[columns], reach, lanes)

    logs = np.zeros((len(X.series), len(Y.series)))
    tasks = [
        task(top, left)
        for left in range(0, len(Y.series), width)
        for top in range(left if is_symmetric else 0, len(X.series), height)
    ]
    run_tasks(tasks, len(tasks), logs.__setitem__)
    if not is_symmetric:
        return logs
    if by_products:
        np.fill_diagonal(logs, 0)
    return np.where(np.tri(len(logs), dtype=bool), logs, logs.T)


def _reach(X: Stack, Y: Stack) -> float:
    return float(X.squares.max() ** 0.5 + Y.squares.max() ** 0.5) / X.spec.unit


def _of_series(
    spec: Spec, xs: np.ndarray, ys: np.ndarray, reach: int, lanes: np.ndarray | None
) -> np.ndarray:
    _, length, channels = xs.shape
    wanted = np.arange(len(ys)) <= np.arange(len(xs))[:, None] + reach
    lengths = np.full(len(xs), length), np.full(len(ys), length)
    points = xs.reshape(-1, channels), ys.reshape(-1, channels)
    return log_scaled_block(spec, *points, *lengths, wanted, lanes)


def _of_points(
    spec: Spec, xs: np.ndarray, ys: np.ndarray, x_squares: np.ndarray, y_squares: np.ndarray
) -> np.ndarray:
    """λ log κ, where κ = g / (2 - g)."""
    squared = x_squares[:, None] + y_squares - 2 * (xs @ ys.T)
    log_g = squared.clip(0) / spec.sigma / (-2 * spec.sigma)
    return spec.lam * (log_g - np.log1p(-np.expm1(log_g)))
