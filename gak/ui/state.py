"""The view's state: every parameter that a link can hold, and its mirror in the URL."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import streamlit as st

from gak.datasets import BUNDLED, DOWNLOADABLE, SHAPES, downloaded
from gak.families import FAMILIES

UPLOAD, DRAWINGS = "upload", "drawings"
MAX_TYPED = 100


class Parameter(NamedTuple):
    default: Any
    parse: Callable[[str], Any]  # raises ValueError on a wrong value
    bounds: tuple[Any, ...] = ()  # the choices, or the least and the greatest value


def _checked(
    default: Any, convert: Callable[[str], Any], allowed: Callable[[Any], bool], *bounds: Any
) -> Parameter:
    def parse(text: str) -> Any:
        if not allowed(value := convert(text)):
            raise ValueError(text)
        return value

    return Parameter(default, parse, bounds)


def _number(kind: type, default: Any, low: float, high: float) -> Parameter:
    return _checked(default, kind, lambda value: low <= value <= high, low, high)


def _choice(*choices: str) -> Parameter:
    return _checked(choices[0], str, choices.__contains__, *choices)


def typed_series(text: str) -> tuple[float, ...]:
    values = tuple(
        map(
            float, text.strip(" ()[]").replace("−", "-").replace(",", " ").replace(";", " ").split()
        )
    )
    decimal_commas = re.search(r"\d,\d", text) and re.search(
        r"\d[ ;]+[-−\d]", text
    )  # as in "1,5 2,5"
    if (
        decimal_commas
        or not 1 <= len(values) <= MAX_TYPED
        or not all(abs(value) <= 1e12 for value in values)
    ):
        raise ValueError(text)
    return values


def set_names() -> list[str]:
    uploaded = [UPLOAD] if UPLOAD in st.session_state else []
    return [*uploaded, DRAWINGS, *BUNDLED, *SHAPES, *downloaded()]


_FLAG = Parameter(False, lambda text: bool(["0", "1"].index(text)))

# The names are public: docs/links.md lists them. Those of the set come first.
OF_THE_SET = {
    "set": _checked("GunPoint", str, lambda name: name in set_names()),
    "n": _number(int, 60, 2, 1000),
    "length": _number(int, 64, 2, 10_000),
    "noise": _number(float, 0.1, 0.0, 2.0),
    "seed": _number(int, 0, 0, 10**6),
    "interpolate": _FLAG,
    "window": _number(int, None, 2, 10**6),
    "step": _number(int, None, 1, 10**6),
    "distinct": _FLAG,
    "keep": _number(int, None, 2, 200_000),
    "resample": _number(int, None, 1, 2000),
    "znorm": _FLAG,
    "placed": _FLAG,
}
OF_THE_KERNEL = {
    "kernel": _choice(
        "GA", *(name for name, family in FAMILIES.items() if family.title and name != "GA")
    ),
    "sigma": _number(float, 1.0, 1e-3, 1e3),
    "T": _number(int, None, 1, 10**6),
    "lam": _number(float, 1.0, 0.01, 10),
    "local": _choice("gaussian", "laplace"),
    "temperature": _number(float, None, 0.01, 100),
    "t": _number(
        float, None, 1e-300, 1e300
    ),  # the temperature itself, which overrides the multiple
    "C": _number(float, 100.0, 0.01, 10_000),
}
_OF_THE_TABS = {
    "view": Parameter(None, str),  # each page checks it against its own
    "channel": _number(int, 1, 1, 10**6),
    "pair": _choice("set", "typed", "sketched"),
    "i": _number(int, 0, 0, 200_000),
    "j": _number(int, 1, 0, 200_000),
    "x": Parameter((1.0, 2.0, 3.0, 2.0), typed_series),
    "y": Parameter((1.0, 3.0, 3.0, 1.0, 0.0), typed_series),
    "series": _number(int, None, 0, 200_000),
    "matrix": _choice("weights", "local", "cumulative"),
    "cell_i": _number(int, 3, 1, MAX_TYPED),
    "cell_j": _number(int, 3, 1, MAX_TYPED),
    "size": _number(int, 50, 5, 150),
    "len_x": _number(int, 10, 1, 1000),
    "len_y": _number(int, 20, 1, 1000),
    "middle": _number(int, 3, 2, 4),
    "example": _number(int, 1, 1, 1000),
    "power": _number(float, 2.0, 0.5, 2.0),
    "search": _number(int, 0, 0, 10**6),
    "whole": _FLAG,
    "predict": _choice("label", "target"),
    "clusters": _number(int, None, 1, 20),
    "members": _number(int, 0, 0, 200_000),
    "smoothing": _number(float, 1.0, 0.01, 100),
    "family": _choice(*reversed(FAMILIES)),
    "model": _choice("automatic", "tuned", "sliders", "saved"),
    "mode": _choice("quick", "full"),
    "also": _checked(
        (), lambda text: tuple(text.split(",")), lambda names: set(names) <= set(BUNDLED)
    ),
}
PARAMETERS = OF_THE_SET | OF_THE_KERNEL | _OF_THE_TABS
PREPARATION = ("interpolate", "window", "step", "distinct", "keep", "resample", "znorm")
_RESET_BY_A_NEW_SET = (
    *PREPARATION,
    "t",
    "i",
    "j",
    "series",
    "channel",
    "whole",
    "example",
    "clusters",
    "members",
)


def defaults(names: Iterable[str]) -> dict[str, Any]:
    return {name: PARAMETERS[name].default for name in names}


def get(name: str) -> Any:
    return st.session_state["values"].get(name, PARAMETERS[name].default)


def _with_consequences(values: dict[str, Any]) -> dict[str, Any]:
    if values.get("set", get("set")) != get("set"):
        values = defaults(_RESET_BY_A_NEW_SET) | values
    return {"t": None} | values if values.keys() & {"kernel", "temperature"} else values


def change(**values: Any) -> None:
    """Set parameters, from a callback or before a rerun."""
    st.session_state["values"].update(_with_consequences(values))
    st.session_state["url_is_behind"], st.session_state["started"] = True, False


def start_from(preset: dict[str, Any]) -> None:
    """Go to a preset. It keeps the visitor's set unless it names another."""
    kept = () if "set" in preset else (*OF_THE_SET, "i", "j")
    change(**defaults(PARAMETERS.keys() - kept) | preset)


def fall_back(name: str, reason: str) -> Any:
    """Return a parameter to its default, with a notice."""
    st.session_state["values"].pop(name, None)
    st.session_state["notices"].append(f"{reason} The default is shown.")
    return get(name)


def at_most(name: str, most: int) -> int:
    """A parameter whose range depends on what is shown."""
    if get(name) > max(most, PARAMETERS[name].default):
        if st.session_state["opened_a_link"]:
            fall_back(name, f"{name}={get(name)} is too large here.")
        else:  # the range has shrunk under it
            st.session_state["values"][name] = max(most, PARAMETERS[name].bounds[0])
    return min(get(name), most)


def as_text(value: Any, separator: str = ",") -> str:
    if isinstance(value, tuple):
        return separator.join(map(as_text, value))
    return (
        repr(value).removesuffix(".0")
        if isinstance(value, float)
        else str(+value if value is True else value)
    )


def query(**changes: Any) -> dict[str, str]:
    """What a link must say to give the present state, with these changes."""
    values = st.session_state["values"] | _with_consequences(changes)
    changed = (
        name
        for name, known in PARAMETERS.items()
        if values.get(name, known.default) != known.default
    )
    return {name: as_text(values[name]) for name in changed}


def read_url(page: str) -> None:
    """Follow the URL where it has moved by itself: on opening a link, or on going back."""
    session, url = st.session_state, st.query_params.to_dict()
    session["notices"], session["opened_a_link"] = [], "values" not in session
    session.setdefault("values", {})
    place, session["place"] = session.get("place"), (page, url)
    if session.get("url_is_behind") or place == (page, url):
        return
    session["started"], session["values"] = False, {}
    lacks_its_set = url.get("set") in (UPLOAD, *DOWNLOADABLE) and url["set"] not in set_names()
    if lacks_its_set:
        fall_back("set", "This link's set must first be uploaded or downloaded, on the Data page.")
    for name in url.keys() & PARAMETERS.keys() - (
        {"set", *_RESET_BY_A_NEW_SET} if lacks_its_set else set()
    ):
        try:
            session["values"][name] = PARAMETERS[name].parse(url[name])
        except ValueError:
            fall_back(name, f"The link's {name}={url[name][:40]} is not allowed.")


def write_url() -> None:
    """Each write is an entry in the browser's history. So only the visitor's changes write, and a drag at its end."""
    session = st.session_state
    if not session.pop("dragging", False) and session.pop("url_is_behind", False):
        session["place"] = session["place"][0], query()
        if st.query_params.to_dict() != query():
            st.query_params.from_dict(query())
