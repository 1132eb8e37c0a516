"""The compiled features against their definitions. Stored models rely on these values."""

import numpy as np
import pytest

from gak.learn.embedding import features

SHAPES = [(1, 1), (1, 7), (2, 9), (1, 70), (3, 301), (32, 40)]


def at(x, place):
    return x[:, np.clip(place, 0, x.shape[1] - 1)]


def smoothed(x, width):
    places = np.arange(x.shape[1])[:, None] + np.arange(width) - width // 2
    return at(x, places).mean(axis=-1)


def patches(x, zoom):
    """As (place, channel, point)."""
    places = range(0, x.shape[1], max(1, zoom // 4))
    cut = np.array([at(x, place + zoom * np.arange(-4, 5)) for place in places])
    return cut - cut.mean(axis=-1, keepdims=True)


@pytest.fixture(params=SHAPES, ids=str)
def X(request):
    return np.random.default_rng(0).normal(size=(3, *request.param)).cumsum(axis=-1)


def test_patterns(X):
    banks, thresholds = features.draw_patterns(X, np.random.RandomState(0))
    for x, found in zip(X, features.patterns(X, banks, thresholds), strict=True):
        expected = []
        for power, (bank, threshold) in enumerate(zip(banks, thresholds, strict=True)):
            responses = np.array([patch.ravel() @ bank for patch in patches(x, 2**power)])
            expected += list(responses.clip(threshold - 1, threshold + 1).mean(axis=0))
        np.testing.assert_allclose(found[0], expected, atol=1e-8)


def test_matches(X):
    banks, floors = features.draw_matches(X, np.random.RandomState(0))
    for x, found in zip(X, features.matches(X, banks, floors), strict=True):
        expected = []
        for power, (bank, floor) in enumerate(zip(banks, floors, strict=True)):
            cut = patches(smoothed(x, 2**power), 2**power)
            cut /= (cut.std(axis=-1) + floor)[..., None]
            expected += list((cut.reshape(len(cut), -1) @ bank).max(axis=0))
        np.testing.assert_allclose(found[0], expected, atol=1e-8)


def test_texture(X):
    length = X.shape[-1]
    places = np.arange(length)
    edges = np.linspace(0, length, min(32, length) + 1).round().astype(int)
    for x, found in zip(X, features.texture(X), strict=True):
        roots = []
        for zoom in [1] + [2**power for power in range(1, 9) if 2**power <= length / 8]:
            smooth = smoothed(x, zoom)
            slope = at(smooth, places + zoom) - smooth
            bend = slope + at(smooth, places - zoom) - smooth
            roots += [np.sqrt(side.clip(0) + 1e-6) for side in (slope, -slope, bend, -bend)]
        by_point = np.stack(roots, axis=1).reshape(-1, length)
        expected = [part.mean(axis=1) for part in np.split(by_point, edges[1:-1], axis=1)]
        np.testing.assert_allclose(found, expected, atol=1e-8)


@pytest.mark.parametrize("cut", [np.s_[:, :-1], np.s_[:, :, :-1]])
def test_patterns_of_the_wrong_shape_never_reach_compiled_code(cut):
    X = np.random.default_rng(0).normal(size=(2, 1, 20))
    banks, floors = features.draw_matches(X, np.random.RandomState(0))
    with pytest.raises(ValueError, match="damaged"):
        features.matches(X, banks[cut], floors)
