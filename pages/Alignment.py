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
from gak.theory.weights import band_cells
from gak.ui import controls, shell, show, state
from gak.ui.browser import live_sliders, on_click
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet
from gak.ui.quiz import Answer

MAX_LISTED = 6
MATRICES = {
    "local": "κ scores each pair of points alone: {kappa}",
    "cumulative": "M adds up the paths from the first corner to each cell, so k is its last cell. "
    "Its colour scale follows its range.",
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
    sidebar="live",
)


def source_of_pair() -> str:
    return "typed" if state.get("view") == "paths" else state.get("pair")


def chosen_pair(loaded: LoadedSet) -> pairs.Pair:
    if source_of_pair() == "set":
        return pairs.from_set(loaded)
    return pairs.typed() if source_of_pair() == "typed" else pairs.sketched()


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
    pair, matrix = chosen_pair(loaded), state.get("matrix")
    kernel, (n, m) = pair.kernel, map(len, pair.series)
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            names = {"local": "Local κ", "cumulative": "Sums M", "weights": "Weights P"}
            controls.choice("matrix", "Matrix", names, label_visibility="collapsed")
            st.markdown(MATRICES[matrix].format(kappa=pairs.kappa_in_words(kernel)))
            values = st.container()
            pair_controls(loaded)
        with picture:
            pairs.draw_matrix(pair, matrix)
        with values:
            pairs.show_similarity(pair)

    show.formula(
        r"M_{i,j}=\kappa(i,j)\,(M_{i-1,j-1}+M_{i-1,j}+M_{i,j-1})",
        rf"k(\X,\Y)=M_{{{n},{m}}}={tex_of_log(pair.logs()[0])}",
        *formulas.local_kernel(kernel),
    )
    st.markdown(
        f"The recurrence visits **{band_cells(n, m, kernel.T):,}** of the {n * m:,} cells. A band keeps those "
        "with |i − j| < T and fades them towards its edge: that is the *triangular* kernel, TGA (Figure 2)."
    )
    with st.expander("Theorem 1, and where P comes from"):
        st.markdown(
            "**Theorem 1.** TGA is positive definite, costs O(T · min(n, m)) for lengths n and m, and is 0 when "
            "|n − m| ≥ T. At T = 1 it compares point by point, and as T grows it becomes GA.\n\n"
            "With B the same sum as M, but from a cell to the last corner, P = M · B / (κ · k)."
        )
        show.erratum(
            "It writes > for ≥. And its count of cells is only a bound: for n = m = 10 and T = 3 it gives 47, "
            f"where there are {band_cells(10, 10, 3)}."
        )
    pairs.offer_matrix(pair, matrix)


@page.tab("Matched points")
def matches(loaded: LoadedSet) -> None:
    pair = chosen_pair(loaded)
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            st.markdown(
                f"This is one alignment: the cheapest{' in the band' if pair.kernel.T else ', which DTW picks'}. "
                "Where lines fan out, one series waits for the other. T limits how far a line may lean; "
                "σ does not move this path."
            )
            pair_controls(loaded)
        path = pair.alignment().path
        with picture:
            show.picture(
                figures.matched_points(*pair.series, result(path)),
                "matches",
                "x above y, matched points joined",
            )
        with side:
            pairs.show_similarity(pair)
    show.numbers(
        "path", path, lambda cells: pd.DataFrame(cells + 1, columns=["point of x", "point of y"])
    )


@page.tab("Every path of a tiny pair", sidebar="none")
def paths(loaded: LoadedSet) -> None:
    with st.sidebar:
        controls.kernel_controls(loaded, any_kernel=False, sliders=False)
    pair = pairs.typed()
    kernel, (n, m) = pair.kernel, map(len, pair.series)
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            pairs.typing_boxes()
            if max(n, m) > MAX_LISTED:
                st.button(
                    "Return to the tiny pair", on_click=state.change, kwargs=state.defaults("xy")
                )
        with picture:
            if max(n, m) > MAX_LISTED:
                count = theory.delannoy(n - 1, m - 1)
                show.halt(
                    f"These have {count:,} alignments. To list them, type at most {MAX_LISTED} values each."
                )
            found, table = (
                result(pair.alignment()),
                result(listing := Call(theory.paths, kernel, *pair.calls)),
            )
            i, j = min(state.get("cell_i"), n), min(state.get("cell_j"), m)
            show.picture(
                figures.recurrence_step(*pair.series, found, i, j),
                "step",
                "The table M of two tiny series",
            )
            on_click("step", lambda i, j: state.change(cell_i=max(i, 1), cell_j=max(j, 1)))
            bordered = np.pad(found.log_cumulative, (1, 0), constant_values=-np.inf)
            bordered[0, 0] = 0
            before = "+".join(
                tex_of_log(bordered[at]) for at in ((i - 1, j - 1), (i - 1, j), (i, j - 1))
            )
            st.markdown(
                "**Click a cell.** Its number M is its own score κ, times the sum of the three before it. "
                "The bluer a cell, the heavier the paths through it."
            )
            kappa, total = tex_of_log(found.log_local[i - 1, j - 1]), tex_of_log(bordered[i, j])
            show.formula(rf"M_{{{i},{j}}}={kappa}\cdot({before})={total}")
            gap = float(pair.series[0][i - 1, 0] - pair.series[1][j - 1, 0])
            show.formula(*formulas.local_kernel(kernel), rf"\X_{i}-\Y_{j}={gap:.4g}")
        with side:
            path_table(pair, table, bordered[n, m])
    show.numbers("paths", listing, title="Numbers and code: the paths")
    pairs.offer_matrix(pair, "cumulative", title="Numbers and code: the table M")


def path_table(pair: pairs.Pair, table: pd.DataFrame, log_k: float) -> None:
    if table.empty:
        pairs.warn_of_no_path(pair)
        return
    total = f"the last cell, k = ${tex_of_log(log_k)}$."
    st.markdown(
        f"These **{len(table):,}** paths add up to {total}"
        if len(table) > 1
        else f"The one path weighs {total}"
    )
    if log_k < math.log(1e-6) and state.get("sigma") < 1:
        st.info("At so small a σ, the numbers are too tiny to check by hand.")
        st.button("Return σ to the heuristic", on_click=state.change, kwargs={"sigma": 1.0})
    listed = {"Path": table["steps"], "Weight": table["log_weight"].map(from_log)}
    listed |= {"Share": 100 * table["share"], "Cost": table["cost"]}
    formats = {"Share": st.column_config.NumberColumn(format="%.1f%%")}
    show.table(
        "paths", pd.DataFrame(listed), height=min(250, 38 + 35 * len(table)), column_config=formats
    )
    st.caption(
        "A path's weight is the product of its cells' κ. Its cost is its sum of squared differences."
    )


@page.tab("Shift")
def shift(loaded: LoadedSet) -> None:
    pair = chosen_pair(loaded)
    kernel, x = pair.kernel, pair.series[0]
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with side:
            st.markdown(
                ":blue[**x**] slides past a copy of itself. DTW needs only one path that fits. GA counts such paths, "
                "and a larger shift leaves fewer. "
                + (
                    "At T = 1 nothing can warp, so GA forgives no more than that."
                    if kernel.T == 1
                    else "The smaller σ, the sooner a shift ruins the match without warping. "
                    "See how much GA still forgives."
                )
            )
            pair_controls(loaded, "x")
        with picture:
            sweep = Call(theory.shift_sweep, kernel, pair.calls[0]).cached(
                "Shifting", 200 * kernel.cost(x, x)
            )
            show.picture(
                figures.shift_curves(result(sweep)), "shift", "Three kernels against the shift"
            )
    show.numbers("shift", sweep)


@page.question(
    "Go from no band to T = 1, which forbids all warping. At this σ, what happens to the similarity of x and y?",
    "It falls to 0",
    "It falls",
    "It stays the same",
    "It rises",
)
def no_warping(loaded: LoadedSet) -> Answer:
    pair = chosen_pair(loaded)
    free, rigid = (replace(pair, kernel=replace(pair.kernel, T=T)).logs()[1] for T in (None, 1))
    change = f"It goes from ${tex_of_log(free)}$ to ${tex_of_log(rigid)}$."
    if rigid == -np.inf:
        choice, cause = 0, "Their lengths differ, so no path keeps to the diagonal."
    elif from_log(rigid) == from_log(free):
        choice, cause = 2, "At this σ, warping gains them nothing that shows."
    elif free + math.log(0.9) < rigid < free:
        choice, cause = 1, "That is little: at this σ they are nearly as alike without warping."
    elif rigid < free:
        choice, cause = 1, "The paths off the diagonal were what matched them well."
    else:
        choice, cause = (
            3,
            "The band takes more from each series' match with itself, by which k is divided.",
        )
    look = {name: state.get(name) for name in ("view", "sigma", "lam", "local")} | {"T": 1}
    return Answer(choice, f"{change} {cause}", look, is_of_the_set=source_of_pair() == "set")


if __name__ == "__main__":
    page.show()
