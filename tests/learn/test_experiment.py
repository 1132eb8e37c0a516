"""The paper's experiment, against a plain implementation on the oracle's kernel values."""

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

import gak
from gak.datasets import Dataset
from gak.learn.assessment import experiment
from gak.learn.folds import stratified_folds
from tests import oracle

DATA = gak.generate("cbf", n=30, length=16, noise=0.4)
FACTORS = (0.2, 0.5, 1, 2, 5)


def test_folds_are_stratified_thirds():
    labels = np.repeat(["a", "b", "c"], [9, 20, 1])
    folds = stratified_folds(labels, 3, 2, np.random.RandomState(0))
    assert len(folds) == 6
    assert sorted(np.concatenate([third for _, third in folds[:3]])) == list(range(30))
    for rest, third in folds:
        assert sorted([*rest, *third]) == list(range(30))
        assert (len(third), (labels[third] == "a").sum()) == (10, 3)


@pytest.mark.slow
def test_it_trains_on_one_third_and_is_seeded(monkeypatch):
    sizes = []
    fit = gak.TunedSVC.fit

    def spy(self, X, y, **options):
        sizes.append(len(X))
        return fit(self, X, y, **options)

    monkeypatch.setattr(gak.TunedSVC, "fit", spy)
    rows = gak.compare(DATA, kernels=["GA"])
    assert sizes == [10] * 9
    assert rows["repeat"].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert rows["fold"].tolist() == [0, 1, 2] * 3
    pd.testing.assert_frame_equal(rows, gak.compare(DATA, kernels=["GA"]))
    assert not rows.equals(gak.compare(DATA, kernels=["GA"], random_state=1))


def plain_grid(family, X):
    """The kernels of Table 2, at temperature 1."""
    L = np.median([len(x) for x in X])
    sigma = gak.heuristic_sigma(X)
    bands = sorted({int(L / 4 + 0.5), int(L / 2 + 0.5)})
    return {
        "DTW": [gak.DTW()],
        "SC": [gak.DTW(T=T) for T in bands],
        "DTAK": [gak.DTAK(f * sigma / L**0.5) for f in FACTORS[:4]],
        "GA": [gak.GA(f * sigma) for f in FACTORS],
        "TGA": [gak.GA(f * sigma, T=T) for f in FACTORS for T in bands],
    }[family]


def plain_grams(family, data, train):
    """Each temperature of each kernel, with the whole set's Gram matrix and its ridge."""
    for kernel in plain_grid(family, [data.series[index] for index in train]):
        logs = oracle.log_gram(kernel, data.series, data.series)
        logs -= np.add.outer(logs.diagonal(), logs.diagonal()) / 2
        if family in ("GA", "TGA"):
            temperatures = [1]
        else:
            sizes = np.abs(logs[np.ix_(train, train)])[np.triu_indices(len(train), 1)]
            temperatures = np.median(sizes[np.isfinite(sizes)]) * np.array(FACTORS)
        for temperature in temperatures:
            gram = np.exp(logs / temperature)
            least = np.linalg.eigvalsh(gram[np.ix_(train, train)])[0]
            yield temperature, gram + max(0, -1.001 * least) * np.eye(len(gram))


def plain_run(family, data, train, test, seed):
    """One run of §5: the test error, and the temperature that was chosen."""
    y = data.labels
    folds = stratified_folds(y[train], 3, 2, np.random.RandomState(seed))

    def error(gram, C, known, unknown):
        svm = SVC(kernel="precomputed", C=C).fit(gram[np.ix_(known, known)], y[known])
        return 1 - svm.score(gram[np.ix_(unknown, known)], y[unknown])

    candidates = []
    for temperature, gram in plain_grams(family, data, train):
        for C in (1, 100, 1e4):
            errors = [error(gram, C, train[known], train[unknown]) for known, unknown in folds]
            candidates.append((round(np.mean(errors), 9), gram, C, temperature))
    _, gram, C, temperature = min(candidates, key=lambda candidate: candidate[0])
    return error(gram, C, train, test), temperature


@pytest.mark.parametrize("checked", [1, pytest.param(3, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_each_row_is_its_own_kernels_result_in_a_plain_implementation(checked):
    whole = gak.generate("shifted", n=54, length=20, noise=0.25, seed=1)
    data = Dataset([x[: 20 - k % 4] for k, x in enumerate(whole.series)], whole.labels)
    rng = np.random.RandomState(0)
    seed = rng.randint(2**31)
    folds = stratified_folds(data.labels, 3, 1, rng)
    errors = set()
    for family, rows in gak.compare(data, repeats=1).groupby("kernel"):
        expected = [plain_run(family, data, third, rest, seed) for rest, third in folds[:checked]]
        np.testing.assert_allclose(rows[["error", "temperature"]][:checked], expected, rtol=1e-9)
        errors.add(tuple(expected))
    assert len(errors) == 5, "with two kernels level, this would miss a swap"


@pytest.mark.slow
def test_libras_agrees_with_a_plain_implementation():
    summary = experiment.summarise(gak.compare(gak.load("Libras"))).set_index("kernel")
    plain = {
        "DTW": (16.5, 2.8),
        "SC": (17.5, 2.8),
        "DTAK": (18.1, 3.6),
        "GA": (25.6, 4.8),
        "TGA": (26.1, 3.6),
    }
    for kernel, (mean, deviation) in plain.items():
        assert abs(summary["error %"][kernel] - mean) < deviation
    assert summary["with ridge"].tolist() == [9, 9, 9, 0, 0]


def test_a_fixed_band():
    assert set(gak.compare(DATA, kernels=["TGA", "SC"], T=3, repeats=1)["T"]) == {3}


@pytest.mark.parametrize(("name", "mistakes"), [("GunPoint", 14), ("JapaneseVowels", 19)])
@pytest.mark.slow
def test_tuning_beats_the_nearest_neighbour(name, mistakes):
    data = gak.load(name)
    train = data.select(slice(data.n_train))
    test = data.select(slice(data.n_train, None))
    nearest = experiment.tune_and_test("1-NN DTW", train, test)["error"]
    tuned = experiment.tune_and_test("tempered", train, test)["error"]
    assert nearest == pytest.approx(mistakes / len(test.series))
    assert tuned < 0.75 * nearest


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (DATA, {"kernels": ["SVM"]}, "kernels must be"),
        (DATA, {"T": 3}, "T applies to"),
        (DATA, {"repeats": 0}, "repeats must be"),
        (DATA.series, {}, "data must be"),
        (Dataset(DATA.series), {}, "label"),
        (Dataset(DATA.series[:2], ["a", "b"]), {}, "Each third"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        gak.compare(data, **options)
