"""A set's segments: the points between two long gaps or changes of label. And cuts along them."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gak.datasets.describing import series_names
from gak.datasets.timing.spacing import long_gaps, spacings

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset


class Cuts(NamedTuple):
    """Parts of a set's series, in order. Each field is of shape (parts,)."""

    owners: np.ndarray  # the position of its series
    starts: np.ndarray
    stops: np.ndarray

    def select(self, which: np.ndarray) -> "Cuts":
        return Cuts(self.owners[which], self.starts[which], self.stops[which])


def segments_of(data: "Dataset") -> Cuts:
    """All segments, but for those whose points have no label where others have one."""
    lengths = np.array([len(x) for x in data.series])
    offsets = lengths.cumsum() - lengths
    begins = np.zeros(lengths.sum(), bool)
    if data.times is not None:
        timed = zip(data.times, spacings(data.times, data.clock), strict=True)
        begins |= np.concatenate([np.r_[False, long_gaps(*each, data.clock)] for each in timed])
    labels = None if data.point_labels is None else np.concatenate(data.point_labels)
    if labels is not None:
        begins[1:] |= labels[1:] != labels[:-1]
    begins[offsets] = True

    firsts = np.flatnonzero(begins)
    owners = np.searchsorted(offsets, firsts, side="right") - 1
    stops = np.r_[firsts[1:], len(begins)]
    segments = Cuts(owners, firsts - offsets[owners], stops - offsets[owners])
    return segments if labels is None else segments.select(labels[firsts] != "")


def split_into_segments(data: "Dataset") -> "Dataset":
    """A series for each segment. Like the reader's own cuts, this is no step of the recipe."""
    segments = segments_of(data)
    if len(segments.owners) == len(data.series) and data.point_labels is None:
        return data
    return replace(replace(data, **cut(data, segments)), recordings=None, starts=None)


def cut(data: "Dataset", cuts: Cuts) -> dict[str, Any]:
    """The fields of the set whose series are these parts. None may cross a change of label."""
    owners = cuts.owners.tolist()
    slices = list(map(slice, cuts.starts.tolist(), cuts.stops.tolist()))
    names = series_names(data).astype(str)[cuts.owners]
    fields: dict[str, Any] = {name: each[cuts.owners] for name, each in data.entries().items()}
    fields |= data.points_at(owners, slices)
    if data.point_labels is not None:
        fields["labels"] = [labels[0] for labels in fields["point_labels"]]
        fields["point_labels"] = None
    if len(set(fields.get("groups", ()))) < 2:  # of a single group, nothing could be held out
        fields["groups"] = _own_groups(data, cuts)
    n_train = int(np.sum(cuts.owners < (data.n_train or 0)))
    return fields | {
        "series": [
            data.series[owner][within] for owner, within in zip(owners, slices, strict=True)
        ],
        "ids": [f"{name} from {start}" for name, start in zip(names, cuts.starts, strict=True)],
        "recordings": fields.get("recordings", names),
        "starts": fields.get("starts", 0) + cuts.starts,
        "n_train": n_train if 0 < n_train < len(owners) else None,
    }


def recordings_of(data: "Dataset") -> list[str] | None:
    """For each series, the id of the recording that it was cut from. None if none was cut."""
    names = (
        (series_names(data) if data.recordings is None else data.recordings).astype(str).tolist()
    )
    whole = [re.sub(r"(^| )run \d+$", "", name) for name in names]
    return None if data.recordings is None and whole == names else whole


def _own_groups(data: "Dataset", cuts: Cuts) -> np.ndarray:
    """Each recording is a group. Of a lone one, each segment is."""
    names = series_names(data).astype(str)
    if len(names) > 1:
        are_distinct = all(names) and len(set(names)) == len(names)
        return (names if are_distinct else np.arange(len(names)).astype(str))[cuts.owners]
    starts = segments_of(data).starts
    if len(starts) == 1:
        return np.full(len(cuts.owners), names[0] or "0")
    return np.char.add("run ", np.searchsorted(starts, cuts.starts, side="right").astype(str))
