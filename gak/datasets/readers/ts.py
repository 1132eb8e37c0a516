"""The .ts files of aeon and sktime: a series to a line, with colons after its channels."""

import re

import numpy as np
import pandas as pd

from gak.datasets.errors import DataError, located
from gak.datasets.readers.cells import Numbers, is_word
from gak.datasets.readers.raw import RawSet, stack_channels
from gak.datasets.readers.source import Source
from gak.datasets.readers.stamps import Hints, Stamps, read_stamps

_LABEL_TAG = re.compile(r"@(class|target)label\s+true", re.IGNORECASE)
_PAIR = re.compile(r"\(([^(),]*),([^(),]*)\)")
_AFTER_PAIR = re.compile(r"(?<=\))\s*:")  # a time stamp's own colons lie inside the brackets


def read_ts(source: Source) -> RawSet:
    """Read a .ts file. Tags are often absent or wrong, so the data decides all that it can."""
    source.options.allow("a .ts file", "encoding", "date_order")
    raw = RawSet()
    numbers = Numbers()
    hints = Hints(date_order=source.options.given_or_remembered("date_order"))
    tagged: set[str] = set()  # "class" or "target", where a tag says that lines end in one
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        place = f"line {number}"
        if line.startswith("@"):
            if raw.series:
                raise DataError(f"There is a tag in {place}, after the data has begun.")
            tag = _LABEL_TAG.match(line)
            if tag:
                tagged.add(tag[1].lower())
        elif line and not line.startswith(("#", "%")):
            with located(place):
                channels, stamps, label = _split(line, bool(tagged), hints)
            series = stack_channels([numbers.convert(cells, place) for cells in channels], place)
            key = "targets" if tagged == {"target"} else "labels"
            raw.add_all([series], [place], [stamps], None, **{key: [label]})
    return raw


def _split(line: str, is_tagged: bool, hints: Hints) -> tuple[list[list[str]], Stamps | None, str]:
    """The cells of each of a line's channels, their times if any, and its label or else ""."""
    is_stamped = line.startswith("(")
    fields = _AFTER_PAIR.split(line) if is_stamped else line.split(":")
    label = fields.pop().strip() if _ends_in_label(fields, is_tagged) else ""
    if is_stamped:
        return *_in_time_order(fields, hints), label
    return [field.split(",") for field in fields], None, label


def _ends_in_label(fields: list[str], is_tagged: bool) -> bool:
    if len(fields) == 1 or "," in fields[-1]:
        return False
    # Only for a series of one point, such as 1:2, is the tag all there is to go by.
    return is_tagged or "," in fields[0] or is_word(fields[-1])


def _in_time_order(fields: list[str], hints: Hints) -> tuple[list[list[str]], Stamps]:
    """The values and the times of channels that are written as (time,value) pairs."""
    if any(_PAIR.sub("", field).strip(", ") for field in fields):
        raise DataError("Each point must be a pair, (time,value).")
    channels = [[(time.strip(), value) for time, value in _PAIR.findall(field)] for field in fields]
    texts = list(dict.fromkeys(time for pairs in channels for time, _ in pairs))
    stamps = read_stamps(pd.Series(texts, dtype=object), np.zeros(len(texts), int), hints)
    _, firsts, ranks = np.unique(stamps.times, return_index=True, return_inverse=True)
    rank = dict(zip(texts, ranks.tolist(), strict=True))
    ordered = []
    for pairs in channels:
        by_rank = {rank[time]: value for time, value in pairs}
        if len(by_rank) < len(pairs):
            raise DataError("A channel has two values for one time.")
        ordered.append(by_rank)
    if any(by_rank.keys() != ordered[0].keys() for by_rank in ordered):
        raise DataError("The channels have different times. Write (time,?) where one has no value.")
    return [[by_rank[time] for time in sorted(by_rank)] for by_rank in ordered], stamps.at(firsts)
