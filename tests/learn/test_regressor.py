"""The automatic regressor."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.metrics import r2_score

import gak
from tests import oracle


def peaks(count, seed):
    """The target is the height of a peak in the first channel, about point 12 of 40."""
    rng = np.random.default_rng(seed)
    heights = rng.uniform(1, 3, count)
    X = 0.05 * rng.normal(size=(count, 40, 2))
    places = rng.uniform(10, 14, (count, 1))
    X[:, :, 0] += heights[:, None] * np.exp(-(((np.arange(40) - places) / 3) ** 2))
    return gak.Dataset(X, targets=100 * heights, ids=[f"s{k}" for k in range(count)])


TRAIN = peaks(50, 0)
NEW = peaks(30, 1)


@pytest.fixture(scope="module")
def model():
    return gak.AutoRegressor().fit(TRAIN)


def test_it_is_ridge_regression_on_its_kernel(model):
    mean = TRAIN.targets.mean()
    penalised = model.kernel_(TRAIN.series) + 1 + (model.penalty_ + model.ridge_) * np.eye(50)
    weights = np.linalg.solve(penalised, TRAIN.targets - mean)
    expected = mean + (model.kernel_(NEW.series, TRAIN.series) + 1) @ weights
    np.testing.assert_allclose(model.predict(NEW), expected)
    assert model.score(NEW.series, NEW.targets) > 0.9
    assert model.held_out_r2_ > 0.9


def test_the_targets_unit_and_offset_play_no_part_and_landmarks_come_close(model):
    other = gak.AutoRegressor().fit(TRAIN.series, 1e6 - TRAIN.targets * 1e-3)
    np.testing.assert_allclose((1e6 - other.predict(NEW)) * 1e3, model.predict(NEW), rtol=1e-6)
    assert gak.AutoRegressor(landmarks=30).fit(TRAIN).score(NEW.series, NEW.targets) > 0.85
    assert gak.AutoRegressor().fit(TRAIN, [7] * 50).predict(NEW).tolist() == [7] * 30


@pytest.mark.parametrize("sign", [1, -1])
def test_the_evidence_lies_on_the_peak_and_has_its_sign(model, sign):
    x = NEW.series[(sign * NEW.targets).argmax()]
    why = model.explain(x)
    assert why.value == pytest.approx(model.predict([x])[0])
    assert why.mean == TRAIN.targets.mean()
    assert 6 <= (sign * why.evidence).argmax() <= 18
    assert why.channels[0] == pytest.approx(why.value - why.mean, rel=0.4)
    assert why.ids[0] == f"s{why.neighbours[0]}"
    assert sign * (TRAIN.targets[why.neighbours[0]] - why.mean) > 0


def test_a_saved_regressor_is_the_same(model, tmp_path):
    model.save(tmp_path / "model.npz")
    opened = gak.load_model(tmp_path / "model.npz")
    np.testing.assert_array_equal(opened.predict(NEW), model.predict(NEW))
    np.testing.assert_equal(opened.explain(NEW.series[0]), model.explain(NEW.series[0]))


def test_an_evaluation_beside_both_baselines():
    targets = np.r_[TRAIN.targets, NEW.targets]
    data = gak.Dataset(TRAIN.series + NEW.series, n_train=50, targets=targets)
    found = gak.evaluate(gak.AutoRegressor(), data)
    predicted = gak.AutoRegressor().fit(TRAIN).predict(NEW)
    nearest = TRAIN.targets[oracle.log_gram(gak.DTW(), NEW.series, TRAIN.series).argmax(axis=1)]
    errors = [
        np.sqrt(np.mean((NEW.targets - each) ** 2))
        for each in (predicted, TRAIN.targets.mean(), nearest)
    ]
    assert [found.rmse, found.mean_rmse, found.dtw_rmse] == pytest.approx(errors)
    assert found.r2 == pytest.approx(r2_score(NEW.targets, predicted))
    assert f"RMSE of predicting the mean: {errors[1]:.4g}" in str(found)


def test_folds_keep_groups_whole_and_a_useless_model_is_called_so():
    found = gak.evaluate(DummyRegressor(), replace(TRAIN, groups=np.arange(50) // 5))
    assert found.predictions.groupby(np.arange(50) // 5)["fold"].nunique().tolist() == [1] * 10
    assert found.rmse == pytest.approx(found.mean_rmse)
    assert "no better than predicting the mean" in str(found)


@pytest.mark.parametrize("classifier", [gak.AutoClassifier(), gak.KernelSVC(), gak.TunedSVC()])
def test_a_number_is_never_classified(classifier):
    for arguments in (
        [TRAIN],
        [TRAIN.series, TRAIN.targets],
        [gak.Dataset(TRAIN.series, TRAIN.targets)],
    ):
        with pytest.raises(ValueError, match="AutoRegressor"):
            classifier.fit(*arguments)
    with pytest.raises(ValueError, match="AutoRegressor"):
        gak.evaluate(classifier, TRAIN)


def test_a_few_doses_are_still_classes():
    fitted = gak.KernelSVC().fit(TRAIN.series, ["0.5", "1.5"] * 25)
    assert fitted.classes_.tolist() == ["0.5", "1.5"]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (gak.generate("cbf"), None, "no numeric targets"),
        (TRAIN, ["a"] * 50, "a number for each series"),
        (TRAIN, [np.nan] * 50, "has NaN"),
        (TRAIN, [1, 2], "50 series but 2 numbers"),
    ],
)
def test_bad_input(X, y, message):
    with pytest.raises(ValueError, match=message):
        gak.AutoRegressor().fit(X, y)
