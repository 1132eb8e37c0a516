"""The tabs that take the visitor's recordings: to learn from, and to label."""

from dataclasses import replace

import streamlit as st

import gak
from gak.learn.estimators.predictor import training_of
from gak.learn.remarks import segment_verdict
from gak.learn.timeline.timelines import warning_on
from gak.pages.classify.keeping import offer_model, saved_model
from gak.pages.classify.new_series import match_channels, pick_model, say_how_it_was_read, uploaded
from gak.pages.data import uploading
from gak.pages.timeline.explorer import Labelled, explore
from gak.pages.timeline.learning import PROBABILITIES_IN_WORDS, cost_of_fitting, cost_of_labelling
from gak.pages.timeline.recordings import Recordings, chosen_recordings
from gak.ui import navigation, show
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet


def upload() -> None:
    st.markdown(
        "To teach a model, give each row a label, or record each activity apart. "
        "Recordings without labels can be searched."
    )
    uploading.place_to_drop()
    uploading.show_upload(_way_on)


def _way_on(loaded: LoadedSet) -> None:
    navigation.step("see the timeline", "Timeline", is_next=True, view="timeline")


def without_names(data: gak.Dataset) -> gak.Dataset:
    return replace(data, channel_names=None)


def new_recordings() -> None:
    models, files = st.columns(2, gap="medium")
    results = st.container()
    with models:
        kind = pick_model(
            {"automatic": "Trained on all the recordings", "saved": "One that I saved"}
        )
        model = saved_model(is_segmenter=True) if kind == "saved" else _trained()
    if model is None:
        show.halt("Upload a model that this page, `gak fit` or `save` wrote.")
    training = training_of(model.value)
    with files, uploaded(results, training, "Recordings to label", "new_recordings") as new:
        if new is None:
            show.halt("Upload the recordings to label. They need no labels.")
        _label(model, new)


def _trained() -> Call:
    recordings = chosen_recordings()
    call = Call(gak.AutoSegmenter).fit(recordings.call).named("model")
    model = result(call.cached("Training", cost_of_fitting(recordings)))
    st.caption(show.escape_markdown(f"It knows {', '.join(model.classes_[:12])}."))
    offer_model(model, "Timeline, under *Label new ones*")
    return call


def _label(model: Call, new: Call) -> None:
    say_how_it_was_read(new.value)
    fitted = model.value.model_
    channels = fitted.embedding.n_channels, fitted.embedding.channel_names
    by_position = match_channels(new.value, fitted.recipe, *channels)
    recordings = Recordings.of(new)
    matched = Call(without_names, new) if by_position else new
    call = model.timelines(matched).cached("Labelling", cost_of_labelling(recordings))
    timelines = result(call)
    warning = warning_on(fitted, new.value, timelines)
    if warning:
        st.warning(show.escape_markdown(warning))
    verdict = result(Call(segment_verdict, new, call).cached("Scoring"))
    if verdict:
        st.markdown(show.escape_markdown(verdict))
    labelled = Labelled(dict(enumerate(timelines)), model.value.unknown_)
    explore(recordings, labelled, lambda _: PROBABILITIES_IN_WORDS)
