"""Sets of time series: bundled, downloaded, generated or read from the user's own files."""

from gak.datasets.catalogue import BUNDLED, DOWNLOADABLE
from gak.datasets.dataset import Dataset, digest, duplicate_count, sample_indices, to_bytes
from gak.datasets.errors import DataError
from gak.datasets.limits import MAX_UPLOAD_BYTES
from gak.datasets.loading import load
from gak.datasets.synthetic import SHAPES, generate
from gak.datasets.writing import csv_bytes, write_whole

__all__ = [
    "BUNDLED",
    "DOWNLOADABLE",
    "MAX_UPLOAD_BYTES",
    "SHAPES",
    "DataError",
    "Dataset",
    "csv_bytes",
    "digest",
    "duplicate_count",
    "generate",
    "load",
    "sample_indices",
    "to_bytes",
    "write_whole",
]
