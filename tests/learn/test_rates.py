"""A model knows its rate, and brings new recordings to it."""

import numpy as np
import pandas as pd
import pytest

import gak
from gak.cli import main
from gak.datasets import DataError
from gak.learn.embedding.standardising import Standardiser

LABELS = ["fast", "slow"] * 4


def waves(rate, seed=0, time="time (s)", unit=1, jitter=0):
    """Waves of 4 and of 2 Hz. Read at the wrong rate, one class is the other."""
    rng = np.random.default_rng(seed)
    parts = []
    for id, label in enumerate(LABELS):
        times = (np.arange(4 * rate) + rng.uniform(0, jitter, 4 * rate)) / rate
        phase = 2 * np.pi * times * (4 if label == "fast" else 2) + rng.uniform(0, 6)
        x = np.sin(phase) + rng.normal(0, 0.05, len(times))
        parts.append(pd.DataFrame({"id": id, time: times * unit, "x": x, "label": label}))
    return pd.concat(parts)


def predicted(model, source, **options):
    return model.label(source, **options)["predicted"].tolist()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("rates") / "model.npz"
    gak.AutoClassifier().fit(gak.load(waves(50), window="1s")).save(path)
    return gak.load_model(path)


@pytest.mark.parametrize("rate", [25, 50, 100, 333])
@pytest.mark.parametrize("jitter", [0, 0.8])
def test_the_same_signals_at_another_rate_get_their_labels(model, rate, jitter):
    new = waves(rate, seed=1, time="time (ms)", unit=1000, jitter=jitter)
    assert model.recipe_.rate == 50
    assert predicted(model, new) == LABELS
    assert model.predict(gak.load(new)).tolist() == LABELS
    windows = gak.load(new, window="1s")
    assert model.score(windows, windows.labels) == 1
    each = model.label(new, window="1s")
    assert each["predicted"].tolist() == [LABELS[int(id[0])] for id in each["series"]]
    assert not each["note"].any()


@pytest.mark.parametrize("learner", [gak.KernelSVC, gak.AutoClassifier])
@pytest.mark.parametrize("time", ["time", "time (s)"])
def test_a_rate_comes_before_the_steps(learner, time):
    fitted = learner().fit(gak.load(waves(50, time=time)).windows(50).resample(30).z_normalise())
    assert predicted(fitted, waves(100, seed=1, time=time)) == LABELS


def test_windows_that_were_prepared_at_another_rate_are_not_prepared_twice():
    def prepared(rate):
        return gak.load(waves(rate, seed=rate), window="1s").z_normalise()

    new = prepared(100)
    assert gak.KernelSVC().fit(prepared(50)).score(new, new.labels) == 1


def test_a_set_that_was_built_by_hand_gives_its_rate():
    loaded = gak.load(waves(50))
    fitted = gak.KernelSVC().fit(gak.Dataset(loaded.series, loaded.labels, times=loaded.times))
    assert fitted.recipe_.rate == 50


def test_arrays_are_taken_to_be_at_the_models_rate(model):
    assert model.predict(gak.load(waves(50, seed=1)).series).tolist() == LABELS


@pytest.mark.parametrize("has_numbers", [True, False])
def test_a_file_that_does_not_give_its_rate_is_asked_for_it(model, has_numbers):
    new = waves(100, seed=1, time="time", unit=1000)
    new = new if has_numbers else new.drop(columns="time")
    with pytest.raises(DataError, match="How many points a second") as caught:
        model.label(new)
    assert (caught.value.option, caught.value.choices) == ("rate", [50])
    assert predicted(model, new, rate=100) == LABELS


def test_bare_numbers_in_another_unit_are_asked_about():
    fitted = gak.KernelSVC().fit(gak.load(waves(50, time="time"), window=50))
    for new in (waves(50, time="time", unit=1000), waves(100)):
        with pytest.raises(DataError, match="units cannot be compared"):
            fitted.label(new)
        with pytest.raises(DataError, match="units cannot be compared"):
            fitted.predict(gak.load(new))
    assert predicted(fitted, waves(50, time="time", unit=1000), time=False) == LABELS


def test_a_given_rate_is_remembered_as_the_unit_of_bare_numbers():
    train = gak.load(waves(50, time="time", unit=1000), rate=50, window="1s")
    fitted = gak.KernelSVC().fit(train)
    assert predicted(fitted, waves(100, seed=1, time="time", unit=1000)) == LABELS
    assert predicted(fitted, waves(100, seed=1)) == LABELS
    assert predicted(fitted, waves(50, seed=1).drop(columns="time (s)")) == LABELS


@pytest.mark.filterwarnings("ignore:.*unlike the training")
def test_a_much_slower_recording_gets_a_note(model):
    assert "lacks detail" in model.label(waves(10))["note"][0]


def test_a_model_pools_no_window_across_a_gap(model):
    new = waves(50, seed=1)
    new["time (s)"] += np.where(new["time (s)"] >= 1.5, 100, 0)
    assert np.bincount(model.model_.prepare(gak.load(new)).owners).tolist() == [3] * 8


def test_a_model_of_days_takes_a_day_of_23_hours_as_it_is():
    def meter(start):
        times = pd.date_range(start, periods=24 * 14, freq="h", tz="Europe/Berlin")
        label = np.where(times.dayofweek < 5, "work", "rest")
        x = np.where(label == "work", times.hour == 7, -1.0 * (times.hour == 14)) + times.hour / 100
        return pd.DataFrame({"id": "a", "time": times, "x": x, "label": label})

    fitted = gak.KernelSVC().fit(gak.load(meter("2024-01-01"), window="1d"))
    new = gak.load(meter("2024-03-25"), window="1d")
    table = fitted.label(meter("2024-03-25"), window="1d")
    assert 23 in map(len, new.series)
    assert table["predicted"].tolist()[:14] == new.labels.tolist()
    assert not table["note"][:14].any()


def test_short_spikes_survive_in_very_long_series():
    series = [np.zeros((80_000, 1)) for _ in range(20)]
    for at, x in enumerate(series):
        x[40_000 + at] = 1
    standardised = Standardiser.of(series, np.random.RandomState(0))(series)
    assert standardised.shape == (20, 1, 8192)
    assert np.ptp(standardised, axis=-1).min() > 20


def test_the_command_line_takes_names_durations_and_rates(tmp_path, capsys):
    for rate, name in ((50, "train"), (25, "new")):
        (tmp_path / name).mkdir()
        for (id, label), rows in waves(rate, seed=rate).groupby(["id", "label"]):
            rows[["x"]].to_csv(tmp_path / name / f"s{id // 2}_{label}.csv", index=False)
    train, new, saved = (str(tmp_path / name) for name in ("train", "new", "m.npz"))
    flags = ["--names", "{group}_{label}", "--rate", "50", "--window", "1s", "--step", "500ms"]
    main(["fit", train, *flags, "-o", saved])
    main(["predict", saved, new, "--rate", "25"])
    assert "Accuracy: 100.0% of 8 series" in capsys.readouterr().err
    main(["classify", train, new, *flags, "--new-rate", "25"])
    assert "Accuracy: 100.0% of 8 series" in capsys.readouterr().err
