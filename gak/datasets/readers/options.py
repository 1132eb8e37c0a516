"""What the caller says about a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gak.checks import check_positive, check_whole
from gak.datasets.errors import DataError, ask
from gak.datasets.readers.date_order import DATE_ORDERS
from gak.datasets.readers.file_names import check_pattern
from gak.datasets.reading import OptionValue, Reading
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.units import parse_duration

# A name, a position, False for "there is none", or None for "find it".
Column = str | int | bool | None
Columns = Sequence[str | int] | str | int | None

SHAPES_OF_TABLE = ("wide", "long", "columns")
LAYOUTS = (
    *SHAPES_OF_TABLE,
    *(shape + first for shape in SHAPES_OF_TABLE for first in ("-header", "-no-header")),
)
NAMED_ROLES = ("label", "id", "time", "target", "group", "sensor")  # each is an option too
TABLE_OPTIONS = ("layout", *NAMED_ROLES, "skip", "drop", "channels", "date_order")
# Only some formats take these.
_FORMAT_OPTIONS = (*TABLE_OPTIONS, "channels_first", "encoding", "sheet")


@dataclass(frozen=True)
class Options:
    """The options of `load`, and what else a reader may be told.

    classes: those that the model knows. If this is not None, the file is to be labelled.
    by_point: whether each of its points is to be labelled, and not each series.
    like: how the model's training file was read. It applies where it fits, and yields to the rest.
    training_grid, training_channels: the rate and the channels' names of its training set.
    needed_channels: those of them that the model uses, if its recipe leaves some out.
    is_trial: whether the head of the source is enough, as an answer is only being tried.
    """

    layout: str | None = None
    label: Column = None
    id: Column | Columns = None
    time: Column = None
    target: Column = None
    group: Column = None
    sensor: Column = None
    skip: int | Sequence[int] | None = None
    drop: Columns = None
    channels: Columns = None
    window: int | str | None = None
    step: int | str | None = None
    channels_first: bool | None = None
    interpolate: bool | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    names: str | None = None
    rate: float | None = None
    date_order: str | None = None
    classes: Sequence[str] | None = None
    by_point: bool = False
    like: Reading | None = None
    training_grid: Grid | None = None
    training_channels: Sequence[str] = ()
    needed_channels: Sequence[str] = ()
    is_trial: bool = False

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            raise ask(f"There is no layout {self.layout!r}.", "layout", LAYOUTS)
        for number in as_list(self.skip):
            check_whole("skip, or each line number in it,", number, 0)
        if self.window not in (None, "runs"):
            _check_extent('window, unless it is "runs" or a duration,', self.window)
        if self.step is not None:
            _check_extent("step, unless it is a duration,", self.step)
            if self.window in (None, "runs"):
                raise DataError("The option step needs a window of so many points, or so long.")
        if self.names is not None:
            check_pattern(self.names)
        if self.rate is not None:
            check_positive("rate", self.rate)
        if self.date_order not in (None, *DATE_ORDERS):
            raise ask(f"There is no date order {self.date_order!r}.", "date_order", DATE_ORDERS)

    @property
    def shape(self) -> str | None:
        """The layout without what it says of the header."""
        return self.layout and self.layout.partition("-")[0]

    @property
    def has_header(self) -> bool | None:
        """What the layout says of the header, or None."""
        if self.layout is None or self.layout in SHAPES_OF_TABLE:
            return None
        return not self.layout.endswith("-no-header")

    @property
    def is_to_label(self) -> bool:
        return self.classes is not None

    @property
    def in_stretches(self) -> bool:
        """Whether recordings are cut at each change of label and each blank line."""
        return self.window is not None or (self.like is not None and self.like.in_stretches)

    @property
    def labels_whole_recordings(self) -> bool:
        """Whether a model is to give each recording one answer, even if its label changes."""
        return self.is_to_label and self.given_or_remembered("window") is None

    @property
    def skips_exactly(self) -> bool:
        """A count says where the table begins. After a list, titles are still looked for."""
        return isinstance(self.skip, int | np.integer)

    def given_or_remembered(self, name: str) -> Any:
        """An option's value, or else the one that it had for the training file."""
        value = getattr(self, name)
        if value is None and self.like is not None:
            return self.like.option(name)
        return value

    def is_in_names(self, role: str) -> bool:
        """Whether the pattern for the files' names has a part with this role."""
        return f"{{{role}}}" in (self.given_or_remembered("names") or "").lower()

    def given(self) -> tuple[tuple[str, OptionValue], ...]:
        """The options as a `Reading` keeps them."""
        values = {name: getattr(self, name) for name in (*_FORMAT_OPTIONS, "names", "rate")}
        if self.window == "runs":
            values["window"] = "runs"
        if self.interpolate:
            values["interpolate"] = True
        return tuple((name, _plain(value)) for name, value in values.items() if value is not None)

    def allow(self, kind: str, *allowed: str) -> None:
        """Refuse every other option that is set, as it would be ignored."""
        for name in _FORMAT_OPTIONS:
            if name not in allowed and getattr(self, name) is not None:
                raise DataError(f"The option {name} does not apply to {kind}.")


def _check_extent(name: str, extent: object) -> None:
    if isinstance(extent, str):
        parse_duration(extent)
    else:
        check_whole(name, extent, 1)


def as_list(values: object) -> list:
    if values is None:
        return []
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [values]


def _plain(value: object) -> Any:
    """The value in Python's own types, with a tuple for a list."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Iterable):
        return tuple(_plain(each) for each in value)
    return str(value)
