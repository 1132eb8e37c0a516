"""The tab that tests a segmenter on the recordings' own labels."""

from contextlib import suppress

import streamlit as st

import gak
from gak.figures.timeline import Span
from gak.learn.assessment.segments import SegmentEvaluation
from gak.learn.folds import FOLDS
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs, has_labels
from gak.learn.timeline.timelines import segment_table
from gak.pages.timeline.explorer import Labelled, explore
from gak.pages.timeline.recordings import Recordings, are_workouts, chosen_recordings
from gak.pages.timeline.search import Example
from gak.ui import navigation, show
from gak.ui.calls import Call, Halt, result

PROBABILITIES_IN_WORDS = (
    "The probabilities are those of each moment alone. The predicted segments smooth them, "
    "and *unknown* marks what is unlike anything learnt."
)


def cost_of_fitting(recordings: Recordings) -> float:
    return 1e9 + min(4e9, 1e5 * recordings.points)


def cost_of_labelling(recordings: Recordings) -> float:
    return 5e4 * recordings.points


def timeline() -> None:
    recordings = chosen_recordings()
    evaluation = _evaluation(recordings)
    labelled = Labelled({})
    if evaluation:
        labelled = Labelled(evaluation.value.timelines, evaluation.value.models[0].unknown_)

    def explain(recording: Recording) -> str:
        words = "These are made-up recordings of a wrist sensor. " if are_workouts() else ""
        if recording.at in labelled.timelines:
            return f"{words}The model never saw what it labels here. {PROBABILITIES_IN_WORDS}"
        return (
            f"{words}The model learnt from this one, so it is not tested." if evaluation else words
        )

    explore(recordings, labelled, explain, _first_jump(recordings) if are_workouts() else None)
    if evaluation:
        _estimate(evaluation, recordings.unit)
    with navigation.steps():
        if are_workouts():
            navigation.step("use your own recordings", "Timeline", is_next=True, view="upload")
        elif has_labels(recordings.data):
            navigation.step("label new recordings", "Timeline", is_next=True, view="new_recordings")
        else:
            navigation.step("Use a saved model", "Timeline", view="new_recordings", model="saved")


def _evaluation(recordings: Recordings) -> Call | None:
    """With its value. Without one, the signals can still be seen and searched."""
    if not has_labels(recordings.data):
        st.info("These recordings have no labels to learn from, but you can search them.")
        return None
    folds = 1 if recordings.data.n_train else FOLDS
    cost = folds * cost_of_fitting(recordings) + cost_of_labelling(recordings)
    call = Call(gak.evaluate, Call(gak.AutoSegmenter), recordings.call, keep_models=True)
    try:
        with suppress(Halt):
            result(call.named("evaluation").cached("Training and testing", cost))
            return call
    except ValueError as error:
        st.info(show.escape_markdown(error))
    return None


def _first_jump(recordings: Recordings) -> Example:
    recording = recordings.each[recordings.data.n_train or 0]
    segments = segment_table(recording, Runs.given(recording))
    jump = segments[segments["label"] == "jump"].iloc[0]
    return Example(recording, Span(jump["start"], jump["end"]))


def _estimate(evaluation: Call, unit: str) -> None:
    report: SegmentEvaluation = evaluation.value
    st.subheader("How well does it label?", anchor=False)
    numbers, durations = st.columns(2, gap="medium")
    with numbers:
        with st.container(horizontal=True):
            st.metric("Points right", f"{report.accuracy:.1%}")
            st.metric("F1 over segments", f"{report.f1:.3f}")
        low, high = report.interval
        st.caption(
            f"95% interval for the points: {low:.1%} to {high:.1%}. F1 is 1 if every true segment "
            "is found, and no other is predicted. A segment is found if one of its label covers "
            "more than half of what the two cover together. " + show.escape_markdown(report.method)
        )
        for note in report.notes:
            st.warning(show.escape_markdown(note))
        for sentence in report.advice:
            st.info(show.escape_markdown(sentence))
        show.offer_report(report)
    with durations:
        suffix = " (s)" if unit == "s" else ""
        formats = {
            "true": st.column_config.NumberColumn(f"true{suffix}", format="%.1f"),
            "predicted": st.column_config.NumberColumn(f"predicted{suffix}", format="%.1f"),
            "error": st.column_config.NumberColumn(format="%+.1f%%"),
        }
        table = report.durations.drop(columns="mean_error")
        table["error"] *= 100
        st.dataframe(table, hide_index=True, column_config=formats, placeholder="")
        st.caption("Each label's total duration in the tested recordings.")
        show.numbers("estimate", evaluation.durations)
