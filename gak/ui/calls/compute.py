"""The result of a Call: from the cache, computed here and now, or from a run in the background."""

import math
import uuid
from copy import copy
from functools import partial
from typing import Any, NoReturn

import streamlit as st

from gak.context import working
from gak.ui import session
from gak.ui.calls import cache
from gak.ui.calls.call import MISSING, Call
from gak.ui.calls.jobs import Run
from gak.ui.calls.progress import progress_in, watch

MAX_UNASKED_COST = 1e10  # nanoseconds


class Halt(Exception):
    """The tab has said why it cannot go on, or what it waits for. The shell finishes the page."""


def result(call: Call, button: str = "") -> Any:
    """The call's value, which must not be changed.

    A long call halts the tab until the visitor has started it and it has ended. A call with a
    `button` waits for a click on that, however short it is.
    """
    slot = st.empty()  # with or without a progress bar, the figures below keep their places
    call.value = _value(slot, call, button)
    slot.empty()
    return call.value


def start(title: str, calls: list[Call], queue: str) -> Run:
    """Start this visitor's run of the calls. It goes on for as long as their work holds it."""
    return Run(title, calls, result, queue, session.current().visitor.presence.is_there)


def _value(slot: Any, call: Call, button: str = "") -> Any:
    if call.value is not MISSING:
        return call.value
    if not call.activity:
        return call.computation(partial(_value, slot))()

    here = session.current()
    here.showing.requested.add(call.key)
    cached = cache.peek(call.key)
    if cached is not MISSING:
        return cached
    run = here.work.runs.get(call.key)
    if run:
        return _from_run(slot, call, run, button)

    is_long = call.cost > MAX_UNASKED_COST
    if (is_long or button) and not here.may_start:
        _ask(slot, call, button)
    if is_long:
        return _from_run(slot, call, _start_for_page(slot, call), button)
    computation = call.computation(partial(_value, slot))
    with working(progress=progress_in(slot, call.activity)):
        return cache.get_or_compute(call.key, computation)


def _ask(slot: Any, call: Call, button: str) -> NoReturn:
    """One click starts all the long calls of a tab, until `state` changes what it shows."""
    seconds = f"{math.ceil(call.cost / 1e9):,}"
    with slot.container():
        if button:
            label = f"{button} (roughly {seconds} s)"
        else:
            label = f"Start: {call.activity.lower()}"
            words = f"This takes roughly {seconds} seconds."
            if session.current().showing.uses_chosen_set:
                words += " Resampling on the Data page makes it quicker."
            st.info(words)
        st.button(label, _fresh_key(), type="secondary" if button else "primary", on_click=_agree)
    raise Halt


def _fresh_key() -> str:
    """A tab and a question may wait for the same call, so the call cannot name their buttons."""
    return uuid.uuid4().hex


def _agree() -> None:
    session.current().may_start = True


def _start_for_page(slot: Any, call: Call) -> Run:
    """Start a run of the call, and forget those that neither this page nor another tab awaits."""
    here = session.current()
    with slot.container():
        run = start(call.activity, [call], "pages")
    other_tabs = set(here.visitor.presence.open_sessions()) - {here.id}
    needed = {
        key: earlier
        for key, earlier in here.work.runs.copy().items()
        if key in here.showing.requested or earlier.awaited_by in other_tabs
    }
    here.work.runs = needed | {call.key: run}
    return run


def _from_run(slot: Any, call: Call, run: Run, button: str) -> Any:
    here = session.current()
    run.awaited_by = here.id
    if run.is_running:
        with slot.container():
            watch([run], _fresh_key())
        raise Halt
    if call.key in run.results:
        return run.results[call.key]

    here.work.runs.pop(call.key, None)
    here.may_start = False
    if run.error:
        raise copy(run.error)  # others may share it, and raising ties it to this page's frames
    _ask(slot, call, button)
