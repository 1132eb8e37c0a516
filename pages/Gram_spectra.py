"""The Gram matrix, its eigenvalues, and kernel PCA."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import gak
from gak import theory
from gak.datasets import sample_indices
from gak.figures import sets as figures
from gak.heuristics import band_at
from gak.kernels import Kernel
from gak.theory.spectra import is_negative
from gak.ui import controls, shell, show, state
from gak.ui.browser import on_click
from gak.ui.cache import compute
from gak.ui.faults import warn_of_faults
from gak.ui.lab import Lab


def kernel_formula(kernel: Kernel) -> None:
    t = show.tex(kernel.temperature)
    power = "" if kernel.temperature == 1 else f"^{{1/{t}}}"
    parts = [rf"K_{{a,b}}=\Big(\frac{{k(x_a,x_b)}}{{\sqrt{{k(x_a,x_a)\,k(x_b,x_b)}}}}\Big){power}"]
    if isinstance(kernel, gak.GA):
        parts += [r"k=\sum_\text{paths}\ \prod_\text{cells}\kappa(i,j)", *show.local_kernel_formula(kernel)]
    elif isinstance(kernel, gak.DTAK):
        sigma = show.tex(kernel.sigma)
        parts.append(
            r"k=\max_\text{paths}\sum_\text{cells}"
            rf"\exp\Big(-\frac{{\lVert \X_i-\Y_j\rVert^2}}{{2\,({sigma})^2}}\Big)"
        )
    else:
        parts.append(r"k=\exp\Big(-\min_\text{paths}\sum_\text{cells}\lVert \X_i-\Y_j\rVert^2\Big)")
    show.formula(*parts)


def matrix(lab: Lab) -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "Each cell is one pair of series, and the classes lie together. A good kernel shows **bright blocks "
            "along the diagonal**. Click a cell to see how GA aligns that pair."
        )
        sample = controls.sample_or_whole(lab)
    with picture:
        kernel = sample.kernel()
        gram = sample.gram(kernel)
        figure, order = figures.gram_by_class(gram, sample.data.labels)
        show.picture(figure, "gram", "The Gram matrix, with each class together")
        if sample.count > figures.MOST_PIXELS:
            st.caption("Each pixel is the mean of a block of pairs. The download has every value.")
        if gram.max() > 1.001:
            st.caption(
                f"Values go up to {gram.max():.4g}, but the colours stop at 1. A positive definite kernel never "
                "finds a series more like another than like itself."
            )

    def open_pair(column: int, row: int) -> None:
        i, j = sample_indices(lab.data, sample.count)[order[[row, column]]].tolist()
        shell.go_to("Alignment", i=i, j=j, pair="set")

    on_click("gram", open_pair)
    with side:
        if sample.count > 1:
            st.metric("Mean similarity of two different series", f"{theory.dominance(gram) / (sample.count - 1):.3g}")
        warn_of_faults(lab, kernel, sample)
    kernel_formula(kernel)
    with st.expander("The five kernels"):
        st.markdown(
            "**GA** sums over all alignments, and **TGA** over those within a band that fades to its edge. "
            "**DTW** takes the cheapest alignment, and **SC** the cheapest within Sakoe and Chiba's hard band. "
            "**DTAK** takes the one with the greatest sum of similarities. Only GA and TGA are positive definite."
        )
    show.numbers("gram", gram, f"{sample.code}\nnumbers = gak.{kernel}(data.series)")


def eigenvalues(lab: Lab) -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "An eigenvalue is the spread of the set along one direction of the kernel's geometry. A flat curve "
            "means no structure. A **negative** one, marked ✕, means that no geometry fits."
        )
        sample = controls.sample_or_whole(lab, 18, most=150)
    T = state.get("T") or band_at(0.5, lab.length)
    with picture:
        five: dict[str, Kernel] = {
            "GA": replace(lab.ga(), T=None),
            "TGA": replace(lab.ga(), T=T),
            "DTW": sample.tempered(gak.DTW()),
            "SC": sample.tempered(gak.DTW(T=T)),
            "DTAK": sample.tempered(gak.DTAK(state.get("sigma") * lab.sigma("DTAK"))),
        }
        spectra = {name: sample.spectrum(kernel) for name, kernel in five.items()}
        show.picture(figures.eigenvalues(spectra), "eigenvalues", "The eigenvalues of the five kernels")
    with side:
        rows = {name: (is_negative(values).sum(), f"{values[-1]:.1e}") for name, values in spectra.items()}
        st.table(pd.DataFrame.from_dict(rows, orient="index", columns=["Negative", "Least"]), border="horizontal")
    st.caption(
        f"TGA and SC have T = {T}. DTW, SC and DTAK have their median temperature. "
        "Sizes under 10⁻¹⁰ may be rounding, and are drawn at 0."
    )
    show.spectra_numbers(sample, five)


def pca(lab: Lab) -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "The kernel places each series at a point of a large space, and this is the flat view of it that shows "
            "the most spread. Classes that lie apart here are easy for an SVM."
        )
        sample = controls.sample_or_whole(lab, 4, most=400)
    with picture:
        kernel = sample.kernel()
        gram = sample.gram(kernel)
        places = compute("Projecting", (sample.key, kernel), lambda _: theory.kernel_pca(gram))
        show.picture(figures.principal_plane(places, sample.data.labels), "pca", "The series in the kernel's plane")
    with side:
        warn_of_faults(lab, kernel, sample)
    kernel_formula(kernel)
    show.numbers("pca", places, f"{sample.code}\nnumbers = gak.theory.kernel_pca(gak.{kernel}(data.series))")


shell.page(
    "Gram spectra",
    "What does the SVM see?",
    "A support vector machine (SVM) never sees the series, only their **Gram matrix**: how alike each pair is.",
    {"Gram matrix": matrix, "Eigenvalues of five kernels": eigenvalues, "Kernel PCA": pca},
    presets={
        "Nine speakers, nine blocks": {"set": "JapaneseVowels"},
        "σ too small: the identity": {"sigma": 0.003},
        "σ too large: all ones": {"set": "GunPoint", "sigma": 30.0},
    },
    sidebar="any kernel",
    sidebar_of={eigenvalues: "ga"},
)
