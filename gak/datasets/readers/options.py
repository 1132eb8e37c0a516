"""What the caller says about a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from gak.datasets.errors import DataError, ask
from gak.series import check_whole

Column = (
    str | int | bool | None
)  # a name, a position, False for "there is none", None for "find it"
Columns = Sequence[str | int] | str | int | None

SHAPES_OF_TABLE = ("wide", "long", "columns")
LAYOUTS = (
    *SHAPES_OF_TABLE,
    *(shape + first for shape in SHAPES_OF_TABLE for first in ("-header", "-no-header")),
)
NAMED_ROLES = ("label", "id", "time", "target", "group")  # each is an option that names one column
TABLE_OPTIONS = ("layout", *NAMED_ROLES, "skip", "drop", "channels")


@dataclass(frozen=True)
class Options:
    """The options of `load` that readers use."""

    layout: str | None = None
    label: Column = None
    id: Column = None
    time: Column = None
    target: Column = None
    group: Column = None
    skip: int | Sequence[int] | None = None
    drop: Columns = None
    channels: Columns = None
    window: int | str | None = None
    step: int | None = None
    channels_first: bool | None = None
    encoding: str | None = None
    classes: Sequence[str] | None = None  # where a model is to label the file, those that it knows

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            raise ask(f"There is no layout {self.layout!r}.", "layout", LAYOUTS)
        for number in [] if self.skip is None else as_list(self.skip):
            check_whole("skip, or each line number in it,", number, 0)
        if self.window not in (None, "runs"):
            check_whole('window, unless it is "runs",', self.window, 1)
        if self.step is not None:
            check_whole("step", self.step, 1)
            if self.window in (None, "runs"):
                raise DataError("The option step needs a window of so many points.")

    @property
    def shape(self) -> str | None:
        return self.layout and self.layout.partition("-")[0]

    @property
    def has_header(self) -> bool | None:
        return "-no-" not in self.layout if self.layout and "-" in self.layout else None

    @property
    def skips_exactly(self) -> bool:
        """A count says where the table begins. A list only takes lines out, and titles are still looked for."""
        return isinstance(self.skip, int | np.integer)

    def is_skipped(self, numbers: np.ndarray, first: int = 1) -> np.ndarray:
        return (
            numbers - first < self.skip
            if self.skips_exactly
            else np.isin(numbers, as_list(self.skip))
        )

    def allow(self, kind: str, *allowed: str) -> None:
        """Refuse every other option that is set, as it would be ignored."""
        for option in fields(self):
            if (
                option.name not in (*allowed, "window", "step", "classes")
                and getattr(self, option.name) is not None
            ):
                raise DataError(f"The option {option.name} does not apply to {kind}.")


def as_list(values: object) -> list:
    return (
        []
        if values is None
        else list(values)
        if isinstance(values, Iterable) and type(values) is not str
        else [values]
    )
