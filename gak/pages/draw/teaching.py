"""The controls with which a visitor teaches the Draw page: the pen's mode, corrections, classes and files."""

from functools import partial
from typing import Any

import streamlit as st

from gak.datasets import read_bytes, to_bytes
from gak.drawing.board import FILE_NAME, SAMPLE
from gak.drawing.drawings import MAX_NAME, Drawings
from gak.drawing.pictures import THUMBNAILS, thumbnails
from gak.drawing.strokes import stroke_of
from gak.ui import show, state, visitors
from gak.ui.show import escape_markdown

_GUESS = ""  # the pen's mode is this, or the name of the class that it teaches


def taught_class() -> str:
    name = st.session_state.get("pen_teaches", _GUESS)
    return name if name in visitors.board().drawings.classes else _GUESS


def _change(drawings: Drawings) -> None:
    visitors.board().change(drawings)
    if state.get("set") not in (
        state.DRAWINGS,
        state.UPLOAD,
    ):  # an upload would lose its preparation
        state.change(set=state.DRAWINGS)


def _teach(name: str) -> None:
    _change(visitors.board().drawings.taught(name, visitors.board().stroke))


def take_stroke(track: Any) -> None:
    visitors.board().stroke = stroke_of(track)
    if taught_class():
        _teach(taught_class())


def pen_mode() -> None:
    modes = {_GUESS: "Guess"} | {
        name: f"Teach {escape_markdown(name)}" for name in visitors.board().drawings.classes
    }
    st.session_state["pen_mode"] = taught_class()
    st.pills(
        "What the pen does",
        list(modes),
        format_func=modes.__getitem__,
        required=True,
        key="pen_mode",
        on_change=lambda: st.session_state.update(pen_teaches=st.session_state["pen_mode"]),
        label_visibility="collapsed",
        wrap=True,
    )


def corrections() -> None:
    board = visitors.board()
    known_as = board.drawings.class_of(board.stroke)
    with st.container(
        horizontal=True, gap="xsmall", vertical_alignment="center", key="corrections"
    ):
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


def _add() -> None:
    drawings = visitors.board().drawings
    _change(drawings.with_empty(name := drawings.free_name(st.session_state["new_class"])))
    st.session_state.update(pen_teaches=name, new_class="")


def _rename(old: str, key: str) -> None:
    drawings, was_taught = visitors.board().drawings, taught_class() == old
    _change(drawings.renamed(old, name := drawings.without(old).free_name(st.session_state[key])))
    if was_taught:
        st.session_state["pen_teaches"] = name


def _clear(name: str) -> None:
    drawings = visitors.board().drawings
    _change(drawings.with_empty(name) if drawings.classes.get(name) else drawings.without(name))


def classes() -> None:
    for at, (name, strokes) in enumerate(visitors.board().drawings.classes.items()):
        with st.container(
            horizontal=True, gap="xsmall", vertical_alignment="center", key=f"class_{at}"
        ):
            st.session_state[key := f"name_{at}"] = name
            st.text_input(
                f"Name of class {at + 1}",
                key=key,
                on_change=show.attempt,
                args=("classes", _rename, name, key),
                label_visibility="collapsed",
                width=150,
            )
            st.button(
                "Clear" if strokes else "Remove",
                f"clear_{at}",
                on_click=_clear,
                args=(name,),
                width=80,
            )
            st.caption(show.count(len(strokes), "example"), width=85)
            if strokes:
                st.image(
                    thumbnails(strokes),
                    alt=f"The last examples of class {at + 1}, at most {THUMBNAILS}",
                )
    reminder = st.empty()
    if (name := taught_class()) and not visitors.board().drawings.classes[name]:
        reminder.info(f"Now draw {escape_markdown(name)} on the pad above, three or four times.")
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
    show.refusal("classes")


def _open(key: str) -> None:
    st.session_state["openings"] = (
        st.session_state.get("openings", 0) + 1
    )  # a new key empties the uploader
    if file := st.session_state[key]:
        _change(Drawings.of(read_bytes(file.name, file.getvalue())))


def files() -> None:
    drawings, key = visitors.board().drawings, f"opening_{st.session_state.get('openings', 0)}"
    with st.container(horizontal=True, gap="xsmall"):
        content = partial(to_bytes, drawings.dataset, ".npz") if drawings.count else b""
        show.download("Save the drawings", FILE_NAME, content, disabled=not drawings.count)
        with st.popover("Open saved ones", icon=":material/upload:"):
            label = "They take the place of these, and Undo brings these back."
            st.file_uploader(
                label, ["npz"], key=key, on_change=show.attempt, args=("files", _open, key)
            )
    show.refusal("files")
