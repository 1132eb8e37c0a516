"""What Streamlit's own widgets cannot do.

Scripts in the browser report a drag, a stroke or a click on a chart, and set a cookie.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from gak.drawing.pictures import Line
from gak.drawing.strokes import MAX_TRACK_POINTS
from gak.formulas import rounded
from gak.ui import controls, session, show, state, visitors

_FILES = {
    path.name: path.read_text("utf-8")
    for path in Path(__file__).parent.iterdir()
    if path.suffix in (".js", ".css", ".html")
}


def _component(name: str, shared_script: str = "") -> Callable[..., Any]:
    """The component made of this folder's files of that name."""
    # Declared at each use, as the registry belongs to the running server and not to this module.
    return st.components.v2.component(
        f"gak_{name}",
        html=_FILES.get(f"{name}.html"),
        css=_FILES.get(f"{name}.css"),
        js=shared_script + _FILES[f"{name}.js"],
    )


def _listen(name: str, key: str, data: dict[str, Any], handle: Callable[[Any], None]) -> None:
    """Draw a component that posts through outbox.js. `handle` gets each message once, in order."""
    answered = session.widgets().answered

    def receive() -> None:
        for message in st.session_state[key]["outbox"]["messages"]:
            if message["number"] > answered.get(key, 0):
                answered[key] = message["number"]
                handle(message["content"])

    component = _component(name, _FILES["outbox.js"])
    component(key=key, data=data | {"answered": answered.get(key, 0)}, on_outbox_change=receive)


def attend(visitor: visitors.Visitor) -> None:
    """Run page.js, which keeps the visitor's secret in their cookie."""
    _component("page")(key="page_script", data={"cookie": f"{visitors.COOKIE}={visitor.secret}"})


def microphone_advice() -> None:
    """A place that says why, if the microphone is refused or missing."""
    _component("microphone")(key="microphone_advice")


@contextmanager
def live_sliders(place: Any, heuristic: float, longest: int) -> Iterator[None]:
    """Sliders for σ and T that the block's picture follows during a drag.

    They are drawn into `place` after the block, which tells the browser that the picture is on its
    way. σ is a multiple of `heuristic`, and T runs up to `longest`.
    """

    def sigma_words(factor: float) -> str:
        return f"{rounded(factor * heuristic)} ({rounded(factor)}×)"

    slot = place.container()
    try:
        yield
    finally:
        sliders = [
            _slider("sigma", controls.SIGMA_LABEL, controls.SIGMAS, sigma_words),
            _slider("T", controls.BAND_LABEL, controls.bands(longest), controls.band_words),
        ]
        with slot:
            _listen("live", "live", {"sliders": sliders}, _move)


def _slider(name: str, label: str, usual: list[Any], words: Callable[[Any], str]) -> dict[str, Any]:
    # The stops must not shift under the thumb, so a link's odd value stays among them.
    odd = session.widgets().odd_stops.setdefault(name, state.get(name))
    stops = controls.stops(name, [*usual, odd])
    return {
        "name": name,
        "label": label,
        "stops": stops,
        "words": [words(stop) for stop in stops],
        "position": stops.index(state.get(name)),
    }


def _move(move: dict[str, Any]) -> None:
    parameter = state.PARAMETERS[move["name"]]
    value = parameter.parse(str(move["value"])) if move["value"] else parameter.default
    state.change(**{move["name"]: value})
    session.current().link.is_dragged = move["dragging"]


def on_click(chart: str, handle: Callable[..., None]) -> None:
    """Call `handle(x, y)`, before the page is drawn again, when the chart with this key is clicked.

    A point that has a number as its `customdata` gives that instead.
    """
    key = f"{chart}_clicks"

    def clicked() -> None:
        cell = st.session_state[key]["cell"]
        if cell:
            with suppress(IndexError):  # the click landed on an older picture
                handle(*map(int, cell))

    _component("clicks")(key=key, data={"chart": chart}, on_cell_change=clicked)


def on_drag(chart: str, handle: Callable[[float, float], None]) -> None:
    """The same for a sideways drag. `handle` gets its ends, as shares of the x axis."""
    key = f"{chart}_drags"

    def dragged() -> None:
        span = st.session_state[key]["span"]
        if span:
            handle(*map(float, span))

    _component("span")(key=key, data={"chart": chart}, on_span_change=dragged)


def svg_button(label: str, chart: str) -> None:
    """A button that saves the chart with this key as it is drawn. page.js does that."""
    st.button(label, f"svg_of_{chart}", icon=":material/download:")


def pad(
    key: str,
    handle: Callable[[Any], None],
    lines: list[Line],
    *,
    ink: str,
    label: str,
    hint: str,
    style: str,
) -> None:
    """A surface to draw on, which shows `lines`.

    handle: gets each track, with rows of x, y and milliseconds, before the page is drawn again. It
        may refuse the track with a DataError.
    ink: the pen's colour.
    label, hint: what a screen reader says of the pad, and what is written in its corner.
    style: the CSS that gives it its size.
    """
    data = {
        "lines": lines,
        "ink": ink,
        "label": label,
        "hint": hint,
        "style": style,
        "maxPoints": MAX_TRACK_POINTS,
    }
    _listen("pad", key, data, partial(show.attempt, key, handle))
    show.refusal(key)
