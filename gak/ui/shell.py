"""What every page has around its views: the sidebar, the question, the presets and the error handling."""

from collections.abc import Callable
from typing import Any, Literal

import streamlit as st
from threadpoolctl import threadpool_limits

from gak.engine.block import compile_all
from gak.ui import controls, lab, state
from gak.ui.cache import Halt
from gak.ui.show import plain

View = Callable[[lab.Lab], None]
Sidebar = Literal["set", "live", "ga", "any kernel"]

PAGES = {
    "Start": "play_circle",
    "Data": "dataset",
    "Alignment": "route",
    "Diagonal dominance": "pattern",
    "Gram spectra": "grid_on",
    "Positive definiteness": "verified",
    "Classify": "label",
    "Compare": "leaderboard",
}

# Streamlit's spacing would push the picture off a projector, and its fade would flicker during a drag.
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 2.4rem clamp(1rem, 3vw, 3rem) 4rem; max-width: 84rem; }
[data-testid="stHeader"] { background: none; pointer-events: none; }
[data-testid="stHeader"] button { pointer-events: auto; }
[data-testid="stSidebarHeader"] { height: 2.2rem; margin: 0; }
[data-testid="stSidebarUserContent"] { padding-bottom: 1rem; }
[data-stale="true"] { opacity: 1 !important; }
[data-testid="stElementContainer"][class*="_clicks"] { display: none; }
h1 { font-size: clamp(1.5rem, 4vw, 2rem) !important; padding: 0 0 0.4rem !important; }
p:has(> span > .katex), p:has(> .katex) { overflow-x: auto; overflow-y: hidden; }
.katex .base { margin: 0.2rem 0; }
</style>"""


def path_of(page: str) -> str:
    return "app.py" if page == "Start" else f"pages/{page.replace(' ', '_')}.py"


def link(page: str, label: str | None = None) -> None:
    icon = f":material/{PAGES[page]}:"
    st.page_link(path_of(page), label=label or page, icon=icon, query_params=state.query("view"))


def go_to(page: str, **values: Any) -> None:
    """Switch page, from a callback."""
    state.change(view=None, **values)
    st.switch_page(path_of(page), query_params=state.query())


@st.cache_resource(show_spinner="Starting the engine. The very first time, it compiles for some 15 seconds.")
def _start_engine() -> None:
    threadpool_limits(1, user_api="blas")  # visitors already fill the cores, and idle BLAS threads spin
    compile_all()


def page(
    name: str,
    question: str,
    introduction: str,
    views: dict[str, View],
    *,
    presets: dict[str, dict[str, Any]] | None = None,
    sidebar: Sidebar = "ga",
    sidebar_of: dict[View, Sidebar] | None = None,
) -> None:
    """Draw a page. `views` are its tabs by label; a view's name in the URL is its function's."""
    st.set_page_config(f"{name} · GAK Lab", "📈", "wide", 290)
    st.html(_STYLE)
    state.read_url(name)
    st.session_state["started"] = False
    by_name = {view.__name__: label for label, view in views.items()}
    if state.get("view") not in (None, *by_name):
        state.fall_back("view", f"This page has no view called {state.get('view')[:40]}.")
    current = state.get("view") or next(iter(by_name))
    view = views[by_name[current]]
    sidebar = (sidebar_of or {}).get(view, sidebar)

    with st.sidebar:
        navigation = st.container(gap="xsmall")
        controls.set_picker()
    st.title(question, anchor=False)
    st.markdown(introduction)
    notices = st.empty()
    if presets:
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.markdown("Try:", width="content")
            for label, preset in presets.items():
                st.button(label, on_click=state.start_from, args=(preset,), size="small")
    if len(views) > 1:
        controls.choice("view", "View", by_name, shown=current, label_visibility="collapsed", wrap=True)

    with st.container():
        try:
            with st.empty():
                _start_engine()
            chosen = lab.chosen()
            if sidebar != "set":
                with st.sidebar:
                    controls.kernel_controls(chosen, any_kernel=sidebar == "any kernel", sliders=sidebar != "live")
            view(chosen)
        except Halt:
            pass
        except ValueError as error:  # the library's word on bad input
            st.error(plain(error))
            if getattr(error, "option", None) == "interpolate":
                st.button("Fill the gaps", on_click=state.change, kwargs={"interpolate": True})
            else:
                st.button("Return to the defaults", on_click=state.start_from, args=({"set": state.get("set")},))

    if st.session_state["notices"]:
        notices.warning(plain(" ".join(st.session_state["notices"])))
    with navigation:
        for other in PAGES:
            link(other)
    state.write_url()
