"""Frames with a whole series in each cell, as sktime's nested ones and Parquet's lists have."""

import numpy as np
import pandas as pd

from gak.datasets import limits
from gak.datasets.errors import DataError
from gak.datasets.readers.cells import cell_text
from gak.datasets.readers.names import NAMES, TAKE_NAMES, bare_name
from gak.datasets.saving import INDEX_COLUMN


def nested_columns(frame: pd.DataFrame) -> list[int]:
    cells = frame.iloc[0].tolist() if len(frame) else []
    return [at for at, cell in enumerate(cells) if isinstance(cell, pd.Series | np.ndarray | list)]


def unnested(frame: pd.DataFrame, nested: list[int]) -> pd.DataFrame:
    """The long table. It has a saved set's names, so that no values are taken for a clock."""
    lengths = [_length(frame, row, nested) for row in range(len(frame))]
    limits.check_counts(series=len(frame), values=sum(lengths) * len(nested))
    rows = np.repeat(np.arange(len(frame)), lengths)
    names = [cell_text(name) for name in frame.columns]

    def named(role: set[str], columns: list[int]) -> list[int]:
        return [at for at in columns if bare_name(names[at]) in role][:1]

    def points(column: int) -> np.ndarray:
        return np.concatenate([np.asarray(cell) for cell in frame.iloc[:, column]])

    others = [at for at in range(len(names)) if at not in nested]
    ids = named(NAMES["id"] | TAKE_NAMES, others)
    times = named(NAMES["time"] - {"t", "step", "ds"}, nested)
    long = {
        INDEX_COLUMN: rows,
        "id": (frame.iloc[:, ids[0]] if ids else frame.index).to_numpy()[rows],
        "time": points(times[0]) if times else _own_times(frame.iloc[:, nested[0]]),
    }
    for number, at in enumerate([at for at in nested if at not in times], 1):
        long[f"channel_{number}:{names[at]}"] = points(at)
    for at in [at for at in others if at not in ids and names[at] not in long]:
        long[names[at]] = frame.iloc[:, at].to_numpy()[rows]
    return pd.DataFrame(long)


def _length(frame: pd.DataFrame, row: int, nested: list[int]) -> int:
    cells = [np.asarray(frame.iat[row, at]) for at in nested]
    shapes = {cell.shape for cell in cells}
    if len(shapes) > 1 or cells[0].ndim != 1 or not len(cells[0]):
        raise DataError(
            f"The cells of row {row} must be series of one length, "
            f"but have the shapes {', '.join(map(str, sorted(shapes)))}."
        )
    return len(cells[0])


def _own_times(cells: pd.Series) -> pd.Index:
    """Each Series has its times as its index. Other cells are counted."""
    first, *others = [pd.Series(cell).index for cell in cells]
    return first.append(others)
