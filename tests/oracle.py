"""Slow, plain versions of the kernels. They share no code with the engine."""

import math
from decimal import Decimal, localcontext

import numba
import numpy as np

import gak


def points(series):
    return np.asarray(series, float).reshape(len(series), -1).copy()


@numba.njit(cache=True)
def _recurrence(x, y, kind, sigma, T, lam, laplace):
    row = np.full(len(y) + 1, -np.inf)
    row[0] = -np.inf if kind == "DTAK" else 0.0
    for i in range(len(x)):
        above, row = row, np.full(len(y) + 1, -np.inf)
        for j in range(len(y)):
            if abs(i - j) >= T:
                continue
            squared = 0.0
            for c in range(x.shape[1]):
                squared += ((x[i, c] - y[j, c]) / sigma) ** 2
            log_g = -math.sqrt(squared) if laplace else -squared / 2
            best = max(above[j], above[j + 1], row[j])
            if kind == "DTW":
                row[j + 1] = best - squared
            elif kind == "DTAK":
                row[j + 1] = np.logaddexp(best, log_g)
            else:
                log_g += math.log1p(-abs(i - j) / T)
                total = (
                    math.exp(above[j] - best)
                    + math.exp(above[j + 1] - best)
                    + math.exp(row[j] - best)
                )
                row[j + 1] = best + (
                    math.log(total) + lam * (log_g - math.log1p(-math.expm1(log_g)))
                )
    return row[-1]


def _parameters(kernel):
    return (
        type(kernel).__name__,
        getattr(kernel, "sigma", 1.0),
        float(getattr(kernel, "T", None) or math.inf),
        getattr(kernel, "lam", 1.0),
        getattr(kernel, "local", "") == "laplace",
    )


def log_k(kernel, x, y):
    """The recurrence in logarithms."""
    return _recurrence(points(x), points(y), *_parameters(kernel)) / kernel.temperature


def log_gram(kernel, X, Y):
    return np.array([[log_k(kernel, x, y) for y in Y] for x in X])


def paths(n, m):
    if n == 0 or m == 0:
        return []
    if n == m == 1:
        return [[(0, 0)]]
    return [
        [*path, (n - 1, m - 1)] for path in paths(n - 1, m - 1) + paths(n - 1, m) + paths(n, m - 1)
    ]


def path_values(kernel, x, y):
    """Every path inside the band with its value, in 40 digits: a product, a cost or a sum."""
    kind, sigma, T, lam, laplace = _parameters(kernel)
    x, y, sigma = points(x), points(y), Decimal(sigma)

    def cell(i, j):
        squared = sum((Decimal(a) - Decimal(b)) ** 2 for a, b in zip(x[i], y[j], strict=True))
        if kind == "DTW":
            return squared
        g = (-squared.sqrt() / sigma if laplace else -squared / (2 * sigma**2)).exp()
        g *= 1 - abs(i - j) / Decimal(T)
        return g if kind == "DTAK" else (g / (2 - g)) ** Decimal(lam)

    with localcontext(prec=40, Emin=-(10**15)):
        cells = {(i, j): cell(i, j) for i in range(len(x)) for j in range(len(y)) if abs(i - j) < T}
        allowed = [path for path in paths(len(x), len(y)) if all(at in cells for at in path)]
        return [
            (path, (math.prod if kind == "GA" else sum)(cells[at] for at in path))
            for path in allowed
        ]


def enumerated_log_k(kernel, x, y):
    values = [value for _, value in path_values(kernel, x, y)]
    if not values:
        return -math.inf
    with localcontext(prec=40, Emin=-(10**15)):
        if isinstance(kernel, gak.DTW):
            return -float(min(values)) / kernel.temperature
        return float((sum if isinstance(kernel, gak.GA) else max)(values).ln()) / kernel.temperature


def error(found, expected):
    """The worst error in log k: absolute, or relative where |log k| > 1. Infinities must match."""
    found, expected = np.broadcast_arrays(np.asarray(found, float), np.asarray(expected, float))
    finite = np.isfinite(expected)
    if (
        not np.array_equal(found[~finite], expected[~finite])
        or not np.isfinite(found[finite]).all()
    ):
        return math.inf
    return np.max(
        np.abs(found[finite] - expected[finite]) / np.maximum(1, np.abs(expected[finite])),
        initial=0,
    )


def assert_exact(found, expected):
    assert error(found, expected) <= 1e-9
