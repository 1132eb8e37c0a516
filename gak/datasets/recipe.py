"""All that lies between a file and the series that a kernel sees."""

import json
from dataclasses import asdict, dataclass, replace
from itertools import takewhile
from typing import Any

from gak.channels import Names
from gak.datasets.errors import DataError
from gak.datasets.reading import Reading
from gak.datasets.selecting import SelectedChannels
from gak.datasets.timing.grid import Grid
from gak.datasets.windows import Windows
from gak.step import STEPS, Step

Steps = tuple[Step, ...]


@dataclass(frozen=True, repr=False)
class Recipe:
    """How a set's file was read, if it had one, and each step after that. It prints as code.

    raw_channels: the channels' names before the steps, if one of those changed the channels.
    grid: the even rate that recordings with times were brought to, before the steps.
    """

    reading: Reading | None = None
    steps: Steps = ()
    raw_channels: Names | None = None
    grid: Grid | None = None

    def __repr__(self) -> str:
        start = "data"
        if self.reading is not None:
            options = [f"{name}={value!r}" for name, value in self.reading.options]
            start = f"gak.load({', '.join(['source', *options])})"
        if self.grid and not self.grid.only_counts:
            start += f".at_rate({self.grid.rate:.12g})"
        return ".".join([start, *(step.as_code() for step in self.steps)])

    @property
    def rate(self) -> float | None:
        """The recordings' points per unit of time, if they had times."""
        return None if self.grid is None else self.grid.rate

    @property
    def windows(self) -> Windows | None:
        """The step that cuts the recordings, if there is one."""
        return next((step for step in self.steps if isinstance(step, Windows)), None)

    @property
    def on_recordings(self) -> Steps:
        """The steps before the recordings are cut. Without windows, there are none."""
        return self.steps[: self.steps.index(self.windows)] if self.windows else ()

    @property
    def on_windows(self) -> Steps:
        """The steps after the recordings are cut. Without windows, these are all steps."""
        return self.steps[len(self.on_recordings) + 1 :] if self.windows else self.steps

    @property
    def _by_channel(self) -> Steps:
        """The first steps, in which a channel might as well have been left out at the start."""
        return tuple(takewhile(lambda step: step.keeps_channels_apart, self.steps))

    @property
    def has_own_channels(self) -> bool:
        """Whether some step made new channels, and did not only choose among the raw ones."""
        return bool(self.raw_channels) and self._by_channel != self.steps

    @property
    def making_channels(self) -> Steps:
        """The steps up to the one that made new channels, or none if several may have done so."""
        mixing = [step for step in self.steps if not step.keeps_channels_apart]
        is_plain = self.has_own_channels and len(mixing) == 1
        return self.steps[: len(self._by_channel) + 1] if is_plain else ()

    @property
    def needed_channels(self) -> Names | None:
        """Those of `raw_channels` that new series must have."""
        selections = [step for step in self._by_channel if isinstance(step, SelectedChannels)]
        return selections[-1].names if selections else self.raw_channels

    def on_needed_channels(self) -> "Recipe":
        """What is left to do for series that have just the needed channels."""
        first = [step for step in self._by_channel if not isinstance(step, SelectedChannels)]
        return replace(self, steps=(*first, *self.steps[len(self._by_channel) :]))

    def to_json(self) -> str:
        stored = {
            "reading": self.reading and asdict(self.reading),
            "grid": self.grid and asdict(self.grid),
            "steps": [[type(step).__name__, step.fields()] for step in self.steps],
            "raw_channels": self.raw_channels,
        }
        return json.dumps(stored)

    @classmethod
    def from_json(cls, text: str) -> "Recipe":
        stored = json.loads(text)
        reading = None if stored["reading"] is None else Reading(**_frozen(stored["reading"]))
        steps = tuple(step_named(name, fields) for name, fields in stored["steps"])
        grid = Grid(**stored["grid"]) if stored.get("grid") else None
        return cls(reading, steps, _frozen(stored["raw_channels"]), grid)

    def as_fields(self) -> dict[str, Any]:
        """As a Dataset has them, without the reading."""
        return {"preparation": self.steps, "raw_channels": self.raw_channels, "grid": self.grid}


def step_named(name: str, fields: dict[str, Any]) -> Step:
    if name not in STEPS:
        raise DataError(
            f"Its recipe has the step {name!r}, which is not defined here. "
            "If it is your own, open the file in Python, after defining that class. "
            "If not, upgrade GAK Lab."
        )
    return STEPS[name](**_frozen(fields))


def _frozen(value: Any) -> Any:
    """With tuples for JSON's lists."""
    if isinstance(value, dict):
        return {name: _frozen(each) for name, each in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
