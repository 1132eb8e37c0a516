"""A place to drop files, which hands them over and is empty again."""

from collections.abc import Callable, Sequence

import streamlit as st

from gak.datasets import Upload
from gak.ui import internals, session


def drop_zone(
    label: str,
    key: str,
    suffixes: Sequence[str],
    take: Callable[[list[Upload]], None],
    *,
    takes_many: bool = False,
) -> None:
    """`take` gets the files before the page is drawn again."""
    drops = session.widgets().drops
    widget = f"{key}_{drops[key]}"  # a new key is the way to empty the widget

    def dropped() -> None:
        value = st.session_state[widget]
        files = value if isinstance(value, list) else [value] if value else []
        uploads = [Upload(file.name, file.getvalue()) for file in files]
        for file in files:
            internals.release_upload(file.file_id)
        drops[key] += 1
        if uploads:
            take(uploads)

    st.file_uploader(label, suffixes, takes_many, key=widget, on_change=dropped)
