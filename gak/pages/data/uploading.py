"""The place to drop files, and the tab that shows how they were read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from gak.datasets import EXAMPLES, SUFFIXES, Dataset
from gak.datasets.saving import INDEX_COLUMN, long_frame
from gak.pages.data import overview
from gak.ui import session, show, state
from gak.ui.calls import Call
from gak.ui.faults import warn_of_set
from gak.ui.files import UploadedFiles
from gak.ui.loaded import LoadedSet, chosen
from gak.ui.upload import correct_reading, files_of, list_files, read_files, take_files


def _files() -> UploadedFiles:
    return files_of("file", reads_names=True)


def place_to_drop() -> None:
    label = "Drop your file here, or a file for each recording. Only you can see them."
    take_files(label, _files(), then=partial(state.change, view="upload"))


def upload() -> None:
    def ways_on(loaded: LoadedSet) -> None:
        warn_of_set(loaded)
        overview.ways_on(loaded)

    show_upload(ways_on)


def show_upload(ways_on: Callable[[LoadedSet], None]) -> None:
    """`ways_on` draws what can be done with the set, once it has been read."""
    files = _files()
    if not files.uploads:
        st.info("Drop a file above. This tab will show how it was read, and let you correct that.")
        _formats(expanded=True)
        return
    verdict = st.container()
    reading, side = show.columns()
    with side:
        facts = st.container()
        list_files(files)
        st.caption(f"Your files outlast a reload. {show.HOW_LONG_KEPT}")
        _formats(expanded=False)
    with verdict:
        uploaded = read_files(files)
    if uploaded and uploaded is not session.work().upload:
        _adopt(uploaded, files)
    with reading:
        correct_reading(files)

    if state.get("set") != state.UPLOAD:
        if uploaded:
            verdict.button("Use these files", on_click=state.change, kwargs={"set": state.UPLOAD})
        return
    loaded = chosen()
    name = show.escape_markdown(loaded.data.name)
    with verdict:
        if uploaded:
            alert = st.info if files.doubts else st.success
            alert(f"“{name}” is now the set on every page. Check below that it is as meant.")
            ways_on(loaded)
        else:
            st.info(f"Your earlier upload, “{name}”, is still the set.")
    with facts:
        overview.facts(loaded)
    with reading:
        rows = _first_rows(loaded.data)
        st.dataframe(rows, hide_index=True, height=215 if len(rows) > 5 else "content")
        st.caption("The first three points of the first three series, in at most eight channels.")
        overview.draw(loaded, 0)


def _adopt(uploaded: Call, files: UploadedFiles) -> None:
    """Make an upload the set of every page. One that was only corrected keeps its preparation."""
    here = session.current()
    here.work.upload = uploaded
    here.loaded = None  # the same set may have come from another file
    if files.is_new:
        files.is_new = False
        here.work.uploads_so_far += 1
        here.uploads_seen = here.work.uploads_so_far
        state.start_from({"set": state.UPLOAD, "view": "upload"})
    else:
        state.change(set=state.UPLOAD)
    st.rerun()


def _formats(expanded: bool) -> None:
    with st.expander("What can be read?", expanded=expanded):
        st.markdown(
            f"A file can be {', '.join(SUFFIXES)}. A table may be *wide*, with a series to a row, "
            "or *long*, with a time point to a row. In a zip of recordings, the folders' names "
            "are the labels, and a take's sensors are joined by time. For other formats, "
            "the manual has a short recipe."
        )
        for name, content in EXAMPLES.items():
            show.download(f"Example: {name}", name, content)


def _first_rows(data: Dataset) -> pd.DataFrame:
    head = data.select(slice(3))
    names = head.channel_names and head.channel_names[:8]
    count = len(head.series)
    points = head.points_at(range(count), [slice(3)] * count)
    head = replace(head, series=[x[:3, :8] for x in head.series], channel_names=names, **points)
    return long_frame(head).drop(columns=INDEX_COLUMN, errors="ignore")
