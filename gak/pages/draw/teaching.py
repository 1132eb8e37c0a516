"""The controls with which a visitor teaches the Draw page.

A stroke is learnt only by a press on its class's button. Widgets are keyed by their class's name,
so that a late click cannot reach the class that has moved into its place.
"""

from functools import partial
from typing import Any

import streamlit as st

from gak.datasets import Upload, read_bytes, to_bytes
from gak.drawing.board import FILE_NAME, SAMPLE, Board
from gak.drawing.drawings import MAX_NAME, Drawings
from gak.drawing.pictures import THUMBNAILS, thumbnails
from gak.drawing.strokes import stroke_of
from gak.ui import session, show
from gak.ui.dropping import drop_zone
from gak.ui.show import escape_markdown


def _board() -> Board:
    return session.work().board


def _row(key: str) -> Any:
    return st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key=key)


def take_stroke(track: Any) -> None:
    """Put a pen's track on the pad."""
    _board().stroke = stroke_of(track)


def teaching_buttons() -> None:
    """A button for each class, which teaches the stroke on the pad as that, and Undo."""
    board = _board()
    known_as = board.drawings.class_of(board.stroke)
    with _row("teaching"):
        st.markdown("Teach it as:", width="content")
        for name, examples in board.drawings.classes.items():
            is_pressed = st.button(
                escape_markdown(name),
                f"teach_{name}",
                disabled=board.stroke is SAMPLE or name == known_as,
                type="secondary" if examples else "primary",
                size="small",
            )
            if is_pressed:  # a callback might run before that of a stroke which came with it
                show.attempt("teaching", _teach, name)
                st.rerun()
        st.button(
            "Undo",
            icon=":material/undo:",
            on_click=board.undo,
            disabled=not board.earlier,
            type="tertiary",
        )
    show.refusal("teaching")


def _teach(name: str) -> None:
    board = _board()
    board.change(board.drawings.taught(name, board.stroke))


def classes() -> None:
    """A row for each class, and a field to add one."""
    drawings = _board().drawings
    for number, name in enumerate(drawings.classes, start=1):
        _class_row(number, name)
    reminder = st.empty()
    empty = [escape_markdown(name) for name, examples in drawings.classes.items() if not examples]
    if empty:
        reminder.info(
            f"Now draw {empty[-1]} on the pad, and press **{empty[-1]}** beside “Teach it as”. "
            "Do that three or four times."
        )
    _adding_form()
    show.refusal("classes")


def _class_row(number: int, name: str) -> None:
    strokes = _board().drawings.classes[name]
    name_key = f"name_{name}"
    st.session_state[name_key] = name
    with _row(f"class_{name}"):
        st.text_input(
            f"Name of class {number}",
            key=name_key,
            on_change=show.attempt,
            args=("classes", _rename, name, name_key),
            label_visibility="collapsed",
            width=150,
        )
        # Two buttons, of which one is off, so that a second click finds nothing more to do.
        st.button("Clear", f"clear_{name}", on_click=_clear, args=(name,), disabled=not strokes)
        is_in_use = bool(strokes)
        st.button("Remove", f"remove_{name}", on_click=_remove, args=(name,), disabled=is_in_use)
        st.caption(show.count(len(strokes), "example"), width=85)
        if strokes:
            description = f"The last examples of class {number}, at most {THUMBNAILS}"
            st.image(thumbnails(strokes), alt=description)


def _rename(old: str, key: str) -> None:
    board = _board()
    if old not in board.drawings.classes:  # the browser may send a new name twice
        return
    new = board.drawings.without(old).free_name(st.session_state[key])
    board.change(board.drawings.renamed(old, new))


def _clear(name: str) -> None:
    board = _board()
    if board.drawings.classes.get(name):
        board.change(board.drawings.with_empty(name))


def _remove(name: str) -> None:
    board = _board()
    if board.drawings.classes.get(name) == ():  # another tab may have taught it since
        board.change(board.drawings.without(name))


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
    board = _board()
    name = board.drawings.free_name(st.session_state["new_class"])
    board.change(board.drawings.with_empty(name))
    st.session_state["new_class"] = ""


def files() -> None:
    """Buttons to save the drawings, and to open saved ones."""
    drawings = _board().drawings
    content = partial(to_bytes, drawings.dataset, ".npz") if drawings.count else b""
    with st.container(horizontal=True, gap="xsmall"):
        show.download("Save the drawings", FILE_NAME, content, disabled=not drawings.count)
        with st.popover("Open saved ones", icon=":material/upload:"):
            label = "They take the place of these, and Undo brings these back."
            drop_zone(label, "opening", ["npz"], partial(show.attempt, "files", _open))
    show.refusal("files")


def _open(uploads: list[Upload]) -> None:
    (file,) = uploads
    _board().change(Drawings.of(read_bytes(file.name, file.content)))
