"""Delannoy numbers, Figure 1, Lemma 1, and the dominance of a real Gram matrix."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from gak import GA, theory
from gak.engine.tasks import Progress, part_of, run_tasks
from gak.figures import lemmas as figures
from gak.ui import controls, shell, show, state
from gak.ui.cache import compute
from gak.ui.faults import warn_of_faults
from gak.ui.lab import Lab

SIGMAS = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100, 1000)
LAMBDAS = (0.01, 0.1, 0.3, 1, 3, 10)
MOST_SWEPT = 40


def count_formula(n: int, m: int) -> None:
    ratio = theory.normalised_delannoy([n - 1, m - 1])[0, 1]
    value = f"={show.tex(ratio)}" if ratio > 1e-140 else "<10^{-140}"
    show.formula(rf"\frac{{D_{{{n - 1},{m - 1}}}}}{{\sqrt{{D_{{{n - 1},{n - 1}}}\,D_{{{m - 1},{m - 1}}}}}}}{value}")


def counting(lab: Lab) -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "If all their values are equal, every path weighs 1, and k just counts the paths: a **Delannoy "
            "number** D. Even so, the score falls fast as the lengths part (Figure 1), at any σ."
        )
        size = controls.number("size", "Size of the figure", st.slider)
        left, right = st.columns(2, wrap=False)
        with left:
            n = controls.number("len_x", "Length of :blue[**x**]")
        with right:
            m = controls.number("len_y", "Length of :orange[**y**]")
        st.markdown(f"They have **{theory.delannoy(n - 1, m - 1):,}** alignments, and score")
        count_formula(n, m)
    ticks = np.arange(1, size + 1)
    matrix = theory.normalised_delannoy(ticks)
    with picture:
        figure = figures.delannoy_map(ticks, matrix, ("i = length of x − 1", "j = length of y − 1"), [n - 1], [m - 1])
        show.picture(figure, "figure_1", "Normalised Delannoy numbers, bright only near the diagonal")
    show.formula(r"D_{i,j}=\sum_{k\ge0}2^k\binom ik\binom jk", r"D_{i,j}=D_{i-1,j-1}+D_{i-1,j}+D_{i,j-1}")
    show.erratum("Lengths n and m have D(n − 1, m − 1) alignments, not D(n, m), and the sum starts at k = 0.")
    with st.expander("The Delannoy table"):
        st.table(pd.DataFrame([[f"{theory.delannoy(i, j):,}" for j in range(9)] for i in range(9)]))
        st.markdown("The diagonal grows by a factor of nearly 3 + 2√2 ≈ 5.8 at each step.")
    show.numbers("figure_1", matrix, f"numbers = gak.theory.normalised_delannoy(range(1, {size + 1}))")


def lemma_1(lab: Lab) -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "Is all the weight of the Delannoy table on its diagonal? **Lemma 1** says no: the entries off the "
            "diagonal add up to about as much as those on it, however large the table."
        )
        n = controls.number("size", "n", st.slider)
        table = compute("Summing the table", n, lambda _: theory.lemma_1(n))
        _, ratio, bound = table.iloc[-1]
        show.formula(
            rf"\frac{{\sum_{{i\ne j}}D_{{i,j}}}}{{\sum_i D_{{i,i}}}}={ratio:.4f}",
            rf">1-\frac{{{n}}}{{9\cdot{n}-1}}={bound:.4f}",
        )
        show.erratum("It states the lemma for every n, but it is false for n = 1 and 2.")
    with picture:
        show.picture(figures.lemma_1_curves(table), "lemma_1", "Lemma 1's ratio above its bound")
    show.numbers("lemma_1", table, f"numbers = gak.theory.lemma_1({n})")


def dominances(lab: Lab, kernels: list[GA]) -> list[float]:
    def work(progress: Progress) -> list[float]:
        if lab.count > MOST_SWEPT:  # one large matrix at a time, for the memory and a quick cancel
            parts = (part_of(progress, k / len(kernels), (k + 1) / len(kernels)) for k in range(len(kernels)))
            return [theory.dominance(k(lab.data.series, progress=part)) for k, part in zip(kernels, parts, strict=True)]
        grams: dict[GA, np.ndarray] = {}
        tasks = [(kernel, kernel, (lab.data.series,)) for kernel in kernels]  # each is too small to fill the cores
        run_tasks(tasks, len(tasks), grams.__setitem__, None, progress)
        return [theory.dominance(grams[kernel]) for kernel in kernels]

    cost = 2 * len(SIGMAS + LAMBDAS) * lab.cost(kernels[0].T)  # of the whole view
    return compute("Sweeping a parameter", (lab.key, *kernels), work, cost)


def gram(lab: Lab) -> None:
    st.markdown(
        "The **Gram matrix** holds k̃ for every pair of series. At 0 on these scales it is the identity, and each "
        "series resembles only itself. At the dashed line all look the same. A learner needs something between."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        # Tiny matrices leave lanes empty, and a small σ or λ ≠ 1 is slower, so each counts as ten.
        sample, kernel = controls.sample_or_whole(lab, 10 * len(SIGMAS + LAMBDAS), MOST_SWEPT), lab.ga()
    curves = {
        "sigma": dominances(sample, [replace(kernel, sigma=factor * lab.sigma()) for factor in SIGMAS]),
        "lam": dominances(sample, [replace(kernel, lam=lam) for lam in LAMBDAS]),
    }
    now = theory.dominance(sample.gram(kernel))
    sweeps = (("sigma", "σ, as a multiple of the heuristic", SIGMAS, lab.sigma()), ("lam", "λ", LAMBDAS, 1))
    for place, (name, title, factors, unit) in zip(st.columns(2, gap="medium"), sweeps, strict=True):
        with place:
            table = pd.DataFrame({name: factors, "dominance": curves[name]})
            figure = figures.dominance_curve(table, title, (state.get(name), now), sample.count)
            show.picture(figure, f"dominance_{name}", f"Dominance against {title}")
            code = (
                f"{sample.code}\nkernel = gak.{kernel}\nnumbers = [\n"
                f"    (factor, gak.theory.dominance(replace(kernel, {name}=factor * {unit})(data.series)))\n"
                f"    for factor in {factors}\n]"
            )
            show.numbers(f"dominance_{name}", table, code)
    show.formula(
        rf"\frac{{\sum_{{a\ne b}}\tilde k(x_a,x_b)}}{{\sum_a\tilde k(x_a,x_a)}}={show.tex(now)}",
        *show.local_kernel_formula(kernel),
    )
    warn_of_faults(lab, kernel, sample)


def lengths(lab: Lab) -> None:
    shortest, longest = int(lab.lengths.min()), int(lab.lengths.max())
    if longest > 100_000:
        show.halt("This figure goes up to 100,000 points. Resample the set on the Data page.")
    ticks = np.unique(np.linspace(1, 1.15 * longest + 2, 100).astype(int))
    matrix = compute("Counting", longest, lambda _: theory.normalised_delannoy(ticks - 1))
    picture, side = show.columns()
    with picture:
        present = np.unique(np.quantile(lab.lengths, np.linspace(0, 1, 21), method="nearest"))
        figure = figures.delannoy_map(ticks, matrix, ("length of x", "length of y"), present, present)
        show.picture(figure, "lengths", "This set's lengths on the map of normalised counts")
    with side:
        st.markdown(
            "The marks are this set's lengths, at every twentieth of the set. In the dark, two series look unlike "
            f"even if all their values are equal. The extremes, {shortest:,} and {longest:,} points, score"
        )
        count_formula(shortest, longest)
        show.erratum("It says that lengths within a factor of two can be compared. That holds only for short series.")
        warn_of_faults(lab, lab.ga())
    code = f"lengths = np.unique(np.linspace(1, 1.15 * {longest} + 2, 100).astype(int))\n"
    show.numbers("counts", matrix, code + "numbers = gak.theory.normalised_delannoy(lengths - 1)")


shell.page(
    "Diagonal dominance",
    "Why can all series look unlike?",
    "A series can match itself far better than it matches any other, and then nothing can be learnt. "
    "There are two causes: unequal lengths, and a small σ.",
    {"Counting paths": counting, "Lemma 1": lemma_1, "This set's lengths": lengths, "This set against σ and λ": gram},
    presets={
        "Twice as long: 50 and 100 points": {"len_x": 50, "len_y": 100, "size": 110},
        "A set whose lengths are too unequal": {"set": "PickupGestureWiimoteZ", "view": "lengths"},
        "σ so small that nothing is alike": {"sigma": 0.003, "view": "gram"},
    },
    sidebar_of={counting: "set", lemma_1: "set"},
)
