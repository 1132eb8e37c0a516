"""A figure's numbers as a table with named rows and columns, for its download."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gak.datasets.saving import time_column
from gak.ui.loaded import LoadedSet

Side = tuple[str, Iterable[Any]]  # what changes along a side of a matrix, and its values


def grid(values: Any, down: Side, across: Side) -> pd.DataFrame:
    """A matrix, (down, across)."""
    row_name, rows = down
    column_name, columns = across
    table = pd.DataFrame(np.asarray(values), columns=[f"{column_name} {each}" for each in columns])
    table.insert(0, row_name, list(rows))
    return table


def numbered(title: str, values: Any, columns: list[str] | None = None) -> pd.DataFrame:
    """With a first column, of this title, that counts from 1."""
    table = pd.DataFrame(values, columns=columns).copy()
    table.insert(0, title, np.arange(1, len(table) + 1), allow_duplicates=True)
    return table


def by_rank(spectra: pd.DataFrame) -> pd.DataFrame:
    return numbered("rank", spectra)


def gram(sample: LoadedSet, order: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    """A sample's Gram matrix, (series, series), with its rows and columns in this order."""
    columns = [f"id {name}" for name in sample.names[order]]
    cells = pd.DataFrame(values[np.ix_(order, order)], columns=columns)
    return pd.concat([_listed(sample, order), cells], axis=1)


def points(sample: LoadedSet, channels: list[int], values: np.ndarray) -> pd.DataFrame:
    """These channels of a sample's series, which lie end to end in `values`, (point, channel)."""
    owners = _listed(sample, np.repeat(np.arange(sample.count), sample.lengths))
    owners["point"] = np.concatenate([np.arange(1, length + 1) for length in sample.lengths])
    if sample.time_axis.unit:
        owners["time"] = time_column(sample.data)
    cells = pd.DataFrame(values, columns=[sample.channel_names[at] for at in channels])
    return pd.concat([owners, cells], axis=1)


def _listed(sample: LoadedSet, positions: np.ndarray) -> pd.DataFrame:
    return sample.listing().iloc[positions].reset_index(drop=True)
