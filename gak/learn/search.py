"""The grids of the paper's Table 2 and of tempered GA, and the search through them."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold

from gak.engine.tasks import Progress, part_of, run_tasks
from gak.heuristics import band_at, heuristic_sigma, median_distance, median_length, median_log
from gak.kernels import DTAK, DTW, GA, Kernel, log_normalised, temper
from gak.learn.svm import Folds, cross_validate

PAPER_FAMILIES = ("DTW", "SC", "DTAK", "GA", "TGA")
FAMILIES = (*PAPER_FAMILIES, "tempered")

FACTORS = (0.2, 0.5, 1, 2, 5)
TEMPERED_SIGMAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)  # docs/results.md says how they were chosen
PENALTIES = (1.0, 100.0, 10_000.0)


class Candidate(NamedTuple):
    kernel: Kernel
    C: float
    error: float


def base_kernels(family: str, series: list[np.ndarray], T: int | None) -> list[Kernel]:
    """A family's kernels at temperature 1, by rising σ and then T."""
    if family not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}, not {family!r}.")
    shares = (0.25, 0.5) if family in ("SC", "TGA") else ()
    bands: list[int | None] = [band_at(share, median_length(series)) for share in shares]
    bands = [T] if T is not None or not bands else list(dict.fromkeys(bands))
    if family in ("DTW", "SC"):
        return [DTW(T=band) for band in bands]
    if family == "DTAK":
        if T is not None:
            raise ValueError("DTAK has no band. Leave out T.")
        distance = median_distance(series)
        return [DTAK(factor * distance) for factor in (0.2, 0.5, 1, 2)]
    sigma, factors = heuristic_sigma(series), TEMPERED_SIGMAS if family == "tempered" else FACTORS
    return [GA(factor * sigma, T=band) for factor in factors for band in bands]


def kernel_errors(
    kernels: list[Kernel], C: float, series: list[np.ndarray], labels: np.ndarray, progress: Progress | None
) -> np.ndarray:
    """Each kernel's error in scikit-learn's usual three-fold cross-validation."""
    folds, errors = list(StratifiedKFold(3).split(labels, labels)), np.empty(len(kernels))
    for k, kernel in enumerate(kernels):
        logs = log_normalised(kernel, series, progress=part_of(progress, k / len(kernels), (k + 1) / len(kernels)))
        errors[k] = cross_validate(logs, kernel.temperature, labels, folds, [C])[0]
    return errors


def search(
    family: str, T: int | None, series: list[np.ndarray], labels: np.ndarray, folds: Folds,
    executor: Executor | None, progress: Progress | None,
) -> tuple[list[Candidate], Candidate, np.ndarray]:  # fmt: skip
    """Every candidate, the best one, and its Gram matrix. Each base kernel is computed once."""
    bases = base_kernels(family, series, T)
    factors = (None,) if family in ("GA", "TGA") else FACTORS
    errors = np.full((len(bases), len(factors), len(PENALTIES)), np.inf)
    candidates: dict[tuple[int, ...], Candidate] = {}
    leading_logs: dict[int, np.ndarray] = {}
    for b, base in enumerate(bases):
        part = part_of(progress, b / len(bases), (b + 1) / len(bases))
        logs = leading_logs[b] = log_normalised(base, series, executor=executor, progress=part_of(part, 0, 0.5))
        median = median_log(base, logs)
        temperatures = [factor * median if factor else 1.0 for factor in factors]
        tasks = [((b, f), cross_validate, (logs, t, labels, folds, PENALTIES)) for f, t in enumerate(temperatures)]
        run_tasks(tasks, len(tasks), errors.__setitem__, executor, part_of(part, 0.5, 1))
        for (f, c), error in np.ndenumerate(errors[b]):
            candidates[b, f, c] = Candidate(replace(base, temperature=temperatures[f]), PENALTIES[c], error)
        tied = np.argwhere(errors <= errors.min() + 1e-12)
        leading_logs = {leader: leading_logs[leader] for leader in set(tied[:, 0])}

    # Small training sets tie often. The protocol takes the first tie, but the middle one is safer.
    place = tied[((tied - tied.mean(axis=0)) ** 2).sum(axis=1).argmin() if family == "tempered" else 0]
    best = candidates[tuple(place)]
    return list(candidates.values()), best, temper(leading_logs[place[0]], best.kernel.temperature)
