"""Barycentres."""

import numpy as np
import pytest

import gak
from tests import oracle


def of_class(shape, label, **options):
    data = gak.generate(shape, **options)
    return data.select(data.labels == label).series


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize(
    ("shape", "label", "rise_and_fall"),
    [
        ("shifted", "one peak", 2),
        ("shifted", "two peaks", 3.5),
        ("warped", "three cycles", 12),
        ("cbf", "cylinder", 2),
    ],
)
def test_generated_shapes_keep_their_height_and_get_no_zigzags(shape, label, rise_and_fall, noise):
    X = of_class(shape, label, noise=noise)
    centre = gak.barycentre(X)[:, 0]
    assert 0.88 < centre.max() < 1.15
    assert 0.85 < np.abs(np.diff(centre)).sum() / rise_and_fall < 1.15
    if shape == "shifted":
        assert np.mean(X, axis=0).max() < 0.7  # the plain mean flattens the peaks


@pytest.mark.parametrize("kernel", [gak.GA(1.5), gak.GA(1, T=5, lam=0.5, temperature=9)])
def test_it_is_a_peak_of_the_oracles_weighted_sum_on_ragged_channels(kernel):
    rng = np.random.default_rng(0)
    X = [rng.normal(size=(n, 2)) for n in (7, 9, 8, 10)]
    weights = np.array([1, 3, 0, 0.5])
    centre = gak.barycentre(X, kernel, length=8, weights=weights)
    nudged = centre + 0.01 * rng.normal(size=(30, 8, 2))
    at_centre = oracle.log_gram(kernel, [centre], X) @ weights
    nearby = oracle.log_gram(kernel, nudged, X) @ weights
    assert (nearby < at_centre).all()


@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e200, 0), (3, 1e6)])
def test_the_unit_and_the_offset_play_no_part(unit, offset):
    X = np.array(of_class("cbf", "bell", n=15, length=20))
    centre = gak.barycentre(X * unit + offset)
    np.testing.assert_allclose((centre - offset) / unit, gak.barycentre(X), atol=1e-3)


def test_constant_series_are_their_own_average_and_progress_rises_to_one():
    done = []
    centre = gak.barycentre([[5e200] * 3, [5e200] * 5], progress=done.append)
    assert centre.tolist() == [[5e200]] * 4
    assert done == sorted(done)
    assert done[-1] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": gak.DTW()}, "must be a gak.GA"),
        ({"kernel": gak.GA(1, T=2), "length": 2}, "T must be more than 2"),
        ({"length": 0}, "length must be"),
        ({"weights": [1]}, "weights must be 2"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        gak.barycentre([[1, 2], [1, 2, 3, 4]], **options)
