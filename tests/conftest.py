"""Settings that make the whole suite quicker."""

import gc
import os

# The test processes fill the cores, and idle threads of BLAS and OpenMP would spin on them.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk through every library and every test
