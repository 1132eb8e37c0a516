"""A visitor is a browser, known by a secret in a cookie. Their work outlives a reload, which starts a new session."""

import secrets
import threading
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import TTLCache
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gak.drawing.board import Board
from gak.ui.sizes import size_of

COOKIE = "gak_visitor"
KEPT_SECONDS, MAX_BYTES = 3600, 1e9  # since the visitor's last move; for all visitors together
_SHARED = (
    "upload",
    "job",
    "saved_model",
)  # entries of the session that are replaced, and never changed
_COPIED = ("file", "new_series", "runs")


@dataclass(eq=False)
class Tabs:
    sessions: tuple[str, ...] = ()

    @property
    def open(self) -> tuple[str, ...]:
        return (
            tuple(filter(runtime.get_instance().is_active_session, self.sessions))
            if runtime.exists()
            else self.sessions
        )


@dataclass(eq=False)
class Visitor:
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    tabs: Tabs = field(
        default_factory=Tabs
    )  # apart, so that a job can watch them without holding on to the work
    work: dict[str, Any] = field(default_factory=dict)  # that of the tab last used
    board: Board = field(default_factory=Board)  # one for all tabs


_known: TTLCache[str, tuple[Visitor, int]] = TTLCache(
    MAX_BYTES, KEPT_SECONDS, getsizeof=lambda entry: entry[1]
)
_guard = threading.Lock()


def current() -> Visitor | None:
    """None outside a page. A new session takes up its browser's work."""
    if (context := get_script_run_ctx(suppress_warning=True)) is None:
        return None
    if "visitor" not in st.session_state:
        with _guard:  # only a secret that this server gave out counts
            visitor = _known.get(str(st.context.cookies.get(COOKIE)), (Visitor(), 0))[0]
            visitor.tabs.sessions = (*visitor.tabs.open, context.session_id)
        st.session_state.update(
            {
                name: copy(entry) if name in _COPIED else entry
                for name, entry in visitor.work.items()
            }
        )
        st.session_state["visitor"] = visitor
    return st.session_state["visitor"]


def board() -> Board:
    return st.session_state["visitor"].board


def keep_work() -> None:
    if visitor := current():
        visitor.work = {
            name: st.session_state[name] for name in _SHARED + _COPIED if name in st.session_state
        }
        size = size_of([visitor.work, visitor.board]) + 1000
        with _guard:
            _known.pop(visitor.secret, None)
            if size <= MAX_BYTES:
                _known[visitor.secret] = visitor, size
