"""Delannoy numbers, Figure 1, Lemma 1, and the dominance of a real Gram matrix."""

import math
from bisect import bisect

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak import formulas, theory
from gak.figures import lemmas as figures
from gak.formulas import tex, tex_of_log
from gak.ui import controls, shell, show, state, tables
from gak.ui.calls import Call, result
from gak.ui.faults import warn_of_kernel, warn_of_set
from gak.ui.loaded import LoadedSet
from gak.ui.quiz import Answer

SIGMAS = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100, 1000)
LAMBDAS = (0.01, 0.1, 0.3, 1, 3, 10)
MAX_SWEPT = 40  # series
# Tiny matrices leave lanes empty, and a small σ or λ ≠ 1 is slower, so each counts as ten.
SWEEP_MATRICES = 10 * len(SIGMAS + LAMBDAS)

page = shell.Page(
    "Diagonal dominance",
    "A series can match itself far better than it matches any other, "
    "and then nothing can be learnt. There are two causes: unequal lengths, and a small σ.",
    presets={
        "Twice as long: 50 and 100 points": {"len_x": 50, "len_y": 100, "size": 110},
        "A set whose lengths are too unequal": {"set": "PickupGestureWiimoteZ", "view": "lengths"},
        "σ so small that nothing is alike": {"sigma": 0.003, "view": "gram"},
    },
)


def score_of_lengths(n: int, m: int) -> float:
    """The similarity of two constant series of these lengths."""
    return result(Call(theory.normalised_delannoy, [n - 1, m - 1]).cached("Counting"))[0, 1]


def equals(score: float) -> str:
    """The TeX of a score from its equals sign on, or a bound where it is too small to trust."""
    return f"={tex(score)}" if score > 1e-140 else "<10^{-140}"


def count_formula(n: int, m: int) -> None:
    i = n - 1
    j = m - 1
    fraction = rf"\frac{{D_{{{i},{j}}}}}{{\sqrt{{D_{{{i},{i}}}\,D_{{{j},{j}}}}}}}"
    show.formula(fraction + equals(score_of_lengths(n, m)))


def count_in_words(n: int, m: int) -> str:
    count = theory.delannoy(n - 1, m - 1)
    if count < 1e24:
        return show.count(count, "alignment")
    return f"about ${tex_of_log(math.log(count))}$ alignments"


def ticks_up_to(extent: int) -> range:
    """Every index of a small figure, and about a hundred of a large one."""
    if extent <= 150:
        return range(extent + 1)
    return range(0, math.ceil(1.05 * extent), extent // 100)


@page.tab("Counting paths", sidebar="none")
def counting() -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "If all their values are equal, every path weighs 1, and k just counts the paths: "
            "a **Delannoy number** D. Even so, the score falls fast as the lengths part "
            "(Figure 1), at any σ."
        )
        size = controls.number("size", "Size of the figure", st.slider)
        left, right = st.columns(2, wrap=False)
        with left:
            n = controls.number("len_x", "Length of x")
        with right:
            m = controls.number("len_y", "Length of y")
        st.markdown(f"They have **{count_in_words(n, m)}**, and score")
        count_formula(n, m)

    extent = max(size, n, m)
    ticks = ticks_up_to(extent)
    counts = Call(theory.normalised_delannoy, ticks)
    with picture:
        titles = "i = length of x − 1", "j = length of y − 1"
        figure = figures.delannoy_map(np.array(ticks), result(counts), titles, [n - 1], [m - 1])
        show.picture(figure, "figure_1", "Normalised Delannoy numbers, high only near the diagonal")
        if extent > size:
            st.caption("The figure is enlarged to hold the mark.")

    show.formula(
        r"D_{i,j}=\sum_{k\ge0}2^k\binom ik\binom jk", r"D_{i,j}=D_{i-1,j-1}+D_{i-1,j}+D_{i,j-1}"
    )
    show.erratum(
        "Lengths n and m have D(n − 1, m − 1) alignments, not D(n, m), and the sum starts at k = 0."
    )
    with st.expander("The Delannoy table"):
        st.table(pd.DataFrame([[f"{theory.delannoy(i, j):,}" for j in range(9)] for i in range(9)]))
        st.markdown("The diagonal grows by a factor of nearly 3 + 2√2 ≈ 5.8 at each step.")
    rows = "j", ticks[::-1]
    columns = "i =", ticks
    show.numbers("figure_1", counts, lambda values: tables.grid(values[::-1], rows, columns))


@page.tab("Lemma 1", sidebar="none")
def lemma_1() -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "Is all the weight of the Delannoy table on its diagonal? **Lemma 1** says no: "
            "the entries off the diagonal add up to about as much as those on it, "
            "however large the table."
        )
        n = controls.number("size", "n", st.slider)
        ratios = Call(theory.lemma_1, n).cached("Summing the table")
        table = result(ratios)
        _, ratio, bound = table.iloc[-1]
        show.formula(
            rf"\frac{{\sum_{{i\ne j}}D_{{i,j}}}}{{\sum_i D_{{i,i}}}}={ratio:.4f}",
            rf">1-\frac{{{n}}}{{9\cdot{n}-1}}={bound:.4f}",
        )
        show.erratum("It states the lemma for every n, but it is false for n = 1 and 2.")
    with picture:
        show.picture(figures.lemma_1_curves(table), "lemma_1", "Lemma 1's ratio above its bound")
    show.numbers("lemma_1", ratios)


@page.tab("This set's lengths", sidebar="set")
def lengths(loaded: LoadedSet) -> None:
    shortest = int(loaded.lengths.min())
    longest = int(loaded.lengths.max())
    if longest > 100_000:
        show.halt("This figure goes up to 100,000 points. Resample the set on the Data page.")
    ticks = np.unique(np.linspace(1, 1.15 * longest + 2, 100).astype(int))
    counts = Call(theory.normalised_delannoy, (ticks - 1).tolist()).cached("Counting")
    matrix = result(counts)

    picture, side = show.columns()
    with picture:
        marks = np.unique(np.quantile(loaded.lengths, np.linspace(0, 1, 21), method="nearest"))
        figure = figures.delannoy_map(ticks, matrix, ("length of x", "length of y"), marks, marks)
        show.picture(figure, "lengths", "This set's lengths on the map of normalised counts")
    with side:
        st.markdown(
            "The marks are this set's lengths, at every 5th percentile. "
            "Outside the blue, two series look unlike even if all their values are equal. "
            f"The extremes, {shortest:,} and {longest:,} points, score"
        )
        count_formula(shortest, longest)
        show.erratum(
            "It says that lengths within a factor of two can be compared. "
            "That holds only for short series."
        )
        warn_of_set(loaded)
    rows = "length of y", ticks[::-1]
    columns = "length of x =", ticks
    show.numbers("counts", counts, lambda values: tables.grid(values[::-1], rows, columns))


@page.tab("This set against σ and λ")
def gram(loaded: LoadedSet) -> None:
    st.markdown(
        "The **Gram matrix** holds k̃ for every pair of series. At 0 on these scales it is the "
        "identity, and each series resembles only itself. At the dashed line all look the same. "
        "A learner needs something between."
    )
    sampling, sliders = st.columns(2, gap="medium", vertical_alignment="center")
    with sliders:
        controls.kernel_sliders(loaded)
    with sampling:
        sample = controls.sample_or_whole(loaded, SWEEP_MATRICES, MAX_SWEPT)
    kernel = loaded.at_sliders()
    at_sliders = theory.dominance(result(sample.gram(kernel)))
    cost_of_tab = 2 * len(SIGMAS + LAMBDAS) * sample.cost(kernel)

    def sweep(name: str, title: str, factors: tuple[float, ...], unit: float) -> None:
        """The curve of dominance, while one parameter takes these multiples of its unit."""
        kernels = [loaded.at_sliders("GA", **{name: factor * unit}) for factor in factors]
        curve = Call(theory.dominances, kernels, sample.call.series).named("dominance")
        curve = curve.cached("Sweeping a parameter", cost_of_tab)
        table = Call(pd.DataFrame, {name: factors, "dominance": curve})
        mark = state.get(name), at_sliders
        figure = figures.dominance_curve(result(table), title, mark, sample.count)
        show.picture(figure, f"dominance_{name}", f"Dominance against {title}")
        show.numbers(f"dominance_{name}", table)

    left, right = st.columns(2, gap="medium")
    with left:
        sweep("sigma", "σ, as a multiple of the heuristic", SIGMAS, loaded.scales.sigma)
    with right:
        sweep("lam", "λ", LAMBDAS, 1)
    show.formula(
        r"\frac{\sum_{a\ne b}\tilde k(x_a,x_b)}{\sum_a\tilde k(x_a,x_a)}=" + tex(at_sliders),
        *formulas.local_kernel(kernel),
    )
    warn_of_kernel(loaded, sample, LoadedSet.at_sliders)


@page.question(
    "Take the shortest and longest series of the sidebar's set, and make all values equal. "
    "What is their similarity?",
    "Under 0.1",
    "From 0.1 to below 1",
    "Exactly 1",
)
def length_alone(loaded: LoadedSet) -> Answer:
    n = int(loaded.lengths.min())
    m = int(loaded.lengths.max())
    look = {"view": "lengths"}
    if n == m:
        reason = f"All its series have {show.count(n, 'point')}, so length does no harm."
        return Answer(2, reason, look)
    score = score_of_lengths(n, m)
    reason = rf"They have {n:,} and {m:,} points, and that alone gives $\tilde k{equals(score)}$."
    return Answer(int(score >= 0.1), reason, look)


@page.question(
    "Make σ a tenth of the heuristic. "
    "What is left of the similarity between different series, summed over the set?",
    "Under 1%",
    "From 1% to half",
    "More than half",
)
def smaller_sigma(loaded: LoadedSet) -> Answer:
    sample = loaded.live_sample(SWEEP_MATRICES, MAX_SWEPT)
    sigma = loaded.scales.sigma
    before = theory.dominance(result(sample.gram(gak.GA(sigma))))
    after = theory.dominance(result(sample.gram(gak.GA(0.1 * sigma))))
    if not before:
        show.halt("This set has no similarity between different series to lose. Pick another set.")
    choice = bisect([0.01 * before, 0.5 * before], after)
    reason = (
        f"On {sample.count} series, the sum off the diagonal, divided by the sum on it, "
        f"goes from ${tex(before)}$ to ${tex(after)}$."
    )
    return Answer(choice, reason, {"view": "gram", "sigma": 0.1})


if __name__ == "__main__":
    page.show()
