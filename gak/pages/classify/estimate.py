"""How Classify shows an estimate of accuracy, or of the error in a number."""

import numpy as np
import pandas as pd
import streamlit as st

from gak.figures import results
from gak.formulas import rounded
from gak.learn.reports import Evaluation, NumberEvaluation
from gak.ui import show, tables
from gak.ui.calls import Call, result


def confusion_counts(predictions: pd.DataFrame) -> pd.DataFrame:
    classes = np.union1d(predictions["label"], predictions["predicted"])
    counts = pd.crosstab(predictions["label"], predictions["predicted"])
    return counts.reindex(index=classes, columns=classes, fill_value=0)


def confusion(evaluation: Call) -> None:
    counts = result(call := Call(confusion_counts, evaluation.predictions))
    figure = results.confusion(counts)
    show.picture(figure, "confusion", "How often each class was taken for each other")
    st.caption(
        "Blue cells are right answers, and red ones mistakes. A stronger colour is a greater share of the true class."
    )
    show.numbers(
        "confusion",
        call,
        lambda _: tables.grid(counts, ("true class", counts.index), ("predicted", counts.columns)),
    )


def accuracy(evaluation: Evaluation, *, in_full: bool = True) -> None:
    low, high = evaluation.interval
    st.metric("Test accuracy", f"{evaluation.accuracy:.1%}")
    st.caption(f"95% interval: {low:.1%} to {high:.1%}. {evaluation.method}")
    if in_full:
        st.markdown(
            f"- Balanced accuracy, with each class counting alike: **{evaluation.balanced_accuracy:.1%}**\n"
            f"- The nearest neighbour under DTW gets **{evaluation.dtw_accuracy:.1%}**\n"
            f"- Always naming the largest class gets **{evaluation.majority_share:.1%}**"
        )
    for note in evaluation.notes:
        st.warning(show.escape_markdown(note))


def predicted_against_true(evaluation: Call) -> None:
    figure = results.predicted_against_true(result(evaluation.predictions))
    show.picture(figure, "predicted", "Each tested series' prediction against its true value")
    st.caption(
        "Each dot is a series that the model had not seen. A perfect prediction lies on the dashed line."
    )
    show.numbers("predictions", evaluation.predictions)


def error(evaluation: NumberEvaluation) -> None:
    st.metric(
        "Test error (RMSE)", rounded(evaluation.rmse), help="The root of the mean squared error."
    )
    st.caption(evaluation.method)
    r2 = (
        ""
        if evaluation.r2 is None
        else f"\n- R², which is 1 if all is right, is **{evaluation.r2:.3f}**"
    )
    st.markdown(
        f"- Always predicting the mean has an error of **{rounded(evaluation.mean_rmse)}**\n"
        f"- The nearest neighbour under DTW has **{rounded(evaluation.dtw_rmse)}**{r2}"
    )
    for note in evaluation.notes:
        st.warning(show.escape_markdown(note))
