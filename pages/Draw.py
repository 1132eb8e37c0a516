"""A classifier that the visitor teaches by drawing."""

from typing import Any

import streamlit as st

from gak.drawing import pictures
from gak.drawing.board import SAMPLE, Board
from gak.drawing.nearest import STROKE_SIGMA
from gak.drawing.strokes import POINTS
from gak.figures.style import X_COLOUR
from gak.pages.draw import guessing, teaching
from gak.ui import browser, controls, navigation, session, shell, show, state

page = shell.Page(
    "Draw",
    "Draw a shape in one stroke. The pen's x and y are a time series, and the global alignment "
    "kernel (GA) finds the nearest example.",
    sidebar="none",
)


def answer(board: Board, place: Any, below: Any) -> list[pictures.Line]:
    """Say what the stroke on the pad is like, and return the pad's picture of it."""
    if not board.drawings.count:
        place.info("It knows nothing yet. Teach it a few examples of each class.")
        return pictures.traced(board.stroke, X_COLOUR, 4)
    with place:
        guess = guessing.Guess.of(board)
        guessing.verdict(guess)
    with below:
        guessing.other_paces(guess.series)
        guessing.offer_probabilities(guess)
    return guess.picture()


def hint(board: Board) -> str:
    return "This is a sample. Draw your own over it." if board.stroke is SAMPLE else ""


def what_it_knows() -> None:
    st.subheader("What it knows", anchor=False)
    teaching.classes()
    teaching.files()
    st.caption(f"Only this browser can see the drawings. {show.HOW_LONG_KEPT}")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.markdown("They are a set like any other:", width="content")
        for other in ("Gram spectra", "Classify", "Cluster"):
            navigation.link(other, set=state.DRAWINGS)


@page.tab("The pad")
def pad() -> None:
    board = session.work().board
    left, right = st.columns(2, gap="medium")
    findings = right.container(gap="xsmall")
    below = st.container()
    with browser.live_sliders(right, STROKE_SIGMA, POINTS), left:
        teaching.teaching_buttons()
        browser.pad(
            "pad",
            teaching.take_stroke,
            answer(board, findings, below),
            ink=X_COLOUR,
            label="A pad to draw on, by mouse or finger",
            hint=hint(board),
            style="aspect-ratio: 1; max-width: min(28rem, 62vh)",
        )
    with right:
        explained = (
            "If not, each stroke is moved to the middle and scaled to one size before it is "
            "compared."
        )
        controls.bound(st.toggle, "placed", "Position and size count", help=explained)
        st.caption(
            "On the pad, grey lines match the points of :blue[**the stroke**] with those of "
            ":orange[**the nearest example**]. A dot is where the pen began. The direction counts, "
            "but a closed shape may begin anywhere."
        )
    what_it_knows()


if __name__ == "__main__":
    page.show()
