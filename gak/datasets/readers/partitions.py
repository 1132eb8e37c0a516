"""One Parquet table in several files, as pandas, Spark and Dask write it."""

import re
from urllib.parse import unquote

import pandas as pd

from gak.datasets import limits
from gak.datasets.errors import located
from gak.datasets.readers.cells import natural_order
from gak.datasets.readers.members import Member
from gak.datasets.readers.options import Options
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables.frame import open_frame, parquet_frame
from gak.datasets.readers.tables.reader import read_table

_PART = re.compile(r"(?i)(.*=.*/.*|(.*/)?(part[-._]\d+.*|[0-9a-f]{32}-\d+))\.parquet")


def are_partitions(members: list[Member]) -> bool:
    return all(_PART.fullmatch(member.name) for member in members)


def read_partitions(members: list[Member], options: Options) -> RawSet:
    """A folder such as label=walk is a column of the rows below it."""
    frames = []
    n_values = 0
    for member in sorted(members, key=lambda member: natural_order(member.name)):
        with located(member.name), member.opened(options) as source:
            frame = parquet_frame(source)
        pairs = [folder.split("=", 1) for folder in member.path.parts[:-1] if "=" in folder]
        frames.append(frame.assign(**{unquote(key): _cell(text) for key, text in pairs}))
        n_values += frame.size
        limits.check_counts(values=n_values)
    return read_table(open_frame(pd.concat(frames), options), options)


def _cell(text: str) -> str:
    return "" if text == "__HIVE_DEFAULT_PARTITION__" else unquote(text)
