"""Widgets that show and change the parameters in `state`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import streamlit as st

from gak.datasets import SHAPES
from gak.datasets.windows import Extent, read_extent
from gak.families import FAMILIES, Family
from gak.formulas import rounded
from gak.ui import session, show, state
from gak.ui.calls.call import MISSING
from gak.ui.loaded import MAX_LIVE_SERIES, MAX_SERIES_USED, LoadedSet

_DECADE = (1, 1.5, 2, 3, 5, 7)
SIGMAS = [*(float(f"{step}e{power}") for power in range(-3, 3) for step in _DECADE), 1000.0]
SIGMA_LABEL = "σ, how far apart values may be"
BAND_LABEL = "T, how far time may stretch"
_LAMBDAS = [0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0, 10.0]
_TEMPERATURES = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, None]
_OFF = float("inf")  # a slider's stop for None


def bound(
    widget: Callable[..., Any],
    name: str,
    label: str,
    *arguments: Any,
    shown: Any = MISSING,
    key: str = "",
    read: Callable[[Any], Any] = lambda value: value,
    **options: Any,
) -> Any:
    """Draw a widget for a parameter, and return the parameter's value.

    shown: the widget's value, if that is not the parameter's own.
    key: for a parameter that has several widgets.
    read: turns a value of the widget's into the parameter's.
    """
    key = key or f"{name}_widget"
    widgets = session.widgets()
    if shown is MISSING:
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
    """A number within the parameter's own bounds."""
    return bound(widget, name, label, *state.PARAMETERS[name].bounds, **options)


def extent(name: str, label: str, change: Callable[[Extent | None], None], **options: Any) -> None:
    """A box for a number of points or a duration. What `change` refuses goes to "extent"."""
    key = f"{name}_widget"

    def changed() -> None:
        change(read_extent(st.session_state[key]))

    st.session_state[key] = str(state.get(name) or "")
    st.text_input(label, key=key, on_change=show.attempt, args=("extent", changed), **options)


def up_to(name: str, label: str, most: int, **options: Any) -> int:
    """A whole number whose greatest value depends on what is shown."""
    least = state.PARAMETERS[name].bounds[0]
    shown = state.at_most(name, most)
    return bound(st.number_input, name, label, least, most, shown=shown, **options)


def choice(name: str, label: str, names: dict[str, str], **options: Any) -> str:
    """A row of buttons. `names` has the words for each value."""
    values = list(names)
    return bound(
        st.segmented_control, name, label, values, format_func=names.get, required=True, **options
    )


def stops(name: str, usual: Iterable[Any]) -> list[Any]:
    """A slider's stops, with None last. They take in the current value, as a link may hold any."""
    return sorted({*usual, state.get(name)}, key=lambda value: value or _OFF)


def slider(
    name: str,
    label: str,
    usual: Iterable[Any],
    words: Callable[[Any], str] = "{:g}".format,
    **options: Any,
) -> Any:
    """A slider that stops at the `usual` values, of which one may be None."""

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
    """The stops of a slider for T."""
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
    return slider("lam", "λ, the power of the local kernel", _LAMBDAS, help=explained)


def set_picker() -> None:
    words = {name: f"Generated: {name}" if name in SHAPES else name for name in state.set_names()}
    words[state.DRAWINGS] = "Your drawings"
    words[state.WORDS] = "Your spoken words"
    upload = session.work().upload
    if upload:
        words[state.UPLOAD] = f"Uploaded: {upload.value.name}"
    bound(st.selectbox, "set", "Data set", list(words), format_func=words.get)


def pick_series(order: np.ndarray, words: Callable[[int], str]) -> int:
    """A position in the set, from a list of all in this order. By default it is the first."""
    at = state.get("series")
    if at is not None and at >= len(order):
        at = state.fall_back("series", f"There is no series at position {at}.")
    shown = int(order[0]) if at is None else at
    label = "Series, by its id"
    return bound(st.selectbox, "series", label, order.tolist(), shown=shown, format_func=words)


def pick_channel(loaded: LoadedSet) -> int:
    """A channel's position from 0. In a link, channels count from 1."""
    names = dict(enumerate(loaded.channel_names, start=1))
    shown = state.at_most("channel", loaded.channels)
    if len(names) > 1:
        bound(st.selectbox, "channel", "Channel", list(names), shown=shown, format_func=names.get)
    return shown - 1


def sample_or_whole(loaded: LoadedSet, matrices: int = 1, most: int = MAX_LIVE_SERIES) -> LoadedSet:
    """A sample that keeps up with the sliders, unless the visitor asks for the whole."""
    live = loaded.live_sample(matrices, most)
    sample = loaded.sample(MAX_SERIES_USED) if state.get("whole") else live
    show.sample_label(sample, loaded)
    if live is not loaded:
        whole = f"{MAX_SERIES_USED:,} series" if loaded.count > MAX_SERIES_USED else "the whole set"
        bound(st.toggle, "whole", f"Show {whole}")
    return sample


def kernel_sliders(loaded: LoadedSet, name: str = "GA") -> None:
    """σ and T, as far as the family of this name has them."""
    family = FAMILIES[name]
    with st.container(gap=None):
        if "sigma" in family.parameters:
            _sigma_slider(family, loaded)
        if "T" in family.parameters:
            band_slider(loaded.lengths.max())


def kernel_controls(*, any_kernel: bool) -> None:
    """The rest of the kernel, for the sidebar. A control that would do nothing is left out.

    any_kernel: whether the kernel and its temperature can be chosen. If not, it is plain GA.
    """
    name = _kernel_picker() if any_kernel else "GA"
    family = FAMILIES[name]
    with st.expander("More parameters"):
        if "lam" in family.parameters:
            lam_slider()
        if "local" in family.parameters:
            _local_kernel_picker()
        if any_kernel:
            _temperature_control(family)
        is_tempered = any_kernel and (state.get("temperature") or state.get("t"))
        if "lam" in family.parameters and (state.get("lam") != 1 or is_tempered):
            st.caption(f"{name} is guaranteed positive definite only at λ = 1 and t = 1.")


def _kernel_picker() -> str:
    titles = {name: FAMILIES[name].title for name in state.PARAMETERS["kernel"].bounds}
    return bound(st.selectbox, "kernel", "Kernel", list(titles), format_func=titles.get)


def _sigma_slider(family: Family, loaded: LoadedSet) -> None:
    heuristic = family.heuristic_sigma(loaded.scales)
    label = f"{SIGMA_LABEL}: {rounded(state.get('sigma') * heuristic)}"
    explained = f"The heuristic is {family.heuristic_in_words}: {rounded(heuristic)}."
    slider("sigma", label, SIGMAS, lambda factor: f"{rounded(factor)} × heuristic", help=explained)


def _local_kernel_picker() -> None:
    explained = (
        "It scores two points: Gaussian by their squared distance, and Laplace by the distance "
        "itself."
    )
    choice("local", "Local kernel", {"gaussian": "Gaussian", "laplace": "Laplace"}, help=explained)


def _temperature_control(family: Family) -> None:
    if state.get("t"):
        st.caption(f"The temperature t is fixed at {state.get('t'):.4g}.")
        st.button("Free the temperature", on_click=state.change, kwargs={"t": None})
        return

    def words(factor: float | None) -> str:
        if factor:
            return f"{factor:g} × median"
        return "default (1 × median)" if family.temperatures else "none (t = 1)"

    explained = (
        "The kernel is raised to the power 1/t. The median is that of |log k̃| over the pairs."
    )
    slider("temperature", "Temperature t", _TEMPERATURES, words, help=explained)
