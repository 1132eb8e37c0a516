"""What the kernel sums for one pair."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from gak import formulas, theory
from gak.figures import pair as figures
from gak.formulas import from_log, tex_of_log
from gak.pages.alignment import pairs
from gak.theory.weights import Alignment, band_cells
from gak.ui import controls, shell, show, state
from gak.ui.browser import live_sliders, on_click
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet
from gak.ui.quiz import Answer

MAX_LISTED = 6  # the most points of a series whose paths are listed
LEAST_LOG = -700  # of a number that a double holds
VISIBLE_GAP = 0.02  # between two curves on a scale from 0 to 1
MATRIX_NAMES = {"local": "Local κ", "cumulative": "Sums M", "weights": "Weights P"}
MATRIX_TEXTS = {
    "local": "κ scores each pair of points alone: {kappa}",
    "cumulative": "M adds up the paths from the first corner to each cell, so k is its last cell. "
    "The colours are of its natural logarithm, and follow its range.",
    "weights": "P is the share of k that comes from the paths through a cell.",
}

page = shell.Page(
    "Alignment",
    "An **alignment** is a path through the grid of x against y, by the steps →, ↑ and ↗. "
    "One pass over the grid adds up all of them.",
    presets={
        "Only the DTW path is left": {"set": "ItalyPowerDemand", "sigma": 0.001},
        "Figure 2: a narrow band": {
            "pair": "typed",
            "x": (0.0,) * 10,
            "y": (0.0,) * 10,
            "T": 3,
            "matrix": "local",
        },
        "Warping forgives a shift": {"set": "shifted", "noise": 0.0, "sigma": 0.2, "view": "shift"},
    },
)


def source_of_pair() -> str:
    """Where the pair comes from. The tab that lists every path needs a tiny one, which is typed."""
    return "typed" if state.get("view") == "paths" else state.get("pair")


def chosen_pair(loaded: LoadedSet) -> pairs.Pair:
    match source_of_pair():
        case "set":
            return pairs.from_set(loaded)
        case "typed":
            return pairs.typed()
        case _:
            return pairs.sketched()


def pair_controls(loaded: LoadedSet, names: str = "xy") -> None:
    sources = {"set": "From the set", "typed": "Type", "sketched": "Sketch"}
    match controls.choice("pair", "Pair", sources, label_visibility="collapsed"):
        case "set":
            pairs.pickers(loaded, names)
        case "typed":
            pairs.typing_boxes(names)
        case "sketched":
            pairs.sketch_pads(names)


@page.tab("The matrices")
def matrices(loaded: LoadedSet) -> None:
    pair = chosen_pair(loaded)
    kernel = pair.kernel
    n, m = pair.lengths
    matrix = state.get("matrix")
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            controls.choice("matrix", "Matrix", MATRIX_NAMES, label_visibility="collapsed")
            st.markdown(MATRIX_TEXTS[matrix].format(kappa=pairs.kappa_in_words(kernel)))
            above_controls = st.container()
            pair_controls(loaded)
        with picture:
            pairs.draw_matrix(pair, matrix)
        with above_controls:
            pairs.show_similarity(pair)

    show.formula(
        r"M_{i,j}=\kappa(i,j)\,(M_{i-1,j-1}+M_{i-1,j}+M_{i,j-1})",
        rf"k(\X,\Y)=M_{{{n},{m}}}={tex_of_log(pair.log_k())}",
        *formulas.local_kernel(kernel),
    )
    st.markdown(
        f"The recurrence visits **{band_cells(n, m, kernel.T):,}** of the {n * m:,} cells. "
        "A band keeps those with |i − j| < T and fades them towards its edge: "
        "that is the *triangular* kernel, TGA (Figure 2)."
    )
    with st.expander("Theorem 1, and where P comes from"):
        st.markdown(
            "**Theorem 1.** TGA is positive definite, costs O(T · min(n, m)) for lengths n and m, "
            "and is 0 when |n − m| ≥ T. At T = 1 it compares point by point, "
            "and as T grows it becomes GA.\n\n"
            "With B the same sum as M, but from a cell to the last corner, P = M · B / (κ · k)."
        )
        show.erratum(
            "It writes > for ≥. And its count of cells is only a bound: "
            f"for n = m = 10 and T = 3 it gives 47, where there are {band_cells(10, 10, 3)}."
        )
    pairs.offer_matrix(pair, matrix)


def path_as_table(cells: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(cells + 1, columns=["point of x", "point of y"])


@page.tab("Matched points")
def matches(loaded: LoadedSet) -> None:
    pair = chosen_pair(loaded)
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            which = "the cheapest in the band" if pair.kernel.T else "the cheapest, which DTW picks"
            st.markdown(
                f"This is one alignment: {which}. Where lines fan out, one series waits for the "
                "other. T limits how far a line may lean; σ does not move this path."
            )
            pair_controls(loaded)
        path = pair.alignment().path
        with picture:
            figure = figures.matched_points(*pair.curves, result(path))
            show.picture(figure, "matches", "x above y, matched points joined")
        with side:
            pairs.show_similarity(pair)
    show.numbers("path", path, path_as_table)


@page.tab("Every path of a tiny pair", sidebar="none")
def paths() -> None:
    with st.sidebar:
        controls.kernel_controls(any_kernel=False)
    pair = pairs.typed()
    n, m = pair.lengths
    is_too_long = max(n, m) > MAX_LISTED
    listing = Call(theory.paths, pair.kernel, *pair.calls)
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            pairs.typing_boxes()
            if is_too_long:
                tiny_pair = state.defaults("xy")
                st.button("Return to the tiny pair", on_click=state.change, kwargs=tiny_pair)
        with picture:
            if is_too_long:
                show.halt(
                    f"These have {theory.delannoy(n - 1, m - 1):,} alignments. "
                    f"To list them, type at most {MAX_LISTED} values each."
                )
            alignment = result(pair.alignment())
            recurrence_step(pair, alignment)
        with side:
            path_table(pair, result(listing), alignment.log_cumulative[-1, -1])
    show.numbers("paths", listing, title="Numbers and code: the paths")
    offer_table(pair, alignment.log_cumulative)


def offer_table(pair: pairs.Pair, log_M: np.ndarray) -> None:
    """The numbers in the picture, or their logarithms if a spreadsheet would make them 0."""
    logs = pair.alignment().log_cumulative
    if (log_M[np.isfinite(log_M)] > LEAST_LOG).all():
        pairs.offer_cells(pair, "M", Call(np.exp, logs), title="Numbers and code: the table M")
    else:
        title = "Numbers and code: the natural logarithms of M, which is too small for a file"
        pairs.offer_cells(pair, "log_M", logs, title=title)


def recurrence_step(pair: pairs.Pair, alignment: Alignment) -> None:
    """The table M, and the arithmetic of the cell (i, j) that was clicked, counted from 1."""
    x, y = pair.series
    i = min(state.get("cell_i"), len(x))
    j = min(state.get("cell_j"), len(y))
    figure = figures.recurrence_step(x, y, alignment, i, j)
    show.picture(figure, "step", "The table M of two tiny series")
    on_click("step", lambda i, j: state.change(cell_i=max(i, 1), cell_j=max(j, 1)))
    st.markdown(
        "**Click a cell.** Its number M is its own score κ, times the sum of the three before it. "
        "The bluer a cell, the heavier the paths through it."
    )

    # Row 0 and column 0 are the border, where M is 0, but for a 1 in the corner.
    log_M = np.pad(alignment.log_cumulative, (1, 0), constant_values=-np.inf)
    log_M[0, 0] = 0
    before = "+".join(map(tex_of_log, (log_M[i - 1, j - 1], log_M[i - 1, j], log_M[i, j - 1])))
    kappa = tex_of_log(alignment.log_local[i - 1, j - 1])
    show.formula(rf"M_{{{i},{j}}}={kappa}\cdot({before})={tex_of_log(log_M[i, j])}")

    gap = float(x[i - 1, 0] - y[j - 1, 0])
    show.formula(*formulas.local_kernel(pair.kernel), rf"\X_{i}-\Y_{j}={gap:.4g}")


def path_table(pair: pairs.Pair, table: pd.DataFrame, log_k: float) -> None:
    """Show the table that `theory.paths` gives, and that its weights add up to k."""
    if table.empty:
        pairs.warn_of_no_path(pair)
        return
    total = f"the last cell, k = ${tex_of_log(log_k)}$."
    if len(table) > 1:
        st.markdown(f"These **{len(table):,}** paths add up to {total}")
    else:
        st.markdown(f"The one path weighs {total}")
    if log_k < math.log(1e-6) and state.get("sigma") < 1:
        st.info("At so small a σ, the numbers are too tiny to check by hand.")
        st.button("Return σ to the heuristic", on_click=state.change, kwargs={"sigma": 1.0})

    columns = {
        "Path": table["steps"],
        "Weight": table["log_weight"].map(from_log),
        "Share": 100 * table["share"],
        "Cost": table["cost"],
    }
    formats = {"Share": st.column_config.NumberColumn(format="%.1f%%")}
    height = min(250, 38 + 35 * len(table))
    show.table("paths", pd.DataFrame(columns), height=height, column_config=formats)
    st.caption(
        "A path's weight is the product of its cells' κ. "
        "Its cost is its sum of squared differences."
    )


@page.tab("Shift")
def shift(loaded: LoadedSet) -> None:
    pair = chosen_pair(loaded)
    kernel = pair.kernel
    x, _ = pair.series
    sweep = Call(theory.shift_sweep, kernel, pair.calls[0])
    sweep = sweep.cached("Shifting", 200 * kernel.cost(x, x))
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            st.markdown(
                ":blue[**x**] slides past a copy of itself. DTW needs only one path that fits. "
                "GA adds up all paths, the poor ones too."
            )
            finding = st.empty()
            pair_controls(loaded, "x")
        with picture:
            curves = result(sweep)
            show.picture(figures.shift_curves(curves), "shift", "Three kernels against the shift")
        finding.markdown(what_warping_gains(curves, kernel.T))
    show.numbers("shift", sweep)


def what_warping_gains(curves: pd.DataFrame, T: int | None) -> str:
    if T == 1:
        return "At T = 1 nothing can warp, so GA is the same as “no warping”."
    gains = curves["ga"] - curves["no_warping"]
    lies_above = gains.max() > VISIBLE_GAP
    lies_below = gains.min() < -VISIBLE_GAP
    if lies_above and not lies_below:
        return "Here GA lies **above** “no warping”: it forgives a part of the shift."
    if lies_above:
        finding = "Here GA lies above “no warping” for some shifts, and below it for others."
    elif lies_below:
        finding = "Here GA lies **below** “no warping”, so warping gains it nothing."
    else:
        finding = "Here GA and “no warping” are nearly the same."
    return (
        f"{finding} Warping gains most where σ is small enough for a mismatch to hurt: **drag σ**."
    )


@page.question(
    "Go from no band to T = 1, which forbids all warping. "
    "At this σ, what happens to the similarity of x and y?",
    "It falls to 0",
    "It falls",
    "It stays the same",
    "It rises",
)
def no_warping(loaded: LoadedSet) -> Answer:
    pair = chosen_pair(loaded)
    free = replace(pair, kernel=replace(pair.kernel, T=None)).log_similarity()
    rigid = replace(pair, kernel=replace(pair.kernel, T=1)).log_similarity()
    if rigid == -np.inf:
        choice = 0
        cause = "Their lengths differ, so no path keeps to the diagonal."
    elif from_log(rigid) == from_log(free):
        choice = 2
        cause = "At this σ, warping gains them nothing that shows."
    elif free + math.log(0.9) < rigid < free:
        choice = 1
        cause = "That is little: at this σ they are nearly as alike without warping."
    elif rigid < free:
        choice = 1
        cause = "The paths off the diagonal were what matched them well."
    else:
        choice = 3
        cause = "The band takes more from each series' match with itself, by which k is divided."
    reason = f"It goes from ${tex_of_log(free)}$ to ${tex_of_log(rigid)}$. {cause}"
    look = {name: state.get(name) for name in ("view", "sigma", "lam", "local")} | {"T": 1}
    return Answer(choice, reason, look, is_of_the_set=source_of_pair() == "set")


if __name__ == "__main__":
    page.show()
