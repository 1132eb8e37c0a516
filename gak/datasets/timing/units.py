"""Units of time, durations such as "2s", and the three kinds of clock."""

import re

from gak.datasets.errors import DataError

# What a set's times are: seconds since 1970, seconds from any start, or in a unit of their own.
DATES = "dates"
SECONDS = "seconds"
NUMBERS = "numbers"
CLOCKS = (DATES, SECONDS, NUMBERS)

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 365.25 * DAY / 12
_SPELLINGS = {
    1e-9: "ns nsec nanos nanosecond nanoseconds",
    1e-6: "us μs usec micros microsecond microseconds",
    1e-3: "ms msec millis millisecond milliseconds",
    1: "s sec secs second seconds",
    60: "min mins minute minutes",
    HOUR: "h hr hrs hour hours",
    DAY: "d day days",
    WEEK: "w week weeks",
}
UNITS = {word: seconds for seconds, words in _SPELLINGS.items() for word in words.split()}
_DURATION = re.compile(r"\s*(\d{1,12}(?:[.,]\d*)?|[.,]\d+)\s*([^\W\d]+)\s*")


def parse_duration(text: str) -> tuple[float, float]:
    """The number and the unit, in seconds, of a duration such as "1.5s"."""
    match = _DURATION.fullmatch(text.casefold())
    number = float(match[1].replace(",", ".")) if match else 0
    if not (match and number and match[2] in UNITS):
        raise DataError(
            f"{text[:40]!r} is neither a whole number of points nor a duration such as 500ms, 2s, "
            "5min, 1h, 1d or 1w."
        )
    return number, UNITS[match[2]]


def seconds_in(duration: str) -> float:
    number, unit = parse_duration(duration)
    return number * unit


def rate_in_words(rate: float, clock: str) -> str:
    """Such as "50 points a second", or "a point every 15 min"."""
    if clock == NUMBERS:
        return f"a point every {1 / rate:.4g}, in the file's own unit"
    if rate > 1:
        return f"{rate:.5g} points a second"
    units = (("d", DAY), ("h", HOUR), ("min", 60), ("s", 1))
    name, seconds = next(unit for unit in units if unit[1] * rate < 1.001)
    return f"a point every {1 / rate / seconds:.4g} {name}"
