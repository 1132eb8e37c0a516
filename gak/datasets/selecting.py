"""The step that keeps some of the channels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gak.channels import Names, positions_by_name
from gak.datasets.errors import DataError, quote
from gak.step import Step

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset

Channels = Iterable[str | int] | str | int  # names, or positions from 0
_MOST_NAMED = 12


@dataclass(frozen=True)
class SelectedChannels(Step):
    """Only these channels, in this order. `columns` serve where series have no names."""

    names: Names
    columns: tuple[int, ...]

    keeps_channels_apart = True

    @classmethod
    def of(cls, present: Names, wanted: Channels) -> "SelectedChannels":
        each = [wanted] if isinstance(wanted, str | int | np.integer) else list(wanted)
        positions = tuple(_position(channel, present) for channel in each)
        if not positions:
            raise DataError("Name at least one channel to keep.")
        for at in positions:
            if positions.count(at) > 1:
                raise DataError(f"The channel {quote(present[at])} occurs twice.")
        return cls(tuple(present[at] for at in positions), positions)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return x[:, self.columns]

    def changes(self, data: "Dataset") -> dict[str, Any]:
        positions = positions_by_name(self.names, data.channel_names or ()) or self.columns
        series = [x.take(positions, axis=1) for x in data.series]
        return {"series": series, "channel_names": self.names}

    def as_code(self) -> str:
        return f"select_channels({list(self.names)!r})"


def _position(channel: Any, present: Names) -> int:
    if isinstance(channel, str):
        if present.count(channel) > 1:
            raise DataError(f"Several channels are called {quote(channel)}. Give positions.")
        found = positions_by_name([channel], present)
        if found:
            return found[0]
    is_position = isinstance(channel, int | np.integer) and not isinstance(channel, bool)
    if is_position and channel in range(len(present)):
        return int(channel)
    listed = ", ".join(present[:_MOST_NAMED]) + (", …" if len(present) > _MOST_NAMED else "")
    raise DataError(
        f"There is no channel {channel!r}. Give names, or positions from 0. The set has {listed}."
    )
