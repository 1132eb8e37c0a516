"""What every page has around its tabs: the sidebar, the title, the presets and error handling."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

import streamlit as st
from threadpoolctl import threadpool_limits

from gak.datasets import DataError
from gak.engine.warm_up import compile_all
from gak.errors import ParameterError
from gak.ui import browser, controls, quiz, session, state, visitors
from gak.ui.calls import Halt
from gak.ui.faults import Cure
from gak.ui.loaded import LoadedSet, chosen
from gak.ui.show import escape_markdown

Draw = Callable[[LoadedSet], None] | Callable[[], None]  # a tab that needs no set takes none
# What the sidebar offers. With the set come GA's controls but for the tab's own live sliders, all
# of GA's, or those of any kernel.
Sidebar = Literal["none", "set", "live", "ga", "any kernel"]

UNDERSTAND = "Understand the kernel"
USE = "Use it"


class Entry(NamedTuple):
    group: str
    icon: str
    question: str


# The one registry of pages, in the menu's order. All but Start are in pages/.
PAGES = {
    "Start": Entry(UNDERSTAND, "play_circle", "How alike are two series, if time may stretch?"),
    "Alignment": Entry(UNDERSTAND, "route", "What does the kernel sum?"),
    "Diagonal dominance": Entry(UNDERSTAND, "pattern", "Why can all series look unlike?"),
    "Gram spectra": Entry(UNDERSTAND, "grid_on", "What does the SVM see?"),
    "Positive definiteness": Entry(UNDERSTAND, "verified", "Why this odd local kernel?"),
    "Draw": Entry(USE, "gesture", "Can it read what I draw?"),
    "Data": Entry(USE, "dataset", "What is in my set?"),
    "Classify": Entry(USE, "label", "How well does it do?"),
    "Cluster": Entry(USE, "bubble_chart", "Which series belong together?"),
    "Compare": Entry(USE, "leaderboard", "Which kernel wins?"),
}

_CURES_BY_PARAMETER = {
    "sigma": Cure("Reset σ", state.defaults(["sigma"])),
    "temperature": Cure("Reset the temperature", state.defaults(["temperature", "t"])),
}
_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"


def path_of(page: str) -> str:
    return "app.py" if page == "Start" else f"pages/{page.replace(' ', '_')}.py"


def link(page: str, label: str | None = None, **values: Any) -> None:
    """Draw a link to a page's first tab, with the present parameters and these changes."""
    icon = f":material/{PAGES[page].icon}:"
    st.page_link(
        path_of(page),
        label=label or page,
        icon=icon,
        query_params=state.query(**{"view": None} | values),
    )


def go_to(page: str, **values: Any) -> None:
    """Switch page, from a callback."""
    state.change(view=None, **values)
    st.switch_page(path_of(page), query_params=state.query())


@st.cache_resource(
    show_spinner="Starting the engine. The very first time, it compiles for some 15 seconds."
)
def _start_engine() -> None:
    # Visitors already fill the cores, and idle BLAS threads spin.
    threadpool_limits(1, user_api="blas")
    compile_all()


class Tab(NamedTuple):
    label: str
    draw: Draw
    sidebar: Sidebar

    @property
    def takes_set(self) -> bool:
        return bool(inspect.signature(self.draw).parameters)


@dataclass
class Page:
    """A page, made of tabs.

    presets: the parameters that each of some buttons sets, by its label.
    sidebar: that of the tabs which name none of their own.
    kernel_tab: for a page whose first tab has no kernel, the tab that a link opens if it sets the
        kernel and names no tab.
    banner: draws what stands above the title.
    """

    name: str
    introduction: str
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)
    sidebar: Sidebar = "ga"
    kernel_tab: str | None = None
    banner: Callable[[], None] | None = None
    tabs: dict[str, Tab] = field(default_factory=dict, init=False)
    questions: list[quiz.Question] = field(default_factory=list, init=False)

    def tab(self, label: str, sidebar: Sidebar | None = None) -> Callable[[Draw], Draw]:
        """Make a function a tab. Its name is the URL's `view`, and the first is the default."""

        def register(draw: Draw) -> Draw:
            self.tabs[draw.__name__] = Tab(label, draw, sidebar or self.sidebar)
            return draw

        return register

    def question(self, text: str, *choices: str) -> Callable[[quiz.Solve], quiz.Solve]:
        """End the page with a question, whose answer a function finds from the visitor's set."""

        def register(solve: quiz.Solve) -> quiz.Solve:
            self.questions.append(quiz.Question(text, choices, solve))
            return solve

        return register

    def show(self) -> None:
        st.set_page_config(f"{self.name} · GAK Lab", "📈", "wide", 290)
        st.html(_STYLE)
        here = session.current()
        here.showing = session.Showing(is_first=here.link.address is None)
        browser.attend(here.visitor)
        state.read_url(self.name)
        tab_name = self._chosen_tab()
        tab = self.tabs[tab_name]

        with st.sidebar:
            menu = st.container(gap="xsmall", key="menu")
            only_questions_take_set = self.questions and not tab.takes_set
            if tab.sidebar != "none" or only_questions_take_set:
                controls.set_picker()
        self._heading()
        notices = st.empty()
        self._presets()
        self._tab_picker(tab_name)
        with st.container(key="view"):
            _guarded(partial(_draw, tab), "view")
        if self.questions:
            with st.container(border=True, key="questions"):
                _guarded(partial(quiz.ask, self.questions), "questions")

        if here.showing.notices:
            notices.warning(escape_markdown(" ".join(here.showing.notices)))
        with menu:  # last, as its links hold the parameters, and so that the picture comes first
            _menu()
        state.write_url(self.name)
        visitors.keep(here.visitor, here.work)

    def _chosen_tab(self) -> str:
        if state.get("view") not in (None, *self.tabs):
            state.fall_back("view", f"This page has no view called {state.get('view')[:40]}.")
        sets_kernel = state.query().keys() & state.OF_THE_KERNEL.keys()
        if self.kernel_tab and sets_kernel and not state.get("view"):
            state.assume(view=self.kernel_tab)
        return state.get("view") or next(iter(self.tabs))

    def _heading(self) -> None:
        entry = PAGES[self.name]
        with st.container(key="app_name"):
            st.markdown(f"**GAK Lab** :gray[· {entry.group}]")
        if self.banner:
            with st.container(key="banner"):
                self.banner()
        st.title(entry.question, anchor=False)
        st.markdown(self.introduction)

    def _presets(self) -> None:
        if self.presets:
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                st.markdown("Try:", width="content")
                for label, preset in self.presets.items():
                    st.button(label, on_click=state.start_from, args=(preset,), size="small")

    def _tab_picker(self, chosen_name: str) -> None:
        if len(self.tabs) > 1:
            labels = {name: tab.label for name, tab in self.tabs.items()}
            controls.choice(
                "view", "View", labels, shown=chosen_name, label_visibility="collapsed", wrap=True
            )


def _menu() -> None:
    for group, pages in groupby(PAGES, lambda page: PAGES[page].group):
        st.caption(group)
        for page in pages:
            link(page)


def _draw(tab: Tab) -> None:
    with st.empty():
        _start_engine()
    sets = [chosen()] if tab.takes_set else []
    if tab.sidebar not in ("none", "set"):
        with st.sidebar:
            controls.kernel_controls(
                *sets, any_kernel=tab.sidebar == "any kernel", sliders=tab.sidebar != "live"
            )
    tab.draw(*sets)


def _guarded(draw: Callable[[], None], key: str) -> None:
    """Draw a part of the page. If the library refuses its input, say why and offer the remedy."""
    try:
        draw()
    except Halt:
        pass
    except ValueError as error:
        st.error(escape_markdown(error))
        cure = _cure(error)
        if cure and state.would_change(cure.values):
            st.button(cure.label, f"remedy_{key}", on_click=state.change, kwargs=cure.values)


def _cure(error: ValueError) -> Cure | None:
    """One that sets only such parameters as can have caused the error."""
    if isinstance(error, DataError) and error.option == "interpolate":
        return Cure("Fill the gaps", {"interpolate": True})
    if session.current().loaded is None:  # the set did not open
        return Cure("Undo the preparation", state.defaults(state.PREPARATION))
    if isinstance(error, ParameterError):
        return _CURES_BY_PARAMETER.get(error.parameter)
    return None
