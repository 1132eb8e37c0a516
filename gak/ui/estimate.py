"""How Classify shows an estimate of accuracy."""

import numpy as np
import pandas as pd
import streamlit as st

from gak.figures import results
from gak.learn.evaluation import Evaluation
from gak.ui import show
from gak.ui.call import Call
from gak.ui.compute import result


def confusion_counts(predictions: pd.DataFrame) -> pd.DataFrame:
    classes = np.union1d(predictions["label"], predictions["predicted"])
    counts = pd.crosstab(predictions["label"], predictions["predicted"])
    return counts.reindex(index=classes, columns=classes, fill_value=0)


def confusion(evaluation: Call) -> None:
    counts = result(call := Call(confusion_counts, evaluation.predictions))
    figure = results.confusion(counts.to_numpy(), counts.index.to_numpy())
    show.picture(figure, "confusion", "How often each class was taken for each other")
    st.caption("Cells off the diagonal are mistakes. A cell on it is coloured by its class's recall.")
    show.numbers("confusion", call)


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
