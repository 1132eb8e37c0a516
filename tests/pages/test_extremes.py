"""Every tab works, or explains itself, on awkward sets and with its sliders at either end."""

import json
import re

import numpy as np
import pytest

import gak
from gak.datasets import BUNDLED, Dataset
from tests.pages.driver import (
    EVERY_TAB,
    press,
    run,
    session_of,
    texts,
    upload_set,
    visit,
    wait_for_compare,
)

RNG = np.random.default_rng(0)
MARKUP = ["<b>bold</b>", "**x** $y$ ![](z)", "=1+1"]
AWKWARD = {
    "one series": Dataset([[1.0, 2.0]], ["a"]),
    "two series": Dataset([[1, 2, 3], [2, 1]], ["a", "b"]),
    "one point": Dataset(RNG.normal(size=(12, 1)), ["a", "b"] * 6),
    "constant": Dataset(np.ones((12, 5)), ["a", "b"] * 6),
    "1,000 channels": Dataset(list(RNG.normal(size=(12, 5, 1000))), ["a", "b"] * 6),
    "10,000 points": Dataset(RNG.normal(size=(4, 10_000)), ["a", "b"] * 2),
    "95 classes": Dataset(RNG.normal(size=(190, 5)), [f"sign {k // 2}" for k in range(190)]),
    "one class": Dataset(RNG.normal(size=(6, 5)), ["a"] * 6),
    "targets": Dataset(RNG.normal(size=(12, 5, 2)), ids=MARKUP * 4, targets=RNG.normal(size=12)),
    "one target": Dataset(RNG.normal(size=(6, 5)), targets=np.ones(6)),
    "no labels": Dataset(RNG.normal(size=(6, 5))),
    "markup": Dataset(
        RNG.normal(size=(18, 5, 2)), MARKUP * 6, MARKUP[0], ids=MARKUP * 6, channel_names=MARKUP[:2]
    ),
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
HIGH = {
    "sigma": 1000,
    "lam": 10,
    "temperature": 10,
    "C": 10_000,
    "size": 150,
    "len_x": 1000,
    "middle": 4,
}
CORNERS = [LOW, HIGH, LOW | {"kernel": "DTW"}, HIGH | {"kernel": "DTAK"}, LOW | {"kernel": "DTAK"}]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


# The only tabs that may answer with words and no result, and what they must say.
LABELLING = ("new", "svm_new")
ESTIMATING = ("automatic", "improve", "why")
OF_THE_SVM = ("result", "mistakes", "error_map", "tune")
LEARNING = (*ESTIMATING, "views", *OF_THE_SVM, *LABELLING)
CLUSTERING = ("overview", "members", "how_many", "labels", "odd", "similar")
UNLABELLED = {"experiment": "label", "labels": "no labels", "new_recordings": "no labels"}
NUMERIC = dict.fromkeys((*OF_THE_SVM, "svm_new"), "a number to predict") | UNLABELLED
ONE_CLASS = dict.fromkeys((*LEARNING, "experiment"), "of one class")
ONE_CLASS["new_recordings"] = "fewer than two labels"
ESTIMATE = "This takes roughly"  # minutes, so the test stops at the question
EXCUSES = {
    "one series": ONE_CLASS | dict.fromkeys(CLUSTERING, "no other"),
    "targets": NUMERIC,
    "one target": NUMERIC,
    "one class": ONE_CLASS,
    "no labels": dict.fromkeys(LEARNING, "no labels") | UNLABELLED,
    "two series": {
        **dict.fromkeys((*ESTIMATING, *OF_THE_SVM), "holds only one class"),
        "experiment": "Each third",
        "how_many": "one cluster",
    },
    "constant": dict.fromkeys(
        (*ESTIMATING, "views", "new", "new_recordings", *CLUSTERING), "all the same"
    ),
    "10,000 points": {
        "error_map": "holds only one class",
        "experiment": "Each third",
        "gram": ESTIMATE,
        "shift": ESTIMATE,
    },
}
ALWAYS_POSSIBLE = {
    "plane": "needs two channels",
    "generate": "Choose a shape",
    "upload": "Drop a file above",
    "mistakes": "Every test series was labelled correctly",
}
# Compare starts a process.
FAST_TABS = [(page, view) for page, view in EVERY_TAB if page != "Compare"]
QUICK_SETS = ("one series", "constant", "no labels", "markup")


def worked_through(page, view, **query):
    """The tab after a visitor has given it what it asks for, and has waited for it."""
    if view == "svm_new":
        query["model"] = "sliders"  # tuning has its own tab
    app = visit(page, view=view, **query)
    if view in LABELLING and app.file_uploader:
        upload_set(app, session_of(app).loaded.data.sample(3))
    if view == "new_recordings" and app.file_uploader:
        upload_set(app, query.get("data", gak.generate_workouts(2, seconds=5)).select([0]))
    asking = [each.label for each in app.button if each.label.startswith(("Tune", "Start", "Run"))]
    if asking:
        press(app, asking[0])
    if page == "Compare" and asking:
        wait_for_compare(app)
        run(app)
    return app


def results_of(app, view):
    if view in LABELLING:
        return app.dataframe
    if view == "archives":
        return app.table
    if view == "pad":
        return [each for each in app.get("html") if 'class="bars"' in each.proto.body]
    return app.get("plotly_chart")


def assert_answers(app, view, excuse=None):
    if excuse:
        assert excuse in texts(app.info) + texts(app.error)
        return
    assert not app.error, app.error[0].value
    assert results_of(app, view) or ALWAYS_POSSIBLE[view] in texts(app.info)
    written = texts([*app.metric, *app.markdown, *app.caption, *app.warning, *app.info])
    written += "".join(str(table.value) for table in app.table)
    assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", written, re.IGNORECASE)
    if view == "experiment":
        assert app.dataframe[0].value["error %"].between(0, 100).tolist() == [True] * 8


def slow_if(condition, *values):
    return pytest.param(*values, marks=[pytest.mark.slow] if condition else [])


@pytest.mark.parametrize(
    ("page", "view"),
    [slow_if(page == "Compare" or view == "tune", page, view) for page, view in EVERY_TAB],
)
@pytest.mark.parametrize("name", [slow_if(name not in QUICK_SETS, name) for name in AWKWARD])
def test_awkward_sets(name, page, view):
    excuse = EXCUSES.get(name, {}).get(view)
    open_tab = visit if excuse == ESTIMATE else worked_through
    assert_answers(open_tab(page, view=view, data=AWKWARD[name]), view, excuse)


@pytest.mark.parametrize(("page", "view"), FAST_TABS)
@pytest.mark.slow
def test_sliders_at_either_end(page, view):
    corners = CORNERS if page in ("Gram spectra", "Classify") else [LOW, HIGH]
    for corner in corners:
        app = worked_through(page, view, set="JapaneseVowels", keep=60, **corner)
        assert_answers(app, view)
        app = worked_through(page, view, data=AWKWARD["constant"], **corner)
        assert_answers(app, view, EXCUSES["constant"].get(view))


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.slow
def test_bundled_sets(name):
    for page, view in FAST_TABS:
        assert_answers(worked_through(page, view, set=name), view)


@pytest.mark.parametrize(("page", "view"), FAST_TABS)
def test_labels_stay_text(page, view):
    app = worked_through(page, view, data=AWKWARD["markup"])
    written = [
        element.value
        for kind in ("markdown", "caption", "success", "warning")
        for element in app.get(kind)
    ]
    drawn = [str(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]
    assert not any(MARKUP[0] in text or MARKUP[1] in text for text in written)
    assert not any(MARKUP[0] in text for text in drawn)
    if view in ("series", "matrix", "pca", "result"):
        assert "&lt;b&gt;bold" in drawn[0]
