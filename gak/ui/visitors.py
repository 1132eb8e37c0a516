"""A visitor is a browser, known by a secret in a cookie.

Each of its tabs is a session of Streamlit's, and a reload starts a new one. The visitor's work is
kept here, so that it outlives them.
"""

import secrets
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import TTLCache
from streamlit import runtime

from gak.ui.sizes import size_of
from gak.ui.work import Work

COOKIE = "gak_visitor"
KEPT_SECONDS = 3600  # since the visitor's last move
MAX_BYTES = 1e9  # for all visitors together
_BYTES_OF_A_VISITOR = 1000


@dataclass(eq=False)
class Presence:
    """Whether a visitor is still there. A job can ask it without holding on to their work."""

    session_ids: tuple[str, ...] = ()

    def open_sessions(self) -> tuple[str, ...]:
        if not runtime.exists():
            return self.session_ids
        return tuple(filter(runtime.get_instance().is_active_session, self.session_ids))

    def is_there(self) -> bool:
        return bool(self.open_sessions())


@dataclass(eq=False)
class Visitor:
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    presence: Presence = field(default_factory=Presence)
    work: Work = field(default_factory=Work)  # that of the session last used


class _Entry(NamedTuple):
    visitor: Visitor
    size: int


_known: TTLCache[str, _Entry] = TTLCache(
    MAX_BYTES, KEPT_SECONDS, getsizeof=lambda entry: entry.size
)
_guard = threading.Lock()


def arrive(secret: str, session_id: str) -> Visitor:
    """The visitor who opens a session. It is a new one, unless this server gave out the secret."""
    with _guard:
        entry = _known.get(secret)
        visitor = entry.visitor if entry else Visitor()
        visitor.presence.session_ids = (*visitor.presence.open_sessions(), session_id)
    return visitor


def keep(visitor: Visitor, work: Work) -> None:
    """Make this the work that the visitor's next session takes up."""
    visitor.work = work
    size = size_of(work) + _BYTES_OF_A_VISITOR
    with _guard:
        _known.pop(visitor.secret, None)
        if size <= MAX_BYTES:
            _known[visitor.secret] = _Entry(visitor, size)
