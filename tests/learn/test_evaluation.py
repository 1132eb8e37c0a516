"""`gak.evaluate` on classifiers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR

import gak
from benchmarks import awkward_sets as sets
from gak import progress_bar
from gak.datasets import Dataset
from gak.learn.assessment.baseline import nearest_in_folds
from gak.learn.assessment.reports import interval
from gak.learn.folds import stratified_folds
from tests import oracle

DATA = gak.generate("cbf", n=40, length=12, noise=0.4)
X = np.array(DATA.series)[..., 0]
Y = DATA.labels


def test_the_figures_on_a_sets_own_split():
    found = gak.evaluate(SVC(), DATA)
    predicted = SVC().fit(X[:20], Y[:20]).predict(X[20:])
    right = predicted == Y[20:]
    assert found.predictions["predicted"].tolist() == predicted.tolist()
    assert 0.4 < found.accuracy == right.mean() < 1
    wilson = binomtest(right.sum(), 20).proportion_ci(method="wilson")
    assert found.interval == pytest.approx(wilson)
    assert found.balanced_accuracy == pytest.approx(balanced_accuracy_score(Y[20:], predicted))
    assert found.recall == {label: right[Y[20:] == label].mean() for label in set(Y)}
    assert found.majority_share == 7 / 20
    nearest = oracle.log_gram(gak.DTW(), X[20:], X[:20]).argmax(axis=1)
    assert found.dtw_accuracy == np.mean(Y[nearest] == Y[20:])
    assert f"Accuracy: {right.mean():.1%}" in str(found)
    assert "own split" in found.method


@pytest.mark.parametrize(
    "model", [gak.AutoClassifier(), gak.KernelSVC(), make_pipeline(gak.KernelTransformer(), SVC())]
)
def test_ragged_series_are_each_tested_once(model):
    data = Dataset([x[: 10 + k % 2] for k, x in enumerate(X)], Y, ids=[f"s{k}" for k in range(40)])
    found = gak.evaluate(model, data, folds=2)
    assert found.predictions["series"].tolist() == data.ids.tolist()
    assert found.accuracy > found.majority_share
    assert not hasattr(model, "classes_")


@pytest.mark.parametrize("kin", ["groups", "copies"])
def test_groups_and_copies_stay_together(kin):
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(40), 3)
    series = rng.normal(size=(40, 8))[subjects] + (kin == "groups") * rng.normal(0, 0.01, (120, 8))
    data = Dataset(series, subjects % 2, groups=subjects if kin == "groups" else None)
    found = gak.evaluate(KNeighborsClassifier(1), data)
    assert (found.predictions.groupby(subjects)["fold"].nunique() == 1).all()
    assert found.interval[0] < 0.5 < found.interval[1]
    assert found.dtw_accuracy < 0.75


def test_the_interval_covers_the_truth_when_groups_err_together():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(12), 20)
    covered = []
    for _ in range(400):
        right = rng.random(240) < rng.beta(4, 1, 12)[groups]  # the groups' mean accuracy is 0.8
        low, high = interval(right, groups)
        covered.append(low < 0.8 < high)
    assert np.mean(covered) > 0.92


def test_classes_that_were_never_tested_or_trained_on_and_leaks_are_named():
    data = Dataset(
        X[[0, 1, 2, 3, 0, 5]],
        ["a", "b", "early", "a", "a", "late"],
        n_train=4,
        groups=list("pqrstp"),
    )
    found = gak.evaluate(DummyClassifier(), data)
    assert (found.never_tested, found.never_trained) == (["b", "early"], ["late"])
    assert "Never tested: 'b', 'early'" in str(found)
    assert "never trained on: 'late'" in str(found)
    assert "1 of the test series have an exact copy" in str(found)
    assert "1 of the test series share a group" in str(found)


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_a_class_of_one_counts_as_a_mistake_wherever_it_stands(order):
    labels = np.array(["lone", *Y[1:]])
    found = gak.evaluate(KNeighborsClassifier(1), Dataset(X[order], labels[order]))
    assert found.never_trained == ["lone"]
    assert found.recall["lone"] == 0


@pytest.mark.parametrize(
    ("model", "data", "cause"),
    [
        (SVR(), DATA, "no numeric targets"),
        (SVC, DATA, "must be a scikit-learn classifier"),
        (SVC(), X, "must be a gak.Dataset"),
        (SVC(), Dataset(X), "no labels"),
        (SVC(), Dataset(X, Y == "bell", groups=Y == "bell"), "Record each class at least twice"),
        (SVC(), Dataset(X[:6], list("aaaaab"), groups=list("112233")), "only one class"),
        (SVC(), Dataset([x[: 10 + k % 2] for k, x in enumerate(X)], Y), "Resample them first"),
    ],
)
def test_bad_input_is_named(model, data, cause):
    with pytest.raises(ValueError, match=cause):
        gak.evaluate(model, data)


@pytest.mark.parametrize(
    "again",
    [
        lambda x: x.round(1),
        lambda x: x.round(4),
        lambda x: np.trunc(10 * x) / 10,
        lambda x: x.astype(np.float32),
        lambda x: x + 0.003 * np.sin(1e3 * x),
    ],
    ids=["one decimal", "four decimals", "cut off", "single floats", "a little noise"],
)
def test_near_copies_stay_in_one_fold(again):
    first = sets.noise()
    data = Dataset([*first.series, *map(again, first.series)], np.tile(first.labels, 2))
    found = gak.evaluate(KNeighborsClassifier(1), data)
    folds = found.predictions["fold"].to_numpy()
    np.testing.assert_array_equal(folds[:60], folds[60:])
    assert "near copies (60) stay" in found.method


@pytest.mark.parametrize("count", [9, 60])
def test_classes_with_hardly_any_noise_are_not_taken_for_copies(count):
    data = replace(gak.generate("noisy", n=count, noise=1e-3), n_train=None)
    assert gak.evaluate(KNeighborsClassifier(1), data).accuracy == 1


def test_the_interval_of_folds_covers_the_truth_on_noise():
    """Two neighbours are right or wrong together, which a plain binomial interval overlooks."""
    labels = np.arange(40) % 2
    covered = []
    for seed in range(600):
        rng = np.random.default_rng(seed)
        points = rng.normal(size=40)
        is_right = np.empty(40, bool)
        for train, test in stratified_folds(labels, 5, 1, rng):
            nearest = train[np.abs(points[test, None] - points[train]).argmin(axis=1)]
            is_right[test] = labels[nearest] == labels[test]
        low, high = interval(is_right, np.arange(40), is_in_folds=True)
        covered.append(low < 0.5 < high)
    assert np.mean(covered) >= 0.95


def test_the_report_says_what_its_groups_are(tmp_path):
    def method(data):
        return gak.evaluate(DummyClassifier(), data, baseline=False).method

    recordings = Dataset(X, Y)
    assert "has no groups" in method(recordings)
    assert "the 40 recordings" in method(recordings.windows(6))
    by_subject = replace(recordings, groups=[f"s{k % 8}" for k in range(40)])
    assert "the 8 subjects, or whatever else names such as 's0'" in method(by_subject.windows(6))

    table = pd.DataFrame(X).add_prefix("t").assign(label=Y, patient=by_subject.groups)
    table.to_csv(tmp_path / "set.csv", index=False)
    assert "8 values of the column 'patient'" in method(gak.load(tmp_path / "set.csv"))


def test_the_baseline_in_folds_is_each_folds_nearest_neighbour():
    data = Dataset(X, targets=np.arange(40))
    folds = gak.folds_of(data, numeric=True)
    logs = oracle.log_gram(gak.DTW(), X, X)
    expected = [train[logs[np.ix_(test, train)].argmax(axis=1)] for train, test in folds]
    np.testing.assert_array_equal(nearest_in_folds(data.series, folds), np.concatenate(expected))


def test_the_baseline_shortens_long_series_and_says_so():
    found = gak.evaluate(DummyClassifier(), gak.generate("noisy", n=12, length=40_000))
    assert found.dtw_accuracy == 1
    assert "averaged to 512 points" in found.method


def test_a_long_run_shows_its_progress_unless_someone_listens(monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "_SECONDS_BETWEEN_LINES", 0)
    gak.evaluate(SVC(), DATA)
    assert "Evaluating: 100%" in capsys.readouterr().err
    gak.evaluate(SVC(), DATA, progress=lambda done: None)
    assert not capsys.readouterr().err
