"""What every page has around its tabs: the sidebar, the title, the presets and error handling."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import streamlit as st
from threadpoolctl import threadpool_limits

from gak.datasets import DataError
from gak.engine.warm_up import ALL_PARTS, Parts
from gak.errors import ParameterError
from gak.ui import (
    browser,
    controls,
    forgetting,
    internals,
    navigation,
    preparation,
    quiz,
    session,
    show,
    starting,
    state,
    visitors,
)
from gak.ui.calls import Halt, mention_the_unwatched
from gak.ui.faults import Cure
from gak.ui.loaded import LoadedSet, chosen, corrections, idle_corrections
from gak.ui.show import escape_markdown

Draw = Callable[[LoadedSet], None] | Callable[[], None]  # a tab that needs no set takes none
# What the sidebar offers. With the set come the controls of GA, or those of any kernel. A tab
# draws σ and T itself, beside its picture.
Sidebar = Literal["none", "set", "ga", "any kernel"]

_CURES_BY_PARAMETER = {
    "sigma": Cure("Reset σ", state.defaults(["sigma"])),
    "temperature": Cure("Reset the temperature", state.defaults(["temperature", "t"])),
}
_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"


@st.cache_resource(show_spinner=False)
def _set_up_server() -> None:
    internals.keep_uploads_off_the_disk()
    internals.tell_all_downloads_apart()
    internals.ask_no_outside_service()
    forgetting.start_sweeping()
    threadpool_limits(1, user_api="blas")  # visitors fill the cores, and idle BLAS threads spin


class Part(NamedTuple):
    """Some tabs that tell one story."""

    title: str
    about: str


class Tab(NamedTuple):
    """under: for a detail that has no button of its own, the name of the tab that leads to it."""

    label: str
    draw: Draw
    sidebar: Sidebar
    part: Part | None
    under: str | None

    @property
    def takes_set(self) -> bool:
        return bool(inspect.signature(self.draw).parameters)


@dataclass
class Page:
    """A page, made of tabs.

    presets: the parameters that each of some buttons sets, by its label.
    sidebar: that of the tabs which name none of their own.
    route: gives the tab that the parameters imply, if it is not the one that they name.
    banner, lead: draw what stands above the title, and below the introduction.
    engine: the parts of the engine that the page waits for, if they are not yet compiled.
    """

    name: str
    introduction: str
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)
    sidebar: Sidebar = "ga"
    route: Callable[[], str | None] | None = None
    banner: Callable[[], None] | None = None
    lead: Callable[[], None] | None = None
    engine: Parts = field(default_factory=ALL_PARTS.copy)
    tabs: dict[str, Tab] = field(default_factory=dict, init=False)
    questions: list[quiz.Question] = field(default_factory=list, init=False)

    def tab(
        self,
        label: str,
        sidebar: Sidebar | None = None,
        part: Part | None = None,
        under: str | None = None,
    ) -> Callable[[Draw], Draw]:
        """Make a function a tab. Its name is the URL's `view`, and the first is the default."""

        def register(draw: Draw) -> Draw:
            self.tabs[draw.__name__] = Tab(label, draw, sidebar or self.sidebar, part, under)
            return draw

        return register

    def question(self, text: str, *choices: str) -> Callable[[quiz.Solve], quiz.Solve]:
        """End the page with a question, whose answer a function finds from the visitor's set."""

        def register(solve: quiz.Solve) -> quiz.Solve:
            self.questions.append(quiz.Question(text, choices, solve))
            return solve

        return register

    def show(self) -> None:
        _set_up_server()
        st.set_page_config(f"{self.name} · GAK Lab", "📈", "wide", 290)
        st.html(_STYLE)
        here = session.current()
        here.showing = session.Showing(is_first=here.link.address is None)
        browser.attend(here.visitor)
        visitors.keep(here.visitor)  # at once, as a reload may interrupt the rest
        state.read_url(self.name)
        _follow_other_tabs()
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
        self._tab_pickers(tab.under or tab_name)
        with st.container(key="view"):
            if tab.under:
                self._way_back(tab.label, tab.under)
            starting.wait_for(self.engine)
            _guarded(partial(_draw, tab), "view")
        with st.container():
            mention_the_unwatched()
        if self.questions:
            with st.container(border=True, key="questions"):
                _guarded(partial(quiz.ask, self.questions), "questions")

        if here.showing.notices:
            notices.warning(escape_markdown(" ".join(here.showing.notices)))
        with menu:  # last, as its links hold the parameters, and so that the picture comes first
            navigation.menu()
        state.write_url(self.name)
        starting.prepare_the_rest()

    def _chosen_tab(self) -> str:
        if state.get("view") not in (None, *self.tabs):
            state.fall_back("view", f"This page has no tab called {state.get('view')[:40]}.")
        implied = self.route and self.route()
        if implied:
            state.assume(view=implied)
        return state.get("view") or next(iter(self.tabs))

    def _heading(self) -> None:
        entry = navigation.PAGES[self.name]
        with st.container(key="app_name"):
            st.markdown(f"**GAK Lab** :gray[· {entry.group}]")
        if self.banner:
            with st.container(key="banner"):
                self.banner()
        st.title(entry.question, anchor=False)
        st.markdown(self.introduction)
        if self.lead:
            with st.container(key="lead", gap="xsmall"):
                self.lead()

    def _presets(self) -> None:
        if self.presets:
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                st.markdown("Try:", width="content")
                for label, preset in self.presets.items():
                    st.button(label, on_click=state.start_from, args=(preset,), size="small")

    def _tab_pickers(self, chosen_name: str) -> None:
        parts = [*dict.fromkeys(tab.part for tab in self.tabs.values() if tab.part)]
        if not parts:
            self._tab_picker(None, chosen_name, "view_widget")
            return
        boxes = st.container(key="parts").columns(len(parts), border=True)
        for number, (part, box) in enumerate(zip(parts, boxes, strict=True)):
            with box, st.container(gap="xsmall"):
                st.markdown(f"**{part.title}** :gray[{part.about}]")
                self._tab_picker(part, chosen_name, f"view_widget_{number}")

    def _tab_picker(self, part: Part | None, chosen_name: str, key: str) -> None:
        labels = {
            name: tab.label for name, tab in self.tabs.items() if tab.part == part and not tab.under
        }
        if len(labels) > 1:
            controls.choice(
                "view",
                part.title if part else "Tab",
                labels,
                shown=chosen_name if chosen_name in labels else None,
                key=key,
                label_visibility="collapsed",
                wrap=True,
            )

    def _way_back(self, title: str, name: str) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(title, anchor=False, width="content")
            st.button(
                f"Back to “{self.tabs[name].label}”",
                on_click=state.change,
                kwargs={"view": name},
                icon=":material/arrow_back:",
                type="tertiary",
            )


def _follow_other_tabs() -> None:
    """Say so if another tab has replaced the upload that this one shows."""
    here = session.current()
    upload = here.work.upload
    is_replaced = here.uploads_seen != here.work.uploads_so_far
    here.uploads_seen = here.work.uploads_so_far
    if upload and is_replaced and state.get("set") == state.UPLOAD and not here.showing.is_first:
        here.showing.notices.append(
            f"Another tab has uploaded “{upload.value.name}”, shown here too."
        )


def _draw(tab: Tab) -> None:
    sets = [chosen()] if tab.takes_set else []
    if tab.sidebar not in ("none", "set"):
        with st.sidebar:
            controls.kernel_controls(any_kernel=tab.sidebar == "any kernel")
    with st.empty():
        if sets:
            _mention_corrections()
    tab.draw(*sets)


def _mention_corrections() -> None:
    count = len(corrections().made)
    if count and state.get("view") != "improve":
        st.caption(
            f"This set has your {show.count(count, 'correction')}, "
            "so estimates on it are flattered. Undo is on Classify, under *Improve it*."
        )
    elif not count and idle_corrections():
        st.caption(
            "Your corrections do not apply, as the set has changed, or is cut in another way. "
            "They come back with the earlier settings. To keep them, save that set, and upload it."
        )


def _guarded(draw: Callable[[], None], key: str) -> None:
    """Draw a part of the page. If the library refuses its input, say why at the part's top."""
    top = st.empty()
    try:
        draw()
    except Halt:
        pass
    except ValueError as error:
        with top.container():
            st.error(escape_markdown(error))
            _offer_remedy(error, key)


def _offer_remedy(error: ValueError, key: str) -> None:
    """One that sets only such parameters as can have caused the error."""
    cure = None
    if isinstance(error, DataError) and error.option == "interpolate":
        cure = Cure("Fill the gaps", {"interpolate": True})
    elif session.current().loaded is None:  # the set did not open
        cure = Cure("Undo the preparation", state.defaults(state.PREPARATION))
        if key == "view" and state.would_change(cure.values):
            with st.container(width=400):
                preparation.fields()
    elif isinstance(error, ParameterError):
        cure = _CURES_BY_PARAMETER.get(error.parameter)
    if cure and state.would_change(cure.values):
        st.button(
            cure.label, f"remedy_{key}_{cure.label}", on_click=state.change, kwargs=cure.values
        )
