"""What the global alignment kernel sums for one pair: its cells, its paths and their weights."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from gak.checks import check_whole
from gak.context import Progress, in_turn, part, report, working
from gak.engine.block import Spec
from gak.engine.table import PairCells
from gak.engine.weights import BackwardPass
from gak.kernels import DTW, GA
from gak.series import as_collection
from gak.theory.counting import Path, all_paths, delannoy

MAX_PATHS = 10_000
_ARROWS = {(1, 0): "→", (0, 1): "↑", (1, 1): "↗"}


@dataclass(frozen=True, eq=False)
class Alignment:
    """The matrices behind k(x, y), indexed [point of x, point of y].

    For long series, an entry is the greatest of a block of `block` cells.
    """

    log_local: np.ndarray  # log κ; -inf beyond the band
    log_cumulative: np.ndarray  # log M
    weights: np.ndarray  # P, the share of k through the cell; all 0 if there is no alignment
    path: np.ndarray  # (steps, 2): the cells (i, j), from 0, of a cheapest DTW path in the band
    block: tuple[int, int]


def _checked_pair(kernel: GA, x: Any, y: Any) -> list[np.ndarray]:
    if not isinstance(kernel, GA):
        raise ValueError(f"kernel must be a gak.GA, not {kernel!r}.")
    return as_collection([x, y], "(x, y)")


def log_local(kernel: GA, x: np.ndarray, y: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """log κ at some cells of the band.

    x, y: (n, channels) and (m, channels).
    i, j: (cells,), the points of x and of y, from 0.
    """
    squared = sum(((a[i] - b[j]) / kernel.sigma) ** 2 for a, b in zip(x.T, y.T, strict=True))
    log_g = -np.sqrt(squared) if kernel.local == "laplace" else -0.5 * squared
    if kernel.T:
        log_g = log_g + np.log1p(-np.abs(i - j) / float(kernel.T))
    return kernel.lam * (log_g - np.log1p(-np.expm1(log_g)))


def _dtw_path(x: np.ndarray, y: np.ndarray, T: int | None) -> np.ndarray:
    """The cells of a cheapest path, (steps, 2), found by walking back from the last."""
    # Measuring in this unit keeps the squares in range, and moves no path.
    unit = max(np.abs(x).max(), np.abs(y).max(), 1e-300)
    table = PairCells(Spec("dtw", float(unit), T), x, y)
    path = [(len(x), len(y))]
    for run in table.backwards():
        while sum(path[-1]) in run and path[-1] != (1, 1):
            i, j = path[-1]
            rows = (i - 1, i - 1, i)
            columns = (j - 1, j, j - 1)
            best = table.log(rows, columns).argmax()
            path.append((rows[best], columns[best]))
    return np.array(path[::-1]) - 1


def alignment(
    kernel: GA, x: Any, y: Any, *, resolution: int = 400, progress: Progress | None = None
) -> Alignment:
    """The matrices behind k(x, y). The kernel's temperature plays no part.

    x, y: (n, channels) and (m, channels), or (n,) and (m,).
    resolution: the most entries that a matrix has on a side.
    """
    x, y = _checked_pair(kernel, x, y)
    check_whole("resolution", resolution, 1)
    with working(progress=progress):
        return _alignment(kernel, x, y, resolution)


def _alignment(kernel: GA, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
    block = math.ceil(len(x) / resolution), math.ceil(len(y) / resolution)
    shape = math.ceil(len(x) / block[0]), math.ceil(len(y) / block[1])
    local = np.full(shape, -np.inf)
    cumulative = np.full(shape, -np.inf)
    weights = np.zeros(shape)

    def keep_greatest(matrix: np.ndarray, i: np.ndarray, j: np.ndarray, values: np.ndarray) -> None:
        """Enter the values of the cells (i, j), counted from 1, into their blocks."""
        entries = (i - 1) // block[0] * shape[1] + (j - 1) // block[1]
        np.maximum.at(matrix.reshape(-1), entries, values)

    # The band may end before the longer series does. No path then reaches the last cell.
    reach = min(len(x), len(y)) + (kernel.T or len(x) + len(y)) - 1
    has_path = max(len(x), len(y)) <= reach
    x = x[:reach]
    y = y[:reach]

    # A run is a range of anti-diagonals i + j: as much of the table as is held at once.
    forward = PairCells(kernel._spec, x, y)
    with part(0, 0.6):
        for run in in_turn(forward.runs()):
            forward.fill(run)
            i, j = forward.cells(run)
            keep_greatest(local, i, j, log_local(kernel, x, y, i - 1, j - 1))
            keep_greatest(cumulative, i, j, forward.log(i, j))
            report(1)
    if not has_path:
        return Alignment(local, cumulative, weights, np.empty((0, 2), int), block)

    backward = BackwardPass(kernel._spec, [x], [y])
    for run in backward.runs(is_exact=True):
        i, j = forward.cells(run)
        cells_by_diagonal = np.bincount(i + j - run.start, minlength=len(run))
        keep_greatest(weights, i, j, backward.weights(cells_by_diagonal))
        report(1 - 0.4 * (run.start - 2) / (len(x) + len(y)))
    return Alignment(local, cumulative, np.minimum(weights, 1), _dtw_path(x, y, kernel.T), block)


def log_weight(kernel: GA, x: np.ndarray, y: np.ndarray, path: np.ndarray) -> float:
    """The sum of log κ along a path, (steps, 2), whose rows are cells (i, j) from 0."""
    return float(log_local(kernel, x, y, *path.T).sum())


def _arrows(path: Path) -> str:
    return "".join(_ARROWS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(path))


def paths(kernel: GA, x: Any, y: Any) -> pd.DataFrame:
    """A row for each alignment of two tiny series within the band, the heaviest first.

    In `steps`, → moves on in x, and ↑ in y. `cost` is DTW's sum of squared distances,
    `log_weight` is the sum of log κ, and `share` is the path's part of k.

    x, y: (n, channels) and (m, channels), or (n,) and (m,).
    """
    x, y = _checked_pair(kernel, x, y)
    if max(len(x), len(y)) > 100 or delannoy(len(x) - 1, len(y) - 1) > MAX_PATHS:
        raise ValueError(
            f"Series of {len(x)} and {len(y)} points are too long to list their alignments."
        )
    rows = []
    for path in all_paths(len(x), len(y)):
        cells = np.array(path) - 1
        i, j = cells.T
        if np.abs(i - j).max() < (kernel.T or np.inf):
            cost = ((x[i] - y[j]) ** 2).sum()
            rows.append((_arrows(path), cost, log_weight(kernel, x, y, cells)))
    table = pd.DataFrame(rows, columns=["steps", "cost", "log_weight"])
    table["share"] = softmax(table["log_weight"]) if rows else []
    return table.sort_values("log_weight", ascending=False, kind="stable", ignore_index=True)


def band_cells(n: int, m: int, T: int | None) -> int:
    """How many of the n·m cells have |i - j| < T."""
    band = min(T or n + m, n + m)
    i = np.arange(n)
    starts = np.maximum(0, i - band + 1)
    stops = np.minimum(m, i + band)
    return int(np.maximum(0, stops - starts).sum())


def shift_sweep(kernel: GA, x: Any) -> pd.DataFrame:
    """How alike x is to itself moved in time, with its end values held.

    Each row is a `shift`, under three kernels of one σ: `ga`, `dtw` and `no_warping`.

    x: (length, channels) or (length,).
    """
    x, _ = _checked_pair(kernel, x, x)
    half = len(x) // 2
    shifts = np.unique(np.linspace(-half, half, 41).round().astype(int))
    moved = [x[np.clip(np.arange(len(x)) - shift, 0, len(x) - 1)] for shift in shifts]
    # Between near points the Gaussian κ is about exp(-λ‖xᵢ - yⱼ‖² / σ²), which gives DTW its
    # temperature.
    dtw = DTW(T=kernel.T, temperature=kernel.temperature * kernel.sigma**2 / kernel.lam)
    rivals = {"ga": kernel, "dtw": dtw, "no_warping": replace(kernel, T=1)}
    curves = {name: rival([x], moved)[0] for name, rival in rivals.items()}
    return pd.DataFrame({"shift": shifts} | curves)
