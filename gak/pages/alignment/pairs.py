"""The pair of series on Start and Alignment."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.drawing.pictures import pad_line
from gak.drawing.strokes import curve_of
from gak.figures import pair as figures
from gak.figures.curves import Curve
from gak.figures.style import X_COLOUR, Y_COLOUR
from gak.formulas import from_log, tex_of_log
from gak.heuristics import Scales
from gak.ui import browser, controls, session, show, state, tables
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

MAX_POINTS = 20_000
_SKETCH_POINTS = 30
_SKETCH_HEIGHT = 4
_FIRST_PEAKS = {"x": 9, "y": 15}  # where the bump lies on a pad that is not yet drawn on
_TINY = 1e-4  # a smaller similarity is written with a power of ten


@dataclass(frozen=True)
class Pair:
    """The series x and y, with the kernel that compares them."""

    curves: tuple[Curve, Curve]
    calls: tuple[Call, Call]  # those that make x and y
    kernel: gak.GA  # at the sliders
    heuristic_sigma: float

    @classmethod
    def of(cls, loaded: LoadedSet, i: int, j: int) -> "Pair":
        """The set's series at the positions i and j."""
        x, y = loaded.curves([i, j])
        calls = loaded.call.series[i].named("x"), loaded.call.series[j].named("y")
        return cls((x, y), calls, loaded.at_sliders(), loaded.scales.sigma)

    @property
    def series(self) -> tuple[np.ndarray, np.ndarray]:
        """Of shapes (n, channels) and (m, channels)."""
        x, y = self.curves
        return x.values, y.values

    @property
    def lengths(self) -> tuple[int, int]:
        x, y = self.series
        return len(x), len(y)

    @property
    def slider_scales(self) -> tuple[float, int]:
        """The unit of σ's slider, and the end of T's."""
        return self.heuristic_sigma, max(self.lengths)

    def alignment(self) -> Call:
        if max(self.lengths) > MAX_POINTS:
            show.halt(
                f"A picture can have {MAX_POINTS:,} points a side. "
                "Resample the set on the Data page."
            )
        call = Call(gak.theory.alignment, self.kernel, *self.calls)
        return call.cached("Aligning the pair", 80 * self.kernel.cost(*self.series))

    def log_k(self) -> float:
        """log k(x, y), before normalising."""
        return self._log_gram()[0, 1]

    def log_similarity(self) -> float:
        """The logarithm of k̃ = k(x, y) / √(k(x, x)·k(y, y))."""
        logs = self._log_gram()
        return logs[0, 1] - logs.trace() / 2

    def _log_gram(self) -> np.ndarray:
        return result(Call(gak.GA.log, self.kernel, self.calls).cached("Summing"))


def from_set(loaded: LoadedSet) -> Pair:
    """The pair that the pickers choose."""
    i = state.at_most("i", loaded.count - 1)
    j = state.at_most("j", loaded.count - 1)
    return Pair.of(loaded, i, j)


def _of_values(values: Any) -> Pair:
    """The pair of two lists of numbers."""
    data = gak.Dataset(values)
    call = Call(gak.Dataset, values).named("data")
    return Pair.of(LoadedSet(data, call, Scales.of(data.series), np.arange(2)), 0, 1)


def typed() -> Pair:
    """The pair in the typing boxes."""
    return _of_values([list(state.get(name)) for name in "xy"])


def _on_the_pad(name: str) -> np.ndarray:
    """The values that were sketched or typed, and until then a bump that fills the pad."""
    if state.get(name) != state.PARAMETERS[name].default:
        return np.array(state.get(name))
    from_peak = np.arange(_SKETCH_POINTS) - _FIRST_PEAKS[name]
    bump = 0.5 + 2 * np.exp(-((from_peak / 3) ** 2))
    return bump.round(2)


def sketched() -> Pair:
    """The pair on the pads."""
    return _of_values([_on_the_pad(name).tolist() for name in "xy"])


def pickers(loaded: LoadedSet, names: str = "xy") -> None:
    """For each named series, a box for its position in the set, above its id and class."""
    columns = st.columns(len(names), wrap=False)
    for column, parameter, name in zip(columns, "ij", names, strict=False):
        with column:
            index = controls.up_to(parameter, f"{name} is at position", loaded.count - 1)
            known = []
            if loaded.data.ids is not None:
                known.append(f"id {loaded.names[index]}")
            if loaded.data.labels is not None:
                known.append(f"of class {loaded.data.labels[index]}")
            if known:
                st.caption(show.escape_markdown(", ".join(known)))


def _accept(name: str) -> None:
    text = st.session_state[f"typed_{name}"]
    try:
        state.change(**{name: state.typed_series(text)})
    except ValueError:
        session.widgets().mistyped[name] = text, state.get(name)


def typing_boxes(names: str = "xy") -> None:
    """For each named series, a box for its values. Mistyped text stays there, to be corrected."""
    for column, name in zip(st.columns(len(names), wrap=False), names, strict=True):
        key = f"typed_{name}"
        text_and_values = st.session_state.get(key), state.get(name)
        is_mistyped = session.widgets().mistyped.get(name) == text_and_values
        if not is_mistyped:
            st.session_state[key] = state.as_text(state.get(name), ", ")
        column.text_input(f"Values of {name}", key=key, on_change=_accept, args=(name,))
        if is_mistyped:
            st.error(
                f"Type {name} as 1 to {state.MAX_TYPED} numbers below 10¹² in size, "
                "such as 1, 2.5, 3."
            )


def _take_sketch(name: str, low: float, high: float, track: Any) -> None:
    """Set a series to a pen's track, on a pad that spans the values from `low` to `high`."""
    heights = low + (high - low) * curve_of(track, _SKETCH_POINTS)
    values = tuple(float(f"{round(height, 2):.4g}") for height in heights)
    state.change(**{name: values})


def sketch_pads(names: str = "xy") -> None:
    """A pad for each named series. It sets the same values as typing does, so a link carries it."""
    for name, colour in zip(names, (X_COLOUR, Y_COLOUR), strict=False):
        values = _on_the_pad(name)
        low = min(0, values.min())
        high = max(_SKETCH_HEIGHT, values.max())
        across = np.arange(len(values)) / (max(len(values), _SKETCH_POINTS) - 1)
        points = np.column_stack([across, (values - low) / (high - low)])
        line = pad_line([points], colour, 2.5)
        dots = pad_line(points[:, None], colour, 6)
        browser.pad(
            f"sketch_{name}",
            partial(_take_sketch, name, low, high),
            [line, dots],
            ink=colour,
            label=f"A pad to sketch {name} on",
            hint=f"Sketch {name} here",
            style="height: 6rem",
        )


def draw_matrix(pair: Pair, matrix: str) -> None:
    """The picture of one matrix, with a caption for whatever it leaves out."""
    alignment = result(pair.alignment())
    figure = figures.alignment_matrix(*pair.series, alignment, matrix)
    show.picture(figure, "alignment", "A matrix of every point of x against every point of y")
    if np.isinf(alignment.log_local).any():
        st.caption("The blank cells lie beyond the band.")
    if alignment.block != (1, 1):
        of_x, of_y = alignment.block
        st.caption(f"Each pixel shows the greatest of {of_x} × {of_y} cells. The values are exact.")
    channels = pair.series[0].shape[1]
    if channels > 3:
        st.caption(f"The edges show 3 of the {channels} channels. The kernel uses all.")


def offer_matrix(pair: Pair, matrix: str) -> None:
    """The numbers and the code of one matrix, as `draw_matrix` shows it."""
    found = pair.alignment()
    match matrix:
        case "weights":
            offer_cells(pair, "weights", found.weights)
        case "local":
            offer_cells(pair, "local", Call(np.exp, found.log_local))
        case "cumulative":
            offer_cells(pair, "log_M", found.log_cumulative, title="Numbers and code: log M")


def offer_cells(pair: Pair, name: str, cells: Call, **options: Any) -> None:
    """A number for each cell of the pair's grid. The options are those of `show.numbers`."""
    n, m = pair.lengths
    block = result(pair.alignment()).block
    i = range(1, n + 1, block[0])
    j = range(1, m + 1, block[1])

    def as_pictured(values: np.ndarray) -> pd.DataFrame:
        return tables.grid(values.T[::-1], ("point j of y", j[::-1]), ("point i of x =", i))

    show.numbers(name, cells, as_pictured, **options)


def show_similarity(pair: Pair) -> None:
    log = pair.log_similarity()
    with st.container(gap=None):
        st.metric("Similarity k̃, from 0 to 1", from_log(log))
        st.caption(_similarity_in_words(pair, log))
    warn_of_no_path(pair)


def _similarity_in_words(pair: Pair, log: float) -> str:
    """What a value means that is no ordinary fraction."""
    if np.array_equal(*pair.series):
        return "x and y are the same, so it is 1 at any σ."
    if from_log(log) == "1":
        return "It only rounds to 1: beside this σ, their differences are slight."
    if -np.inf < log < np.log(_TINY):
        return (
            f"That is ${tex_of_log(log)}$: tiny, but not 0. A path multiplies many scores below 1."
        )
    return "1 means the same, and 0 nothing alike."


def warn_of_no_path(pair: Pair) -> None:
    """If the band is too narrow for the lengths, say so, and offer the least that will do."""
    n, m = pair.lengths
    T = pair.kernel.T
    least_band = abs(n - m) + 1
    if T and least_band > T:
        st.warning(
            "No path fits in the band, so k is 0: "
            f"the lengths {n} and {m} differ by T = {T} or more."
        )
        st.button(
            f"Widen the band to {least_band}", on_click=state.change, kwargs={"T": least_band}
        )


def kappa_in_words(kernel: gak.GA) -> str:
    if kernel.T is None:
        return "1 if their values are equal, and less the more they differ."
    return "1 if their values and their times are equal, and less the more either differs."


def weights_in_words(pair: Pair) -> str:
    """What the picture of P shows now, and which way σ would change it."""
    alignment = result(pair.alignment())
    if not len(alignment.path):
        return ""
    if pair.kernel.T == 1 or min(pair.lengths) == 1:
        return "Here there is only one path, so it has all the weight at any σ."
    i, j = (alignment.path // alignment.block).T
    if alignment.weights[i, j].mean() > 0.95:
        return (
            "The heavy paths hardly stray from the cheapest. "
            "**Drag σ to the right**, and they spread out."
        )
    if pair.kernel.local == "laplace":
        return (
            "Blue cells are where the heavy paths run. "
            "Laplace's κ may favour another path than the one drawn."
        )
    if state.get("sigma") <= controls.SIGMAS[0]:
        return "Even at this σ, several paths cost so nearly the same that they share the weight."
    return (
        "Blue cells are where the heavy paths run. "
        "**Drag σ to the left**, and they close in on the cheapest."
    )
