"""Get the engine ready, and tell the first visitor what they wait for."""

import threading

import streamlit as st

from gak.engine.warm_up import ALL_PARTS, Parts

_SECONDS_TO_PAINT = 2  # compiling holds Python's lock, and would delay the first picture's scripts
_ready: set[str] = set()


def wait_for(parts: Parts) -> None:
    slot = st.empty()
    for done, name in enumerate(parts):
        if name not in _ready:
            text = (
                f"Preparing **{name}**, part {done + 1} of {len(parts)}. At its first start, "
                "GAK Lab compiles its engine for this processor. Later starts are quicker."
            )
            slot.progress(done / len(parts), text)
            _prepare(name)
            slot.empty()


@st.cache_resource(show_spinner=False)
def prepare_the_rest() -> None:
    """While the visitor reads the first page."""
    timer = threading.Timer(_SECONDS_TO_PAINT, _prepare, ALL_PARTS)
    timer.daemon = False  # Python must not end in the middle of a call into LLVM
    timer.start()


def _prepare(*names: str) -> None:
    for name in names:
        ALL_PARTS[name]()
        _ready.add(name)
