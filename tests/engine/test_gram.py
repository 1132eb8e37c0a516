"""Blocks, executors, progress and threads."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gak
from gak.engine import gram
from tests import oracle


@pytest.fixture
def many_blocks(monkeypatch):
    """Series whose Gram matrix is cut into many small blocks."""
    monkeypatch.setattr(gram, "BLOCK_CELLS", 1e3)
    monkeypatch.setattr(gram, "_MAX_BLOCK_CELLS", 1e4)
    rng = np.random.default_rng(0)
    return [rng.normal(size=(n, 2)) for n in rng.integers(1, 20, 50)]


@pytest.mark.parametrize("T", [None, 4])
def test_blocks_are_put_in_their_places(many_blocks, T):
    X = many_blocks
    kernel = gak.GA(0.5, T=T)
    expected = oracle.log_gram(kernel, X, X)
    oracle.assert_exact(kernel.log(X), expected)
    oracle.assert_exact(kernel.log(X[:20], X), expected[:20])
    oracle.assert_exact(kernel.log(X, X[:20]), expected[:, :20])


def test_progress_rises_to_one(many_blocks):
    seen = []
    gak.GA(1)(many_blocks[:20], many_blocks, progress=seen.append)
    assert len(seen) > 5
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_progress_cancels_and_leaves_the_executor_usable(many_blocks):
    def cancel(done):
        raise KeyboardInterrupt

    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(KeyboardInterrupt):
            gak.GA(1)(many_blocks, executor=pool, progress=cancel)
        np.testing.assert_array_equal(gak.GA(1)(many_blocks, executor=pool), gak.GA(1)(many_blocks))


def test_concurrent_calls_on_the_fallback_threading_layer_and_a_light_import():
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
import gak
X = gak.load("Libras").series
first, *others = ThreadPoolExecutor(4).map(gak.GA(1), [X] * 4)
assert all((other == first).all() for other in others)
assert not {"streamlit", "plotly", "sklearn", "scipy.stats"} & set(sys.modules)
"""
    environment = os.environ | {"NUMBA_THREADING_LAYER": "workqueue"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
