"""Pick, upload, generate or download a set, and look at it."""

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.datasets import (
    BUNDLED,
    DOWNLOADABLE,
    SHAPES,
    is_downloaded,
    to_bytes,
)
from gak.datasets.windows import has_seconds
from gak.figures import sets as figures
from gak.formulas import tex
from gak.pages.data import uploading
from gak.pages.data.overview import draw, facts, ways_on
from gak.ui import controls, preparation, shell, show, state
from gak.ui.calls import Call, progress_in, result
from gak.ui.faults import warn_of_set
from gak.ui.loaded import LoadedSet

TRUTHS = {
    "shifted": (
        "One peak or two, anywhere in the series. A kernel that forgives shifts tells them apart "
        "best."
    ),
    "warped": "Two cycles or three, on a clock whose speed wanders.",
    "noisy": "Three waves in step, so that warping has nothing to gain.",
    "cbf": "Saito's cylinder, bell and funnel, each with a random start and length.",
    "people": (
        "Thirty people, each with a curve of their own. Whether a person is a patient has nothing "
        "to do with the curve, so a model can tell it for a new person only by luck."
    ),
    "anonymous": "The same series as in *people*, but with no record of who gave which.",
}
PAPER_SETS = ("JapaneseVowels", "Libras", "CharacterTrajectories", "AUSLAN", "PEMS-SF")

page = shell.Page(
    "Data",
    "A set is a list of series, usually with a class for each. Bring your own, or pick one "
    "in the sidebar.",
    presets={
        "Hand signs in the plane": {"set": "Libras", "view": "plane"},
        "Very unequal lengths": {"set": "PickupGestureWiimoteZ", "view": "lengths"},
        "Cylinder, bell and funnel": {"set": "cbf", "view": "generate"},
    },
    sidebar="set",
    lead=uploading.place_to_drop,
)


def about(loaded: LoadedSet) -> None:
    name = state.get("set")
    if name in BUNDLED:
        st.markdown(BUNDLED[name].about)
    elif name in TRUTHS:
        st.markdown(TRUTHS[name])
    elif name == state.DRAWINGS:
        words = "The examples of the Draw page: the pen's place, from moment to moment."
        if not state.get("placed"):
            words += " Each is moved to the middle and scaled, as the switch there says."
        st.markdown(words)
    elif name == state.WORDS:
        st.markdown(
            "The examples of the Speak page. Each point is a hundredth of a second, and its 13 "
            "channels (MFCCs) give the outline of the sound's spectrum at that moment."
        )
    facts(loaded)


def prepare(loaded: LoadedSet) -> None:
    """The controls that prepare the set, its downloads, and its faults."""
    preparation.fields("points, or 2s" if has_seconds(loaded.data) else "points")
    preparation.say_what_cutting_loses()
    with st.container(horizontal=True, gap="xsmall"):
        show.download("Save as NPZ", "set.npz", lambda: to_bytes(loaded.data, ".npz"))
        show.download("Save as CSV", "set.csv", lambda: to_bytes(loaded.data, ".csv"))
    if loaded.data.n_train:
        st.caption("Only NPZ keeps the split.")
    warn_of_set(loaded)


def is_flat(data: gak.Dataset) -> bool:
    return all((x == data.series[0][0]).all() for x in data.series)


def heuristic(loaded: LoadedSet) -> None:
    if result(Call(is_flat, loaded.call).cached("Measuring the set")):
        st.markdown(
            "All the points of this set are equal. So they have no distances to give σ a scale, "
            "and σ changes nothing."
        )
        return
    st.markdown(
        "The set gives σ its scale. G is the median distance between two points drawn at random "
        "(two that differ, if most are equal), and L the median length. The σ slider on the other "
        "pages is a multiple of this **heuristic**:"
    )
    G = tex(loaded.scales.distance)
    L = tex(loaded.scales.length)
    show.formula(rf"\sigma=G\sqrt L={G}\cdot\sqrt{{{L}}}={tex(loaded.scales.sigma)}")


@page.tab("Series")
def series(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side:
        about(loaded)
        ways_on(loaded)
        channel = controls.pick_channel(loaded)
        prepare(loaded)
    with picture:
        draw(loaded, channel)
    heuristic(loaded)
    if state.get("set") in BUNDLED:
        with st.expander("Who made this set?"):
            st.caption(BUNDLED[state.get("set")].credit)


page.tab("Your files")(uploading.upload)


@page.tab("In the plane")
def plane(loaded: LoadedSet) -> None:
    if loaded.channels < 2:
        st.info(
            "A path in the plane needs two channels, and this set has one. Libras has the x and y "
            "of a hand."
        )
        st.button("Open Libras", on_click=state.change, kwargs={"set": "Libras"})
        return
    picture, side = show.columns()
    with side:
        about(loaded)
        st.markdown(
            "The first two channels are drawn against each other, so time runs along each line."
        )
    with picture:
        draw(loaded, None)


def count_lengths(data: gak.Dataset) -> pd.DataFrame:
    values, counts = np.unique([len(x) for x in data.series], return_counts=True)
    return pd.DataFrame({"length": values, "series": counts})


@page.tab("Lengths")
def lengths(loaded: LoadedSet) -> None:
    table = Call(count_lengths, loaded.call)
    values, counts = result(table).to_numpy().T
    picture, side = show.columns()
    with picture:
        figure = figures.length_counts(values, counts)
        show.picture(figure, "lengths", "How many series have each length")
    with side:
        facts(loaded)
        st.markdown(
            "GA accepts any lengths, but it scores two series lower the more their lengths differ."
        )
        prepare(loaded)
    show.numbers("lengths", table)


@page.tab("Generate")
def generate(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side, st.container(horizontal=True, gap="xsmall"):
        for shape in SHAPES:
            st.button(
                shape,
                on_click=state.change,
                kwargs={"set": shape},
                type="primary" if shape == state.get("set") else "secondary",
            )
    if state.get("set") not in SHAPES:
        picture.info(
            "Choose a shape. In a generated set, you know exactly what tells the classes apart."
        )
        picture.markdown("\n".join(f"- **{shape}**: {truth}" for shape, truth in TRUTHS.items()))
        return
    with side:
        about(loaded)
        controls.number("noise", "Noise, where a shape is 1 high", st.slider, step=0.05)
        with st.container(horizontal=True):
            controls.number("n", "Series", width=85)
            controls.number("length", "Length", width=85)
            controls.number("seed", "Seed", width=85)
    with picture:
        draw(loaded, 0)


def availability(name: str) -> str:
    if name in BUNDLED:
        return "bundled"
    return "downloaded" if is_downloaded(name) else "needs a download"


def fetch(name: str) -> None:
    """Download a set, if need be. It is stored with any gaps, and opening it asks about them."""
    slot = st.empty()
    slot.progress(0.0, "Waiting for the archive to answer…")
    try:
        gak.load(name, interpolate=True, progress=progress_in(slot, "Downloading"))
    finally:
        slot.empty()


@page.tab("Archives")
def archives(loaded: LoadedSet) -> None:
    listing, side = show.columns()
    rows = [{"The paper's five sets": name, "Here": availability(name)} for name in PAPER_SETS]
    listing.table(pd.DataFrame(rows), hide_index=True)
    with side:
        label = "A set of the UCR or UEA archive, or AUSLAN"
        name = st.selectbox(label, DOWNLOADABLE, DOWNLOADABLE.index("AUSLAN"))
        action = "Open" if is_downloaded(name) else "Download and open"
        if st.button(action, type="primary") and name in DOWNLOADABLE:
            fetch(name)
            state.change(set=name, view=None)
            st.rerun()
        st.caption("The server fetches the set once and keeps it. The archives ask to be cited.")


if __name__ == "__main__":
    page.show()
