"""A set of time series, and what can be done to one."""

import hashlib
import unicodedata
import warnings
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gak.datasets import limits, writing
from gak.datasets.errors import DataError
from gak.datasets.reading import Reading
from gak.series import as_collection, check_whole
from gak.views import Centred, Resampled, ZNormalised

PER_SERIES = ("labels", "ids", "targets", "groups")
Preparation = Resampled | Centred | ZNormalised  # in the order in which a model repeats them


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Time series of any lengths, and what is known of them. All but `series` and `name` may be None.

    series: a list of series or an array, as kernels take. Each is kept as a float64 array (length, channels).
    labels, ids, groups: a text for each series: its class, its name, and what it shares with others, such as a subject.
    n_train: how many series, from the first, are the source's training split.
    targets: a number for each series.
    channel_names: a text for each channel.
    preparation: the views that `resample` and `z_normalise` have applied. AutoClassifier repeats them on new series.
    """

    series: list[np.ndarray]
    labels: np.ndarray | None = None
    name: str = "data"
    n_train: int | None = None
    ids: np.ndarray | None = None
    _: KW_ONLY
    targets: np.ndarray | None = None
    groups: np.ndarray | None = None
    channel_names: tuple[str, ...] | None = None
    preparation: tuple[Preparation, ...] = ()
    reading: Reading | None = None

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {"series": (series := as_collection(self.series, "the set"))}
        for field in PER_SERIES:
            if (values := getattr(self, field)) is not None:
                checked[field] = (_as_targets if field == "targets" else as_texts)(
                    field, values, len(series)
                )
        if self.channel_names is not None:
            checked["channel_names"] = tuple(
                as_texts("channel_names", self.channel_names, series[0].shape[1]).tolist()
            )
        if self.n_train is not None:
            if self.n_train not in range(1, len(series)):
                raise DataError(
                    f"n_train is {self.n_train!r}, which does not split {len(series)} series in two."
                )
            checked["n_train"] = int(self.n_train)
        vars(self).update(checked)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(
            {"channel_names": state.pop("_channel_names", None) or None} | state
        )  # as in release 1.0

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {'; '.join(f'{fact} {value}' for fact, value in describe(self).items())}>"

    def save(self, path: str | Path) -> None:
        """Write the set as a ragged .npz, or as a long .csv, which keeps all but the set's name and split."""
        writing.write_whole(path, to_bytes(self, Path(path).suffix))

    def z_normalise(self) -> "Dataset":
        """Give each channel of each series mean 0 and variance 1. A constant channel becomes 0."""
        return self._prepared(ZNormalised())

    def resample(self, length: int) -> "Dataset":
        """Bring every series to `length` evenly spaced points by linear interpolation."""
        view = Resampled(length)
        limits.check_counts(values=int(length) * len(self.series) * self.series[0].shape[1])
        return self._prepared(view)

    def _prepared(self, view: Preparation) -> "Dataset":
        return replace(
            self, series=list(map(view, self.series)), preparation=(*self.preparation, view)
        )

    def windows(self, length: int, *, step: int | None = None) -> "Dataset":
        """Cut each series into windows of `length` points that start `step` apart, by default without overlap.

        They keep their series' label and target, and its group if the set has several, or else they form one.
        A shorter rest is left out.
        """
        data, loss = windows_of(self, length, step)
        if loss:
            warnings.warn(loss, stacklevel=2)
        return data

    def sample(self, n: int, *, seed: int = 0) -> "Dataset":
        """Keep `n` series in their order, with the classes and the split in proportion."""
        return self.select(sample_indices(self, n, seed))

    def deduplicate(self) -> "Dataset":
        """Drop each series that repeats an earlier one exactly."""
        return self.select(np.unique(originals(self.series)))

    def select(self, positions: Any) -> "Dataset":
        """Keep the series that a list of positions, a mask or a slice picks. The split stays if it still is one."""
        everything = np.arange(len(self.series))
        try:
            kept = np.atleast_1d(
                everything[list(positions) if isinstance(positions, tuple) else positions]
            )
        except IndexError as error:
            raise ValueError(
                f"These are not positions among {len(everything)} series ({error})."
            ) from None
        if np.array_equal(kept, everything):
            return self
        is_training = kept < (self.n_train or 0)
        n_train = int(is_training.sum())
        known = {
            field: values[kept]
            for field in PER_SERIES
            if (values := getattr(self, field)) is not None
        }
        known["n_train"] = (
            n_train if 0 < n_train < len(kept) and is_training[:n_train].all() else None
        )
        return replace(self, series=[self.series[at] for at in kept], **known)


def windows_of(data: Dataset, length: int, step: int | None) -> tuple[Dataset, str]:
    """`data.windows`, and a sentence on the series that were too short, if any were."""
    check_whole("A window's length", length, 1)
    check_whole("step", step := length if step is None else step, 1)
    starts = [range(0, len(x) - length + 1, step) for x in data.series]
    if not (count := sum(counts := list(map(len, starts)))):
        raise DataError(
            f"No window of {length:,} points fits, as the longest stretch has {max(map(len, data.series)):,}."
        )
    limits.check_counts(series=count, values=count * int(length) * data.series[0].shape[1])
    owners, names = np.repeat(np.arange(len(counts)), counts), np.arange(len(counts)).astype(str)
    ids = names if data.ids is None else data.ids
    known = {
        field: values[owners]
        for field in PER_SERIES
        if (values := getattr(data, field)) is not None
    }
    if len(set(known.get("groups", ()))) < 2:  # of a single group, nothing could be held out
        known["groups"] = (ids if all(ids) and len(set(ids)) == len(ids) else names)[owners]
    known["ids"] = [
        f"{id} from {start}" for id, each in zip(ids, starts, strict=True) for start in each
    ]
    n_train = sum(counts[: data.n_train or 0])
    series = [
        x[start : start + length]
        for x, each in zip(data.series, starts, strict=True)
        for start in each
    ]
    cut = replace(
        data,
        series=series,
        n_train=n_train if 0 < n_train < count else None,
        preparation=(),
        **known,
    )
    lost = counts.count(0)
    return (
        cut,
        f"{lost:,} of the {len(counts):,} stretches are shorter than a window, and were left out."
        * bool(lost),
    )


def as_texts(name: str, values: Any, count: int) -> np.ndarray:
    texts = np.asarray(values, dtype=str)
    if texts.shape != (count,):
        raise DataError(
            f"The {name} have shape {texts.shape}, where {count} are needed. Give as many, or {name}=None."
        )
    missing = pd.isna(np.asarray(values, dtype=object)) | (texts == "")
    if name in ("labels", "groups") and missing.any():
        raise DataError(f"The {name} have no entry for series {missing.argmax()}.")
    if (
        name in ("labels", "groups") and not "".join(texts.tolist()).isascii()
    ):  # a Mac spells é as e and an accent
        texts = np.array([unicodedata.normalize("NFC", text) for text in texts.tolist()])
    return np.where(missing, "", texts)


def _as_targets(name: str, values: Any, count: int) -> np.ndarray:
    targets = np.array(np.asarray(values).tolist())  # numbers in an array of objects count too
    if (
        targets.shape != (count,)
        or targets.dtype.kind not in "biuf"
        or not np.isfinite(targets).all()
    ):
        raise DataError(f"The {name} must be {count} finite numbers, one for each series.")
    return targets.astype(float)


def with_channels(new: Dataset, count: int, names: tuple[str, ...] | None) -> Dataset:
    """The new set with its channels in a training set's order: by name where both have the same names."""
    if (found := new.series[0].shape[1]) != count:
        raise ValueError(
            f"The number of channels is {found} in the new series, but {count} in the training set."
        )
    known_names, new_names = (
        each or writing.numbered_channels(count) for each in (names, new.channel_names)
    )
    ours, theirs = ([name.casefold() for name in each] for each in (known_names, new_names))
    if len(set(ours)) < count:  # such as x and X, which only their case tells apart
        ours, theirs = list(known_names), list(new_names)
    if ours == theirs or len(set(ours) & set(theirs)) < count:
        if (
            names
            and new.channel_names
            and any(name in ours and name != ours[position] for position, name in enumerate(theirs))
        ):
            raise ValueError(
                f"The new series have the channels {', '.join(new_names)}, but the training set has "
                f"{', '.join(known_names)}. Give them the same names."
            )
        return new
    order = [theirs.index(name) for name in ours]
    return replace(new, series=[x[:, order] for x in new.series], channel_names=names)


def originals(series: list[np.ndarray]) -> np.ndarray:
    """For each series, the position of the first that equals it exactly."""
    first: dict[bytes, int] = {}
    digests = (hashlib.sha256((x + 0.0).tobytes()).digest() for x in series)  # −0 + 0 is 0
    return np.array([first.setdefault(each, index) for index, each in enumerate(digests)])


def describe(dataset: Dataset) -> dict[str, str]:
    """A set's sizes, in words."""
    count, lengths = len(dataset.series), sorted({len(x) for x in dataset.series})
    names = dataset.channel_names or ()
    facts = {
        "series": f"{count}",
        "length": f"{lengths[0]}" if len(lengths) == 1 else f"{lengths[0]} to {lengths[-1]}",
        "channels": f"{dataset.series[0].shape[1]}"
        + (f" ({', '.join(names)})" if 0 < len(names) <= 12 else ""),
        "classes": "none" if dataset.labels is None else f"{len(set(dataset.labels))}",
        "split": f"{dataset.n_train} train, {count - dataset.n_train} test"
        if dataset.n_train
        else "none",
    }
    if dataset.targets is not None:
        facts["targets"] = f"{dataset.targets.min():.4g} to {dataset.targets.max():.4g}"
    if dataset.groups is not None:
        facts["groups"] = f"{len(set(dataset.groups))}"
    return facts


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
    """A fingerprint of the values and of all that is known of them."""
    known = {
        field: np.asarray(value).tolist()
        for field, value in vars(dataset).items()
        if field != "series"
    }
    fingerprint = hashlib.sha256(
        repr(([x.shape for x in dataset.series], sorted(known.items()))).encode()
    )
    for x in dataset.series:
        fingerprint.update(x.tobytes())
    return fingerprint.hexdigest()


def duplicate_count(dataset: Dataset) -> int:
    """How many series repeat an earlier one exactly."""
    return len(dataset.series) - len(np.unique(originals(dataset.series)))


def to_bytes(dataset: Dataset, suffix: str) -> bytes:
    """The content of the ".npz" or ".csv" file that `dataset.save` writes."""
    for field in PER_SERIES:
        if np.char.str_len(np.asarray(getattr(dataset, field), str)).max() > (
            limit := limits.MAX_LABEL_CHARACTERS
        ):
            raise DataError(
                f"One of the {field} is over {limit} characters long, so the file would not open again."
            )
    if suffix.lower() == ".npz":
        return writing.npz_bytes(
            **{
                field: value
                for field, value in vars(dataset).items()
                if field not in ("preparation", "reading")
            }
        )
    if suffix.lower() == ".csv":
        for field in ("labels", "groups", "ids", "channel_names"):
            texts = set(() if (values := getattr(dataset, field)) is None else values)
            if any(
                "\0" in text or (text.isspace() and field in ("labels", "groups")) for text in texts
            ):
                raise DataError(
                    f"One of the {field} is blank or holds a NUL, so a .csv would not open again. Use .npz."
                )
        return writing.csv_bytes(writing.long_frame(**vars(dataset)))
    raise ValueError(
        f"A set is saved as .npz or .csv, not as {suffix or 'a file without a suffix'}."
    )
