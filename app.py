"""The start page."""

import math
from bisect import bisect
from dataclasses import replace

import streamlit as st

import gak
from gak import formulas
from gak.engine.warm_up import FOR_ONE_ALIGNMENT
from gak.formulas import tex_of_log
from gak.pages.alignment import pairs
from gak.theory.weights import log_weight
from gak.ui import navigation, shell, show
from gak.ui.browser import live_sliders
from gak.ui.calls import result
from gak.ui.loaded import LoadedSet
from gak.ui.quiz import Answer


def ways_in() -> None:
    """The banner, with a link for those who come to learn and two for those who bring data."""
    understand, use = st.columns(2, border=True)
    with understand, st.container(gap=None):
        navigation.link("Alignment", "**Understand the kernel**")
        st.caption("Drag σ below, then follow the paper through four more pages.")
    with use, st.container(gap=None):
        with st.container(horizontal=True, gap="xsmall"):
            navigation.link("Data", "**Try it on your own data**", view="upload")
            navigation.link("Draw", "**or draw some**")
        st.caption("Get a classifier or clusters that you can look into.")


page = shell.Page(
    "Start",
    "The **global alignment kernel** (GA) tries every way of lining them up, "
    "and adds up how well each one fits.",
    presets={
        "σ so small that only the DTW path is left": {"set": "ItalyPowerDemand", "sigma": 0.001},
        "A soft bundle of paths": {"sigma": 0.02},
        "A band too narrow for these lengths": {"set": "JapaneseVowels", "sigma": 0.1, "T": 4},
    },
    banner=ways_in,
    engine=FOR_ONE_ALIGNMENT,
)


@page.tab("Soft alignment")
def soft_alignment(loaded: LoadedSet) -> None:
    pair = pairs.from_set(loaded)
    picture, side = show.columns()
    with live_sliders(side, *pair.slider_scales):
        with picture:
            pairs.draw_matrix(pair, "weights")
        with side:
            pairs.show_similarity(pair)
            st.markdown(
                "A path from corner to corner matches the points of :blue[**x**] with those of "
                ":orange[**y**]. Dynamic time warping (DTW) picks the cheapest. "
                + pairs.weights_in_words(pair)
            )
            pairs.pickers(loaded)

    st.markdown(
        f"Each matched pair of points scores κ: {pairs.kappa_in_words(pair.kernel)} "
        "A path weighs the product of its scores, and the kernel k adds up all the paths."
    )
    show.formula(
        r"k(\X,\Y)=\sum_\text{paths}\ \prod_\text{cells}\kappa(i,j)=" + tex_of_log(pair.log_k()),
        r"\tilde k=\frac{k(\X,\Y)}{\sqrt{k(\X,\X)\,k(\Y,\Y)}}=" + tex_of_log(pair.log_similarity()),
        *formulas.local_kernel(pair.kernel),
    )
    with st.expander("Why sum, when DTW picks the best?"):
        st.markdown(
            "The best path alone gives a similarity that is not *positive definite*: no geometry "
            "fits it, and methods such as the support vector machine (SVM) assume one. The sum has "
            "that property, and costs about the same. The idea is from M. Cuturi, “Fast Global "
            "Alignment Kernels”, ICML 2011, which these pages call *the paper*."
        )
    pairs.offer_matrix(pair, "weights")


@page.question(
    "Make σ small, a hundredth of its usual value. "
    "How much of k does the cheapest path of x and y then carry alone?",
    "Under 1%",
    "From 1% to half",
    "More than half",
)
def cheapest_path(loaded: LoadedSet) -> Answer:
    pair = replace(pairs.from_set(loaded), kernel=gak.GA(0.01 * loaded.scales.sigma))
    path = result(pair.alignment()).path
    log_share = min(0, log_weight(pair.kernel, *pair.series, path) - pair.log_k())
    choice = bisect([math.log(0.01), math.log(0.5)], log_share)
    reason = (
        f"Its share of k is ${tex_of_log(log_share)}$. All other paths together carry the rest."
    )
    return Answer(choice, reason, {"sigma": 0.01})


if __name__ == "__main__":
    page.show()
