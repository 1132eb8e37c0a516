import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

import gak
from gak.datasets import Dataset
from gak.learn import experiment
from gak.learn.training import stratified_folds
from tests import oracle

DATA = gak.generate("cbf", n=30, length=16, noise=0.4)


def test_folds_are_stratified_thirds():
    labels = np.repeat(["a", "b", "c"], [9, 20, 1])
    folds = stratified_folds(labels, 2, np.random.RandomState(0))
    assert len(folds) == 6
    assert sorted(np.concatenate([third for _, third in folds[:3]])) == list(range(30))
    for rest, third in folds:
        assert sorted([*rest, *third]) == list(range(30))
        assert (len(third), (labels[third] == "a").sum()) == (10, 3)


def test_it_trains_on_one_third_and_is_seeded(monkeypatch):
    sizes, real = [], gak.TunedSVC.fit
    monkeypatch.setattr(
        gak.TunedSVC,
        "fit",
        lambda self, X, y, **more: (sizes.append(len(X)), real(self, X, y, **more)),
    )
    rows = gak.compare(DATA, kernels=["GA"])
    assert sizes == [10] * 9
    assert rows[["repeat", "fold"]].to_numpy().tolist() == [
        [r, f] for r in range(3) for f in range(3)
    ]
    pd.testing.assert_frame_equal(rows, gak.compare(DATA, kernels=["GA"]))
    assert not rows.equals(gak.compare(DATA, kernels=["GA"], random_state=1))


def plain_grid(family, X):
    """Table 2, written out: kernels at temperature 1, and whether they get a temperature."""
    L, sigma, F = np.median([len(x) for x in X]), gak.heuristic_sigma(X), (0.2, 0.5, 1, 2, 5)
    bands = sorted({int(L / 4 + 0.5), int(L / 2 + 0.5)})
    return {
        "DTW": [gak.DTW()],
        "SC": [gak.DTW(T=T) for T in bands],
        "DTAK": [gak.DTAK(f * sigma / L**0.5) for f in F[:4]],
        "GA": [gak.GA(f * sigma) for f in F],
        "TGA": [gak.GA(f * sigma, T=T) for f in F for T in bands],
    }[family], "GA" not in family


def plain_run(family, data, train, test, seed):
    """One run of §5 on the oracle's kernel values: the test error, and the temperature that was chosen."""
    y, candidates = data.labels, []
    folds = [
        (train[a], train[b]) for a, b in stratified_folds(y[train], 2, np.random.RandomState(seed))
    ]

    def error(gram, C, known, unknown):
        svm = SVC(kernel="precomputed", C=C).fit(gram[np.ix_(known, known)], y[known])
        return 1 - svm.score(gram[np.ix_(unknown, known)], y[unknown])

    kernels, is_tempered = plain_grid(family, [data.series[at] for at in train])
    for kernel in kernels:
        logs = oracle.log_gram(kernel, data.series, data.series)
        logs -= np.add.outer(logs.diagonal(), logs.diagonal()) / 2
        sizes = np.abs(logs[np.ix_(train, train)])[np.triu_indices(len(train), 1)]
        for t in (
            np.median(sizes[np.isfinite(sizes)]) * np.array([0.2, 0.5, 1, 2, 5])
            if is_tempered
            else [1]
        ):
            gram = np.exp(logs / t)
            gram += max(0, -1.001 * np.linalg.eigvalsh(gram[np.ix_(train, train)])[0]) * np.eye(
                len(y)
            )
            candidates += [
                (round(np.mean([error(gram, C, *f) for f in folds]), 9), gram, C, t)
                for C in (1, 100, 1e4)
            ]
    _, gram, C, t = min(candidates, key=lambda candidate: candidate[0])
    return error(gram, C, train, test), t


@pytest.mark.parametrize("checked", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_each_row_is_its_own_kernels_result_in_a_plain_implementation(checked):
    whole = gak.generate("shifted", n=54, length=20, noise=0.25, seed=1)
    data = Dataset([x[: 20 - k % 4] for k, x in enumerate(whole.series)], whole.labels)
    rng = np.random.RandomState(0)
    seed, folds = rng.randint(2**31), stratified_folds(data.labels, 1, rng)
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
def test_tuning_beats_the_nearest_neighbour(name, mistakes):
    data = gak.load(name)
    train, test = data.select(slice(data.n_train)), data.select(slice(data.n_train, None))
    nearest, tuned = (
        experiment.tune_and_test(method, train, test)["error"]
        for method in ("1-NN DTW", "tempered")
    )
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
