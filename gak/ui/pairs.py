"""The pair of series on Start and Alignment."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

import gak
from gak.figures import pair as figures
from gak.formulas import from_log
from gak.heuristics import Scales
from gak.ui import controls, show, state
from gak.ui.call import Call
from gak.ui.compute import result
from gak.ui.loaded import LoadedSet

MAX_POINTS = 20_000
_FIELDS = {"weights": "weights", "local": "log_local", "cumulative": "log_cumulative"}


@dataclass(frozen=True)
class Pair:
    series: tuple[np.ndarray, np.ndarray]
    calls: tuple[Call, Call]  # those that make x and y
    kernel: gak.GA  # at the sliders
    heuristic_sigma: float

    @classmethod
    def of(cls, loaded: LoadedSet, i: int, j: int) -> "Pair":
        calls = loaded.call.series[i].named("x"), loaded.call.series[j].named("y")
        return cls((loaded.data.series[i], loaded.data.series[j]), calls, loaded.at_sliders(), loaded.scales.sigma)

    @property
    def slider_scales(self) -> tuple[float, int]:
        return self.heuristic_sigma, max(map(len, self.series))

    def alignment(self) -> Call:
        if max(map(len, self.series)) > MAX_POINTS:
            show.halt(f"A picture can have {MAX_POINTS:,} points a side. Resample the set on the Data page.")
        cost = 80 * self.kernel.cost(*self.series)
        return Call(gak.theory.alignment, self.kernel, *self.calls).cached("Aligning the pair", cost)

    def logs(self) -> tuple[float, float]:
        """log k, and the same after normalising."""
        logs = result(Call(gak.GA.log, self.kernel, self.calls).cached("Summing"))
        return logs[0, 1], logs[0, 1] - logs.trace() / 2


def from_set(loaded: LoadedSet) -> Pair:
    return Pair.of(loaded, state.at_most("i", loaded.count - 1), state.at_most("j", loaded.count - 1))


def typed() -> Pair:
    values: Any = [list(state.get(name)) for name in "xy"]
    data = gak.Dataset(values)
    return Pair.of(LoadedSet(data, Call(gak.Dataset, values).named("data"), Scales.of(data.series)), 0, 1)


def pickers(loaded: LoadedSet) -> None:
    for place, name, series in zip(st.columns(2, wrap=False), "ij", (":blue[**x**]", ":orange[**y**]"), strict=True):
        with place:
            index = controls.up_to(name, f"{series} is series", loaded.count - 1)
            if loaded.data.labels is not None:
                st.caption(f"of class {show.escape_markdown(loaded.data.labels[index])}")


def _accept(name: str) -> None:
    text = st.session_state[f"typed_{name}"]
    try:
        state.change(**{name: state.typed_series(text)})
    except ValueError:
        st.session_state[f"mistyped_{name}"] = text, state.get(name)


def typing_boxes() -> None:
    for place, name, shade in zip(st.columns(2, wrap=False), "xy", ("blue", "orange"), strict=True):
        key = f"typed_{name}"
        mistyped = st.session_state.get(f"mistyped_{name}") == (st.session_state.get(key), state.get(name))
        if not mistyped:
            st.session_state[key] = state.as_text(state.get(name), ", ")
        place.text_input(f"Values of :{shade}[**{name}**]", key=key, on_change=_accept, args=(name,))
        if mistyped:
            st.error(f"Type {name} as 1 to {state.MAX_TYPED} numbers below 10¹² in size, such as 1, 2.5, 3.")


def draw_matrix(pair: Pair, matrix: str) -> None:
    found = result(pair.alignment())
    figure = figures.alignment_matrix(*pair.series, found, matrix)
    show.picture(figure, "alignment", "A matrix of every point of x against every point of y")
    if np.isinf(found.log_local).any():
        st.caption("The blank cells lie beyond the band.")
    if found.block != (1, 1):
        st.caption("Each pixel shows the greatest of {} × {} cells. The values are exact.".format(*found.block))
    if (channels := pair.series[0].shape[1]) > 3:
        st.caption(f"The edges show 3 of the {channels} channels. The kernel uses all.")


def offer_matrix(pair: Pair, matrix: str) -> None:
    show.numbers(_FIELDS[matrix], getattr(pair.alignment(), _FIELDS[matrix]))


def show_similarity(pair: Pair) -> None:
    """The pair's similarity, and why it is 0 if it is."""
    log_similarity, (n, m), T = pair.logs()[1], map(len, pair.series), pair.kernel.T
    st.metric("Similarity k̃, from 0 to 1", from_log(log_similarity))
    if log_similarity == -np.inf:
        st.warning(f"No path fits in the band, so k is 0: the lengths {n} and {m} differ by T = {T} or more.")
        st.button(f"Widen the band to {abs(n - m) + 1}", on_click=state.change, kwargs={"T": abs(n - m) + 1})
