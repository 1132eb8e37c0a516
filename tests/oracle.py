"""Slow, plain versions of the kernels. They share no code with the engine."""

import math
from decimal import Decimal, localcontext

import numba
import numpy as np

import gak


def points(series):
    """The series as a fresh array of shape (length, channels)."""
    return np.asarray(series, float).reshape(len(series), -1).copy()


@numba.njit(cache=True)
def _recurrence(x, y, kind, sigma, T, lam, laplace):
    """The last cell of the table of logarithms, which is filled a row at a time."""
    row = np.full(len(y) + 1, -np.inf)
    row[0] = -np.inf if kind == "DTAK" else 0.0
    for i in range(len(x)):
        above = row
        row = np.full(len(y) + 1, -np.inf)
        for j in range(len(y)):
            if abs(i - j) >= T:
                continue
            squared = 0.0
            for channel in range(x.shape[1]):
                squared += ((x[i, channel] - y[j, channel]) / sigma) ** 2
            log_g = -math.sqrt(squared) if laplace else -squared / 2
            diagonal, upper, left = above[j], above[j + 1], row[j]
            best = max(diagonal, upper, left)
            if kind == "DTW":
                row[j + 1] = best - squared
            elif kind == "DTAK":
                row[j + 1] = np.logaddexp(best, log_g)
            else:
                log_g += math.log1p(-abs(i - j) / T)
                log_kappa = lam * (log_g - math.log1p(-math.expm1(log_g)))
                total = math.exp(diagonal - best) + math.exp(upper - best) + math.exp(left - best)
                row[j + 1] = best + (math.log(total) + log_kappa)
    return row[-1]


def _parameters(kernel):
    kind = type(kernel).__name__
    sigma = getattr(kernel, "sigma", 1.0)
    T = float(getattr(kernel, "T", None) or math.inf)
    lam = getattr(kernel, "lam", 1.0)
    laplace = getattr(kernel, "local", "") == "laplace"
    return kind, sigma, T, lam, laplace


def log_k(kernel, x, y):
    """The recurrence in logarithms."""
    return _recurrence(points(x), points(y), *_parameters(kernel)) / kernel.temperature


def log_gram(kernel, X, Y):
    return np.array([[log_k(kernel, x, y) for y in Y] for x in X])


def paths(n, m):
    """Every alignment of n points with m, as a list of cells counted from 0."""
    if n == 0 or m == 0:
        return []
    if n == m == 1:
        return [[(0, 0)]]
    beginnings = paths(n - 1, m - 1) + paths(n - 1, m) + paths(n, m - 1)
    return [[*beginning, (n - 1, m - 1)] for beginning in beginnings]


def _forty_digits():
    return localcontext(prec=40, Emin=-(10**15))


def path_values(kernel, x, y):
    """Every path inside the band with its value, in 40 digits: a product, a cost or a sum."""
    kind, sigma, T, lam, laplace = _parameters(kernel)
    x, y = points(x), points(y)
    sigma = Decimal(sigma)

    def cell(i, j):
        squared = sum((Decimal(a) - Decimal(b)) ** 2 for a, b in zip(x[i], y[j], strict=True))
        if kind == "DTW":
            return squared
        log_g = -squared.sqrt() / sigma if laplace else -squared / (2 * sigma**2)
        g = log_g.exp() * (1 - abs(i - j) / Decimal(T))
        return g if kind == "DTAK" else (g / (2 - g)) ** Decimal(lam)

    combine = math.prod if kind == "GA" else sum
    with _forty_digits():
        cells = {(i, j): cell(i, j) for i, j in np.ndindex(len(x), len(y)) if abs(i - j) < T}
        allowed = [path for path in paths(len(x), len(y)) if all(at in cells for at in path)]
        return [(path, combine(cells[at] for at in path)) for path in allowed]


def enumerated_log_k(kernel, x, y):
    """log k by its definition, from the list of all paths."""
    values = [value for _, value in path_values(kernel, x, y)]
    if not values:
        return -math.inf
    with _forty_digits():
        if isinstance(kernel, gak.DTW):
            log = -float(min(values))
        elif isinstance(kernel, gak.GA):
            log = float(sum(values).ln())
        else:
            log = float(max(values).ln())
    return log / kernel.temperature


def error(found, expected):
    """The worst error in log k: absolute, or relative where |log k| > 1. Infinities must match."""
    found, expected = np.broadcast_arrays(np.asarray(found, float), np.asarray(expected, float))
    finite = np.isfinite(expected)
    if not np.array_equal(found[~finite], expected[~finite]):
        return math.inf
    if not np.isfinite(found[finite]).all():
        return math.inf
    gaps = np.abs(found[finite] - expected[finite])
    scales = np.maximum(1, np.abs(expected[finite]))
    return np.max(gaps / scales, initial=0)


def assert_exact(found, expected):
    assert error(found, expected) <= 1e-9
