"""What the kernel sums for one pair."""

import numpy as np
import pandas as pd
import streamlit as st

from gak import theory
from gak.figures import pair as figures
from gak.theory.weights import band_cells, shift_sweep
from gak.ui import controls, pair, shell, show, state
from gak.ui.browser import live_sliders, on_click
from gak.ui.cache import compute
from gak.ui.lab import Lab

MOST_LISTED = 6
MATRICES = {
    "local": "κ scores each pair of points alone: 1 if their values are equal, less the more they differ.",
    "cumulative": "M adds up the paths from the first corner to each cell, so k is its last cell. "
    "Its colour scale follows its range.",
    "weights": "P is the share of k that comes from the paths through a cell.",
}


def chosen_pair(lab: Lab) -> pair.Pair:
    return pair.typed() if state.get("pair") == "typed" else pair.from_set(lab)


def pair_controls(lab: Lab) -> None:
    source = controls.choice(
        "pair", "Pair", {"set": "From the set", "typed": "Type my own"}, label_visibility="collapsed"
    )
    pair.typing_boxes() if source == "typed" else pair.pickers(lab)


def matrices(lab: Lab) -> None:
    two, matrix = chosen_pair(lab), state.get("matrix")
    kernel, (n, m) = two.lab.ga(), map(len, two.series)
    picture, side = show.columns()
    with live_sliders(side, *two.scales):
        with side:
            names = {"local": "Local κ", "cumulative": "Sums M", "weights": "Weights P"}
            controls.choice("matrix", "Matrix", names, label_visibility="collapsed")
            st.markdown(MATRICES[matrix])
            values = st.container()
            pair_controls(lab)
        with picture:
            pair.three_way(two, kernel, matrix)
        with values:
            pair.verdict(two, kernel)

    show.formula(
        r"M_{i,j}=\kappa(i,j)\,(M_{i-1,j-1}+M_{i-1,j}+M_{i,j-1})",
        rf"k(\X,\Y)=M_{{{n},{m}}}={show.tex_of_log(two.logs(kernel)[0])}",
        *show.local_kernel_formula(kernel),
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
    pair.three_way_numbers(two, kernel, matrix)


def matches(lab: Lab) -> None:
    two = chosen_pair(lab)
    kernel = two.lab.ga()
    picture, side = show.columns()
    with live_sliders(side, *two.scales):
        with side:
            st.markdown(
                "This is one alignment: the cheapest, which DTW picks. Where lines fan out, one series waits "
                "for the other. T limits how far a line may lean; σ does not move this path."
            )
            pair_controls(lab)
        path = two.alignment(kernel).path
        with picture:
            show.picture(figures.matched_points(*two.series, path), "matches", "x above y, matched points joined")
        with side:
            pair.verdict(two, kernel)
    show.numbers("path", path, f"{two.code(kernel)}numbers = gak.theory.alignment(kernel, x, y).path")


def paths(lab: Lab) -> None:
    two = pair.typed()
    kernel, (n, m) = two.lab.ga(), map(len, two.series)
    picture, side = show.columns()
    with live_sliders(side, *two.scales):
        with side:
            pair.typing_boxes()
        with picture:
            if max(n, m) > MOST_LISTED:
                count = theory.delannoy(n - 1, m - 1)
                show.halt(f"These have {count:,} alignments. To list them, type at most {MOST_LISTED} values each.")
            found, table = two.alignment(kernel), theory.paths(kernel, *two.series)
            i, j = min(state.get("cell_i"), n), min(state.get("cell_j"), m)
            show.picture(figures.recurrence_step(*two.series, found, i, j), "step", "The table M of two tiny series")
            on_click("step", lambda i, j: state.change(cell_i=max(i, 1), cell_j=max(j, 1)))
            bordered = np.pad(found.log_cumulative, (1, 0), constant_values=-np.inf)
            bordered[0, 0] = 0
            before = "+".join(show.tex_of_log(bordered[at]) for at in ((i - 1, j - 1), (i - 1, j), (i, j - 1)))
            st.markdown("**Click a cell.** Its number M is its own score κ, times the sum of the three before it.")
            kappa, total = show.tex_of_log(found.log_local[i - 1, j - 1]), show.tex_of_log(bordered[i, j])
            show.formula(rf"M_{{{i},{j}}}={kappa}\cdot({before})={total}")
        with side:
            st.markdown(
                f"These **{len(table):,}** paths add up to the last cell, k = ${show.tex_of_log(bordered[n, m])}$."
            )
            listed = {"Path": table["steps"], "Cost": table["cost"], "Share of k": table["share"]}
            share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
            st.dataframe(pd.DataFrame(listed), height=250, hide_index=True, column_config={"Share of k": share})
            st.caption("A path's cost is its sum of squared differences. DTW is the least cost.")
    code = two.code(kernel)
    show.numbers("paths", table, f"{code}numbers = gak.theory.paths(kernel, x, y)", "Numbers and code: the paths")
    pair.three_way_numbers(two, kernel, "cumulative")


def shift(lab: Lab) -> None:
    two = chosen_pair(lab)
    kernel, x = two.lab.ga(), two.series[0]
    picture, side = show.columns()
    with live_sliders(side, *two.scales):
        with side:
            st.markdown(
                ":blue[**x**] slides past a copy of itself. DTW needs one path that fits, and forgives most shifts. "
                "GA counts such paths, and a larger shift leaves fewer. **Drag σ to the left**, until any shift "
                "ruins the match without warping, and see how much GA still forgives."
            )
            pair_controls(lab)
        with picture:
            cost = 200 * pair.Pair(two.lab, two.i, two.i).cost(kernel)
            table = compute("Shifting", (two.lab.key, two.i, kernel), lambda _: shift_sweep(kernel, x), cost)
            show.picture(figures.shift_curves(table), "shift", "Three kernels against the shift")
    show.numbers("shift", table, f"{two.code(kernel)}numbers = gak.theory.shift_sweep(kernel, x)")


shell.page(
    "Alignment",
    "What does the kernel sum?",
    "An **alignment** is a path through the grid of x against y, by the steps →, ↑ and ↗. "
    "One pass over the grid adds up all of them.",
    {"The matrices": matrices, "Matched points": matches, "Every path of a tiny pair": paths, "Shift": shift},
    presets={
        "Only the DTW path is left": {"set": "ItalyPowerDemand", "sigma": 0.001},
        "Figure 2: a narrow band": {"pair": "typed", "x": (0.0,) * 10, "y": (0.0,) * 10, "T": 3, "matrix": "local"},
        "Warping forgives a shift": {"set": "shifted", "noise": 0.0, "sigma": 0.2, "view": "shift"},
    },
    sidebar="live",
)
