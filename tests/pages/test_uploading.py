"""From dropped files to a model: batches, corrections, several tabs, and the next step."""

import numpy as np
import pytest

import gak
from gak.datasets import to_bytes
from gak.ui.calls import compute
from tests.pages.driver import (
    another_tab,
    button,
    press,
    query_of,
    run,
    run_once,
    session_of,
    texts,
    upload,
    upload_files,
    upload_set,
    visit,
)


def recording(seed):
    rows = np.random.default_rng(seed).normal(size=(30, 3)).round(3)
    return "\n".join(["x,y,z", *(",".join(map(str, row)) for row in rows)]).encode()


BATCH = {f"{name}_{k}.csv": recording([k, len(name)]) for name in ("run", "walk") for k in (1, 2)}


def data_of(app):
    return session_of(app).loaded.data


def labelled(app, kind, label):
    return next(widget for widget in app.get(kind) if widget.label == label)


@pytest.mark.parametrize("view", ["series", "archives"])
def test_files_can_be_dropped_on_any_tab_of_data(view):
    app = upload_set(visit("Data", view=view, set="Libras", znorm=1), gak.generate("cbf", n=9))
    assert query_of(app) == {"set": "upload", "view": "upload"}
    assert len(data_of(app).series) == 9


def test_each_step_leads_to_the_next():
    app = upload_set(visit("Data"), gak.generate("cbf", n=15, length=12))
    onward = app.main.get("page_link")[0].proto
    assert (onward.label, onward.query_string) == (
        "Next: train a model",
        "set=upload&view=automatic",
    )
    for views in (["automatic", "why", "new"], ["result", "error_map", "tune"]):
        visit("Classify", app, set="upload", view=views[0])
        for view in views[1:]:
            assert query_of(press(app, "Next"))["view"] == view
    assert query_of(press(press(app, "Tune"), "Next"))["view"] == "svm_new"


@pytest.mark.parametrize(
    ("link", "chosen", "heading"),
    [
        ({}, ["automatic", None], ""),
        ({"sigma": 2}, [None, "result"], ""),
        ({"view": "views"}, ["why", None], "Its views"),
        ({"view": "mistakes"}, [None, "result"], "Its mistakes"),
        ({"view": "new", "model": "saved"}, ["new", None], ""),
        ({"view": "new", "model": "tuned"}, [None, "tune"], "Label new series with the SVM"),
    ],
)
def test_old_links_to_classify_open_in_their_part(link, chosen, heading):
    app = visit("Classify", set="cbf", n=12, length=12, **link)
    assert [picker.value for picker in app.segmented_control[:2]] == chosen
    assert texts(app.subheader) == heading and not app.warning


def test_the_automatic_part_never_labels_with_an_svm():
    app = visit("Classify", set="cbf", view="svm_new", model="sliders")
    app.segmented_control[0].set_value("new")
    assert run(app).radio[0].value == "automatic" and "model" not in query_of(app)


def test_a_correction_keeps_the_preparation_and_another_file_does_not():
    app = upload_files(visit("Data"), BATCH)
    visit("Data", app, set="upload", view="upload", znorm=1, resample=10, sigma=2)
    labelled(app, "selectbox", "z").set_value("left out")
    assert data_of(run(app)).series[0].shape == (10, 2)
    assert query_of(app).keys() == {"set", "view", "znorm", "resample", "sigma"}

    assert query_of(upload_set(app, gak.generate("cbf"))).keys() == {"set", "view"}


def test_a_copy_under_another_name_is_warned_of_and_can_be_dropped():
    app = upload_files(visit("Data"), BATCH | {"run_3.csv": BATCH["run_1.csv"]})
    assert "repeat an earlier one" in texts(app.warning)
    assert len(data_of(press(app, "Drop the copies")).series) == 4


def test_a_bad_file_can_be_taken_out_where_its_error_is():
    app = upload_files(visit("Data"), BATCH | {"run_3.csv": b"\0\1"})
    assert "run_3.csv" in texts(app.error)
    assert not press(app, "Take out run").error
    assert data_of(app).labels.tolist() == ["run", "run", "walk", "walk"]


@pytest.mark.parametrize("link", [("Data", "upload"), ("Classify", "new")])
def test_any_file_can_be_taken_out_and_one_dropped_twice_counts_once(link):
    page, view = link
    app = upload_files(visit(page, view=view), BATCH | {"copy_1.csv": BATCH["run_1.csv"]})
    labelled(app, "toggle", "Add the next files to these").set_value(True)
    upload(app, "run_1.csv", BATCH["run_1.csv"])
    assert "count once: 1" in texts(app.caption)
    labelled(app, "selectbox", "Take a file out").set_value(4)
    (files,) = [files for files in session_of(run(app)).work.files.values() if files.uploads]
    assert [file.name for file in files.uploads] == list(BATCH)


@pytest.mark.parametrize(
    ("label", "text"),
    [("Points, or such as 2s", "500"), ("Points, or such as 2s", "2s"), ("Step", "0")],
)
@pytest.mark.parametrize("files", [BATCH, {"one.csv": recording(0)}])
def test_a_window_that_cannot_be_read_keeps_its_field(files, label, text):
    app = upload_files(visit("Data"), files)
    labelled(app, "selectbox", "Cut long recordings").set_value("Into windows")
    assert "No window of 50" in texts(run(app).error)
    labelled(app, "text_input", label).set_value(text)
    assert run(app).error or app.warning
    for each in ("Step", "Points, or such as 2s"):
        labelled(app, "text_input", each).set_value("10")
        run(app)
    assert not app.error and len(data_of(app).series) == 3 * len(files)


@pytest.mark.parametrize("page", ["Data", "Classify"])
def test_a_window_that_cannot_be_cut_keeps_its_field(page):
    app = visit(page, set="cbf", n=6, length=20, window=999)
    assert "No window" in texts(app.error)
    labelled(app, "text_input", "Windows of").set_value("10")
    assert not run(app).error and len(data_of(app).series) == 12


def test_an_error_about_new_series_comes_before_the_controls_of_their_reading():
    app = upload(visit("Classify", view="new", set="cbf"), "new.csv", recording(0))
    assert "channel" in texts(app.error)
    kinds = [element.type for element in app.main]
    assert kinds.index("error") < kinds.index("selectbox")


def test_a_click_in_another_tab_loses_no_upload_and_brings_back_no_older_one():
    first = visit("Data")
    second = visit("Start", another_tab(first))
    for count in (9, 12):
        upload_set(first, gak.generate("cbf", n=count))
        press(second, "A soft bundle")
        first = visit("Data", another_tab(first, "reloaded"), **query_of(first))
        assert len(data_of(first).series) == count


def test_a_tab_says_when_another_has_replaced_its_upload():
    first = upload_set(visit("Data"), gak.generate("cbf", n=9))
    upload(visit("Data", another_tab(first)), "later.npz", to_bytes(gak.generate("warped"), ".npz"))
    assert "Another tab has uploaded “warped”" in texts(run(first).warning)
    assert not run(first).warning


def test_a_job_in_one_tab_does_not_stop_that_of_another(monkeypatch):
    monkeypatch.setattr(compute, "MAX_UNASKED_COST", 1)
    first = visit("Gram spectra", set="cbf", seed=71)
    second = visit("Gram spectra", another_tab(first), set="cbf", seed=72)
    for app in (first, second):
        button(app, "Start").click()
        run_once(app)
    assert len(session_of(first).work.runs) == 2
    for each in session_of(first).work.running():
        each.cancel()


def test_a_running_comparison_can_be_cancelled_from_anywhere():
    app = visit("Compare", mode="full")
    button(app, "Run").click()
    (comparison,) = session_of(run_once(app)).work.running()
    assert "background" not in texts(app.caption)
    assert "background: GunPoint" in texts(visit("Draw", app).caption)

    visit("Compare", app, data=gak.Dataset(np.eye(4)))
    assert "no labels" in texts(app.info)
    assert comparison.is_running
    press(app, "Cancel")
    assert comparison.is_cancelled
