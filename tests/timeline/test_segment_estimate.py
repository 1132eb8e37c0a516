"""The estimate for a segmenter."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

import gak
from gak.learn.assessment.segments import divide
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.scoring import Score

WORKOUTS = gak.generate_workouts(4, seconds=30)


def segments_of(labels):
    """Each as its label and the set of its points."""
    runs = itertools.groupby(range(len(labels)), labels.__getitem__)
    return [(label, set(points)) for label, points in runs if label]


@pytest.mark.parametrize("seed", range(10))
def test_the_score_is_that_of_counting_points(seed):
    rng = np.random.default_rng(seed)
    truths = [rng.choice(["a", "b", "c", ""], 12).repeat(5) for _ in range(2)]
    guesses = [np.roll(np.where(each == "", "d", each), rng.integers(5)) for each in truths]
    data = gak.Dataset(np.zeros((2, 60)), times=[np.arange(60) / 4] * 2, point_labels=truths)
    score = Score.of(Recording.all_of(data), guesses)

    guesses = np.where(np.equal(truths, ""), "", guesses)
    truths = np.array(truths)
    assert score.accuracy == pytest.approx(np.mean((truths == guesses)[truths != ""]))
    pairs = [(segments_of(t), segments_of(g)) for t, g in zip(truths, guesses, strict=True)]
    found = sum(
        one == other and len(x & y) > len(x | y) / 2
        for pair in pairs
        for (one, x), (other, y) in itertools.product(*pair)
    )
    assert score.f1 == pytest.approx(2 * found / sum(len(t) + len(g) for t, g in pairs))
    for row in score.durations().dropna().itertuples():
        true = (truths == row.label).sum(axis=1) / 4
        predicted = (guesses == row.label).sum(axis=1) / 4
        errors = np.array([(predicted - true).sum(), np.abs(predicted - true).sum()]) / true.sum()
        assert (row.true, row.predicted) == (true.sum(), predicted.sum())
        np.testing.assert_allclose([row.error, row.mean_error], errors)


@pytest.mark.slow
def test_the_report_is_that_of_a_model_that_never_saw_the_recordings():
    report = gak.evaluate(gak.AutoSegmenter(), WORKOUTS)
    model = gak.AutoSegmenter().fit(WORKOUTS.select([0, 1]))
    labels = np.concatenate(model.predict(WORKOUTS.select([2, 3])))
    assert report.accuracy == pytest.approx(np.mean(labels == np.ravel(WORKOUTS.point_labels[2:])))
    assert report.interval[0] < report.accuracy < report.interval[1]
    assert list(report.timelines) == [2, 3]
    assert set(report.predictions["series"]) == {"person 3", "person 4"}
    assert "never trained on: 'shake'" in repr(report)
    assert not report.models


def test_groups_and_copies_stay_in_one_fold():
    data = gak.generate_workouts(12, seconds=20).select([*range(12), 0])
    data = replace(data, n_train=None, groups=[*np.arange(12) // 2, 9])
    folds = divide(data, None, np.random.RandomState(0)).folds
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(13))
    for train, test in folds:
        assert not set(data.groups[train]) & set(data.groups[test])
        assert (0 in test) == (12 in test)


def test_one_recording_is_cut_in_time_and_put_together_again():
    data = gak.generate_workouts(2, seconds=60).select([0])
    report = gak.evaluate(gak.AutoSegmenter(), data, folds=2)
    table = report.predictions
    assert table["start"].tolist() == [0, *table["end"][:-1]]
    assert table.groupby("fold")["end"].max().tolist() == [30, 60]
    assert report.timelines[0].probabilities.index.is_monotonic_increasing
    assert report.accuracy > 0.85
    assert "Another day or subject may do worse" in report.method


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gak.Dataset(WORKOUTS.series, list("abcd")), "Each label occurs only once"),
        (gak.Dataset(np.eye(90)[:1], point_labels=[np.repeat(list("abc"), 30)]), "only once"),
        (gak.Dataset(WORKOUTS.series, list("aaab")), "'b' cannot be both learnt and tested"),
        (gak.Dataset(WORKOUTS.series), "no labels"),
    ],
)
def test_what_cannot_be_held_out_is_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        gak.evaluate(gak.AutoSegmenter(), data)
