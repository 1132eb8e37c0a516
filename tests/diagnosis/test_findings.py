"""What `evaluate` finds beside its score: the confusion, the groups and the suspect labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

import gak
from benchmarks.diagnosis import with_wrong_labels
from gak.learn.assessment import suspects
from gak.learn.assessment.losses import ACCURACY, Losses


def grouped(n=60, noise=0.1, seed=0):
    data = gak.generate("cbf", n=n, length=32, noise=noise, seed=seed)
    return replace(data, n_train=None, groups=np.arange(n) // 3 % 5)


def evaluate(model, data, **options):
    return gak.evaluate(model, data, baseline=False, **options)


@pytest.mark.parametrize("model", [gak.AutoClassifier(), LogisticRegression()])
def test_the_tables_agree_with_the_folds_models(model):
    data = grouped(45, noise=0.8)
    report = evaluate(model, data, keep_models=True)
    table = report.predictions
    assert list(table) == ["series", "label", "predicted", "fold", "probability", "group"]
    assert table["group"].tolist() == data.groups.tolist()
    for fold, fitted in enumerate(report.models):
        rows = table[table["fold"] == fold]
        expected = fitted.predict_proba(np.squeeze(data.select(rows.index).series)).max(axis=1)
        np.testing.assert_allclose(rows["probability"], expected)

    assert list(report.confusion.index) == list(report.confusion) == sorted(set(data.labels))
    np.testing.assert_array_equal(report.confusion, confusion_matrix(data.labels, table.predicted))
    assert report.by_group["accuracy"].is_monotonic_increasing
    for group, count, accuracy in report.by_group.to_numpy():
        is_right = (table["predicted"] == data.labels)[data.groups == group]
        assert (count, accuracy) == (len(is_right), pytest.approx(is_right.mean()))


def test_what_does_not_apply_is_absent_or_empty():
    report = evaluate(RidgeClassifier(), gak.generate("cbf", n=30))
    assert list(report.predictions) == ["series", "label", "predicted", "fold"]
    assert report.by_group.empty
    assert list(report.suspects) == ["series", "label", "likelier", "probability"]
    assert report.suspects.empty
    assert report.channels is report.learning_curve is None


def test_each_group_of_a_regression_has_its_error():
    data = replace(grouped(30), labels=None, targets=np.arange(30.0))
    report = evaluate(DummyRegressor(), data)
    errors = (report.predictions["predicted"] - data.targets) ** 2
    expected = errors.groupby(data.groups).mean() ** 0.5
    found = report.by_group.set_index("group")["rmse"]
    np.testing.assert_allclose(found, expected.sort_values(ascending=False))


@pytest.mark.slow
def test_a_segmenter_counts_points():
    data = replace(gak.generate_workouts(4, seconds=20), n_train=None, groups=list("abab"))
    report = evaluate(gak.AutoSegmenter(window=16), data)
    truth = np.concatenate(data.point_labels)
    answers = np.concatenate([report.timelines[at].point_labels for at in range(4)])
    np.testing.assert_array_equal(report.confusion, confusion_matrix(truth, answers))
    owners = np.repeat(data.groups, [len(x) for x in data.series])
    for group, points, accuracy in report.by_group.to_numpy():
        assert points == np.sum(owners == group)
        assert accuracy == pytest.approx(np.mean((truth == answers)[owners == group]))
    assert report.predictions.groupby("series")["group"].first().tolist() == list("abab")


@pytest.mark.parametrize("model", [gak.AutoClassifier(), gak.KernelSVC(C=1)])
def test_planted_labels_are_the_suspects(model):
    clean = grouped(120)
    data, wrong = with_wrong_labels(clean, 5)
    report = gak.evaluate(model, data)
    found = report.suspects
    assert set(found.index[:5]) == set(wrong)
    assert len(found) <= 7
    assert found["probability"].is_monotonic_decreasing
    assert found["likelier"][wrong].tolist() == clean.labels[wrong].tolist()
    assert found["label"].tolist() == data.labels[found.index].tolist()
    assert report.advice[0].startswith(f"Check these {len(found)} labels")
    assert report.advice[0] in repr(report)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_slips_are_found_where_the_model_has_no_near_misses(n_classes):
    true = np.arange(200) % n_classes
    scores = np.eye(n_classes)[true] + np.random.default_rng(0).normal(0, 0.12, (200, n_classes))
    given = np.where(np.arange(200) < 6, (true + 1) % n_classes, true)
    assert np.flatnonzero(suspects._slips(scores, given)[1] > 0.5).tolist() == list(range(6))


def test_a_wrong_label_in_the_training_part_of_a_split_is_found():
    data = gak.generate("cbf", n=90, length=32)
    labels = data.labels.copy()
    labels[4] = labels[5]
    report = evaluate(gak.AutoClassifier(), replace(data, labels=labels))
    assert report.suspects.index.tolist() == [4]
    assert report.advice[0].startswith(f"Check this label: series 4 looks like '{data.labels[4]}'")


def test_the_windows_of_a_mislabelled_recording_cannot_vouch_for_each_other():
    rng = np.random.default_rng(0)
    codes = np.arange(36) % 3
    series = [np.sin(np.arange(96) / (1 + code)) + rng.normal(0, 0.2, 96) for code in codes]
    codes[7] = 0
    report = evaluate(gak.AutoClassifier(), gak.Dataset(series, codes).windows(32, step=16))
    assert report.suspects["series"].tolist() == [f"7 from {start}" for start in range(0, 65, 16)]


def test_a_large_set_is_searched_in_blocks(monkeypatch):
    monkeypatch.setattr(suspects, "_SERIES_IN_BLOCK", 60)
    data, wrong = with_wrong_labels(replace(gak.generate("cbf", n=180, length=32), n_train=30), 4)
    assert set(evaluate(gak.AutoClassifier(), data).suspects.index[:4]) == set(wrong)


@pytest.mark.slow
def test_clean_sets_have_hardly_any_suspects():
    sets = [grouped(noise=noise, seed=seed) for seed in range(2) for noise in (0.1, 0.5, 1.2)]
    assert sum(len(evaluate(gak.AutoClassifier(), data).suspects) for data in sets) <= 2


@pytest.mark.parametrize("model", [KNeighborsClassifier(), LogisticRegression(), gak.KernelSVC()])
def test_the_mistakes_of_a_weak_model_are_no_suspects(model):
    report = gak.evaluate(model, grouped(120))
    assert report.accuracy < 1
    assert report.suspects.empty


@pytest.mark.parametrize("n_classes", [2, 6])
def test_the_probabilities_match_labels_that_were_drawn_by_the_model(n_classes):
    rng = np.random.default_rng(n_classes)
    scores = rng.normal(size=(4000, n_classes)) + 4 * np.eye(n_classes)[np.arange(4000) % n_classes]
    true = (2 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    is_slip = rng.random(4000) < 0.05
    given = (true + is_slip * rng.integers(1, n_classes, 4000)) % n_classes
    table = pd.DataFrame(scores, columns=np.arange(n_classes).astype(str))

    assert suspects.suspects_among(gak.Dataset(scores[:, :, None], true), table).empty
    found = suspects.suspects_among(gak.Dataset(scores[:, :, None], given), table)
    assert is_slip[found.index].sum() > 0.85 * is_slip.sum()
    assert found["probability"].mean() == pytest.approx(is_slip[found.index].mean(), abs=0.05)


def test_a_lead_must_hold_over_series_and_over_groups():
    rng = np.random.default_rng(0)
    groups = np.arange(200) // 40
    worse = 1.0 * (rng.random(200) < np.where(groups == 0, 0.9, 0.2))
    better = 1.0 * (rng.random(200) < 0.2)
    alone = Losses(ACCURACY, better, np.ones(200), None)
    by_series = ttest_rel(worse, better, alternative="greater").pvalue
    assert alone.chance_of_lead(alone.with_totals(worse)) == pytest.approx(by_series)

    together = replace(alone, groups=groups)
    sums = [each.reshape(5, 40).sum(axis=1) for each in (worse, better)]
    by_groups = ttest_rel(*sums, alternative="greater").pvalue
    assert together.chance_of_lead(together.with_totals(worse)) == pytest.approx(by_groups)
    assert by_series < 0.05 < by_groups


def test_groups_that_differ_as_subjects_do_are_seldom_called_odd():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(8), 30).astype(str)
    chances = []
    for _ in range(100):
        is_wrong = rng.random(240) < np.repeat(rng.beta(4, 16, 8), 30)
        chances.append(Losses(ACCURACY, 1.0 * is_wrong, np.ones(240), groups).odd_group()[1])
    assert np.mean(np.array(chances) < 0.05) <= 0.05


def test_a_subject_whose_series_run_backwards_is_named():
    data = grouped(120)
    series = [
        x[::-1] if group == "3" else x for x, group in zip(data.series, data.groups, strict=True)
    ]
    advice = evaluate(gak.AutoClassifier(), replace(data, series=series)).advice
    assert any(sentence.startswith("Look at subject '3': its accuracy is") for sentence in advice)


def test_two_classes_that_are_one_are_named():
    data = grouped(120)
    labels = np.where((data.labels == "bell") & (np.arange(120) % 2 == 0), "bel", data.labels)
    (sentence,) = evaluate(gak.AutoClassifier(), replace(data, labels=labels, groups=None)).advice
    assert sentence.startswith("Record something that tells 'bel' from 'bell', or merge them")
