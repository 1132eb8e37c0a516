"""The uploader: the visitor's files, how they were read, and the questions that they raise."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st

from gak.datasets import SUFFIXES, DataError, Upload
from gak.datasets.windows import has_seconds
from gak.ui import session
from gak.ui.answers import answer_words
from gak.ui.calls import Call, progress_in
from gak.ui.dropping import drop_zone
from gak.ui.files import PLAIN_READER, Reader, UploadedFiles
from gak.ui.names import label_editor, name_controls
from gak.ui.plan import PlanControls
from gak.ui.show import escape_markdown


def files_of(key: str, *, reads_names: bool = False) -> UploadedFiles:
    """The visitor's files for the uploader with this key."""
    return session.work().files.setdefault(key, UploadedFiles(key, reads_names))


def take_files(label: str, files: UploadedFiles, then: Callable[[], None] = lambda: None) -> None:
    """Draw the place to drop them. `then` runs after a drop."""
    adding = f"{files.key}_add"

    def take(uploads: list[Upload]) -> None:
        files.take(uploads, keeps_earlier=st.session_state.get(adding, False))
        then()

    drop_zone(label, files.key, SUFFIXES, take, takes_many=True)
    if files.uploads:
        st.toggle("Add the next files to these", key=adding)


def list_files(files: UploadedFiles) -> None:
    """Their names, any labels that they have, and a way to take one out."""
    count = len(files.uploads)
    if files.has_recordings and count > 1:
        label_editor(files, f"{files.widget_key}_labels")
    elif count:
        others = f" and {count - 1:,} more" if count > 1 else ""
        st.caption(escape_markdown(files.uploads[0].name + others))
    if count > 1:
        _removal(files)


def _removal(files: UploadedFiles) -> None:
    key = f"{files.widget_key}_removed"
    uploads = files.uploads
    st.selectbox(
        "Take a file out",
        range(len(uploads)),
        index=None,
        format_func=lambda at: f"{at + 1}. {uploads[at].name}",
        placeholder="Choose it",
        key=key,
        on_change=lambda: files.remove(uploads[st.session_state[key]]),
    )


def read_files(files: UploadedFiles, reader: Reader = PLAIN_READER) -> Call | None:
    """Draw what the reading says or asks, and return a call that holds the set, if there is one."""
    if not files.uploads:
        return None
    slot = st.empty()
    outcome = files.read(reader, progress_in(slot, "Reading"))
    key = files.widget_key
    with slot.container():
        if isinstance(outcome, DataError):
            _question(files, outcome, st.error, f"{key}_answer")
            return None
        for number, doubt in enumerate(files.doubts):
            _question(files, doubt, st.warning, f"{key}_answer_{number}")
        _notes([*files.notes, *outcome.value.notes])
    return outcome


def correct_reading(files: UploadedFiles) -> None:
    """Draw how the files were read, as controls."""
    if files.uploads:
        name_controls(files, files.widget_key)
        _corrections(files, files.widget_key)


def _question(files: UploadedFiles, question: DataError, alert: Any, key: str) -> None:
    """An error or a doubt, with a button for each answer. The likeliest stands out."""
    alert(escape_markdown(question.cause))  # the buttons say the rest
    with st.container(horizontal=True, gap="xsmall"):
        for at, answer in enumerate(question.answers):
            st.button(
                escape_markdown(answer_words(answer, question.plan)),
                f"{key}_{at}",
                on_click=files.correct,
                args=({answer.option: answer.value},),
                type="secondary" if at else "primary",
            )
        culprit = files.named(question.place)
        if culprit:
            label = f"Take out {escape_markdown(culprit.name)}"
            st.button(label, f"{key}_out", on_click=files.remove, args=(culprit,))


def _notes(notes: list[str]) -> None:
    if notes:
        st.caption("  \n".join(map(escape_markdown, notes)))


def _corrections(files: UploadedFiles, key: str) -> None:
    plan = files.plan
    is_array = PurePath(files.uploads[0].name).suffix.lower() in (".npy", ".npz")
    if plan and plan.roles:
        with st.expander("How the table is read", expanded=True):
            PlanControls(plan, files.corrections, key, files.correct).draw()
    elif is_array:  # this can be misread with no sign of it
        is_first = files.corrections.get("channels_first", False)
        st.toggle(
            "The array is (series, channel, time)",
            is_first,
            f"{key}_first",
            on_change=files.correct,
            args=({"channels_first": None if is_first else True},),
        )
    if plan or not isinstance(files.outcome, DataError) or files.outcome.answers:
        _rate(files, f"{key}_rate")
    if files.corrections:
        st.button(
            "Undo my corrections",
            f"{key}_undo",
            on_click=files.correct,
            args=(dict.fromkeys(files.corrections),),
            type="tertiary",
        )


def _rate(files: UploadedFiles, key: str) -> None:
    """Offered where the file does not give it."""
    outcome = files.outcome
    if isinstance(outcome, Call) and has_seconds(outcome.value) and "rate" not in files.corrections:
        return
    st.number_input(
        "Rate, in points a second",
        min_value=1e-9,
        value=float(files.corrections["rate"]) if "rate" in files.corrections else None,
        format="%g",
        placeholder="if you know it",
        help="With it, windows can be durations, and a model can take recordings at other rates.",
        width=200,
        key=key,
        on_change=lambda: files.correct({"rate": st.session_state[key]}),
    )
