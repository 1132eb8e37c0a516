import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import Dataset
from gak.learn import experiment
from gak.learn.svm import stratified_folds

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
        gak.TunedSVC, "fit", lambda self, X, y, **more: (sizes.append(len(X)), real(self, X, y, **more))
    )
    rows = gak.compare(DATA, kernels=["GA"])
    assert sizes == [10] * 9
    assert rows[["repeat", "fold"]].to_numpy().tolist() == [[r, f] for r in range(3) for f in range(3)]
    pd.testing.assert_frame_equal(rows, gak.compare(DATA, kernels=["GA"]))
    assert not rows.equals(gak.compare(DATA, kernels=["GA"], random_state=1))


def test_libras_agrees_with_a_plain_implementation():
    summary = experiment.summarise(gak.compare(gak.load("Libras"))).set_index("kernel")
    plain = {"DTW": (16.5, 2.8), "SC": (17.5, 2.8), "DTAK": (18.1, 3.6), "GA": (25.6, 4.8), "TGA": (26.1, 3.6)}
    for kernel, (mean, deviation) in plain.items():
        assert abs(summary["error %"][kernel] - mean) < deviation
    assert summary["with ridge"].tolist() == [9, 9, 9, 0, 0]


def test_a_fixed_band():
    assert set(gak.compare(DATA, kernels=["TGA", "SC"], T=3, repeats=1)["T"]) == {3}


@pytest.mark.parametrize(("name", "mistakes"), [("GunPoint", 14), ("JapaneseVowels", 19)])
def test_tuning_beats_the_nearest_neighbour(name, mistakes):
    data = gak.load(name)
    train, test = experiment.split(data)
    nearest, tuned = (experiment.evaluate(method, data, train, test)["error"] for method in ("1-NN DTW", "tempered"))
    assert nearest == pytest.approx(mistakes / len(test))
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
