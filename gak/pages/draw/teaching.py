"""The controls with which a visitor teaches the Draw page.

They are the pen's mode, the corrections, the list of classes, and the buttons for files.
"""

from functools import partial
from typing import Any

import streamlit as st

from gak.datasets import read_bytes, to_bytes
from gak.drawing.board import FILE_NAME, SAMPLE, Board
from gak.drawing.drawings import MAX_NAME, Drawings
from gak.drawing.pictures import THUMBNAILS, thumbnails
from gak.drawing.strokes import stroke_of
from gak.ui import session, show, state
from gak.ui.show import escape_markdown

_GUESS = ""  # the pen's mode is this, or the name of the class that it teaches


def _board() -> Board:
    return session.work().board


def _row(key: str) -> Any:
    return st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key=key)


def taught_class() -> str:
    """The class that each stroke joins, or "" while the pen guesses."""
    name = session.widgets().taught_class
    return name if name in _board().drawings.classes else _GUESS


def _change(drawings: Drawings) -> None:
    """Put these drawings on the board, and make them the set of the other pages."""
    _board().change(drawings)
    # An upload stays the set, or it would lose its preparation.
    if state.get("set") not in (state.DRAWINGS, state.UPLOAD):
        state.change(set=state.DRAWINGS)


def _teach(name: str) -> None:
    board = _board()
    _change(board.drawings.taught(name, board.stroke))


def take_stroke(track: Any) -> None:
    """Put a pen's track on the pad, and learn it if the pen teaches."""
    _board().stroke = stroke_of(track)
    if taught_class():
        _teach(taught_class())


def pen_mode() -> None:
    def chosen() -> None:
        session.widgets().taught_class = st.session_state["pen_mode"]

    st.session_state["pen_mode"] = taught_class()
    st.pills(
        "What the pen does",
        [_GUESS, *_board().drawings.classes],
        format_func=lambda name: "Guess" if name == _GUESS else f"Teach {escape_markdown(name)}",
        required=True,
        key="pen_mode",
        on_change=chosen,
        label_visibility="collapsed",
        wrap=True,
    )


def corrections() -> None:
    """A button for each class, which teaches the stroke on the pad as that, and Undo."""
    board = _board()
    known_as = board.drawings.class_of(board.stroke)
    with _row("corrections"):
        st.markdown("Teach it as:", width="content")
        for at, name in enumerate(board.drawings.classes):
            st.button(
                escape_markdown(name),
                f"correct_{at}",
                on_click=show.attempt,
                args=("correction", _teach, name),
                disabled=board.stroke is SAMPLE or name == known_as,
                size="small",
            )
        st.button(
            "Undo",
            icon=":material/undo:",
            on_click=board.undo,
            disabled=not board.earlier,
            type="tertiary",
        )
    show.refusal("correction")


def classes() -> None:
    """A row for each class, and a field to add one."""
    drawings = _board().drawings
    for at, name in enumerate(drawings.classes):
        _class_row(at, name)
    reminder = st.empty()
    taught = taught_class()
    if taught and not drawings.classes[taught]:
        reminder.info(f"Now draw {escape_markdown(taught)} on the pad above, three or four times.")
    _adding_form()
    show.refusal("classes")


def _class_row(at: int, name: str) -> None:
    strokes = _board().drawings.classes[name]
    name_key = f"name_{at}"
    st.session_state[name_key] = name
    with _row(f"class_{at}"):
        st.text_input(
            f"Name of class {at + 1}",
            key=name_key,
            on_change=show.attempt,
            args=("classes", _rename, name, name_key),
            label_visibility="collapsed",
            width=150,
        )
        label = "Clear" if strokes else "Remove"
        st.button(label, f"clear_{at}", on_click=_clear_or_remove, args=(name,), width=80)
        st.caption(show.count(len(strokes), "example"), width=85)
        if strokes:
            description = f"The last examples of class {at + 1}, at most {THUMBNAILS}"
            st.image(thumbnails(strokes), alt=description)


def _rename(old: str, key: str) -> None:
    drawings = _board().drawings
    new = drawings.without(old).free_name(st.session_state[key])
    if taught_class() == old:
        session.widgets().taught_class = new
    _change(drawings.renamed(old, new))


def _clear_or_remove(name: str) -> None:
    drawings = _board().drawings
    _change(drawings.with_empty(name) if drawings.classes.get(name) else drawings.without(name))


def _adding_form() -> None:
    with st.form("adding", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "Name of a new class",
            key="new_class",
            placeholder="such as star",
            max_chars=MAX_NAME,
            label_visibility="collapsed",
            width=150,
        )
        st.form_submit_button("Add a class", on_click=show.attempt, args=("classes", _add))


def _add() -> None:
    drawings = _board().drawings
    name = drawings.free_name(st.session_state["new_class"])
    _change(drawings.with_empty(name))
    session.widgets().taught_class = name
    st.session_state["new_class"] = ""


def files() -> None:
    """Buttons to save the drawings, and to open saved ones."""
    drawings = _board().drawings
    content = partial(to_bytes, drawings.dataset, ".npz") if drawings.count else b""
    key = f"opening_{session.widgets().opened_drawings}"
    with st.container(horizontal=True, gap="xsmall"):
        show.download("Save the drawings", FILE_NAME, content, disabled=not drawings.count)
        with st.popover("Open saved ones", icon=":material/upload:"):
            st.file_uploader(
                "They take the place of these, and Undo brings these back.",
                ["npz"],
                key=key,
                on_change=show.attempt,
                args=("files", _open, key),
            )
    show.refusal("files")


def _open(key: str) -> None:
    session.widgets().opened_drawings += 1  # a new key empties the uploader
    file = st.session_state[key]
    if file:
        _change(Drawings.of(read_bytes(file.name, file.getvalue())))
