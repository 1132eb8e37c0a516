"""The matrices and the paths behind the kernel of one pair, beside the oracle."""

import tracemalloc

import numpy as np
import pytest

from gak import DTW, GA, theory
from gak.engine import table
from gak.theory.weights import band_cells, shift_sweep
from tests import oracle


def beginnings(series):
    return [series[: end + 1] for end in range(len(series))]


@pytest.mark.parametrize("seed", range(30))
def test_matrices_and_paths_agree_with_enumeration(seed, monkeypatch):
    monkeypatch.setattr(table, "run_length", lambda n, m: 1 + seed % 7)
    monkeypatch.setattr("gak.engine.weights.MAX_NOTED_CELLS", 16 * (1 + seed % 5))
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(1, 7), 2))
    y = rng.normal(size=(rng.integers(1, 7), 2))
    T = rng.choice([None, 1, 2, 3, 5])
    local = ["gaussian", "laplace"][seed % 2]
    kernel = GA(10 ** rng.uniform(-2, 2), T=T, lam=rng.choice([1, 0.4]), local=local)
    found = theory.alignment(kernel, x, y)
    listed = theory.paths(kernel, x, y)

    weighted = oracle.path_values(kernel, x, y)
    total = sum(weight for _, weight in weighted)
    weights = np.zeros((len(x), len(y)))
    for path, weight in weighted:
        weights[tuple(np.transpose(path))] += float(weight / total)
    np.testing.assert_allclose(found.weights, weights, atol=1e-9)
    shares = sorted((float(weight / total) for _, weight in weighted), reverse=True)
    np.testing.assert_allclose(listed["share"], shares, atol=1e-9)

    oracle.assert_exact(found.log_cumulative, oracle.log_gram(kernel, beginnings(x), beginnings(y)))
    of_single_points = oracle.log_gram(kernel, x[:, None], y[:, None])
    oracle.assert_exact(found.log_local.diagonal(), of_single_points.diagonal())
    assert np.isfinite(found.log_local).sum() == band_cells(len(x), len(y), T)

    if weighted:
        assert list(map(tuple, found.path)) in [path for path, _ in weighted]
        least_cost = -oracle.log_k(DTW(T=T), x, y)
        i, j = found.path.T
        assert ((x[i] - y[j]) ** 2).sum() == pytest.approx(least_cost)
        assert listed["cost"].min() == pytest.approx(least_cost)


def test_a_tiny_sigma_leaves_only_the_dtw_path():
    x, y = np.random.default_rng(0).normal(size=(2, 700, 3))
    found = theory.alignment(GA(1e-3), x, y[:650], resolution=700)
    np.testing.assert_array_equal(np.argwhere(found.weights > 0.5), found.path)


def test_a_reduced_entry_is_the_greatest_of_its_block():
    x, y = np.random.default_rng(0).normal(size=(2, 60))
    whole = theory.alignment(GA(1, T=30), x, y[:40], resolution=60)
    reduced = theory.alignment(GA(1, T=30), x, y[:40], resolution=20)
    assert reduced.block == (3, 2)
    for name in ("log_local", "log_cumulative", "weights"):
        blocks = getattr(whole, name).reshape(20, 3, 20, 2)
        np.testing.assert_array_equal(getattr(reduced, name), blocks.max(axis=(1, 3)))


def test_long_series_are_never_held_whole():
    x, y = np.random.default_rng(0).normal(size=(2, 4000))
    theory.alignment(GA(1), x[:2], y[:2])  # so that no compilation is traced
    tracemalloc.start()
    found = theory.alignment(GA(1), x, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 4000**2 / 2
    assert found.weights[0, 0] == pytest.approx(1)


def test_the_band_of_figure_2_has_44_cells():
    assert band_cells(10, 10, 3) == 44


def test_arrows_follow_x_to_the_right():
    assert theory.paths(GA(1), [0, 0, 5], [0, 5])["steps"][0] == "→↗"


def test_warping_forgives_a_shift():
    bump = np.exp(-(np.linspace(-9, 9, 41) ** 2))[:, None]
    shifted = shift_sweep(GA(0.2), bump).set_index("shift").loc[5]
    assert shifted["dtw"] == pytest.approx(1)
    assert 0.1 < shifted["ga"] < 1
    assert shifted["no_warping"] < 1e-6


def test_bad_input():
    with pytest.raises(ValueError, match="too long to list"):
        theory.paths(GA(1), range(9), range(9))
    with pytest.raises(ValueError, match=r"must be a gak\.GA"):
        theory.alignment(DTW(), [1], [1])


def test_the_temperature_reaches_every_curve_of_a_shift_sweep():
    x = [0, 1, 3, 1, 0, 0]
    cold = shift_sweep(GA(2, temperature=1), x).set_index("shift")
    warm = shift_sweep(GA(2, temperature=4), x).set_index("shift")
    np.testing.assert_allclose(warm**4, cold)


@pytest.mark.parametrize(
    ("sigma", "offset"), [(1e-8, 0), (1, 1e8), (1e-90, 0), (1e-8, 1e8), (1e90, 0)]
)
@pytest.mark.parametrize("local", ["gaussian", "laplace"])
def test_every_path_starts_ends_and_crosses_each_anti_diagonal_at_any_sigma(sigma, offset, local):
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    weights = theory.alignment(GA(sigma, local=local), x, y[:33] + offset).weights
    assert [weights[0, 0], weights[-1, -1]] == pytest.approx([1, 1], abs=1e-12)
    assert min(weights.sum(axis=0).min(), weights.sum(axis=1).min()) > 1 - 1e-12
    i, j = np.indices(weights.shape)
    crossings = np.bincount((i + j).ravel(), weights.ravel())
    assert (crossings < 1 + 1e-12).all()
    # A diagonal step skips one anti-diagonal, but never two.
    assert (crossings[1:] + crossings[:-1] > 1 - 1e-12).all()


@pytest.mark.parametrize("sigma", [1e-3, 1e-8, 1e-50])
def test_paths_of_equal_cost_share_the_weight_at_a_tiny_sigma(sigma):
    weights = theory.alignment(GA(sigma), [1, 2, 3], [1, 3]).weights
    np.testing.assert_allclose(weights, [[1, 0], [0.5, 0.5], [0, 1]], atol=1e-12)
