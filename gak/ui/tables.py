"""A figure's numbers as a table with named rows and columns, for its download."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gak.ui.loaded import LoadedSet


def grid(
    values: Any, down: tuple[str, Iterable[Any]], across: tuple[str, Iterable[Any]]
) -> pd.DataFrame:
    """A matrix. Each side is a name and its values."""
    table = pd.DataFrame(np.asarray(values), columns=[f"{across[0]} {each}" for each in across[1]])
    table.insert(0, down[0], list(down[1]))
    return table


def numbered(title: str, values: Any, columns: list[str] | None = None) -> pd.DataFrame:
    """With a first column that counts from 1."""
    table = pd.DataFrame(values, columns=columns).copy()
    table.insert(0, title, np.arange(1, len(table) + 1), allow_duplicates=True)
    return table


def by_rank(spectra: pd.DataFrame) -> pd.DataFrame:
    return numbered("rank", spectra)


def gram(sample: LoadedSet, order: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    cells = pd.DataFrame(
        values[np.ix_(order, order)], columns=[f"id {name}" for name in sample.names[order]]
    )
    return pd.concat([sample.listing().iloc[order].reset_index(drop=True), cells], axis=1)


def points(sample: LoadedSet, channels: list[int], values: np.ndarray) -> pd.DataFrame:
    """Of the series end to end."""
    owners = (
        sample.listing()
        .iloc[np.repeat(np.arange(sample.count), sample.lengths)]
        .reset_index(drop=True)
    )
    owners["point"] = np.concatenate([np.arange(1, length + 1) for length in sample.lengths])
    return pd.concat(
        [owners, pd.DataFrame(values, columns=[sample.channel_names[k] for k in channels])], axis=1
    )
