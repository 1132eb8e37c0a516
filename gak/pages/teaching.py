"""The controls with which a visitor teaches the Draw and Speak pages, and the answer that they get.

An example is learnt only by a press on its class's button. Widgets are keyed by their class's name,
so that a late click cannot reach the class that has moved into its place.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from gak.datasets import Upload
from gak.teaching.bars import bars
from gak.teaching.board import Board
from gak.teaching.examples import MAX_NAME
from gak.ui import navigation, session, show
from gak.ui.calls import Call
from gak.ui.dropping import drop_zone
from gak.ui.show import escape_markdown

THUMBNAILS = 10


class Subject(NamedTuple):
    """What a page is taught.

    set_name: the examples' name as a set, by which the visitor's work holds their board.
    verb: what the visitor does to give an example.
    unknown: the answer when no example comes close.
    new_class: a name that a new class might have.
    thumbnails: makes an SVG of some examples.
    """

    set_name: str
    verb: str
    unknown: str
    new_class: str
    thumbnails: Callable[[Sequence[Any]], str]

    @property
    def board(self) -> Board[Any, Any]:
        return getattr(session.work(), self.set_name)


def _row(key: str) -> Any:
    return st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key=key)


def verdict(subject: Subject, probabilities: pd.DataFrame, is_strange: bool) -> None:
    """probabilities: a column of classes, then those by GA, and maybe others to compare."""
    known_as = subject.board.known_as
    best = escape_markdown(probabilities["class"][probabilities.iloc[:, 1].idxmax()])
    is_unknown = is_strange and not known_as
    if known_as:
        answer = f"Learnt: {escape_markdown(known_as)}"
        reason = f"It is now an example. {subject.verb.title()} another, to teach it or to test it."
    elif is_unknown:
        answer = subject.unknown
        reason = f"No example comes close. The nearest is in the class {best}."
    else:
        answer = f"It is like: {best}"
        reason = "Rough probabilities, if it is one of these classes."

    has_rivals = len(probabilities) > 1
    with st.container(gap=None, key="verdict"):
        st.subheader(answer, anchor=False)
        st.caption(reason if has_rivals else "It knows no other class. Teach it one.")
    if has_rivals and not is_unknown:
        st.html(bars(probabilities, _percentage))


def _percentage(probability: float) -> str:
    if probability > 0.99:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def offer_probabilities(probabilities: pd.DataFrame) -> None:
    table = Call(pd.DataFrame).with_value(probabilities)
    show.numbers("probabilities", table, title="The probabilities as a file", repeatable=False)


def teaching_buttons(subject: Subject) -> None:
    """A button for each class, which teaches the latest example as that, and Undo."""
    board = subject.board
    with _row("teaching"):
        st.markdown("Teach it as:", width="content")
        for name, examples in board.examples.classes.items():
            is_pressed = st.button(
                escape_markdown(name),
                f"teach_{name}",
                disabled=board.is_sample or name == board.known_as,
                type="secondary" if examples else "primary",
                size="small",
            )
            if is_pressed:  # a callback might run before that of an example which came with it
                show.attempt("teaching", _teach, board, name)
                st.rerun()
        st.button(
            "Undo",
            icon=":material/undo:",
            on_click=board.undo,
            disabled=not board.earlier,
            type="tertiary",
        )
    show.refusal("teaching")


def _teach(board: Board, name: str) -> None:
    board.change(board.examples.taught(name, board.latest))


def what_it_knows(subject: Subject, more_buttons: Callable[[], None] = lambda: None) -> None:
    """The classes, their file, and the ways to use them on other pages."""
    st.subheader("What it knows", anchor=False)
    _classes(subject)
    with st.container(horizontal=True, gap="xsmall"):
        more_buttons()
        _file_buttons(subject.board)
    show.refusal("files")
    noun = subject.board.examples.noun
    st.caption(f"Only this browser can see the {noun}. {show.HOW_LONG_KEPT}")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.markdown("They are a set like any other:", width="content")
        for other in ("Gram spectra", "Classify", "Cluster"):
            navigation.link(other, set=subject.set_name)


def _classes(subject: Subject) -> None:
    """A row for each class, and a field to add one."""
    classes = subject.board.examples.classes
    for number, name in enumerate(classes, start=1):
        _class_row(subject, number, name)
    reminder = st.empty()
    empty = [escape_markdown(name) for name, examples in classes.items() if not examples]
    if empty:
        reminder.info(
            f"Now {subject.verb} {empty[-1]}, and press **{empty[-1]}** beside “Teach it as”. "
            "Do that three or four times."
        )
    _adding_form(subject)
    show.refusal("classes")


def _class_row(subject: Subject, number: int, name: str) -> None:
    board = subject.board
    examples = board.examples.classes[name]
    name_key = f"name_{name}"
    st.session_state[name_key] = name
    with _row(f"class_{name}"):
        st.text_input(
            f"Name of class {number}",
            key=name_key,
            on_change=show.attempt,
            args=("classes", _rename, board, name, name_key),
            label_visibility="collapsed",
            width=150,
        )
        # Two buttons, of which one is off, so that a second click finds nothing more to do.
        is_in_use = bool(examples)
        which = board, name
        st.button("Clear", f"clear_{name}", on_click=_clear, args=which, disabled=not is_in_use)
        st.button("Remove", f"remove_{name}", on_click=_remove, args=which, disabled=is_in_use)
        st.caption(show.count(len(examples), "example"), width=85)
        if examples:
            description = f"The last examples of class {number}, at most {THUMBNAILS}"
            st.image(subject.thumbnails(examples[-THUMBNAILS:]), alt=description)


def _rename(board: Board, old: str, key: str) -> None:
    if old not in board.examples.classes:  # the browser may send a new name twice
        return
    new = board.examples.without(old).free_name(st.session_state[key])
    board.change(board.examples.renamed(old, new))


def _clear(board: Board, name: str) -> None:
    if board.examples.classes.get(name):
        board.change(board.examples.with_empty(name))


def _remove(board: Board, name: str) -> None:
    if board.examples.classes.get(name) == ():  # another tab may have taught it since
        board.change(board.examples.without(name))


def _adding_form(subject: Subject) -> None:
    with st.form("adding", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "Name of a new class",
            key="new_class",
            placeholder=f"such as {subject.new_class}",
            max_chars=MAX_NAME,
            label_visibility="collapsed",
            width=150,
        )
        adding = "classes", _add, subject.board
        st.form_submit_button("Add a class", on_click=show.attempt, args=adding)


def _add(board: Board) -> None:
    name = board.examples.free_name(st.session_state["new_class"])
    board.change(board.examples.with_empty(name))
    st.session_state["new_class"] = ""


def _file_buttons(board: Board) -> None:
    known = board.examples
    content = known.saved if known.count else b""
    show.download(f"Save the {known.noun}", known.file_name, content, disabled=not known.count)
    with st.popover("Open saved ones", icon=":material/upload:"):
        label = "They take the place of these, and Undo brings these back."
        suffix = PurePath(known.file_name).suffix
        drop_zone(label, "opening", [suffix], partial(show.attempt, "files", _open, board))


def _open(board: Board, uploads: list[Upload]) -> None:
    (file,) = uploads
    board.change(board.examples.opened(file.name, file.content))
