"""Every view works, or explains itself, on awkward sets and with its sliders at either end."""

import json

import numpy as np
import pytest

from gak.datasets import BUNDLED, Dataset, digest
from gak.ui.upload import Upload
from tests.pages.driver import EVERY_VIEW, visit

RNG = np.random.default_rng(0)
MARKUP = ["<b>bold</b>", "**x** $y$ ![](z)", "=1+1"]
AWKWARD = {
    "one series": Dataset([[1.0, 2.0]], ["a"]),
    "two series": Dataset([[1, 2, 3], [2, 1]], ["a", "b"]),
    "one point": Dataset(RNG.normal(size=(12, 1)), ["a", "b"] * 6),
    "constant": Dataset(np.ones((12, 5)), ["a", "b"] * 6),
    "1,000 channels": Dataset(RNG.normal(size=(12, 5, 1000)), ["a", "b"] * 6),
    "10,000 points": Dataset(RNG.normal(size=(4, 10_000)), ["a", "b"] * 2),
    "95 classes": Dataset(RNG.normal(size=(190, 5)), [f"sign {k // 2}" for k in range(190)]),
    "one class": Dataset(RNG.normal(size=(6, 5)), ["a"] * 6),
    "no labels": Dataset(RNG.normal(size=(6, 5))),
    "markup": Dataset(RNG.normal(size=(18, 5, 2)), MARKUP * 6, name=MARKUP[0]),
}
LOW = {
    "sigma": 0.001,
    "T": 1,
    "lam": 0.01,
    "temperature": 0.1,
    "C": 0.01,
    "size": 5,
    "len_x": 1,
    "power": 0.5,
    "middle": 2,
}
HIGH = {"sigma": 1000, "lam": 10, "temperature": 10, "C": 10_000, "size": 150, "len_x": 1000, "middle": 4}
CORNERS = [LOW, HIGH, LOW | {"kernel": "DTW"}, HIGH | {"kernel": "DTAK"}, LOW | {"kernel": "DTAK"}]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def uploaded(name):
    return Upload(AWKWARD[name], digest(AWKWARD[name]), "gak.load('mine.npz')")


def assert_answers(app):
    assert app.get("plotly_chart") or app.info or app.table or any(b.label[:3] in ("Run", "Tun") for b in app.button)
    assert not app.error, app.error[0].value
    assert not any("nan" in element.value.split() for element in [*app.metric, *app.markdown])


@pytest.mark.parametrize(("page", "view"), EVERY_VIEW)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_sets(name, page, view):
    assert_answers(visit(page, view=view, upload=uploaded(name)))


@pytest.mark.parametrize(("page", "view"), EVERY_VIEW)
def test_sliders_at_either_end(page, view):
    for corner in CORNERS if page in ("Gram spectra", "Classify") else CORNERS[:2]:
        assert_answers(visit(page, view=view, set="JapaneseVowels", keep=60, **corner))
        assert_answers(visit(page, view=view, upload=uploaded("constant"), **corner))


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets(name):
    for page, view in EVERY_VIEW:
        assert_answers(visit(page, view=view, set=name))


@pytest.mark.parametrize(("page", "view"), EVERY_VIEW)
def test_labels_stay_text(page, view):
    app = visit(page, view=view, upload=uploaded("markup"))
    written = [element.value for kind in ("markdown", "caption", "success", "warning") for element in app.get(kind)]
    drawn = [str(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]
    assert not any(MARKUP[0] in text or MARKUP[1] in text for text in written)
    assert not any(MARKUP[0] in text for text in drawn)
    if view in ("series", "matrix", "pca", "result"):
        assert "&lt;b&gt;bold" in drawn[0]
