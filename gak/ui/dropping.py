"""Widgets that take files, hand them over, and are empty again."""

from collections.abc import Callable, Sequence
from typing import Any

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
    st.file_uploader(label, suffixes, takes_many, **_handing_over(key, take))


def microphone(label: str, key: str, take: Callable[[list[Upload]], None]) -> None:
    """The same for a recording, as a WAV file."""
    st.audio_input(label, **_handing_over(key, take))


def _handing_over(key: str, take: Callable[[list[Upload]], None]) -> dict[str, Any]:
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

    return {"key": widget, "on_change": dropped}
