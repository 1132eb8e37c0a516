"""What a column's name says of its role."""

import re

from gak.datasets.timing.units import UNITS

NAMES = {
    "label": {"label", "labels", "class", "classlabel", "classval", "target", "category"},
    "id": {
        "id",
        "series",
        "seriesid",
        "uniqueid",
        "itemid",
        "sampleid",
        "caseid",
        "instance",
        "instanceid",
    },
    "time": {"time", "t", "timestamp", "timestep", "timepoint", "step", "date", "datetime", "ds"},
}
ALL_NAMES: set[str] = set().union(*NAMES.values())
ALSO_MEASUREMENTS = {"t", "ds", "step", "target"}  # names from above that a channel may have too
INDEX_NAMES = {"", "index", "unnamed0", "rownames"}  # the row numbers that pandas and R write

STEP_NUMBER = re.compile(r"-?\d[\d.,]*")
SAVED_CHANNEL = re.compile(r"^(channel_\d+):(.*)", re.DOTALL)  # with its name, as `save` heads it
_SPACING_OR_UNIT = re.compile(r"[\s_:#]|(?<=.)[(\[][^()\[\]]*[)\]]$")


def bare_name(name: str) -> str:
    """A column's name without case, spaces or a unit: `Time (s)` is `time`."""
    return _SPACING_OR_UNIT.sub("", name.strip().casefold())


def unit_in(name: str) -> float | None:
    """The seconds in the unit that a name ends with, as in `Time (ms)` and `t_s`, or None."""
    words = _words(name)
    return UNITS.get(words[-1]) if len(words) > 1 or (words and len(words[0]) > 1) else None


def is_time_with_unit(name: str) -> bool:
    """As `time_ms` and `Time/s` are."""
    stem = "".join(_words(name)[:-1])
    return unit_in(name) is not None and stem in NAMES["time"] - {"step", "ds"}


def _words(name: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)  # as in timeMs
    return [word for word in re.findall(r"[^\W_]+", apart.casefold()) if word != "in"]


def stem_of(name: str) -> str:
    """A bare name with # for each number: `t12` is `t#`."""
    return STEP_NUMBER.sub("#", name)
