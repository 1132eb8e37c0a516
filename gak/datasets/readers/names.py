"""What a column's name says of its role."""

import re

from gak.datasets.timing.units import UNITS


def _numbered(words: str) -> set[str]:
    """Each word, alone and as in `subject_id`."""
    endings = ("", "id", "no", "nr", "num", "number", "name", "code")
    return {word + ending for word in words.split() for ending in endings}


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
    "group": _numbered("subject subj participant patient user person volunteer"),
}
ALL_NAMES: set[str] = set().union(*NAMES.values())
ALSO_MEASUREMENTS = {"t", "ds", "step", "target", "user"}  # a channel may have these names too
INDEX_NAMES = {"", "index", "unnamed0", "rownames"}  # the row numbers that pandas and R write

# These words are common, so they count only where the column's cells agree.
TAKE_NAMES = _numbered("trial recording take session rep repetition") | {"instances", "case"}
CLASS_NAMES = _numbered("activity gesture exercise action condition diagnosis species")
SENSOR_NAMES = _numbered("sensor channel signal variable parameter metric quantity axis dim")
SENSOR_NAMES |= {"kind", "sensortype", "dimension", "measure", "measurement", "feature"}
REMARK_NAMES = {"quality", "flag", "flags", "unit", "units"}
REMARK_NAMES |= {"note", "notes", "remark", "remarks", "comment", "comments"}
CALENDAR = ("year", "month", "day", "hour", "minute", "second")
CHANNEL_STEM = re.compile(r"(ch|chan|channel|sensor|electrode|lead|axis|e[cem]g)#")
TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal):?")

STEP_NUMBER = re.compile(r"-?\d[\d.,]*")
SAVED_CHANNEL = re.compile(r"^(channel_\d+):(.*)", re.DOTALL)  # with its name, as `save` heads it
_TIME_WORD = re.compile(r"(?i)time|stamp|epoch|elapsed|clock|second|millis|micros|nanos|tick|^ts$")
SUBJECT_WORDS = "s|p|u|sub|subj|subject|user|participant|patient|person|volunteer"
SUBJECT = re.compile(rf"(?i)({SUBJECT_WORDS})[ _-]?\d+")
TAKE = re.compile(r"(?i)(take|trial|rep|rec|recording|session)[ _-]?\d+|\d{4}-\d\d-\d\d.*")
MOTION_SENSOR = re.compile(
    r"(?i)[^\W_]*(accelerometer|acceleration|gyroscope|magnetometer)[^\W_]*"
    r"|(?<![^\W_])(acc|accel|gyr|gyro|mag|gravity)(?![^\W_])"
)
_OTHER_SENSOR = re.compile(
    r"(?i)e[cemo]g|eda|gsr|bvp|ppg|hr|heart.?rate|temp|gps|location|barometer|orientation"
)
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


def speaks_of_time(name: str) -> bool:
    """As `seconds_elapsed`, `millis` and `epoch (ms)` do. So may a duration that is measured."""
    return unit_in(name) is not None or bool(_TIME_WORD.search(name))


def is_code(name: str) -> bool:
    """As `station_id` and `Event ID` are, whose numbers measure nothing."""
    *others, last = _words(name) or [""]
    return bool(others) and last in ("id", "nr")


def is_sensor(name: str) -> bool:
    """As `Accelerometer`, `wrist_gyro` and `ECG` are."""
    return bool(MOTION_SENSOR.search(name) or _OTHER_SENSOR.fullmatch(name))


def has_other_unit(name: str) -> bool:
    """As `Energy (kWh)` has."""
    return bool(re.search(r"[(\[].+[)\]]$", name)) and not speaks_of_time(name)


def are_axes(names: list[str]) -> bool:
    """Whether two of the names differ only in an x and a y, as those of a sensor's channels do."""
    folded = {name.casefold() for name in names}
    swapped = {f"{name[:at]}y{name[at + 1 :]}" for name in folded for at in _places("x", name)}
    return not swapped.isdisjoint(folded)


def _places(letter: str, word: str) -> list[int]:
    return [at for at, each in enumerate(word) if each == letter]


def _words(name: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)  # as in timeMs
    return [word for word in re.findall(r"[^\W_]+", apart.casefold()) if word != "in"]


def stem_of(name: str) -> str:
    """A bare name with # for each number: `t12` is `t#`."""
    return STEP_NUMBER.sub("#", name)
