"""Columns are known by what they hold, and the options, paths and names come before that."""

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import DataError, Upload, read_uploads
from tests.datasets.samples import labels_of, zip_bytes

N = 60
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=(N, 2)).round(3)
STEPS = np.arange(N)
JITTER = RNG.uniform(-0.08, 0.08, N)


def recording(**more):
    return pd.DataFrame({"x": NOISE[:, 0], "y": NOISE[:, 1], **more})


def as_csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def read(frame, **options):
    return read_uploads([Upload("a.csv", as_csv(frame))], **options).data


def read_zip(files, **options):
    content = zip_bytes({name: as_csv(frame) for name, frame in files.items()})
    return read_uploads([Upload("a.zip", content)], **options).data


def answers_to(read, *given, **options):
    with pytest.raises(DataError) as raised:
        read(*given, **options)
    return raised.value.answers


CLOCKS = {
    "even": STEPS * 0.25,
    "counter": STEPS + 7,
    "jittered": (STEPS + JITTER).round(3),
    "with dropouts": np.cumsum(np.where(STEPS % 11 == 5, 160, 80)),
    "nanoseconds in bursts": 7 * 10**12 + np.cumsum(RNG.integers(4, 11, N)) * 10**7,
    "dates": pd.date_range("2030-03-01", periods=N, freq="h").astype(str),
    "dates with a zone": [f"2030-03-01T10:{t:02}:00+01:00" for t in STEPS],
    "dates in words": [f"Nov 14 2023 23:13:{t:02}" for t in STEPS],
}
RISING = {
    "a meter": np.cumsum(1.5 + np.sin(STEPS / 4)).round(3),
    "rain": np.cumsum(RNG.exponential(size=N) * (STEPS % 3 > 0)).round(3),
    "growth": (50 * (1 - np.exp(-STEPS / 30))).round(3),
    "a population": (1.1e9 * 1.015**STEPS).round(),
    "a random sum": np.cumsum(RNG.uniform(0, 1, N)).round(3),
}


@pytest.mark.parametrize("kind", CLOCKS)
def test_a_clock_is_the_time_whatever_its_name(kind):
    data = read(recording(q=CLOCKS[kind]))
    assert data.channel_names == ("x", "y")
    assert data.times is not None
    assert data.labels is None and data.point_labels is None


@pytest.mark.parametrize("kind", sorted(CLOCKS.keys() - {"jittered", "with dropouts"}))
def test_a_second_clock_is_left_out(kind):
    data = read(recording(q=CLOCKS[kind], time=STEPS / 10))
    assert np.array_equal(data.series[0], NOISE)
    assert "'q'" in data.notes[0]


@pytest.mark.parametrize("time", [{}, {"time": STEPS}])
@pytest.mark.parametrize("kind", RISING)
def test_a_measurement_that_rises_is_a_channel(kind, time):
    data = read(recording(q=RISING[kind], **time))
    assert np.array_equal(data.series[0], np.c_[NOISE, RISING[kind]])


def test_ramps_of_unlike_slopes_are_a_channel():
    takes = [recording(id=at, time=STEPS, ramp=STEPS * (at + 1) / 2) for at in range(3)]
    assert read(pd.concat(takes)).channel_names == ("x", "y", "ramp")


def test_where_it_could_be_either_it_asks():
    frame = recording(q=np.cumsum(RNG.uniform(0.5, 1.5, N)).round(3))
    assert answers_to(read, frame, layout="long") == [("time", "q"), ("time", False)]
    assert read(frame, time=False).channel_names == ("x", "y", "q")


def test_a_clock_can_be_had_as_a_channel():
    data = read(recording(q=STEPS), channels=["x", "y", "q"])
    assert data.channel_names == ("x", "y", "q")


def test_a_counter_that_runs_over_is_no_time():
    data = read(recording(q=(STEPS + 3) % 16))
    assert np.array_equal(data.series[0], NOISE)
    assert data.times is None


def test_a_clock_that_starts_again_parts_series_and_never_glues_them():
    frame = recording(q=STEPS % 20 / 10)
    assert answers_to(read, frame) == [("window", "runs")]
    assert np.array_equal(read(frame, window="runs").series, NOISE.reshape(3, 20, 2))


def test_days_that_come_newest_first_are_one_recording():
    hours = pd.date_range("2030-06-01", periods=N, freq="h")
    frame = pd.DataFrame({"Read_at": hours, "kw": NOISE[:, 0]})
    frame = pd.concat([frame[48:], frame[24:48], frame[:24]])
    assert np.array_equal(read(frame, window=12).series, NOISE[:, 0].reshape(5, 12, 1))


def test_a_meters_dates_and_remarks_are_no_labels():
    hours = pd.date_range("2030-03-01", periods=N + 1, freq="h")
    quality = np.where(STEPS == 30, "estimated", "OK")
    columns = {"Unit": "kWh", "Start": hours[:-1], "End": hours[1:], "Quality": quality}
    data = read(pd.DataFrame({**columns, "Use": NOISE[:, 0]}), window=12)
    assert np.array_equal(data.series, NOISE[:, 0].reshape(5, 12, 1))
    assert data.labels is None
    assert all(name in " ".join(data.notes) for name in ("Unit", "End", "Quality"))


def test_text_that_is_nearly_constant_is_asked_about():
    frame = recording(time=STEPS, state=np.where(STEPS == 30, "lost", "fine"))
    assert answers_to(read, frame)[0] == ("label", False)


@pytest.mark.parametrize("row", [5, 300, 3000])
def test_a_lone_remark_may_stand_anywhere(row):
    frame = pd.DataFrame({"time": np.arange(4000), "x": RNG.normal(size=4000), "Notes": ""})
    frame.loc[row, "Notes"] = "strap slipped"
    assert read(frame).channel_names == ("x",)


def test_the_whole_file_decides_and_not_its_head():
    late = np.arange(5000) >= 4000
    frame = pd.DataFrame({"time": np.arange(5000), "x": RNG.normal(size=5000)})
    data = read(frame.assign(activity=np.where(late, "run", "sit")), window="runs")
    assert labels_of(data) == ["sit", "run"]
    assert answers_to(read, frame.assign(y=np.where(late, frame.x, np.nan))) == [
        ("interpolate", True)
    ]


@pytest.mark.parametrize("subjects", [["ann", "bo"], [4, 17]])
@pytest.mark.parametrize("name", ["subject", "Participant", "patient_id", "User"])
def test_a_subject_is_the_group_and_parts_equal_ids(name, subjects):
    frame = recording(trial=STEPS // 15 % 2, time=STEPS % 15, **{name: np.repeat(subjects, 30)})
    for options in ({}, {"id": "trial"}, {"id": [name, "trial"]}):
        data = read(frame, **options)
        assert np.array_equal(data.series, NOISE.reshape(4, 15, 2))
        assert data.groups.tolist() == np.repeat(subjects, 2).astype(str).tolist()


def test_a_processors_user_load_is_no_group():
    data = read(recording(time=STEPS, user=RNG.integers(0, 40, N)))
    assert data.channel_names == ("x", "y", "user")


def test_an_id_of_several_columns_is_offered_and_remembered():
    frame = recording(day=STEPS // 30, lap=STEPS // 15 % 2, time=STEPS % 15)
    assert answers_to(read, frame)[0] == ("id", ["day", "lap"])
    data = read(frame, id=["day", "lap"])
    assert data.ids.tolist() == ["0 0", "0 1", "1 0", "1 1"]
    assert read(frame, id="day,lap").ids.tolist() == data.ids.tolist()
    assert np.array_equal(read(frame, like=data.reading, classes=()).series, data.series)


def test_takes_that_are_counted_within_each_class():
    frame = recording(label=np.repeat(["a", "b"], 30), trial=STEPS // 15 % 2, time=STEPS % 15)
    for options in ({}, {"id": ["label", "trial"]}):
        data = read(frame, **options)
        assert np.array_equal(data.series, NOISE.reshape(4, 15, 2))
        assert labels_of(data) == list("aabb")


# One order of authority


def takes(folders, **columns):
    """Two files in each folder. A column is a function of the file's position."""
    names = [f"{folder}/take{take}.csv" for folder in folders for take in (1, 2)]
    return {
        name: recording(**{column: cell(at) for column, cell in columns.items()})
        for at, name in enumerate(names)
    }


@pytest.mark.parametrize("column", ["status", "device", "activity", "label"])
def test_folders_beat_columns_and_options_beat_folders(column):
    files = takes(["shake", "stir"], **{column: lambda at: f"no {at // 2}"})
    data = read_zip(files)
    assert labels_of(data) == ["shake", "shake", "stir", "stir"]
    assert column in data.notes[0]
    assert labels_of(read_zip(files, label=column)) == ["no 0", "no 0", "no 1", "no 1"]


def test_folders_do_not_merge_the_classes_of_a_column_unasked():
    files = takes(["anna", "bo"], label=lambda at: "pq"[at % 2])
    assert answers_to(read_zip, files) == [("label", "label"), ("label", False)]
    assert labels_of(read_zip(files, label=False)) == ["anna", "anna", "bo", "bo"]
    data = read_zip(files, names="{group}/*")
    assert (labels_of(data), data.groups.tolist()) == (list("pqpq"), ["anna", "anna", "bo", "bo"])


@pytest.mark.parametrize("order", [1, -1])
def test_folders_of_subjects_are_groups(order):
    folders = ["/".join([who, what][::order]) for who in ("s01", "s02") for what in ("run", "sit")]
    data = read_zip(takes(folders))
    assert len(set(zip(data.labels, data.groups, strict=True))) == 4
    assert (set(data.labels), set(data.groups)) == ({"run", "sit"}, {"s01", "s02"})


def test_train_and_test_are_never_classes():
    data = read_zip(takes(["test", "train"]))
    assert (data.labels, data.n_train) == (None, 2)


def test_a_word_in_two_cases_is_one_class_but_a_letter_is_not():
    labels = ["walk", "WALK", "walk", "Sit down", "sit  down", "Sit down", "a", "A"]
    frame = pd.DataFrame(NOISE[:32].reshape(8, 8)).add_prefix("t").assign(label=labels)
    data = read(frame)
    assert labels_of(data) == ["walk"] * 3 + ["Sit down"] * 3 + ["a", "A"]
    assert "Read 'WALK' as 'walk'." in data.notes
    assert labels_of(read(frame[:3], classes=["Walk"])) == ["Walk"] * 3
    assert set(read_zip(takes(["Walk", "walk"])).labels) == {"Walk"}


def test_a_whole_number_with_and_without_its_zero_is_one_class():
    labels = ["1", "1.0", "1", "2.0", "2.0", "2", "1.5", "01"]
    frame = pd.DataFrame(NOISE[:32].reshape(8, 8)).add_prefix("t").assign(label=labels)
    assert labels_of(read(frame)) == ["1"] * 3 + ["2.0"] * 3 + ["1.5", "01"]
    assert labels_of(read(frame[:3], classes=["1.0"])) == ["1.0"] * 3


@pytest.mark.parametrize("column", ["label", "movement"])
def test_one_cell_in_another_case_parts_no_recording(column):
    frame = recording(subject=np.repeat(["S1", "S2"], 30), time=STEPS % 30)
    frame[column] = np.repeat(["walk", "run"], 30)
    frame.loc[3, ["subject", column]] = "s1", "WALK"
    data = read(frame)
    assert (labels_of(data), data.groups.tolist()) == (["walk", "run"], ["S1", "S2"])


def test_a_saved_set_keeps_its_spellings_and_its_totals(tmp_path):
    labels = ["walk", "WALK", "Total", "?"]
    data = gak.Dataset(list(NOISE.reshape(4, 15, 2)), labels, ids=["Total", "a", "b", "c"])
    for name in ("a.csv", "a.npz"):
        data.save(tmp_path / name)
        assert labels_of(gak.load(tmp_path / name)) == labels


def test_a_class_may_be_called_total():
    frame = pd.DataFrame(NOISE[:32].reshape(8, 8)).add_prefix("t")
    assert len(read(frame.assign(label=["total", "partial"] * 4)).series) == 8


def test_a_series_of_totals_is_left_out():
    frame = recording(id=np.repeat(["north", "south", "Total"], 20), time=STEPS % 20)
    data = read(frame)
    assert data.ids.tolist() == ["north", "south"]
    assert data.notes == ("Left out line 42 and 19 more: totals.",)


# Answers


def test_an_encoding_that_fails_is_not_offered():
    content = as_csv(recording(time=STEPS, label="Größe")).decode().encode("utf-16")
    assert answers_to(read_uploads, [Upload("a.csv", content)]) == [("encoding", "utf-16")]


def test_where_no_answer_works_the_deeper_fault_is_named():
    content = b"mon,tue,wed\n" + b"1,5,2\n" * 5 + b"4,o.3,2\n"
    with pytest.raises(DataError, match=r"No option settles it.*'o\.3' in line 7") as raised:
        read_uploads([Upload("a.csv", content)])
    assert not raised.value.answers


def test_answers_are_tried_on_the_head_alone():
    rows = "".join(f"{a},{b},{c}\n" for a, b, c in RNG.random((200, 3)).round(4)) * 1000
    upload = Upload("a.csv", f"mon,tue,wed\n{rows}4,o.3,2\n".encode())
    assert ("layout", "long") in answers_to(read_uploads, [upload])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zip_bytes({"a.json": "[1, 2]"})),
        ("a.zip", zip_bytes({"train/y_train.txt": "1\n2\n", "train/x/a_train.txt": "1 2 3\n"})),
        ("a.txt", "".join(f"10:00:00 - Left: {x}\tRight: {y}\n" for x, y in NOISE).encode()),
    ],
    ids=["JSON", "labels apart", "a log"],
)
def test_a_refusal_points_to_the_recipe(name, content):
    with pytest.raises(DataError, match="“Other formats”") as raised:
        read_uploads([Upload(name, content)])
    assert not raised.value.answers


@pytest.mark.parametrize("hours", [STEPS % 24, [f"{t % 24:02}:00" for t in STEPS]])
def test_days_are_joined_to_their_hours_in_a_new_file_too(hours):
    days = pd.date_range("2030-03-01", periods=N, freq="h").date
    frame = pd.DataFrame({"Tag": days, "Hour": hours, "kw": NOISE[:, 0]})
    data = read(frame)
    assert np.array_equal(data.times[0], pd.Timestamp("2030-03-01").timestamp() + 3600 * STEPS)
    assert np.array_equal(read(frame, like=data.reading, classes=()).times, data.times)


def test_a_lone_column_is_one_series_with_its_name():
    data = read(recording()[["x"]])
    assert (data.channel_names, data.series[0].shape) == (("x",), (N, 1))


def test_a_row_of_units_is_skipped():
    header, body = as_csv(recording(time=STEPS)).split(b"\n", 1)
    data, plan, _ = read_uploads([Upload("a.csv", header + b"\ng,g,s\n" + body)])
    assert np.array_equal(data.series[0], NOISE)
    assert plan.skipped == (2,)


def test_a_temperature_named_t_is_not_the_time():
    assert read(recording(T=20 + NOISE[::-1, 0], frame=STEPS)).channel_names == ("x", "y", "T")
    warming = recording(T=20 + np.sqrt(STEPS), frame=STEPS)
    assert answers_to(read, warming) == [("time", "frame"), ("time", "T")]


def test_whole_numbers_in_long_runs_may_be_the_labels():
    frame = recording(state=np.repeat([1, 2, 1], 20))
    assert answers_to(read, frame, window=10)[0] == ("label", "state")


def test_a_ramp_with_a_unit_of_its_own_is_a_channel():
    data = read(recording(time=STEPS, **{"Oven (C)": 20 + STEPS / 2, "way (m)": STEPS}))
    assert data.channel_names == ("x", "y", "Oven (C)", "way (m)")


def test_ids_of_rows_and_stations_are_neither_series_nor_channels():
    days = pd.date_range("2030-03-01", periods=N)
    data = read(recording(id=STEPS + 1, station_id=433, date=days, weekday=days.weekday))
    assert np.array_equal(data.series, [NOISE])


def test_a_date_in_several_columns():
    hours = pd.date_range("2030-01-30", periods=N, freq="h")
    frame = recording(Year=hours.year, Month=hours.month, Day=hours.day, Hour=hours.hour)
    data = read(frame)
    assert np.array_equal(data.series, [NOISE])
    assert data.times[0].tolist() == [hour.timestamp() for hour in hours]
    assert np.array_equal(read(frame, like=data.reading, classes=()).times, data.times)


def test_numbered_animals_whose_rows_take_turns_are_offered_as_the_id():
    frame = recording(Mouse=STEPS % 10 + 1, Day=STEPS // 10)
    assert answers_to(read, frame)[0] == ("id", "Mouse")


def test_a_setting_on_the_first_row_is_left_out():
    data = read(recording(time=STEPS, rate=np.r_[50, [np.nan] * (N - 1)]))
    assert np.array_equal(data.series, [NOISE])


def test_milliseconds_after_a_colon():
    assert read(recording(time=[f"14:05:10:{10 * t:03}" for t in STEPS])).rate == 100


@pytest.mark.parametrize(
    ("above", "header", "skip"),
    [
        ("latitude,longitude,zone\n52.5,13.4,GMT\n\n", True, 3),
        ("1709550000.0,1709550000.0\n32.0,32.0\n", False, 2),
    ],
)
def test_settings_above_the_table_are_offered_to_be_skipped(above, header, skip):
    frame = recording(time=STEPS) if header else recording()
    upload = Upload("a.csv", above.encode() + as_csv(frame, header=header))
    assert answers_to(read_uploads, [upload], layout="long")[0] == ("skip", skip)
    assert np.array_equal(read_uploads([upload], layout="long", skip=skip).data.series, [NOISE])


@pytest.mark.parametrize("header", ["time,x,y", '#,"Time (s)",x,y'])
def test_headers_above_row_numbers(header):
    rows = recording(time=STEPS / 2)[["time", "x", "y"]].to_csv(header=False)
    data = read_uploads([Upload("a.csv", f"{header}\n{rows}".encode())]).data
    assert np.array_equal(data.series, [NOISE])
    assert data.channel_names == ("x", "y")


def test_a_wide_file_for_each_class_keeps_its_labels():
    block = pd.DataFrame(NOISE.reshape(3, 40)).add_prefix("t")
    data = read_zip({"1.csv": block.assign(what="sit"), "2.csv": block.assign(what="run")})
    assert labels_of(data) == ["sit"] * 3 + ["run"] * 3
