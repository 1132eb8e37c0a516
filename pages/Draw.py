"""A classifier that the visitor teaches by drawing."""

from typing import Any

import streamlit as st

from gak.drawing import pictures
from gak.drawing.nearest import STROKE_SIGMA
from gak.drawing.strokes import POINTS, stroke_of
from gak.figures.style import X_COLOUR
from gak.pages import teaching
from gak.pages.draw import guessing
from gak.teaching.board import Board
from gak.ui import browser, controls, session, shell, state

DRAWINGS = teaching.Subject(
    state.DRAWINGS, "draw", "Like nothing that I know", "star", pictures.thumbnails
)

page = shell.Page(
    "Draw",
    "Draw a shape in one stroke. The pen's x and y are a time series, and the global alignment "
    "kernel (GA) finds the nearest example.",
    sidebar="none",
)


def answer(board: Board, place: Any, below: Any) -> list[pictures.Line]:
    """Say what the stroke on the pad is like, and return the pad's picture of it."""
    if not board.examples.count:
        place.info("It knows nothing yet. Teach it a few examples of each class.")
        return pictures.traced(board.latest, X_COLOUR, 4)
    with place:
        guess = guessing.Guess.of(board)
        teaching.verdict(DRAWINGS, guess.probabilities, guess.is_strange)
    with below:
        guessing.other_paces(guess.series)
        teaching.offer_probabilities(guess.probabilities)
    return guess.picture()


def hint(board: Board) -> str:
    return "This is a sample. Draw your own over it." if board.is_sample else ""


@page.tab("The pad")
def pad() -> None:
    board = session.work().drawings
    left, right = st.columns(2, gap="medium")
    findings = right.container(gap="xsmall")
    below = st.container()
    with browser.live_sliders(right, STROKE_SIGMA, POINTS), left:
        teaching.teaching_buttons(DRAWINGS)
        browser.pad(
            "pad",
            lambda track: board.take(stroke_of(track)),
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
    teaching.what_it_knows(DRAWINGS)


if __name__ == "__main__":
    page.show()
