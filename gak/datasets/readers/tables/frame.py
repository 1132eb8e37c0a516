"""Tables in DataFrames and Parquet files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gak.context import report
from gak.datasets import limits
from gak.datasets.errors import DataError, damaged
from gak.datasets.readers.cells import Row, cell_text
from gak.datasets.readers.names import NAMES, bare_name
from gak.datasets.readers.options import NAMED_ROLES, TABLE_OPTIONS, Options
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.nested import nested_columns, unnested
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.table import BLOCK_CELLS, Skip, Table

_ROWS_AT_A_TIME = 1000


def open_parquet(source: Source) -> Table:
    return open_frame(parquet_frame(source), source.options)


def parquet_frame(source: Source) -> pd.DataFrame:
    from pyarrow import parquet

    with damaged("Parquet file"):
        about = parquet.read_metadata(source.stream)
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        chunks = [group.column(at) for group in groups for at in range(about.num_columns)]
        limits.check_counts(values=sum(chunk.num_values for chunk in chunks))
        unpacked = sum(group.total_byte_size for group in groups)
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the file")
        # As a dictionary, a text that repeats is held only once.
        return pd.read_parquet(source.stream, read_dictionary=about.schema.names)


def open_frame(frame: pd.DataFrame, options: Options) -> Table:
    options.allow("a DataFrame or a Parquet file", *TABLE_OPTIONS)
    if options.has_header is False:
        raise DataError(
            f"The layout {options.layout!r} does not apply to a DataFrame: "
            "its columns are its header."
        )
    limits.check_counts(values=frame.size)
    frame = _without_structs(_with_plain_types(_with_index_as_columns(frame)))
    nested = nested_columns(frame)
    table = FrameTable(unnested(frame, nested) if nested else frame)
    table.keeps_order = bool(nested)
    return table


def with_names_of(frame: pd.DataFrame, options: Options) -> Options:
    """As in pandas, 0 means the column named 0 where there is one."""

    def by_name(key: Any) -> Any:
        if isinstance(key, list):
            return list(map(by_name, key))
        return str(key) if type(key) is int and key in frame else key

    picking = (*NAMED_ROLES, "drop", "channels")
    return replace(options, **{name: by_name(getattr(options, name)) for name in picking})


class FrameTable(Table):
    """A DataFrame, whose rows count from 0 whatever its index."""

    first = 0

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame.reset_index(drop=True)
        self.height = len(frame)
        self.header = tuple(map(cell_text, frame.columns))
        self.numeric = frozenset(at for at, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf")

    def rows(self, skip: Skip) -> Iterator[Row]:
        for block in self._slices(_ROWS_AT_A_TIME, skip):
            yield from _as_rows(block)

    def rows_at(self, numbers: Sequence[int]) -> list[Row]:
        return _as_rows(self.frame.iloc[[number for number in numbers if number < self.height]])

    def blocks(self, plan: Plan) -> Iterator[pd.DataFrame]:
        n_rows = 20 * BLOCK_CELLS // len(plan.roles) + 1
        for block in self._slices(n_rows, Skip.planned(plan)):
            report(block.index[0] / self.height)
            yield block

    def _slices(self, n_rows: int, skip: Skip) -> Iterator[pd.DataFrame]:
        for start in range(0, self.height, n_rows):
            block = self.frame.iloc[start : start + n_rows]
            is_kept = skip.keeps(np.asarray(block.index))
            if is_kept.any():
                yield block if is_kept.all() else block[is_kept]


def _as_rows(frame: pd.DataFrame) -> list[Row]:
    return list(map(Row, frame.index, frame.to_numpy(object).tolist()))


def _with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """An index counts as a column if it has a name of its own, or holds times."""
    if frame.index.nlevels > 1 and not any(frame.index.names):  # as pd.concat gives recordings
        has_id = any(bare_name(str(name)) in NAMES["id"] for name in frame.columns)
        ids = [" ".join(map(str, key[:-1])) for key in frame.index]
        frame = frame.set_axis(frame.index.get_level_values(-1))
        frame = frame if has_id else frame.assign(id=ids)
    is_times = frame.index.dtype.kind in "mM" or isinstance(frame.index, pd.PeriodIndex)
    if is_times and frame.index.name is None:
        frame = frame.rename_axis("time")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        return frame.reset_index(allow_duplicates=True)
    return frame


def _without_structs(frame: pd.DataFrame) -> pd.DataFrame:
    """A column `acc` of cells such as {"x": 1, "y": 2} becomes `acc x` and `acc y`."""
    first = frame.iloc[0].items() if len(frame) else ()
    for name in [name for name, cell in first if isinstance(cell, dict)]:
        fields = pd.DataFrame([cell or {} for cell in frame[name]], frame.index)
        frame = pd.concat([frame.drop(columns=name), fields.add_prefix(f"{name} ")], axis=1)
    return frame


def _with_plain_types(frame: pd.DataFrame) -> pd.DataFrame:
    """Arrow's types become those of NumPy and pandas."""
    typed = [at for at, dtype in enumerate(frame.dtypes) if isinstance(dtype, pd.ArrowDtype)]
    if not typed:
        return frame
    import pyarrow

    frame = frame.copy(deep=False)
    for at in typed:
        frame.isetitem(at, pyarrow.array(frame.iloc[:, at]).to_pandas().array)
    return frame
