"""The answers to a reader's question, in the words of a button."""

from typing import Any

from gak.datasets import Plan
from gak.datasets.errors import Answer
from gak.datasets.timing.units import SECONDS, rate_in_words
from gak.ui.plan import LAYOUT_WORDS

_DATE_WORDS = {"dmy": "The day is first", "mdy": "The month is first", "ymd": "The year is first"}
_HEADER_WORDS = {"": "", "header": ", below a header", "no-header": ", with no header"}
_NONE_WORDS = {
    "id": "No column is an id",
    "label": "No column is the label",
    "time": "Keep the rows' order",
    "sensor": "Do not join them",
}
_MOST_COLUMNS = 5


def answer_words(answer: Answer, plan: Plan | None) -> str:
    option, value = answer
    match option:
        case "layout":
            layout, _, header = value.partition("-")
            return LAYOUT_WORDS[layout] + _HEADER_WORDS[header]
        case "skip" if isinstance(value, int):
            return f"Begin at line {value + 1}"
        case "skip":
            n_more = len(set(value) - set(plan.skipped if plan else ()))
            return ("It is a series", "Skip it", "Skip such rows")[min(n_more, 2)]
        case "drop":
            return f"Leave out {_columns(value)}" if value else "It is a time step"
        case "channels":
            return "It is a channel"
        case "channels_first":
            return "Channels come first" if value else "Time comes first"
        case "encoding":
            return value
        case "sheet":
            return f"Read the sheet {value}"
        case "names":
            return "They are classes" if "{label}" in value else "They are sensors: join them"
        case "interpolate":
            return "Fill the gaps"
        case "date_order":
            return _DATE_WORDS[value]
        case "rate":
            return f"It too has {rate_in_words(value, SECONDS)}"
        case "window":
            return "Take each segment as a series"
    if value is False:
        return _NONE_WORDS.get(option, f"There is no {option}")
    if option == "sensor":
        return f"The channels are named in {_columns([value])}"
    return f"The {option} is {_columns(value if isinstance(value, list) else [value])}"


def _columns(keys: list[Any]) -> str:
    words = [_column(key) for key in keys[:_MOST_COLUMNS]]
    return ", ".join(words) + ("…" if len(keys) > _MOST_COLUMNS else "")


def _column(key: str | int) -> str:
    if isinstance(key, str):
        return key
    return "the last column" if key == -1 else f"column {key + 1}"
