"""Sentences follow the figure, downloads say what they hold, and buttons do what they name."""

import base64
import json
import re

import numpy as np
import pytest

import gak
from gak.datasets import Dataset
from gak.figures.style import told_apart
from gak.learn.storage import model_bytes
from gak.ui.calls import compute
from tests.pages.driver import (
    EVERY_TAB,
    press,
    query_of,
    run,
    session_of,
    texts,
    upload_model,
    upload_set,
    visit,
)

RNG = np.random.default_rng(0)


def drawn(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


@pytest.mark.parametrize("view", ["matrix", "eigenvalues", "pca"])
@pytest.mark.parametrize("band", [{}, {"T": 15}])
def test_a_kernel_that_sees_only_the_lengths_is_named_and_cured(view, band):
    app = visit("Gram spectra", view=view, set="JapaneseVowels", sigma=1000, **band)
    assert "only the lengths" in texts(app.warning)
    assert "only the lengths" not in texts(press(app, "Return to the heuristic").warning)


def test_labelling_new_series_warns_of_the_sliders_kernel_and_only_then_shows_them():
    assert not visit("Classify", view="new", sigma=0.001).select_slider
    app = visit("Classify", view="new", model="sliders", sigma=0.001)
    assert "close to the identity" in texts(app.warning)


@pytest.mark.parametrize(
    "query", [{"set": "shifted"}, {"T": 1}, {"set": "Libras"}, {"set": "Libras", "T": 9}]
)
def test_a_cross_is_spoken_of_only_where_one_is_drawn(query):
    words = texts(visit("Positive definiteness", **query).markdown)
    assert ("marked ✕" in words) == (words.count("none negative") < 2)
    assert ("the SC kernel" in words) == ("T" in query)
    assert ("the DTW kernel" in words) == ("T" not in query)


@pytest.mark.parametrize(
    ("query", "said", "unsaid"),
    [
        ({}, "Drag σ to the left", "their times"),
        ({"set": "ItalyPowerDemand", "sigma": 0.001}, "Drag σ to the right", "to the left"),
        ({"sigma": 0.001}, "share the weight", "to the left"),
        ({"T": 1}, "only one path", "Drag σ"),
        ({"T": 9}, "their times are equal", "values are equal"),
    ],
)
def test_start_describes_the_picture(query, said, unsaid):
    words = texts(visit("Start", **query).markdown)
    assert said in words and unsaid not in words


def test_the_tiny_pair_can_be_checked_by_hand():
    app = visit("Alignment", view="paths", sigma=1000)
    assert drawn(app)["data"][0]["text"][-1][-1] == "129"
    assert "kappa(i,j)=" in texts(app.markdown)
    np.testing.assert_allclose(app.dataframe[0].value["Weight"].astype(float), 1, atol=0.005)
    assert "The one path" in texts(visit("Alignment", view="paths", x=1).markdown)
    assert press(visit("Alignment", view="paths", T=1), "Widen the band").dataframe
    assert not press(visit("Alignment", view="paths", sigma=0.001), "Return σ").info


@pytest.mark.parametrize("seed", range(4))
def test_a_class_of_one_is_named_whatever_the_order_of_the_rows(seed):
    def classify(labels):
        shuffled = np.random.default_rng(seed).permutation(labels)
        return visit("Classify", data=Dataset(RNG.normal(size=(11, 6)), shuffled))

    assert "'lone'" in texts(classify(["lone"] + ["a"] * 10).error)
    assert "'lone'" in texts(classify(["lone"] + ["a", "b"] * 5).warning)


@pytest.mark.parametrize("ids", [None, [f"take {k}" for k in range(60)]])
def test_mistakes_go_by_the_users_rows_and_show_any_channel(ids, offered):
    data = Dataset(RNG.normal(size=(60, 5, 3)), ["a", "b"] * 30, ids=ids)
    app = visit("Classify", view="mistakes", data=data, keep=40, example=2, channel=3)
    table = app.dataframe[0].value
    (name,) = [name.removeprefix("▶ ") for name in table["id"] if name.startswith("▶")]
    assert name == offered.tables["mistakes"]["id"].iloc[1]

    line = drawn(app)["data"][-1]
    heights = np.frombuffer(base64.b64decode(line["y"]["bdata"]))
    position = int(name.split()[-1])
    assert line["name"] == f"series {name}"
    np.testing.assert_array_equal(heights[:-1], data.series[position][:, 2])


def test_the_gram_matrix_is_downloaded_with_ids_in_the_figures_order(offered):
    data = Dataset(RNG.normal(size=(4, 5)), list("abab"), ids=list("wxyz"))
    visit("Gram spectra", data=data)
    table = offered.tables["gram"]
    assert list(table) == ["id", "class", "id w", "id y", "id x", "id z"]
    assert table["class"].tolist() == list("aabb")
    expected = gak.GA(gak.heuristic_sigma(data.series))(data.select([0, 2, 1, 3]).series)
    np.testing.assert_allclose(table.iloc[:, 2:], expected)


@pytest.mark.parametrize("family", ["tempered", "TGA", "SC", "DTAK"])
@pytest.mark.slow
def test_what_tune_finds_is_applied_exactly(family):
    app = visit("Classify", view="tune", set="ItalyPowerDemand", keep=400, family=family, lam=2)
    press(app, "Tune")
    tuned = eval(app.code[-1].value.splitlines()[1]).kernel
    accuracy = app.metric[0].value
    assert press(app, "Set the sliders").metric[0].value == accuracy

    linked = visit("Gram spectra", **query_of(app) | {"view": "matrix"})
    used = eval(re.search(r"numbers = (gak\.\w+\(.*?\))", linked.code[0].value)[1])
    expected = vars(tuned).copy()
    if "sigma" in expected:  # it passes through the link as a multiple
        expected["sigma"] = pytest.approx(tuned.sigma, rel=1e-15)
    assert vars(used) == expected


def test_the_map_marks_the_sliders_cell():
    def error_map(sigma):
        return visit("Classify", view="error_map", set="cbf", length=20, sigma=sigma, T=5)

    (frame,) = drawn(error_map(0.1))["layout"]["shapes"]
    assert (round(frame["x0"] + 0.5), round(frame["y0"] + 0.5)) == (1, 2)
    between_cells = error_map(0.2)
    assert not drawn(between_cells)["layout"].get("shapes")
    assert "not on this map" in texts(between_cells.caption)


def test_a_remedy_is_offered_only_for_its_cause():
    app = press(visit("Data", set="cbf", seed=5, window=999, sigma=2), "Undo the preparation")
    assert not app.error and set(app.query_params) == {"set", "seed", "sigma"}
    app = visit("Classify", view="result", data=Dataset(np.eye(2), ["a", "b"]), sigma=2, znorm=1)
    assert app.error and len(app.button) == 3  # the presets


@pytest.mark.parametrize("in_a_job", [False, True])
@pytest.mark.slow
def test_an_error_brings_its_remedy_even_from_a_job(in_a_job, monkeypatch):
    if in_a_job:
        monkeypatch.setattr(compute, "MAX_UNASKED_COST", 1)
    app = visit("Gram spectra", set="PickupGestureWiimoteZ", keep=10, kernel="DTAK", t=1e-9)
    if in_a_job:
        press(app, "Start")
    assert "overflows" in texts(app.error)
    assert not press(app, "Reset the temperature").error
    assert "t" not in app.query_params


def test_a_lost_uploads_preparation_is_not_applied_to_another_set():
    assert session_of(visit("Data", set="upload", resample=7)).loaded.lengths[0] == 150


def test_a_range_that_shrinks_is_no_fault_of_the_visitor():
    app = visit("Positive definiteness", view="lemma_2", middle=4, example=5)
    app.slider[0].set_value(2)
    assert "too large" not in texts(run(app).warning)


def test_new_series_and_a_saved_model_outlast_a_look_at_another_view():
    model = gak.AutoClassifier().fit(gak.generate("cbf", n=9))
    app = upload_set(visit("Classify", view="new", model="saved"), gak.generate("cbf", n=3))
    visit("Data", upload_model(app, model_bytes(model)))
    assert len(visit("Classify", app, view="new", model="saved").dataframe[0].value) == 3


@pytest.mark.parametrize(("page", "view"), EVERY_TAB)
@pytest.mark.slow
def test_labels_that_screen_readers_speak_have_no_markup(page, view):
    pair = "typed" if view == "matches" else "set"
    app = visit(page, view=view, set="cbf", n=12, length=8, pair=pair)
    kinds = ("slider", "select_slider", "number_input", "text_input", "selectbox", "toggle")
    labels = [widget.label for kind in kinds for widget in app.get(kind)]
    assert not [label for label in labels if re.search(r"\*\*|:\w+\[|\$", label)]


@pytest.mark.parametrize(
    "labels",
    [
        ["Bearing fault: inner race", "Bearing fault: outer race", "Bearing fault: ball", "fine"],
        ["x" * 40, "x" * 41, "x" * 40 + "y"],
        [
            f"{a} machine number one, {b} bearing of shaft {c}"
            for a in "AB"
            for b in ("front", "rear")
            for c in "12"
        ],
    ],
)
def test_shortened_names_differ(labels):
    names = told_apart(labels, 16)
    assert len(set(names)) == len(labels) and max(map(len, names)) <= 20


def test_a_large_confusion_matrix_has_names_and_its_hover_has_them_whole():
    labels = [f"a very long name of class {k // 4}" for k in range(160)]
    X = np.repeat(np.eye(40), 4, axis=0) + RNG.normal(0, 0.01, (160, 40))
    figure = drawn(visit("Classify", view="result", data=Dataset(X, labels), T=1))
    assert len(set(figure["layout"]["yaxis"]["ticktext"])) == 20
    hover = figure["data"][0]["hovertext"][0][0]
    assert hover == f"true: {labels[0]}<br>predicted: {labels[0]}<br>4 series, 100%"
