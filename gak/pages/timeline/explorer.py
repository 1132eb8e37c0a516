"""The figure of one recording, with its zoom, its search and its downloads."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

from gak.datasets import DataError, csv_bytes
from gak.figures import timeline as figures
from gak.figures.timeline import Scene, Span
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs
from gak.learn.timeline.timelines import Timeline, all_segments, segment_table, total_durations
from gak.pages.timeline import search
from gak.pages.timeline.recordings import (
    Recordings,
    curve_of,
    look_at,
    pick_recording,
    sight_of,
    zoom_buttons,
)
from gak.pages.timeline.search import Example, Search
from gak.ui import browser, controls, show, state
from gak.ui.calls import Call, Halt, result


class Labelled(NamedTuple):
    """What a model said: by a recording's position, its timeline."""

    timelines: dict[int, Timeline]
    unknown: str = ""


def explore(
    recordings: Recordings,
    labelled: Labelled,
    explain: Callable[[Recording], str],
    first_example: Example | None = None,
) -> None:
    """`explain` gives the words under a recording's figure."""
    with st.container(horizontal=True, gap="small", vertical_alignment="bottom"):
        recording = pick_recording(recordings, list(labelled.timelines))
        controls.choice("drag", "A drag on the figure", {"find": "Finds", "zoom": "Zooms"})
        zoom_buttons(recording)
    picture = st.container()

    st.subheader("Where else does this happen?", anchor=False)
    example = Example.marked(recordings) or first_example
    search.type_example(recordings, recording, example)
    found = _searched(recordings, example)
    with picture:
        scene = _scene(recordings, recording, labelled)
        if example and example.recording.at == recording.at:
            scene = replace(scene, example=example.span)
        if found:
            scene = replace(scene, hits=found.hits_in(recording), chosen=found.chosen)
        _draw(scene, recording, found)
        st.caption(explain(recording))
        _downloads(labelled)
    if found:
        search.draw(found)


def _searched(recordings: Recordings, example: Example | None) -> Search | None:
    """Whatever stops the search, the recording is still drawn."""
    if example is None:
        st.info("Drag over a part of the signals, to find the others like it.")
        return None
    try:
        with suppress(Halt):
            return Search.of(recordings, example)
    except DataError as error:
        st.warning(show.escape_markdown(error))
    return None


def true_segments(recordings: list[Recording]) -> list[pd.DataFrame]:
    return [segment_table(each, Runs.given(each).labelled()) for each in recordings]


def _scene(recordings: Recordings, recording: Recording, labelled: Labelled) -> Scene:
    sight = sight_of(recording)
    every = Call(Recording.all_of, recordings.call).with_value(recordings.each)
    truths = result(Call(true_segments, every).cached("Reading the labels"))
    timeline = labelled.timelines.get(recording.at)
    bands = {"predicted": timeline.segments} if timeline else {}
    if len(truths[recording.at]):
        bands["true"] = truths[recording.at]

    learnt = {label for each in labelled.timelines.values() for label in each.probabilities}
    given = {label for table in truths for label in table["label"].unique()}
    last = {labelled.unknown} & learnt
    return Scene(
        curve_of(recording, sight, beyond=1),
        recordings.channel_names,
        sight,
        recordings.unit,
        labels=[*sorted(learnt - last), *sorted(given - learnt), *last],
        unknown=labelled.unknown,
        bands=bands,
        probabilities=timeline.probabilities if timeline else None,
    )


def _draw(scene: Scene, recording: Recording, found: Search | None) -> None:
    def dragged(left: float, right: float) -> None:
        start, end = scene.sight
        span = Span(start + left * (end - start), start + right * (end - start))
        if state.get("drag") == "zoom":
            look_at(span, recording)
        else:
            search.mark(recording, span)

    description = "The signals over time, with the segments and the probabilities beneath"
    show.picture(figures.timeline(scene), "timeline", description, has_toolbar=False)
    browser.on_drag("timeline", dragged)
    if found:
        browser.on_click("timeline", found.choose)
    if len(scene.channel_names) > figures.MAX_CHANNELS:
        st.caption(f"Only the first {figures.MAX_CHANNELS} channels are drawn. All are used.")


def _downloads(labelled: Labelled) -> None:
    timelines = list(labelled.timelines.values())
    with st.container(horizontal=True, gap="xsmall"):
        if timelines:
            show.download("Segments", "segments.csv", lambda: csv_bytes(all_segments(timelines)))
            show.download(
                "Each label's duration",
                "durations.csv",
                lambda: csv_bytes(total_durations(all_segments(timelines))),
            )
        browser.svg_button("Figure, as SVG", "timeline")
