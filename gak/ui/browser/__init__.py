"""What Streamlit's own widgets cannot do: report a drag, a stroke or a click on a heat map, and set a cookie."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import streamlit as st

from gak.drawing.pictures import Line
from gak.drawing.strokes import MAX_TRACK_POINTS
from gak.formulas import rounded
from gak.ui import controls, show, state, visitors

_SLIDER_STYLE = """
label { display: flex; flex-wrap: wrap; margin-bottom: 0.4rem; font-size: 0.9rem; column-gap: 0.5rem; }
span { flex: 1 0 auto; }
output { color: var(--st-primary-color); font-weight: 600; }
input { width: 100%; height: 1.6rem; margin: 0; accent-color: var(--st-primary-color); cursor: pointer; }
"""
_PAD_STYLE = """
figure { position: relative; margin: 0; border: 1px solid #8a8f98; border-radius: 0.6rem; background: #8a8f980f; }
figcaption { position: absolute; top: 0.3rem; right: 0.6rem; font-size: 0.9rem; opacity: 0.7; }
svg { position: absolute; width: 100%; height: 100%; overflow: visible; cursor: crosshair; }
svg { touch-action: none; user-select: none; }
path { fill: none; stroke-width: 4px; stroke-linecap: round; stroke-linejoin: round; }
path { vector-effect: non-scaling-stroke; }
"""
_PAD = """<figure><figcaption></figcaption>
<svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img"><g></g><path></path></svg></figure>"""
_SCRIPTS = {path.stem: path.read_text("utf-8") for path in Path(__file__).parent.glob("*.js")}


def _component(name: str, **parts: str) -> Callable[..., Any]:
    # Declared at each use, as the registry belongs to the running server and not to this module.
    return st.components.v2.component(f"gak_{name}", js=_SCRIPTS[name], **parts)  # type: ignore[arg-type]


def attend(visitor: visitors.Visitor) -> None:
    _component("page")(key="page_script", data={"cookie": f"{visitors.COOKIE}={visitor.secret}"})


def _moved() -> None:
    move = st.session_state["live"]["move"]
    st.session_state["answered"], st.session_state["dragging"] = move["number"], move["dragging"]
    parameter = state.PARAMETERS[move["name"]]
    state.change(
        **{
            move["name"]: parameter.parse(str(move["value"]))
            if move["value"]
            else parameter.default
        }
    )


def _slider(name: str, label: str, usual: list[Any], words: Callable[[Any], str]) -> dict[str, Any]:
    # The stops must not shift under the thumb, so a link's odd value stays among them.
    odd = st.session_state.setdefault(f"odd_{name}", state.get(name))
    stops = controls.stops(name, [*usual, odd])
    return {"name": name, "label": label, "stops": stops, "words": list(map(words, stops))} | {
        "position": stops.index(state.get(name))
    }


@contextmanager
def live_sliders(place: Any, heuristic: float, longest: int) -> Iterator[None]:
    """σ and T, drawn into `place` after the block. That tells the browser that the picture is on its way."""
    slot = place.container()
    try:
        yield
    finally:
        sliders = [
            _slider(
                "sigma",
                controls.SIGMA_LABEL,
                controls.SIGMAS,
                lambda f: f"{rounded(f * heuristic)} ({rounded(f)}×)",
            ),
            _slider("T", controls.BAND_LABEL, controls.bands(longest), controls.band_words),
        ]
        session = st.session_state.setdefault("live_session", uuid.uuid4().hex)
        with slot:
            _component("live", html='<div class="sliders"></div>', css=_SLIDER_STYLE)(
                key="live",
                data={
                    "sliders": sliders,
                    "answered": st.session_state.get("answered"),
                    "session": session,
                },
                on_move_change=_moved,
            )


def on_click(chart: str, handle: Callable[..., None]) -> None:
    """Call `handle(x, y)`, before the next run, when the chart with this key is clicked.

    A point that has a number as its `customdata` gives that instead.
    """
    key = f"{chart}_clicks"

    def clicked() -> None:
        if cell := st.session_state[key]["cell"]:
            with suppress(IndexError):  # the click landed on an older picture
                handle(*map(int, cell))

    _component("clicks")(key=key, data={"chart": chart}, on_cell_change=clicked)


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
    """A surface to draw on. `handle` gets each track before the next run, and may refuse it with a DataError."""
    session, answered = st.session_state, f"{key}_answered"

    def unanswered() -> list[dict[str, Any]]:
        return [
            stroke
            for stroke in session[key].get("strokes") or ()
            if stroke["number"] > session.get(answered, 0)
        ]

    def drawn() -> None:
        for stroke in unanswered():
            session[answered] = stroke["number"]
            show.attempt(key, handle, stroke["track"])

    data = {
        "lines": lines,
        "ink": ink,
        "label": label,
        "hint": hint,
        "style": style,
        "most": MAX_TRACK_POINTS,
    }
    _component("pad", html=_PAD, css=_PAD_STYLE)(
        key=key, data=data | {"answered": session.get(answered, 0)}, on_strokes_change=drawn
    )
    if unanswered():  # a restarted server knew of no callback yet
        drawn()
        st.rerun()
    show.refusal(key)
