"""What the pages show, and that their code reproduces it."""

import os

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import EXAMPLES, Dataset
from gak.datasets.download import cache_path
from gak.datasets.saving import npz_bytes
from gak.learn.storage import model_bytes
from gak.ui.calls import compute
from tests import oracle
from tests.datasets.samples import zip_bytes
from tests.pages.driver import (
    EVERY_TAB,
    TABS,
    assert_code_reproduces,
    press,
    run,
    session_of,
    texts,
    upload,
    upload_model,
    upload_set,
    visit,
    wait_for_compare,
    wait_until,
)

WITHOUT_FIGURES = (
    "upload",
    "archives",
    "new",
    "svm_new",
    "new_recordings",
    "experiment",
    "pad",
    "microphone",
)
GENERATED = {"set": "cbf", "n": 24, "length": 20, "noise": 0.6}
PREPARED = {
    "set": "Libras",
    "distinct": 1,
    "keep": 100,
    "resample": 12,
    "znorm": 1,
    "sigma": 0.37,
    "T": 5,
    "lam": 0.5,
    "local": "laplace",
    "kernel": "DTAK",
    "temperature": 2,
    "matrix": "cumulative",
    "i": 7,
    "family": "GA",
}


@pytest.mark.parametrize(
    "settings",
    [GENERATED, pytest.param(PREPARED, marks=pytest.mark.slow)],
    ids=["generated", "prepared"],
)
@pytest.mark.parametrize(
    ("page", "view"), [(page, view) for page, view in EVERY_TAB if view not in WITHOUT_FIGURES]
)
def test_the_code_gives_the_figures_numbers(page, view, settings, offered):
    app = visit(page, view=view, **settings)
    if view == "tune":
        press(app, "Tune")
    assert not app.error
    assert offered or (view, settings["set"]) in [("plane", "cbf"), ("generate", "Libras")]
    assert_code_reproduces(app, offered)


@pytest.mark.parametrize(
    "page", [p for p in TABS if p not in ("Draw", "Speak", "Timeline", "Compare")]
)
@pytest.mark.slow
def test_presets_lead_to_a_picture(page):
    presets = [button.label for button in visit(page).button][:3]
    assert len(presets) == 3
    for label in presets:
        app = press(visit(page), label)
        assert app.query_params and app.get("plotly_chart") and not app.error


def test_the_similarity_is_the_oracles():
    app = visit("Alignment", pair="typed", x="1,2,3,2", y="1,3,3,1,0", sigma=0.5, T=3)
    pair = [1, 2, 3, 2], [1, 3, 3, 1, 0]
    logs = oracle.log_gram(gak.GA(0.5 * gak.heuristic_sigma(pair), T=3), pair, pair)
    assert app.metric[0].value == f"{np.exp(logs[0, 1] - logs.trace() / 2):.3g}"


@pytest.mark.parametrize("text", ["1 two", "", "1,5 2,5", "nan"])
def test_a_mistyped_series_is_explained_and_kept(text):
    app = visit("Alignment", view="paths")
    app.text_input(key="typed_x").set_value(text)
    assert "Type x as" in texts(run(app).error)
    assert app.text_input(key="typed_x").value == text
    app.text_input(key="typed_x").set_value("4; −1.5")
    assert not run(app).error
    assert "These **9** paths" in texts(app.markdown)


def test_the_sliders_move_the_gram_matrix_and_hold_on_the_next_page(offered):
    X = gak.load("JapaneseVowels").series
    app = visit("Gram spectra", set="JapaneseVowels")
    app.select_slider(key="sigma_widget").set_value(0.5)
    run(app).select_slider(key="T_widget").set_value(8)
    run(app)
    np.testing.assert_array_equal(offered["gram"], gak.GA(0.5 * gak.heuristic_sigma(X), T=8)(X))
    assert visit("Classify", app).select_slider(key="T_widget").value == 8


@pytest.mark.slow
def test_classify_on_japanese_vowels():
    expected = gak.evaluate(gak.AutoClassifier(), gak.load("JapaneseVowels"))
    assert visit("Classify", set="JapaneseVowels").metric[0].value == f"{expected.accuracy:.1%}"
    assert visit("Classify", set="JapaneseVowels", view="result").metric[0].value == "96.8%"


def test_a_link_that_sets_the_kernel_opens_the_svm():
    assert visit("Classify", set="JapaneseVowels", C=100, sigma=1.001).metric[0].value == "96.8%"


def test_why_explains_the_chosen_series_by_a_model_that_never_saw_it(offered):
    made = gak.generate("cbf", n=18, length=20)
    data = Dataset(made.series, made.labels, n_train=12, ids=[f"take {k}" for k in range(18)])
    app = visit("Classify", view="why", data=data)
    assert "take 15: cylinder" in app.selectbox(key="series_widget").options
    app.selectbox(key="series_widget").set_value(15)
    expected = gak.AutoClassifier().fit(data.select(range(12))).explain(data.series[15])
    assert f"**{expected.label}**" in texts(run(app).markdown)
    np.testing.assert_allclose(offered["evidence"], expected.evidence)
    assert app.dataframe[0].value["id"].tolist() == expected.ids.tolist()


@pytest.mark.parametrize(
    "query",
    [{"sigma": "nan"}, {"T": 0}, {"set": "../x.csv"}, {"i": 999}, {"view": "x"}, {"set": "upload"}],
)
def test_a_wrong_link_falls_back_with_a_notice(query):
    app = visit("Alignment", **query)
    assert "The default is shown" in texts(app.warning)
    assert app.metric[0].value == visit("Alignment").metric[0].value


@pytest.mark.parametrize(
    ("query", "sentence", "cure"),
    [
        ({"sigma": 0.001}, "close to the identity", "Return to the heuristic"),
        ({"sigma": 100}, "close to all ones", "Return to the heuristic"),
        ({"set": "cbf", "lam": 10, "local": "laplace"}, "close to the identity", "Return to λ = 1"),
        (
            {"set": "cbf", "n": 12, "noise": 2, "length": 600, "local": "laplace"},
            "close to the identity",
            "Raise σ",
        ),
        ({"set": "JapaneseVowels", "T": 3}, "The kernel is 0 for", "Remove the band"),
        ({"set": "PickupGestureWiimoteZ"}, "too unequal", "Resample"),
        ({"kernel": "DTW"}, "negative eigenvalues", "Use plain GA"),
        ({"set": "Libras"}, "30 of the 360", "Drop the copies"),
    ],
)
def test_ruinous_regimes_are_noticed_and_cured(query, sentence, cure):
    app = visit("Gram spectra", **query)
    assert sentence in texts(app.warning)
    assert sentence not in texts(press(app, cure).warning)


def test_a_tempered_kernel_is_not_blamed_for_the_untempered_count():
    app = visit("Gram spectra", set="PickupGestureWiimoteZ", temperature=1)
    assert "too unequal" not in texts(app.warning)


def test_values_beyond_the_colour_bar_are_named(offered):
    app = visit("Gram spectra", set="PickupGestureWiimoteZ", kernel="DTAK")
    assert f"Values go up to {offered['gram'].max():.4g}" in texts(app.caption)


@pytest.mark.parametrize("page", ["Start", "Alignment"])
def test_the_preset_for_dtw_leaves_one_path(page, offered):
    app = visit(page)
    press(app, app.button[0].label)
    (weights,) = offered.values()
    np.testing.assert_allclose(weights, np.round(weights), atol=1e-3)


@pytest.mark.slow
def test_one_click_starts_all_the_long_calls_of_a_view_as_jobs(monkeypatch, offered):
    monkeypatch.setattr(compute, "MAX_UNASKED_COST", 1)
    app = visit("Positive definiteness", set="cbf", n=9, seed=77)
    assert not app.get("plotly_chart")
    assert press(app, "Start").get("plotly_chart")
    runs = session_of(app).work.runs.values()
    assert runs and all(each.job.process.pid != os.getpid() for each in runs)
    assert_code_reproduces(app, offered)
    assert not visit("Positive definiteness", app, set="cbf", n=9, seed=78).get("plotly_chart")


def test_the_gaps_of_a_downloaded_set_are_filled_on_request(offered, tmp_path, monkeypatch):
    monkeypatch.setenv("GAK_CACHE", str(tmp_path))
    with_a_gap = npz_bytes([[1, np.nan, 3], [4, 5, 6]], labels=["a", "b"])
    cache_path("DodgerLoopDay").write_bytes(with_a_gap)
    app = visit("Data", set="DodgerLoopDay")
    assert "There is a gap" in texts(app.error)
    assert_code_reproduces(press(app, "Fill the gaps"), offered)
    assert offered["series"].ravel().tolist() == [1, 2, 3, 4, 5, 6]


def test_a_large_set_is_sampled_until_the_whole_is_asked_for(offered):
    app = visit("Gram spectra", set="ItalyPowerDemand")
    assert "stratified sample: 700 of the 1,096" in texts(app.caption)
    app.toggle[0].set_value(True)
    run(app)
    assert offered["gram"].shape == (1096, 1096)


@pytest.mark.parametrize(
    ("page", "view"), [("Diagonal dominance", "gram"), ("Positive definiteness", "dtw")]
)
def test_every_sample_that_follows_a_slider_can_give_way_to_the_whole(page, view, offered):
    app = visit(page, view=view, set="cbf", n=120, length=16)
    assert "of the 120 series" in texts(app.caption)
    app.toggle[0].set_value(True)
    assert_code_reproduces(run(app), offered)
    assert "sample" not in texts(app.caption) + texts(app.code)


def test_an_upload_is_one_visitors_and_survives_a_bad_one(offered):
    app = upload(visit("Data", view="upload"), "mine.csv", EXAMPLES["long.csv"])
    assert "“mine” is now the set" in texts(app.success)
    upload(app, "bad.ts", b"@data\n1,x:a")
    assert "bad.ts" in texts(app.error)
    assert "“mine”, is still the set" in texts(app.info)
    assert visit("Gram spectra", app).selectbox(key="set_widget").value == "upload"

    stranger = visit("Data", set="upload")
    assert not any("mine" in name for name in stranger.selectbox(key="set_widget").options)


def test_the_same_values_keep_each_visitors_own_names():
    for name in ("first", "second"):
        data = Dataset([[1, 2], [3, 5]], name=name, ids=np.array([name, "b"]))
        app = upload_set(visit("Data", view="upload"), data, "same.npz")
        assert f"“{name}” is now the set" in texts(app.success)
        assert app.dataframe[0].value["id"][0] == name


def test_an_ambiguous_upload_is_settled_by_a_control(offered, tmp_path, monkeypatch):
    content = "label,t1,t2,t3\nGröße,0.5,,1.5\nb,1.5,2.5,3.5\n".encode("cp1252")
    app = visit("Data", view="upload")
    upload(app, "it's.csv", content)
    for answer in ("cp1252", "Fill the gaps"):
        assert app.error
        press(app, answer)
    assert app.dataframe[0].value.iloc[1].tolist() == [0, 1, 1.0, "Größe"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's.csv").write_bytes(content)
    assert_code_reproduces(app, offered)


@pytest.mark.parametrize("kind", ["automatic", "tuned", "sliders"])
def test_labelling_new_series(kind):
    fresh = gak.generate("warped", n=8, length=40, seed=5)
    app = visit("Classify", view="new", model=kind, set="warped", n=20, resample=30, znorm=1)
    upload_set(app, fresh)
    if kind == "tuned":
        press(app, "Tune")
    assert app.dataframe[0].value["predicted"].tolist() == fresh.labels.tolist()


def test_a_saved_model_labels_new_series_whatever_the_set_and_warns_of_strange_ones():
    fresh = gak.generate("warped", n=8, seed=5)
    model = gak.AutoClassifier().fit(gak.generate("warped", n=20))
    app = visit("Classify", view="new", set="Libras", znorm=1)
    app.radio[0].set_value("saved")
    upload_set(run(app), fresh)
    assert "not a readable model" in texts(upload_model(app, model_bytes(model)[:-9]).error)

    table = upload_model(app, model_bytes(model)).dataframe[0].value
    np.testing.assert_allclose(table["probability"], model.predict_proba(fresh).max(axis=1))
    assert not app.warning

    upload_set(app, Dataset([100 * x for x in fresh.series]), "far.npz")
    assert "Check its units" in texts(app.warning)


def test_labelling_matches_channels_by_name_after_the_preparation():
    rng = np.random.default_rng(0)
    wave = np.sin(np.arange(20))[:, None]
    series = [wave * [k % 2, 1 - k % 2] + rng.normal(0, 0.1, (20, 2)) for k in range(16)]
    data = Dataset(series, ["a", "b"] * 8, channel_names=["left", "right"])
    swapped = Dataset([50 * x[:, ::-1] for x in series[:4]], channel_names=["right", "left"])
    app = visit("Classify", view="new", data=data, znorm=1)
    upload_set(app, swapped, "new.csv")
    assert app.dataframe[0].value["predicted"].tolist() == ["a", "b"] * 2


@pytest.mark.slow
def test_compare_goes_on_across_a_page_switch(offered):
    app = press(visit("Compare", set="cbf", n=18, length=4), "Run")
    visit("Alignment", app)
    wait_for_compare(app)
    offered.clear()
    assert visit("Compare", app).dataframe[0].value["runs"].tolist() == [3] * 8
    assert (offered.pop("figure_4_time")["microseconds"] > 0).all()
    assert_code_reproduces(app, offered)


@pytest.mark.slow
def test_a_set_that_fails_in_compare_is_named_and_spoils_no_other():
    too_small = Dataset(np.eye(2), ["a", "b"], name="bare")
    app = press(visit("Compare", data=too_small, also="BasicMotions"), "Run")
    wait_for_compare(app)
    assert texts(run(app).error).startswith("bare: ")
    assert set(app.dataframe[0].value["set"]) == {"BasicMotions"}
    visit("Compare", app, set="cbf")
    assert not app.error and not app.dataframe


@pytest.mark.slow
def test_cancelling_compare_ends_the_process_and_keeps_its_rows():
    app = press(visit("Compare", set="Libras", mode="full"), "Run")
    (comparison,) = session_of(app).work.comparisons.values()
    wait_until(lambda: comparison.results)
    assert visit("Compare", app, set="cbf", mode="quick").get("progress")

    visit("Compare", app, set="Libras", mode="quick")
    press(app, "Cancel")
    assert comparison.job.ended.wait(30)
    assert comparison.job.process.exitcode != 0
    assert "was cancelled after" in texts(app.caption)
    assert app.dataframe[0].value["kernel"][0] == "DTW"


def uploaded(app):
    return session_of(app).work.upload.value


def role_boxes(app):
    return {box.label: box for box in app.selectbox if "_role_" in box.key}


def test_the_plan_is_shown_and_corrected_by_its_controls(offered, tmp_path, monkeypatch):
    rows = "".join(
        f"{i},{t},{i // 2},{(i + t * t) % 5},{(i * t + 1) % 3},{'ab'[i % 2]}\n"
        for i in range(4)
        for t in range(6)
    )
    content = f"My study\nid,time,site,x,y,label\n{rows}".encode()
    app = upload(visit("Data", view="upload"), "study.csv", content)
    roles = [box.value for box in role_boxes(app).values()]
    assert roles == ["id", "time", None, "channel", "channel", "label"]
    assert app.text_input[0].value == "1"
    assert "site" in texts(app.error) and not app.success

    press(app, "The group is site")
    for column, role, channels in (
        ("y", "left out", ("x",)),
        ("y", "channel", ("x", "y")),
        ("x", "left out", ("y",)),
    ):
        role_boxes(app)[column].set_value(role)
        data = uploaded(run(app))
        assert data.channel_names == channels
        assert data.groups.tolist() == list("0011")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.csv").write_bytes(content)
    assert_code_reproduces(app, offered)
    press(app, "Undo")
    assert uploaded(press(app, "It is a channel")).channel_names == ("site", "x", "y")


def test_what_is_left_out_is_shown_and_a_clock_can_be_made_a_channel():
    rows = "".join(f"{t / 4},{t * t % 7},{t * t % 5},mV\n" for t in range(30))
    app = upload(visit("Data", view="upload"), "a.csv", f"q,x,y,unit\n{rows}".encode())
    assert "unit" in texts(app.caption) and "the same text in every row" in texts(app.caption)
    assert uploaded(app).channel_names == ("x", "y")
    role_boxes(app)["q"].set_value("channel")
    assert uploaded(run(app)).channel_names == ("q", "x", "y")


def test_files_of_sensors_are_joined_and_their_names_are_no_labels():
    rows = "time,x,y\n" + "".join(f"{t},{t * t % 7},{t * t % 5}\n" for t in range(30))
    files = {f"{name}.csv": rows for name in ("Accelerometer", "Gyroscope")}
    data = uploaded(upload(visit("Data", view="upload"), "take.zip", zip_bytes(files)))
    assert (data.labels, data.series[0].shape) == (None, (30, 4))


def test_the_plans_controls_cut_a_recording_into_windows():
    rows = "".join(f"{t},{t * t % 7}\n" for t in range(100))
    app = upload(visit("Data", view="upload"), "long.csv", f"time,x\n{rows}".encode())
    next(box for box in app.selectbox if box.label.startswith("Cut")).set_value("Into windows")
    assert [len(x) for x in uploaded(run(app)).series] == [50, 50]
    next(field for field in app.text_input if field.label == "Step").set_value("25")
    assert [len(x) for x in uploaded(run(app)).series] == [50, 50, 50]


def test_several_files_are_labelled_by_their_names():
    names = ["tap_1", "tap_2", "wave 1"]
    files = [(f"{name}.csv", b"time,x\n0,1\n1,3\n2,2\n", "text/csv") for name in names]
    app = visit("Data", view="upload")
    app.file_uploader[0].set_value(files)
    data = uploaded(run(app))
    assert data.ids.tolist() == names
    assert data.labels.tolist() == ["tap", "tap", "wave"]


def test_windows_on_the_data_page(offered):
    app = visit("Data", set="cbf", n=6, length=20, window=10, step=5)
    data = session_of(app).loaded.data
    assert len(data.series) == 18
    assert len(set(data.groups)) == 6
    assert_code_reproduces(app, offered)


def test_new_series_that_are_shorter_than_a_window_are_reported():
    app = visit("Classify", set="cbf", n=6, length=20, window=10, view="new")
    upload_set(app, Dataset([np.arange(25.0) ** 2, np.arange(9.0) ** 2]))
    notes = app.dataframe[0].value["note"].tolist()
    assert notes[0] == ""
    assert notes[1].startswith("Shorter than a window (9 of 10 points)")


def test_the_cluster_slider_gives_the_librarys_clusters(offered):
    app = visit("Cluster", set="cbf")
    assert app.slider[0].value == 3
    app.slider[0].set_value(5)
    assert "clusters" in run(app).query_params
    expected = gak.AutoClusterer(5).fit_predict(gak.generate("cbf"))
    np.testing.assert_array_equal(offered["labels"], expected)
    assert "too few different series" in texts(visit("Cluster", set="cbf", n=6, clusters=9).warning)


def test_classify_predicts_a_number_and_asks_if_there_are_labels_too(offered):
    X = np.random.default_rng(0).normal(size=(20, 8))
    data = Dataset(X, ["a", "b"] * 10, targets=X.sum(axis=1))
    assert visit("Classify", data=data).metric[0].label == "Test accuracy"

    app = visit("Classify", data=data, predict="target")
    expected = gak.evaluate(gak.AutoRegressor(), data)
    assert app.metric[0].value == f"{expected.rmse:.3g}"
    assert f"{expected.mean_rmse:.3g}" in texts(app.markdown)
    pd.testing.assert_frame_equal(offered["predictions"], expected.predictions)
