"""Counting alignments: the Delannoy numbers (§3.1)."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, softmax

from gak.checks import check_whole

Path = tuple[tuple[int, int], ...]  # cells (i, j), from 1


def all_paths(n: int, m: int) -> list[Path]:
    """A(n, m): the paths from (1, 1) to (n, m)."""
    if min(n, m) < 1:
        return []
    if n == m == 1:
        return [((1, 1),)]
    heads = all_paths(n - 1, m - 1) + all_paths(n - 1, m) + all_paths(n, m - 1)
    return [(*head, (n, m)) for head in heads]


def delannoy(i: int, j: int) -> int:
    """D(i, j) = Σₖ 2ᵏ·C(i, k)·C(j, k), exactly.

    Series of lengths n and m have D(n - 1, m - 1) alignments.
    """
    check_whole("i", i, 0)
    check_whole("j", j, 0)
    i, j = int(i), int(j)  # NumPy's integers would overflow
    term = 1
    total = 1
    for k in range(min(i, j)):
        term = term * 2 * (i - k) * (j - k) // (k + 1) ** 2
        total += term
    return total


def normalised_delannoy(indices: Any) -> np.ndarray:
    """The matrix D(i, j) / √(D(i, i)·D(j, j)): GA's limit as σ → ∞, at lengths i + 1 and j + 1.

    indices: (n,) whole numbers, which i and j run over. The result is (n, n).
    """
    check_whole("The number of indices", len(indices), 1)
    for index in indices:
        check_whole("Each index", index, 0)
    i = np.array(indices)[:, None]
    k = np.arange(max(indices) + 1)
    # The sum for D is an inner product of the features √2ᵏ·C(i, k). Scaled to length 1, they
    # cannot overflow, and the factor i! of C(i, k) drops out.
    log_binomials = np.where(k <= i, -gammaln(k + 1) - gammaln(np.abs(i - k) + 1), -np.inf)
    features = np.sqrt(softmax(k * math.log(2) + 2 * log_binomials, axis=1))
    return features @ features.T


def _next_row(above: list[int]) -> list[int]:
    """D(i, 0), …, D(i, i), from D(i - 1, 0), …, D(i - 1, i - 1)."""
    row = [1]
    for diagonal, straight in pairwise(above):
        row.append(row[-1] + diagonal + straight)
    row.append(2 * row[-1] + above[-1])  # by symmetry, D(i - 1, i) = D(i, i - 1)
    return row


def lemma_1(n: int) -> pd.DataFrame:
    """The diagonal dominance of the matrix [D(i, j)], with a row for each size `n` from 1 to n.

    `ratio` is the off-diagonal sum over the trace, and `bound` is the lemma's lower bound on it.
    """
    check_whole("n", n, 1)
    results = []
    off_diagonal = 0
    trace = 0
    row = [1]
    for size in range(1, n + 1):
        row = _next_row(row)
        off_diagonal += 2 * sum(row[1:-1])
        trace += row[-1]
        results.append((size, off_diagonal / trace, 1 - size / (9 * size - 1)))
    return pd.DataFrame(results, columns=["n", "ratio", "bound"])
