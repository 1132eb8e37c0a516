"""A set as the bytes of an .npz or a .csv file. docs/formats.md describes both."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gak.channels import numbered_channels
from gak.datasets import limits
from gak.datasets.errors import DataError
from gak.datasets.recipe import Recipe
from gak.datasets.timing.units import DATES
from gak.datasets.writing import csv_bytes

if TYPE_CHECKING:
    from gak.datasets.dataset import Dataset

# The arrays that each version of the .npz format added.
NPZ_VERSIONS = {
    1: {"format_version", "values", "lengths", "labels", "ids", "name", "n_train"},
    2: {"targets", "groups", "channel_names"},
    3: {"recipe", "recordings", "starts", "times", "clock", "utc_offsets", "point_labels"},
}
MODEL_KEY = "gak_model"  # the array that marks an .npz file as a model, and not a set

# The long table's own columns. A file of the user's is unlikely to have these names.
INDEX_COLUMN = "series_index"
TARGET_COLUMN = "series_target"
GROUP_COLUMN = "series_group"
CLOCK_COLUMN = "series_clock"
RECIPE_COLUMN = "series_recipe"
SAVED_ROLES = {
    INDEX_COLUMN: "order",
    TARGET_COLUMN: "target",
    GROUP_COLUMN: "group",
    CLOCK_COLUMN: "clock",
    RECIPE_COLUMN: "recipe",
}


def is_model_file(path: str) -> bool:
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            return f"{MODEL_KEY}.npy" in archive.namelist()
    except (OSError, ValueError, zipfile.BadZipFile):  # reading it as a set will say why
        return False


def to_bytes(data: "Dataset", suffix: str) -> bytes:
    """The content of the ".npz" or ".csv" file that `data.save` writes."""
    _check_lengths(data)
    if suffix.lower() == ".npz":
        is_plain = data.recipe == Recipe() and data.times is None
        known: dict[str, Any] = {
            **data.entries(),
            "name": data.name,
            "n_train": data.n_train,
            "channel_names": data.channel_names,
            "recipe": None if is_plain else data.recipe.to_json(),
            "clock": data.times and data.clock,
            **{field: np.concatenate(arrays) for field, arrays in data.points().items()},
        }
        return npz_bytes(data.series, **known)
    if suffix.lower() == ".csv":
        _check_for_csv(data)
        return csv_bytes(long_frame(data).assign(**_history(data)))
    raise ValueError(
        f"A set is saved as .npz or .csv, not as {suffix or 'a file without a suffix'}."
    )


def _history(data: "Dataset") -> dict[str, Any]:
    """The columns that say what the times are and, on the first row, how the set was made."""
    columns: dict[str, Any] = {} if data.times is None else {CLOCK_COLUMN: data.clock}
    if data.times or data.preparation:
        recipe = replace(data.recipe, reading=None).to_json()
        columns[RECIPE_COLUMN] = [recipe] + [""] * (sum(map(len, data.series)) - 1)
    return columns


def _check_lengths(data: "Dataset") -> None:
    limit = limits.MAX_LABEL_CHARACTERS
    for field, values in data.entries().items():
        if np.char.str_len(values.astype(str)).max() > limit:
            raise DataError(
                f"One of the {field} is over {limit} characters long, "
                "so the file would not open again."
            )


def _check_for_csv(data: "Dataset") -> None:
    for field in ("labels", "groups", "ids", "channel_names"):
        values = getattr(data, field)
        texts = set() if values is None else set(values)
        has_nul = any("\0" in text for text in texts)
        has_blank = field in ("labels", "groups") and any(text.isspace() for text in texts)
        if has_nul or has_blank:
            raise DataError(
                f"One of the {field} is blank or holds a NUL, so a .csv would not open again. "
                "Use .npz."
            )


def npz_bytes(series: list[np.ndarray], *, compress: bool = True, **known: Any) -> bytes:
    """The ragged layout with the arrays that are not None, in the oldest version that has them."""
    arrays = {name: value for name, value in known.items() if value is not None}
    arrays["values"] = np.concatenate(series)
    arrays["lengths"] = [len(x) for x in series]
    version = max(number for number, added in NPZ_VERSIONS.items() if added & arrays.keys())
    buffer = io.BytesIO()
    save = np.savez_compressed if compress else np.savez
    save(buffer, format_version=version, **arrays)
    return buffer.getvalue()


def long_frame(data: "Dataset") -> pd.DataFrame:
    """A row for each point. A channel is headed channel_2:name, so that "time" can name one."""
    lengths = [len(x) for x in data.series]
    owners = np.repeat(np.arange(len(lengths)), lengths)

    if data.ids is None:
        keys = {"id": owners}
    else:  # ids may repeat, and do not give the order
        keys = {INDEX_COLUMN: owners, "id": data.ids.astype(object)[owners]}
    keys["time"] = time_column(data)

    numbered = numbered_channels(data.series[0].shape[1])
    titles = [
        number if name == number else f"{number}:{name}"
        for number, name in zip(numbered, data.channel_names or numbered, strict=True)
    ]
    values = pd.DataFrame(np.concatenate(data.series), columns=titles)
    frame = pd.concat([pd.DataFrame(keys), values], axis=1)

    facts = {"label": data.labels, TARGET_COLUMN: data.targets, GROUP_COLUMN: data.groups}
    for column, entries in facts.items():
        if entries is not None:
            frame[column] = entries.astype(object)[owners]
    if data.point_labels is not None:
        frame["label"] = np.concatenate(data.point_labels).astype(object)
    return frame


def time_column(data: "Dataset") -> np.ndarray:
    """Dates as texts, other times as they are, and else each point's position."""
    if data.times is None:
        return np.concatenate([np.arange(len(x)) for x in data.series])
    times = np.concatenate(data.times)
    if data.clock != DATES:
        are_whole = not (times % 1).any() and np.abs(times).max() < 2**53
        return times.astype(int) if are_whole else times
    if data.utc_offsets is None:
        return _as_dates(times, 0).astype(object)
    offsets = np.concatenate(data.utc_offsets).astype(int)
    distinct, codes = np.unique(offsets // 60, return_inverse=True)
    zones = np.array(
        [f"{'+-'[each < 0]}{abs(each) // 60:02}:{abs(each) % 60:02}" for each in distinct.tolist()]
    )
    return np.char.add(_as_dates(times, offsets // 60 * 60), zones[codes]).astype(object)


def _as_dates(times: np.ndarray, offsets: np.ndarray | int) -> np.ndarray:
    """Such as 2024-01-31T14:05:00.250, with the fewest digits that give the times back."""
    seconds, fractions = np.divmod(times, 1)
    for unit, per_second in (("s", 1), ("ms", 10**3), ("us", 10**6), ("ns", 10**9)):
        ticks = (fractions * per_second).round().astype(int)
        if np.array_equal(seconds + ticks / per_second, times) or unit == "ns":
            break
    local = (seconds.astype(int) + offsets) * per_second + ticks
    return np.datetime_as_string(local.astype(f"datetime64[{unit}]"))
