"""What a page shows: every parameter that a link can hold, and its mirror in the URL."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import streamlit as st

from gak.datasets import BUNDLED, DOWNLOADABLE, SHAPES, downloaded
from gak.datasets.windows import read_extent
from gak.families import FAMILIES
from gak.ui import session

UPLOAD = "upload"
DRAWINGS = "drawings"
WORDS = "words"
MAX_TYPED = 100


class Parameter(NamedTuple):
    default: Any
    parse: Callable[[str], Any]  # raises ValueError on a wrong value
    bounds: tuple[Any, ...] = ()  # the choices, or the least and the greatest value


def _checked(
    default: Any, convert: Callable[[str], Any], allowed: Callable[[Any], bool], *bounds: Any
) -> Parameter:
    def parse(text: str) -> Any:
        value = convert(text)
        if not allowed(value):
            raise ValueError(text)
        return value

    return Parameter(default, parse, bounds)


def _number(kind: type, default: Any, low: float, high: float) -> Parameter:
    return _checked(default, kind, lambda value: low <= value <= high, low, high)


def _choice(*choices: str) -> Parameter:
    """One of these. The first is the default."""
    return _checked(choices[0], str, lambda value: value in choices, *choices)


def _extent(least: int) -> Parameter:
    """A number of points, or a duration."""
    return _checked(None, read_extent, lambda value: not isinstance(value, int) or value >= least)


def _flag(text: str) -> bool:
    if text not in ("0", "1"):
        raise ValueError(text)
    return text == "1"


def typed_series(text: str) -> tuple[float, ...]:
    """The numbers in a text such as "1, 2.5, −3". Raises ValueError if they are no short series."""
    has_decimal_commas = re.search(r"\d,\d", text) and re.search(r"\d[ ;]+[-−\d]", text)  # 1,5 2,5
    words = re.sub("[,;]", " ", text.strip(" ()[]").replace("−", "-")).split()
    values = tuple(map(float, words))
    is_in_range = 1 <= len(values) <= MAX_TYPED and all(abs(value) <= 1e12 for value in values)
    if has_decimal_commas or not is_in_range:
        raise ValueError(text)
    return values


def set_names() -> list[str]:
    """The sets that this visitor can choose from."""
    uploaded = [UPLOAD] if session.work().upload else []
    return [*uploaded, DRAWINGS, WORDS, *BUNDLED, *SHAPES, *downloaded()]


_FLAG = Parameter(False, _flag)
_OTHER_KERNELS = [name for name, family in FAMILIES.items() if family.title and name != "GA"]

# The names are public: docs/links.md lists them. Those of the set come first.
OF_THE_SET = {
    "set": _checked("GunPoint", str, lambda name: name in set_names()),
    "n": _number(int, 60, 2, 1000),
    "length": _number(int, 64, 2, 10_000),
    "noise": _number(float, 0.1, 0.0, 2.0),
    "seed": _number(int, 0, 0, 10**6),
    "interpolate": _FLAG,
    "window": _extent(2),
    "step": _extent(1),
    "distinct": _FLAG,
    "keep": _number(int, None, 2, 200_000),
    "resample": _number(int, None, 1, 2000),
    "znorm": _FLAG,
    "placed": _FLAG,
}
OF_THE_KERNEL = {
    "kernel": _choice("GA", *_OTHER_KERNELS),
    "sigma": _number(float, 1.0, 1e-3, 1e3),
    "T": _number(int, None, 1, 10**6),
    "lam": _number(float, 1.0, 0.01, 10),
    "local": _choice("gaussian", "laplace"),
    "temperature": _number(float, None, 0.01, 100),
    "t": _number(float, None, 1e-300, 1e300),  # the temperature itself, not a multiple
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
    "picked": _FLAG,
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
_MOMENT = _number(float, None, 0, 1e18)
OF_THE_TIMELINE = {
    "recordings": _choice("own", "workouts"),
    "recording": _number(int, None, 0, 200_000),
    "start": _MOMENT,
    "end": _MOMENT,
    "drag": _choice("find", "zoom"),
    "like": _number(int, None, 0, 200_000),
    "like_start": _MOMENT,
    "like_end": _MOMENT,
    "found": _number(int, None, 1, 100_000),
    "hit": _number(int, None, 1, 100_000),
}
PARAMETERS = OF_THE_SET | OF_THE_KERNEL | _OF_THE_TABS | OF_THE_TIMELINE
PREPARATION = ("interpolate", "window", "step", "distinct", "keep", "resample", "znorm")
_RESET_BY_A_NEW_SET = (
    *PREPARATION,
    *OF_THE_TIMELINE,
    "t",
    "i",
    "j",
    "series",
    "channel",
    "whole",
    "example",
    "clusters",
    "members",
    "picked",
)
_on_trial: ContextVar[dict[str, Any] | None] = ContextVar("on_trial", default=None)


def defaults(names: Iterable[str]) -> dict[str, Any]:
    return {name: PARAMETERS[name].default for name in names}


def get(name: str) -> Any:
    values = _on_trial.get() or session.current().link.values
    return values.get(name, PARAMETERS[name].default)


@contextmanager
def trying(values: dict[str, Any]) -> Iterator[None]:
    """Within, `get` answers as if these changes had been made."""
    token = _on_trial.set(session.current().link.values | _with_consequences(values))
    try:
        yield
    finally:
        _on_trial.reset(token)


def _with_consequences(values: dict[str, Any]) -> dict[str, Any]:
    """These changes, with the defaults of the parameters that they make meaningless."""
    if "set" in values and values["set"] != get("set"):
        values = defaults(_RESET_BY_A_NEW_SET) | values
    if values.get("view", get("view")) != get("view"):  # another tab may have other recordings
        values = defaults(OF_THE_TIMELINE.keys() - {"recordings", "drag"}) | values
    if "kernel" in values or "temperature" in values:
        values = defaults(["t"]) | values
    return values


def change(**values: Any) -> None:
    """Set parameters for the visitor, from a callback or before a rerun."""
    here = session.current()
    here.link.values.update(_with_consequences(values))
    here.link.is_ahead = True
    here.may_start = False


def would_change(values: dict[str, Any]) -> bool:
    return any(get(name) != value for name, value in values.items())


def assume(**values: Any) -> None:
    """Set parameters by the page's own choice, which makes no entry in the browser's history."""
    session.current().link.values.update(values)


def start_from(preset: dict[str, Any]) -> None:
    """Go to a preset. It keeps the visitor's set unless it names another."""
    kept = () if "set" in preset else (*OF_THE_SET, "i", "j")
    change(**defaults(PARAMETERS.keys() - kept) | preset)


def fall_back(name: str, reason: str) -> Any:
    """Return a parameter to its default, with a notice."""
    assume(**defaults([name]))
    session.current().showing.notices.append(f"{reason} The default is shown.")
    return get(name)


def at_most(name: str, most: int) -> int:
    """The value of a parameter whose range depends on what is shown."""
    parameter = PARAMETERS[name]
    if get(name) > max(most, parameter.default):
        if session.current().showing.is_first:
            fall_back(name, f"{name}={get(name)} is too large here.")
        else:  # the range has shrunk under it
            assume(**{name: max(most, parameter.bounds[0])})
    return min(get(name), most)


def as_text(value: Any, separator: str = ",") -> str:
    """A parameter's value as a link has it."""
    if isinstance(value, tuple):
        return separator.join(map(as_text, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "1" if value is True else str(value)


def query(**changes: Any) -> dict[str, str]:
    """What a link must say to give the present parameters, with these changes."""
    values = session.current().link.values | _with_consequences(changes)
    return {
        name: as_text(values[name])
        for name, parameter in PARAMETERS.items()
        if name in values and values[name] != parameter.default
    }


def read_url(page: str) -> None:
    """Follow the URL where it has moved by itself: on opening a link, or on going back."""
    here = session.current()
    url = st.query_params.to_dict()
    has_moved = here.link.address != (page, url)
    here.link.address = page, url
    if has_moved and not here.link.is_ahead:
        here.may_start = False
        here.link.values = {}
        _take_from(url)


def _take_from(url: dict[str, str]) -> None:
    names = url.keys() & PARAMETERS.keys()
    if url.get("set") in (UPLOAD, *DOWNLOADABLE) and url["set"] not in set_names():
        fall_back("set", "This link's set must first be uploaded or downloaded, on the Data page.")
        names -= {"set", *_RESET_BY_A_NEW_SET}
    for name in names:
        try:
            assume(**{name: PARAMETERS[name].parse(url[name])})
        except ValueError:
            fall_back(name, f"The link's {name}={url[name][:40]} is not allowed.")


def write_url(page: str) -> None:
    """Bring the URL up to the parameters.

    Each write is an entry in the browser's history. So only the visitor's changes write, and a
    drag only at its end.
    """
    link = session.current().link
    if link.is_dragged:
        link.is_dragged = False
    elif link.is_ahead:
        link.is_ahead = False
        link.address = page, query()
        if st.query_params.to_dict() != query():
            st.query_params.from_dict(query())
