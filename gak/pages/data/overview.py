"""What several tabs of the Data page show of a set."""

from functools import partial

import numpy as np
import streamlit as st

import gak
from gak.datasets import describe
from gak.figures import sets as figures
from gak.ui import navigation, show, state, tables
from gak.ui.calls import Call
from gak.ui.loaded import LoadedSet

MAX_DRAWN = 80
_LONG = 500  # points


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


def ways_on(loaded: LoadedSet) -> None:
    """What can be done next with this set."""
    data = loaded.data
    has_truth = data.labels is not None or data.targets is not None
    with navigation.steps():
        if data.point_labels is not None:
            navigation.step("see its timeline", "Timeline", is_next=True, recordings="own")
            if state.get("view") == "upload":
                navigation.step("Cut it into windows", "Data", view="series")
        elif has_truth:
            navigation.step("train a model", "Classify", is_next=True, view="automatic")
            navigation.step("Find clusters", "Cluster")
        else:
            navigation.step("find clusters", "Cluster", is_next=True)
        is_long = state.get("set") == state.UPLOAD and loaded.scales.length >= _LONG
        if is_long and data.point_labels is None and not data.preparation:
            navigation.step("See it on Timeline", "Timeline", recordings="own")
