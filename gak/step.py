"""What a step of a recipe is."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from gak.datasets import Dataset

STEPS: dict[str, type["Step"]] = {}  # by class name, which is how files name them


class Step:
    """Something done to a set, which the set remembers and its models repeat on new series.

    Write a frozen dataclass on this base, with `__call__`. Its fields are stored in files under
    their names, so they hold only numbers, texts, None, and tuples of those.
    """

    def __init_subclass__(cls) -> None:
        STEPS[cls.__name__] = cls

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """What one series becomes. Both are (length, channels), though not always the same."""
        raise NotImplementedError

    def changes(self, data: "Dataset") -> dict[str, Any]:
        """The fields of the set that the step changes. Override it to change more than values."""
        series = [self(x) for x in data.series]
        keeps_channels = series[0].shape[1:] == data.series[0].shape[1:]
        return {"series": series, "channel_names": data.channel_names if keeps_channels else None}

    def as_code(self) -> str:
        """The method call that takes this step on a set."""
        module = "gak.views." if type(self).__module__ == "gak.views" else ""
        return f"apply({module}{self!r})"
