"""`diagnose` says what channels and more data are worth, and nothing where all is chance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gak
from benchmarks.awkward_sets import among_noise
from benchmarks.diagnosis import noises, worn_anyhow
from gak.learn.assessment.evaluation import assess
from gak.learn.diagnosis import channels
from gak.learn.diagnosis.stand_in import StandIn

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.slow
def test_a_sensor_that_misleads_is_to_be_left_out():
    data = worn_anyhow()
    report = gak.diagnose(data, folds=3)
    assert report.best_channels == ("acc_x", "acc_y")
    assert set(report.channels["channel"][:2]) == {"acc_x", "acc_y"}

    model = gak.AutoClassifier()
    with_all = gak.evaluate(model, data, folds=3)
    with_fewer = gak.evaluate(model, data.select_channels(report.best_channels), folds=3)
    pd.testing.assert_frame_equal(report.predictions, with_all.predictions)
    sets = dict(report.channel_sets.to_numpy())
    assert sets["acc_x and acc_y"] == pytest.approx(with_fewer.accuracy)
    assert (
        f"Keep only acc_x and acc_y: the accuracy is {with_fewer.accuracy:.1%} with fewer "
        f"channels, and {with_all.accuracy:.1%} with all."
    ) in report.advice
    assert repr(report).endswith(report.advice[-1])


def test_the_one_channel_that_tells_is_found_among_many():
    data = among_noise(gak.generate("cbf", n=60, length=24), 40)
    table = gak.diagnose(data).channels
    assert list(table) == ["channel", "alone", "without", "worth"]
    assert sorted(table.index) == list(range(41))
    assert table["channel"].iloc[0] == "channel_21"
    assert table["alone"].iloc[0] > 0.8 > 0.65 > table["alone"].iloc[1]
    assert table["worth"].idxmax() == 20


def test_a_fold_picks_its_channels_without_the_labels_that_it_tests():
    data = replace(among_noise(gak.generate("cbf", n=45, length=16), 30), n_train=None)
    report, trial = assess(gak.AutoClassifier(), data, 3, 0, baseline=False)
    train, test = trial.folds[0]
    labels = data.labels.copy()
    labels[test] = np.roll(labels[test], 1)
    picks = []
    for each in (data, replace(data, labels=labels)):
        stand_in = StandIn.of(report.models[0], each, 0).among(train)
        assert stand_in.owners.tolist() == train.tolist()
        picks.append(channels._pick(stand_in, []))
    assert picks[0] == picks[1]
    assert 15 in picks[0]


@pytest.mark.parametrize(
    ("names", "sensors"),
    [
        (("ax", "wx", "ay", "wy"), [(0, 2), (1, 3)]),
        (("X_acc", "Y_acc", "pulse"), [(0, 1)]),
        (("Acc X (g)", "Acc Y (g)", "Gyro X (rad/s)", "Gyro Y (rad/s)"), [(0, 1), (2, 3)]),
        (("x", "y", "z"), []),
        (("flux", "humidity"), []),
    ],
)
def test_sensors_are_known_by_their_axes(names, sensors):
    assert channels._sensors(names) == sensors


def subjects_with_manners(subjects=10):
    """Each class is done in one of three ways, and a subject always does it in the same one."""
    rng = np.random.default_rng(0)
    shapes = rng.normal(size=(6, 3, 16)).cumsum(axis=2)
    codes = np.tile(np.arange(6), 2 * subjects)
    groups = np.arange(len(codes)) // 12
    manners = rng.integers(3, size=(subjects, 6))[groups, codes]
    return gak.Dataset(
        shapes[codes, manners] + rng.normal(0, 0.3, (len(codes), 16)), codes, groups=groups
    )


@pytest.mark.slow
def test_the_curve_counts_whole_groups_and_asks_for_more():
    report = gak.diagnose(subjects_with_manners())
    curve = report.learning_curve
    assert curve["groups"].tolist() == [2, 4, 6, 8]
    assert curve["series"].tolist() == [24, 48, 72, 96]
    assert curve["accuracy"].is_monotonic_increasing
    assert curve["accuracy"].iloc[-1] == pytest.approx(report.accuracy)
    assert report.advice[-1].startswith("More subjects would help")


def test_a_set_that_is_all_but_solved_gets_no_advice():
    report = gak.diagnose(gak.load("BasicMotions"))
    assert report.learning_curve["series"].tolist() == [10, 20, 30, 40]
    assert not report.advice
    assert repr(report).endswith(
        "No advice: no change that was tried is better by more than chance."
    )


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))]
)
@pytest.mark.slow
def test_noise_gets_no_advice(seed):
    for name, data in noises(seed):
        report = gak.diagnose(data, folds=2 if seed == 0 else None)
        assert not report.advice, name
        assert report.suspects.empty, name
        assert "not clearly better than guessing" in repr(report), name


def test_a_number_is_diagnosed_by_its_error():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 16, 2))
    targets = rng.uniform(0, 10, 60)
    X[:, :, 1] += targets[:, None]
    report = gak.diagnose(gak.Dataset(list(X), targets=targets, n_train=40))
    best, other = report.channels.itertuples()
    assert best.channel == "channel_2"
    assert best.alone < 1 < 2 < other.alone
    assert best.worth > 1 > other.worth
    assert report.learning_curve["rmse"].iloc[-1] == pytest.approx(report.rmse)


@pytest.mark.slow
def test_a_segmenter_is_diagnosed_by_its_points():
    workouts = among_noise(gak.generate_workouts(6, seconds=25), 2)
    report = gak.diagnose(replace(workouts, n_train=4))
    assert set(report.channels.index[-2:]) == {0, len(report.channels) - 1}
    assert report.learning_curve["accuracy"].iloc[-1] == pytest.approx(report.accuracy)
    assert len(report.learning_curve) > 1


def test_progress_only_rises_and_ends_at_one():
    seen = []
    gak.diagnose(worn_anyhow(2, 9), progress=seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 1
    assert np.diff(seen).max() < 0.15


def test_wrong_arguments_are_named():
    data = gak.generate("cbf", n=12)
    with pytest.raises(ValueError, match="takes an automatic model"):
        gak.diagnose(data, gak.KernelSVC())
    with pytest.raises(ValueError, match=r"data must be a gak\.Dataset"):
        gak.diagnose(gak.AutoClassifier(), data)
    with pytest.raises(ValueError, match="no labels"):
        gak.diagnose(replace(data, labels=None))
