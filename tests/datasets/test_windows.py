"""Windows of a duration, at long gaps, by the calendar, and where labels change."""

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import DataError, describe

pytestmark = pytest.mark.filterwarnings("ignore:.*shorter than a window")


def frame_at(times, **columns):
    return pd.DataFrame({"id": "a", "time": times, "x": np.arange(len(times)) % 11, **columns})


def seconds(times):
    return pd.to_timedelta(np.asarray(times), "s")


def beginnings(windows, zone="UTC"):
    dates = pd.to_datetime([times[0] for times in windows.times], unit="s", utc=True)
    return dates.tz_convert(zone).strftime("%a %d %H:%M").tolist()


@pytest.mark.parametrize("window", ["2s", "2000 ms", "2,0 Sec", 100])
def test_a_duration_is_so_many_points(window):
    data = gak.load(frame_at(seconds(np.arange(260) / 50)), window=window, step="500ms")
    assert {len(x) for x in data.series} == {100}
    assert [times[0] for times in data.times] == pytest.approx(np.arange(7) / 2)


def test_a_step_between_two_points_does_not_drift():
    data = gak.load(frame_at(seconds(np.arange(2500) / 25))).windows("1s", step="500ms")
    assert [times[0] for times in data.times] == pytest.approx(np.arange(199) / 2, abs=0.021)


def test_a_recipe_with_durations_runs_as_it_prints():
    source = frame_at(seconds(np.arange(260) / 50))
    data = gak.load(source, window="2s", step="500ms")
    assert repr(data.recipe) == "gak.load(source).at_rate(50).windows('2s', step='500ms')"
    assert np.array_equal(eval(repr(data.recipe)).series, data.series)


@pytest.mark.parametrize(
    ("source", "window", "words"),
    [
        ("GunPoint", "2s", "has no times, so 2s cannot be measured. Load it with the option rate"),
        (frame_at(np.arange(50) / 2), "2s", "times have no unit"),
        (frame_at(seconds(range(50))), "20ms", "less than one step"),
        (frame_at(seconds(range(50))), "2min", r"No window of 2min \(120 points\) fits"),
        (frame_at(seconds(range(50))), "2 parsecs", "neither a whole number of points nor a"),
        (frame_at(seconds(range(50))), "0s", "neither a whole number of points nor a"),
    ],
)
def test_a_duration_that_cannot_be_cut_says_why(source, window, words):
    with pytest.raises(DataError, match=words):
        gak.load(source, window=window)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("window", [24, "24h", "1d", "runs"])
def test_no_window_crosses_a_long_gap(seed, window):
    rng = np.random.default_rng(seed)
    hours = pd.date_range("2024-06-01", periods=24 * 30, freq="h")
    outages = [start + np.arange(rng.integers(6, 60)) for start in rng.integers(600, size=3)]
    windows = gak.load(frame_at(hours.delete(np.concatenate(outages))), window=window)
    assert len(windows.series) > 2
    assert {step for times in windows.times for step in np.diff(times)} == {3600}


def test_days_begin_at_midnight_after_an_outage():
    hours = pd.date_range("2024-06-01 07:00", "2024-06-08 05:00", freq="h")
    frame = frame_at(hours[(hours < "2024-06-04 09:00") | (hours > "2024-06-05 15:00")])
    days = gak.load(frame, window="1d")
    assert beginnings(days) == ["Sun 02 00:00", "Mon 03 00:00", "Thu 06 00:00", "Fri 07 00:00"]
    assert {len(x) for x in days.series} == {24}


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(("start", "hours"), [("2024-03-30", 23), ("2024-10-26", 25)])
def test_days_follow_the_clocks_change_in_a_zone(start, hours, as_text):
    times = pd.date_range(start, periods=48 + hours, freq="h", tz="Europe/Berlin")
    days = gak.load(frame_at(times.astype(str) if as_text else times), window="1d")
    assert [each[-5:] for each in beginnings(days, "Europe/Berlin")] == ["00:00"] * 3
    assert [len(x) for x in days.series] == [24, hours, 24]
    assert np.concatenate(days.series)[:, 0].tolist() == frame_at(times).x.tolist()


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("per_hour", [1, 4, 60])
@pytest.mark.parametrize("start", ["2024-03-30", "2024-10-26"])
def test_days_survive_the_clocks_change_without_a_zone(start, per_hour, backwards):
    step = f"{60 // per_hour}min"
    times = pd.date_range(start, periods=74 * per_hour, freq=step, tz="Europe/Berlin")
    frame = frame_at(times.tz_localize(None))
    days = gak.load(frame[::-1] if backwards else frame, window="1d")
    assert [each[-5:] for each in beginnings(days)] == ["00:00"] * 3
    assert {len(x) for x in days.series} == {24 * per_hour}


def test_weeks_begin_on_monday():
    hours = pd.date_range("2024-10-16", "2024-11-06", freq="h", tz="Europe/Berlin")
    weeks = gak.load(frame_at(hours), window="1w")
    assert beginnings(weeks, "Europe/Berlin") == ["Mon 21 00:00", "Mon 28 00:00"]
    assert [len(x) for x in weeks.series] == [169, 168]
    sliding = gak.load(frame_at(hours), window="1w", step="1d")
    assert beginnings(sliding, "Europe/Berlin")[:2] == ["Wed 16 00:00", "Thu 17 00:00"]


def test_a_week_of_working_days_has_five():
    weeks = gak.load(frame_at(pd.bdate_range("2024-06-05", "2024-06-28")), window="1w")
    assert beginnings(weeks) == ["Mon 10 00:00", "Mon 17 00:00", "Mon 24 00:00"]
    assert {len(x) for x in weeks.series} == {5}


# Labels that change within a recording


@pytest.fixture
def changing():
    labels = ["sit"] * 25 + [""] * 6 + ["walk"] * 19 + ["sit"] * 10
    first = frame_at(seconds(np.arange(60) / 10), label=labels)
    return pd.concat([first, first.assign(id="b", label="walk", x=-first.x)])


def test_a_file_whose_labels_change_loads_with_point_labels(changing):
    data = gak.load(changing)
    assert data.labels is None
    assert np.concatenate(data.point_labels).tolist() == changing.label.tolist()
    assert describe(data)["classes"] == "2, which change within a recording"
    assert gak.load(changing[changing.id == "b"]).point_labels is None


@pytest.mark.filterwarnings("ignore:.*without a label")
def test_windows_are_the_same_whether_cut_at_once_or_later(changing):
    at_once = gak.load(changing, window="1s")
    later = gak.load(changing).windows("1s")
    assert later.labels.tolist() == ["sit", "sit", "walk", "sit"] + ["walk"] * 6
    assert later.point_labels is None
    for field in ("series", "times", "labels", "groups"):
        assert np.array_equal(getattr(at_once, field), getattr(later, field))


def test_each_stretch_of_a_lone_recording_is_a_group(changing):
    windows = gak.load(changing[changing.id == "a"]).windows(10)
    assert windows.groups.tolist() == ["run 1", "run 1", "run 2", "run 3"]


@pytest.mark.parametrize(
    "learn",
    [
        gak.AutoClassifier().fit,
        gak.KernelSVC().fit,
        gak.TunedSVC().fit,
        gak.compare,
        lambda data: gak.evaluate(gak.AutoClassifier(), data),
    ],
)
def test_a_classifier_says_how_to_cut_such_a_set(changing, learn):
    with pytest.raises(ValueError, match=r"change within a recording.*data\.windows\('2s'\)"):
        learn(gak.load(changing))


def test_a_clock_that_restarts_with_each_label_gives_a_series_for_each():
    frame = frame_at(np.r_[0:10, 0:10], label=["sit"] * 10 + ["walk"] * 10)
    for window in (None, "runs"):
        data = gak.load(frame, window=window)
        assert data.labels.tolist() == ["sit", "walk"]
        assert list(map(len, data.series)) == [10, 10]
