"""Corrections on Classify: they reach the estimate, the saved set and the model, with Undo."""

from dataclasses import replace

import numpy as np
import pytest

import gak
from benchmarks.diagnosis import with_wrong_labels, worn_anyhow
from gak.datasets import read_bytes
from gak.ui import show
from tests.pages.driver import numbers_of, press, run, session_of, texts, visit

CLEAN = gak.generate("cbf", n=90, length=32)
DATA, WRONG = with_wrong_labels(CLEAN, 4)


@pytest.fixture
def downloads(monkeypatch):
    offered = {}
    monkeypatch.setattr(
        show, "download", lambda _, name, content, **look: offered.update({name: content})
    )
    return offered


def improving(data=DATA):
    return visit("Classify", data=data, view="improve")


def shown_set(app):
    return session_of(app).loaded.data


def accuracy(data):
    return f"{gak.evaluate(gak.AutoClassifier(), data, baseline=False).accuracy:.1%}"


@pytest.mark.slow
def test_suspects_are_corrected_in_turn_and_undone(downloads):
    first, second, third, *_ = gak.evaluate(gak.AutoClassifier(), DATA).suspects.index
    app = improving()
    assert f"Series {first} is labelled **{DATA.labels[first]}**" in texts(app.markdown)
    assert not app.warning

    press(app, "Leave it out")
    press(app, "Relabel as")
    labels = DATA.labels.copy()
    labels[second] = CLEAN.labels[second]
    expected = replace(DATA, labels=labels).select(np.arange(90) != first)
    assert app.metric[0].value == accuracy(expected)
    assert "flattered" in texts(app.warning)
    for suffix in (".npz", ".csv"):
        saved = read_bytes(f"set{suffix}", downloads[f"set{suffix}"]())
        assert saved.labels.tolist() == expected.labels.tolist()
        np.testing.assert_array_equal(saved.series, expected.series)
        assert saved.ids.tolist() == [str(at) for at in range(90) if at != first]

    press(app, "Diagnose again")
    page = downloads["report.html"]()
    assert f"Left out series {first}" in page
    assert "This estimate is flattered" in page
    at = int(app.pills[0].options[0])  # positions have shifted since
    press(app, "Relabel as")
    assert shown_set(app).labels[shown_set(app).ids == str(at)] == CLEAN.labels[at]

    for _ in range(3):
        press(app, "Undo")
    assert shown_set(app).labels.tolist() == DATA.labels.tolist()
    assert app.metric[0].value == accuracy(DATA)
    assert not app.warning
    assert third in WRONG


def test_a_suspect_can_be_picked_and_given_any_label():
    app = improving()
    at = int(app.pills[0].options[2])
    run(app.pills[0].set_value(3) and app)
    (box,) = [each for each in app.selectbox if each.label == "Another label"]
    (label,) = box.options
    run(box.set_value(label) and app)
    assert np.flatnonzero(shown_set(app).labels != DATA.labels).tolist() == [at]
    assert shown_set(app).labels[at] == label

    press(app, "Leave out all")
    assert set(WRONG) - {at} <= set(range(90)) - set(shown_set(app).ids.astype(int))


def test_corrections_hold_on_other_pages_until_the_set_is_cut_otherwise(tmp_path, monkeypatch):
    app = press(improving(), "Relabel as")
    labels = shown_set(app).labels.tolist()
    visit("Classify", app, set="upload", znorm=1)
    assert shown_set(app).labels.tolist() == labels
    assert "your 1 correction, so estimates on it are flattered" in texts(app.caption)
    monkeypatch.chdir(tmp_path)
    DATA.save("mine.npz")
    expected = gak.evaluate(gak.AutoClassifier(), shown_set(app)).confusion
    assert numbers_of(app.code[0].value).equals(expected)

    visit("Data", app, set="upload", keep=50)
    assert shown_set(app).labels.tolist() == DATA.sample(50).labels.tolist()
    assert "Your corrections do not apply" in texts(app.caption)
    visit("Data", app, set="upload")
    assert shown_set(app).labels.tolist() == labels
    assert shown_set(visit("Data", data=DATA)).labels.tolist() == DATA.labels.tolist()


@pytest.mark.slow
def test_a_channel_that_is_left_out_is_in_the_models_recipe(downloads, tmp_path):
    data = replace(worn_anyhow(12, 9), n_train=45)
    app = improving(data)
    (box,) = [each for each in app.selectbox if each.label == "Leave a channel out"]
    run(box.set_value("gyro_y") and app)
    assert shown_set(app).channel_names == ("acc_x", "acc_y", "gyro_x", "gyro_z")
    press(app, "Follow the advice")
    assert app.metric[0].value == accuracy(data.select_channels([0, 1]))

    visit("Classify", app, set="upload", view="automatic")
    if "model.npz" not in downloads:
        press(app, "Train on all")
    (tmp_path / "model.npz").write_bytes(downloads["model.npz"]())
    model = gak.load_model(tmp_path / "model.npz")
    assert repr(model.recipe_) == "data.select_channels(['acc_x', 'acc_y'])"
    new = worn_anyhow(seed=1)
    assert model.score(new, new.labels) > 0.8


def test_the_timeline_offers_its_report(downloads):
    visit("Timeline")
    assert "F1 over segments" in downloads["report.html"]()
