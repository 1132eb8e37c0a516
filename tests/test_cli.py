import numpy as np
import pandas as pd
import pytest

import gak
from gak.cli import main
from gak.datasets import Dataset


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = gak.generate("warped", n=18, length=20)
    labels = np.where(data.labels == "two cycles", "=1+1", "three")
    Dataset(data.series[:12], labels[:12]).save("train.csv")
    Dataset(data.series[12:], labels[12:]).save("test.npz")
    Dataset(data.series[12:]).save("bare.npz")


def test_info(capsys):
    assert main(["info", "JapaneseVowels"]) == 0
    assert "series: 640\nlength: 7 to 29\nchannels: 12\nclasses: 9\nsplit: 270 train" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "kernel"),
    [
        ("--kernel tga --sigma 2 --T 4", gak.GA(2, T=4)),
        ("--kernel SC --T 4 --temperature 9", gak.DTW(T=4, temperature=9)),
        ("--kernel DTAK --sigma 1 --layout long --label label", gak.DTAK(1)),
    ],
)
def test_gram(flags, kernel):
    for name, read in (("out.npy", np.load), ("out.CSV", lambda name: np.loadtxt(name, delimiter=","))):
        assert main(["gram", "train.csv", *flags.split(), "-o", name]) == 0
        np.testing.assert_array_equal(read(name), kernel(gak.load("train.csv").series))


def test_classify(capsys):
    assert main(["classify", "train.csv", "test.npz", "-o", "labels.csv"]) == 0
    assert "Accuracy: 100.0% of 6 series" in capsys.readouterr().out
    assert pd.read_csv("labels.csv")["predicted"].tolist() == ["'=1+1", "three"] * 3
    assert main(["classify", "train.csv", "bare.npz"]) == 0
    assert capsys.readouterr().out.startswith("series,predicted\n0,'=1+1\n1,three\n")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("info GunPiont", "Did you mean GunPoint"),
        ("info missing.csv", "missing.csv"),
        ("gram train.csv --sigma -1 -o kept.npy", "sigma must be"),
        ("gram train.csv --kernel TGA -o kept.npy", "Give --T"),
        ("gram train.csv --kernel DTW --sigma 1 -o kept.npy", "has no σ"),
        ("gram train.csv --kernel DTAK --T 1 -o kept.npy", "has no band"),
        ("gram train.csv -o out.txt", "must end in .npy or .csv"),
        ("gram train.csv -o nowhere/out.npy", "no folder"),
        ("classify bare.npz test.npz", "no labels"),
        ("classify train.csv Libras", "2 channels"),
        ("compare train.csv --repeats 0", "repeats must be"),
        ("", "required"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(command, cause, capsys, tmp_path):
    (kept := tmp_path / "kept.npy").write_text("old")
    with pytest.raises(SystemExit) as stop:
        raise SystemExit(main(command.split()))
    message = capsys.readouterr().err
    assert stop.value.code
    assert cause in message
    assert message.count("\n") == 1
    assert kept.read_text() == "old"
