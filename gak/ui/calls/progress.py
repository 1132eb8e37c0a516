"""Progress bars: for work that the page does itself, and for runs in the background."""

import time
from typing import Any

import streamlit as st

from gak.context import Progress
from gak.ui import session
from gak.ui.calls.jobs import Run

_QUIET_SECONDS = 0.4
_REDRAW_SECONDS = 0.1
_POLL_SECONDS = 0.5


def progress_in(slot: Any, activity: str) -> Progress:
    """A bar that appears once the work proves slow. Drawing it lets Streamlit cancel the work."""
    next_drawing = time.monotonic() + _QUIET_SECONDS

    def report(done: float) -> None:
        nonlocal next_drawing
        if time.monotonic() > next_drawing:
            next_drawing = time.monotonic() + _REDRAW_SECONDS
            slot.progress(min(done, 1.0), f"{activity}…")

    return report


def watch(runs: list[Run], key: str) -> None:
    """Draw a bar for each run, and a button, with this key, that cancels them.

    The runs are those that the caller found running. The page is drawn again whenever one of them
    has a further result, or ends.
    """
    if not runs:
        return
    session.current().showing.watched += runs
    counts = [len(run.results) for run in runs]
    st.fragment(_bars, run_every=_POLL_SECONDS)(runs, counts)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", key, on_click=_cancel, args=(runs,))
        st.caption("It goes on if you look at other pages, or reload.")


def mention_the_unwatched() -> None:
    """Say what runs out of sight, so that it can be cancelled from any page.

    It has no bar, whose polling would disturb a drag or a stroke.
    """
    here = session.current()
    runs = [run for run in here.work.running() if run not in here.showing.watched]
    if runs:
        titles = ", ".join(f"{run.title} ({run.job.done:.0%})" for run in runs)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Cancel", "cancel_unwatched", on_click=_cancel, args=(runs,), size="small")
            st.caption(f"Still running in the background: {titles}.")


def _bars(runs: list[Run], counts: list[int]) -> None:
    for run, count in zip(runs, counts, strict=True):
        if not run.is_running or len(run.results) > count:
            st.rerun()
        stage = "running" if run.job.process else "waiting for a turn"
        st.progress(run.job.done, f"{run.title}: {stage}")


def _cancel(runs: list[Run]) -> None:
    for run in runs:
        run.cancel()
