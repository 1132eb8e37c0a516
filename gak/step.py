"""What a step of a recipe is."""

from collections.abc import Hashable
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from gak.series import as_collection

if TYPE_CHECKING:
    from gak.datasets import Dataset

STEPS: dict[str, type["Step"]] = {}  # by class name, which is how files name them


class Step:
    """Something done to a set, which the set remembers and its models repeat on new series.

    Write a frozen dataclass on this base, with `__call__`. Its fields are stored in files under
    their names, so they hold only numbers, texts, None, and tuples of those.
    """

    # Whether each channel comes out the same, whichever others are beside it.
    keeps_channels_apart: ClassVar[bool] = False
    # Whether it cuts off a series' beginning. It then leaves times that count from there.
    trims: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        known = STEPS.get(cls.__name__, cls)
        if known.__module__.startswith("gak.") and known.__module__ != cls.__module__:
            raise TypeError(f"GAK Lab has a step called {cls.__name__}. Give yours another name.")
        STEPS[cls.__name__] = cls

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """What one series becomes. Both are (length, channels), though not always the same."""
        raise NotImplementedError

    def changes(self, data: "Dataset") -> dict[str, Any]:
        """The fields of the set that the step changes. Override it to change more than values."""
        # It gets copies, so that it may change what it is given.
        series = as_collection([self(x.copy()) for x in data.series], f"the result of {self}")
        keeps_channels = series[0].shape[1] == data.series[0].shape[1]
        names = data.channel_names if keeps_channels else None
        return {"series": series, "channel_names": names, **self._points(data, series)}

    def positions(self, before: int, after: int) -> np.ndarray:
        """Where each of the `after` new points lies among the `before` old ones, for its time."""
        return np.linspace(0, before - 1, after)

    def _points(self, data: "Dataset", series: list[np.ndarray]) -> dict[str, Any]:
        """The times and the labels of the new series' points."""
        lengths = [(len(x), len(y)) for x, y in zip(data.series, series, strict=True)]
        if not data.points() or all(before == after for before, after in lengths):
            return {}
        positions = [self.positions(before, after) for before, after in lengths]
        points = data.points_at(
            range(len(series)), [each.round().astype(int) for each in positions]
        )
        if data.times is not None:
            points["times"] = [
                np.interp(each, np.arange(len(times)), times)
                for each, times in zip(positions, data.times, strict=True)
            ]
        return points

    def fields(self) -> dict[str, Any]:
        """The step's values as files store them."""
        return {name: _plain(value, f"{self}: {name}") for name, value in vars(self).items()}

    def as_code(self) -> str:
        """The method call that takes this step on a set."""
        module = "gak.views." if type(self).__module__ == "gak.views" else ""
        return f"apply({module}{self!r})"


def checked_step(step: object) -> Step:
    if not isinstance(step, Step):
        raise ValueError(f"A step is a value such as gak.views.Centred(), not {step!r}.")
    if not (is_dataclass(step) and isinstance(step, Hashable)):
        raise ValueError(f"Write @dataclass(frozen=True) above the class {type(step).__name__}.")
    step.fields()  # so that it fails now, and not after training
    return step


def _plain(value: Any, name: str) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple):
        return tuple(_plain(each, name) for each in value)
    if value is None or isinstance(value, int | float | str):
        return value
    raise ValueError(f"{name} must be a number, a text, None, or a tuple of those.")
