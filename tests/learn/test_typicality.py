"""Every classifier warns of series unlike those it was trained on, and of no others."""

import numpy as np
import pytest

import gak
from gak.views import Resampled

pytestmark = pytest.mark.filterwarnings("error")

TRAIN = gak.generate("cbf", n=60, length=32, seed=60)
TEST = gak.generate("cbf", n=300, length=32, seed=300)


@pytest.fixture(
    scope="module", params=[gak.AutoClassifier(), gak.KernelSVC(), gak.TunedSVC()], ids=repr
)
def model(request):
    return request.param.fit(TRAIN)


def test_usual_series_pass_in_silence_with_an_even_spread_of_typicality(model):
    assert model.score(TEST.series, TEST.labels) > 0.9
    for x in TEST.series[:40]:
        model.predict([x])
    quartiles = [0.25, 0.5, 0.75]
    assert np.quantile(model.typicality(TEST), quartiles) == pytest.approx(quartiles, abs=0.17)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x: 1000 * x, "swings by .* Check its units"),
        (lambda x: x / 9.81, "swings by .* Check its units"),
        (lambda x: x + 273.15, "lies at about 27. *, where training had"),
        (Resampled(48), "the length is about 48, where training had 32"),
        (
            lambda x: 0.5 + 0.7 * np.cos(np.arange(32) * np.pi) + 0.1 * x[:, 0],
            "typicality is as low as it can be",
        ),
    ],
)
def test_strange_series_get_a_warning_that_names_the_cause(model, change, cause):
    with pytest.warns(UserWarning, match=cause):
        model.predict(list(map(change, TEST.series[:20])))


def test_an_odd_series_is_the_least_typical(model):
    found = model.typicality([*TEST.series[:20], 0.5 + np.sin(np.arange(32.0))])
    assert found[-1] == found.min() == 1 / 61
