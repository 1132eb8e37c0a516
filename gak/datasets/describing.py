"""Facts about a set: its sizes, its series' names, its copies and its fingerprint."""

import hashlib
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from gak.channels import Names
from gak.datasets.errors import quote
from gak.datasets.timing.grid import Grid
from gak.datasets.timing.units import rate_in_words

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset

_MOST_NAMES_SHOWN = 12


def describe(data: "Dataset") -> dict[str, str]:
    """A set's sizes, in words."""
    count = len(data.series)
    shortest = min(map(len, data.series))
    longest = max(map(len, data.series))
    channels = f"{data.series[0].shape[1]}"
    if data.channel_names and len(data.channel_names) <= _MOST_NAMES_SHOWN:
        channels += f" ({', '.join(data.channel_names)})"
    facts = {
        "series": f"{count}",
        "length": f"{shortest}" if shortest == longest else f"{shortest} to {longest}",
        "channels": channels,
        "classes": _classes_in_words(data),
        "split": f"{data.n_train} train, {count - data.n_train} test" if data.n_train else "none",
    }
    if data.rate and not Grid(data.rate, data.clock).only_counts:
        facts["rate"] = rate_in_words(data.rate, data.clock)
    if data.targets is not None:
        facts["targets"] = f"{data.targets.min():.4g} to {data.targets.max():.4g}"
    if data.groups is not None:
        facts["groups"] = f"{len(set(data.groups))}"
    return facts


def classes_in(data: "Dataset") -> Names:
    """The labels of its series, or else of their points, in order."""
    if data.labels is not None:
        return tuple(sorted(set(data.labels.tolist())))
    found = {label for each in data.point_labels or () for label in np.unique(each).tolist()}
    return tuple(sorted(found - {""}))


def _classes_in_words(data: "Dataset") -> str:
    if data.labels is not None:
        return f"{len(classes_in(data))}"
    if data.point_labels is None:
        return "none"
    return f"{len(classes_in(data))}, which change within a recording"


def series_names(data: "Dataset") -> np.ndarray:
    """Each series goes by its id in the file, or else by its position from 0."""
    return np.arange(len(data.series)) if data.ids is None else data.ids


def series_in_words(data: "Dataset", position: int) -> str:
    return f"Series {position if data.ids is None else quote(str(data.ids[position]))}"


def channel_in_words(names: Names | None, position: int) -> str:
    return f"channel {quote(names[position]) if names else position + 1}"


def originals(series: list[np.ndarray]) -> np.ndarray:
    """For each series, the position of the first that equals it exactly."""
    first: dict[bytes, int] = {}
    digests = (hashlib.sha256((x + 0.0).tobytes()).digest() for x in series)  # −0 + 0 is 0
    return np.array([first.setdefault(each, position) for position, each in enumerate(digests)])


def duplicate_count(data: "Dataset") -> int:
    """How many series repeat an earlier one exactly."""
    return len(data.series) - len(np.unique(originals(data.series)))


def digest(data: "Dataset") -> str:
    """A fingerprint of the values and of all that is known of them."""
    known = (
        [x.shape for x in data.series],
        {field: values.tolist() for field, values in data.entries().items()},
        (data.name, data.n_train, data.channel_names, vars(data.recipe)),
        (data.clock, list(data.points())),
    )
    fingerprint = hashlib.sha256(repr(known).encode())
    for array in chain(data.series, *data.points().values()):
        fingerprint.update(array.tobytes())
    return fingerprint.hexdigest()
