"""Why DTW is no kernel, and the lemmas that make GA one."""

import numpy as np
import pandas as pd
import streamlit as st

from gak import theory
from gak.datasets import sample_indices
from gak.figures import lemmas, pair, sets
from gak.formulas import tex
from gak.heuristics import band_at
from gak.theory import definiteness
from gak.theory.spectra import is_negative
from gak.ui import controls, shell, show, state, tables
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet
from gak.ui.quiz import Answer

TINY_TRIANGLE = [[[0.0]], [[1.0]], [[1.0]] * 4]

SPECTRA_SAMPLE = (
    6,
    100,
)  # the view's cost in Gram matrices, and its most series; the question takes the same

page = shell.Page(
    "Positive definiteness",
    "An SVM needs a kernel that is **positive definite**: one that acts as a dot product in some geometry, so that "
    "no Gram matrix has a negative eigenvalue. DTW fails. GA passes, thanks to κ = g / (2 − g).",
    presets={
        "A counter-example for the Gaussian": {"view": "lemma_3"},
        "λ = 2 loses the guarantee": {"view": "lemma_3", "lam": 2.0},
        "A hard band of width 3": {"view": "band", "T": 3},
    },
)


def count_negatives(spectra: pd.DataFrame) -> None:
    for name, values in spectra.items():
        count = is_negative(values).sum()
        verdict = (
            f":red[**{count} negative**], down to {values.min():.2g}"
            if count
            else ":green[**none negative**]"
        )
        st.markdown(f"Eigenvalues of {name}: {verdict}.")


@page.tab("DTW fails")
def dtw(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    findings = side.container()
    with side:
        sample = controls.sample_or_whole(loaded, *SPECTRA_SAMPLE)
    with picture:
        ga, name = ("TGA", "SC") if (T := state.get("T")) else ("GA", "DTW")
        kernels = {
            f"the {ga} kernel": loaded.at_sliders(),
            f"the {name} kernel": (best := sample.tempered("DTW")),
        }
        spectra = result(table := sample.spectra(kernels))
        show.picture(
            sets.eigenvalues(spectra), "dtw", f"The eigenvalues of {ga} and of the {name} kernel"
        )
    with findings:
        within = " within a band, which is called SC," if T else ""
        st.markdown(f"The obvious way to make DTW{within} a similarity is")
        show.formula(rf"\exp(-\text{{{name}}}(\X,\Y)\,/\,{tex(best.temperature)})")
        if is_negative(spectra.iloc[:, 1]).any():
            st.markdown(
                "A negative eigenvalue of its Gram matrix, marked ✕, proves that this is not positive definite."
            )
        elif T == 1:
            st.markdown(
                "At T = 1 nothing can warp. This is then the Gaussian kernel, which *is* positive definite."
            )
        else:
            st.markdown(
                "One negative eigenvalue would prove it not positive definite. These series happen to give none."
            )
            if (state.get("set"), T) != ("Libras", None):
                st.button(
                    "Try Libras, with no band",
                    on_click=state.change,
                    kwargs={"set": "Libras", "T": None},
                )
        count_negatives(spectra)
    show.numbers("eigenvalues", table, tables.by_rank)


@page.tab("A broken triangle", sidebar="set")
def triangle(loaded: LoadedSet) -> None:
    sample = loaded.live_sample(4, most=100)
    triple = result(
        Call(definiteness.broken_triangle, sample.call.series).cached("Searching", sample.cost())
    )
    if triple:
        found = sample_indices(loaded.data, sample.count)[triple].tolist()
        corners = [loaded.call.series[index] for index in found]
        origin = "A search of {} series of this set found series {}, {} and {}.".format(
            sample.count, *map(show.escape_markdown, loaded.names[found])
        )
    else:
        corners = [Call(np.array, x) for x in TINY_TRIANGLE]
        origin = f"A search of {sample.count} series of this set found no such three, so these are made up."
    three = [result(corner.named(name)) for corner, name in zip(corners, "xyz", strict=True)]
    distances = result(sides := Call(definiteness.triangle_sides, *corners).cached("Measuring"))
    picture, side = show.columns()
    with picture:
        show.picture(
            lemmas.triangle(three), "triangle", "Three series that break the triangle inequality"
        )
    with side:
        st.markdown(
            f"In any geometry, a detour through y cannot shorten the way from x to z. With d = √DTW it can. {origin}"
        )
        show.formula(f"d(x,y)={distances[0]:.4g}", f"d(y,z)={distances[1]:.4g}")
        show.formula(rf"d(x,z)={distances[2]:.4g}>\text{{their sum, }}{distances[:2].sum():.4g}")
        st.markdown(
            "The cause: warping may repeat a point for free in one pair, and must pay for each repeat in another."
        )
    show.numbers(
        "distances",
        sides,
        lambda values: pd.DataFrame({"side": ["x to y", "y to z", "x to z"], "d": values}),
    )


@page.tab("Lemma 2", sidebar="none")
def lemma_2() -> None:
    st.markdown(
        "A general theorem would make GA positive definite for any positive definite κ, if aligning x with y and y "
        "with z always gave an alignment of x with z. **Lemma 2**: it does not. Steps are numbered along each path."
    )
    lengths, examples, verdict = st.columns([1, 1, 2], gap="medium", vertical_alignment="center")
    with lengths:
        found = definiteness.compositions(controls.number("middle", "Length of y", st.slider))
    with examples:
        one = found[controls.up_to("example", f"Chain, of {len(found)}", len(found)) - 1]
    if one.is_alignment:
        verdict.success("This chain, in the third grid, happens to be an alignment.")
    else:
        verdict.warning("The chain, in the third grid, visits a cell twice. No alignment does.")
    show.picture(pair.composition(one), "lemma_2", "Two alignments and their composition")
    failures = sum(not each.is_alignment for each in found)
    st.markdown(
        f"{failures} of the {len(found)} chains fail, so κ must meet a condition of its own: see Lemma 3."
    )
    show.numbers(
        "composition",
        Call(definiteness.chain, one.first, one.second),
        lambda cells: tables.numbered("step", list(cells), ["point of x", "point of z"]),
    )


@page.tab("Lemma 3", sidebar="none")
def lemma_3() -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "GA is positive definite if τ(κ) = κ / (1 + κ) is. The plain Gaussian g fails that test. **Lemma 3** "
            "mends it: for κ = g / (2 − g), τ(κ) is just g / 2."
        )
        power = controls.number(
            "power", "The power a in g (2 is the Gaussian)", st.slider, step=0.1
        )
        seed, lam = controls.number("search", "Seed of the search"), controls.lam_slider()
        points = (
            Call(theory.counterexample, power=power, seed=seed).named("points").cached("Searching")
        )
        spectra = result(table := Call(definiteness.divisibility_spectra, points, power, lam))
        count_negatives(spectra)
        if not is_negative(spectra["τ(g)"]).any():
            st.caption(
                "At this power, g passes for all points."
                if power <= 1
                else "This search found no failure of g."
            )
    with picture:
        show.picture(
            sets.eigenvalues(spectra), "lemma_3", "The eigenvalues of τ(g) and τ(κ) on ten points"
        )
    show.formula(
        rf"g=\exp(-\lVert p-q\rVert^{{{power:g}}})",
        rf"\kappa=\Big(\frac g{{2-g}}\Big)^{{{lam:g}}}",
        r"\tau(\kappa)=\frac\kappa{1+\kappa}",
    )
    show.erratum(
        "It conjectures that g fails for every a between 0 and 2, but g passes for a ≤ 1. It also tunes the power λ "
        "freely, but the guarantee holds only at λ = 1: try λ = 2."
    )
    with st.expander(f"The ten points: the worst of {definiteness.SEARCHED_SETS:,} random sets"):
        show.picture(lemmas.unit_square(result(points)), "points", "Ten points in the unit square")
        st.markdown("One negative eigenvalue is a proof of failure. Finding none proves nothing.")
    show.numbers(
        "divisibility",
        Call(pd.DataFrame, points, columns=["coordinate 1", "coordinate 2"]).join(table),
    )


@page.tab("Triangle or box", sidebar="none")
def band() -> None:
    picture, side = show.columns()
    with side:
        T = controls.bound(
            st.slider, "T", "T, the band", 1, 150, shown=min(state.get("T") or 5, 150)
        )
    size = max(40, 2 * T)
    spectra = result(table := Call(definiteness.band_spectra, T, size))
    with picture:
        show.picture(
            sets.eigenvalues(spectra), "band", "The eigenvalues of the triangle and of the box"
        )
    with side:
        st.markdown(
            "A band multiplies the local kernel by a weight, which must be positive definite too. The triangle is, "
            f"which gives **Theorem 1**. The hard box is not, for any T above 1. Here T = {T}, on {size} positions."
        )
        show.picture(lemmas.bands(T), "bands", "A triangle inside a box")
        count_negatives(spectra.add_prefix("the "))
    show.formula(rf"\omega(i,j)=\max\Big(0,\,1-\frac{{|i-j|}}{{{T}}}\Big)")
    show.numbers("bands", table, tables.by_rank)


@page.question(
    "Hold DTW within a band of a quarter of the length. How many negative eigenvalues does its kernel have then?",
    "Fewer than without",
    "Just as many",
    "More than without",
)
def band_as_cure(loaded: LoadedSet) -> Answer:
    sample, T = loaded.live_sample(*SPECTRA_SAMPLE), band_at(0.25, loaded.scales.length)
    spectra = result(
        sample.spectra(
            {"free": sample.tempered("DTW", T=None), "banded": sample.tempered("DTW", T=T)}
        )
    )
    free, banded = (int(is_negative(values).sum()) for _, values in spectra.items())
    reason = (
        f"On {sample.count} series there are {free} without a band, and {banded} with T = {T}. "
        "A band does not make DTW positive definite. GA needs none."
    )
    return Answer(1 + int(np.sign(banded - free)), reason, {"T": T})


if __name__ == "__main__":
    page.show()
