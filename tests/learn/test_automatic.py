"""The automatic classifier: its accuracy, its probabilities and its reasons."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score

import gak
from benchmarks.accuracy import split
from gak.datasets import BUNDLED, Dataset
from gak.learn.embedding import automatic

pytestmark = pytest.mark.filterwarnings("error")


def ragged(count, seed):
    """Channel 0 tells the class, and channel 1 is noise."""
    data = gak.generate("cbf", n=count, length=36, noise=0.15, seed=seed)
    rng = np.random.default_rng(seed)
    series = [np.c_[x, rng.normal(size=36)][: 36 - rng.integers(5)] for x in data.series]
    ids = [f"no. {k}" for k in range(count)]
    return Dataset(series, data.labels, ids=ids, channel_names=["signal", "noise"])


TRAIN = ragged(45, 0)
TEST = ragged(30, 1)


@pytest.fixture(scope="module")
def model():
    return gak.AutoClassifier().fit(TRAIN)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Series unlike")
def test_the_mean_error_on_the_bundled_sets():
    accuracies = []
    for name in BUNDLED:
        train, test = split(gak.load(name))
        fitted = gak.AutoClassifier().fit(train)
        accuracies.append(fitted.score(test.series, test.labels))
    assert np.mean(accuracies) >= 0.95


def test_predictions_probabilities_and_scores_agree(model):
    probabilities = model.predict_proba(TEST)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    for scores in (probabilities, model.decision_function(TEST)):
        assert (model.classes_[scores.argmax(axis=1)] == model.predict(TEST)).all()
    assert model.score(TEST.series, TEST.labels) > 0.85


@pytest.mark.parametrize(
    ("unit", "offset"), [([1000, 1e-3], 0), (1, [1e4, -273.15]), ([1e150, 1e-150], 0)]
)
def test_a_channels_unit_and_offset_change_nothing(model, unit, offset):
    train = [x * unit + offset for x in TRAIN.series]
    test = [x * unit + offset for x in TEST.series]
    found = gak.AutoClassifier().fit(train, TRAIN.labels).predict_proba(test)
    np.testing.assert_allclose(found, model.predict_proba(TEST), atol=1e-6)


def test_a_series_answer_does_not_depend_on_its_company(model):
    alone = [model.predict_proba([x])[0] for x in TEST.series[:4]]
    np.testing.assert_allclose(alone, model.predict_proba(TEST)[:4], atol=1e-9)


def test_the_kernel_is_an_ordinary_one_and_explains_the_scores(model):
    kernel = model.kernel_
    assert isinstance(kernel, gak.Sum)
    assert all(isinstance(term, gak.Viewed) for term in kernel.kernels)
    assert pickle.loads(pickle.dumps(kernel)) == kernel
    assert sum(model.views_["weight"]) == pytest.approx(1)
    assert gak.KernelSVC(kernel).fit(TRAIN).score(TEST.series, TEST.labels) > 0.85

    penalised = kernel(TRAIN.series) + 1 + (model.penalty_ + model.ridge_) * np.eye(45)
    signs = np.where(TRAIN.labels[:, None] == model.classes_, 1, -1)
    scores = (kernel(TEST.series, TRAIN.series) + 1) @ np.linalg.solve(penalised, signs)
    found = model.decision_function(TEST)  # the classes are of one size, so there are no offsets
    np.testing.assert_allclose(found, scores * found[0, 0] / scores[0, 0], atol=1e-6)


def test_a_seed_repeats_the_model_on_any_number_of_cores(model):
    on_one_core = clone(model).set_params(n_jobs=1).fit(TRAIN)
    unpickled = pickle.loads(pickle.dumps(model))
    for same in (on_one_core, unpickled):
        np.testing.assert_allclose(same.predict_proba(TEST), model.predict_proba(TEST), atol=1e-9)


def test_confidence_matches_accuracy_on_a_hard_set():
    train = gak.generate("cbf", n=240, length=16, noise=0.5, seed=240)
    test = gak.generate("cbf", n=1500, length=16, noise=0.5, seed=1500)
    fitted = gak.AutoClassifier().fit(train)
    confidence = fitted.predict_proba(test).max(axis=1)
    right = fitted.predict(test) == test.labels
    assert right.mean() < 0.8
    for third in np.array_split(confidence.argsort(), 3):
        assert confidence[third].mean() == pytest.approx(right[third].mean(), abs=0.08)


def test_balanced_weights_lift_a_rare_class():
    data = gak.generate("noisy", n=300, length=16, noise=0.7, seed=300)
    train = data.select(np.flatnonzero((data.labels == "sine") | (np.arange(300) < 36)))
    test = gak.generate("noisy", n=303, length=16, noise=0.7, seed=303)

    def balanced_accuracy(class_weight):
        fitted = gak.AutoClassifier(class_weight=class_weight).fit(train)
        return balanced_accuracy_score(test.labels, fitted.predict(test))

    assert balanced_accuracy("balanced") > balanced_accuracy(None) + 0.05


def test_nothing_is_chosen_by_series_of_the_same_group():
    """Each subject has a signature and one class, so only a leak can beat chance."""
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(30), 4)
    signatures = rng.normal(size=(30, 16, 1))
    X = signatures[subjects] + rng.normal(0, 0.05, (120, 16, 1))
    y = subjects % 2

    leaky = gak.AutoClassifier().fit(X, y)
    assert leaky.held_out_accuracy_ == 1

    honest = gak.AutoClassifier().fit(X, y, subjects)
    assert honest.held_out_accuracy_ < 0.75
    assert honest.predict_proba(rng.normal(size=(50, 16))).max() < 0.8

    from_a_set = gak.AutoClassifier().fit(Dataset(X, y, groups=subjects))
    assert from_a_set.held_out_accuracy_ == honest.held_out_accuracy_

    from_copies = gak.AutoClassifier().fit(X[subjects * 4], y)  # copies are a group too
    assert from_copies.held_out_accuracy_ < 0.75


def test_a_class_of_one_group_is_named():
    with pytest.warns(UserWarning, match="Class 'bell' lies in one group"):
        gak.AutoClassifier().fit(TRAIN, groups=np.where(TRAIN.labels == "bell", -1, np.arange(45)))


def test_large_sets_switch_to_landmarks(monkeypatch):
    monkeypatch.setattr(automatic, "MAX_FULL_MATRIX", 100)
    monkeypatch.setattr(automatic, "AUTO_LANDMARKS", 30)
    monkeypatch.setattr(automatic, "MAX_SERIES_FOR_VIEWS", 40)
    data = ragged(150, 2)
    for landmarks, count in (("auto", 30), (None, 150), (60, 60)):
        with warnings.catch_warnings(record=True, action="always") as caught:
            fitted = gak.AutoClassifier(landmarks=landmarks).fit(data)
        if landmarks == "auto":
            [warning] = caught
            assert "all 150 series, but compares each with only 30" in str(warning.message)
        else:
            assert not caught
        assert len(fitted.support_) == count
        assert fitted.score(TEST.series, TEST.labels) > 0.85
        found = fitted.explain(TEST.series[0])
        assert data.labels[found.examples].tolist() == [found.label, found.rival]


@pytest.mark.parametrize(
    "X",
    [
        [[1], [2]],
        [[1, 2, 3], [2, 1]],
        [[0, 0], [0, 0, 0]],
        list(np.eye(2)[:, :, None] * np.ones(50)),
    ],
)
def test_the_smallest_sets(X):
    fitted = gak.AutoClassifier().fit(X, ["a", "b"])
    assert fitted.predict(X).tolist() == ["a", "b"]
    assert np.isfinite(fitted.explain(X[0]).evidence).all()


def test_a_fit_that_fails_leaves_the_model_as_it_was(model):
    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    copy = pickle.loads(pickle.dumps(model))
    with pytest.raises(KeyboardInterrupt):
        copy.fit(TEST, progress=cancel)
    with pytest.raises(ValueError, match="all the same"):
        copy.fit(np.ones((4, 5)), [0, 1] * 2)
    np.testing.assert_allclose(copy.predict_proba(TEST), model.predict_proba(TEST))


def planted(count, channels, background, seed):
    """Class 1 has a burst at a random place in its last channel. Class 0 has none."""
    rng = np.random.default_rng(seed)
    t = np.arange(96)
    places = rng.integers(12, 84, count)
    y = np.arange(count) % 2
    X = rng.normal(0, 0.2, (count, 96, channels))
    X += background * np.sin(t[:, None] / 8 + rng.uniform(0, 7, (count, 1, channels)))
    X[..., -1] += y[:, None] * 1.5 * np.exp(-(((t - places[:, None]) / 3) ** 2))
    return X, y, places


@pytest.mark.filterwarnings("ignore:Series unlike")
@pytest.mark.parametrize(
    ("channels", "background"),
    [
        (1, 1),
        pytest.param(1, 0, marks=pytest.mark.slow),
        pytest.param(3, 0.5, marks=pytest.mark.slow),
    ],
)
def test_the_evidence_peaks_on_the_planted_feature(channels, background):
    X, y, _ = planted(50, channels, background, seed=0)
    fitted = gak.AutoClassifier().fit(X, y)
    new, _, places = planted(20, channels, background, seed=1)
    found = [fitted.explain(x) for x in new[1::2]]
    for_class_1 = [each.evidence if each.label else -each.evidence for each in found]
    peaks = np.argmax(for_class_1, axis=1)
    assert np.mean(np.abs(peaks - places[1::2]) <= 6) >= 0.8
    assert np.mean([np.abs(each.channels).argmax() == channels - 1 for each in found]) >= 0.8


def test_an_explanation_names_the_training_series_that_count(model):
    found = model.explain(TRAIN.select([7]))
    assert (found.neighbours[0], found.ids[0], found.label) == (7, "no. 7", TRAIN.labels[7])
    assert found.evidence.shape == (len(TRAIN.series[7]),)
    assert found.channels.argmax() == 0
    with pytest.raises(ValueError, match="one series, not 30"):
        model.explain(TEST)
