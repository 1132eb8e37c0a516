"""Every file format: the same set from each, their errors, and the limits."""

import io
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from gak.datasets import DataError, Dataset, limits, load, read_bytes, to_bytes
from tests.datasets.samples import (
    arff_text,
    assert_same,
    labels_of,
    long_rows,
    npy_bytes,
    npz_bytes,
    random_set,
    text,
    ts_text,
    values_of,
    wide_rows,
    xlsx_bytes,
    zip_bytes,
)


def files_of(data):
    return {
        "a.ts": ts_text(data).encode(),
        "a.arff": arff_text(data).encode(),
        "a.csv": text(long_rows(data)).encode(),
        "a.npz": to_bytes(data, ".npz"),
        "b.npz": npz_bytes(X=np.array(data.series), y=data.labels),
        "a.zip": zip_bytes({"folder/a.ts": ts_text(data)}),
    }


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_every_format_gives_the_same_set_from_a_path_or_an_upload(tmp_path, seed, channels):
    data = random_set(seed, channels, ragged=False)
    for name, content in files_of(data).items():
        (tmp_path / name.upper()).write_bytes(content)
        assert_same(load(str(tmp_path / name.upper())), data)
        assert_same(read_bytes(name, content), data)


@pytest.mark.parametrize(
    ("content", "series", "labels"),
    [
        (
            "% note\n@UNIVARIATE true\n@Dimension 5\n@DATA\n1,2:3,4:Up\n5:6:Down",
            [[[1, 3], [2, 4]], [[5, 6]]],
            ["Up", "Down"],
        ),
        ("@classLabel false\n@data\n1,2,?,NaN:a", [[[1], [2]]], ["a"]),
        ("@classLabel true a\n@data\n1,2:3,4", [[[1, 3], [2, 4]]], None),
        ("@targetLabel true\n@data\n1:0.25", [[[1]]], None),
        ("1:2", [[[1, 2]]], None),
        ("(2024-01-01 10:00:00,2),(2024-01-01 09:00:00,1):a", [[[1], [2]]], ["a"]),
        ("(0,1),(1,2):(1,4),(0,3)", [[[1, 3], [2, 4]]], None),
    ],
)
def test_ts_goes_by_the_data(content, series, labels):
    data = read_bytes("a.ts", content.encode())
    assert [x.tolist() for x in data.series] == series
    assert labels_of(data) == labels


ARFF = "@RELATION r\n@ATTRIBUTE 'a b' REAL\n@attribute c numeric\n@attribute {}\n@DATA\n"


def test_arff_labels():
    content = ARFF.format("class{x,y}") + "1,2,'it\\'s, so'\n3,?, \"Größe\"\n"
    data = read_bytes("a.arff", content.encode())
    assert values_of(data) == [[1, 2], [3]]
    assert labels_of(data) == ["it's, so", "Größe"]
    content = (ARFF.format("d numeric") + "1,2,3\n").encode()
    assert values_of(read_bytes("a.arff", content, label=False)) == [[1, 2, 3]]
    assert labels_of(read_bytes("a.arff", content, label="d")) == ["3"]


def test_arrays_with_channels_first_or_padding():
    data = Dataset(random_set(0, 2, ragged=False).series)
    swapped = npy_bytes(np.array(data.series).transpose(0, 2, 1))
    with pytest.raises(DataError, match=r"\(12, 2, 9\)") as raised:
        read_bytes("a.npy", swapped)
    assert raised.value.option == "channels_first"
    assert raised.value.choices == [True, False]
    assert_same(read_bytes("a.npy", swapped, channels_first=True), data)
    assert values_of(read_bytes("a.npy", npy_bytes([[1, 2], [3, np.nan]]))) == [[1, 2], [3]]


def test_a_ragged_file_without_a_version():
    content = npz_bytes(values=np.float32([[1], [2], [3]]), lengths=[2, 1], labels=[b"a", b"b"])
    data = read_bytes("a.npz", content)
    assert values_of(data) == [[1, 2], [3]]
    assert labels_of(data) == ["a", "b"]
    assert data.series[0].dtype == np.float64


def test_an_archive_gives_its_split():
    train, test = random_set(0, 2), random_set(1, 2)
    clutter = [
        "__MACOSX/._S_TRAIN.ts",
        "S_eq_TRAIN.ts",
        "S_eq_TEST.ts",
        "SDimension1_TRAIN.arff",
        "S_TEST.arff",
        "S.txt",
    ]
    members = dict.fromkeys(clutter, "junk") | {
        "S_TEST.ts": ts_text(test),
        "S_TRAIN.ts": ts_text(train),
    }
    data = read_bytes("S.zip", zip_bytes(members))
    assert_same(data, Dataset(train.series + test.series, [*train.labels, *test.labels]))
    assert data.name == "S"
    assert data.n_train == 12


def claiming(shape):
    """The header of an array of this shape, without its values."""
    buffer = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        buffer, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    return buffer.getvalue()


BAD_FILES = [
    ("a.ts", "1,2:a\n1,?,3:b", "gap in line 2, at point 2"),
    ("a.ts", "1,2:3,4:a\n1,2:b", "channels is 1 in line 2"),
    ("a.ts", "1,2:3,4,5:a", "channels of line 1 differ in length"),
    ("a.ts", "1,2:a\n1,2", "no label for line 2"),
    ("a.ts", "1,2:?,?:a", "no values in channel 2"),
    ("a.ts", "(0,1),(0,2):a", "line 1: .*two values for one time"),
    ("a.ts", "(0,1):(1,2):a", "different times"),
    ("a.ts", "(0,1),2:a", "must be a pair"),
    ("a.ts", "@data", "no series"),
    ("a.ts", "", "empty"),
    (
        "a.arff",
        ARFF.format("class {x}") + "1,2,3,x",
        "line 6: There are 4 values where the header declares 3",
    ),
    ("a.arff", ARFF.format("class {x}") + "{0 1}", "Sparse"),
    ("a.arff", ARFF.format("d numeric") + "1,2,3", "could be a label or a value"),
    ("a.arff", "1,2,3", "no @data"),
    ("a.npy", npy_bytes(np.array([{}])), "Python objects"),
    ("a.npy", npy_bytes(np.ones(3)), r"shape is \(3,\)"),
    ("a.npy", npy_bytes([[1j]]), "real numbers"),
    ("a.npy", claiming((10**6, 10**6)), "over the limit"),
    ("a.npz", zip_bytes({"X.npy": claiming((10**4, 10**4))}), "more than the file holds"),
    ("a.npz", npz_bytes(values=[1, 2], lengths=[3]), "add up to 3"),
    ("a.npz", npz_bytes(values=[1], lengths=[1], format_version=4), "newer version"),
    ("a.npz", npz_bytes(a=[[1]], b=[[2]]), "holds the arrays 'a, b'"),
    ("a.npz", npz_bytes(X=[[1]], kinds=[2]), "also holds the array 'kinds'"),
    ("a.npz", npz_bytes(X=[[1]], y=[1, 2]), "labels have shape"),
    (
        "a.zip",
        zip_bytes({"a.ts": "1,2", "b.ts": "3,4:5,6"}),
        "number of channels is 2 in line 1 of b.ts",
    ),
    ("a.zip", zip_bytes({"a_TRAIN.ts": "1,2", "a_TEST.ts": "3,x"}), "a_TEST.ts: 'x' in line 1"),
    ("a.zip", "<html>", "not a readable .zip"),
    ("a.xlsx", "a,b", "not a readable Excel"),
    ("a.mat", "1", "not a readable .mat"),
    ("a.json", "1", "must end in one of .* see “Other formats”"),
]


@pytest.mark.parametrize(
    ("name", "content", "message"), BAD_FILES, ids=[case[2] for case in BAD_FILES]
)
def test_errors_name_the_file_and_the_cause(name, content, message):
    with pytest.raises(DataError, match=f"^{name}: .*{message}"):
        read_bytes(name, content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    ("limit", "names"),
    [
        ("MAX_UPLOAD_BYTES", ["a.ts"]),
        ("MAX_UNPACKED_BYTES", ["a.zip", "a.npz", "a.xlsx"]),
        ("MAX_SERIES", ["a.ts", "a.arff", "a.csv", "a.npz", "b.npz", "a.xlsx"]),
        ("MAX_VALUES", ["a.ts", "a.arff", "a.csv", "a.npz", "b.npz", "a.xlsx"]),
        ("MAX_LINE_CHARACTERS", ["a.ts", "a.csv"]),
        ("MAX_LABEL_CHARACTERS", ["a.ts"]),
    ],
)
def test_limits(monkeypatch, limit, names):
    data = random_set(0, ragged=False)
    files = files_of(data) | {"a.xlsx": xlsx_bytes(wide_rows(data))}
    monkeypatch.setattr(limits, limit, 5)
    for name in names:
        with pytest.raises(DataError, match=r"over (the limit|5)"):
            read_bytes(name, files[name])


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("a.ts", {"label": False}),
        ("a.arff", {"id": 0}),
        ("a.csv", {"channels_first": False}),
        ("a.npz", {"channels_first": True}),
        ("b.npz", {"encoding": "cp1252"}),
        ("a.zip", {"layout": "wide"}),
        ("a.csv", {"layout": "wide", "time": "time"}),
    ],
)
def test_no_option_is_ignored(name, option):
    with pytest.raises(DataError, match="does not apply"):
        read_bytes(name, files_of(random_set(0, ragged=False))[name], **option)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("GunPoint", {"layout": "wide"}, "does not apply"),
        ("GunPoint", {"layout": "tall"}, "no layout 'tall'"),
        ("pems", {}, "Did you mean PEMS-SF"),
        ("./GunPoint", {}, "cannot be opened"),
        (pd.DataFrame([[1.5]]), {"encoding": "cp1252"}, "does not apply"),
        (pd.DataFrame([[1.5]]), {"label": "kind"}, "does not pick out one column"),
        (pd.DataFrame(), {}, "no rows"),
    ],
)
def test_bad_sources(source, options, message):
    with pytest.raises(DataError, match=message):
        load(source, **options)


def test_an_upload_is_never_a_name_or_a_path(tmp_path):
    (tmp_path / "secret.ts").write_text("7,8")
    assert values_of(read_bytes(str(tmp_path / "secret.ts"), b"1,2")) == [[1, 2]]
    with pytest.raises(DataError, match="must end in"):
        read_bytes("GunPoint", b"1,2")


@pytest.mark.parametrize("name", ["a.ts", "a.csv", "a.zip", "a.xlsx"])
def test_progress_rises_to_one_and_cancels(name):
    data = random_set(0, ragged=False)
    seen = []
    content = (files_of(data) | {"a.xlsx": xlsx_bytes(long_rows(data))})[name]
    read_bytes(name, content, progress=seen.append)
    assert seen == sorted(seen)
    assert 0 <= seen[0] < seen[-1] == 1

    def cancel(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read_bytes(name, content, progress=cancel)


def test_damaged_files_give_a_set_or_our_own_error():
    rng = random.Random(0)
    data = random_set(0, 2, ragged=False)
    files = files_of(data) | {"b.csv": text(wide_rows(random_set(0))).encode()}
    for name, content in list(files.items()) * 60:
        damaged = bytearray(content)
        for _ in range(3):
            start = rng.randrange(len(damaged))
            damaged[start : start + rng.randrange(9)] = bytes(
                rng.choices(b",:;'\"\n?@(e-9", k=rng.randrange(3))
            )
        try:
            found = read_bytes(name, bytes(damaged), interpolate=True)
        except DataError as error:
            assert str(error).startswith(name)
        else:
            assert all(np.isfinite(x).all() for x in found.series)


def test_importing_loads_no_optional_reader():
    code = "import sys, gak.datasets; print({'pooch', 'openpyxl', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
