"""The parts of the uploaded files' names as columns with roles, and each file's label."""

import pandas as pd
import streamlit as st

from gak.datasets.readers.file_names import NAME_ROLES
from gak.ui.files import UploadedFiles
from gak.ui.plan import role_column

_NO_ROLE = "left out"
_SHOWN_VALUES = 4


def name_controls(files: UploadedFiles, key: str) -> None:
    if files.parts is None:
        return

    def changed(part: int) -> None:
        role = st.session_state[f"{key}_part_{part}"]
        files.give_role(part, None if role == _NO_ROLE else role)

    with st.expander("What the files' names say", expanded=True):
        st.caption(
            "The parts of the names, with some of their values. Recordings of one group, such as "
            "a subject, are tested together."
        )
        with st.container(horizontal=True, gap="xsmall"):
            for part, column in enumerate(files.parts.columns):
                role_column(
                    f"Part {part + 1}",
                    list(dict.fromkeys(column))[:_SHOWN_VALUES],
                    [*NAME_ROLES, _NO_ROLE],
                    files.roles[part] or _NO_ROLE,
                    key=f"{key}_part_{part}",
                    on_change=changed,
                    args=(part,),
                )


def label_editor(files: UploadedFiles, key: str) -> None:
    def edited() -> None:
        rows = st.session_state[key]["edited_rows"]
        files.relabel({int(row): (cells["label"] or "").strip() for row, cells in rows.items()})

    st.caption("Each file is a recording. You can change or clear its label.")
    table = pd.DataFrame({"file": [file.name for file in files.uploads], "label": files.labels()})
    st.data_editor(
        table,
        height=250 if len(table) > 6 else "content",
        hide_index=True,
        disabled=["file"],
        key=key,
        on_change=edited,
    )
