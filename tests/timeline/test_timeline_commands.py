"""From sensor files to a timeline, on the command line."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gak
from gak.cli import main

WORKOUTS = gak.generate_workouts(6, seconds=30)


def frame_of(at):
    frame = pd.DataFrame(WORKOUTS.series[at], columns=WORKOUTS.channel_names)
    stamps = 1_700_000_000_000 + 20 * np.arange(len(frame))
    return frame.assign(timestamp=stamps, label=WORKOUTS.point_labels[at])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("walks").mkdir()
    for at in range(2):
        frame_of(at).to_csv(f"walks/person{at}_monday.csv", index=False)
    frame_of(2).to_csv("new.csv", index=False)


@pytest.mark.slow
def test_evaluate_fit_and_predict(capsys):
    assert main(["evaluate", "walks", "--names", "{group}_*", "-o", "tested.csv"]) == 0
    assert capsys.readouterr().out.startswith("Points right: 9")
    assert set(pd.read_csv("tested.csv")["fold"]) == {0, 1}
    assert main(["fit", "walks", "-o", "model.npz"]) == 0
    assert "Labels: jump, rest, run, squat, walk\nWindow: " in capsys.readouterr().out

    assert main(["predict", "model.npz", "new.csv", "-o", "out.csv", "--durations", "d.csv"]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith("Points right: 9")
    assert not printed.err
    segments = pd.read_csv("out.csv")
    expected = gak.load_model("model.npz").label("new.csv")
    pd.testing.assert_frame_equal(segments, expected, check_dtype=False)
    durations = pd.read_csv("d.csv").set_index("label")
    assert durations["duration"].sum() == pytest.approx(30)
    assert durations["segments"].to_dict() == segments["label"].value_counts().to_dict()


def test_with_segments_the_window_is_the_segmenters_own(capsys):
    assert main(["fit", "walks", "--segments", "--window", "2s", "-o", "model.npz"]) == 0
    assert "Window: 100 points (2 s)" in capsys.readouterr().out


def test_a_file_for_each_activity(capsys):
    rows = pd.concat([frame_of(0), frame_of(1)]).drop(columns="timestamp")
    for label in ("run", "walk", "rest"):
        Path("apart", label).mkdir(parents=True)
        own = rows[rows["label"] == label].drop(columns="label")
        own.to_csv(f"apart/{label}/take.csv", index=False)
    assert main(["classify", "apart", "new.csv", "--segments", "--rate", "50", "-o", "o.csv"]) == 0
    assert {"run", "walk", "rest"} <= set(pd.read_csv("o.csv")["label"])
    assert not capsys.readouterr().err


def test_find(capsys):
    jumps = np.flatnonzero(np.diff(np.r_[0, WORKOUTS.point_labels[2] == "jump", 0])) / 50
    between = map(str, jumps[:2])
    assert main(["find", "new.csv", "new.csv", "--between", *between, "-o", "out.csv"]) == 0
    found = pd.read_csv("out.csv").sort_values("start")
    np.testing.assert_allclose(found[["start", "end"]], jumps.reshape(-1, 2), atol=0.3)
    printed = capsys.readouterr()
    assert printed.out.startswith(f"{len(found)} occurrences")
    assert not printed.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("find new.csv walks --between 40 50", "runs from 0 to 30"),
        ("find walks new.csv", "must be one series"),
        ("find new.csv walks -o new.csv", "would overwrite"),
        ("fit walks -o model.npz --balanced", "no class weights"),
        ("classify GunPoint GunPoint --durations d.csv", "Only a segmenter"),
    ],
)
def test_mistakes_are_named(command, cause, capsys):
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err
