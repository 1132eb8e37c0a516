"""The oracle and the engine against path enumeration and known values."""

import math

import numpy as np
import pytest

from gak import DTAK, DTW, GA
from tests import oracle

X = [1, 2, 3, 2]
Y = [1, 3, 3, 1, 0]
KNOWN = [
    (GA(1), -1.98687987408089),
    (GA(0.01), -30000.980829253),
    (GA(1, lam=0.5), 0.940586853721872),
    (GA(1, local="laplace"), -3.59674755451231),
    (GA(1, T=3), -3.32885120411428),
    (GA(1, T=2), -4.02426446115819),
    (GA(1, T=1), -math.inf),
    (DTAK(1), 1.71586029009256),
    (DTW(), -6),
]


def both_sweeps(kernel, x, y):
    """log k by the sweep for a single pair, and by the sweep for many."""
    return [kernel.log([x], [y])[0, 0], kernel.log([x], [y] * 4)[0, 3]]


@pytest.mark.parametrize(("kernel", "expected"), KNOWN, ids=repr)
def test_known_values(kernel, expected):
    found = [
        oracle.enumerated_log_k(kernel, X, Y),
        oracle.log_k(kernel, X, Y),
        *both_sweeps(kernel, X, Y),
    ]
    assert oracle.error(found, expected) < 1e-13


def test_there_are_129_alignments():
    assert len(oracle.paths(4, 5)) == 129


@pytest.mark.parametrize("seed", range(25))
def test_the_oracle_agrees_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    channels = 1 + seed % 3
    x = rng.normal(size=(rng.integers(1, 6), channels))
    y = rng.normal(size=(rng.integers(1, 6), channels))
    sigma = 10 ** rng.uniform(-3, 3)
    T = [None, 1, 2, 4][seed % 4]
    for kernel in (GA(sigma, T=T), GA(sigma, T=T, lam=2.5, local="laplace"), DTW(T=T), DTAK(sigma)):
        expected = oracle.enumerated_log_k(kernel, x, y)
        assert oracle.error(oracle.log_k(kernel, x, y), expected) < 1e-13


@pytest.mark.parametrize(
    ("x", "y", "sigma", "expected"),
    [
        ([0] * 3000, [0] * 3000, 1, 5281.91829337048),
        # The only good alignments run far from the diagonal, where rescaling rows would lose them.
        ([0] * 2700 + [1] * 300, [0] * 300 + [1] * 2700, 1, 2465.50237007693),
        ([0] * 2700 + [1] * 300, [0] * 300 + [1] * 2700, 0.1, 2321.39598342654),
    ],
    ids=["zeros", "steps", "sharp steps"],
)
def test_long_series(x, y, sigma, expected):
    found = [oracle.log_k(GA(sigma), x, y), *both_sweeps(GA(sigma), x, y)]
    assert oracle.error(found, expected) < 1e-12
