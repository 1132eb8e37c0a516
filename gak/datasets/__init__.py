"""Sets of time series: bundled, downloaded, generated or read from the user's own files."""

from gak.datasets.catalogue import BUNDLED, DOWNLOADABLE
from gak.datasets.dataset import Dataset
from gak.datasets.describing import describe, digest, duplicate_count, originals, series_names
from gak.datasets.download import downloaded, is_downloaded
from gak.datasets.errors import DataError
from gak.datasets.examples import EXAMPLES
from gak.datasets.finishing import Loaded
from gak.datasets.loading import SUFFIXES, Upload, load, read, read_bytes, read_uploads
from gak.datasets.loading_like import Training, load_like
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.reading import Reading
from gak.datasets.sampling import sample_indices
from gak.datasets.saving import to_bytes
from gak.datasets.synthetic import SHAPES, generate
from gak.datasets.workouts import generate_workouts
from gak.datasets.writing import csv_bytes, write_whole
