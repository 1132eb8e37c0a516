"""The start page."""

import streamlit as st

from gak.ui import pair, shell, show
from gak.ui.browser import live_sliders
from gak.ui.lab import Lab

ONWARD = {
    "Data": "What is in my set?",
    "Alignment": "What does the kernel sum?",
    "Diagonal dominance": "Why can all series look unlike?",
    "Gram spectra": "What does the SVM see?",
    "Positive definiteness": "Why this odd local kernel?",
    "Classify": "How well does it do?",
    "Compare": "Which kernel wins?",
}


def soft_alignment(lab: Lab) -> None:
    two, kernel = pair.from_set(lab), lab.ga()
    picture, side = show.columns()
    with live_sliders(side, *two.scales):
        with picture:
            pair.three_way(two, kernel, "weights")
        with side:
            pair.verdict(two, kernel)
            st.markdown(
                "A path from corner to corner matches the points of :blue[**x**] with those of :orange[**y**]. "
                "Bright cells are where the heavy paths run. **Drag σ to the left**, and they close in on the "
                "cheapest path, the one that dynamic time warping (DTW) picks."
                + (" With the Laplace kernel that may not be the one drawn." if kernel.local == "laplace" else "")
            )
            pair.pickers(lab)

    st.markdown(
        "Each matched pair of points scores κ: 1 if their values are equal, and less the more they differ. "
        "A path weighs the product of its scores, and the kernel k adds up all the paths."
    )
    log_k, log_similarity = two.logs(kernel)
    show.formula(
        rf"k(\X,\Y)=\sum_\text{{paths}}\ \prod_\text{{cells}}\kappa(i,j)={show.tex_of_log(log_k)}",
        rf"\tilde k=\frac{{k(\X,\Y)}}{{\sqrt{{k(\X,\X)\,k(\Y,\Y)}}}}={show.tex_of_log(log_similarity)}",
        *show.local_kernel_formula(kernel),
    )
    with st.expander("Why sum, when DTW picks the best?"):
        st.markdown(
            "The best path alone gives a similarity that is not *positive definite*: no geometry fits it, and "
            "methods such as the support vector machine (SVM) assume one. The sum has that property, and "
            "costs about the same. The idea is from M. Cuturi, “Fast Global Alignment Kernels”, ICML 2011, "
            "which these pages call *the paper*."
        )
    pair.three_way_numbers(two, kernel, "weights")
    st.subheader("Read on", anchor=False)
    with st.container(gap="xsmall"):
        for page, question in ONWARD.items():
            shell.link(page, f"**{question}** {page}")


shell.page(
    "Start",
    "How alike are two series, if time may stretch?",
    "The **global alignment kernel** (GA) tries every way of lining them up, and adds up how well each one fits.",
    {"Soft alignment": soft_alignment},
    presets={
        "σ so small that only the DTW path is left": {"set": "ItalyPowerDemand", "sigma": 0.001},
        "A soft bundle of paths": {"sigma": 0.02},
        "A band too narrow for these lengths": {"set": "JapaneseVowels", "sigma": 0.1, "T": 4},
    },
    sidebar="live",
)
