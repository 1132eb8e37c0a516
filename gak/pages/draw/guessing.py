"""What the Draw page makes of the stroke on its pad: by GA, and for contrast point by point."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.drawing import pictures
from gak.drawing.drawings import GENERATED, Drawings
from gak.drawing.nearest import STROKE_SIGMA, NearestStroke, is_strange
from gak.drawing.strokes import PACES, POINTS, centred, laid_over
from gak.teaching.bars import bars
from gak.teaching.board import Board
from gak.ui import loaded, state
from gak.ui.calls import Call, result

BY_GA = "GA"
BY_POINT = "Point by point"


def _fitted_models(examples: Call) -> dict[str, NearestStroke]:
    kernel = gak.GA(state.get("sigma") * STROKE_SIGMA, T=state.get("T"))
    kernels = {BY_GA: kernel, BY_POINT: replace(kernel, T=1)}
    return {
        name: result(Call(NearestStroke.fitted, each, examples).cached("Learning"))
        for name, each in kernels.items()
    }


@dataclass(frozen=True)
class Guess:
    """A stroke, and what it is like.

    stroke: as it lies on the pad, (POINTS, 2).
    series: the same as it is compared, which may be centred.
    model: the one with GA.
    nearest: that model's nearest example.
    probabilities: a row for each class that has examples, and a column for each model.
    """

    stroke: np.ndarray
    series: np.ndarray
    model: NearestStroke
    nearest: np.ndarray
    probabilities: pd.DataFrame

    @classmethod
    def of(cls, board: Board[Drawings, np.ndarray]) -> "Guess":
        stroke = board.latest
        drawings = board.examples
        models = _fitted_models(loaded.drawings(drawings))
        series = stroke if state.get("placed") else centred(stroke)
        matches = {name: model.match(series) for name, model in models.items()}
        columns = {
            name: model.probabilities(matches[name].distances) for name, model in models.items()
        }
        classes = pd.Index(drawings.taught_classes, name="class")
        table = pd.DataFrame(columns, index=classes).reset_index()
        nearest = matches[BY_GA].nearest
        return cls(stroke, series, models[BY_GA], nearest, table)

    @property
    def is_strange(self) -> bool:
        return is_strange(self.series, self.model.examples.series)

    def picture(self) -> list[pictures.Line]:
        """The stroke and its nearest example, with their matched points joined."""
        path = gak.theory.alignment(self.model.kernel, self.series, self.nearest).path
        example = self.nearest if state.get("placed") else laid_over(self.nearest, self.stroke)
        return pictures.matched(self.stroke, example, path)


def other_paces(series: np.ndarray) -> None:
    """Show how like itself the series is at each of the PACES."""
    # The visitor's own drawings may be too few to give the similarities a scale.
    models = _fitted_models(loaded.drawings(GENERATED))
    columns = {name: model.similarities_at_paces(series) for name, model in models.items()}
    finding = _finding(columns[BY_GA].min(), columns[BY_POINT].min())

    st.subheader("The same shape at another pace", anchor=False)
    picture, side = st.columns(2, gap="medium")
    table = pd.DataFrame({"pace": list(PACES)} | columns)
    picture.html(bars(table, "{:.2f}".format))
    side.markdown(
        "Your stroke is replayed at other paces, and compared with itself: 1 is the same, and two "
        "different shapes typically get 0.37. Point by point, the 10th point can only meet the "
        f"10th. {finding}"
    )
    side.caption(
        f"Every stroke is sampled at {POINTS} moments, so its whole duration counts for neither."
    )


def _finding(least_by_ga: float, least_by_point: float) -> str:
    if state.get("T") == 1:
        return "At T = 1 GA cannot stretch time, so the two are the same. **Drag T to the right.**"
    if least_by_ga > max(0.8, least_by_point):
        return (
            "GA stretches time until the points match again, so it hardly notices. Now **drag T "
            "towards 1**."
        )
    return "Here GA notices the pace too. It forgives most with **a small σ and no band**."
