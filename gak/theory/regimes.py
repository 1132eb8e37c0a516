"""The settings and sets that ruin a kernel, each told in one sentence.

Each function returns the faults that it finds, as {short name: sentence}.
"""

import numpy as np

from gak.datasets import Dataset, duplicate_count
from gak.engine.block import lengths_of
from gak.kernels import GA, AlignmentKernel, Kernel
from gak.theory.counting import normalised_delannoy
from gak.theory.spectra import dominance, is_negative, spectrum


def faults_of_lengths(lengths: np.ndarray, kernel: AlignmentKernel) -> dict[str, str]:
    """What the lengths of n series, (n,), do to the kernel, whatever their values."""
    faults = {}
    lengths = np.sort(lengths)

    T = kernel._spec.T
    if T:
        pairs = len(lengths) * (len(lengths) - 1) // 2
        unaligned = int(np.searchsorted(lengths, lengths - T, side="right").sum())
        if unaligned:
            faults["band"] = (
                f"The kernel is 0 for {unaligned:,} of the {pairs:,} pairs, "
                f"because their lengths differ by T = {T} or more."
            )

    short, long = np.quantile(lengths, [0.1, 0.9], method="nearest")
    if isinstance(kernel, GA) and kernel.temperature == 1 and short < long:
        score = normalised_delannoy([short - 1, long - 1])[0, 1]
        if score < 0.05:
            faults["lengths"] = (
                f"The lengths are too unequal: series of {short:,} and {long:,} points, "
                f"both common here, score only {score:.1g} even with no band "
                "and all their values the same."
            )
    return faults


def faults_of_set(data: Dataset) -> dict[str, str]:
    """What is wrong with the set under any kernel."""
    copies = duplicate_count(data)
    if not copies:
        return {}
    return {
        "duplicates": f"{copies:,} of the {len(data.series):,} series repeat an earlier one, "
        "which flatters any test error."
    }


def _of_lengths_alone(kernel: Kernel, lengths: np.ndarray) -> np.ndarray:
    """The Gram matrix if all values were the same."""
    distinct, places = np.unique(lengths, return_inverse=True)
    return kernel([np.zeros(length) for length in distinct])[np.ix_(places, places)]


def faults_of_gram(gram: np.ndarray, kernel: Kernel, series: list[np.ndarray]) -> dict[str, str]:
    """What the kernel's Gram matrix of n series, (n, n), shows to be wrong."""
    faults: dict[str, str] = {}
    if len(gram) < 2:
        return faults

    lengths = lengths_of(series)
    blank = _of_lengths_alone(kernel, lengths) if np.ptp(lengths) else np.ones_like(gram)
    if np.abs(1 - gram).mean() < 0.01:
        faults["ones"] = "The Gram matrix is close to all ones: all the series look the same."
    elif np.ptp(lengths) and np.abs(blank - gram).sum() < 0.02 * (blank.sum() - len(gram)):
        faults["blind"] = (
            "The kernel sees only the lengths: "
            "the Gram matrix would be nearly the same if all values were equal."
        )
    elif dominance(gram) < min(0.5, 0.01 * (len(gram) - 1)):
        faults["identity"] = (
            "The Gram matrix is close to the identity: each series resembles only itself."
        )

    if not kernel.is_positive_definite:
        eigenvalues = spectrum(gram)
        count = is_negative(eigenvalues).sum()
        if count:
            faults["negative"] = (
                f"The Gram matrix has negative eigenvalues ({count}, "
                f"down to {eigenvalues[-1]:.2g}), so an SVM needs a ridge."
            )
    return faults
