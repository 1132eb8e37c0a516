"""Warnings of what ruins a kernel, each with a button that cures it."""

from typing import Any, NamedTuple

import streamlit as st

from gak.kernels import AlignmentKernel
from gak.theory.regimes import faults_of_gram, faults_of_lengths, faults_of_set
from gak.ui import state
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet


class Cure(NamedTuple):
    label: str  # of its button
    values: dict[str, Any]  # the parameters that it sets


def _rescaling(kernel: AlignmentKernel, widen: bool) -> Cure:
    """A step away from the identity (`widen`) or from all ones, by a parameter that is in use."""
    verb = "Raise" if widen else "Lower"
    by_temperature = not hasattr(kernel, "sigma") or kernel.temperature != 1
    if by_temperature and state.get("t"):
        return Cure(f"{verb} the temperature", {"t": state.get("t") * (10 if widen else 0.1)})

    name = "temperature" if by_temperature else "sigma"
    factor = state.get(name) or 1.0
    if factor < 1 if widen else factor > 1:
        return Cure("Return to the heuristic", {name: 1.0})
    lam = getattr(kernel, "lam", 1)
    if not by_temperature and (lam > 1 if widen else lam < 1):
        return Cure("Return to λ = 1", {"lam": 1.0})

    least, most = state.PARAMETERS[name].bounds
    moved = min(factor * 10, most) if widen else max(factor / 10, least)
    return Cure(f"{verb} {'the temperature' if by_temperature else 'σ'}", {name: moved})


def _cure(fault: str, loaded: LoadedSet, kernel: AlignmentKernel) -> Cure:
    length = min(round(loaded.scales.length), state.PARAMETERS["resample"].bounds[1])
    cures = {
        "identity": _rescaling(kernel, widen=True),
        "ones": _rescaling(kernel, widen=False),
        "blind": _rescaling(kernel, widen=False),
        "band": Cure("Remove the band", {"T": None}),
        "lengths": Cure(f"Resample to {length} points", {"resample": length}),
        "duplicates": Cure("Drop the copies", {"distinct": True}),
        "negative": Cure("Use plain GA", {"kernel": "GA", "lam": 1.0, "temperature": None}),
    }
    return cures[fault]


def warn_of_faults(
    loaded: LoadedSet, kernel: AlignmentKernel, sample: LoadedSet | None = None
) -> None:
    """Warn of the faults of a set under a kernel and, given a sample, of its Gram matrix."""
    found = faults_of_lengths(loaded.lengths, kernel)
    found |= result(Call(faults_of_set, loaded.call).cached("Checking the set"))
    if sample:
        of_gram = Call(faults_of_gram, sample.gram(kernel), kernel, sample.call.series)
        found = result(of_gram.cached("Checking the matrix")) | found

    for fault, sentence in found.items():
        cure = _cure(fault, loaded, kernel)
        with st.container(key=f"fault_{fault}", gap="xsmall"):
            st.warning(sentence)
            if state.would_change(cure.values):
                st.button(
                    cure.label,
                    f"cure_{fault}",
                    on_click=state.change,
                    kwargs=cure.values,
                    icon=":material/healing:",
                    type="tertiary",
                )
