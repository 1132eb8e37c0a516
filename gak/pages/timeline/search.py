"""The example that the visitor has marked, and the places like it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

import gak
from gak.datasets import DataError
from gak.figures import pair
from gak.figures import timeline as figures
from gak.figures.curves import Curve, TimeAxis
from gak.figures.style import ALERT
from gak.figures.timeline import Span
from gak.learn.timeline.recording import Recording
from gak.pages.timeline.recordings import Recordings, curve_of, look_at
from gak.ui import browser, controls, show, state
from gak.ui.calls import Call, result
from gak.views import Averaged

_MOST_MATCHES = 100_000
_SHOWN_BEYOND_CUT_OFF = 10
_MAX_MATCHED_POINTS = 120


class Example(NamedTuple):
    recording: Recording
    span: Span

    @classmethod
    def marked(cls, recordings: Recordings) -> "Example | None":
        """The one that the link has, if it lies in these recordings."""
        at = state.get("like")
        span = Span(state.get("like_start") or 0, state.get("like_end") or 0)
        if at is None or at >= len(recordings.each):
            return None
        return cls(recordings.each[at], span)

    @property
    def points(self) -> slice:
        return slice(*map(self.recording.position_at, self.span))


def mark(recording: Recording, span: Span) -> None:
    """Make it the example, with its ends on the recording's points."""
    first, stop = map(recording.position_at, span)
    start = float(recording.start_of(np.array(min(first, len(recording) - 1))))
    end = float(recording.end_of(np.array(max(stop, 1))))
    state.change(like=recording.at, like_start=start, like_end=end, found=None, hit=None)


def piece(data: gak.Dataset, position: int, start: int, stop: int) -> gak.Dataset:
    """Some points of one recording, with their times."""
    times = data.times and [data.times[position][start:stop]]
    values = [data.series[position][start:stop]]
    return gak.Dataset(values, times=times, clock=data.clock, preparation=data.preparation)


@dataclass(frozen=True)
class Search:
    """`matches` has every place's best match, and the first `count` are occurrences."""

    recordings: Recordings
    example: Example
    matches: pd.DataFrame
    occurrences: Call

    @classmethod
    def of(cls, recordings: Recordings, example: Example) -> "Search":
        points = example.points
        if points.stop <= points.start:
            raise DataError("The example holds no points. Mark another.")
        marked = Call(piece, recordings.call, example.recording.at, points.start, points.stop)
        arguments = marked.named("example"), recordings.call
        per_point = 1e4 * (len(recordings.channel_names) + 2)
        cost = per_point * recordings.points * 32 / max(32, points.stop - points.start)
        matches = result(Call(gak.find, *arguments, n=_MOST_MATCHES).cached("Searching", cost))
        n = state.get("found")
        occurrences = Call(gak.find, *arguments, **({"n": n} if n else {}))
        occurrences.with_value(matches[: n or matches.attrs["count"]])
        return cls(recordings, example, matches, occurrences)

    @property
    def count(self) -> int:
        return len(self.occurrences.value)

    @property
    def chosen(self) -> int:
        """A rank from 0. By default the second, as the best match is the example itself."""
        return min(state.get("hit") or 2, len(self.matches)) - 1

    def match(self, rank: int) -> Example:
        row = self.matches.iloc[rank]
        recording = next(each for each in self.recordings.each if each.name == row["series"])
        return Example(recording, Span(float(row["start"]), float(row["end"])))

    def hits_in(self, recording: Recording) -> pd.DataFrame:
        hits = self.occurrences.value
        return hits[hits["series"] == recording.name]

    def choose(self, rank: int, *elsewhere: int) -> None:
        """From a click. One that is not on a match gives two numbers."""
        if not elsewhere:
            state.change(hit=rank + 1)


def type_example(recordings: Recordings, shown: Recording, example: Example | None) -> None:
    """For a keyboard, and for more exact ends than a finger gives."""
    recording = example.recording if example else shown

    def typed() -> None:
        ends = [st.session_state[f"example_{name}"] for name in Span._fields]
        if None not in ends:
            mark(recording, Span(*sorted(ends)))

    unit = " (s)" if recordings.unit == "s" else ""
    with st.container(horizontal=True, gap="xsmall"):
        for at, (name, label) in enumerate(zip(Span._fields, ("Example from", "to"), strict=True)):
            if example:
                st.session_state[f"example_{name}"] = example.span[at]
            st.number_input(
                label + unit,
                value=None,
                step=float(recording.spacing),
                format=f"%.{_decimals(recording)}f",
                key=f"example_{name}",
                on_change=typed,
                width=160,
            )


def _decimals(recording: Recording) -> int:
    """Enough to tell a point's time from the next one's."""
    return max(0, math.ceil(-math.log10(recording.spacing) - 0.1))


def draw(search: Search) -> None:
    """The ranked similarities, and the chosen match beside the example."""
    count = len(search.recordings.each)
    words = search.matches.attrs["remark"]
    if search.count != search.matches.attrs["count"]:
        words = f"You keep {search.count:,}. Left to itself, it says: {words}"
    st.markdown(words + (f" All {count:,} recordings were searched." if count > 1 else ""))
    if search.matches.empty:
        return
    ranks, alignment = st.columns(2, gap="medium")
    with ranks:
        most = max(search.count + _SHOWN_BEYOND_CUT_OFF, search.chosen + 1)
        similarities = search.matches["similarity"].to_numpy()[:most]
        figure = figures.ranked(similarities, search.count, search.chosen)
        show.picture(figure, "ranked", "The matches' similarities, from the best down")
        browser.on_click("ranked", search.choose)
        st.caption(
            "Click a match to see it. A copy has similarity 1, and shapeless noise about 0.5. "
            "The cut-off takes in the matches that stand out from the rest."
        )
        controls.bound(
            st.number_input,
            "found",
            "Move the cut-off, to keep so many",
            1,
            len(search.matches),
            shown=search.count or None,
            width=230,
        )
        show.numbers("occurrences", search.occurrences, title="Occurrences and code")
    with alignment:
        _alignment(search)


def _alignment(search: Search) -> None:
    match = search.match(search.chosen)
    spread = search.example.recording.values.std(axis=0)
    spread[spread == 0] = 1
    x, y = (_from_its_start(each) for each in (search.example, match))
    scaled = [(curve.values - curve.values.mean(axis=0)) / spread for curve in (x, y)]
    path = gak.theory.alignment(gak.GA(gak.heuristic_sigma(scaled)), *scaled).path
    channel = int(Averaged(16)(scaled[0]).var(axis=0).argmax())  # the clearest, not the noisiest
    unit = search.recordings.unit
    axis = TimeAxis("time (s)" if unit == "s" else unit, 1)
    x, y = (replace(each, values=each.values[:, [channel]], axis=axis) for each in (x, y))
    names = "example", f"match {search.chosen + 1}"
    figure = pair.matched_points(x, y, path, names, (figures.FOUND, ALERT))
    figure.layout.height = 320
    figure.layout.yaxis.title.text = ""
    show.picture(figure, "match", "The example above a match, with matched points joined")

    start, end = match.span
    decimals = _decimals(match.recording)
    place = f"{start:.{decimals}f} to {end:.{decimals}f}{' s' if unit == 's' else ''}"
    if len(search.recordings.each) > 1:
        place += f" of “{match.recording.name}”"
    name = search.recordings.channel_names[channel]
    st.caption(
        show.escape_markdown(
            f"The match is {place}. All channels are aligned together, and “{name}” is drawn."
        )
    )
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        most = len(search.matches)
        controls.bound(
            st.number_input, "hit", "The match to show", 1, most, shown=search.chosen + 1, width=160
        )
        around = Span(start - 4 * (end - start), end + 4 * (end - start))
        st.button(
            "Show its place", "step_to_match", on_click=look_at, args=(around, match.recording)
        )


def _from_its_start(example: Example) -> Curve:
    curve = curve_of(example.recording, example.span)
    length = min(len(curve), _MAX_MATCHED_POINTS)
    across = np.linspace(0, curve.across[-1] - curve.across[0], length)
    return Curve(Averaged(length)(curve.values), across)
