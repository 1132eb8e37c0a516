"""Codes for "missing", such as 9999, among the measurements."""

import warnings

import numpy as np
import pytest

import gak
from benchmarks import awkward_sets as sets
from benchmarks.accuracy import split
from gak.datasets.fill_values import FillValues
from gak.datasets.loading import read
from gak.learn.inputs import StrayValueWarning

pytestmark = pytest.mark.filterwarnings("error")

TRAIN, TEST = split(sets.plain(30))


def noise_with(cells, scale=1):
    X = np.random.default_rng(0).normal(0, scale, (40, 30, 2))
    for at, value in enumerate(cells):
        X[at, 5, 1] = value
    return list(X)


@pytest.mark.parametrize(
    "cells",
    [
        [9999],
        [-999],
        [999.9],
        [1e20],
        [-1.7e308],
        [32767],
        [9999] * 30,
        [9999, -9999, 1e20],
    ],
)
def test_fill_values_are_found_and_bridged(cells):
    series = noise_with(cells)
    fills = FillValues.of_set(series)
    assert list(fills.masks) == list(range(len(cells)))
    for x, bridged in zip(series[: len(cells)], fills.bridged(), strict=False):
        assert np.argwhere(x != bridged).tolist() == [[5, 1]]
        assert bridged[5, 1] == pytest.approx((x[4, 1] + x[6, 1]) / 2)


@pytest.mark.parametrize(
    "series",
    [
        noise_with([512.3]),
        noise_with([4095] * 20),
        noise_with([500] * 20),
        noise_with([512.3, 488.1]),
        noise_with([9999], scale=2000),
        noise_with([1], scale=0),
        noise_with(1e6 + np.arange(10)),
    ],
    ids=["a spike", "a limit", "a common spike", "two spikes", "in range", "a flag", "many values"],
)
def test_measurements_are_left_alone(series):
    assert not FillValues.of_set(series).masks


@pytest.mark.parametrize("value", [9999, 1e20])
def test_the_models_are_as_on_clean_data(value):
    spoilt = sets.with_value(TRAIN, value)
    with pytest.warns(StrayValueWarning, match=r"Series 3 has \S+ at point 10 of channel 1"):
        classifier = gak.AutoClassifier().fit(spoilt)
    clean = gak.AutoClassifier().fit(TRAIN)
    np.testing.assert_allclose(classifier.predict_proba(TEST), clean.predict_proba(TEST), atol=0.05)

    with pytest.warns(StrayValueWarning):
        clusterer = gak.AutoClusterer(3).fit(spoilt)
    np.testing.assert_array_equal(clusterer.labels_, gak.AutoClusterer(3).fit(TRAIN).labels_)
    assert np.abs(clusterer.barycentres_).max() < 1.5
    assert clusterer.recluster(spoilt, 2).n_clusters_ == 2
    with pytest.warns(StrayValueWarning):
        np.testing.assert_allclose(gak.barycentre(spoilt), gak.barycentre(TRAIN), atol=0.05)


@pytest.mark.parametrize("model", [gak.AutoClassifier(), gak.KernelSVC()])
def test_the_check_on_units_still_speaks(model):
    with warnings.catch_warnings(action="ignore", category=StrayValueWarning):
        model.fit(sets.with_value(TRAIN, 1e20))
    with pytest.warns(UserWarning, match="Check its units"):
        model.predict([1000 * x for x in TEST.series])


def test_a_new_series_with_one_gets_its_answer_and_a_note():
    model = gak.AutoClassifier().fit(TRAIN)
    table = model.label(sets.with_value(TEST, -9999))
    assert table["predicted"].tolist() == model.predict(TEST).tolist()
    assert table["note"].astype(bool).tolist() == [at == 3 for at in range(30)]
    assert "-9999 at point 10 of channel 1" in table["note"][3]


def test_reading_and_the_report_name_the_cell(tmp_path):
    data = sets.with_value(sets.plain(15), 1e20, positions=(20,))
    data.save(tmp_path / "set.csv")
    [doubt] = read(tmp_path / "set.csv").doubts
    assert "has 1e+20 at point 10" in str(doubt)
    [note] = [
        each for each in gak.evaluate(gak.AutoClassifier(), data, folds=2).notes if "fill" in each
    ]
    assert note.startswith("Series 20 has 1e+20 at point 10 of channel 1")


def test_a_code_in_a_channel_that_is_otherwise_constant_is_bridged():
    assert not np.any(FillValues.of_set(noise_with([-999], scale=0)).bridged())


@pytest.mark.parametrize("count", [4, 20])
def test_a_sensors_limit_that_tells_the_class_stays(count):
    series = noise_with([32767] * count)
    labels = np.arange(40) < count
    new = [x[::-1] for x in series]
    with warnings.catch_warnings(action="ignore"):  # of series that are unlike the training set
        found = gak.AutoClassifier().fit(series, labels).predict([np.roll(x, 11, 0) for x in new])
    np.testing.assert_array_equal(found, labels)
