"""Counting alignments: the Delannoy numbers (§3.1)."""

import math
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, softmax

from gak.series import check_whole

Path = tuple[tuple[int, int], ...]  # cells (i, j), from 1


def all_paths(n: int, m: int) -> list[Path]:
    """A(n, m): the paths from (1, 1) to (n, m)."""
    if min(n, m) < 1:
        return []
    heads = (
        [()] if n == m == 1 else all_paths(n - 1, m - 1) + all_paths(n - 1, m) + all_paths(n, m - 1)
    )
    return [(*head, (n, m)) for head in heads]


def delannoy(i: int, j: int) -> int:
    """D(i, j) = Σₖ 2ᵏ·C(i, k)·C(j, k), exactly. Series of lengths n and m have D(n-1, m-1) alignments."""
    check_whole("i", i, 0)
    check_whole("j", j, 0)
    i, j, term, total = int(i), int(j), 1, 1
    for k in range(min(i, j)):
        term = term * 2 * (i - k) * (j - k) // (k + 1) ** 2
        total += term
    return total


def normalised_delannoy(indices: Any) -> np.ndarray:
    """The matrix D(i, j) / √(D(i, i)·D(j, j)) over these indices: GA's limit as σ → ∞, at lengths i + 1."""
    check_whole("The number of indices", len(indices), 1)
    for index in indices:
        check_whole("Each index", index, 0)
    i, k = np.array(indices)[:, None], np.arange(max(indices) + 1)
    # The sum for D is an inner product of the features √2ᵏ·C(i, k). Scaled to length 1, they cannot overflow.
    log_binomials = np.where(k <= i, -gammaln(k + 1) - gammaln(np.abs(i - k) + 1), -np.inf)
    features = np.sqrt(softmax(k * math.log(2) + 2 * log_binomials, axis=1))
    return features @ features.T


def lemma_1(n: int) -> pd.DataFrame:
    """For each size up to n: the off-diagonal sum of [D(i, j)] over its trace, and the lemma's lower bound."""
    check_whole("n", n, 1)
    rows, off_diagonal, trace, line = [], 0, 0, [1]
    for size in range(1, n + 1):
        # D(size, j) up to j = size is a running sum of the line above, whose missing end symmetry gives.
        above, line = line, list(accumulate(map(sum, pairwise(line)), initial=1))
        line.append(2 * line[-1] + above[-1])
        off_diagonal += 2 * sum(line[1:-1])
        trace += line[-1]
        rows.append((size, off_diagonal / trace, 1 - size / (9 * size - 1)))
    return pd.DataFrame(rows, columns=["n", "ratio", "bound"])
