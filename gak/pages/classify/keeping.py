"""A model that the visitor takes away, or brings back."""

import hashlib
import io
from typing import Any

import streamlit as st

import gak
from gak.datasets import DataError, Upload
from gak.learn.storage import model_bytes, read_model
from gak.ui import navigation, session, show
from gak.ui.calls import Call
from gak.ui.dropping import drop_zone
from gak.ui.work import SavedModel


def offer_model(model: Any, place: str = "Classify, under *Label new series*") -> None:
    show.download("Download the model", "model.npz", lambda: model_bytes(model))
    st.caption(f"It holds training series. Open it on {place}, or with `gak predict`.")


def saved_model(*, is_segmenter: bool = False) -> Call | None:
    """Draw an uploader, and return a call that holds the model, if one of this kind has opened."""
    drop_zone("The saved model", "model_file", ["npz"], _take_model)
    name, outcome = session.work().saved_model or ("", None)
    if isinstance(outcome, str):
        st.error(show.escape_markdown(outcome))
        return None
    if outcome and isinstance(outcome.value, gak.AutoSegmenter) != is_segmenter:
        _send_elsewhere(name, is_segmenter=not is_segmenter)
        return None
    if outcome:
        st.caption(f"In use: {show.escape_markdown(name)}")
    return outcome


def _send_elsewhere(name: str, is_segmenter: bool) -> None:
    what = "each moment of a recording" if is_segmenter else "whole series"
    page, view = ("Timeline", "new_recordings") if is_segmenter else ("Classify", "new")
    st.warning(f"{show.escape_markdown(name)} answers for {what}.")
    navigation.step(f"Use it on {page}", page, view=view, model="saved")


def _take_model(uploads: list[Upload]) -> None:
    (file,) = uploads
    session.work().saved_model = SavedModel(file.name, _opened(file))


def _opened(file: Upload) -> Call | str:
    try:
        model = read_model(io.BytesIO(file.content))
    except DataError as error:
        return str(error)
    if not hasattr(model, "label"):
        return f"This is a {type(model).__name__}, which gives no labels."
    return Call(read_model).with_value(model, key=hashlib.sha256(file.content).digest())
