"""Why the kernel is built as it is (§3.2, §4.2): the counter-examples, found or checked when asked for."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from gak.kernels import DTW
from gak.series import check_whole
from gak.theory.counting import Path, all_paths
from gak.theory.spectra import spectrum

SEARCHED_SETS = 2000


def triangle_sides(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """d(x, y), d(y, z) and d(x, z) for d = √DTW. Any squared distance would break the triangle inequality."""
    return np.sqrt(np.abs(DTW().log([x, y, z])))[[0, 1, 0], [1, 2, 2]]


def broken_triangle(series: list[np.ndarray]) -> list[int] | None:
    """The x, y, z for which the direct way from x to z most exceeds the way through y, if any does."""
    roots = np.sqrt(np.abs(DTW().log(series)))
    excess = roots[:, None, :] - roots[:, :, None] - roots[None, :, :]
    x, y, z = map(int, np.unravel_index(excess.argmax(), excess.shape))
    return [x, y, z] if roots[x, z] > (roots[x, y] + roots[y, z]) * (1 + 1e-9) else None


class Composition(NamedTuple):
    first: Path  # of x with y
    second: Path  # of y with z
    composed: Path  # of x with z

    @property
    def is_alignment(self) -> bool:
        return all(a != b for a, b in pairwise(self.composed))


def chain(xy: tuple, yz: tuple) -> tuple:
    """A path of x against z, from one of x against y and one of y against z."""
    return tuple((i, k) for (i, _), (_, k) in zip(xy, yz, strict=True))


def compositions(middle: int) -> list[Composition]:
    """Lemma 2: all alignments x–y and y–z that walk y alike, at lengths 2, `middle` and 2. Failures come first."""
    found = [
        Composition(first, second, chain(first, second))
        for first, second in product(all_paths(2, middle), all_paths(middle, 2))
        if [j for _, j in first] == [i for i, _ in second]
    ]
    return sorted(found, key=lambda one: (one.is_alignment, len(one.first), one.first, one.second))


def tau(values: np.ndarray) -> np.ndarray:
    return values / (1 + values)


def similarities(points: np.ndarray, power: float) -> np.ndarray:
    """g = exp(-‖p - q‖**power) between the points of a set, or of each of many sets."""
    return np.exp(
        -(np.linalg.norm(points[..., None, :] - points[..., None, :, :], axis=-1) ** power)
    )


def counterexample(*, power: float = 2.0, seed: int = 0) -> np.ndarray:
    """Of 2,000 random sets of ten points in the unit square, the one where τ(g) has the least eigenvalue.

    g is exp(-‖p - q‖**power). If that eigenvalue is negative, g is not geometrically divisible.
    """
    if not 0 < power <= 2:
        raise ValueError(f"power must be above 0 and at most 2, not {power!r}.")
    check_whole("seed", seed, 0)
    sets = np.random.default_rng(seed).random((SEARCHED_SETS, 10, 2))
    return sets[np.linalg.eigvalsh(tau(similarities(sets, power)))[:, 0].argmin()]


def divisibility_spectra(points: np.ndarray, power: float, lam: float) -> pd.DataFrame:
    """The eigenvalues of τ(g), and of τ(κ) for Lemma 3's κ = (g / (2 - g))**λ."""
    g = similarities(points, power)
    return pd.DataFrame({"τ(g)": spectrum(tau(g)), "τ(κ)": spectrum(tau((g / (2 - g)) ** lam))})


def band_spectra(T: int, size: int) -> pd.DataFrame:
    """The eigenvalues of the two bands, as kernels on the positions 1..size."""
    gaps = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    return pd.DataFrame(
        {"triangle": spectrum(np.maximum(0, 1 - gaps / T)), "box": spectrum(gaps < T)}
    )
