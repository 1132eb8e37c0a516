"""The app labels a file as the library does, with its own model and with a saved one."""

import io

import pandas as pd
import pytest

import gak
from gak.ui import show
from tests.learn.test_recipe import NEW, TRAINING
from tests.pages.driver import run, texts, upload, upload_model, visit


@pytest.fixture
def downloads(monkeypatch):
    """For each file that a page offers, the function that gives its content."""
    found = {}
    monkeypatch.setattr(show, "download", lambda _, name, make, **__: found.update({name: make}))
    return found


def csv_of(table):
    return table.to_csv(index=False).encode()


@pytest.mark.parametrize("kind", ["automatic", "sliders"])
def test_the_table_is_the_same_before_and_after_saving(kind, downloads, tmp_path):
    data = gak.load(TRAINING, id="take", label="doing")
    new = NEW.drop(columns="doing")
    app = visit("Classify", data=data, view="new", model=kind, window=32, resample=40)
    upload(app, "new.csv", csv_of(new))
    first = downloads.pop("predictions.csv")()
    saved = downloads["model.npz"]()

    app = upload(visit("Classify", view="new", model="saved"), "new.csv", csv_of(new))
    upload_model(app, saved)
    assert downloads["predictions.csv"]() == first

    (tmp_path / "model.npz").write_bytes(saved)
    expected = gak.load_model(tmp_path / "model.npz").label(new)
    assert expected["predicted"].tolist() == ["run", "sit", "walk"]
    found = pd.read_csv(io.BytesIO(first), keep_default_na=False)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_channels_with_other_names_wait_for_the_visitors_word():
    data = gak.load(TRAINING, id="take", label="doing")
    app = visit("Classify", data=data, view="new", window=32)
    upload(app, "new.csv", csv_of(NEW.rename(columns={"x": "left", "y": "right"})))
    assert "left, right, but the training set has x, y" in texts(app.error)

    next(toggle for toggle in app.toggle if "by their order" in toggle.label).set_value(True)
    assert run(app).dataframe[0].value["predicted"].tolist() == ["run", "sit", "walk"]
