"""A classifier that the visitor teaches by voice."""

from typing import Any

import streamlit as st

from gak.pages import teaching
from gak.pages.speak import guessing, recording
from gak.speech.nearest import WORD_SIGMA
from gak.speech.pictures import thumbnails
from gak.speech.words import Take, Words, synthesised
from gak.teaching.board import Board
from gak.ui import browser, session, shell, state

WORDS = teaching.Subject(state.WORDS, "say", "Like none of the words", "stop", thumbnails)
LONGEST_BAND = 100  # frames

page = shell.Page(
    "Speak",
    "Say a word. Nobody says it twice at the same pace, so the global alignment kernel (GA) "
    "stretches time to find the nearest example.",
    sidebar="none",
)


def answer(board: Board[Words, Take], left: Any, findings: Any, remarks: Any) -> None:
    if not board.examples.count:
        findings.info("It knows nothing yet. Teach it two or three examples of each word.")
        left.audio(board.latest.wav)
        return
    with findings:
        guess = guessing.Guess.of(board)
        if guess.probabilities is None:
            st.subheader("No example is in reach", anchor=False)
            st.caption("The band is too narrow for the differences in length.")
        else:
            teaching.verdict(WORDS, guess.probabilities, guess.is_strange)
    with left:
        guessing.picture(guess, board.is_sample)
    with remarks:
        st.markdown(guessing.finding(guess))
        st.caption(
            "Each picture is a spectrogram: the stronger the colour, the more sound at that pitch "
            "and moment. A column is one frame, and there are 100 a second. Grey links join the "
            "frames that GA matches."
        )
        if guess.probabilities is not None:
            teaching.offer_probabilities(guess.probabilities)


def credit(words: Words) -> None:
    """Say so, for as long as any example is a synthesised one."""
    if any(map(words.class_of, synthesised().takes)):
        st.caption(
            "The first examples and the samples come from the speech synthesiser Flite. "
            "Teach the page each word twice, and it will know your voice far better."
        )


@page.tab("The microphone")
def microphone() -> None:
    board = session.work().words
    asking, answering = st.columns(2, gap="medium")
    with asking:
        recording.inputs()
        credit(board.examples)
    findings = answering.container(gap="xsmall")
    with answering:
        teaching.teaching_buttons(WORDS)

    left, right = st.columns(2, gap="medium")
    sliders = right.container()
    with browser.live_sliders(sliders, WORD_SIGMA, LONGEST_BAND):
        answer(board, left.container(gap="xxsmall"), findings, right)
    teaching.what_it_knows(WORDS, recording.upload_examples)


if __name__ == "__main__":
    page.show()
