"""The automatic learners' regression, against refitting by brute force."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics.pairwise import rbf_kernel

from gak.learn.heads.calibration import calibrate
from gak.learn.heads.ridge import PENALTIES, fit_ridge, fit_ridge_on_landmarks


def problem(seed, count=24):
    """A Gram matrix (count, count), targets (count, 2), groups (count,) and a loss."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, 3))
    targets = np.sin(points[:, :2]) + rng.normal(0, 0.2, (count, 2))
    groups = np.unique(rng.integers(count // 2, size=count), return_inverse=True)[1]

    def loss(at, scores):
        return np.mean((targets[at] - scores) ** 2)

    return rbf_kernel(points), targets, groups, loss


def refitted(gram, targets, train, penalty):
    """The coefficients of a fit on the series where the mask `train` is true."""
    penalised = gram[np.ix_(train, train)] + 1 + penalty * np.eye(train.sum())
    return np.linalg.solve(penalised, targets[train])


def left_out(gram, targets, groups, penalty):
    """Each series' scores from a fit without its group."""
    scores = []
    for row, group in zip(gram, groups, strict=True):
        others = groups != group
        scores.append((row[others] + 1) @ refitted(gram, targets, others, penalty))
    return np.array(scores)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("dent", [0, 0.3], ids=["p.d.", "indefinite"])
def test_held_out_scores_are_those_of_refitting_without_the_group(seed, dent):
    gram, targets, groups, loss = problem(seed)
    gram -= dent * np.eye(len(gram))
    ridge = fit_ridge(gram, targets, groups, loss)
    scores = {
        penalty: left_out(gram, targets, groups, penalty + ridge.shift) for penalty in PENALTIES
    }
    assert ridge.penalty == min(scores, key=lambda penalty: loss(slice(None), scores[penalty]))
    assert (ridge.shift > 0) == (dent > 0)
    np.testing.assert_allclose(ridge.scores, scores[ridge.penalty], atol=1e-9)
    whole = refitted(gram, targets, groups >= 0, ridge.penalty + ridge.shift)
    np.testing.assert_allclose(ridge.coefficients, whole, atol=1e-9)


@pytest.mark.parametrize("landmarks", [8, 24])
def test_landmarks_solve_the_normal_equations_and_hold_out_whole_groups(landmarks):
    gram, targets, groups, loss = problem(0)
    rows = gram[:, :landmarks]
    own = gram[:landmarks, :landmarks]
    ridge = fit_ridge_on_landmarks(
        own, np.array_split(rows, 5), targets, groups, loss, np.random.RandomState(0)
    )

    def solved(train):
        known = rows[train] + 1
        penalised = known.T @ known + ridge.penalty * (own + 1)
        return np.linalg.solve(penalised, known.T @ targets[train])

    rest = ~np.isin(groups, groups[ridge.held_out])
    assert rest.sum() + len(ridge.held_out) == len(gram)
    np.testing.assert_allclose(ridge.coefficients, solved(groups >= 0), atol=1e-7)
    np.testing.assert_allclose(ridge.scores, (rows[ridge.held_out] + 1) @ solved(rest), atol=1e-7)


@pytest.mark.parametrize(("slope", "power"), [(1, 0), (8, 0.7)])
def test_calibration_recovers_the_law_that_made_the_classes(slope, power):
    rng = np.random.default_rng(0)
    counts = np.array([100, 30, 10])
    scores = rng.normal(0, 0.5, (20_000, 3))
    truth = softmax(slope * scores + power * np.log(counts), axis=1)
    found, offsets = calibrate(scores, rng.multinomial(1, truth).argmax(axis=1), counts)
    assert np.abs(softmax(found * scores + offsets, axis=1) - truth).max() < 0.03


def test_a_few_right_answers_do_not_give_certainty():
    scores = np.array([[1.0, -1.0], [-1.0, 1.0]] * 2)
    slope, _ = calibrate(scores, np.array([0, 1] * 2), np.array([2, 2]))
    assert 0.7 < softmax(slope * scores[0])[0] < 0.97
