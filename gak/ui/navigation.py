"""The pages, and the ways from one to another."""

from itertools import groupby
from typing import Any, NamedTuple

import streamlit as st

from gak.ui import session, state

UNDERSTAND = "Understand the kernel"
TEACH = "Teach it"
USE = "Use it"


class Entry(NamedTuple):
    group: str
    icon: str
    question: str
    has_own_kernel: bool = False  # its σ and T mean something else than on other pages


# The one registry of pages, in the menu's order. All but Start are in pages/.
PAGES = {
    "Start": Entry(UNDERSTAND, "play_circle", "How alike are two series, if time may stretch?"),
    "Alignment": Entry(UNDERSTAND, "route", "What does the kernel sum?"),
    "Diagonal dominance": Entry(UNDERSTAND, "pattern", "Why can all series look unlike?"),
    "Gram spectra": Entry(UNDERSTAND, "grid_on", "What does the SVM see?"),
    "Positive definiteness": Entry(UNDERSTAND, "verified", "Why this odd local kernel?"),
    "Draw": Entry(TEACH, "gesture", "Can it read what I draw?", has_own_kernel=True),
    "Speak": Entry(TEACH, "mic", "Can it hear what I say?", has_own_kernel=True),
    "Data": Entry(USE, "dataset", "What is in my set?"),
    "Classify": Entry(USE, "label", "How well does it do?"),
    "Cluster": Entry(USE, "bubble_chart", "Which series belong together?"),
    "Timeline": Entry(USE, "view_timeline", "What happened when?"),
    "Compare": Entry(USE, "leaderboard", "Which kernel wins?"),
}


def path_of(page: str) -> str:
    return "app.py" if page == "Start" else f"pages/{page.replace(' ', '_')}.py"


def _present_page() -> str:
    address = session.current().link.address
    assert address is not None
    return address[0]


def _on_going_to(page: str) -> dict[str, Any]:
    """The changes to the parameters that do not travel there."""
    present = _present_page()
    is_other_kernel = PAGES[page].has_own_kernel or PAGES[present].has_own_kernel
    left_behind = ["view", "sigma", "T"] if is_other_kernel and page != present else ["view"]
    return state.defaults(left_behind)


def link(page: str, label: str | None = None, **values: Any) -> None:
    """Draw a link to a page's first tab, with the present parameters and these changes."""
    st.page_link(
        path_of(page),
        label=label or page,
        icon=f":material/{PAGES[page].icon}:",
        query_params=state.query(**_on_going_to(page) | values),
    )


def go_to(page: str, **values: Any) -> None:
    """Switch page, from a callback."""
    state.change(**_on_going_to(page) | values)
    st.switch_page(path_of(page), query_params=state.query())


def step(label: str, page: str, *, is_next: bool = False, **values: Any) -> None:
    """A button that leads on to a page with these parameters. The usual next step stands out."""
    words = f"Next: {label}" if is_next else label
    kind: Any = "primary" if is_next else "secondary"
    arrow: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}
    if page == _present_page():
        st.button(words, f"step_{label}", on_click=state.change, kwargs=values, type=kind, **arrow)
        return
    # A link in a button's style, as `go_to` leaves a second entry in the browser's history.
    with st.container(key=f"{kind}_link_{label}", width="content"):
        query = state.query(**_on_going_to(page) | values)
        st.page_link(path_of(page), label=words, query_params=query, **arrow)


def steps() -> Any:
    """A row for such buttons."""
    return st.container(horizontal=True, gap="xsmall")


def menu() -> None:
    for group, pages in groupby(PAGES, lambda page: PAGES[page].group):
        st.caption(group)
        for page in pages:
            link(page)
