"""The ways in which a sound reaches the Speak page: a microphone, a file, or a sample."""

from functools import partial

import streamlit as st

from gak.datasets import Upload
from gak.datasets.errors import located
from gak.sound import SUFFIXES
from gak.speech.words import SAMPLES, Take, Words, sample
from gak.teaching.board import Board
from gak.ui import browser, session, show
from gak.ui.dropping import drop_zone, microphone


def _board() -> Board[Words, Take]:
    return session.work().words


def inputs() -> None:
    label = "Press the microphone, say one word, and press again."
    microphone(label, "microphone", partial(show.attempt, "hearing", _hear_recording))
    browser.microphone_advice()
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="samples"):
        st.markdown("Or try:", width="content")
        for name, title in SAMPLES.items():
            st.button(title, f"sample_{name}", on_click=_hear_sample, args=(name,), size="small")
        with st.popover("A file", icon=":material/upload:", size="small"):
            label = "One word, as WAV or FLAC."
            drop_zone(label, "sound", SUFFIXES, partial(show.attempt, "hearing", _hear_file))
    show.refusal("hearing")


def _hear_recording(uploads: list[Upload]) -> None:
    _board().take(Take.of(uploads[0].content))


def _hear_file(uploads: list[Upload]) -> None:
    _board().take(_take_of(uploads[0]))


def _hear_sample(name: str) -> None:
    _board().take(sample(name), is_sample=True)


def _take_of(file: Upload) -> Take:
    with located(file.name):
        return Take.of(file.content)


def upload_examples() -> None:
    """A button that adds several files to one class."""
    names = list(_board().examples.classes)
    with st.popover("Add examples from files", icon=":material/upload:", disabled=not names):
        name = st.selectbox("The word that is said", names, key="word_of_files")
        teach = partial(show.attempt, "files", _teach_files, name)
        drop_zone(
            "A WAV or FLAC file for each example.", "examples", SUFFIXES, teach, takes_many=True
        )


def _teach_files(name: str, uploads: list[Upload]) -> None:
    board = _board()
    words = board.examples
    words.check_room(len(words.classes), words.count + len(uploads))
    for file in uploads:
        words = words.taught(name, _take_of(file))
    board.change(words)
