"""Where all points are near each other, κ is a short polynomial of the distance.

That needs no exponential and no division.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from gak.engine.vector import Vector, inline, splat

SIZES = 8, 10, 12, 14, 16, 20  # numbers of terms. More would take as long as the exponential.
MAX_TERMS = SIZES[-1]
_ERROR_OF_PATH, _LEAST_ERROR_OF_CELL = 5e-11, 2e-15  # relative

_NODES = 2 * MAX_TERMS
_ANGLES = np.pi * (np.arange(_NODES) + 0.5) / _NODES
_TO_CHEBYSHEV = (
    np.cos(np.outer(_ANGLES, np.arange(_NODES))) * np.r_[1, np.full(_NODES - 1, 2)] / _NODES
)
_NOT_NEAR = np.zeros((1, 0))


@functools.cache
def _in_powers(degree: int) -> np.ndarray:
    """Chebyshev's polynomial, moved to [0, 1]."""
    return np.pad(
        Chebyshev.basis(degree, [0, 1]).convert(kind=Polynomial).coef, (0, MAX_TERMS - degree)
    )


@functools.lru_cache(32)
def _fitted(span: float, T: int | None, band: int, tolerance: float) -> np.ndarray:
    """In powers of -log2 g, from 0 to `span`.

    What is interpolated is the slope from 0, so κ is exact at 0.
    """
    omega = 1 - np.abs(np.arange(1 - band, band))[:, None] / float(T or 1)
    shares = (1 + np.cos(_ANGLES)) / 2
    fall = np.expm1(-span * math.log(2) * shares)  # g - 1
    divisor = 2 - omega * (1 + fall)
    series = np.einsum(
        "on,nk->ok", 2 * omega * fall / (2 - omega) / divisor / shares, _TO_CHEBYSHEV
    )
    least = (omega * (1 + fall) / divisor).min(axis=1, keepdims=True)
    degree = np.flatnonzero((np.abs(series) > tolerance * least).any(axis=0)).max(initial=0) + 1
    if degree >= MAX_TERMS:
        return _NOT_NEAR
    degree = next(size for size in SIZES if size > degree) - 1
    slope = np.einsum(
        "ok,kp->op", series[:, :degree], [_in_powers(k)[:degree] for k in range(degree)]
    )
    powers = np.hstack([omega / (2 - omega), slope])
    return powers / span ** np.arange(powers.shape[1])


def kappa_polynomials(rate: float, furthest: float, T: int | None, longest: int) -> np.ndarray:
    """κ at λ = 1 for distances up to `furthest`, as [i - j, power].

    The main diagonal is in the middle. With no band, one row serves all cells. It has no terms if
    MAX_TERMS are too few.
    """
    if not rate * furthest <= 2:
        return _NOT_NEAR
    # Both are rounded up, so that blocks share a fit.
    span, length = (
        2 ** (math.ceil(4 * math.log2(max(size, 1e-9))) / 4) for size in (rate * furthest, longest)
    )
    tolerance = max(_ERROR_OF_PATH / length, _LEAST_ERROR_OF_CELL)
    powers = _fitted(span, T, min(T or 1, math.ceil(length)), tolerance)
    return powers * rate ** np.arange(powers.shape[1])


@inline
def kappa_at(polynomials: np.ndarray, row: int, terms: int, squared: Vector) -> Vector:
    """Horner's rule in two chains, of even and of odd powers, so that neither waits as long."""
    c, fourth = polynomials[np.uintp(row)], squared * squared
    even, odd = splat(c[terms - 2]), splat(c[terms - 1])
    for pair in range(terms // 2 - 2, -1, -1):
        even, odd = even * fourth + c[np.uintp(2 * pair)], odd * fourth + c[np.uintp(2 * pair + 1)]
    return odd * squared + even


def unrolled(fill: Callable[..., None], sizes: tuple[int, ...] = SIZES) -> Callable[..., None]:
    """`fill(terms, *arguments)` with a copy for each size.

    In each, `terms` is a constant, so its loop is unrolled.
    """
    if not sizes:
        return inline(lambda terms, *arguments: None)
    size, larger = sizes[0], unrolled(fill, sizes[1:])

    @inline
    def choose(terms: int, *arguments: Any) -> None:
        if terms == size:
            fill(size, *arguments)
        else:
            larger(terms, *arguments)

    return choose
