"""Pick, upload, generate or download a set, and look at it."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.datasets import (
    BUNDLED,
    DOWNLOADABLE,
    EXAMPLES,
    SHAPES,
    SUFFIXES,
    Dataset,
    describe,
    is_downloaded,
    to_bytes,
)
from gak.datasets.saving import INDEX_COLUMN, long_frame
from gak.datasets.windows import Extent, Windows, has_seconds
from gak.figures import sets as figures
from gak.formulas import tex
from gak.ui import controls, session, shell, show, state, tables
from gak.ui.calls import Call, progress_in, result
from gak.ui.faults import warn_of_faults
from gak.ui.loaded import LoadedSet, source
from gak.ui.upload import uploader

MAX_DRAWN = 80
TRUTHS = {
    "shifted": (
        "One peak or two, anywhere in the series. A kernel that forgives shifts tells them apart "
        "best."
    ),
    "warped": "Two cycles or three, on a clock whose speed wanders.",
    "noisy": "Three waves in step, so that warping has nothing to gain.",
    "cbf": "Saito's cylinder, bell and funnel, each with a random start and length.",
}
PAPER_SETS = ("JapaneseVowels", "Libras", "CharacterTrajectories", "AUSLAN", "PEMS-SF")
UPLOADER = "file"

page = shell.Page(
    "Data",
    "A set is a list of series, usually with a class for each. Pick one in the sidebar, or bring "
    "your own.",
    presets={
        "Hand signs in the plane": {"set": "Libras", "view": "plane"},
        "Very unequal lengths": {"set": "PickupGestureWiimoteZ", "view": "lengths"},
        "Cylinder, bell and funnel": {"set": "cbf", "view": "generate"},
    },
    sidebar="set",
)


def facts(loaded: LoadedSet) -> None:
    lines = [
        f":gray[{fact.capitalize()}] **{show.escape_markdown(value)}**"
        for fact, value in describe(loaded.data).items()
    ]
    st.markdown("  \n".join(lines))


def end_to_end(data: gak.Dataset, channels: list[int]) -> np.ndarray:
    return np.concatenate([x[:, channels] for x in data.series])


def draw(loaded: LoadedSet, channel: int | None) -> None:
    """Draw a channel of some of the series or, with None, the first two against each other."""
    sample = loaded.sample(MAX_DRAWN)
    labels = sample.data.labels
    if sample.data.point_labels is not None:
        labels = np.full(sample.count, "all classes, uncut")
    curves = sample.curves(range(sample.count))
    figure = figures.series_by_class(curves, labels, channel, loaded.channel_names)
    show.picture(figure, "series", "The series, with a panel for each class")
    show.sample_label(sample, loaded)
    if labels is not None and len(set(labels)) > figures.MAX_PANELS:
        st.caption(f"Only the first {figures.MAX_PANELS} classes are drawn.")
    channels = [0, 1] if channel is None else [channel]
    values = Call(end_to_end, sample.call, channels)
    show.numbers("series", values, partial(tables.points, sample, channels))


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
    facts(loaded)


def prepare(loaded: LoadedSet) -> None:
    """The controls that prepare the set, its downloads, and its faults."""
    explained = "Gives each channel of each series mean 0 and variance 1."
    controls.bound(st.toggle, "znorm", "z-normalise", help=explained)
    controls.bound(st.toggle, "distinct", "Drop exact copies")
    left, right = st.columns(2, wrap=False)
    with left:
        controls.number("resample", "Resample to", value=None, placeholder="points")
    with right:
        controls.number("keep", "Subsample to", value=None, placeholder="series")
    window_controls(loaded)

    with st.container(horizontal=True, gap="xsmall"):
        show.download("Save as NPZ", "set.npz", lambda: to_bytes(loaded.data, ".npz"))
        show.download("Save as CSV", "set.csv", lambda: to_bytes(loaded.data, ".csv"))
    if loaded.data.n_train:
        st.caption("Only NPZ keeps the split.")
    warn_of_faults(loaded, gak.GA(1))


def window_controls(loaded: LoadedSet) -> None:
    uncut = copy(source()).cached("Opening the set")

    def cut(window: Extent | None, step: Extent | None) -> None:
        if window:
            data = result(uncut).evened()
            Windows.of(data, window, step).cuts(data)  # refuses what cannot be cut
        state.change(window=window, step=step)

    window = state.get("window")
    explained = (
        "Cuts each series into pieces of so many points or, if the set has times, of a duration "
        "such as 2s or 1d. Those of one series form a group, and are tested together."
    )
    left, right = st.columns(2, wrap=False)
    with left:
        hint = "points, or 2s" if has_seconds(loaded.data) else "points"
        changed = partial(cut, step=state.get("step"))
        controls.extent("window", "Windows of", changed, placeholder=hint, help=explained)
    if window:
        with right:
            controls.extent("step", "A step apart", partial(cut, window), placeholder=str(window))
    show.refusal("extent")
    if window:
        loss = result(Call(loss_in_cutting, uncut, window, state.get("step")).cached("Cutting"))
        if loss:
            st.caption(loss)


def loss_in_cutting(data: Dataset, window: Extent, step: Extent | None) -> str:
    data = data.evened()
    return Windows.of(data, window, step).loss(data)


def heuristic(loaded: LoadedSet) -> None:
    st.markdown(
        "The set gives σ its scale. G is the median distance between two points drawn at random, "
        "and L the median length. The σ slider on the other pages is a multiple of this "
        "**heuristic**:"
    )
    G = tex(loaded.scales.distance)
    L = tex(loaded.scales.length)
    show.formula(rf"\sigma=G\sqrt L={G}\cdot\sqrt{{{L}}}={tex(loaded.scales.sigma)}")


@page.tab("Series")
def series(loaded: LoadedSet) -> None:
    picture, side = show.columns()
    with side:
        about(loaded)
        channel = controls.pick_channel(loaded)
        prepare(loaded)
    with picture:
        draw(loaded, channel)
    heuristic(loaded)
    if state.get("set") in BUNDLED:
        with st.expander("Who made this set?"):
            st.caption(BUNDLED[state.get("set")].credit)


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


def adopt(uploaded: Call) -> None:
    """Make an upload the set of every page."""
    here = session.current()
    here.work.upload = uploaded
    here.loaded = None  # the same set may have come from another file
    state.start_from({"set": state.UPLOAD, "view": "upload"})
    st.rerun()


def formats(expanded: bool) -> None:
    with st.expander("What can be read?", expanded=expanded):
        st.markdown(
            f"A file can be {', '.join(SUFFIXES)}. A table may be *wide*, with a series to a row, "
            "or *long*, with a time point to a row. In a zip of recordings, the folders' names "
            "are the labels, and a take's sensors are joined by time. For other formats, "
            "the manual has a short recipe."
        )
        for name, content in EXAMPLES.items():
            show.download(f"Example: {name}", name, content)


def first_rows(data: Dataset) -> pd.DataFrame:
    head = data.select(slice(3))
    names = head.channel_names and head.channel_names[:8]
    count = len(head.series)
    points = head.points_at(range(count), [slice(3)] * count)
    head = replace(head, series=[x[:3, :8] for x in head.series], channel_names=names, **points)
    return long_frame(head).drop(columns=INDEX_COLUMN, errors="ignore")


@page.tab("Upload")
def upload(loaded: LoadedSet) -> None:
    side, picture = st.columns([6, 13], gap="medium")
    with side:
        label = "Your file, or a file for each recording. Only you can see them."
        uploaded = uploader(label, UPLOADER, picture)
        if uploaded and uploaded is not session.work().upload:
            adopt(uploaded)
        files = session.work().files[UPLOADER]
        st.caption(
            "An upload outlasts a reload, in this browser, until an hour after your last move."
        )
        formats(expanded=not files.uploads)
    with picture:
        if state.get("set") != state.UPLOAD:
            show.halt(
                "Once a file is read, this shows how it was understood, and every page can use it."
            )
        name = show.escape_markdown(loaded.data.name)
        if uploaded:
            alert = st.info if files.doubts else st.success
            alert(f"{name} is now the set on every page. Check that it is as meant.")
        else:
            st.info(f"Your earlier upload, {name}, is still the set.")
        facts(loaded)
        rows = first_rows(loaded.data)
        st.dataframe(rows, hide_index=True, height=215 if len(rows) > 5 else "content")
        st.caption("The first three points of the first three series, in at most eight channels.")
        draw(loaded, 0)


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
