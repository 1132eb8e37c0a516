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

# The first tab and the question take the same sample, so that they agree.
SPECTRA_MATRICES = 6  # the tab's cost, in Gram matrices
SPECTRA_SERIES = 100  # the most in the sample

page = shell.Page(
    "Positive definiteness",
    "An SVM needs a kernel that is **positive definite**: one that acts as a dot product in some "
    "geometry, so that no Gram matrix has a negative eigenvalue. "
    "DTW fails. GA passes, thanks to κ = g / (2 − g).",
    presets={
        "A counter-example for the Gaussian": {"view": "lemma_3"},
        "λ = 2 loses the guarantee": {"view": "lemma_3", "lam": 2.0},
        "A hard band of width 3": {"view": "band", "T": 3},
    },
)


def count_negatives(spectra: pd.DataFrame) -> None:
    """For each column of eigenvalues, say how many are negative."""
    for name, values in spectra.items():
        count = is_negative(values).sum()
        if count:
            verdict = f":red[**{count} negative**], down to {values.min():.2g}"
        else:
            verdict = ":green[**none negative**]"
        st.markdown(f"Eigenvalues of {name}: {verdict}.")


@page.tab("DTW fails")
def dtw(loaded: LoadedSet) -> None:
    T = state.get("T")
    ga_name = "TGA" if T else "GA"
    dtw_name = "SC" if T else "DTW"
    picture, side = show.columns()
    with side:
        controls.kernel_sliders(loaded)
        findings = st.container()
        sample = controls.sample_or_whole(loaded, SPECTRA_MATRICES, SPECTRA_SERIES)
    with picture:
        kernel = sample.tempered("DTW")
        kernels = {f"the {ga_name} kernel": loaded.at_sliders(), f"the {dtw_name} kernel": kernel}
        table = sample.spectra(kernels)
        spectra = result(table)
        description = f"The eigenvalues of {ga_name} and of the {dtw_name} kernel"
        show.picture(sets.eigenvalues(spectra), "dtw", description)
    with findings:
        within = " within a band, which is called SC," if T else ""
        st.markdown(f"The obvious way to make DTW{within} a similarity is")
        show.formula(rf"\exp(-\text{{{dtw_name}}}(\X,\Y)\,/\,{tex(kernel.temperature)})")
        verdict_on_dtw(spectra[f"the {dtw_name} kernel"], T)
        count_negatives(spectra)
    show.numbers("eigenvalues", table, tables.by_rank)


def verdict_on_dtw(eigenvalues: pd.Series, T: int | None) -> None:
    """Say what the eigenvalues prove. Where that is nothing, offer a set on which they do."""
    if is_negative(eigenvalues).any():
        st.markdown(
            "A negative eigenvalue of its Gram matrix, marked ✕, "
            "proves that this is not positive definite."
        )
    elif T == 1:
        st.markdown(
            "At T = 1 nothing can warp. "
            "This is then the Gaussian kernel, which *is* positive definite."
        )
    else:
        st.markdown(
            "One negative eigenvalue would prove it not positive definite. "
            "These series happen to give none."
        )
        if T or state.get("set") != "Libras":
            failing = {"set": "Libras", "T": None}
            st.button("Try Libras, with no band", on_click=state.change, kwargs=failing)


def triangle_corners(loaded: LoadedSet) -> tuple[list[Call], str]:
    """Three series that break the triangle inequality, and a sentence on where they come from."""
    sample = loaded.live_sample(4, most=100)
    search = Call(definiteness.broken_triangle, sample.call.series)
    triple = result(search.cached("Searching", sample.cost()))
    searched = f"A search of {sample.count} series of this set"
    if triple is None:
        made_up = [Call(np.array, x) for x in TINY_TRIANGLE]
        return made_up, f"{searched} found no such three, so these are made up."
    positions = sample_indices(loaded.data, sample.count)[triple].tolist()
    corners = [loaded.call.series[position] for position in positions]
    x, y, z = map(show.escape_markdown, loaded.names[positions])
    return corners, f"{searched} found series {x}, {y} and {z}."


def sides_as_table(distances: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"side": ["x to y", "y to z", "x to z"], "d": distances})


@page.tab("A broken triangle", sidebar="set")
def triangle(loaded: LoadedSet) -> None:
    corners, origin = triangle_corners(loaded)
    corners = [corner.named(name) for corner, name in zip(corners, "xyz", strict=True)]
    sides = Call(definiteness.triangle_sides, *corners).cached("Measuring")
    xy, yz, xz = result(sides)
    picture, side = show.columns()
    with picture:
        figure = lemmas.triangle([result(corner) for corner in corners])
        show.picture(figure, "triangle", "Three series that break the triangle inequality")
    with side:
        st.markdown(
            "In any geometry, a detour through y cannot shorten the way from x to z. "
            f"With d = √DTW it can. {origin}"
        )
        show.formula(f"d(x,y)={xy:.4g}", f"d(y,z)={yz:.4g}")
        show.formula(rf"d(x,z)={xz:.4g}>\text{{their sum, }}{xy + yz:.4g}")
        st.markdown(
            "The cause: warping may repeat a point for free in one pair, "
            "and must pay for each repeat in another."
        )
    show.numbers("distances", sides, sides_as_table)


@page.tab("Lemma 2", sidebar="none")
def lemma_2() -> None:
    st.markdown(
        "A general theorem would make GA positive definite for any positive definite κ, "
        "if aligning x with y and y with z always gave an alignment of x with z. "
        "**Lemma 2**: it does not. Steps are numbered along each path."
    )
    left, middle, verdict = st.columns([1, 1, 2], gap="medium", vertical_alignment="center")
    with left:
        length = controls.number("middle", "Length of y", st.slider)
    chains = definiteness.compositions(length)
    with middle:
        number = controls.up_to("example", f"Chain, of {len(chains)}", len(chains))
    chosen = chains[number - 1]
    if chosen.is_alignment:
        verdict.success("This chain, in the third grid, happens to be an alignment.")
    else:
        verdict.warning("The chain, in the third grid, visits a cell twice. No alignment does.")
    show.picture(pair.composition(chosen), "lemma_2", "Two alignments and their composition")

    failures = sum(not chain.is_alignment for chain in chains)
    st.markdown(
        f"{failures} of the {len(chains)} chains fail, "
        "so κ must meet a condition of its own: see Lemma 3."
    )
    show.numbers(
        "composition",
        Call(definiteness.chain, chosen.first, chosen.second),
        lambda cells: tables.numbered("step", list(cells), ["point of x", "point of z"]),
    )


@page.tab("Lemma 3", sidebar="none")
def lemma_3() -> None:
    picture, side = show.columns()
    with side:
        st.markdown(
            "GA is positive definite if τ(κ) = κ / (1 + κ) is. The plain Gaussian g fails that "
            "test. **Lemma 3** mends it: for κ = g / (2 − g), τ(κ) is just g / 2."
        )
        label = "The power a in g (2 is the Gaussian)"
        power = controls.number("power", label, st.slider, step=0.1)
        seed = controls.number("search", "Seed of the search")
        lam = controls.lam_slider()

        points = Call(theory.counterexample, power=power, seed=seed)
        points = points.named("points").cached("Searching")
        table = Call(definiteness.divisibility_spectra, points, power, lam)
        spectra = result(table)
        count_negatives(spectra)
        if not is_negative(spectra["τ(g)"]).any():
            if power <= 1:
                st.caption("At this power, g passes for all points.")
            else:
                st.caption("This search found no failure of g.")
    with picture:
        figure = sets.eigenvalues(spectra)
        show.picture(figure, "lemma_3", "The eigenvalues of τ(g) and τ(κ) on ten points")

    show.formula(
        rf"g=\exp(-\lVert p-q\rVert^{{{power:g}}})",
        rf"\kappa=\Big(\frac g{{2-g}}\Big)^{{{lam:g}}}",
        r"\tau(\kappa)=\frac\kappa{1+\kappa}",
    )
    show.erratum(
        "It conjectures that g fails for every a between 0 and 2, but g passes for a ≤ 1. "
        "It also tunes the power λ freely, but the guarantee holds only at λ = 1: try λ = 2."
    )
    with st.expander(f"The ten points: the worst of {definiteness.SEARCHED_SETS:,} random sets"):
        show.picture(lemmas.unit_square(result(points)), "points", "Ten points in the unit square")
        st.markdown("One negative eigenvalue is a proof of failure. Finding none proves nothing.")
    coordinates = Call(pd.DataFrame, points, columns=["coordinate 1", "coordinate 2"])
    show.numbers("divisibility", coordinates.join(table))


@page.tab("Triangle or box", sidebar="none")
def band() -> None:
    picture, side = show.columns()
    with side:
        shown = min(state.get("T") or 5, 150)
        T = controls.bound(st.slider, "T", "T, the band", 1, 150, shown=shown)
    size = max(40, 2 * T)
    table = Call(definiteness.band_spectra, T, size)
    spectra = result(table)
    with picture:
        figure = sets.eigenvalues(spectra)
        show.picture(figure, "band", "The eigenvalues of the triangle and of the box")
    with side:
        st.markdown(
            "A band multiplies the local kernel by a weight, which must be positive definite too. "
            "The triangle is, which gives **Theorem 1**. The hard box is not, for any T above 1. "
            f"Here T = {T}, on {size} positions."
        )
        show.picture(lemmas.bands(T), "bands", "A triangle inside a box")
        count_negatives(spectra.add_prefix("the "))
    show.formula(rf"\omega(i,j)=\max\Big(0,\,1-\frac{{|i-j|}}{{{T}}}\Big)")
    show.numbers("bands", table, tables.by_rank)


@page.question(
    "Hold DTW within a band of a quarter of the length. "
    "How many negative eigenvalues does its kernel have then?",
    "Fewer than without",
    "Just as many",
    "More than without",
)
def band_as_cure(loaded: LoadedSet) -> Answer:
    sample = loaded.live_sample(SPECTRA_MATRICES, SPECTRA_SERIES)
    T = band_at(0.25, loaded.scales.length)
    kernels = {"free": sample.tempered("DTW", T=None), "banded": sample.tempered("DTW", T=T)}
    spectra = result(sample.spectra(kernels))
    free = int(is_negative(spectra["free"]).sum())
    banded = int(is_negative(spectra["banded"]).sum())
    choice = 1 + int(np.sign(banded - free))
    reason = (
        f"On {sample.count} series there are {free} without a band, and {banded} with T = {T}. "
        "A band does not make DTW positive definite. GA needs none."
    )
    return Answer(choice, reason, {"T": T})


if __name__ == "__main__":
    page.show()
