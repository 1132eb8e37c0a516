"""How Classify shows an estimate of accuracy, or of the error in a number."""

import pandas as pd
import streamlit as st

from gak.formulas import rounded
from gak.learn.assessment import exhibits
from gak.learn.assessment.reports import Evaluation, NumberEvaluation
from gak.ui import show, tables
from gak.ui.calls import Call, result


def _labelled(counts: pd.DataFrame) -> pd.DataFrame:
    return tables.grid(counts, ("true class", counts.index), ("predicted", counts.columns))


def confusion(evaluation: Call) -> None:
    show.exhibit(exhibits.confusion(result(evaluation)), evaluation, _labelled)


def accuracy(evaluation: Evaluation, of_dtw: float | None = None) -> None:
    """With the accuracy of 1-NN DTW, it lists the baselines too."""
    low, high = evaluation.interval
    st.metric("Test accuracy", f"{evaluation.accuracy:.1%}")
    st.caption(f"95% interval: {low:.1%} to {high:.1%}. {evaluation.method}")
    if of_dtw is not None:
        balanced = evaluation.balanced_accuracy
        st.markdown(
            f"- Balanced accuracy, with each class counting alike: **{balanced:.1%}**\n"
            f"- The nearest neighbour under DTW gets **{of_dtw:.1%}**\n"
            f"- Always naming the largest class gets **{evaluation.majority_share:.1%}**"
        )
    _notes(evaluation)


def predicted_against_true(evaluation: Call) -> None:
    show.exhibit(exhibits.predicted_against_true(result(evaluation)), evaluation)


def error(evaluation: NumberEvaluation, of_dtw: float) -> None:
    meaning = "The root of the mean squared error."
    st.metric("Test error (RMSE)", rounded(evaluation.rmse), help=meaning)
    st.caption(evaluation.method)
    lines = [
        f"- Always predicting the mean has an error of **{rounded(evaluation.mean_rmse)}**",
        f"- The nearest neighbour under DTW has **{rounded(of_dtw)}**",
    ]
    if evaluation.r2 is not None:
        lines.append(f"- R², which is 1 if all is right, is **{evaluation.r2:.3f}**")
    st.markdown("\n".join(lines))
    _notes(evaluation)


def _notes(evaluation: Evaluation | NumberEvaluation) -> None:
    for note in evaluation.notes:
        st.warning(show.escape_markdown(note))
