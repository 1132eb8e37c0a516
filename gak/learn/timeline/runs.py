"""Runs of points that have one label."""

from typing import NamedTuple

import numpy as np

from gak.datasets import Dataset
from gak.learn.timeline.recording import Recording


class Runs(NamedTuple):
    """They cover a recording, and none crosses a long gap. Each field is (run,)."""

    starts: np.ndarray
    stops: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, point_labels: np.ndarray, gaps: np.ndarray) -> "Runs":
        changes = np.flatnonzero(point_labels[1:] != point_labels[:-1]) + 1
        starts = np.unique(np.r_[0, changes, gaps])
        return cls(starts, np.append(starts[1:], len(point_labels)), point_labels[starts])

    @classmethod
    def from_starts(cls, starts: np.ndarray, labels: np.ndarray, recording: Recording) -> "Runs":
        """From starts that never fall. Empty runs go, and each gap begins one."""
        places = np.unique(np.r_[0, starts, recording.gaps])
        places = places[places < len(recording)]
        found = labels[(starts.searchsorted(places, side="right") - 1).clip(0)]
        is_new = np.r_[True, found[1:] != found[:-1]] | np.isin(places, recording.gaps)
        return cls(places[is_new], np.append(places[is_new][1:], len(recording)), found[is_new])

    @classmethod
    def given(cls, recording: Recording) -> "Runs":
        """Those that its set gives it."""
        return cls.of(given_labels(recording), recording.gaps)

    @property
    def lengths(self) -> np.ndarray:
        return self.stops - self.starts

    def labelled(self) -> "Runs":
        has_label = self.labels != ""
        return Runs(self.starts[has_label], self.stops[has_label], self.labels[has_label])


def has_labels(data: Dataset) -> bool:
    return data.point_labels is not None or data.labels is not None


def given_labels(recording: Recording) -> np.ndarray:
    """For each point, its own label, or else the whole recording's. "" is none."""
    data = recording.data
    if data.point_labels is not None:
        return data.point_labels[recording.at]
    label = "" if data.labels is None else data.labels[recording.at]
    return np.broadcast_to(label, len(recording))
