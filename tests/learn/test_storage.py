"""Model files."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import DataError, Dataset
from gak.datasets.saving import MODEL_KEY
from gak.learn.storage import model_bytes, read_model

FIRST_VERSION = Path(__file__).with_name("model_1")


def two_channels(seed):
    data = gak.generate("cbf", n=12, length=20, seed=seed)
    series = [np.c_[x, x[::-1] ** 2][: 20 - k % 3] for k, x in enumerate(data.series)]
    return Dataset(series, data.labels, ids=list("abcdefghijkl"), channel_names=["höhe", "=x"])


TRAIN = two_channels(0)
NEW = two_channels(1)


@pytest.fixture(scope="module")
def content():
    return model_bytes(gak.AutoClassifier().fit(TRAIN))


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (None, {}),
        (np.arange(12) % 3, {"class_weight": {0: 2.0}, "landmarks": 6}),
        (
            TRAIN.labels.astype(object),
            {"class_weight": "balanced", "random_state": np.random.RandomState(1)},
        ),
        (np.arange(12) % 3 == 0, {}),
    ],
)
def test_a_saved_model_is_the_same_model(y, options, tmp_path):
    model = gak.AutoClassifier(**options).fit(TRAIN, y)
    model.save(tmp_path / "model.npz")
    opened = gak.load_model(tmp_path / "model.npz")
    for method in ("predict", "predict_proba", "typicality"):
        np.testing.assert_array_equal(
            getattr(opened, method)(NEW), getattr(model, method)(NEW), strict=True
        )
    np.testing.assert_equal(opened.explain(NEW.series[0]), model.explain(NEW.series[0]))
    pd.testing.assert_frame_equal(opened.views_, model.views_)
    assert opened.kernel_ == model.kernel_
    assert opened.class_weight == model.class_weight
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        assert not any(array.dtype.hasobject for array in arrays.values())


def test_the_preparation_and_the_channel_names_travel_with_the_model():
    model = gak.AutoClassifier().fit(TRAIN.resample(12).z_normalise())
    raw = Dataset([5 + 100 * x[:, ::-1] for x in NEW.series], channel_names=["=x", "höhe"])
    found = read_model(io.BytesIO(model_bytes(model))).predict_proba(raw)
    expected = model.predict_proba(NEW.resample(12).z_normalise())
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_file_of_the_first_version_still_gives_its_numbers():
    model = gak.load_model(FIRST_VERSION.with_suffix(".npz"))
    expected = np.loadtxt(FIRST_VERSION.with_suffix(".txt"))
    found = np.c_[model.predict_proba(NEW), model.typicality(NEW)]
    np.testing.assert_allclose(found, expected, atol=1e-7)
    assert len(model.views_) == 8
    assert model.explain(NEW.series[0]).label == model.predict(NEW)[0]


def rewritten(content, **changes):
    """A model file's bytes, with some of its arrays replaced."""
    buffer = io.BytesIO()
    with np.load(io.BytesIO(content)) as arrays:
        np.savez(buffer, **dict(arrays) | changes)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[: len(content) // 2], "not a readable model"),
        (lambda content: b"", "not a readable model"),
        (lambda content: b"id,label\n", "not a readable model"),
        (lambda content: gak.datasets.to_bytes(TRAIN, ".npz"), "not a model"),
        (lambda content: rewritten(content, **{MODEL_KEY: 99}), "newer version"),
        (lambda content: rewritten(content, arr_0=np.zeros(3)), "checksum"),
        (lambda content: rewritten(content, arr_0=np.array([print])), "pickle|objects"),
    ],
)
def test_a_wrong_file_gets_a_clear_error(content, spoil, cause, tmp_path):
    (tmp_path / "mine.npz").write_bytes(spoil(content))
    with pytest.raises(DataError, match=f"mine.npz.*({cause})"):
        gak.load_model(tmp_path / "mine.npz")


def test_a_changed_byte_never_gives_other_numbers(content):
    expected = read_model(io.BytesIO(content)).predict_proba(NEW)
    refused = 0
    for at in np.random.default_rng(0).integers(len(content), size=30):
        changed = bytearray(content)
        changed[at] ^= 4
        try:
            model = read_model(io.BytesIO(changed))
        except DataError:
            refused += 1
        else:
            np.testing.assert_array_equal(model.predict_proba(NEW), expected)
    assert refused > 20


def test_a_model_is_not_taken_for_a_set(content, tmp_path):
    (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(DataError, match="model"):
        gak.load(tmp_path / "model.npz")
