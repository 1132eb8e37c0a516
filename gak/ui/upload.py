"""The uploader: the visitor's files, how they were read, and the questions and doubts that they raise."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gak.datasets import SUFFIXES, DataError, Report, Upload, digest, load, read_bytes, read_uploads
from gak.datasets.loading import UPLOADS_NAME
from gak.ui.calls import Call, progress_in
from gak.ui.plan import LAYOUT_WORDS, Changes, plan_controls
from gak.ui.show import escape_markdown

_MAX_CHOICES = 12  # any other column can be given its role in the plan


@dataclass
class Reading:
    """It is kept in the visitor's session alone, and outlives the widgets."""

    files: list[Upload] = field(default_factory=list)
    options: Changes = field(default_factory=dict)
    classes: tuple[str, ...] | None = None
    report: Report = field(default_factory=Report)
    outcome: Call | DataError | None = None  # None until the files are read with these options
    drops: int = 0  # these two number the widgets, as a new key is the way to reset one
    revision: int = 0

    def change(self, changes: Changes) -> None:
        self.options = {
            name: value for name, value in (self.options | changes).items() if value is not None
        }
        self.outcome, self.revision = None, self.revision + 1

    def take(self, widget: str, keeps_earlier: bool) -> None:
        """Empty the widget, or a second set would be added to the first."""
        files, context = st.session_state[widget], get_script_run_ctx()
        new = [Upload(file.name, file.getvalue(), label_in(file.name)) for file in files]
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[union-attr]
        self.files, self.drops = self.files * keeps_earlier + new, self.drops + 1
        self.change({} if keeps_earlier else dict.fromkeys(self.options))

    def relabel(self, widget: str) -> None:
        self.files = self.files.copy()  # another tab may hold the same list
        for row, cells in st.session_state[widget]["edited_rows"].items():
            self.files[int(row)] = self.files[int(row)]._replace(
                label=(cells["label"] or "").strip()
            )
        self.change({})

    def read(self, slot: Any) -> None:
        report = Report()
        options: Changes = {
            "classes": self.classes,
            "report": report,
            "progress": progress_in(slot, "Reading"),
        }
        options |= self.options
        try:
            if len(self.files) == 1:
                data = read_bytes(name := self.files[0].name, self.files[0].content, **options)
            else:
                name, files = UPLOADS_NAME, [file._replace(label="") for file in self.files]
                data = read_uploads(self.files if self.classes is None else files, **options)
            self.outcome = Call(load, name, **self.options).with_value(data, key=digest(data))
        except DataError as error:
            self.outcome = DataError(
                str(error), error.option, error.choices
            )  # without the frames that it holds
        self.report = report


def label_in(file_name: str) -> str:
    """walk for walk_03.csv. The archives' names for a split are no labels."""
    return re.sub(r"(?i)[\W\d_]+$|^(.*[_-])?(train|test)$", "", PurePath(file_name).stem)


def uploader(
    label: str, key: str, place: Any, classes: tuple[str, ...] | None = None, notices: Any = None
) -> Call | None:
    """A call that holds the uploaded set, if it reads. The plan goes to `place`, as do messages without `notices`.

    `classes` are those of the model that is to label the series.
    """
    reading = st.session_state.setdefault(key, Reading())
    widget, adding = f"{key}_{reading.drops}", f"{key}_add"
    st.file_uploader(
        label,
        SUFFIXES,
        True,
        widget,
        on_change=lambda: reading.take(widget, st.session_state.get(adding, False)),
    )
    if not reading.files:
        return None
    _files(reading, f"{key}_{reading.revision}", are_new=classes is not None)
    st.toggle("Add the next files to these", key=adding)
    with place:
        slot = (notices or st).empty()
        if reading.outcome is None or reading.classes != classes:
            reading.classes, reading.revision = (
                classes,
                reading.revision + (reading.outcome is not None),
            )
            reading.read(slot)
        is_read = isinstance(reading.outcome, Call)
        with slot.container():
            for number, message in enumerate(
                reading.report.doubts if is_read else [reading.outcome]
            ):
                cause = (
                    str(message).rpartition(" Set the option ")[0] if message.choices else ""
                )  # the buttons say it
                (st.warning if is_read else st.error)(escape_markdown(cause or message))
                _answers(reading, message, f"{key}_answer_{number}")
        _corrections(reading, f"{key}_{reading.revision}")
    return reading.outcome if is_read else None


def _files(reading: Reading, key: str, are_new: bool) -> None:
    names = [file.name for file in reading.files]
    if len(names) == 1 or are_new:
        st.caption(escape_markdown(names[0] + f" and {len(names) - 1:,} more" * (len(names) > 1)))
        return
    st.caption(
        "Each file is a recording. Its label comes from its name, and you can change or clear it."
    )
    table, widget = (
        pd.DataFrame({"file": names, "label": [file.label for file in reading.files]}),
        f"{key}_labels",
    )
    height: Any = 250 if len(names) > 6 else "content"
    st.data_editor(
        table,
        height=height,
        hide_index=True,
        disabled=["file"],
        key=widget,
        on_change=reading.relabel,
        args=(widget,),
    )


def _answers(reading: Reading, question: DataError, key: str) -> None:
    choices = question.choices
    with st.container(horizontal=True, gap="xsmall"):
        for at, choice in enumerate(choices[:-1][: _MAX_CHOICES - 1] + choices[-1:]):
            words = escape_markdown(_words(str(question.option), choice))
            st.button(
                words, f"{key}_{at}", on_click=reading.change, args=({question.option: choice},)
            )


def _words(option: str, choice: Any) -> str:
    def column(key: str | int) -> str:
        return (
            key if isinstance(key, str) else "the last column" if key == -1 else f"column {key + 1}"
        )

    match option:
        case "layout":
            shape, _, first = choice.partition("-")
            return (
                LAYOUT_WORDS[shape]
                + {"": "", "header": ", below a header", "no-header": ", with no header"}[first]
            )
        case "skip":
            return "Skip it" if len(choice) == 1 else "Skip such rows"
        case "drop":
            return f"Leave out {', '.join(map(column, choice[:5]))}{'…' * (len(choice) > 5)}"
        case "channels_first":
            return "Channels come first" if choice else "Time comes first"
        case "encoding":
            return choice
        case "interpolate" | "window":
            return "Fill the gaps" if option == "interpolate" else "Take each stretch as a series"
    return f"There is no {option}" if choice is False else f"The {option} is {column(choice)}"


def _corrections(reading: Reading, key: str) -> None:
    is_array = PurePath(reading.files[0].name).suffix.lower() in (".npy", ".npz")
    if reading.report.plan and reading.report.plan.roles:
        with st.expander("How the table is read", expanded=True):
            plan_controls(reading.report.plan, reading.options, key, reading.change)
    elif is_array:  # this can be misread with no sign of it
        is_first = reading.options.get("channels_first", False)
        label, changes = (
            "The array is (series, channel, time)",
            {"channels_first": not is_first or None},
        )
        st.toggle(label, is_first, f"{key}_first", on_change=reading.change, args=(changes,))
    if reading.options:
        undone = dict.fromkeys(reading.options)
        st.button(
            "Undo my corrections",
            f"{key}_undo",
            on_click=reading.change,
            args=(undone,),
            type="tertiary",
        )
