"""A visitor is a browser, known by a secret in a cookie.

Each of its tabs is a session of Streamlit's, and a reload starts a new one. They all share the
visitor's work, which is kept here so that it outlives them.
"""

import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import FIFOCache

from gak.ui import internals
from gak.ui.sizes import size_of
from gak.ui.work import Work

COOKIE = "gak_visitor"
KEPT_SECONDS = 3600  # since the visitor last had a tab open
MAX_BYTES = 1e9  # for all visitors together


@dataclass(eq=False)
class Presence:
    """Whether a visitor is still there. A job can ask it without holding on to their work."""

    session_ids: tuple[str, ...] = ()

    def open_sessions(self) -> tuple[str, ...]:
        return tuple(filter(internals.is_open, self.session_ids))

    def is_there(self) -> bool:
        return bool(self.open_sessions())


@dataclass(eq=False)
class Visitor:
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    presence: Presence = field(default_factory=Presence)
    work: Work = field(default_factory=Work)
    last_seen: float = field(default_factory=time.monotonic)


# When it is full, those go who made their last move longest ago.
_known: FIFOCache[str, Visitor] = FIFOCache(MAX_BYTES, getsizeof=size_of)
_guard = threading.Lock()


def arrive(secret: str, session_id: str) -> Visitor:
    """The visitor who opens a session. It is a new one, unless this server gave out the secret."""
    with _guard:
        visitor = _known.get(secret) or Visitor()
        visitor.presence.session_ids = (*visitor.presence.open_sessions(), session_id)
    return visitor


def keep(visitor: Visitor) -> None:
    """Remember them, with their work at its present size."""
    visitor.last_seen = time.monotonic()
    with _guard, suppress(ValueError):  # work too large to keep lasts as long as its tabs
        _known.pop(visitor.secret, None)
        _known[visitor.secret] = visitor


def forget_the_absent() -> None:
    now = time.monotonic()
    with _guard:
        for visitor in list(_known.values()):
            if visitor.presence.is_there():
                visitor.last_seen = now
            elif now - visitor.last_seen > KEPT_SECONDS:
                del _known[visitor.secret]
