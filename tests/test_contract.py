"""One contract for every kernel, the manual's own among them, and how kernels compose."""

import dataclasses
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import gak
from gak import DTAK, DTW, GA, Sum, Viewed
from gak.kernels import alignment
from gak.learn.embedding import embedding
from gak.views import Differences, Resampled, ZNormalised
from tests import oracle
from tests.test_kernels import KERNELS, ragged

MANUAL = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
# The manual's own kernel is defined in this module, where pickle can find it.
exec(next(code for code in EXAMPLES if "(gak.Kernel)" in code), globals())
Levels = globals()["Levels"]

EVERY_KERNEL = [
    *KERNELS,
    Levels(0.5),
    Viewed(GA(2), Differences()),
    Viewed(Viewed(DTW(temperature=9), ZNormalised()), Resampled(6)),
    Viewed(Levels(0.5), Differences()),
    Sum([GA(2), GA(1, T=3)]),
    Sum([Viewed(GA(2), Resampled(5)), Sum([DTAK(1), Levels(1.0)]), DTW()], weights=[0.1, 0.7, 0]),
]
X = ragged(0, 40)


def normalised(logs):
    """log k(x, y) - (log k(x, x) + log k(y, y)) / 2, for a square matrix of logarithms."""
    return logs - np.add.outer(logs.diagonal(), logs.diagonal()) / 2


@pytest.mark.parametrize("kernel", EVERY_KERNEL, ids=repr)
class TestContract:
    def test_is_symmetric_with_a_unit_diagonal(self, kernel):
        gram = kernel(X)
        np.testing.assert_allclose(gram, gram.T, rtol=1e-14)
        np.testing.assert_allclose(gram.diagonal(), 1, rtol=1e-14)

    def test_a_value_depends_on_its_pair_alone(self, kernel):
        gram = kernel(X)
        for rows, columns in (
            (slice(5), slice(3, None)),
            (slice(None), slice(7, 8)),
            (slice(1), slice(1, 2)),
        ):
            block = kernel(X[rows], X[columns])
            np.testing.assert_allclose(block, gram[rows, columns], rtol=1e-9, atol=1e-300)

    def test_log_gives_the_same_values(self, kernel):
        from_logs = np.exp(normalised(kernel.log(X)))
        np.testing.assert_allclose(from_logs, kernel(X), rtol=1e-9, atol=1e-300)
        assert gak.heuristic_temperature(kernel, X) > 0

    def test_a_claim_to_be_positive_definite_is_true(self, kernel):
        assert kernel.is_positive_definite in (True, False)
        if kernel.is_positive_definite:
            assert np.linalg.eigvalsh(kernel(X))[0] > -1e-11

    def test_its_cost_does_not_fall_with_the_length(self, kernel):
        short = np.ones((5, 2))
        long = np.ones((500, 2))
        assert 0 < kernel.cost(short, short) <= kernel.cost(long, long)

    def test_is_a_frozen_value_that_prints_as_code(self, kernel):
        assert len({kernel, pickle.loads(pickle.dumps(kernel)), eval(repr(kernel))}) == 1
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(kernel, dataclasses.fields(kernel)[0].name, 2)

    def test_checks_its_series_and_leaves_them_alone(self, kernel):
        with pytest.raises(ValueError, match="Series 1 of X has a NaN"):
            kernel([[1, 2], [1, np.nan, 3]])
        with pytest.raises(ValueError, match="Series 0 of Y has 1 channels"):
            kernel(X, [[1, 2]])
        copies = [x.copy() for x in X]
        kernel(copies, copies)
        assert all(map(np.array_equal, copies, X))

    def test_takes_an_executor_reports_progress_and_cancels(self, kernel):
        seen = []
        with ThreadPoolExecutor(2) as pool:
            on_the_pool = kernel(X[:35], X, executor=pool, progress=seen.append)
            np.testing.assert_array_equal(on_the_pool, kernel(X[:35], X))
            with pytest.raises(ZeroDivisionError):
                kernel(X, executor=pool, progress=lambda done: 1 / 0)
        assert seen == sorted(seen)
        assert seen[-1] == pytest.approx(1)

    def test_serves_every_learner(self, kernel, monkeypatch):
        monkeypatch.setattr(embedding, "_ENTRIES_IN_CHUNK", 200)
        rows = gak.KernelTransformer(kernel).fit(X[:25]).transform(X)
        np.testing.assert_allclose(rows, kernel(X, X[:25]), rtol=1e-9, atol=1e-300)
        model = gak.KernelSVC(kernel).fit(X, np.arange(40) % 2)
        expected = kernel(X, model.support_vectors_) @ model.dual_coef_[0]
        intercepts = pickle.loads(pickle.dumps(model)).decision_function(X) - expected
        assert np.ptp(intercepts) < 1e-6


def oracle_gram(kernel, series):
    return np.exp(normalised(oracle.log_gram(kernel, series, series)))


def test_a_sum_is_the_weighted_mean_of_its_kernels_on_their_views():
    def first_channel(x):
        x *= 2  # a view may change what it is given
        return x[:, 0]

    kernel = Sum([GA(2), Viewed(DTW(temperature=30), first_channel)], weights=[3, 1])
    doubled = [2 * x[:, 0] for x in X]
    expected = 0.75 * oracle_gram(GA(2), X) + 0.25 * oracle_gram(DTW(temperature=30), doubled)
    np.testing.assert_allclose(kernel(X), expected, rtol=1e-9)
    assert (kernel(X).diagonal() == 1).all()
    assert not kernel.is_positive_definite
    assert Sum(kernel.kernels, weights=[1e308, 0]).is_positive_definite


def test_views_and_sums_keep_the_logarithms_that_a_double_cannot_hold():
    series = [x for x in X if len(x) > 1]
    slopes = [np.diff(x, axis=0) for x in series]
    kernel = GA(1e-3, temperature=7)
    viewed = Viewed(kernel, Differences())
    logs = oracle.log_gram(kernel, slopes, slopes)
    oracle.assert_exact(viewed.log(series), logs)
    oracle.assert_exact(Sum([viewed, viewed], weights=[1, 3]).log(series), normalised(logs))
    assert gak.heuristic_temperature(viewed, series) == gak.heuristic_temperature(kernel, slopes)


def test_a_kernel_of_ones_own_is_normalised_for_it():
    class Totals(gak.Kernel):
        def pairwise(self, X, Y):
            return [[x.sum(axis=0) @ y.sum(axis=0) for y in Y] for x in X]

    np.testing.assert_allclose(Totals()([[[3, 4]]], [[[1, 0], [1, 0]], [[0, -9]]]), [[0.6, -0.8]])
    with pytest.raises(ValueError, match="negative values"):
        Totals().log([[1], [-1]])
    with pytest.raises(ValueError, match=r"k\(x, x\) is 0"):
        Totals()([[1], [0]])
    Totals.pairwise = lambda self, X, Y: 1.0
    with pytest.raises(ValueError, match="pairwise must return"):
        Totals()(X)


def test_references_are_viewed_and_normalised_once(monkeypatch):
    viewed = []
    self_compared = []
    log_diagonal = alignment.log_diagonal

    def view(x):
        viewed.append(x)
        return x

    def spy(spec, series, *rest):
        self_compared.extend(series)
        return log_diagonal(spec, series, *rest)

    monkeypatch.setattr(embedding, "_ENTRIES_IN_CHUNK", 100)
    monkeypatch.setattr(alignment, "log_diagonal", spy)
    kernel = Sum([Viewed(GA(1), view), Viewed(GA(2), view)])
    fitted = gak.KernelTransformer(kernel).fit(X[:30])
    fitted.transform(X[30:])
    fitted.transform(X[30:])
    assert len(viewed) == 30 + 2 * 10
    assert len(self_compared) == 2 * len(viewed)  # once under each of the two kernels


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Sum([]), "one or more"),
        (lambda: Sum(GA(1)), "a list"),
        (lambda: Sum(["rbf"]), "must be a gak.Kernel"),
        (lambda: Sum([GA(1)], weights=[1, 2]), "weights must be 1"),
        (lambda: Sum([GA(1), GA(2)], weights=[2, -1]), "from 0 up"),
        (lambda: Sum([GA(1)], weights=[np.nan]), "finite"),
        (lambda: Sum([GA(1)], weights=[0]), "above zero"),
        (lambda: Viewed(Differences(), GA(1)), "must be a gak.Kernel"),
        (lambda: Viewed(GA(1), Differences), r"Differences\(\)"),
        (lambda: Viewed(GA(1), np.diff)([[1, 2]]), "Series 0 of the view.* is empty"),
        (lambda: Viewed(GA(1), np.transpose)([[1, 2]], [[1, 2, 3]]), "2 channels"),
        (lambda: Resampled(0), "length must be"),
    ],
)
def test_bad_compositions(make, message):
    with pytest.raises(ValueError, match=message):
        make()
