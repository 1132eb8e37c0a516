"""Questions of the kind "predict, then look". Nothing is computed until the visitor has made a prediction."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from gak.ui import state
from gak.ui.loaded import LoadedSet, chosen
from gak.ui.show import escape_markdown


class Answer(NamedTuple):
    choice: int  # the position of the right one
    reason: str
    look: dict[
        str, Any
    ]  # the parameters at which the page shows it; the kernel's others return to their defaults
    is_of_the_set: bool = True


Solve = Callable[[LoadedSet], Answer]


class Question(NamedTuple):
    text: str
    choices: tuple[str, ...]
    solve: Solve


def ask(questions: list[Question]) -> None:
    st.subheader("Predict, then look", anchor=False)
    for text, choices, solve in questions:
        key = f"{solve.__name__}_{state.get('set')}"  # another set asks afresh
        st.markdown(text)
        prediction = st.pills(
            "Your prediction",
            choices,
            key=f"predict_{key}",
            label_visibility="collapsed",
            wrap=True,
        )
        if prediction:
            answer = solve(loaded := chosen())
            right = choices[answer.choice]
            verdict = (
                "**Right.**" if prediction == right else f"**No: {right[0].lower()}{right[1:]}.**"
            )
            (st.success if prediction == right else st.info)(f"{verdict} {answer.reason}")
            look = state.defaults([*state.OF_THE_KERNEL, "view", "whole"]) | answer.look
            st.button(
                "Look",
                f"look_{key}",
                on_click=state.change,
                kwargs=look,
                icon=":material/arrow_upward:",
            )
            source = (
                f"the set “{escape_markdown(loaded.data.name)}”"
                if answer.is_of_the_set
                else "your own x and y"
            )
            st.caption(f"Computed on {source}. Other series may give another answer.")
