"""The pair of series on Start and Alignment."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.drawing.pictures import pad_line
from gak.drawing.strokes import curve_of
from gak.figures import pair as figures
from gak.figures.style import X_COLOUR, Y_COLOUR
from gak.formulas import from_log
from gak.heuristics import Scales
from gak.ui import browser, controls, session, show, state, tables
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

MAX_POINTS = 20_000
_SKETCH_POINTS, _SKETCH_HEIGHT, _FIRST_PEAKS = 30, 4, {"x": 9, "y": 15}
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
        return cls(
            (loaded.data.series[i], loaded.data.series[j]),
            calls,
            loaded.at_sliders(),
            loaded.scales.sigma,
        )

    @property
    def slider_scales(self) -> tuple[float, int]:
        return self.heuristic_sigma, max(map(len, self.series))

    def alignment(self) -> Call:
        if max(map(len, self.series)) > MAX_POINTS:
            show.halt(
                f"A picture can have {MAX_POINTS:,} points a side. Resample the set on the Data page."
            )
        cost = 80 * self.kernel.cost(*self.series)
        return Call(gak.theory.alignment, self.kernel, *self.calls).cached(
            "Aligning the pair", cost
        )

    def logs(self) -> tuple[float, float]:
        """log k, and the same after normalising."""
        logs = result(Call(gak.GA.log, self.kernel, self.calls).cached("Summing"))
        return logs[0, 1], logs[0, 1] - logs.trace() / 2


def from_set(loaded: LoadedSet) -> Pair:
    return Pair.of(
        loaded, state.at_most("i", loaded.count - 1), state.at_most("j", loaded.count - 1)
    )


def _of_values(values: Any) -> Pair:
    data = gak.Dataset(values)
    return Pair.of(
        LoadedSet(
            data, Call(gak.Dataset, values).named("data"), Scales.of(data.series), np.arange(2)
        ),
        0,
        1,
    )


def typed() -> Pair:
    return _of_values([list(state.get(name)) for name in "xy"])


def _on_the_pad(name: str) -> np.ndarray:
    """The values that were sketched or typed, and until then a bump that fills the pad."""
    if state.get(name) != state.PARAMETERS[name].default:
        return np.array(state.get(name))
    return (0.5 + 2 * np.exp(-(((np.arange(_SKETCH_POINTS) - _FIRST_PEAKS[name]) / 3) ** 2))).round(
        2
    )


def sketched() -> Pair:
    return _of_values([_on_the_pad(name).tolist() for name in "xy"])


def pickers(loaded: LoadedSet, names: str = "xy") -> None:
    for place, name, series in zip(st.columns(len(names), wrap=False), "ij", names, strict=False):
        with place:
            index = controls.up_to(name, f"{series} is at position", loaded.count - 1)
            known = [] if loaded.data.ids is None else [f"id {loaded.names[index]}"]
            known += [] if loaded.data.labels is None else [f"of class {loaded.data.labels[index]}"]
            if known:
                st.caption(show.escape_markdown(", ".join(known)))


def _accept(name: str) -> None:
    text = st.session_state[f"typed_{name}"]
    try:
        state.change(**{name: state.typed_series(text)})
    except ValueError:
        session.widgets().mistyped[name] = text, state.get(name)


def typing_boxes(names: str = "xy") -> None:
    for place, name in zip(st.columns(len(names), wrap=False), names, strict=True):
        key = f"typed_{name}"
        mistyped = session.widgets().mistyped.get(name) == (
            st.session_state.get(key),
            state.get(name),
        )
        if not mistyped:
            st.session_state[key] = state.as_text(state.get(name), ", ")
        place.text_input(f"Values of {name}", key=key, on_change=_accept, args=(name,))
        if mistyped:
            st.error(
                f"Type {name} as 1 to {state.MAX_TYPED} numbers below 10¹² in size, such as 1, 2.5, 3."
            )


def sketch_pads(names: str = "xy") -> None:
    """A sketch sets the same values as typing does, so a link carries it."""
    for name, shade in zip(names, (X_COLOUR, Y_COLOUR), strict=False):
        values = _on_the_pad(name)
        low, high = min(0, values.min()), max(_SKETCH_HEIGHT, values.max())

        def take(track: Any, name: str = name, low: float = low, high: float = high) -> None:
            heights = low + (high - low) * curve_of(track, _SKETCH_POINTS)
            state.change(**{name: tuple(float(f"{round(height, 2):.4g}") for height in heights)})

        across = np.arange(len(values)) / (max(len(values), _SKETCH_POINTS) - 1)
        points = np.column_stack([across, (values - low) / (high - low)])
        browser.pad(
            f"sketch_{name}",
            take,
            [pad_line([points], shade, 2.5), pad_line(points[:, None], shade, 6)],
            ink=shade,
            label=f"A pad to sketch {name} on",
            hint=f"Sketch {name} here",
            style="height: 6rem",
        )


def draw_matrix(pair: Pair, matrix: str) -> None:
    found = result(pair.alignment())
    figure = figures.alignment_matrix(*pair.series, found, matrix)
    show.picture(figure, "alignment", "A matrix of every point of x against every point of y")
    if np.isinf(found.log_local).any():
        st.caption("The blank cells lie beyond the band.")
    if found.block != (1, 1):
        st.caption(
            "Each pixel shows the greatest of {} × {} cells. The values are exact.".format(
                *found.block
            )
        )
    if (channels := pair.series[0].shape[1]) > 3:
        st.caption(f"The edges show 3 of the {channels} channels. The kernel uses all.")


def offer_matrix(pair: Pair, matrix: str, **look: Any) -> None:
    def labelled(values: np.ndarray) -> pd.DataFrame:
        i, j = (
            range(1, len(x) + 1, size) for x, size in zip(pair.series, found.block, strict=True)
        )
        return tables.grid(values.T[::-1], ("point j of y", j[::-1]), ("point i of x =", i))

    found = result(pair.alignment())
    show.numbers(_FIELDS[matrix], getattr(pair.alignment(), _FIELDS[matrix]), labelled, **look)


def show_similarity(pair: Pair) -> None:
    st.metric("Similarity k̃, from 0 to 1", from_log(pair.logs()[1]))
    warn_of_no_path(pair)


def warn_of_no_path(pair: Pair) -> None:
    (n, m), T = map(len, pair.series), pair.kernel.T
    if T and abs(n - m) >= T:
        st.warning(
            f"No path fits in the band, so k is 0: the lengths {n} and {m} differ by T = {T} or more."
        )
        st.button(
            f"Widen the band to {abs(n - m) + 1}",
            on_click=state.change,
            kwargs={"T": abs(n - m) + 1},
        )


def kappa_in_words(kernel: gak.GA) -> str:
    if kernel.T is None:
        return "1 if their values are equal, and less the more they differ."
    return "1 if their values and their times are equal, and less the more either differs."


def weights_in_words(pair: Pair) -> str:
    """What the picture of P shows now, and which way σ would change it."""
    found, kernel, is_least = (
        result(pair.alignment()),
        pair.kernel,
        state.get("sigma") <= controls.SIGMAS[0],
    )
    if not len(found.path):
        return ""
    if kernel.T == 1 or min(map(len, pair.series)) == 1:
        return "Here there is only one path, so it has all the weight at any σ."
    on_path = found.weights[tuple((found.path // found.block).T)].mean()
    if on_path > 0.95:
        return "The heavy paths hardly stray from the cheapest. **Drag σ to the right**, and they spread out."
    if kernel.local == "laplace":
        return "Blue cells are where the heavy paths run. Laplace's κ may favour another path than the one drawn."
    if is_least:
        return "Even at this σ, several paths cost so nearly the same that they share the weight."
    return "Blue cells are where the heavy paths run. **Drag σ to the left**, and they close in on the cheapest."
