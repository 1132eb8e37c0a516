"""The paper's lemmas and counter-examples, spectra, and the regimes that ruin a kernel."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest

import gak
from gak import DTW, GA, theory
from gak.datasets import Dataset
from gak.theory import definiteness
from gak.theory.regimes import faults_of_gram, faults_of_lengths, faults_of_set
from tests import oracle


def test_delannoy_numbers_count_alignments():
    D = theory.delannoy
    for n, m in product(range(1, 7), repeat=2):
        assert D(n - 1, m - 1) == len(oracle.paths(n, m))
    # A NumPy integer must not overflow.
    assert D(np.int64(90), 70) == D(89, 70) + D(90, 69) + D(89, 69)
    assert math.log(D(2999, 2999)) == pytest.approx(5281.91829337048, rel=1e-14)


@pytest.mark.parametrize(
    ("n", "m", "rounded"), [(5, 10, 0.26), (25, 50, 0.0023), (50, 100, 5.9e-6), (3000, 3100, 0.31)]
)
def test_the_normalised_count_is_exact_and_is_ga_on_equal_values(n, m, rounded):
    def log_count(a, b):
        return math.log(theory.delannoy(a - 1, b - 1))

    expected = math.exp(log_count(n, m) - (log_count(n, n) + log_count(m, m)) / 2)
    found = theory.normalised_delannoy([n - 1, m - 1])[0, 1]
    assert found == pytest.approx(expected, rel=1e-9)
    assert found == pytest.approx(GA(1)([[0] * n], [[0] * m])[0, 0], rel=1e-9)
    assert float(f"{found:.2g}") == rounded


def test_lemma_1_holds_from_three_on():
    table = theory.lemma_1(100).set_index("n")
    assert table["ratio"][[3, 10, 50, 100]].round(4).tolist() == [0.9367, 1.2784, 1.3855, 1.3998]
    assert table.index[table["ratio"] <= table["bound"]].tolist() == [1, 2]


def test_lemma_1_sums_the_delannoy_numbers():
    D = [[theory.delannoy(i, j) for j in range(1, 31)] for i in range(1, 31)]
    trace = sum(D[i][i] for i in range(30))
    assert theory.lemma_1(1000)["ratio"][29] == (sum(map(sum, D)) - trace) / trace


def test_lemma_2():
    found = definiteness.compositions(3)
    assert found[0].first == ((1, 1), (1, 2), (2, 3))
    assert found[0].second == ((1, 1), (2, 1), (3, 2))
    assert found[0].composed == ((1, 1), (1, 1), (2, 2))
    for composition in found:
        from_zero = [(i - 1, j - 1) for i, j in composition.composed]
        assert composition.is_alignment == (from_zero in oracle.paths(2, 2))


def test_the_gaussian_is_not_divisible_but_lemma_3_mends_it():
    def least_eigenvalues(power, lam):
        points = theory.counterexample(power=power)
        return definiteness.divisibility_spectra(points, power, lam).min()

    gaussian = least_eigenvalues(power=2, lam=1)
    assert gaussian["τ(g)"] < -1e-6
    assert gaussian["τ(κ)"] > 0
    assert least_eigenvalues(power=2, lam=2)["τ(κ)"] < -1e-6
    assert least_eigenvalues(power=1, lam=1)["τ(g)"] > 0


def test_the_triangle_is_positive_definite_and_the_box_is_not():
    for T in range(2, 20):
        spectra = definiteness.band_spectra(T, 40)
        assert spectra["triangle"].min() > 0 > spectra["box"].min()


def test_dtw_breaks_the_triangle_inequality():
    assert definiteness.broken_triangle([[0], [1, 1, 1, 1], [1]]) == [0, 2, 1]
    assert definiteness.triangle_sides([0], [1], [1, 1, 1, 1]).tolist() == [1, 0, 2]
    assert definiteness.broken_triangle([[0], [1], [3]]) is None


@pytest.mark.parametrize("count", [1, 2, 3, 30, 200])
@pytest.mark.parametrize(
    "kernel", [GA(5), GA(1e-3), GA(1e9), DTW(), gak.DTAK(9, temperature=0.1)], ids=repr
)
def test_kernel_pca_is_the_leading_eigenvectors_of_the_centred_matrix(kernel, count):
    series = gak.generate("cbf", n=200, length=30).series[:count]
    gram = kernel([x[: 12 + k % 3 * 9] for k, x in enumerate(series)])
    centring = np.eye(count) - 1 / count
    centred = centring @ gram @ centring
    eigenvalues = np.linalg.eigvalsh(centred)[::-1]
    spreads = np.append(eigenvalues, 0)[:2].clip(0)  # One series has only one eigenvalue.

    places = theory.kernel_pca(gram)
    np.testing.assert_allclose(places.T @ places, np.diag(spreads), atol=1e-9)
    np.testing.assert_allclose(centred @ places, places * spreads, atol=1e-7)


def test_spectra():
    gram = GA(5)(gak.load("GunPoint").series[:30])
    assert theory.spectrum([[1, 2], [2, 1]]).tolist() == pytest.approx([3, -1])
    assert theory.dominance([[1, 1e-30], [1e-30, 1]]) == 1e-30
    with pytest.raises(ValueError, match="symmetric"):
        theory.spectrum(gram[:5])


@pytest.mark.parametrize("count", [5, 41], ids=["side by side", "in turn"])
def test_dominances_are_the_oracles_in_the_kernels_order(count):
    X = list(np.random.default_rng(0).normal(size=(count, 4, 2)))
    kernels = [GA(3), DTW(temperature=9), GA(1, T=2), GA(3)]
    expected = []
    for kernel in kernels:
        logs = oracle.log_gram(kernel, X, X)
        gram = np.exp(logs - np.add.outer(logs.diagonal(), logs.diagonal()) / 2)
        expected.append((gram.sum() - count) / count)

    done = []
    with ThreadPoolExecutor(2) as pool:
        found = theory.dominances(kernels, X, executor=pool, progress=done.append)
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    assert done == sorted(done)
    assert done[-1] == 1


@pytest.mark.parametrize("kernels", [GA(1), ["GA"]], ids=repr)
def test_dominances_need_a_list_of_kernels(kernels):
    with pytest.raises(ValueError, match="kernels must be a list"):
        theory.dominances(kernels, [[1, 2], [2, 1]])


@pytest.mark.parametrize(
    ("kernel", "faults"),
    [
        (GA(12), []),
        (GA(0.01), ["identity"]),
        (GA(1e4), ["ones"]),
        (DTW(temperature=9), ["negative"]),
    ],
)
def test_ruined_gram_matrices_are_noticed(kernel, faults):
    X = gak.load("GunPoint").series[:50]
    assert list(faults_of_gram(kernel(X), kernel, X)) == faults


def test_ruined_sets_are_noticed():
    lengths = np.array([20, 20, 25, 60])
    data = Dataset([np.arange(length) for length in lengths])
    faults = faults_of_lengths(lengths, GA(1, T=5)) | faults_of_set(data)
    assert list(faults) == ["band", "lengths", "duplicates"]
    zero_pairs = (GA(100, T=5)(data.series) == 0).sum() // 2
    assert f"0 for {zero_pairs} of the 6 pairs" in faults["band"]
    assert faults_of_set(gak.load("GunPoint")) == {}
    assert faults_of_lengths(np.full(9, 150), GA(1, T=1)) == {}
