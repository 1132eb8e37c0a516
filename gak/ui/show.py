"""How pages show things: figures with their numbers and code, formulas, and users' text."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from gak.datasets import DataError, csv_bytes
from gak.figures.style import X_COLOUR, Y_COLOUR, Figure
from gak.learn.assessment.exhibits import Exhibit
from gak.learn.assessment.findings import Findings
from gak.learn.embedding.automatic import landmarks_remark
from gak.ui import session
from gak.ui.calls import Call, Halt, result
from gak.ui.calls.snippet import snippet
from gak.ui.loaded import LoadedSet

HOW_LONG_KEPT = "The server keeps them in memory, until an hour after you close the app."

_TOOLBAR = {"displaylogo": False, "modeBarButtons": [["toImage", "zoom2d", "resetScale2d"]]}
# Emoji, arrows and links are found after the backslashes are gone, so an invisible joiner must
# part them, at these places.
_JOINTS = re.compile(r"(?<=[:@<-])(?=\S)|(?<=www)(?=\.)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def escape_markdown(text: object) -> str:
    """Users' text, kept as text where Streamlit reads Markdown."""
    one_line = " ".join(str(text).split())
    parted = _JOINTS.sub("\u2060", one_line)
    return _PUNCTUATION.sub(r"\\\g<0>", parted)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def halt(reason: str) -> NoReturn:
    """Say why the tab cannot go on, and end it."""
    st.info(reason)
    raise Halt


def attempt(place: str, action: Callable[..., None], *arguments: Any) -> None:
    """Run a callback. It cannot show a DataError, so that is left for `refusal(place)`."""
    try:
        action(*arguments)
    except DataError as error:
        session.widgets().refusals[place] = str(error)


def refusal(place: str) -> None:
    """Say why the last `attempt` for this place failed, if it did."""
    slot = st.empty()
    reason = session.widgets().refusals.pop(place, None)
    if reason:
        slot.warning(escape_markdown(reason))


def columns() -> Any:
    """The picture, and the column beside it."""
    return st.columns([13, 7], gap="medium")


def picture(figure: Figure, key: str, description: str, *, has_toolbar: bool = True) -> None:
    config = _TOOLBAR if has_toolbar else {"displayModeBar": False}
    st.plotly_chart(figure, key=key, config=config, alt=description)


def exhibit(
    shown: Exhibit, report: Call, labelled: Callable[[Any], pd.DataFrame] = pd.DataFrame
) -> None:
    """A report's figure, with its caption and its numbers."""
    picture(shown.figure, shown.field, shown.title)
    st.caption(shown.caption)
    numbers(shown.field, getattr(report, shown.field), labelled)


def offer_report(report: Findings) -> None:
    download("Download the report", "report.html", report.html)
    st.caption("One page to hand over or to print. It holds no raw series.")


def numbers(
    name: str,
    call: Call,
    labelled: Callable[[Any], pd.DataFrame] = pd.DataFrame,
    title: str = "Numbers and code",
    *,
    repeatable: bool = True,
) -> None:
    """Offer a figure's numbers, and the code that gives the same.

    name: that of the file, without its suffix.
    labelled: makes a table of the call's result.
    repeatable: False if no code could give them again, as for timings.
    """
    with st.expander(title, icon=":material/code:"):
        values = result(call)
        if repeatable:
            st.code(snippet(call))
        download("Download the numbers", f"{name}.csv", lambda: csv_bytes(labelled(values)))


def table(name: str, frame: pd.DataFrame, **options: Any) -> None:
    """A table with its download. Streamlit's own would run a label such as =1+1 as a formula."""
    with st.container(gap=None):
        st.dataframe(frame, hide_index=True, **options)
        download(
            "Download this table", f"{name}_table.csv", lambda: csv_bytes(frame), type="tertiary"
        )


def download(label: str, file_name: str, content: Any, **look: Any) -> None:
    mime = "text/csv" if file_name.endswith(".csv") else None
    st.download_button(
        label,
        content,
        file_name,
        mime,
        key=file_name,
        on_click="ignore",
        icon=":material/download:",
        **look,
    )


def formula(*parts: str) -> None:
    r"""Equations side by side, which wrap on a phone. \X and \Y have the figures' colours."""
    text = " ".join(rf"$\displaystyle {part}$" for part in parts)
    text = text.replace(r"\X", rf"\textcolor{{{X_COLOUR}}}{{x}}")
    text = text.replace(r"\Y", rf"\textcolor{{{Y_COLOUR}}}{{y}}")
    st.markdown(text)


def erratum(text: str) -> None:
    st.caption(f"**The paper differs.** {text}")


def sample_label(sample: LoadedSet, loaded: LoadedSet) -> None:
    if sample is not loaded:
        kind = "random" if loaded.data.labels is None else "stratified"
        st.caption(f"Showing a {kind} sample: {sample.count:,} of the {loaded.count:,} series.")


def landmarks(train: LoadedSet) -> None:
    remark = landmarks_remark(train.count)
    if remark:
        st.caption(remark)
