"""Sensors, stacks of files, sheets, and the formats that other libraries write."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import gak
from gak.datasets import DataError, Dataset, limits, read_bytes
from tests.datasets.samples import (
    assert_same,
    labels_of,
    long_rows,
    npy_bytes,
    random_set,
    text,
    wide_rows,
    xlsx_bytes,
    zip_bytes,
)

EPOCH = 1_900_000_000


def sensor(wave, rate, start=0.0, seconds=2.0, hole=(0, 0)):
    """A file whose values are a known function of the time, so that a join can be checked."""
    times = start + np.arange(round(seconds * rate)) / rate
    times = times[(times < hole[0]) | (times >= hole[1])]
    stamps = EPOCH * 10**9 + (times * 1e9).round().astype(np.int64)
    return text([["time", "x", "y"], *zip(stamps, wave(times), -wave(times), strict=True)])


def takes(**files):
    folders = ["shake/take1", "shake/take2", "stir/take1"]
    return {
        f"{folder}/{name}.csv": content for folder in folders for name, content in files.items()
    }


def read_zip(files, **options):
    return read_bytes("a.zip", zip_bytes(files), **options)


PHONE = {"Accelerometer": sensor(np.sin, 100), "Gyroscope": sensor(np.cos, 40, start=0.213)}


def test_sensors_of_unlike_rates_and_starts_are_joined_by_time():
    data = read_zip(takes(**PHONE, Annotation="", Metadata="version,device\n3,Phone\n"))
    assert labels_of(data) == ["shake", "shake", "stir"]
    assert data.channel_names == (
        "Accelerometer x",
        "Accelerometer y",
        "Gyroscope x",
        "Gyroscope y",
    )
    assert data.rate == 100
    times = data.times[0] - EPOCH
    assert times[[0, -1]] == pytest.approx([0.22, 1.99], abs=1e-6)
    expected = np.c_[np.sin(times), -np.sin(times), np.cos(times), -np.cos(times)]
    np.testing.assert_allclose(data.series[0], expected, atol=1e-4)
    assert all(word in " ".join(data.notes) for word in ("Annotation", "Metadata", "66 points"))


def test_no_value_is_made_up_in_one_sensors_long_gap():
    data = read_zip(
        takes(acc=sensor(np.sin, 100, seconds=4), gyro=sensor(np.cos, 50, 0, 4, (1, 2)))
    )
    times = data.times[0] - EPOCH
    assert not ((times > 0.99) & (times < 1.99)).any()
    np.testing.assert_allclose(data.series[0][:, 2], np.cos(times), atol=1e-4)


def test_a_model_of_joined_sensors_labels_one_take(tmp_path):
    files = takes(**PHONE) | {"stir/take2/Accelerometer.csv": PHONE["Accelerometer"]}
    with pytest.raises(DataError, match=r"no 'Gyroscope' to join to stir/take2/Accelerometer\.csv"):
        read_zip(files)
    files = takes(**PHONE) | {"stir/take1/Gyroscope.csv": sensor(np.exp, 40, start=0.213)}
    model = gak.KernelSVC(gak.GA(5), C=100).fit(read_zip(files))
    model.save(tmp_path / "model.npz")
    (tmp_path / "new").mkdir()
    for name in PHONE:
        (tmp_path / "new" / f"{name}.csv").write_text(files[f"stir/take1/{name}.csv"])
    table = gak.load_model(tmp_path / "model.npz").label(tmp_path / "new")
    assert table[["series", "predicted"]].to_numpy().tolist() == [["new", "stir"]]


def test_a_sensor_can_be_dropped_or_all_be_read_apart():
    files = takes(**PHONE, Location=sensor(np.exp, 10, start=1.8, seconds=0.3))
    with pytest.raises(DataError, match="'Location' is the shortest"):
        read_zip(files)
    assert_same(read_zip(files, drop="Location"), read_zip(takes(**PHONE)))
    assert len(read_zip(takes(**PHONE), sensor=False).series) == 6


def test_files_of_one_name_in_every_take_are_asked_about():
    files = takes(left=sensor(np.sin, 50), right=sensor(np.cos, 50))
    with pytest.raises(DataError, match="sensors of one take, or classes") as raised:
        read_zip(files)
    assert raised.value.answers[0] == ("names", "{sensor}")
    assert read_zip(files, names="{sensor}").series[0].shape == (100, 4)


def test_meters_that_cover_the_same_days_are_not_joined():
    assert (
        len(read_zip({"north.csv": sensor(np.sin, 50), "south.csv": sensor(np.cos, 50)}).series)
        == 2
    )


@pytest.mark.parametrize("name", ["kind", "probe"])
def test_a_row_for_each_channel_and_time(name):
    data = random_set(0, channels=2)
    header, *rows = long_rows(data)
    stacked = pd.DataFrame(rows, columns=header).melt(["id", "time", "label"], var_name=name)
    options = {}
    if name == "probe":
        with pytest.raises(DataError) as raised:
            gak.load(stacked)
        options = dict(raised.value.answers[:1])
    found = gak.load(stacked, **options)
    assert_same(found, data)
    assert found.channel_names == ("x", "y")


# Files that are read together


def recordings(count=6):
    series = np.random.default_rng(0).normal(size=(count, 12, 2)).round(3)
    files = {f"a/{at}.csv": text([["x", "y"], *x.tolist()]) for at, x in enumerate(series)}
    return series, files


def test_files_that_are_written_otherwise_give_the_same_series():
    series, files = recordings()
    files["a/1.csv"] = files["a/1.csv"].rstrip()
    files["a/2.csv"] = "Take two\n" + files["a/2.csv"]
    files["a/3.csv"] = text([["Y", "X"], *series[3, :, ::-1].tolist()], ";")
    files["a/4.csv.gz"] = gzip.compress(files.pop("a/4.csv").encode())
    data = read_zip(files)
    assert np.array_equal(data.series, series)
    assert data.ids.tolist() == list("012345")


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("1,o.4\n", r"'o\.4' in line 14 of a/4\.csv"),
        ("1,2,3\n", r"3 cells in line 14 of a/4\.csv"),
        ("1,\n2,2\n", r"gap in a/4\.csv"),
        ("\udcff", r"a/4\.csv: This is not UTF-8"),
    ],
)
def test_a_fault_is_placed_in_its_own_file(ending, message):
    _, files = recordings()
    files["a/4.csv"] = (files["a/4.csv"] + ending).encode(errors="surrogateescape")
    with pytest.raises(DataError, match=message):
        read_zip(files)


def test_a_file_with_only_a_header_is_named():
    _, files = recordings()
    with pytest.raises(DataError, match=r"a/4\.csv"):
        read_zip(files | {"a/4.csv": "x,y\n"})


def test_alike_files_are_parsed_at_once(monkeypatch):
    calls = []
    read_csv = pd.read_csv
    monkeypatch.setattr(pd, "read_csv", lambda *a, **k: calls.append(1) or read_csv(*a, **k))
    series, files = recordings(200)
    assert np.array_equal(read_zip(files).series, series)
    assert len(calls) == 1


# Formats


def test_a_sheet_is_found_or_chosen():
    data = Dataset([x.round(6) for x in random_set(3).series], random_set(3).labels)
    other = data.select(slice(6))
    assert_same(read_bytes("a.xlsx", xlsx_bytes([["Made in", 2024]], wide_rows(data))), data)
    both = xlsx_bytes(wide_rows(other), wide_rows(data))
    with pytest.raises(DataError) as raised:
        read_bytes("a.xlsx", both)
    assert raised.value.choices == ["Sheet1", "Sheet"]
    for sheet, expected in (("Sheet", other), ("sheet1", data), (0, other), ("1", data)):
        assert_same(read_bytes("a.xlsx", both, sheet=sheet), expected)
    with pytest.raises(DataError, match="no sheet 'Data'"):
        read_bytes("a.xlsx", both, sheet="Data")


def test_a_strict_workbook():
    data = Dataset([x.round(6) for x in random_set(3).series], random_set(3).labels)
    usual = zipfile.ZipFile(io.BytesIO(xlsx_bytes(wide_rows(data))))
    parts = {name: usual.read(name).decode() for name in usual.namelist()}
    for family, rest in (("spreadsheetml", "main"), ("officeDocument", "relationships")):
        old = f"http://schemas.openxmlformats.org/{family}/2006/{rest}"
        new = f"http://purl.oclc.org/ooxml/{family}/{rest}"
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    assert_same(read_bytes("a.xlsx", zip_bytes(parts)), data)


def test_a_packed_table(monkeypatch):
    data = random_set(1)
    content = gzip.compress(text(wide_rows(data)).encode())
    found = read_bytes("Table.CSV.gz", content)
    assert_same(found, data)
    assert found.name == "Table"
    with pytest.raises(DataError, match=r"not a readable \.gz"):
        read_bytes("a.csv.gz", content[:-20])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(DataError, match="over the limit"):
        read_bytes("a.csv.gz", content)


def mat_bytes(**arrays):
    buffer = io.BytesIO()
    savemat(buffer, arrays)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "labels",
    [
        [1, 2, 10],
        np.array([[1.0], [2], [10]]),
        np.array(["1", "2", "10"], object),
        ["1", "2", "10"],
    ],
)
def test_matlabs_arrays(labels):
    block = np.random.default_rng(0).normal(size=(3, 20, 2))
    data = read_bytes("a.mat", mat_bytes(X=block, y=labels, fs=100))
    assert_same(data, Dataset(block, ["1", "2", "10"]))
    assert data.notes == ("Left out the variable 'fs'.",)
    assert_same(read_bytes("a.mat", mat_bytes(val=block[0, :, :1])), Dataset(block[:1, :, 0]))
    with pytest.raises(DataError, match="a struct"):
        read_bytes("a.mat", mat_bytes(data={"a": [1, 2]}))


def long_frame(data):
    header, *rows = long_rows(data, lambda t: pd.Timestamp(2024, 1, 1 + t, tz="Europe/Oslo"))
    return pd.DataFrame(rows, columns=header)


def test_arrows_types():
    data = random_set(4, channels=2)
    for times in (lambda t: t, lambda t: t.dt.date, lambda t: t - t.min()):
        frame = long_frame(data).assign(time=lambda frame, times=times: times(frame.time))
        arrow = pd.read_parquet(io.BytesIO(frame.to_parquet()), dtype_backend="pyarrow")
        assert_same(gak.load(arrow), data)
        assert_same(gak.load(arrow.set_index(["id", "time"])), data)
        assert_same(read_bytes("a.parquet", arrow.to_parquet()), data)


@pytest.mark.parametrize("columns", [["label"], ["id"], ["label", "time"], []])
def test_a_partitioned_parquet_folder_is_one_table(columns, tmp_path):
    data = random_set(4, channels=2)
    header, *rows = long_rows(data)
    frame = pd.DataFrame(rows, columns=header)
    folder = tmp_path / "set.parquet"
    folder.mkdir()
    for at, half in enumerate((frame[:55], frame[55:])):  # this parts a series
        if columns:
            half.to_parquet(folder, partition_cols=columns, index=False)
        else:
            half.to_parquet(folder / f"part-0000{at}.snappy.parquet")
    assert_same(gak.load(folder), data)


def test_sktimes_nested_frames_and_parquets_lists_keep_their_order():
    data = random_set(5, channels=2)
    cells = {f"dim_{at}": [pd.Series(x[:, at]) for x in data.series] for at in range(2)}
    nested = pd.DataFrame(cells).set_axis(np.arange(12)[::-1]).assign(class_val=data.labels)
    found = gak.load(nested)
    assert_same(found, data)
    assert found.channel_names == ("dim_0", "dim_1")
    assert found.ids.tolist() == list(map(str, nested.index))
    lists = nested.assign(**{name: nested[name].map(list) for name in cells})
    assert_same(read_bytes("a.parquet", lists.to_parquet()), data)
    with pytest.raises(ValueError, match=r"gak\.load\(X\)"):
        gak.GA(1)(nested[["dim_0"]])


def test_recordings_that_pandas_has_joined_by_keys():
    data = random_set(6, channels=2)
    frames = {f"r{at}": pd.DataFrame(x, columns=["x", "y"]) for at, x in enumerate(data.series)}
    assert_same(gak.load(pd.concat(frames)), Dataset(data.series))


def test_a_struct_is_a_column_for_each_field():
    x = np.random.default_rng(0).normal(size=(20, 2))
    frame = pd.DataFrame({"time": range(20), "acc": [{"x": a, "y": b} for a, b in x]})
    assert_same(read_bytes("a.parquet", frame.to_parquet()), Dataset([x]))


@pytest.mark.parametrize(("suffix", "channels"), [("npy", 3), ("txt", 45)])
def test_tall_files_without_names_are_asked_about(suffix, channels):
    series = np.random.default_rng(0).normal(size=(4, 100, channels))
    write = npy_bytes if suffix == "npy" else lambda x: text(x.tolist())
    files = {f"{'aabb'[at]}/{at}.{suffix}": write(x) for at, x in enumerate(series)}
    with pytest.raises(DataError) as raised:
        read_zip(files)
    assert raised.value.choices == ["long", "wide"]
    assert_same(read_zip(files, layout="long"), Dataset(list(series), list("aabb")))


# Models that do not know how their file was read, as those of the first format


def model_of(channel_names):
    series = np.random.default_rng(0).normal(size=(4, 30, len(channel_names)))
    return gak.KernelSVC().fit(Dataset(list(series), list("abab"), channel_names=channel_names))


@pytest.mark.filterwarnings("ignore:.*unlike")
def test_a_models_channel_is_one_whatever_it_holds():
    frame = pd.DataFrame({"id": "a", "time": range(30), "subject": 7, "tick": range(30)})
    frame["x"] = np.random.default_rng(0).normal(size=30)
    assert len(model_of(["subject", "tick", "x"]).label(frame)) == 1


@pytest.mark.filterwarnings("ignore:.*unlike")
def test_a_model_of_single_files_gets_them_unjoined(tmp_path):
    (tmp_path / "new.zip").write_bytes(zip_bytes(takes(**PHONE)))
    assert len(model_of(["x", "y"]).label(tmp_path / "new.zip")) == 6
