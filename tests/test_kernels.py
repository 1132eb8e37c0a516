"""The paper's kernels against the oracle, their checks, and the heuristics."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import gak
from gak import DTAK, DTW, GA
from tests import oracle

KERNELS = [
    GA(2),
    GA(0.02),
    GA(2, T=6),
    GA(2, lam=0.5, local="laplace", temperature=3),
    DTW(temperature=20),
    DTW(T=6, temperature=20),
    DTAK(1, temperature=2),
]


def ragged(seed, count=21):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(n, 2)) for n in rng.integers(1, 15, count)]


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
class TestAgainstTheOracle:
    @pytest.mark.parametrize("seed", range(3))
    def test_normalised_symmetric_with_a_unit_diagonal(self, kernel, seed):
        X = ragged(seed)
        gram = kernel(X)
        logs = oracle.log_gram(kernel, X, X)
        np.testing.assert_array_equal(gram, gram.T)
        np.testing.assert_array_equal(gram.diagonal(), 1)
        expected = np.exp(logs - np.add.outer(logs.diagonal(), logs.diagonal()) / 2)
        np.testing.assert_allclose(gram, expected, rtol=1e-9, atol=1e-300)
        np.testing.assert_allclose(kernel(X[:5], X[3:]), expected[:5, 3:], rtol=1e-9, atol=1e-300)

    @pytest.mark.parametrize("seed", range(3))
    def test_other_series_do_not_move_a_pair(self, kernel, seed):
        x, y, *others = [series / 10 for series in ragged(seed)]
        alone = kernel.log([x], [y])[0, 0]
        for company in (others, [*others, np.full((200, 2), 1e9)]):
            oracle.assert_exact(kernel.log([x, y, *company])[0, 1], alone)


@pytest.mark.parametrize("seed", range(20))
def test_ga_and_tga_are_positive_definite(seed):
    rng = np.random.default_rng(seed)
    kernel = GA(
        10 ** rng.uniform(-1, 2),
        T=rng.choice([None, 1, 3, 8]),
        local=["gaussian", "laplace"][seed % 2],
    )
    assert np.linalg.eigvalsh(kernel(ragged(seed, 40)))[0] > -1e-11


def test_forms_of_input_agree():
    array = np.random.default_rng(0).integers(9, size=(5, 8))
    padded = np.concatenate([array, np.full((5, 3), np.nan)], axis=1)
    frames = [pd.DataFrame({"value": row}) for row in array]
    forms = [
        array.tolist(),
        array[:, :, None],
        padded,
        array.astype("f4"),
        pd.DataFrame(array),
        frames,
        np.asfortranarray(array, float),
        np.ma.masked_equal(np.nan_to_num(padded, nan=-1), -1),
    ]
    for form in forms:
        np.testing.assert_array_equal(GA(3)(form), GA(3)(array))


@pytest.mark.parametrize(
    ("X", "Y", "message"),
    [
        ([[1, 2], [1, np.nan, 3]], None, "Series 1 of X has a NaN at point 1"),
        ([[[1, 2], [3, np.nan]]], None, "Series 0 of X has a NaN at point 1"),
        ([[1]], [[1], [np.inf]], "Series 1 of Y has an infinity"),
        ([[1], []], None, "Series 1 of X is empty"),
        ([[np.nan]], None, "Series 0 of X is empty"),
        ([[1], [[1, 2]]], None, "Series 1 of X has 2 channels"),
        ([[1]], [[[1, 2]]], "Series 0 of Y has 2 channels"),
        ([], None, "X holds no series"),
        ([1, 2, 3], None, "put it in a list"),
        ([["a"]], None, "Series 0 of X is not an array of real numbers"),
        ([[1j]], None, "Series 0 of X is not an array of real numbers"),
        ("GunPoint", None, "X must be a list of series"),
        ([[1e200]], None, "too large for sigma=1"),
    ],
)
def test_bad_series(X, Y, message):
    with pytest.raises(ValueError, match=message):
        GA(1)(X, Y)


@pytest.mark.parametrize("name", ["sigma", "T", "lam", "local", "temperature"])
@pytest.mark.parametrize("value", [0, -1, np.nan, np.inf, "1", True])
def test_bad_parameters(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        GA(**{"sigma": 1, name: value})


def test_a_band_is_whole_and_later_arguments_are_named():
    assert repr(GA(np.float32(1), T=np.int64(3))) == "GA(1.0, T=3)"
    with pytest.raises(ValueError, match="T must be a whole number"):
        DTW(T=2.5)
    with pytest.raises(TypeError):
        GA(1, 3)


def test_a_kernel_above_one_does_not_overflow_silently():
    with pytest.raises(ValueError, match="overflows"):
        DTAK(1, temperature=1e-4)([[0], [0] * 9])


def test_heuristic_sigma():
    X = np.random.default_rng(0).normal(size=(300, 25))
    assert gak.heuristic_sigma(X) == gak.heuristic_sigma(list(X))
    median_gap_of_normals = 2**0.5 * 0.67449
    assert gak.heuristic_sigma(X) == pytest.approx(median_gap_of_normals * 5, rel=0.04)


def test_heuristic_sigma_of_constant_and_nearly_constant_data():
    X = np.zeros((4, 40_000))
    assert gak.heuristic_sigma(X) == 200
    X[0, 7] = 3
    assert gak.heuristic_sigma(X) == 600


def test_heuristic_temperature():
    X = [[0], [1], [3], [3], [0] * 9]  # DTW within the band: 1, 9, 9, 4, 4, and 0 for the copies
    assert gak.heuristic_temperature(DTW(T=2, temperature=7), X) == 4
    assert gak.heuristic_temperature(GA(1), [[1, 2, 3]] * 20) == 1
    assert gak.heuristic_temperature(DTAK(1), [[0], [0] * 4]) == pytest.approx(np.log(4 / 7**0.5))


def test_the_heuristic_on_many_channels_keeps_its_value_in_little_memory(monkeypatch):
    X = list(np.random.default_rng(0).normal(size=(4, 5, 1000)))
    tracemalloc.start()
    sigma = gak.heuristic_sigma(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 15e6
    monkeypatch.setattr("gak.heuristics._VALUES_AT_A_TIME", 10**9)
    assert gak.heuristic_sigma(X) == sigma


@pytest.mark.parametrize(
    "value",
    [10**400, 10**5000, 1e-310, Fraction(10**400, 3)],
    ids=["huge", "unprintable", "tiny", "fraction"],
)
@pytest.mark.parametrize("name", ["sigma", "lam", "temperature"])
def test_a_parameter_out_of_range_gets_a_true_message(name, value):
    with pytest.raises(ValueError, match=f"{name} must be from 1e-300 to"):
        gak.GA(**{"sigma": 1, name: value})


def test_other_numbers_beyond_a_double_are_value_errors():
    with pytest.raises(ValueError, match="1e300"):
        GA(1, T=10**400)
    with pytest.raises(ValueError, match="too large"):
        GA(1)([[10**400]])
