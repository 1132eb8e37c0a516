"""The Timeline page."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gak
from gak.figures import timeline as figures
from gak.figures.curves import Curve
from gak.learn.storage import model_bytes
from tests.pages.driver import (
    assert_code_reproduces,
    press,
    query_of,
    run,
    texts,
    upload_model,
    upload_set,
    visit,
)

SHOWN = gak.generate_workouts(seconds=40)
OWN = gak.generate_workouts(4, seconds=25, seed=3)


def chart(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


def rows(app):
    return chart(app)["layout"]["yaxis2"]["ticktext"]


def test_it_opens_on_a_labelled_recording_with_every_jump_found(offered):
    app = visit("Timeline")
    assert rows(app) == ["predicted", "true", "found"]
    is_jump = [np.r_[False, each == "jump", False] for each in SHOWN.point_labels]
    whole_jumps = sum((np.diff(np.flatnonzero(np.diff(each)))[::2] >= 55).sum() for each in is_jump)
    assert len(offered["occurrences"]) == whole_jumps
    assert "never saw" in texts(app.caption)
    assert_code_reproduces(app, offered)


def test_the_zoom_is_in_the_link_and_stays_within_the_recording():
    app = press(visit("Timeline"), "Zoom in")
    assert chart(app)["layout"]["xaxis"]["range"] == pytest.approx([40 / 3, 80 / 3])
    for _ in range(2):
        press(app, "Later")
    assert chart(visit("Timeline", **query_of(app)))["layout"]["xaxis"]["range"][
        1
    ] == pytest.approx(40)
    assert "start" not in query_of(press(app, "All"))
    assert chart(visit("Timeline", start=900, end=2))["layout"]["xaxis"]["range"] == [39.8, 40]


def test_a_typed_example_a_moved_cut_off_and_the_way_to_a_match(offered):
    app = visit("Timeline")
    app.number_input(key="example_start").set_value(1.0)
    app.number_input(key="example_end").set_value(3.0)
    run(app).number_input(key="found_widget").set_value(3)
    run(app).number_input(key="hit_widget").set_value(3)
    run(app)
    found = offered["occurrences"]
    assert len(found) == 3
    assert found.iloc[0].tolist() == ["person 5", 1, 3, pytest.approx(1)]
    low, high = chart(press(app, "Show its place"))["layout"]["xaxis"]["range"]
    assert low <= found["start"][2] < found["end"][2] <= high
    assert app.selectbox(key="recording_widget").value == int(found["series"][2][-1]) - 1


@pytest.mark.parametrize(("end", "cause"), [(2, "no points"), (2.04, "too short")])
def test_a_bad_example_leaves_the_figure(end, cause):
    app = visit("Timeline", like=0, like_start=2, like_end=end)
    assert cause in texts(app.warning)
    assert rows(app) == ["predicted", "true"]


@pytest.mark.slow
def test_from_an_upload_to_new_recordings_and_a_saved_model():
    app = upload_set(visit("Timeline", view="upload"), OWN, "mine.npz")
    press(app, "Next: see the timeline")
    assert rows(app) == ["predicted", "true"]
    assert app.metric[0].value == f"{gak.evaluate(gak.AutoSegmenter(), OWN).accuracy:.1%}"

    new = replace(SHOWN.select([0]), point_labels=None)
    upload_set(press(app, "Next: label new"), new, "new.csv")
    assert rows(app) == ["predicted"]
    assert not app.warning

    content = model_bytes(gak.AutoSegmenter().fit(OWN.select([0])))
    app.radio(key="model_widget").set_value("saved")
    assert rows(upload_model(run(app), content)) == ["predicted"]
    visit("Classify", app, view="new", model="saved")
    assert "each moment of a recording" in texts(app.warning)


def test_recordings_without_labels_can_be_searched():
    app = visit("Timeline", data=replace(OWN, point_labels=None), like=0, like_start=1, like_end=3)
    assert "no labels" in texts(app.info)
    assert rows(app) == ["found"]


def test_the_figure_of_hours_is_as_small_as_that_of_minutes():
    times = np.arange(500_000) / 50
    starts = np.arange(10_000.0)
    segments = pd.DataFrame({"start": starts, "end": starts + 1, "label": ["a", "b"] * 5000})
    scene = figures.Scene(
        Curve(np.sin(times)[:, None], times),
        ["x"],
        figures.Span(0, 10_000),
        "s",
        labels=["a", "b"],
        bands={"predicted": segments},
        probabilities=pd.DataFrame({"a": 0.5, "b": 0.5}, times[::20]),
        hits=segments,
    )
    figure = figures.timeline(scene)
    assert sum(len(trace.x) for trace in figure.data) < 7000
    assert figure.layout.xaxis.title.text == "time (min)"
