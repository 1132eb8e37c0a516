"""Widgets that show and change the parameters in `state`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import streamlit as st

from gak.datasets import SHAPES
from gak.families import FAMILIES
from gak.formulas import rounded
from gak.ui import session, show, state
from gak.ui.loaded import MAX_LIVE_SERIES, MAX_SERIES_USED, LoadedSet

SIGMAS = [float(f"{step}e{power}") for power in range(-3, 3) for step in (1, 1.5, 2, 3, 5, 7)] + [
    1000.0
]
SIGMA_LABEL, BAND_LABEL = "σ, how far apart values may be", "T, how far time may stretch"
_OFF = float("inf")  # a slider's stop for None


def bound(
    widget: Callable[..., Any],
    name: str,
    label: str,
    *arguments: Any,
    shown: Any = None,
    read: Callable[[Any], Any] = lambda value: value,
    **options: Any,
) -> Any:
    """Draw a widget for a parameter. `shown` and `read` convert where the widget's values differ."""
    key = f"{name}_widget"
    widgets = session.widgets()
    if shown is None:
        shown = state.get(name)

    def changed() -> None:
        widgets.just_moved = key, st.session_state[key]
        state.change(**{name: read(st.session_state[key])})

    # Setting the widget that the visitor has just moved could undo their next move.
    if widgets.just_moved == (key, shown):
        widgets.just_moved = None
    else:
        st.session_state[key] = shown
    widget(label, *arguments, key=key, on_change=changed, **options)
    return read(shown)


def number(
    name: str, label: str, widget: Callable[..., Any] = st.number_input, **options: Any
) -> Any:
    return bound(widget, name, label, *state.PARAMETERS[name].bounds, **options)


def up_to(name: str, label: str, most: int, **options: Any) -> int:
    least = state.PARAMETERS[name].bounds[0]
    return bound(
        st.number_input, name, label, least, most, shown=state.at_most(name, most), **options
    )


def choice(name: str, label: str, names: dict[str, str], **options: Any) -> str:
    return bound(
        st.segmented_control,
        name,
        label,
        list(names),
        format_func=names.get,
        required=True,
        **options,
    )


def stops(name: str, usual: Iterable[Any]) -> list[Any]:
    """A slider's stops. They take in the current value, as a link may hold any."""
    return sorted({*usual, state.get(name)}, key=lambda value: value or _OFF)


def slider(
    name: str,
    label: str,
    usual: Iterable[Any],
    words: Callable[[Any], str] = "{:g}".format,
    **options: Any,
) -> Any:
    def read(value: Any) -> Any:
        return None if value == _OFF else value

    return bound(
        st.select_slider,
        name,
        label,
        [value or _OFF for value in stops(name, usual)],
        shown=state.get(name) or _OFF,
        read=read,
        format_func=lambda value: words(read(value)),
        **options,
    )


def bands(longest: int) -> list[int | None]:
    return [*np.geomspace(1, longest, 40).round().astype(int).tolist(), None]


def band_words(T: int | None) -> str:
    return "no band" if T is None else str(T)


def band_slider(longest: int) -> int | None:
    explained = "Point i may be matched with point j only if |i − j| < T."
    return slider("T", BAND_LABEL, bands(longest), band_words, help=explained)


def lam_slider() -> float:
    explained = (
        "Each score κ of two points is raised to this power. Above 1, a difference counts for more."
    )
    powers = [0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0, 10.0]
    return slider("lam", "λ, the power of the local kernel", powers, help=explained)


def set_picker() -> None:
    words = {name: f"Generated: {name}" if name in SHAPES else name for name in state.set_names()}
    words[state.DRAWINGS] = "Your drawings"
    upload = session.work().upload
    if upload:
        words[state.UPLOAD] = f"Uploaded: {upload.value.name}"
    bound(st.selectbox, "set", "Data set", list(words), format_func=words.get)


def pick_series(order: np.ndarray, words: Callable[[int], str]) -> int:
    """A position in the set. The list can be searched by typing, and starts at the head of `order`."""
    if (at := state.get("series")) is not None and at >= len(order):
        at = state.fall_back("series", f"There is no series at position {at}.")
    shown = int(order[0]) if at is None else at
    return bound(
        st.selectbox, "series", "Series, by its id", order.tolist(), shown=shown, format_func=words
    )


def pick_channel(loaded: LoadedSet) -> int:
    """Its position from 0."""
    names, shown = loaded.channel_names, state.at_most("channel", loaded.channels)
    if len(names) > 1:
        bound(
            st.selectbox,
            "channel",
            "Channel",
            range(1, len(names) + 1),
            shown=shown,
            format_func=lambda k: names[k - 1],
        )
    return shown - 1


def sample_or_whole(loaded: LoadedSet, matrices: int = 1, most: int = MAX_LIVE_SERIES) -> LoadedSet:
    """A sample that keeps up with the sliders, unless the visitor asks for the whole."""
    live = loaded.live_sample(matrices, most)
    sample = loaded.sample(MAX_SERIES_USED) if state.get("whole") else live
    show.sample_label(sample, loaded)
    if live is not loaded:
        bound(
            st.toggle,
            "whole",
            "Show the whole set"
            if loaded.count <= MAX_SERIES_USED
            else f"Show {MAX_SERIES_USED:,} series",
        )
    return sample


def kernel_controls(loaded: LoadedSet, *, any_kernel: bool, sliders: bool) -> None:
    """The sidebar's kernel. A control that would do nothing for it is left out."""
    name, kernels = "GA", state.PARAMETERS["kernel"].bounds
    if any_kernel:
        name = bound(
            st.selectbox, "kernel", "Kernel", kernels, format_func=lambda name: FAMILIES[name].title
        )
    family = FAMILIES[name]
    if sliders and "sigma" in family.parameters:
        heuristic = family.heuristic_sigma(loaded.scales)
        label = f"{SIGMA_LABEL}: {rounded(state.get('sigma') * heuristic)}"
        explained = f"The heuristic is {family.heuristic_in_words}: {rounded(heuristic)}."
        slider(
            "sigma", label, SIGMAS, lambda factor: f"{rounded(factor)} × heuristic", help=explained
        )
    if sliders and "T" in family.parameters:
        band_slider(loaded.lengths.max())
    with st.expander("More parameters"):
        if "lam" in family.parameters:
            lam_slider()
        if "local" in family.parameters:
            explained = "It scores two points: Gaussian by their squared distance, and Laplace by the distance itself."
            choice(
                "local",
                "Local kernel",
                {"gaussian": "Gaussian", "laplace": "Laplace"},
                help=explained,
            )
        if any_kernel and state.get("t"):
            st.caption(f"The temperature t is fixed at {state.get('t'):.4g}.")
            st.button("Free the temperature", on_click=state.change, kwargs={"t": None})
        elif any_kernel:
            unset = "default (1 × median)" if family.temperatures else "none (t = 1)"
            slider(
                "temperature",
                "Temperature t",
                [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, None],
                lambda factor: f"{factor:g} × median" if factor else unset,
                help="The kernel is raised to the power 1/t. The median is that of |log k̃| over the pairs.",
            )
        if "lam" in family.parameters and (
            state.get("lam") != 1 or (any_kernel and (state.get("temperature") or state.get("t")))
        ):
            st.caption(f"{name} is guaranteed positive definite only at λ = 1 and t = 1.")
