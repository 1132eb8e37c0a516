"""The gradient of log k beside the oracle, in each form of the backward pass."""

import math
import tracemalloc
from decimal import Decimal, localcontext

import numpy as np
import pytest

from gak import GA
from gak.engine import plain, weights
from gak.engine.pairs import gradients_of_pairs
from gak.engine.shares import LEAST_WIDE_EXPONENT
from tests import oracle


def finite_differences(kernel, x, y, step):
    """The gradient by differences of the fourth order, on the oracle's recurrence."""
    gradient = np.zeros(x.shape)
    if abs(len(x) - len(y)) >= (kernel.T or np.inf):
        return gradient
    for at in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[at] = step
        log = {times: oracle.log_k(kernel, x + times * nudge, y) for times in (-2, -1, 1, 2)}
        gradient[at] = (log[-2] - log[2] + 8 * (log[1] - log[-1])) / (12 * step)
    return gradient


def check(kernel, x, Y, step=None):
    step = step or 1e-4 * min(kernel.sigma, kernel.sigma**2, 1)
    expected = np.array([finite_differences(kernel, x, y, step) for y in Y])
    np.testing.assert_allclose(
        kernel.gradient(x, Y), expected, atol=1e-6 * np.abs(expected).max() + 1e-9, rtol=0
    )
    logs = gradients_of_pairs(kernel._spec, [x] * len(Y), Y).logs / kernel.temperature
    oracle.assert_exact(logs, oracle.log_gram(kernel, [x], Y)[0])


@pytest.fixture
def forms(monkeypatch):
    """For each start of a backward pass, its form and whether its points were near."""
    calls = []
    real = weights.BackwardPass._start

    def spy(self, form, group):
        real(self, form, group)
        calls.append((form, self.pairs.local.ladder.reaches.size > 0))

    monkeypatch.setattr(weights.BackwardPass, "_start", spy)
    return calls


def test_a_worked_example():
    np.testing.assert_allclose(
        GA(1).gradient([1, 2, 3], [[1, 3]]), [[[0.06033626], [0], [-0.06033626]]], atol=1e-8
    )


@pytest.mark.parametrize("seed", range(48))
def test_random_sets(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    if seed % 3 == 0:  # checkpoints, several deep
        monkeypatch.setattr(weights, "MAX_NOTED_CELLS", rng.choice([1, 500]))
        monkeypatch.setattr(weights, "_CHECKPOINT_BYTES", 1)
    channels = rng.choice([1, 2, 5])
    longest = rng.choice([4, 12, 40])
    lengths = rng.integers(1, longest + 1, 1 + rng.choice([1, 3, 19]))
    x, *Y = [rng.normal(size=(length, channels)) for length in lengths]
    T = rng.choice([None, None, 1, 2, 5, 10**6])
    lam = rng.choice([1, 1, 0.3, 4])
    local = ["gaussian", "laplace"][seed % 2]
    temperature = rng.choice([1, 7])
    sigma = 10 ** rng.uniform(-1.3, 1.7)
    check(GA(sigma, T=T, lam=lam, local=local, temperature=temperature), x, Y)


@pytest.mark.parametrize("sigma", [1e-6, 1e-3, 1, 1e8])
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("local", ["gaussian", "laplace"])
def test_extremes_beside_differences_of_the_sum_over_paths(sigma, offset, local):
    x = np.array([0.25, 2, 1.5, -1]) + offset
    y = np.array([0.5, 1.125, -0.75]) + offset

    def log_k(at, step):
        """By its definition, with point `at` of x moved by `step`."""
        moved = [Decimal(value) for value in x]
        moved[at] += step

        def kappa(i, j):
            gap = abs(moved[i] - Decimal(y[j])) / Decimal(sigma)
            log_g = -gap if local == "laplace" else -(gap**2) / 2
            g = log_g.exp() * (3 - abs(i - j)) / 3
            return g / (2 - g)

        return sum(math.prod(kappa(*cell) for cell in path) for path in oracle.paths(4, 3)).ln()

    step = Decimal("1e-30")
    with localcontext(prec=80, Emin=-(10**15)):
        expected = [float((log_k(at, step) - log_k(at, -step)) / (2 * step)) for at in range(4)]
    found = GA(sigma, T=3, local=local).gradient(x, [y])
    np.testing.assert_allclose(found.ravel(), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("gap", "T", "near"),
    [(0.1, None, True), (0.9, None, True), (2.0, None, False), (0.1, 4, False)],
)
def test_both_sides_of_near(forms, gap, T, near):
    check(GA(1, T=T), np.zeros((9, 1)), [np.full((7, 1), gap)])
    assert set(forms) == {("plain", near)}


@pytest.mark.parametrize(
    ("margin", "expected"), [(8, ["plain"]), (-8, ["plain", "wide"]), (-900, ["plain", "wide"])]
)
def test_both_sides_of_the_proof_for_plain_arithmetic(forms, margin, expected):
    gap = math.sqrt(-(math.log(plain.PROVEN) + margin))
    check(GA(1), np.array([[0.0], [0.01]]), [np.full((2, 1), gap)])
    assert [form for form, _ in forms] == 2 * expected


@pytest.mark.parametrize(("share", "last_form"), [(0.9, "wide"), (1.1, "exact"), (1e12, "exact")])
def test_paths_of_equal_cost_keep_their_ratio_in_and_beyond_the_wide_form(forms, share, last_form):
    """The middle point of x is as far from one y as from the other, so it is pulled nowhere."""
    sigma = (-2 * math.log(2) * share * LEAST_WIDE_EXPONENT) ** -0.5
    gradient = GA(sigma).gradient([1, 2, 3], [[1, 3]])
    assert np.abs(gradient).max() < 1e-10 / sigma**2
    assert forms[-1][0] == last_form


def test_equal_points_pull_nowhere_under_laplace():
    assert not GA(1, local="laplace").gradient([2, 2, 2], [[2, 2]]).any()


@pytest.mark.parametrize("T", [None, 50])
def test_long_series_take_bounded_memory_and_agree_along_a_direction(T):
    x, y, direction = np.random.default_rng(0).normal(size=(3, 5000))
    kernel = GA(2, T=T)
    kernel.gradient(x[:2], [y[:2] + 100])  # so that no compilation is traced
    tracemalloc.start()
    gradient = kernel.gradient(x, [y])[0, :, 0]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 5000**2 / 3
    ahead, behind = kernel.log([x + 1e-4 * direction, x - 1e-4 * direction], [y])[:, 0]
    assert gradient @ direction == pytest.approx((ahead - behind) / 2e-4, rel=1e-5)


def test_bad_input():
    with pytest.raises(ValueError, match="x has a NaN at point 1"):
        GA(1).gradient([1, np.nan, 2], [[1, 2]])
    with pytest.raises(ValueError, match="1 channels, but the others have 2"):
        GA(1).gradient(np.zeros((3, 2)), [[1, 2]])
