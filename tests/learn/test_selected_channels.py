"""A channel that was left out of a training set is left out of new series, however they come."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gak

NAMES = ("acc_x", "acc_y", "gyro_x", "gyro_y")
KEPT = ["gyro_x", "acc_x"]
SLOPES = gak.views.Differences()  # it shows if it is taken twice


def motions(seed, names=NAMES):
    rng = np.random.default_rng(seed)
    labels = np.tile(["slow", "fast"], 6)
    series = [rng.normal(size=(40, 4)) for _ in labels]
    for x, label in zip(series, labels, strict=True):
        x[:, 2] += 2 * np.sin(np.arange(40) / (4 if label == "slow" else 1))
    return gak.Dataset(series, labels, channel_names=names)


def by_hand(data):
    return gak.Dataset([x[:, [2, 0]] for x in data.series], data.labels)


def test_channels_are_kept_in_the_order_given():
    data = motions(0)
    for wanted in (KEPT, [2, 0], ("GYRO_X", np.int64(0))):
        kept = data.select_channels(wanted)
        assert kept.channel_names == tuple(KEPT)
        np.testing.assert_array_equal(kept.series, by_hand(data).series)
        assert repr(kept.recipe) == "data.select_channels(['gyro_x', 'acc_x'])"
    assert data.select_channels("acc_y").series[0].shape == (40, 1)


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        (["acc_z"], "no channel 'acc_z'.*has acc_x, acc_y"),
        ([4], "no channel 4"),
        ([True, False], "no channel True"),
        ([], "at least one"),
        (["acc_x", 0], "'acc_x' occurs twice"),
    ],
)
def test_a_wrong_choice_is_named(wanted, words):
    with pytest.raises(ValueError, match=words):
        motions(0).select_channels(wanted)


@pytest.mark.parametrize("names", [NAMES, None])
@pytest.mark.parametrize("is_first", [True, False])
def test_new_series_may_have_all_channels_or_just_those_kept(names, is_first, tmp_path):
    def prepared(data):
        if is_first:
            return data.select_channels([2, 0]).apply(SLOPES).windows(20)
        return data.apply(SLOPES).windows(20).select_channels([2, 0])

    gak.KernelSVC().fit(prepared(motions(0, names))).save(tmp_path / "model.npz")
    model = gak.load_model(tmp_path / "model.npz")
    oracle = gak.KernelSVC().fit(by_hand(motions(0)).apply(SLOPES).windows(20))
    new = motions(1, names)
    expected = oracle.decision_function(by_hand(new))
    for given in (
        new,
        motions(1),
        np.array(new.series),
        by_hand(new).series,
        new.select_channels([2, 0]),
        new.select_channels([0, 1, 2]).apply(SLOPES),
        new.apply(SLOPES),
        new.apply(SLOPES).series,
        prepared(new),
        prepared(new).series,
    ):
        np.testing.assert_allclose(model.decision_function(given), expected, atol=1e-12)


def test_a_change_of_order_is_made_once():
    data = motions(0, None).select_channels([1, 0, 3, 2])
    model = gak.KernelSVC().fit(data)
    expected = model.decision_function(data)
    for given in (data.series, motions(0).series):
        np.testing.assert_allclose(model.decision_function(given), expected)


def test_after_a_step_that_mixes_channels_all_are_needed():
    centred = gak.views.Centred()
    model = gak.KernelSVC().fit(motions(0).apply(centred).select_channels(KEPT))
    oracle = gak.KernelSVC().fit(by_hand(motions(0).apply(centred)))
    expected = oracle.decision_function(by_hand(motions(1).apply(centred)))
    for given in (motions(1), motions(1).series):
        np.testing.assert_allclose(model.decision_function(given), expected)
    with pytest.raises(ValueError, match="lack acc_y, gyro_y"):
        model.predict(motions(1).select_channels(KEPT))


def long_table(data):
    tables = [pd.DataFrame(x, columns=NAMES).assign(id=at) for at, x in enumerate(data.series)]
    return pd.concat(tables).assign(label=np.repeat(data.labels, 40))


def test_a_new_file_needs_only_the_channels_that_were_kept(tmp_path):
    model = gak.KernelSVC().fit(gak.load(long_table(motions(0))).select_channels(KEPT))
    new = long_table(motions(1))
    expected = model.label(new)
    assert (expected["predicted"] == motions(1).labels).all()
    for columns in (["id", *KEPT], ["acc_x", "acc_y", "gyro_x", "id", "label"]):
        new[columns].to_csv(tmp_path / "new.csv", index=False)
        pd.testing.assert_frame_equal(model.label(tmp_path / "new.csv"), expected)
    with pytest.raises(ValueError, match="lack gyro_x"):
        model.label(new.drop(columns="gyro_x"))


def test_a_channel_that_is_left_out_may_have_missing_values_in_a_new_file():
    model = gak.KernelSVC().fit(gak.load(long_table(motions(0))).select_channels(KEPT))
    new = long_table(motions(1)).reset_index(drop=True)
    expected = model.label(new)
    new.loc[3:9, "acc_y"] = np.nan
    pd.testing.assert_frame_equal(model.label(new), expected)


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
@pytest.mark.parametrize("names", [NAMES, None])
def test_a_saved_set_remembers_what_was_left_out(suffix, names, tmp_path):
    data = motions(0, names).select_channels([2, 0])
    data.save(tmp_path / f"set{suffix}")
    again = gak.load(tmp_path / f"set{suffix}")
    assert (again.preparation, again.channel_names) == (data.preparation, data.channel_names)
    new = motions(1, names)
    assert (gak.KernelSVC().fit(again).predict(new) == new.labels).all()


@pytest.mark.slow
def test_segmenters_and_searches_leave_the_channel_out_too():
    workouts = gak.generate_workouts(4, seconds=20)
    kept = workouts.select_channels([0, 2])
    model = gak.AutoSegmenter(window=16).fit(kept.select([0, 1]))
    (expected,) = model.predict(kept.select([2]))
    for given in (workouts.select([2]), workouts.series[2], workouts.series[2][:, [0, 2]]):
        assert np.mean(model.predict(given)[0] == expected) == 1

    example = gak.Dataset([workouts.series[0][50:90]], channel_names=workouts.channel_names)
    best = gak.find(example, replace(kept, times=None, grid=None), n=1)
    assert best["start"].tolist() == [50]
