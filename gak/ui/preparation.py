"""The fields that prepare a set. They need no prepared set, and so stay when one fails to open."""

from copy import copy
from functools import partial

import streamlit as st

from gak.datasets import Dataset
from gak.datasets.windows import Extent, Windows
from gak.ui import controls, show, state
from gak.ui.calls import Call, result
from gak.ui.loaded import source


def fields(window_hint: str = "points") -> None:
    explained = "Gives each channel of each series mean 0 and variance 1."
    controls.bound(st.toggle, "znorm", "z-normalise", help=explained)
    controls.bound(st.toggle, "distinct", "Drop exact copies")
    left, right = st.columns(2, wrap=False)
    with left:
        controls.number("resample", "Resample to", value=None, placeholder="points")
    with right:
        controls.number("keep", "Subsample to", value=None, placeholder="series")
    _window_fields(window_hint)


def _uncut() -> Call:
    return copy(source()).cached("Opening the set")


def _cut(window: Extent | None, step: Extent | None) -> None:
    if window:
        data = result(_uncut()).evened()
        Windows.of(data, window, step).cuts(data)  # refuses what cannot be cut
    state.change(window=window, step=step)


def _window_fields(hint: str) -> None:
    window = state.get("window")
    explained = (
        "Cuts each series into pieces of so many points or, if the set has times, of a duration "
        "such as 2s or 1d. Those of one series form a group, and are tested together."
    )
    left, right = st.columns(2, wrap=False)
    with left:
        changed = partial(_cut, step=state.get("step"))
        controls.extent("window", "Windows of", changed, placeholder=hint, help=explained)
    if window:
        with right:
            controls.extent("step", "A step apart", partial(_cut, window), placeholder=str(window))
    show.refusal("extent")


def say_what_cutting_loses() -> None:
    if state.get("window"):
        loss = Call(_loss_in_cutting, _uncut(), state.get("window"), state.get("step"))
        words = result(loss.cached("Cutting"))
        if words:
            st.caption(words)


def _loss_in_cutting(data: Dataset, window: Extent, step: Extent | None) -> str:
    data = data.evened()
    return Windows.of(data, window, step).loss(data)
