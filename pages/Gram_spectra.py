"""The Gram matrix, its eigenvalues, and kernel PCA."""

from bisect import bisect
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak import theory
from gak.datasets import sample_indices
from gak.families import FAMILIES
from gak.figures import sets as figures
from gak.formulas import tex
from gak.heuristics import band_at
from gak.kernels import AlignmentKernel
from gak.theory.spectra import count_for_share, is_negative
from gak.ui import controls, navigation, shell, show, state, tables
from gak.ui.browser import on_click
from gak.ui.calls import Call, result
from gak.ui.faults import warn_of_kernel
from gak.ui.loaded import LoadedSet
from gak.ui.quiz import Answer

# The tab of eigenvalues and the question take the same sample, so that they agree.
SPECTRA_MATRICES = 18  # the tab's cost, in Gram matrices
SPECTRA_SERIES = 150  # the most in the sample

page = shell.Page(
    "Gram spectra",
    "A support vector machine (SVM) never sees the series, "
    "only their **Gram matrix**: how alike each pair is.",
    presets={
        "Nine speakers, nine blocks": {"set": "JapaneseVowels"},
        "σ too small: the identity": {"sigma": 0.003},
        "σ too large: all ones": {"set": "GunPoint", "sigma": 30.0},
    },
    sidebar="any kernel",
)


def kernel_formula(kernel: AlignmentKernel) -> None:
    normalised = r"K_{a,b}=\Big(\frac{k(x_a,x_b)}{\sqrt{k(x_a,x_a)\,k(x_b,x_b)}}\Big)"
    power = "" if kernel.temperature == 1 else f"^{{1/{tex(kernel.temperature)}}}"
    family = FAMILIES[state.get("kernel")]
    show.formula(normalised + power, *family.formula(kernel))


@page.tab("Gram matrix")
def matrix(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side:
        controls.kernel_sliders(loaded, state.get("kernel"))
        text = "Each cell is one pair of series, and the bluer, the more alike. "
        if loaded.data.labels is not None:
            text += (
                "The classes lie together, "
                "so a good kernel would show **blue blocks along the diagonal**. "
            )
        st.markdown(text + "Click a cell to see how GA aligns that pair.")
        sample = controls.sample_or_whole(loaded)
    with picture:
        kernel = sample.kernel()
        gram_call = sample.gram(kernel)
        gram = result(gram_call)
        figure, order = figures.gram_by_class(gram, sample.data.labels)
        show.picture(figure, "gram", "The Gram matrix, with each class together")
        if sample.count > figures.MAX_PIXELS:
            st.caption("Each pixel is the mean of a block of pairs. The download has every value.")
        if gram.max() > 1.001:
            st.caption(
                f"Values go up to {gram.max():.4g}, but the colours stop at 1. A positive definite "
                "kernel never finds a series more like another than like itself."
            )

    def open_pair(column: int, row: int) -> None:
        positions = sample_indices(loaded.data, sample.count)[order].tolist()
        navigation.go_to("Alignment", i=positions[row], j=positions[column], pair="set")

    on_click("gram", open_pair)
    with side:
        if sample.count > 1:
            mean = theory.dominance(gram) / (sample.count - 1)
            st.metric("Mean similarity of two different series", f"{mean:.3g}")
        warn_of_kernel(loaded, sample, LoadedSet.kernel)
    kernel_formula(kernel)
    with st.expander("The five kernels"):
        st.markdown(
            "**GA** sums over all alignments, and **TGA** over those within a band that fades to "
            "its edge. **DTW** takes the cheapest alignment, and **SC** the cheapest within Sakoe "
            "and Chiba's hard band. **DTAK** takes the one with the greatest sum of similarities. "
            "Only GA and TGA are positive definite."
        )
    show.numbers("gram", gram_call, partial(tables.gram, sample, order))


def summary(spectra: pd.DataFrame) -> pd.DataFrame:
    """A row for each column of eigenvalues."""
    rows = {
        name: {
            "For 90%": count_for_share(values.to_numpy(), 0.9),
            "Negative": is_negative(values).sum(),
            "Least": f"{values.min():.1e}",
        }
        for name, values in spectra.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


@page.tab("Eigenvalues of five kernels", sidebar="ga")
def eigenvalues(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side:
        controls.kernel_sliders(loaded)
        st.markdown(
            "An eigenvalue is the spread of the set along one direction of the kernel's geometry. "
            "A flat curve means no structure. "
            "A **negative** one would mean that no geometry fits, and gets a ✕."
        )
        sample = controls.sample_or_whole(loaded, SPECTRA_MATRICES, SPECTRA_SERIES)
    T = state.get("T") or band_at(0.5, loaded.scales.length)
    with picture:
        kernels = {
            name: sample.tempered(name, T=T if FAMILIES[name].bands else None)
            for name in ("GA", "TGA", "DTW", "SC", "DTAK")
        }
        table = sample.spectra(kernels)
        spectra = result(table)
        figure = figures.eigenvalues(spectra)
        show.picture(figure, "eigenvalues", "The eigenvalues of the five kernels")
    with side:
        st.table(summary(spectra), border="horizontal")
        warn_of_kernel(loaded, sample, LoadedSet.at_sliders)
    st.caption(
        "“For 90%” counts the largest eigenvalues that make 90% of the sum. "
        f"TGA and SC have T = {T}. DTW, SC and DTAK have their median temperature. "
        "Sizes under 10⁻¹⁰ may be rounding, and are drawn at 0."
    )
    show.numbers("eigenvalues", table, tables.by_rank)


@page.tab("Kernel PCA")
def pca(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side:
        controls.kernel_sliders(loaded, state.get("kernel"))
        st.markdown(
            "The kernel places each series at a point of a large space, "
            "and this is the flat picture of it that shows the most spread. "
            "Classes that lie apart here are easy for an SVM."
        )
        sample = controls.sample_or_whole(loaded, 4, most=400)
    with picture:
        kernel = sample.kernel()
        plane = Call(theory.kernel_pca, sample.gram(kernel)).cached("Projecting")
        figure = figures.principal_plane(result(plane), sample.data.labels)
        show.picture(figure, "pca", "The series in the kernel's plane")
        legend = sample.data.labels is not None and figures.legend_of_plane(sample.data.labels)
        if legend:
            st.html(legend)
    with side:
        warn_of_kernel(loaded, sample, LoadedSet.kernel)
    kernel_formula(kernel)

    def as_table(places: np.ndarray) -> pd.DataFrame:
        return sample.listing(first_axis=places[:, 0], second_axis=places[:, 1])

    show.numbers("pca", plane, as_table)


@page.question(
    "At the heuristic σ, how many of GA's eigenvalues does it take to make 90% of their sum?",
    "One to three",
    "Four to ten",
    "More than ten",
)
def few_directions(loaded: LoadedSet) -> Answer:
    sample = loaded.live_sample(SPECTRA_MATRICES, SPECTRA_SERIES)
    spectra = result(sample.spectra({"GA": gak.GA(loaded.scales.sigma)}))
    needed = count_for_share(spectra["GA"].to_numpy(), 0.9)
    reason = (
        f"On {sample.count} series it takes {needed}. Each eigenvalue is the spread of the series "
        "along one direction. A smaller σ usually spreads them over more directions."
    )
    return Answer(bisect([4, 11], needed), reason, {"view": "eigenvalues"})


if __name__ == "__main__":
    page.show()
