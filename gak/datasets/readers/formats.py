"""The reader for each suffix of a file's name."""

from collections.abc import Callable

from gak.datasets.readers.arff import read_arff
from gak.datasets.readers.arrays import read_npy, read_npz
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.frame import read_parquet
from gak.datasets.readers.tables.text import read_text
from gak.datasets.readers.tables.workbook import read_xlsx
from gak.datasets.readers.ts import read_ts

Reader = Callable[[Source], RawSet]

# In a .zip or a folder that has a set in several formats, the first of these wins.
READERS: dict[str, Reader] = {
    ".ts": read_ts,
    ".arff": read_arff,
    ".tsv": read_text,
    ".txt": read_text,
    ".csv": read_text,
    ".npz": read_npz,
    ".npy": read_npy,
    ".data": read_text,
    ".dat": read_text,
    ".parquet": read_parquet,
    ".xlsx": read_xlsx,
}
