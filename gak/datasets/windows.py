"""The step that cuts recordings into windows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gak.checks import check_whole
from gak.datasets import limits
from gak.datasets.describing import series_names
from gak.datasets.errors import DataError
from gak.step import Step

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset


@dataclass(frozen=True)
class Windows(Step):
    """Windows of `length` points that start `step` points apart. A shorter rest is left out."""

    length: int
    step: int

    def __post_init__(self) -> None:
        check_whole("A window's length", self.length, 1)
        check_whole("step", self.step, 1)
        vars(self).update(length=int(self.length), step=int(self.step))

    def as_code(self) -> str:
        if self.step == self.length:
            return f"windows({self.length})"
        return f"windows({self.length}, step={self.step})"

    def places(self, series: list[np.ndarray], keeps_short: bool = False) -> tuple[np.ndarray, ...]:
        """For each window, the position of its series, and its first point there."""
        last_starts = np.array([len(x) for x in series]) - self.length
        if keeps_short:
            last_starts = last_starts.clip(0)
        counts = (last_starts // self.step + 1).clip(0)
        self._check_count(int(counts.sum()), series)
        owners = np.repeat(np.arange(len(series)), counts)
        return owners, self.step * np.concatenate([np.arange(count) for count in counts])

    def changes(self, data: "Dataset", keeps_short: bool = False) -> dict[str, Any]:
        """With `keeps_short`, a series that is shorter than a window counts as one."""
        owners, starts = self.places(data.series, keeps_short)
        places = list(zip(owners.tolist(), starts.tolist(), strict=True))

        inherited = {field: values[owners] for field, values in data.entries().items()}
        names = series_names(data).astype(str)
        groups = inherited.get("groups", ())
        if len(set(groups)) < 2:  # of a single group, nothing could be held out
            groups = _distinct(names)[owners]
        n_train = int(np.sum(owners < (data.n_train or 0)))
        return inherited | {
            "series": [data.series[owner][start : start + self.length] for owner, start in places],
            "ids": [f"{names[owner]} from {start}" for owner, start in places],
            "groups": groups,
            "recordings": inherited.get("recordings", names[owners]),
            "starts": inherited.get("starts", 0) + starts,
            "n_train": n_train if 0 < n_train < len(places) else None,
        }

    def _check_count(self, count: int, series: list[np.ndarray]) -> None:
        if not count:
            longest = max(map(len, series))
            raise DataError(
                f"No window of {self.length:,} points fits, as the longest stretch has {longest:,}."
            )
        limits.check_counts(series=count, values=count * self.length * series[0].shape[1])

    def loss(self, data: "Dataset") -> str:
        """A sentence on the series that are too short for a window, if any are."""
        lost = sum(len(x) < self.length for x in data.series)
        if not lost:
            return ""
        return (
            f"{lost:,} of the {len(data.series):,} stretches are shorter than a window, "
            "and were left out."
        )

    def filled(self, x: np.ndarray) -> np.ndarray:
        """A series (length, channels) that is too short for a window, mirrored until it fills one.

        Stretching it would change its rhythm, which is much of what a model of windows learns.
        """
        missing = self.length - len(x)
        return np.pad(x, [(0, missing), (0, 0)], mode="symmetric") if missing > 0 else x


def _distinct(names: np.ndarray) -> np.ndarray:
    """The names if they tell the series apart, and else the series' positions."""
    if all(names) and len(set(names)) == len(names):
        return names
    return np.arange(len(names)).astype(str)
