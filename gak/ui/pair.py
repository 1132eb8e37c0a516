"""The pair of series on Start and Alignment."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from gak import theory
from gak.datasets import Dataset
from gak.engine.gram import pair_cost
from gak.figures import pair as figures
from gak.kernels import GA
from gak.theory.weights import Alignment
from gak.ui import controls, show, state
from gak.ui.cache import compute
from gak.ui.lab import Lab

MOST_POINTS = 20_000
_FIELDS = {"weights": "weights", "local": "log_local", "cumulative": "log_cumulative"}


@dataclass(frozen=True)
class Pair:
    lab: Lab
    i: int
    j: int

    @property
    def series(self) -> tuple[np.ndarray, np.ndarray]:
        return self.lab.data.series[self.i], self.lab.data.series[self.j]

    @property
    def scales(self) -> tuple[float, int]:
        """The heuristic σ and the greatest length, for the sliders."""
        return self.lab.sigma(), max(map(len, self.series))

    def code(self, kernel: GA) -> str:
        taken = f"\nx, y = data.series[{self.i}], data.series[{self.j}]" if self.lab.code.startswith("data") else ""
        return f"{self.lab.code}{taken}\nkernel = gak.{kernel}\n"

    def cost(self, kernel: GA) -> float:
        x, y = self.series
        return pair_cost(len(x), len(y), self.lab.channels, kernel.T)

    def alignment(self, kernel: GA) -> Alignment:
        if max(map(len, self.series)) > MOST_POINTS:
            show.halt(f"A picture can have {MOST_POINTS:,} points a side. Resample the set on the Data page.")
        return compute(
            "Aligning the pair",
            (self.lab.key, self.i, self.j, kernel),
            lambda progress: theory.alignment(kernel, *self.series, progress=progress),
            80 * self.cost(kernel),
        )

    def logs(self, kernel: GA) -> tuple[float, float]:
        """log k, and the same after normalising."""
        logs = compute("Summing", (self.lab.key, self.i, self.j, kernel), lambda _: kernel.log(self.series))
        return logs[0, 1], logs[0, 1] - logs.trace() / 2


def from_set(lab: Lab) -> Pair:
    return Pair(lab, state.at_most("i", lab.count - 1), state.at_most("j", lab.count - 1))


def typed() -> Pair:
    x, y = (np.array(state.get(name)) for name in "xy")
    return Pair(Lab.of(Dataset([x, y]), f"x, y = {x.tolist()}, {y.tolist()}"), 0, 1)


def pickers(lab: Lab) -> None:
    for place, name, series in zip(st.columns(2, wrap=False), "ij", (":blue[**x**]", ":orange[**y**]"), strict=True):
        with place:
            index = controls.up_to(name, f"{series} is series", lab.count - 1)
            if lab.data.labels is not None:
                st.caption(f"of class {show.plain(lab.data.labels[index])}")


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
            st.error(f"Type {name} as 1 to {state.MOST_TYPED} numbers below 10¹² in size, such as 1, 2.5, 3.")


def three_way(pair: Pair, kernel: GA, matrix: str) -> None:
    found = pair.alignment(kernel)
    figure = figures.three_way(*pair.series, found, matrix)
    show.picture(figure, "three_way", "A matrix of every point of x against every point of y")
    if np.isinf(found.log_local).any():
        st.caption("The blank cells lie beyond the band.")
    if found.block != (1, 1):
        st.caption("Each pixel shows the greatest of {} × {} cells. The values are exact.".format(*found.block))
    if pair.lab.channels > 3:
        st.caption(f"The edges show 3 of the {pair.lab.channels} channels. The kernel uses all.")


def three_way_numbers(pair: Pair, kernel: GA, matrix: str) -> None:
    code = f"{pair.code(kernel)}numbers = gak.theory.alignment(kernel, x, y).{_FIELDS[matrix]}"
    show.numbers(_FIELDS[matrix], getattr(pair.alignment(kernel), _FIELDS[matrix]), code)


def verdict(pair: Pair, kernel: GA) -> None:
    """The pair's similarity, and why it is 0 if it is."""
    log_similarity, (n, m) = pair.logs(kernel)[1], map(len, pair.series)
    st.metric("Similarity k̃, from 0 to 1", figures.from_log(log_similarity))
    if log_similarity == -np.inf:
        st.warning(f"No path fits in the band, so k is 0: the lengths {n} and {m} differ by T = {kernel.T} or more.")
        st.button(f"Widen the band to {abs(n - m) + 1}", on_click=state.change, kwargs={"T": abs(n - m) + 1})
