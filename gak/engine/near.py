"""Where points are near each other, κ is a short polynomial of the squared distance.

That needs no exponential and no division. The nearer the points, the fewer terms it needs, so a
sweep gets a ladder of polynomials, and takes the lowest rung that reaches its points.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from gak.engine.compiling import inline
from gak.engine.vector import Vector, spread

Two = tuple[Vector, Vector]

MIN_TERMS, MAX_TERMS = 4, 20  # more would take as long as the exponential
NO_RUNG = -1
_ERROR_OF_PATH, _LEAST_ERROR_OF_CELL = 5e-11, 2e-15  # relative

_NODES = 2 * MAX_TERMS
_ANGLES = np.pi * (np.arange(_NODES) + 0.5) / _NODES
_TO_CHEBYSHEV = (
    np.cos(np.outer(_ANGLES, np.arange(_NODES))) * np.r_[1, np.full(_NODES - 1, 2)] / _NODES
)
_SPANS_TO_TRY = np.geomspace(1e-6, 2, 160)


class Ladder(NamedTuple):
    """Each rung has one term more than the one before, and the last has them all."""

    reaches: np.ndarray  # [rung]: the greatest distance for which it is exact
    polynomials: np.ndarray  # [rung, power, i - j], with the main diagonal in the middle


NO_LADDER = Ladder(np.zeros(0), np.zeros((0, 0, 0)))


def _slope_series(span: float | np.ndarray, omega: float | np.ndarray) -> np.ndarray:
    """Chebyshev's series for κ's slope from 0, as -log2 g goes from 0 to `span`.

    It is the slope that is interpolated, so that κ is exact at 0.
    """
    shares = (1 + np.cos(_ANGLES)) / 2
    fall = np.expm1(-span * math.log(2) * shares)  # g - 1
    slopes = 2 * omega * fall / (2 - omega) / (2 - omega * (1 + fall)) / shares
    return np.einsum("on,nk->ok", slopes, _TO_CHEBYSHEV)


@functools.cache
def _spans(tolerance: float) -> np.ndarray:
    """For each number of terms, the greatest -log2 g that they serve. It is least where ω is 1."""
    tried = _SPANS_TO_TRY[:, None]
    least_kappa = 1 / (2 ** (1 + tried) - 1)
    sizes = np.abs(_slope_series(tried, 1.0))
    tails = sizes[:, :-1] + sizes[:, 1:]  # the terms fall so fast that two stand for all the rest
    needed = 2 + ((tails > tolerance * least_kappa) * np.arange(_NODES - 1)).max(axis=1)
    return (tried * (needed[:, None] <= np.arange(MAX_TERMS + 1))).max(axis=0)


@functools.cache
def _in_powers(degree: int) -> np.ndarray:
    """Chebyshev's polynomial, moved to [0, 1]."""
    powers = Chebyshev.basis(degree, [0, 1]).convert(kind=Polynomial).coef
    return np.pad(powers, (0, MAX_TERMS - degree))


@functools.lru_cache(64)
def _fitted(terms: int, span: float, T: int | None, band: int) -> np.ndarray:
    """κ in powers of -log2 g, as [|i - j|, power]."""
    omega = 1 - np.arange(band + 1)[:, None] / float(T or 1)
    basis = [_in_powers(degree)[: terms - 1] for degree in range(terms - 1)]
    slope = np.einsum("ok,kp->op", _slope_series(span, omega)[:, : terms - 1], basis)
    return np.hstack([omega / (2 - omega), slope]) / span ** np.arange(terms)


def ladder(rate: float, least: float, most: float, T: int | None, longest: int) -> Ladder:
    """κ at λ = 1, for a sweep that will ask for reaches from `least` to `most`.

    The ladder ends short of `most`, or has no rung at all, if MAX_TERMS are too few.
    """
    length = 2 ** (math.ceil(4 * math.log2(longest)) / 4)  # rounded up, so that blocks share a fit
    spans = _spans(max(_ERROR_OF_PATH / length, _LEAST_ERROR_OF_CELL))
    reaches = np.sqrt(spans / rate)
    first, last = np.searchsorted(reaches, [least, most]).clip(MIN_TERMS).tolist()
    if first > MAX_TERMS:
        return NO_LADDER
    last = min(last, MAX_TERMS)
    band = min(T or 1, math.ceil(length))
    # Cells go in twos, so one may overhang the band. There ω is 0, and so is κ.
    offsets = np.abs(np.arange(-band, band + 1)) if T else [0]
    polynomials = np.zeros((last + 1 - first, last, len(offsets)))
    for rung, terms in enumerate(range(first, last + 1)):
        polynomials[rung, :terms] = _fitted(terms, spans[terms], T, band)[offsets].T
    return Ladder(reaches[first : last + 1], polynomials * rate ** np.arange(last)[:, None])


@inline
def rung_for(ladder: Ladder, reach: float) -> int:
    for rung in range(len(ladder.reaches)):
        if reach <= ladder.reaches[rung]:
            return rung
    return NO_RUNG


@inline
def two_kappas(ladder: Ladder, rung: int, offset: int, squared: Two) -> Two:
    """At these squared distances, for the cell with i - j = `offset` and the next in its column.

    They go in step, as each of Horner's steps has to wait for the one before.
    """
    polynomials = ladder.polynomials
    rungs, powers, offsets = polynomials.shape
    degree = powers - rungs + rung
    at = (rung * powers + degree) * offsets
    if offsets == 1:  # no band, so half the loads will do
        a = b = spread(polynomials, at)
        for _ in range(degree):
            at -= 1
            term = spread(polynomials, at)
            a, b = a * squared[0] + term, b * squared[1] + term
        return a, b
    at += offsets // 2 + offset
    a, b = spread(polynomials, at), spread(polynomials, at + 1)
    for _ in range(degree):
        at -= offsets
        a = a * squared[0] + spread(polynomials, at)
        b = b * squared[1] + spread(polynomials, at + 1)
    return a, b


@inline
def kappa_at(ladder: Ladder, squared: Vector) -> Vector:
    """By a ladder of one rung, with no band."""
    return two_kappas(ladder, 0, 0, (squared, squared))[0]
