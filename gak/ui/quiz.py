"""Questions of the kind "predict, then look". Nothing is computed until there is a prediction."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from gak.ui import state
from gak.ui.loaded import LoadedSet, chosen
from gak.ui.show import escape_markdown


class Answer(NamedTuple):
    """What a question's function found.

    choice: the position of the right one.
    reason: a sentence or two, in Markdown.
    look: the parameters at which the page shows it. The kernel's others return to their defaults.
    is_of_the_set: False if it was found from the visitor's own x and y.
    """

    choice: int
    reason: str
    look: dict[str, Any]
    is_of_the_set: bool = True


Solve = Callable[[LoadedSet], Answer]


class Question(NamedTuple):
    text: str
    choices: tuple[str, ...]
    solve: Solve


def ask(questions: list[Question]) -> None:
    st.subheader("Predict, then look", anchor=False)
    for question in questions:
        key = f"{question.solve.__name__}_{state.get('set')}"  # another set asks afresh
        st.markdown(question.text)
        prediction = st.pills(
            "Your prediction",
            question.choices,
            key=f"predict_{key}",
            label_visibility="collapsed",
            wrap=True,
        )
        if prediction:
            _answer(question, prediction, key)


def _answer(question: Question, prediction: str, key: str) -> None:
    loaded = chosen()
    answer = question.solve(loaded)
    right = question.choices[answer.choice]
    if prediction == right:
        st.success(f"**Right.** {answer.reason}")
    else:
        st.info(f"**No: {right[0].lower()}{right[1:]}.** {answer.reason}")

    look = state.defaults([*state.OF_THE_KERNEL, "view", "whole"]) | answer.look
    icon = ":material/arrow_upward:"
    st.button("Look", f"look_{key}", on_click=state.change, kwargs=look, icon=icon)
    name = escape_markdown(loaded.data.name)
    source = f"the set “{name}”" if answer.is_of_the_set else "your own x and y"
    st.caption(f"Computed on {source}. Other series may give another answer.")
