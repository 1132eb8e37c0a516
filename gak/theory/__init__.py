"""The maths behind the pages: alignment weights, Delannoy numbers, spectra and divisibility."""

from gak.theory.counting import delannoy, lemma_1, normalised_delannoy
from gak.theory.definiteness import counterexample
from gak.theory.spectra import dominance, dominances, kernel_pca, spectrum
from gak.theory.weights import alignment, paths, shift_sweep

__all__ = [
    "alignment",
    "counterexample",
    "delannoy",
    "dominance",
    "dominances",
    "kernel_pca",
    "lemma_1",
    "normalised_delannoy",
    "paths",
    "shift_sweep",
    "spectrum",
]
