"""Warnings of what ruins a kernel, each with a button that cures it."""

from typing import Any

import streamlit as st

from gak.kernels import AlignmentKernel
from gak.theory.regimes import faults_of_gram, faults_of_lengths, faults_of_set
from gak.ui import state
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

Cure = tuple[str, dict[str, Any]]  # a button's label, and the parameters that it sets


def _rescaling(kernel: AlignmentKernel, widen: bool) -> Cure:
    """A step away from the identity (`widen`) or from all ones, by a parameter that this kernel has in use."""
    tempered = "sigma" not in vars(kernel) or kernel.temperature != 1
    if tempered and (fixed := state.get("t")):
        return f"{'Raise' if widen else 'Lower'} the temperature", {
            "t": fixed * (10 if widen else 0.1)
        }
    name, words = ("temperature", "the temperature") if tempered else ("sigma", "σ")
    factor, (low, high) = state.get(name) or 1.0, state.PARAMETERS[name].bounds
    if factor != 1 and (factor < 1) == widen:
        return "Return to the heuristic", {name: 1.0}
    if not tempered and (lam := vars(kernel).get("lam", 1)) != 1 and (lam > 1) == widen:
        return "Return to λ = 1", {"lam": 1.0}
    step = min(max(factor * 10 if widen else factor / 10, low), high)
    return f"{'Raise' if widen else 'Lower'} {words}", {name: step}


def _cure(fault: str, loaded: LoadedSet, kernel: AlignmentKernel) -> Cure:
    resampled = min(round(loaded.scales.length), state.PARAMETERS["resample"].bounds[1])
    cures: dict[str, Cure] = {
        "identity": _rescaling(kernel, widen=True),
        "ones": _rescaling(kernel, widen=False),
        "blind": _rescaling(kernel, widen=False),
        "band": ("Remove the band", {"T": None}),
        "lengths": (f"Resample to {resampled} points", {"resample": resampled}),
        "duplicates": ("Drop the copies", {"distinct": True}),
        "negative": ("Use plain GA", {"kernel": "GA", "lam": 1.0, "temperature": None}),
    }
    return cures[fault]


def warn_of_faults(
    loaded: LoadedSet, kernel: AlignmentKernel, sample: LoadedSet | None = None
) -> None:
    """Those of the set, and of a sample's Gram matrix."""
    found = faults_of_lengths(loaded.lengths, kernel)
    found |= result(Call(faults_of_set, loaded.call).cached("Checking the set"))
    if sample:
        found = (
            result(
                Call(faults_of_gram, sample.gram(kernel), kernel, sample.call.series).cached(
                    "Checking the matrix"
                )
            )
            | found
        )
    for fault, sentence in found.items():
        label, values = _cure(fault, loaded, kernel)
        with st.container(key=f"fault_{fault}", gap="xsmall"):
            st.warning(sentence)
            if any(state.get(name) != value for name, value in values.items()):
                look: dict[str, Any] = {"icon": ":material/healing:", "type": "tertiary"}
                st.button(label, f"cure_{fault}", on_click=state.change, kwargs=values, **look)
