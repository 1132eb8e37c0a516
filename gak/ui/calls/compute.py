"""The result of a Call: from the cache, from this run of the page with a progress bar, or from a background job."""

import math
import time
import uuid
from functools import partial
from typing import Any

import streamlit as st

from gak.progress import Progress
from gak.ui import state, visitors
from gak.ui.calls import cache, jobs
from gak.ui.calls.call import MISSING, Call

MAX_UNASKED_COST = 1e10  # nanoseconds
_QUIET_SECONDS = 0.4


class Halt(Exception):
    """The view has said why it cannot go on. The shell finishes the page."""


def progress_in(slot: Any, activity: str) -> Progress:
    """A bar that appears once the work has proved slow. Drawing it also lets Streamlit cancel the work."""
    next_drawing = time.monotonic() + _QUIET_SECONDS

    def report(done: float) -> None:
        nonlocal next_drawing
        if time.monotonic() > next_drawing:
            next_drawing = time.monotonic() + 0.1
            slot.progress(min(done, 1.0), f"{activity}…")

    return report


def result(call: Call, button: str = "") -> Any:
    """The call's value, which must not be changed. A long call waits for a click, as does any with a `button`."""
    slot = st.empty()  # with or without a progress bar, the figures below keep their places
    call.value = _value(slot, call, button)
    slot.empty()
    return call.value


def _value(slot: Any, call: Call, button: str = "") -> Any:
    if call.value is not MISSING:
        return call.value
    if call.shortcut:
        return _value(slot, call.shortcut, button)
    if not call.activity:
        return call.as_work(partial(_value, slot))(None)
    job = st.session_state["job"].job if "job" in st.session_state else None
    if (value := (job.results if job else {}).get(call.key, cache.peek(call.key))) is not MISSING:
        return value
    is_long = call.cost > MAX_UNASKED_COST
    if (
        (is_long or button)
        and not st.session_state.get("started")
        and not (job and call.key in job.keys)
    ):
        _ask(slot, call, button)
    if is_long:
        return _from_job(slot, call)
    return cache.get_or_compute(
        call.key, call.as_work(partial(_value, slot)), progress_in(slot, call.activity)
    )


def _ask(slot: Any, call: Call, button: str) -> None:
    """One click starts all the long calls of a view. `state` withdraws it when the view changes."""
    seconds = f"{math.ceil(call.cost / 1e9):,}"
    with slot.container():
        if not button:
            st.info(
                f"This takes roughly {seconds} seconds. Resampling on the Data page makes it quicker."
            )
        label = f"{button} (roughly {seconds} s)" if button else f"Start: {call.activity.lower()}"
        key = uuid.uuid4().hex  # a view and a question may wait for the same call
        st.button(
            label, key, type="primary", on_click=st.session_state.update, kwargs={"started": True}
        )
    raise Halt


def _release_job() -> None:
    st.session_state.pop("job", None)
    st.session_state["started"] = False


def _from_job(slot: Any, call: Call) -> Any:
    st.session_state["job"] = jobs.start([call], partial(_value, slot))
    job = st.session_state["job"].job
    state.write_url()  # now, as the visitor may leave before the page ends
    visitors.keep_work()
    with slot.container():
        bar = st.empty()
        st.button(
            "Cancel", uuid.uuid4().hex, on_click=_release_job
        )  # a view may wait for several jobs
    while not job.ended.wait(0.2):
        bar.progress(
            job.done,
            f"{call.activity if job.process else 'Waiting for a turn'}… It goes on if you look at other pages.",
        )
    if job.error:
        _release_job()
        raise ValueError(job.error)
    return job.results[call.key]
