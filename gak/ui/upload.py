"""The uploader: the visitor's files, how they were read, and the questions that they raise."""

from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gak.datasets import SUFFIXES, DataError, Dataset, Upload
from gak.datasets.windows import has_seconds
from gak.ui import session
from gak.ui.answers import answer_words
from gak.ui.calls import Call, progress_in
from gak.ui.files import PLAIN_READER, Reader, UploadedFiles
from gak.ui.names import label_editor, name_controls
from gak.ui.plan import PlanControls
from gak.ui.show import escape_markdown


def uploader(
    label: str, key: str, place: Any, reader: Reader = PLAIN_READER, notices: Any = None
) -> Call | None:
    """Draw an uploader, and return a call that holds the uploaded set, if it reads.

    place: the container for the plan of a table.
    reader: any but the plain one reads series that a model is to label. Their files' names are
        then not taken for labels.
    notices: the container for doubts and errors, if that is not `place`.
    """
    files = session.work().files.setdefault(key, UploadedFiles())
    labels_by_name = reader is PLAIN_READER
    widget = f"{key}_{files.drops}"
    adding = f"{key}_add"
    st.file_uploader(
        label,
        SUFFIXES,
        accept_multiple_files=True,
        key=widget,
        on_change=_take,
        args=(files, widget, adding, labels_by_name),
    )
    if not files.uploads:
        return None
    if files.has_recordings and len(files.uploads) > 1:
        label_editor(files, f"{key}_{files.revision}_labels")
    else:
        _names(files.uploads)
    st.toggle("Add the next files to these", key=adding)

    with place:
        slot = (notices or st).empty()
        outcome = files.read(reader, progress_in(slot, "Reading"))
        with slot.container():
            if isinstance(outcome, DataError):
                _question(files, outcome, st.error, f"{key}_answer_0")
            else:
                for number, doubt in enumerate(files.doubts):
                    _question(files, doubt, st.warning, f"{key}_answer_{number}")
                _notes(outcome.value)
        name_controls(files, f"{key}_{files.revision}")
        _corrections(files, f"{key}_{files.revision}")
    return outcome if isinstance(outcome, Call) else None


def _take(files: UploadedFiles, widget: str, adding: str, labels_by_name: bool) -> None:
    """Move the files out of the widget, or a second set would be added to the first."""
    context = get_script_run_ctx()
    assert context is not None
    manager: Any = context.uploaded_file_mgr  # its protocol does not list remove_file
    uploads = []
    for file in st.session_state[widget]:
        uploads.append(Upload(file.name, file.getvalue()))
        manager.remove_file(context.session_id, file.file_id)
    keeps_earlier = st.session_state.get(adding, False)
    files.take(uploads, keeps_earlier, reads_names=labels_by_name)


def _names(uploads: list[Upload]) -> None:
    others = f" and {len(uploads) - 1:,} more" if len(uploads) > 1 else ""
    st.caption(escape_markdown(uploads[0].name + others))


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


def _notes(data: Dataset) -> None:
    if data.notes:
        st.caption("  \n".join(map(escape_markdown, data.notes)))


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
