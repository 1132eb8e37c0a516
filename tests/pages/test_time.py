"""Times, durations, rates and files' names in the app."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import gak
from tests.pages.driver import (
    EVERY_TAB,
    assert_code_reproduces,
    press,
    run,
    session_of,
    texts,
    upload,
    visit,
)

RECORDING = b"time (s),x\n" + b"".join(b"%.1f,%d\n" % (t / 10, t * t % 7) for t in range(40))


def uploaded(app):
    return session_of(app).work.upload.value


def field(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def upload_all(names, content=RECORDING):
    app = visit("Data", view="upload")
    # Files that differ in nothing would count once.
    files = [(f"{name}.csv", content + b"\n" * k, "text/csv") for k, name in enumerate(names)]
    app.file_uploader[0].set_value(files)
    return run(app)


def timed_set():
    data = gak.generate("cbf", n=12, length=40)
    return gak.Dataset(data.series, data.labels, times=[np.arange(40) / 10] * 12)


def x_titles(app):
    layouts = [json.loads(chart.proto.spec)["layout"] for chart in app.get("plotly_chart")]
    axes = [axis for each in layouts for name, axis in each.items() if name.startswith("xaxis")]
    return {axis["title"]["text"] for axis in axes}


@pytest.mark.parametrize(
    ("page", "view"),
    [
        ("Data", "series"),
        ("Alignment", "matches"),
        ("Classify", "why"),
        *(("Cluster", view) for view in ("overview", "members", "odd", "similar", "average")),
    ],
)
def test_series_are_drawn_against_their_times(page, view):
    titles = x_titles(visit(page, data=timed_set(), view=view))
    assert "time (s)" in titles
    assert "point" not in titles


@pytest.mark.slow
@pytest.mark.parametrize(("page", "view"), EVERY_TAB)
def test_every_tab_takes_an_uncut_recording_with_dates_a_gap_and_changing_labels(page, view):
    hours = np.r_[0:30, 60:90]
    frame = pd.DataFrame(
        {
            "time": pd.Timestamp("2024-03-01", tz="Europe/Oslo") + pd.to_timedelta(hours, "h"),
            "x": np.sin(hours),
            "label": np.repeat(list("aba"), 20),
        }
    )
    app = visit(page, data=gak.load(frame), view=view)
    if (page, view) == ("Classify", "automatic"):
        assert "cut the recordings into windows" in texts(app.info)


def test_windows_by_duration_on_the_data_page():
    app = visit("Data", data=timed_set())
    field(app.text_input, "Windows of").set_value("2s")
    field(run(app).text_input, "A step apart").set_value("500 ms")
    data = session_of(run(app)).loaded.data
    assert data.starts.tolist() == [0, 5, 10, 15, 20] * 12
    assert {len(x) for x in data.series} == {20}


@pytest.mark.parametrize(
    ("typed", "cause"), [("2s", "has no times"), ("two", "nor a duration"), ("999", "No window")]
)
def test_a_window_that_cannot_be_cut_is_refused_beside_its_box(typed, cause):
    app = visit("Data", set="cbf")
    field(app.text_input, "Windows of").set_value(typed)
    assert cause in texts(run(app).warning)
    assert len(session_of(app).loaded.data.series) == 60


def test_a_rate_lets_the_plan_cut_by_duration(offered, tmp_path, monkeypatch):
    content = b"x\n" + b"".join(b"%d\n" % (t * t % 7) for t in range(100))
    app = upload(visit("Data", view="upload"), "long.csv", content)
    field(app.selectbox, "Cut").set_value("Into windows")
    field(run(app).text_input, "Points").set_value("2s")
    assert "has no times" in texts(run(app).error)
    field(app.number_input, "Rate").set_value(10)
    assert [len(x) for x in uploaded(run(app)).series] == [20] * 5

    monkeypatch.chdir(tmp_path)
    (tmp_path / "long.csv").write_bytes(content)
    assert_code_reproduces(app, offered)


def test_the_order_of_a_date_is_asked_with_buttons():
    content = b"id,date,x\na,01/02/2024,1\na,03/05/2024,4\na,04/11/2024,2\na,08/12/2024,3\n"
    app = press(upload(visit("Data", view="upload"), "few.csv", content), "The month is first")
    assert uploaded(app).times[0][0] == pd.Timestamp("2024-01-02").timestamp()


@pytest.mark.parametrize(
    ("names", "labels", "groups"),
    [
        ("walk_01 walk_02 run_01", "walk walk run", None),
        ("class1_01 class1_02 class2_01", "class1 class1 class2", None),
        ("s1_walk s1_run s2_walk", "walk run walk", "s1 s1 s2"),
        ("sit_down_01 sit_down_02 run_01", "sit_down sit_down run", None),
        ("walk1 walk2 run1", "walk walk run", None),
        ("walk_01 walk_01 run_01", "walk walk run", None),
    ],
)
def test_the_first_guess_at_the_names(names, labels, groups):
    data = uploaded(upload_all(names.split()))
    order = np.argsort(names.split(), kind="stable")
    found = np.argsort(data.ids, kind="stable")
    assert data.labels[found].tolist() == np.array(labels.split())[order].tolist()
    if groups:
        assert data.groups[found].tolist() == np.array(groups.split())[order].tolist()
    else:
        assert data.groups is None


def test_a_part_of_the_names_takes_another_role():
    app = upload_all(["anna_walk", "anna_run", "ben_walk"])
    field(app.selectbox, "Part 1").set_value("group")
    field(run(app).selectbox, "Part 2").set_value("label")
    data = uploaded(run(app))
    assert data.recipe.reading.option("names") == "{group}_{label}"
    assert set(zip(data.groups, data.labels, strict=True)) == {
        ("anna", "walk"),
        ("anna", "run"),
        ("ben", "walk"),
    }


def test_a_guess_from_the_names_yields_to_a_column_of_labels():
    content = b"x,label\n" + b"".join(b"%d,up\n" % (t * t % 7) for t in range(9))
    assert set(uploaded(upload_all(["left_1", "right_1"], content)).labels) == {"up"}


@pytest.mark.parametrize(
    ("paths", "labels"),
    [("s1_walk s2_run", ["walk", "run"]), ("a/s1_left b/s2_right", ["a", "b"])],
)
def test_the_names_in_a_zip_are_read_too_but_its_folders_keep_the_label(paths, labels):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths.split():
            archive.writestr(f"{path}.csv", RECORDING)
    data = uploaded(upload(visit("Data", view="upload"), "study.zip", packed.getvalue()))
    assert data.labels.tolist() == labels
    assert data.groups.tolist() == ["s1", "s2"]
