"""Stamps become times, sets keep them, and recordings come to an even grid."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import DataError, describe, digest, read_bytes, read_uploads
from gak.datasets.loading import Upload

START = 1_700_000_000  # 2023-11-14 22:13:20 UTC
DAY = 86_400


def recording(stamps, values=None, time="time", **options):
    values = np.arange(len(stamps)) ** 2 % 7 if values is None else values
    text = pd.DataFrame({time: stamps, "x": values}).to_csv(index=False)
    return read_bytes("a.csv", text.encode(), layout="long", id=False, **options)


def values_of(data):
    return data.series[0][:, 0]


# From stamps to times


@pytest.mark.parametrize(
    ("time", "stamps", "first", "step", "clock"),
    [
        ("time", [START, START + 2], START, 2, "dates"),
        ("time", [START + 0.25, START + 0.5], START + 0.25, 0.25, "dates"),
        ("time", [START * 10**3, START * 10**3 + 20], START, 0.02, "dates"),
        ("time", [START * 10**6, START * 10**6 + 20_000], START, 0.02, "dates"),
        ("time", [START * 10**9, START * 10**9 + 20_000_000], START, 0.02, "dates"),
        ("time", [START * 10**9, START * 10**9 + 100], 0, 1e-7, "seconds"),
        ("time", ["2023-11-14 22:13:20", "2023-11-14 22:13:20.5"], START, 0.5, "dates"),
        ("time", ["2023-11-14T22:13:20Z", "2023-11-14T23:13:21+01:00"], START, 1, "dates"),
        ("time", ["2023-11-14 17:13:20 -0500", "2023-11-14 17:14:20 -0500"], START, 60, "dates"),
        ("time", ["14-Nov-2023 23:13:20 GMT+0100", "14-Nov-2023 22:13:22"], START, 2, "dates"),
        ("date", [19991231, 20000101], 946_598_400, DAY, "dates"),
        ("time", ["10:00:00.5", "10:00:01"], 36_000.5, 0.5, "seconds"),
        ("time", ["10:00", "10:15"], 36_000, 900, "seconds"),
        ("time", ["01:05.5", "01:06.0"], 65.5, 0.5, "seconds"),
        ("time", ["10:00:00+02:00", "09:00:05+01:00"], 36_000, 5, "seconds"),
        ("Time (ms)", [40, 60], 0.04, 0.02, "seconds"),
        ("time [µs]", [40, 60], 4e-5, 2e-5, "seconds"),
        ("time_s", [1.5, 2], 1.5, 0.5, "seconds"),
        ("Time/min", [1, 3], 60, 120, "seconds"),
        ("timestampMs", [40, 60], 0.04, 0.02, "seconds"),
        ("time", [40, 60], 40, 20, "numbers"),
        ("t", [0.5, 0.75], 0.5, 0.25, "numbers"),
    ],
)
def test_stamps_give_seconds_where_the_unit_is_known(time, stamps, first, step, clock):
    data = recording(stamps, time=time)
    assert data.clock == clock
    assert data.times[0][0] == pytest.approx(first, rel=0, abs=1e-6)
    assert np.diff(data.times[0]) == pytest.approx([step], rel=1e-4)
    assert data.rate == pytest.approx(1 / step, rel=1e-4)


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_a_frames_own_dates_and_durations_give_seconds(unit):
    dates = pd.date_range("2023-11-14 23:13:20", periods=3, freq="2s", tz="Europe/Paris", unit=unit)
    frame = pd.DataFrame({"id": "a", "time": dates, "x": [1.0, 5, 2]})
    assert gak.load(frame).times[0].tolist() == [START, START + 2, START + 4]
    assert gak.load(frame.assign(time=dates - dates[0])).times[0].tolist() == [0, 2, 4]


def test_a_ts_file_and_a_table_of_columns_keep_their_times():
    ts = read_bytes("a.ts", b"@data\n(2023-11-14 22:13:21,2),(2023-11-14 22:13:20,1):a\n")
    assert ts.times[0].tolist() == [START, START + 1]
    columns = read_bytes("a.csv", b"time (s),a,b\n0,1,2\n2,3,4\n", layout="columns")
    assert [each.tolist() for each in columns.times] == [[0, 2], [0, 2]]


def test_a_file_without_times_has_none_unless_it_is_given_a_rate():
    assert gak.load("GunPoint").times is None
    assert gak.load("GunPoint").rate is None
    timed = gak.load("GunPoint", rate=30)
    assert timed.times[5] == pytest.approx(np.arange(150) / 30)
    assert describe(timed)["rate"] == "30 points a second"


def test_a_rate_gives_bare_numbers_their_unit_and_leaves_their_gaps():
    stamps = np.r_[0:200:20, 9000:9200:20]
    assert recording(stamps, rate=50).times[0] == pytest.approx(stamps / 1000)


def test_a_rate_that_the_file_contradicts_is_refused():
    with pytest.raises(DataError, match="own times give 50 points a second"):
        recording(np.arange(0, 200, 20), time="time (ms)", rate=100)


@pytest.mark.parametrize("rate", [0, -1, "fast", np.nan, np.inf, True])
def test_a_rate_is_a_positive_number(rate):
    with pytest.raises(ValueError, match="rate must be a number above 0"):
        gak.load("GunPoint", rate=rate)


def test_files_with_and_without_times_need_a_rate():
    files = [Upload("a.csv", b"time (s),x\n0,1\n.5,4\n1,2\n"), Upload("b.csv", b"x\n1\n3\n2\n")]
    with pytest.raises(DataError, match=r"times in seconds in .*a\.csv, but no times in .*b\.csv"):
        read_uploads(files)
    assert read_uploads(files, rate=2).data.times[1].tolist() == [0, 0.5, 1]
    assert read_uploads(files, time=False).data.times is None


# Day first or month first


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M", "%d.%m.%y %H:%M"])
@pytest.mark.parametrize(
    "dates",
    [
        pd.date_range("2024-03-01", periods=9, freq="D"),
        pd.date_range("2024-03-01", periods=60, freq="h"),
        pd.date_range("2023-01-01", periods=15, freq="MS"),
        pd.bdate_range("2024-03-01", periods=8),
    ],
)
def test_the_evenly_spaced_reading_of_a_date_is_taken(dates, spelling):
    assert recording(dates.strftime(spelling)).times[0].tolist() == list(dates.as_unit("s").asi8)


def test_dates_that_are_even_in_both_readings_are_asked_about():
    stamps = [f"01/{month:02}/2024" for month in range(1, 7)]
    with pytest.raises(DataError, match="day or the month first") as caught:
        recording(stamps)
    assert (caught.value.option, set(caught.value.choices)) == ("date_order", {"dmy", "mdy"})
    assert np.diff(recording(stamps, date_order="mdy").times[0]).tolist() == [DAY] * 5
    assert np.diff(recording(stamps, date_order="dmy").times[0])[0] == 31 * DAY


def test_a_single_day_that_could_be_two_claims_no_date():
    data = recording(["01/02/2024 10:00", "01/02/2024 10:15"])
    assert (data.clock, data.times[0].tolist()) == ("seconds", [36_000, 36_900])


# A set keeps its times


@pytest.fixture(params=["dates", "zones", "seconds", "numbers", "counts", "jitter"])
def timed(request):
    dates = pd.date_range("2024-10-26 20:00:00.25", periods=12, freq="h")
    times = {
        "dates": dates,
        "zones": dates.tz_localize("UTC").tz_convert("Europe/Berlin"),
        "seconds": pd.to_timedelta(np.arange(12) * 20, "ms"),
        "numbers": np.arange(12) / 3 + 7,
        "counts": np.arange(12),
        "jitter": START * 1000 + np.arange(12) * 33 + np.arange(12) % 3 * 4,
    }[request.param]
    rng = np.random.default_rng(0)
    parts = [pd.DataFrame({"id": id, "time": times, "x": rng.normal(size=12)}) for id in "ab"]
    return gak.load(pd.concat(parts).assign(label=["up"] * 5 + ["=down"] * 19))


def assert_same_points(found, data):
    assert (found.clock, found.rate, found.grid) == (data.clock, data.rate, data.grid)
    assert found.points().keys() == data.points().keys()
    for field in ("series", *data.points()):
        for ours, theirs in zip(getattr(found, field), getattr(data, field), strict=True):
            assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
def test_both_saved_formats_keep_times_labels_and_steps(timed, suffix, tmp_path):
    for data in (timed, timed.z_normalise().windows(3)):
        data.save(tmp_path / f"set{suffix}")
        found = gak.load(tmp_path / f"set{suffix}")
        assert_same_points(found, data)
        assert found.preparation == data.preparation


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
def test_a_set_is_not_evened_by_saving_it(suffix, tmp_path):
    data = gak.Dataset([np.arange(6.0)], times=[[0, 1, 1, 2.2, 3, 4]])
    data.save(tmp_path / f"set{suffix}")
    assert_same_points(gak.load(tmp_path / f"set{suffix}"), data)


def test_every_method_keeps_the_times(timed):
    first = timed.times[0]
    for same in (timed.z_normalise(), timed.deduplicate(), pickle.loads(pickle.dumps(timed))):
        assert same.times[0].tolist() == first.tolist()
    assert timed.select([1]).point_labels[0].tolist() == timed.point_labels[1].tolist()
    assert len(timed.sample(1).times) == 1
    assert timed.windows(2).times[1].tolist() == first[2:4].tolist()
    assert timed.apply(gak.views.Differences()).times[0].tolist() == first[1:].tolist()
    stretched = timed.resample(2 * len(first) - 1)
    assert stretched.times[0][::2] == pytest.approx(first, rel=0, abs=1e-6)
    assert stretched.point_labels[0][::2].tolist() == timed.point_labels[0].tolist()


def test_sets_that_differ_only_in_their_times_have_other_digests():
    assert len({digest(gak.Dataset([[1, 2]], times=[[0, end]])) for end in (1, 2)}) == 2


@pytest.mark.parametrize(
    ("times", "words"),
    [([[0, 1]], "each point"), ([[0, 2, 1]], "fall"), ([[0, 1, np.nan]], "finite"), (3, "array")],
)
def test_bad_times_are_refused(times, words):
    with pytest.raises(DataError, match=words):
        gak.Dataset([[1, 2, 3]], times=times)


# The even grid


@pytest.mark.parametrize("seed", range(8))
def test_jitter_equal_stamps_and_dropouts_give_the_signal_on_an_even_grid(seed):
    rng = np.random.default_rng(seed)
    rate = rng.choice([25, 50, 100, 200])
    ticks = np.delete(np.arange(600), [*rng.choice(range(5, 595), 10), 300, 301])
    seconds = np.sort(np.r_[ticks, ticks[::40]] + rng.uniform(-0.3, 0.3, len(ticks) + 15)) / rate
    stamps = START * 1000 + (1000 * seconds).round().astype(int)
    stamps[50::100] = stamps[49::100]

    def signal(times):
        return np.sin((times - START) * rate / 10)

    data = recording(stamps, signal(stamps / 1000))
    assert data.rate == pytest.approx(rate, rel=0.03)
    assert np.diff(data.times[0]) == pytest.approx(1 / data.rate, rel=1e-3)
    assert values_of(data)[:-1] == pytest.approx(signal(data.times[0])[:-1], abs=0.03)


def test_points_that_come_in_bursts_get_their_mean_rate():
    stamps = (40 * np.arange(100)[:, None] + np.arange(4)).ravel()
    assert recording(stamps, time="time (ms)").rate == pytest.approx(100, rel=0.02)


def test_a_dropout_is_filled_and_the_other_values_stay():
    data = recording([0, 1, 2, 4, 5], [0.1, 0.7, 0.3, 0.5, 0.2])
    assert data.times[0].tolist() == [0, 1, 2, 3, 4, 5]
    assert values_of(data).tolist() == [0.1, 0.7, 0.3, 0.4, 0.5, 0.2]


@pytest.mark.parametrize(
    "stamps",
    [
        pd.date_range("2020-01-01", periods=40, freq="MS"),
        pd.date_range("2020-01-31", periods=40, freq="ME"),
        pd.date_range("2020-01-01", periods=40, freq="QS"),
        pd.date_range("1980-01-01", periods=40, freq="YS"),
        pd.bdate_range("2024-03-01", periods=42).drop(["2024-03-29", "2024-04-01"]),
        pd.date_range("2024-03-10", periods=40, freq="D", tz="Europe/Berlin"),
        pd.date_range("2024-10-26", periods=40, freq="h", tz="Europe/Berlin"),
        START * 1000 + (np.arange(40) * 1000 / 128).round().astype(int),
        START * 1000 + (np.arange(40) * 2.5).astype(int),
        (np.arange(40) / 30).round(2),
        np.r_[0:20, 500:520],
        np.array([0, 7, 30, 90, 180, 365]),
    ],
)
def test_series_that_are_even_or_have_no_rate_keep_their_values(stamps):
    values = np.arange(len(stamps)) ** 2 % 11 / 4
    assert values_of(recording(stamps, values)).tolist() == values.tolist()


def test_a_missing_month_is_filled_by_the_calendar():
    months = pd.date_range("2020-01-01", periods=14, freq="MS").delete(5)
    assert values_of(recording(months, np.delete(np.arange(14), 5))).tolist() == list(range(14))


def test_a_long_gap_stays_open():
    data = recording(np.r_[0:30, 31:60, 1000:1040] / 50, time="time (s)")
    assert np.diff(data.times[0]).round(6).tolist() == [0.02] * 59 + [18.82] + [0.02] * 39


def test_recordings_at_several_rates_come_to_one():
    parts = [
        pd.DataFrame({"id": id, "time (s)": np.arange(2 * rate) / rate}).assign(
            x=np.arange(2 * rate) / rate
        )
        for id, rate in enumerate([50, 50, 50, 100, 25])
    ]
    data = gak.load(pd.concat(parts))
    assert data.rate == 50
    for x in data.series:
        assert x[1:-1, 0] == pytest.approx(np.arange(1, 99) / 50)


def test_thinning_filters():
    times = np.arange(4000) / 1000
    slow, fast = np.sin(2 * np.pi * times), np.sin(2 * np.pi * 251 * times)
    thinned = gak.Dataset([slow + fast], times=[times]).at_rate(50)
    assert values_of(thinned)[1:] == pytest.approx(slow[20::20], abs=0.03)


def test_a_constant_channel_stays_exactly_constant():
    thinned = gak.Dataset([np.full(100, 0.1)], times=[np.arange(100)]).at_rate(0.3)
    assert set(values_of(thinned)) == {0.1}


@pytest.mark.parametrize("position", range(500, 520))
def test_resampling_to_far_fewer_points_keeps_a_spike(position):
    x = np.zeros(2000)
    x[position] = 1
    assert values_of(gak.Dataset([x]).resample(100)).sum() == pytest.approx(0.05, rel=0.1)


def glued(kind):
    rng = np.random.default_rng(0)
    return {
        "end to end": np.r_[0:50, 0:50],
        "interleaved": np.repeat(np.arange(50), 3),
        "shuffled": rng.permutation(np.r_[0:50, 0:50]),
        "a short one after a long one": np.r_[0:500, 0:12],
        "a short one within a long one": np.sort(np.r_[0:500, 0:40]),
        "jittered": np.r_[0:50, 0:50] + rng.uniform(0, 0.4, 100),
    }[kind]


@pytest.mark.parametrize(
    "kind",
    [
        "end to end",
        "interleaved",
        "shuffled",
        "a short one after a long one",
        "a short one within a long one",
        "jittered",
    ],
)
def test_series_that_were_glued_together_are_caught(kind):
    stamps = glued(kind)
    with pytest.raises(DataError, match="seems to be several"):
        recording(stamps, np.random.default_rng(1).normal(size=len(stamps)))


def test_late_packets_and_rows_that_were_exported_twice_are_ordinary():
    for stamps in (np.r_[0:20, 30:40, 20:30, 40:60], np.r_[0:40, 10:60]):
        assert values_of(recording(stamps, stamps % 7)).tolist() == [t % 7 for t in range(60)]


# Filling by time


def test_interpolation_goes_by_time():
    data = recording([2, 3, 100], [0, "?", 97], interpolate=True)
    assert values_of(data) == pytest.approx([0, 97 / 98, 97])


def test_interpolation_bridges_no_long_gap_in_the_times():
    stamps = np.r_[0:10, 500:510]
    values = np.where(stamps == 500, np.nan, stamps)
    assert values_of(recording(stamps, values, interpolate=True))[9:12].tolist() == [9, 501, 501]


def test_a_long_run_of_missing_values_becomes_a_gap():
    values = np.arange(60.0)
    values[[5, *range(20, 40)]] = np.nan
    text = pd.DataFrame({"id": "a", "time": range(60), "x": values}).to_csv(index=False)
    with pytest.warns(UserWarning, match="too long to be filled, so 20 points of series 'a'"):
        data = gak.load(pd.read_csv(io.StringIO(text)), interpolate=True)
    assert values_of(data).tolist() == data.times[0].tolist() == [*range(20), *range(40, 60)]


def test_a_slow_sensor_is_filled_beside_a_fast_one():
    slow = np.where(np.arange(501) % 50, np.nan, np.arange(501))
    frame = pd.DataFrame(
        {"id": "a", "time": range(501), "fast": np.arange(501) % 7, "slow": slow**2}
    )
    found = gak.load(frame, interpolate=True, channels=["fast", "slow"]).series[0][:, 1]
    assert found == pytest.approx(np.interp(range(501), range(0, 501, 50), slow[::50] ** 2))
