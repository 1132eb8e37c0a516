"""The uploader, with a control for each question that an ambiguous file raises."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from gak.datasets import SUFFIXES, DataError, digest, load, read_bytes
from gak.datasets.readers.source import LAYOUTS
from gak.ui.call import Call
from gak.ui.compute import progress_in
from gak.ui.show import escape_markdown

_QUESTIONS = {
    "layout": "The layout, where the file leaves a doubt",
    "label": "The column of the labels",
    "id": "The column that names the series",
    "time": "The column of the times",
    "channels_first": "Is the array (series, channel, time)?",
    "interpolate": "Fill the gaps by linear interpolation?",
    "encoding": "The text encoding",
}
_LAYOUT_WORDS = {
    "wide": "wide: a series to a row",
    "long": "long: a time point to a row",
    "columns": "columns: a series to a column",
    "wide-header": "wide-header: the first row is a header",
    "wide-no-header": "wide-no-header: the first row is a series",
}
# These can be misread with no sign of it, so they are offered before any error.
_ALWAYS_ASKED = {
    "channels_first": ((".npy", ".npz"), (True, False)),
    "layout": ((".csv", ".tsv", ".txt", ".xlsx"), LAYOUTS),
}


def _words(option: str, choice: Any) -> str:
    if option == "layout":
        return _LAYOUT_WORDS[choice]
    if isinstance(choice, bool):
        return "yes" if choice else "no" if option == "channels_first" else "False: there is none"
    return choice if isinstance(choice, str) else "the last column" if choice == -1 else f"column {choice + 1}"


def _answer(file: Any, option: str, choices: list[Any]) -> dict[str, Any]:
    # By position, because the choices 0 and False are equal.
    words = [_words(option, choice) for choice in choices]
    position = st.selectbox(
        _QUESTIONS[option],
        range(len(choices)),
        None,
        words.__getitem__,
        f"{file.file_id}_{option}",
        placeholder="Not set",
    )
    return {} if position is None else {option: choices[position]}


def uploader(label: str, key: str) -> Call | None:
    """A call that holds the uploaded set, once it reads without error. It is kept in this visitor's session alone."""
    file = st.file_uploader(label, SUFFIXES, key=key)
    if file is None:
        st.session_state.pop(f"{key}_reading", None)
        return None
    reading = st.session_state.get(f"{key}_reading", {})
    if reading.get("file") != file.file_id:
        suffix = PurePath(file.name).suffix.lower()
        asked = {option: choices for option, (suffixes, choices) in _ALWAYS_ASKED.items() if suffix in suffixes}
        reading = st.session_state[f"{key}_reading"] = {"file": file.file_id, "asked": asked, "options": None}

    message = st.empty()
    options: dict[str, Any] = {}
    for option, choices in reading["asked"].items():
        options |= _answer(file, option, choices)
    if reading["options"] != repr(options):  # as text, because the choices 0 and False are equal
        try:
            data = read_bytes(file.name, file.getvalue(), progress=progress_in(message, "Reading"), **options)
            reading["outcome"] = Call(load, file.name, **options).with_value(data, key=digest(data))
        except DataError as error:
            reading["outcome"] = str(error)
            if error.option and error.option not in reading["asked"]:
                reading["asked"][error.option] = error.choices
                _answer(file, error.option, error.choices)
        reading["options"] = repr(options)
    if isinstance(reading["outcome"], str):
        message.error(escape_markdown(reading["outcome"]))
        return None
    message.empty()
    return reading["outcome"]
