"""The automatic models on sets that mislead a careless method."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import gak
from benchmarks import awkward_sets as sets
from benchmarks.accuracy import split
from gak.learn.assessment.baseline import nearest_neighbour
from gak.learn.embedding import automatic
from gak.learn.heads.dividing import narrowest_gap
from gak.learn.inputs import StrayValueWarning
from gak.learn.remarks import what_views_miss, why_so_many

pytestmark = pytest.mark.filterwarnings("ignore:Series unlike")

PLAIN = sets.plain(45)


def fitted_and_accuracy(data):
    train, test = split(data)
    model = gak.AutoClassifier().fit(train)
    return model, model.score(test, test.labels)


def reopened(model, tmp_path):
    model.save(tmp_path / "model.npz")
    return gak.load_model(tmp_path / "model.npz")


@pytest.mark.parametrize(
    "data",
    [
        sets.bumps(72),
        sets.bumps(24),
        sets.one_example(100),
        sets.one_example(100, warping=0.7, noise=0.1),
        sets.one_example(100, is_walk=True, corners=64, warping=0, noise=1),
    ],
)
def test_strong_warping_is_learnt_as_well_as_by_the_plain_methods(data):
    train, test = split(data)
    of_dtw = np.mean(train.labels[nearest_neighbour(train, test)] == test.labels)
    of_svm = gak.KernelSVC().fit(train).score(test, test.labels)
    model, accuracy = fitted_and_accuracy(data)
    assert accuracy >= max(of_dtw, of_svm) - 0.03
    assert "Order" in model.views_["view"].tolist()


def test_an_easy_set_gets_no_sharp_view_and_keeps_its_trends():
    model, _ = fitted_and_accuracy(PLAIN)
    assert model.views_["view"].iloc[-1] == "Matches"
    assert not what_views_miss(model)


def test_the_model_says_what_it_leaves_out():
    model, _ = fitted_and_accuracy(sets.drifting(sets.among_noise(PLAIN, 10)))
    assert "best straight line" in what_views_miss(model)
    assert "only the channel 6:" in what_views_miss(model)


def test_a_few_classes_with_two_series_leave_the_views_a_score():
    data = sets.one_example(30).select(np.arange(32))
    model = gak.AutoClassifier().fit(data)
    assert model.views_["accuracy"].between(0, 1).all()


@pytest.mark.parametrize(
    "data",
    [
        sets.among_noise(PLAIN),
        sets.drifting(PLAIN),
        sets.drifting(PLAIN, 1e6),
        sets.drifting(PLAIN, degree=3),
        sets.drifting(sets.among_noise(PLAIN, 10)),
        replace(PLAIN, series=[1e6 * PLAIN.series[0], *PLAIN.series[1:]]),
    ],
    ids=["noise", "slopes", "steep slopes", "curves", "slopes and noise", "one in other units"],
)
def test_what_drowns_the_signal_is_left_out(data, tmp_path):
    model, accuracy = fitted_and_accuracy(data)
    assert accuracy >= 0.9
    new = data.series[-5:]
    found = reopened(model, tmp_path).predict_proba(new)
    np.testing.assert_allclose(found, model.predict_proba(new), atol=1e-12)


def test_a_slope_that_is_the_class_stays():
    rng = np.random.default_rng(0)
    labels = np.arange(80) % 2
    X = (labels + rng.uniform(0, 0.7, 80))[:, None] * np.arange(40) + rng.normal(size=(80, 40))
    _, accuracy = fitted_and_accuracy(gak.Dataset(X, labels, n_train=40))
    assert accuracy >= 0.95


@pytest.mark.filterwarnings("ignore:The model learns from all")
@pytest.mark.parametrize(
    ("data", "is_banded"),
    [(gak.generate("noisy", n=240), True), (gak.generate("warped", n=240, noise=1), False)],
)
def test_a_large_set_gets_a_band_only_if_that_costs_nothing(monkeypatch, data, is_banded):
    monkeypatch.setattr(automatic, "MAX_FULL_MATRIX", 100)
    monkeypatch.setattr(automatic, "AUTO_LANDMARKS", 100)
    model, accuracy = fitted_and_accuracy(data)
    assert (model.kernel_.kernels[0].kernel.T is not None) == is_banded
    assert accuracy > 0.9


def test_a_skewed_target_is_learnt_by_its_logarithm(tmp_path):
    train, test = split(sets.waves(80, skew=2))
    model = gak.AutoRegressor().fit(train)
    found = model.predict(test)
    assert found.min() > 0
    assert np.median(np.abs(found / test.targets - 1)) < 0.25
    np.testing.assert_allclose(reopened(model, tmp_path).predict(test), found)
    assert model.explain(test.series[0]).value == pytest.approx(found[0])


@pytest.mark.parametrize("value", [9999, -9999, 30])
def test_a_wrong_target_is_named_and_left_out(value):
    data = sets.with_target(sets.waves(60), value)
    train, test = split(data)
    with pytest.warns(StrayValueWarning, match=f"Series 3 has a target of {value}"):
        model = gak.AutoRegressor().fit(train)
    assert model.score(test, test.targets) > 0.95
    assert model.support_.tolist() == [0, 1, 2, *range(4, 60)]
    assert f"Series 3 has a target of {value}" in str(gak.evaluate(model, data, baseline=False))


@pytest.mark.filterwarnings("error")
def test_rare_high_targets_that_the_series_bear_out_are_kept():
    data = sets.waves(40)
    series = [x + 3 * (at < 4) for at, x in enumerate(data.series)]
    model = gak.AutoRegressor().fit(series, data.targets + 100 * (np.arange(80) < 4))
    assert len(model.support_) == 80
    assert model.predict(series[:4]).min() > 50


@pytest.mark.parametrize("shape", ["cbf", "shifted", "warped"])
def test_a_small_cluster_is_found_beside_a_large_one(shape, tmp_path):
    data = sets.unequal(gak.generate(shape, n=300), 100, 5)
    new = sets.unequal(gak.generate(shape, n=60, seed=1), 15, 5)
    model = gak.AutoClusterer(2).fit(data)
    assert adjusted_rand_score(data.labels, model.labels_) >= 0.8
    assert adjusted_rand_score(new.labels, reopened(model, tmp_path).predict(new)) >= 0.8
    np.testing.assert_array_equal(model.predict(data), model.labels_)


def test_four_clumps_are_four_clusters():
    data = gak.load("BasicMotions")
    model = gak.AutoClusterer().fit(data)
    assert adjusted_rand_score(data.labels, model.labels_) == 1
    assert "2 have the best mean silhouette" in why_so_many(model)
    assert "But it chose 4" in why_so_many(model)


def test_a_gap_is_the_distance_over_the_deviations():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], 4000)
    places = rng.normal(size=(12000, 5)) * np.array([1, 2, 1])[labels, None]
    places[:, 0] += np.array([0, 9, 100])[labels]
    assert narrowest_gap(places, labels) == pytest.approx(9 / (1 + 2), rel=0.03)
