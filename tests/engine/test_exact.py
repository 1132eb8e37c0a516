"""The engine stays within 1e-9 of the oracle on every path that it can take."""

import math

import numpy as np
import pytest

import gak
from gak import DTAK, DTW, GA
from gak.engine import block, near, plain, wide
from tests import oracle


def walks(rng, count, longest, channels=1):
    lengths = rng.integers(1, longest + 1, count)
    return [rng.normal(size=(length, channels)).cumsum(axis=0) for length in lengths]


def check(kernel, X, Y):
    oracle.assert_exact(kernel.log(X, Y), oracle.log_gram(kernel, X, Y))


@pytest.fixture
def row_sweeps(monkeypatch):
    """The arithmetic of each row sweep that runs."""
    calls = []
    real = block.row_sweep

    def spy(form, *arguments):
        calls.append(wide if form.is_wide else plain)
        real(form, *arguments)

    monkeypatch.setattr(block, "row_sweep", spy)
    return calls


@pytest.mark.parametrize("seed", range(60))
def test_random_sets(seed):
    rng = np.random.default_rng(seed)
    offset = rng.choice([0, 1e6, -1e12])
    channels = rng.choice([1, 2, 5, 40])
    X = [x + offset for x in walks(rng, rng.choice([1, 3, 7, 19]), 50, channels)]
    Y = [y + offset for y in walks(rng, rng.choice([1, 3, 7, 19]), 50, channels)]
    sigma = gak.heuristic_sigma(X) * 10 ** rng.uniform(-3, 3)
    T = rng.choice([None, None, 1, 2, 9, 30, 10**6])
    lam = 10 ** rng.uniform(-3, 3)
    for kernel in (
        GA(sigma, T=T),
        GA(sigma, T=T, lam=lam),
        GA(sigma, T=T, local="laplace", temperature=3),
        GA(sigma, T=T, local="laplace", lam=lam),
        DTW(T=T, temperature=0.5),
        DTAK(sigma),
    ):
        check(kernel, X, Y)


@pytest.mark.parametrize("count", [1, block.FEWEST_IN_LANES - 1, block.FEWEST_IN_LANES, 17])
def test_every_band_in_both_sweeps(count):
    X = walks(np.random.default_rng(count), count, 22)
    for T in range(1, 25):
        for kernel in (GA(0.05, T=T), GA(2, T=T), GA(100, T=T), DTW(T=T)):
            oracle.assert_exact(kernel.log(X), oracle.log_gram(kernel, X, X))


@pytest.mark.parametrize("channels", [3, 4, 7, 8, 47, 48, 200])
def test_strips_and_tiles_of_many_channels(channels):
    X = walks(np.random.default_rng(channels), 5, 110, channels)
    for T in (1, 2, 5, 47, 60, None):
        oracle.assert_exact(DTW(T=T).log(X), oracle.log_gram(DTW(T=T), X, X))


@pytest.mark.parametrize(("factor", "T"), [(1e-3, None), (0.03, 300), (1, None), (1e3, 4000)])
@pytest.mark.slow
def test_five_thousand_points(factor, T):
    rng = np.random.default_rng(0)
    x = rng.normal(size=5000).cumsum() + 1e8
    Y = [rng.normal(size=length).cumsum() + 1e8 for length in (4900, 1, 2, 40)]
    kernel = GA(factor * gak.heuristic_sigma([x]), T=T)
    expected = oracle.log_gram(kernel, [x], Y)
    oracle.assert_exact(kernel.log([x], Y), expected)
    oracle.assert_exact(kernel.log([x], Y[:1]), expected[:, :1])


def gap_where_log_k_is_zero(x, lam, T):
    """By bisection, the gap for which GA(1) has log k(x, x + gap / √λ) near 0."""
    low, high = 0.0, 5.0
    for _ in range(20 if T else 16):
        gap = (low + high) / 2
        if GA(1, lam=lam, T=T).log([x], [x + gap / lam**0.5])[0, 0] > 0:
            low = gap
        else:
            high = gap
    return gap


@pytest.mark.parametrize(("lam", "T"), [(1, None), (1, 2), (1e6, None)])
@pytest.mark.slow
def test_errors_that_add_up_along_a_path_where_log_k_is_near_zero(lam, T):
    """Constant series repeat one rounding error in every cell, and the bound is absolute."""
    kernel = GA(1, lam=lam, T=T)
    x = np.zeros(5000)
    y = x + gap_where_log_k_is_zero(x, lam, T) / lam**0.5
    expected = oracle.log_k(kernel, x, y)
    assert abs(expected) < 2
    oracle.assert_exact(kernel.log([x], [y])[0, 0], expected)
    oracle.assert_exact(kernel.log([x], [y] * 4)[0, 0], expected)


@pytest.mark.parametrize("T", [None, 1, 2, 40, 10**9])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_both_sides_of_each_rung(T, channels):
    """Constant series repeat a polynomial's largest error, at its far end, in every cell."""
    kernel = GA(1, T=T)
    x = np.zeros((121, channels))
    reaches = kernel._spec.local(0, math.inf, len(x)).ladder.reaches
    assert len(reaches) == near.MAX_TERMS + 1 - near.MIN_TERMS
    for gap in [0, 1e-7, *(0.999 * reaches), *(1.001 * reaches), 1.5 * reaches[-1]]:
        y = x + gap / math.sqrt(channels)
        assert abs(kernel.log([x], [y] * 4)[0, 0] - oracle.log_k(kernel, x, y)) < 1e-10


@pytest.mark.parametrize("T", [None, 1, 7])
@pytest.mark.parametrize("channels", [1, 3, 9])
def test_a_series_that_climbs_the_ladder_and_leaves_it(T, channels):
    rng = np.random.default_rng(0)
    x = np.sin(np.linspace(0, np.pi, 301))[:, None] ** 4 * np.full(channels, 3 / channels**0.5)
    Y = [rng.normal(0, 0.02, (length, channels)) for length in (301, 300, 296, 305, 301)]
    check(GA(1, T=T), [x, x[:-1]], Y)


@pytest.mark.parametrize("longest", [1, 30, 1000, 10**6])
def test_the_polynomials_hold_everywhere_in_their_reach(longest):
    rate = 0.7
    T = 5
    tolerance = max(1.5 * near._ERROR_OF_PATH / longest, 1e-14)
    for reach, polynomials in zip(*near.ladder(rate, 0, math.inf, T, longest), strict=True):
        squared = np.linspace(0, reach**2, 99)
        offsets = np.arange(polynomials.shape[1]) - polynomials.shape[1] // 2
        weighted = (1 - np.abs(offsets)[:, None] / T) * 2 ** (-rate * squared)
        values = np.polynomial.polynomial.polyval(squared, polynomials)
        np.testing.assert_allclose(values, weighted / (2 - weighted), rtol=tolerance)


@pytest.mark.parametrize(("margin", "is_allowed"), [(0.9, True), (1.1, False), (1e8, False)])
def test_both_sides_of_distances_by_products(monkeypatch, margin, is_allowed):
    """Two tight groups far apart, so that the products within a group cancel."""
    radius = math.sqrt(margin * block.MAX_PRODUCT_ERROR / (2 * 20 * 12 * 2.0**-52)) / 2
    noise = np.random.default_rng(0).normal(size=(6, 20, 8)) / 100
    X = noise + np.array([1, -1] * 3)[:, None, None] * radius / math.sqrt(8) + 1e5
    answers = []
    real = block.Spec.allows_products

    def spy(*arguments):
        answers.append(real(*arguments))
        return answers[-1]

    monkeypatch.setattr(block.Spec, "allows_products", spy)
    check(GA(1), X, X)
    assert answers == [is_allowed]


@pytest.mark.parametrize(("sigma", "numbers"), [(70, [plain]), (1, [plain]), (0.1, [plain, wide])])
def test_a_long_band_stays_plain_by_rescaling_its_rows(row_sweeps, sigma, numbers):
    rng = np.random.default_rng(0)
    x = rng.normal(size=4000)
    Y = [rng.normal(size=length) for length in (4000, 3990, 4015, 3985)]
    check(GA(sigma, T=20), [x], Y)
    assert row_sweeps == numbers


@pytest.mark.parametrize("where", [10, 63, 64, 65, 200])
@pytest.mark.parametrize("height", [20, 30, 33, 34, 35, 36, 60])
def test_rescaling_never_hides_a_row_that_touched_the_floor(where, height):
    """One far point sinks a whole row, to either side of what is proven, in some lanes only."""
    x = np.zeros(400)
    x[where] = height
    check(GA(1, T=3), [x], [np.zeros(400), x, np.zeros(399), np.roll(x, 2), x / 2])


@pytest.mark.parametrize("family", [GA, DTAK])
@pytest.mark.parametrize(
    ("margin", "numbers"), [(3, [plain]), (-3, [plain, wide]), (-900, [plain, wide])]
)
def test_both_sides_of_the_proof_for_plain_arithmetic(row_sweeps, family, margin, numbers):
    gap = math.sqrt(-2 * (math.log(plain.PROVEN) + margin))
    check(family(1), [[0.0]], [[gap]] * 4)
    assert row_sweeps == numbers


@pytest.mark.parametrize("scale", [1e-250, 1e250])
def test_the_unit_of_the_data_does_not_matter(scale):
    X = walks(np.random.default_rng(0), 5, 20)
    scaled = [x * scale for x in X]
    expected_sigma = scale * gak.heuristic_sigma(X)
    assert gak.heuristic_sigma(scaled) == pytest.approx(expected_sigma, rel=1e-12, abs=0)
    oracle.assert_exact(GA(scale).log(scaled), oracle.log_gram(GA(1), X, X))


@pytest.mark.parametrize("sigma", [1e-90, 1e-9, 1e200])
def test_extreme_sigma(sigma):
    X = walks(np.random.default_rng(0), 5, 20)
    for kernel in (GA(sigma), GA(sigma, lam=1e6), DTAK(sigma)):
        check(kernel, X, X)
        check(kernel, X[:1], X[1:2])
