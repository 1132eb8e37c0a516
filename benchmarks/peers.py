"""Other libraries' versions of our Gram matrices.

Each function gives the time in seconds and the matrix, or None if its library is missing.
"""

import os
import subprocess
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.timing import timed
from gak import DTW, GA

Result = tuple[float, np.ndarray] | None

RSCRIPT = Path(__file__).parents[1] / ".peers/r/bin/Rscript"
warnings.filterwarnings("ignore", module="tslearn")


def tslearn(kernel: GA, X: list[np.ndarray]) -> Result:
    if not find_spec("tslearn"):
        return None
    from tslearn.metrics import cdist_gak
    from tslearn.utils import to_time_series_dataset

    padded = to_time_series_dataset(X)
    cdist_gak(padded[:2], sigma=kernel.sigma)
    return timed(lambda: cdist_gak(padded, sigma=kernel.sigma, n_jobs=len(os.sched_getaffinity(0))))


def tslearn_pair(kernel: GA, X: list[np.ndarray]) -> Result:
    if not find_spec("tslearn"):
        return None
    from tslearn.metrics import gak

    gak(*X, sigma=kernel.sigma)
    return timed(lambda: gak(*X, sigma=kernel.sigma))


def dtwclust(kernel: GA, X: list[np.ndarray]) -> Result:
    if not RSCRIPT.exists():
        return None
    with tempfile.TemporaryDirectory() as folder:
        np.concatenate(X).tofile(f"{folder}/values")
        np.array([len(x) for x in X], float).tofile(f"{folder}/lengths")
        script = Path(__file__).with_name("dtwclust.R")
        channels = X[0].shape[1]
        arguments = (script, folder, channels, kernel.sigma, kernel.T or 0)
        one_thread = os.environ | {"RCPP_PARALLEL_NUM_THREADS": "1"}
        subprocess.run([RSCRIPT, *map(str, arguments)], env=one_thread, check=True)
        result = np.fromfile(f"{folder}/result")
    return result[0], result[1:].reshape(len(X), len(X))


def dtaidistance(kernel: DTW, X: list[np.ndarray]) -> Result:
    if not find_spec("dtaidistance"):
        return None
    from dtaidistance import dtw, dtw_ndim

    if X[0].shape[1] == 1:
        distances = dtw.distance_matrix_fast
        series = [x[:, 0].copy() for x in X]
    else:
        distances = dtw_ndim.distance_matrix_fast
        series = X
    seconds, roots = timed(lambda: distances(series, window=kernel.T, parallel=False))
    gram = np.exp(-(roots**2) / kernel.temperature)
    if kernel.T:
        # It widens the band by the difference of the lengths, so only equal lengths compare.
        lengths = np.array([len(x) for x in X])
        gram = np.where(lengths[:, None] == lengths, gram, kernel(X))
    return seconds, gram
