"""Warnings of what ruins a kernel, each with a button that cures it, if one does."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import streamlit as st

import gak
from gak.kernels import AlignmentKernel
from gak.theory.regimes import faults_of_gram, faults_of_lengths, faults_of_set
from gak.ui import state
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

KernelOf = Callable[[LoadedSet], AlignmentKernel]  # the kernel that the parameters give a set

_OF_SCALE = {"identity", "ones", "blind"}


class Cure(NamedTuple):
    label: str  # of its button
    values: dict[str, Any]  # the parameters that it sets


def warn_of_set(loaded: LoadedSet, kernel: AlignmentKernel | None = None) -> None:
    """Warn of the faults that a set has at any σ, by default under GA. Their cures are certain."""
    found = faults_of_lengths(loaded.lengths, kernel or gak.GA(1))
    found |= result(Call(faults_of_set, loaded.call).cached("Checking the set"))
    length = min(round(loaded.scales.length), state.PARAMETERS["resample"].bounds[1])
    cures = {
        "band": Cure("Remove the band", {"T": None}),
        "lengths": Cure(f"Resample to {length} points", {"resample": length}),
        "duplicates": Cure("Drop the copies", {"distinct": True}),
    }
    for fault, sentence in found.items():
        _warn(fault, sentence, cures[fault])


def warn_of_kernel(loaded: LoadedSet, sample: LoadedSet, kernel_of: KernelOf) -> None:
    """Warn of the faults of a sample's Gram matrix, and then of those of its set."""
    for fault, sentence in _faults_of_gram(sample, kernel_of).items():
        tested = sample.live_sample() if state.get("whole") else sample
        working = (cure for cure in _cures(fault) if _works(cure, fault, tested, kernel_of))
        _warn(fault, sentence, next(working, None))
    warn_of_set(loaded, kernel_of(sample))


def _faults_of_gram(sample: LoadedSet, kernel_of: KernelOf) -> dict[str, str]:
    kernel = kernel_of(sample)
    faults = Call(faults_of_gram, sample.gram(kernel), kernel, sample.call.series)
    return result(faults.cached("Checking the matrix"))


def _cures(fault: str) -> Iterator[Cure]:
    """What may cure a fault of the Gram matrix, the smallest change first."""
    usual = state.defaults(["sigma", "T", "lam", "temperature", "t"])
    if fault == "negative":
        plain = {"kernel": "GA", "lam": 1.0, "temperature": None}
        yield Cure("Use plain GA", plain)
        yield Cure("Use plain GA, at the heuristic", plain | usual)
        return
    yield Cure("Return to the heuristic", {"sigma": 1.0})
    yield Cure("Return to the usual temperature", {"temperature": None, "t": None})
    yield Cure("Return to λ = 1", {"lam": 1.0})
    yield Cure("Reset the kernel", usual)
    if fault == "identity":
        yield Cure("Raise σ", {"sigma": 10.0})
    else:
        yield Cure("Lower σ", {"sigma": 0.1})
    yield Cure("Temper the kernel", usual | {"temperature": 1.0})


def _works(cure: Cure, fault: str, sample: LoadedSet, kernel_of: KernelOf) -> bool:
    """It must leave neither this fault nor one of scale, so that cures never go round in a ring."""
    if not state.would_change(cure.values):
        return False
    with state.trying(cure.values):
        try:
            left = _faults_of_gram(sample, kernel_of)
        except ValueError:  # such as an overflow
            return False
    return left.keys().isdisjoint({fault, *_OF_SCALE})


def _warn(fault: str, sentence: str, cure: Cure | None) -> None:
    with st.container(key=f"fault_{fault}", gap="xsmall"):
        st.warning(sentence)
        if cure and state.would_change(cure.values):
            st.button(
                cure.label,
                f"cure_{fault}",
                on_click=state.change,
                kwargs=cure.values,
                icon=":material/healing:",
                type="tertiary",
            )
