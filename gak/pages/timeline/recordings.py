"""The recordings that the page shows, and the part of one that is in sight."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

import gak
from gak.datasets.windows import has_seconds
from gak.figures.curves import Curve
from gak.figures.timeline import Span
from gak.learn.timeline.recording import Recording
from gak.ui import session, state
from gak.ui.calls import Call, result

_FEWEST_POINTS_IN_SIGHT = 10


@dataclass(frozen=True)
class Recordings:
    """A set, as it was read. `call` makes it."""

    call: Call
    each: list[Recording]

    @classmethod
    def of(cls, call: Call) -> "Recordings":
        result(call)
        return cls(call, result(Call(Recording.all_of, call).cached("Looking for gaps")))

    @property
    def data(self) -> gak.Dataset:
        return self.call.value

    @property
    def unit(self) -> str:
        """What starts and ends count."""
        if has_seconds(self.data):
            return "s"
        return "point" if self.data.times is None else "time"

    @property
    def points(self) -> int:
        return sum(map(len, self.each))

    @property
    def channel_names(self) -> list[str]:
        count = self.data.series[0].shape[1]
        return list(self.data.channel_names or (f"channel {k + 1}" for k in range(count)))


def are_workouts() -> bool:
    return state.get("set") != state.UPLOAD or state.get("recordings") == "workouts"


def chosen_recordings() -> Recordings:
    """The visitor's upload, or else the generated workouts. With both at hand, it asks."""
    upload = session.work().upload
    if upload:
        names = {"workouts": "Generated workouts", "own": "Your upload"}
        shown = "workouts" if are_workouts() else "own"
        st.session_state["recordings_widget"] = shown
        st.segmented_control(
            "Recordings",
            list(names),
            format_func=names.__getitem__,
            required=True,
            key="recordings_widget",
            on_change=_switch,
            label_visibility="collapsed",
        )
    if upload and not are_workouts():
        return Recordings.of(upload)
    return Recordings.of(
        Call(gak.generate_workouts, seconds=40).named("data").cached("Making the workouts")
    )


def _switch() -> None:
    which = st.session_state["recordings_widget"]
    changes = state.defaults(state.OF_THE_TIMELINE) | {"recordings": which}
    state.change(**changes | ({"set": state.UPLOAD} if which == "own" else {}))


def pick_recording(recordings: Recordings, first: list[int]) -> Recording:
    """These positions lead the list."""
    order = [*dict.fromkeys([*first, *range(len(recordings.each))])]
    at = state.get("recording")
    shown = at if at in order else order[0]

    def chosen() -> None:
        state.change(recording=st.session_state["recording_widget"], start=None, end=None)

    if len(order) > 1:
        st.session_state["recording_widget"] = shown
        st.selectbox(
            "Recording",
            order,
            format_func=lambda at: str(recordings.each[at].name),
            key="recording_widget",
            on_change=chosen,
            width=170,
        )
    return recordings.each[shown]


def whole_of(recording: Recording) -> Span:
    return Span(0, float(recording.end_of(np.array(len(recording)))))


def fitted(span: Span, recording: Recording) -> Span:
    """The nearest span that lies within the recording, and is wide enough to draw."""
    whole = whole_of(recording).end
    width = min(whole, max(span.end - span.start, _FEWEST_POINTS_IN_SIGHT * recording.spacing))
    start = min(max(0, (span.start + span.end - width) / 2), whole - width)
    return Span(float(f"{start:.9g}"), float(f"{start + width:.9g}"))


def sight_of(recording: Recording) -> Span:
    end = state.get("end")
    return fitted(Span(state.get("start") or 0, end or whole_of(recording).end), recording)


def look_at(span: Span, recording: Recording) -> None:
    sight = fitted(span, recording)
    is_whole = sight == fitted(whole_of(recording), recording)
    ends = dict.fromkeys(Span._fields) if is_whole else sight._asdict()
    state.change(recording=recording.at, **ends)


def zoom_buttons(recording: Recording) -> None:
    start, end = sight = sight_of(recording)
    width = end - start
    moves = {
        ("Zoom in", "zoom_in"): Span(start + width / 3, end - width / 3),
        ("Zoom out", "zoom_out"): Span(start - width, end + width),
        ("Earlier", "chevron_left"): Span(start - 0.75 * width, end - 0.75 * width),
        ("Later", "chevron_right"): Span(start + 0.75 * width, end + 0.75 * width),
        ("All", "fit_width"): whole_of(recording),
    }
    with st.container(horizontal=True, gap="xsmall", width="content", key="zoom"):
        for (label, icon), span in moves.items():
            st.button(
                label,
                icon=f":material/{icon}:",
                on_click=look_at,
                args=(span, recording),
                disabled=np.allclose(fitted(span, recording), sight, rtol=1e-8),
            )


def curve_of(recording: Recording, span: Span, beyond: int = 0) -> Curve:
    """The points of a span, and so many more on both sides."""
    first = min(max(0, recording.position_at(span.start) - beyond), len(recording) - 1)
    stop = min(max(first + 1, recording.position_at(span.end) + beyond), len(recording))
    gaps = recording.gaps[(first < recording.gaps) & (recording.gaps < stop)]
    times = recording.start_of(np.arange(first, stop)).astype(float)
    return Curve(recording.values[first:stop], times, gaps=gaps - first)
