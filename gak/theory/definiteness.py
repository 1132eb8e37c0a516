"""The counter-examples that show why the kernel is built as it is (§3.2, §4.2)."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from gak.checks import check_whole
from gak.kernels import DTW
from gak.theory.counting import Path, all_paths
from gak.theory.spectra import spectrum

SEARCHED_SETS = 2000


def _dtw_distances(series: list[np.ndarray]) -> np.ndarray:
    """d = √DTW for each pair, (n, n). Any squared distance would break the triangle inequality."""
    return np.sqrt(np.abs(DTW().log(series)))


def triangle_sides(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """d(x, y), d(y, z) and d(x, z) for d = √DTW. Each series is (length, channels)."""
    d = _dtw_distances([x, y, z])
    return np.array([d[0, 1], d[1, 2], d[0, 2]])


def broken_triangle(series: list[np.ndarray]) -> list[int] | None:
    """The positions x, y, z where d(x, z) most exceeds d(x, y) + d(y, z); None if it never does."""
    d = _dtw_distances(series)
    excess = d[:, None, :] - d[:, :, None] - d[None, :, :]  # indexed [x, y, z]
    x, y, z = map(int, np.unravel_index(excess.argmax(), excess.shape))
    is_broken = d[x, z] > (d[x, y] + d[y, z]) * (1 + 1e-9)
    return [x, y, z] if is_broken else None


class Composition(NamedTuple):
    """Two alignments that share the series y, and the path that they make together."""

    first: Path  # of x with y
    second: Path  # of y with z
    composed: Path  # of x with z

    @property
    def is_alignment(self) -> bool:
        """Whether the composed path moves at every step."""
        return all(cell != following for cell, following in pairwise(self.composed))


def chain(xy: tuple, yz: tuple) -> tuple:
    """A path of x against z, from one of x against y and one of y against z."""
    return tuple((i, k) for (i, _), (_, k) in zip(xy, yz, strict=True))


def compositions(middle: int) -> list[Composition]:
    """Lemma 2: all alignments x–y and y–z that walk y alike, the failures first.

    x and z have two points each, and y has `middle`.
    """
    found = [
        Composition(first, second, chain(first, second))
        for first, second in product(all_paths(2, middle), all_paths(middle, 2))
        if [j for _, j in first] == [i for i, _ in second]
    ]
    return sorted(found, key=lambda one: (one.is_alignment, len(one.first), one.first, one.second))


def tau(values: np.ndarray) -> np.ndarray:
    """τ(κ) = κ / (1 + κ). GA is positive definite where this is."""
    return values / (1 + values)


def similarities(points: np.ndarray, power: float) -> np.ndarray:
    """g = exp(-‖p - q‖**power) between the points of a set: (..., n, dimensions) → (..., n, n)."""
    distances = np.linalg.norm(points[..., None, :] - points[..., None, :, :], axis=-1)
    return np.exp(-(distances**power))


def counterexample(*, power: float = 2.0, seed: int = 0) -> np.ndarray:
    """Search 2,000 random sets of points in the unit square for the least eigenvalue of τ(g).

    g is exp(-‖p - q‖**power). If that eigenvalue is negative, g is not geometrically divisible.
    The result is the set that has it, of shape (10, 2).
    """
    if not 0 < power <= 2:
        raise ValueError(f"power must be above 0 and at most 2, not {power!r}.")
    check_whole("seed", seed, 0)
    sets = np.random.default_rng(seed).random((SEARCHED_SETS, 10, 2))
    least_eigenvalues = np.linalg.eigvalsh(tau(similarities(sets, power)))[:, 0]
    return sets[least_eigenvalues.argmin()]


def divisibility_spectra(points: np.ndarray, power: float, lam: float) -> pd.DataFrame:
    """The eigenvalues of τ(g), and of τ(κ) for Lemma 3's κ = (g / (2 - g))**λ.

    points: (n, dimensions). The result has n rows.
    """
    g = similarities(points, power)
    kappa = (g / (2 - g)) ** lam
    return pd.DataFrame({"τ(g)": spectrum(tau(g)), "τ(κ)": spectrum(tau(kappa))})


def band_spectra(T: int, size: int) -> pd.DataFrame:
    """The eigenvalues of the two bands, as kernels on the positions from 1 to `size`."""
    gaps = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    triangle = np.maximum(0, 1 - gaps / T)
    box = gaps < T
    return pd.DataFrame({"triangle": spectrum(triangle), "box": spectrum(box)})
