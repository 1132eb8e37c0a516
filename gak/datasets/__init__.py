"""Sets of time series: bundled, downloaded, generated or read from the user's own files."""

from gak.datasets.catalogue import BUNDLED, DOWNLOADABLE
from gak.datasets.dataset import Dataset, describe, digest, duplicate_count, sample_indices, to_bytes
from gak.datasets.download import downloaded, is_downloaded
from gak.datasets.errors import DataError
from gak.datasets.examples import EXAMPLES
from gak.datasets.loading import SUFFIXES, load, read_bytes
from gak.datasets.synthetic import SHAPES, generate
from gak.datasets.writing import csv_bytes, write_whole

__all__ = [
    "BUNDLED",
    "DOWNLOADABLE",
    "EXAMPLES",
    "SHAPES",
    "SUFFIXES",
    "DataError",
    "Dataset",
    "csv_bytes",
    "describe",
    "digest",
    "downloaded",
    "duplicate_count",
    "generate",
    "is_downloaded",
    "load",
    "read_bytes",
    "sample_indices",
    "to_bytes",
    "write_whole",
]
