"""A set of time series, and what can be done to one."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gak.datasets import limits, writing
from gak.datasets.errors import DataError
from gak.series import check_whole


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Time series of any lengths, each a float64 array (length, channels), with a label each or none.

    The first `n_train` series are the source's training split; it is None where there is no split.
    `ids` are the series' names in a table's id column, or None.
    """

    series: list[np.ndarray]
    labels: np.ndarray | None = None
    name: str = "data"
    n_train: int | None = None
    ids: np.ndarray | None = None
    _channel_names: tuple[str, ...] = ()  # from a long table's header

    def __post_init__(self) -> None:
        arrays = (np.asarray(x, dtype=np.float64) for x in self.series)
        series = [x[:, None] if x.ndim == 1 else x for x in arrays]
        labels = None if self.labels is None else np.asarray(self.labels, dtype=str)
        if not series:
            raise DataError("There are no series.")
        for i, x in enumerate(series):
            if x.ndim != 2 or not x.size or x.shape[1] != series[0].shape[1]:
                raise DataError(
                    f"Series {i} has shape {x.shape}. Each must be (length, channels), "
                    "not empty, and with as many channels as the first."
                )
        if labels is not None and labels.shape != (len(series),):
            raise DataError(f"There are {len(series)} series, but the labels have shape {labels.shape}.")
        if self.n_train is not None and self.n_train not in range(1, len(series)):
            raise DataError(f"n_train is {self.n_train}, which does not split {len(series)} series in two.")
        object.__setattr__(self, "series", series)
        object.__setattr__(self, "labels", labels)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {'; '.join(f'{fact} {value}' for fact, value in describe(self).items())}>"

    def save(self, path: str | Path) -> None:
        """Write the series and labels as a long .csv, or as a ragged .npz with the name, split and ids too."""
        writing.write_whole(path, to_bytes(self, Path(path).suffix))

    def z_normalise(self) -> "Dataset":
        """Give each channel of each series mean 0 and variance 1. A constant channel becomes 0."""
        return replace(self, series=[_z_normalise(x) for x in self.series])

    def resample(self, length: int) -> "Dataset":
        """Bring every series to `length` evenly spaced points by linear interpolation."""
        check_whole("length", length, 1)
        limits.check_counts(values=int(length) * len(self.series) * self.series[0].shape[1])
        return replace(self, series=[_resample(x, length) for x in self.series])

    def sample(self, n: int, *, seed: int = 0) -> "Dataset":
        """Keep `n` series in their order, with the classes and the split in proportion."""
        return _subset(self, sample_indices(self, n, seed))

    def deduplicate(self) -> "Dataset":
        """Drop each series that repeats an earlier one exactly."""
        return _subset(self, _first_copies(self))


def _subset(dataset: Dataset, kept: np.ndarray) -> Dataset:
    if len(kept) == len(dataset.series):
        return dataset
    n_train = int(np.sum(kept < (dataset.n_train or 0)))
    labels, ids = (None if texts is None else texts[kept] for texts in (dataset.labels, dataset.ids))
    series = [dataset.series[i] for i in kept]
    return replace(dataset, series=series, labels=labels, ids=ids, n_train=n_train if 0 < n_train < len(kept) else None)


def _first_copies(dataset: Dataset) -> np.ndarray:
    first: dict[bytes, int] = {}
    for index, x in enumerate(dataset.series):
        first.setdefault(hashlib.sha256((x + 0.0).tobytes()).digest(), index)  # −0 + 0 is 0
    return np.array(list(first.values()))


def describe(dataset: Dataset) -> dict[str, str]:
    """A set's sizes, in words."""
    count, lengths = len(dataset.series), sorted({len(x) for x in dataset.series})
    names = dataset._channel_names
    return {
        "series": f"{count}",
        "length": f"{lengths[0]}" if len(lengths) == 1 else f"{lengths[0]} to {lengths[-1]}",
        "channels": f"{dataset.series[0].shape[1]}" + (f" ({', '.join(names)})" if 0 < len(names) <= 12 else ""),
        "classes": "none" if dataset.labels is None else f"{len(set(dataset.labels))}",
        "split": f"{dataset.n_train} train, {count - dataset.n_train} test" if dataset.n_train else "none",
    }


def _z_normalise(x: np.ndarray) -> np.ndarray:
    x = x - x[0]  # so that a constant channel is exactly 0
    reach = np.abs(x).max(axis=0)
    x = x / np.where(reach > 0, reach, 1)  # so that no square overflows
    return (x - x.mean(axis=0)) / np.where(reach > 0, x.std(axis=0), 1)


def _resample(x: np.ndarray, length: int) -> np.ndarray:
    times = np.linspace(0, len(x) - 1, length)
    before = times.astype(int)
    after = np.minimum(before + 1, len(x) - 1)
    return x[before] + (times - before)[:, None] * (x[after] - x[before])


def sample_indices(dataset: Dataset, n: int, seed: int = 0) -> np.ndarray:
    """The positions that `dataset.sample(n, seed=seed)` keeps, in rising order."""
    check_whole("n", n, 1)
    size = len(dataset.series)
    labels = [""] * size if dataset.labels is None else dataset.labels.tolist()
    order = np.random.default_rng(seed).permutation(size)
    strata: dict[tuple[str, bool], list[int]] = {}
    for i in order.tolist():
        strata.setdefault((labels[i], i >= (dataset.n_train or size)), []).append(i)
    # Each stratum spreads its members evenly over a queue, so that any head of the queue is in proportion.
    turn = np.empty(size)
    for (label, is_test), members in strata.items():
        turn[members] = (np.arange(len(members)) + 0.5) / len(members)
        # But first comes one series of every class, and then one from its other side of the split.
        turn[members[0]] = -1 if is_test and (label, False) in strata else -2
    return np.sort(order[np.argsort(turn[order], kind="stable")[:n]])


def digest(dataset: Dataset) -> str:
    """A fingerprint of the values, shapes, labels and split. Names and ids are no part of it."""
    labels = None if dataset.labels is None else dataset.labels.tolist()
    outline = [x.shape for x in dataset.series], labels, int(dataset.n_train or 0)
    fingerprint = hashlib.sha256(repr(outline).encode())
    for x in dataset.series:
        fingerprint.update(x.tobytes())
    return fingerprint.hexdigest()


def duplicate_count(dataset: Dataset) -> int:
    """How many series repeat an earlier one exactly."""
    return len(dataset.series) - len(_first_copies(dataset))


def to_bytes(dataset: Dataset, suffix: str) -> bytes:
    """The content of the ".npz" or ".csv" file that `dataset.save` writes."""
    if suffix.lower() == ".npz":
        known = {key: getattr(dataset, key) for key in ("labels", "name", "n_train", "ids")}
        return writing.npz_bytes(dataset.series, **known)
    if suffix.lower() == ".csv":
        return writing.csv_bytes(writing.long_frame(dataset.series, dataset.labels))
    raise ValueError(f"A set is saved as .npz or .csv, not as {suffix or 'a file without a suffix'}.")
