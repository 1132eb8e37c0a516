"""The settings and sets that ruin a kernel, each told in one sentence."""

import numpy as np

from gak.datasets import Dataset, duplicate_count
from gak.engine.block import lengths_of
from gak.kernels import GA, AlignmentKernel, Kernel
from gak.theory.counting import normalised_delannoy
from gak.theory.spectra import dominance, is_negative, spectrum


def faults_of_lengths(lengths: np.ndarray, kernel: AlignmentKernel) -> dict[str, str]:
    faults, lengths = {}, np.sort(lengths)
    pairs, T = len(lengths) * (len(lengths) - 1) // 2, kernel._spec.T
    if T and (cut := int(np.searchsorted(lengths, lengths - T, side="right").sum())):
        faults["band"] = (
            f"The kernel is 0 for {cut:,} of the {pairs:,} pairs, because their lengths differ by T = {T} or more."
        )
    short, long = np.quantile(lengths, [0.1, 0.9], method="nearest")
    is_untempered_ga = isinstance(kernel, GA) and kernel.temperature == 1
    if (
        is_untempered_ga
        and short < long
        and (most := normalised_delannoy([short - 1, long - 1])[0, 1]) < 0.05
    ):
        faults["lengths"] = (
            f"The lengths are too unequal: series of {short:,} and {long:,} points, both common here, "
            f"score only {most:.1g} even with no band and all their values the same."
        )
    return faults


def faults_of_set(data: Dataset) -> dict[str, str]:
    copies, count = duplicate_count(data), len(data.series)
    sentence = (
        f"{copies:,} of the {count:,} series repeat an earlier one, which flatters any test error."
    )
    return {"duplicates": sentence} if copies else {}


def _of_lengths_alone(kernel: Kernel, lengths: np.ndarray) -> np.ndarray:
    """The Gram matrix if all values were the same."""
    distinct, places = np.unique(lengths, return_inverse=True)
    return kernel([np.zeros(length) for length in distinct])[np.ix_(places, places)]


def faults_of_gram(gram: np.ndarray, kernel: Kernel, series: list[np.ndarray]) -> dict[str, str]:
    faults: dict[str, str] = {}
    if len(gram) < 2:
        return faults
    lengths = lengths_of(series)
    blank = _of_lengths_alone(kernel, lengths) if np.ptp(lengths) else np.ones_like(gram)
    if np.abs(1 - gram).mean() < 0.01:
        faults["ones"] = "The Gram matrix is close to all ones: all the series look the same."
    elif np.abs(blank - gram).sum() < 0.02 * (blank.sum() - len(gram)):
        faults["blind"] = (
            "The kernel sees only the lengths: the Gram matrix would be nearly the same if all values were equal."
        )
    elif dominance(gram) < min(0.5, 0.01 * (len(gram) - 1)):
        faults["identity"] = (
            "The Gram matrix is close to the identity: each series resembles only itself."
        )
    if not kernel.is_positive_definite and (
        count := is_negative(eigenvalues := spectrum(gram)).sum()
    ):
        faults["negative"] = (
            f"The Gram matrix has negative eigenvalues ({count}, down to {eigenvalues[-1]:.2g}), "
            "so an SVM needs a ridge."
        )
    return faults
