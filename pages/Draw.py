"""A classifier that the visitor teaches by drawing."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.drawing import pictures
from gak.drawing.board import GENERATED, SAMPLE
from gak.drawing.nearest import STROKE_SIGMA, NearestExample, is_strange
from gak.drawing.strokes import PACES, POINTS, centred, laid_over
from gak.figures.style import X_COLOUR
from gak.pages.draw import teaching
from gak.ui import browser, controls, loaded, session, shell, show, state
from gak.ui.calls import Call, result

page = shell.Page(
    "Draw",
    "Draw a shape in one stroke. The pen's x and y are a time series, and the global alignment kernel (GA) "
    "finds the nearest example.",
    sidebar="none",
)


def fitted_models(examples: Call) -> dict[str, NearestExample]:
    kernel = gak.GA(state.get("sigma") * STROKE_SIGMA, T=state.get("T"))
    kernels = {"GA": kernel, "Point by point": replace(kernel, T=1)}
    return {
        name: result(Call(NearestExample.fitted, each, examples).cached("Learning"))
        for name, each in kernels.items()
    }


def verdict(
    series: np.ndarray, known_as: str | None, examples: gak.Dataset, chances: pd.DataFrame
) -> None:
    best = show.escape_markdown(chances["class"][chances["GA"].idxmax()])
    is_unknown = not known_as and is_strange(series, examples.series)
    if known_as:
        answer, reason = (
            f"Learnt: {show.escape_markdown(known_as)}",
            "It is now an example, and so its own nearest.",
        )
    elif is_unknown:
        answer, reason = (
            "Like nothing that I know",
            f"No example comes close. The nearest is in the class {best}.",
        )
    else:
        answer, reason = (
            f"It is like: {best}",
            "Rough probabilities, if it is one of these classes.",
        )
    with st.container(gap=None, key="verdict"):
        st.subheader(answer, anchor=False)
        st.caption(reason if len(chances) > 1 else "It knows no other class. Teach it one.")
    if len(chances) > 1 and not is_unknown:
        st.html(
            pictures.paired_bars(
                chances, lambda p: ">99%" if p > 0.99 else "<1%" if p < 0.01 else f"{p:.0%}"
            )
        )


def other_paces(series: np.ndarray) -> None:
    models = fitted_models(
        loaded.drawings(GENERATED)
    )  # the visitor's own may be too few to give a scale
    columns = {name: model.similarities_at_paces(series) for name, model in models.items()}
    similarities = pd.DataFrame({"pace": list(PACES)} | columns)
    st.subheader("The same shape at another pace", anchor=False)
    picture, side = st.columns(2, gap="medium")
    picture.html(pictures.paired_bars(similarities, "{:.2f}".format))
    by_ga, by_point = similarities.iloc[:, 1:].min()
    if state.get("T") == 1:
        finding = (
            "At T = 1 GA cannot stretch time, so the two are the same. **Drag T to the right.**"
        )
    elif by_ga > max(0.8, by_point):
        finding = "GA stretches time until the points match again, so it hardly notices. Now **drag T towards 1**."
    else:
        finding = "Here GA notices the pace too. It forgives most with **a small σ and no band**."
    side.markdown(
        "Your stroke is replayed at other paces, and compared with itself: 1 is the same, and two different shapes "
        f"typically get 0.37. Point by point, the 10th point can only meet the 10th. {finding}"
    )
    side.caption(
        f"Every stroke is sampled at {POINTS} moments, so its whole duration counts for neither."
    )


def guess(stroke: np.ndarray, below: Any) -> list[pictures.Line]:
    """Show the answer, and return the pad's picture of the stroke with its nearest example."""
    models, drawings = fitted_models(loaded.drawings()), session.work().board.drawings
    series = stroke if state.get("placed") else centred(stroke)
    names = [name for name, examples in drawings.classes.items() if examples]
    distances = {name: model.distances(series) for name, model in models.items()}
    chances = {name: models[name].probabilities(each) for name, each in distances.items()}
    table = pd.DataFrame(chances, index=pd.Index(names, name="class")).reset_index()
    verdict(series, drawings.class_of(stroke), models["GA"].examples, table)
    with below:
        other_paces(series)
        known = Call(pd.DataFrame).with_value(table)
        show.numbers("probabilities", known, title="The probabilities as a file", repeatable=False)

    nearest = models["GA"].examples.series[distances["GA"].argmin()]
    path = gak.theory.alignment(models["GA"].kernel, series, nearest).path
    return pictures.matched(
        stroke, nearest if state.get("placed") else laid_over(nearest, stroke), path
    )


@page.tab("The pad")
def pad() -> None:
    board = session.work().board
    left, right = st.columns(2, gap="medium")
    answer, below = right.container(), st.container()
    with browser.live_sliders(right, STROKE_SIGMA, POINTS):
        with answer:
            findings = st.container(gap="xsmall")
            teaching.corrections()
        with left:
            teaching.pen_mode()
            if board.drawings.count:
                with findings:
                    lines = guess(board.stroke, below)
            else:
                findings.info("It knows nothing yet. Teach it a few examples of each class.")
                lines = pictures.traced(board.stroke, X_COLOUR, 4)
            taught = teaching.taught_class()
            hint = "This is a sample. Draw your own over it." * (board.stroke is SAMPLE)
            browser.pad(
                "pad",
                teaching.take_stroke,
                lines,
                ink=X_COLOUR,
                label="A pad to draw on, by mouse or finger",
                hint=f"Each stroke is now an example of {taught}." if taught else hint,
                style="aspect-ratio: 1; max-width: min(28rem, 62vh)",
            )
    with right:
        explained = "If not, each stroke is moved to the middle and scaled to one size before it is compared."
        controls.bound(st.toggle, "placed", "Position and size count", help=explained)
        st.caption(
            "On the pad, grey lines match the points of :blue[**the stroke**] with those of :orange[**the nearest "
            "example**]. A dot is where the pen began: the direction counts."
        )

    st.subheader("What it knows", anchor=False)
    teaching.classes()
    teaching.files()
    st.caption(
        "Only this browser can see the drawings. They outlast a reload, until an hour after your last move."
    )
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.markdown("They are a set like any other:", width="content")
        for other in ("Gram spectra", "Classify", "Cluster"):
            shell.link(other, set=state.DRAWINGS, **state.defaults(["sigma", "T"]))


if __name__ == "__main__":
    page.show()
