"""Strokes, and the classifier that the Draw page runs on them."""

import numpy as np
import pytest

import gak
from gak.datasets import read_bytes, to_bytes
from gak.drawing.drawings import Drawings
from gak.drawing.nearest import STROKE_SIGMA, NearestStroke, is_strange
from gak.drawing.strokes import PACES, POINTS, at_pace, centred, curve_of, laid_over, stroke_of
from gak.teaching.examples import MAX_CLASSES, MAX_EXAMPLES
from tests import oracle
from tests.tracks import SHAPES, circle_from, scribble, square_from, track

DRAWINGS = Drawings.generated()
EXAMPLES = DRAWINGS.dataset.apply(gak.views.Centred())


@pytest.fixture(scope="module")
def model():
    return NearestStroke.fitted(gak.GA(STROKE_SIGMA), EXAMPLES)


@pytest.mark.parametrize("shape", SHAPES)
def test_unsteady_strokes_of_any_place_size_and_pace_are_known(model, shape):
    for seed in range(40):
        stroke = centred(stroke_of(track(shape, seed)))
        chances = model.probabilities(model.match(stroke).distances)
        assert chances[shape] > 0.5 and sum(chances.values()) == pytest.approx(1)
        assert not is_strange(stroke, EXAMPLES.series)


def answer(model, points):
    chances = model.probabilities(model.match(centred(stroke_of(points))).distances)
    return max(chances, key=chances.get)


def fitted_to(drawings):
    return NearestStroke.fitted(gak.GA(STROKE_SIGMA), drawings.dataset.apply(gak.views.Centred()))


def test_circles_and_squares_may_begin_anywhere():
    drawings = DRAWINGS
    for seed in range(3):
        drawings = drawings.taught("square", stroke_of(square_from(0, seed)))
    model = fitted_to(drawings)
    for degrees in range(0, 360, 15):
        assert answer(model, circle_from(degrees)) == "circle"
        assert answer(model, circle_from(degrees, direction=-1)) == "circle"
    for corner in range(4):
        assert answer(model, square_from(corner, seed=9 + corner)) == "square"


def test_the_start_can_still_tell_two_classes_apart():
    starts = {"top": 90, "foot": 270}
    examples = {
        name: tuple(stroke_of(circle_from(degrees, seed=degrees + k)) for k in range(4))
        for name, degrees in starts.items()
    }
    model = fitted_to(Drawings(examples))
    for name, degrees in starts.items():
        assert {answer(model, circle_from(degrees, seed=k)) for k in range(1, 11)} == {name}


def test_scribbles_and_straight_lines_are_like_nothing():
    angles = np.radians(range(0, 360, 15))
    lines = [np.linspace((0, 0), (np.cos(angle), np.sin(angle)), POINTS) for angle in angles]
    scribbles = [stroke_of(scribble(seed)) for seed in range(100)]
    for stroke in lines + scribbles:
        assert is_strange(centred(stroke), EXAMPLES.series)
    assert is_strange(EXAMPLES.series[0], [np.zeros((POINTS, 2))])


def test_centring_moves_a_stroke_to_the_origin_and_keeps_its_proportions():
    stroke = [[1, 10], [5, 11], [2, 12]]
    np.testing.assert_allclose(centred(stroke), [[-0.5, -0.25], [0.5, 0], [-0.25, 0.25]])


def test_a_model_of_centred_strokes_centres_new_ones(tmp_path):
    gak.AutoClassifier().fit(EXAMPLES.resample(40)).save(tmp_path / "model.npz")
    model = gak.load_model(tmp_path / "model.npz")
    strokes = np.array(DRAWINGS.dataset.series)
    moved = 5 * strokes - 3
    np.testing.assert_allclose(model.predict_proba(moved), model.predict_proba(strokes), atol=1e-6)
    assert model.predict(strokes).tolist() == EXAMPLES.labels.tolist()


def test_distances_are_the_oracles(model):
    X = [EXAMPLES.series[at] for at in (0, 9, 20)]
    logs = oracle.log_gram(model.kernel, X, X)
    expected = (logs[0, 0] + logs.diagonal()) / 2 - logs[0]
    np.testing.assert_allclose(model.distances(X[0], X) * model.temperature, expected, atol=1e-8)
    heuristic = gak.heuristic_temperature(model.kernel, EXAMPLES.series)
    assert model.temperature == pytest.approx(heuristic)


def test_ga_forgives_another_pace_and_point_by_point_does_not(model):
    rigid = NearestStroke.fitted(gak.GA(STROKE_SIGMA, T=1), EXAMPLES)
    for stroke in EXAMPLES.series:
        same, *others = (at_pace(stroke, pace) for pace in PACES.values())
        np.testing.assert_allclose(same, stroke, atol=1e-12)
        by_ga = model.distances(stroke, others).max()
        by_point = rigid.distances(stroke, others).max()
        assert by_ga < 0.05 and by_point > 3 * by_ga


@pytest.mark.parametrize("sigma", [1e-3, 1, 1e3])
@pytest.mark.parametrize("kept", [[0], [0, 1], [0, 8], [0, 0, 8, 8], [0, 1, 8]])
def test_few_examples_give_probabilities(kept, sigma):
    few = EXAMPLES.select(kept)
    model = NearestStroke.fitted(gak.GA(sigma * STROKE_SIGMA), few)
    chances = model.probabilities(model.match(few.series[0]).distances)
    assert sum(chances.values()) == pytest.approx(1) and max(chances, key=chances.get) == "circle"


def test_a_stroke_keeps_its_pace_but_a_long_pause_leaves_its_shape():
    steady = stroke_of([[0, 0, 50], [0.5, 0.25, 150], [1, 0.5, 250]])
    np.testing.assert_allclose(steady, np.linspace([0, 0], [1, 0.5], POINTS), atol=1e-12)
    waiting = stroke_of([[0, 0, 0], [0.5, 0, 100], [0.5, 0, 15_000], [1, 0, 15_100]])[:, 0]
    assert POINTS / 2 < (waiting == 0.5).sum() <= POINTS * 3 / 4


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([[0.5, 0.5, 0]], "only a tap"),
        ([[2, 2, 0], [3, 3, 10]], "only a tap"),
        ([[0, 0, 0], [1, 1, 21_000]], "too long"),
        ([[k % 2, 0, k] for k in range(5001)], "too long"),
        ([], "did not arrive"),
        ([[0, None, 0], [1, 1, 1]], "did not arrive"),
    ],
)
def test_a_track_that_is_no_stroke_is_refused(points, cause):
    with pytest.raises(ValueError, match=cause):
        stroke_of(points)


def test_a_sketch_is_read_from_left_to_right_whichever_way_it_was_drawn():
    peak = np.array([[0.2, 0, 0], [0.4, 1, 1], [0.35, 0.9, 2], [0.6, 0, 3]])
    np.testing.assert_allclose(curve_of(peak, 11), [0, 0.5, 1, 0.5, 0], atol=1e-12)
    np.testing.assert_allclose(curve_of([[0.6, 0, 0], [0.2, 1, 1]], 11), [1, 0.75, 0.5, 0.25, 0])
    with pytest.raises(ValueError, match="left to right"):
        curve_of([[0.5, 0, 0], [0.5, 1, 1]], 11)


def test_a_shape_is_laid_over_a_stroke_at_its_place_and_size():
    stroke = DRAWINGS.classes["tick"][0]
    np.testing.assert_allclose(laid_over(5 * stroke - 3, stroke), stroke)


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
def test_saved_drawings_open_as_they_were(suffix):
    saved = DRAWINGS.renamed("tick", "=1+1 é")
    opened = Drawings.of(read_bytes(f"mine{suffix}", to_bytes(saved.dataset, suffix)))
    assert list(opened.classes) == list(saved.classes)
    np.testing.assert_allclose(opened.dataset.series, saved.dataset.series, atol=1e-15)


def test_other_paths_are_fitted_to_the_pad():
    opened = Drawings.of(gak.Dataset([[[-10, 0], [10, 5]], [[0, 0], [0, 5], [5, 5]]], ["a", "b"]))
    np.testing.assert_allclose(opened.classes["a"][0][[0, -1]], [[0.05, 0.3875], [0.95, 0.6125]])


@pytest.mark.parametrize(
    ("labels", "channels", "cause"),
    [
        (["a"], 1, "two channels"),
        (["a" * 31], 2, "1 to 30 characters"),
        (["a"] * (MAX_EXAMPLES + 1), 2, "room for 200 drawings"),
        (range(MAX_CLASSES + 1), 2, "room for 12 classes"),
    ],
)
def test_a_set_that_cannot_be_drawings_is_refused(labels, channels, cause):
    data = gak.Dataset(np.ones((len(labels), 3, channels)), labels)
    with pytest.raises(ValueError, match=cause):
        Drawings.of(data)
