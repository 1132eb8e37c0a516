"""All that the app remembers of one tab of a browser.

It is one object in Streamlit's session state, whose other entries are the widgets' own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

from gak.ui import internals, visitors
from gak.ui.visitors import Visitor
from gak.ui.work import Work

if TYPE_CHECKING:  # these modules look the session up
    from gak.ui.calls.jobs import Run
    from gak.ui.loaded import LoadedSet

KEY = "session"


@dataclass
class Link:
    """The parameters of `state`, and how they stand to the browser's address."""

    values: dict[str, Any] = field(default_factory=dict)
    address: tuple[str, dict[str, str]] | None = None  # the page and the query, as last seen
    is_ahead: bool = False  # whether the values have changed since
    is_dragged: bool = False  # whether they did so in a drag that goes on


@dataclass
class Showing:
    """What is noted while the page is drawn once."""

    is_first: bool = True  # of the session, so that the parameters are a link's
    uses_chosen_set: bool = False  # which the Data page prepares
    notices: list[str] = field(default_factory=list)
    requested: set[Hashable] = field(default_factory=set)  # the keys of cached calls
    watched: list[Run] = field(default_factory=list)  # the runs whose bars are drawn


@dataclass
class Widgets:
    """What widgets and their callbacks leave for the page's next showing.

    just_moved: the key and the value of the parameter's widget that the visitor changed.
    answered: the number of the last message from each script in the browser, by its key.
    odd_stops: the value that each live slider had at first, by parameter.
    refusals: why a callback refused, by the place that is to say so.
    mistyped: the text that is no series, and the series that stays, by parameter.
    announced: the key of the set whose new estimate was last announced.
    drops: how often each uploader was used, by its key.
    """

    just_moved: tuple[str, Any] | None = None
    answered: dict[str, int] = field(default_factory=dict)
    odd_stops: dict[str, Any] = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)
    mistyped: dict[str, tuple[str, tuple[float, ...]]] = field(default_factory=dict)
    announced: Hashable = None
    drops: Counter[str] = field(default_factory=Counter)


@dataclass(eq=False)
class Session:
    id: str
    visitor: Visitor
    uploads_seen: int  # the work's `uploads_so_far`, which another tab may raise
    link: Link = field(default_factory=Link)
    showing: Showing = field(default_factory=Showing)
    widgets: Widgets = field(default_factory=Widgets)
    loaded: LoadedSet | None = None  # the chosen set, unless it failed to open
    may_start: bool = False  # whether the visitor has agreed to the long calls of what is shown

    @classmethod
    def begin(cls, secret: str, session_id: str) -> Session:
        """A new session, which takes up the work of the browser with this secret."""
        visitor = visitors.arrive(secret, session_id)
        return cls(session_id, visitor, visitor.work.uploads_so_far)

    @property
    def work(self) -> Work:
        return self.visitor.work


def current() -> Session:
    if KEY not in st.session_state:
        secret = str(st.context.cookies.get(visitors.COOKIE))
        st.session_state[KEY] = Session.begin(secret, internals.session_id())
    return st.session_state[KEY]


def work() -> Work:
    return current().work


def widgets() -> Widgets:
    return current().widgets
