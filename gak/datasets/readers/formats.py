"""The reader for each suffix of a file's name."""

import gzip
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from gak.datasets import limits
from gak.datasets.errors import damaged
from gak.datasets.readers.arff import read_arff
from gak.datasets.readers.arrays import read_npy, read_npz
from gak.datasets.readers.matlab import read_mat
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.sound import read_sound_file
from gak.datasets.readers.source import Source
from gak.datasets.readers.tables.frame import open_parquet
from gak.datasets.readers.tables.reader import read_table
from gak.datasets.readers.tables.table import Table
from gak.datasets.readers.tables.text import open_text, read_tagged
from gak.datasets.readers.tables.workbook import open_sheet
from gak.datasets.readers.ts import read_ts
from gak.sound import SUFFIXES as SOUNDS

_TEXT = (".tsv", ".txt", ".csv", ".data", ".dat")
_TABLES: dict[str, Callable[[Source], Table | None]] = {
    **dict.fromkeys(_TEXT, open_text),
    ".parquet": open_parquet,
    ".xlsx": open_sheet,
}
_OTHERS: dict[str, Callable[[Source], RawSet]] = {
    ".ts": read_ts,
    ".arff": read_arff,
    **dict.fromkeys(_TEXT, read_tagged),
    ".npz": read_npz,
    ".npy": read_npy,
    ".mat": read_mat,
    **dict.fromkeys(SOUNDS, read_sound_file),
}
# In a .zip or a folder that has a set in several formats, the first of these wins.
FORMATS = tuple(_OTHERS | _TABLES)


def format_of(name: str) -> str:
    """The suffix in lower case, or the one before .gz."""
    return PurePath(without_gz(name)).suffix.lower()


def without_gz(name: str) -> str:
    return name[:-3] if name.lower().endswith(".gz") else name


def read_file(source: Source) -> RawSet:
    """Read a file in one of the FORMATS."""
    source = unpacked(source)
    table = open_table(source)
    return read_table(table, source.options) if table else read_other(source)


def open_table(source: Source) -> Table | None:
    """None for a file that is no table."""
    opener = _TABLES.get(format_of(source.name))
    return opener(source) if opener else None


def read_other(source: Source) -> RawSet:
    return _OTHERS[format_of(source.name)](source)


def unpacked(source: Source) -> Source:
    """What a .gz file holds. It is run through once, as it need not state its size truly."""
    if without_gz(source.name) == source.name:
        return source
    stream = gzip.GzipFile(fileobj=source.stream)
    size = 0
    with damaged(".gz file"):
        for block in iter(partial(stream.read, limits.MB), b""):
            size += len(block)
            limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "Unpacked, the file")
        stream.seek(0)
    return replace(source, name=without_gz(source.name), stream=stream, size=size)  # type: ignore[arg-type]
