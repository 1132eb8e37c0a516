"""The command line."""

import codecs
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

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
    printed = capsys.readouterr().out
    assert "series: 640\nlength: 7 to 29\nchannels: 12\nclasses: 9\nsplit: 270 train" in printed


@pytest.mark.parametrize(
    ("flags", "kernel"),
    [
        ("--kernel tga --sigma 2 --T 4", gak.GA(2, T=4)),
        ("--kernel SC --T 4 --temperature 9", gak.DTW(T=4, temperature=9)),
        ("--kernel DTAK --sigma 1 --temperature 1 --layout long --label label", gak.DTAK(1)),
    ],
)
def test_gram(flags, kernel):
    expected = kernel(gak.load("train.csv").series)
    assert main(["gram", "train.csv", *flags.split(), "-o", "out.npy"]) == 0
    np.testing.assert_array_equal(np.load("out.npy"), expected)
    assert main(["gram", "train.csv", *flags.split(), "-o", "out.CSV"]) == 0
    np.testing.assert_array_equal(np.loadtxt("out.CSV", delimiter=","), expected)


def answers(printed):
    """The first two cells of each row."""
    return [",".join(row.split(",")[:2]) for row in printed.splitlines()]


def test_classify(capsys):
    assert main(["classify", "train.csv", "test.npz", "-o", "labels.csv"]) == 0
    assert "Accuracy: 100.0% of 6 series" in capsys.readouterr().out
    assert pd.read_csv("labels.csv")["predicted"].tolist() == ["'=1+1", "three"] * 3
    assert main(["classify", "train.csv", "bare.npz"]) == 0
    assert answers(capsys.readouterr().out)[:3] == ["series,predicted", "0,'=1+1", "1,three"]


@pytest.mark.parametrize("name", ["DTW", "DTAK"])
def test_gram_defaults_to_scales_that_give_neither_the_identity_nor_all_ones(name):
    X = gak.load("BasicMotions").series
    base = gak.DTW() if name == "DTW" else gak.DTAK(gak.heuristic_sigma(X) / 10)  # L is 100
    assert main(["gram", "BasicMotions", "--kernel", name, "-o", "out.npy"]) == 0
    tempered = replace(base, temperature=gak.heuristic_temperature(base, X))
    np.testing.assert_allclose(np.load("out.npy"), tempered(X))


def write_trials(name, header, labels):
    """Channel x rises in a series whose id starts with x, and z in the others."""
    points = [
        (id, label, t, t * (id[0] == "x"), t * (id[0] != "x"))
        for id, label in labels.items()
        for t in range(5)
    ]
    table = pd.DataFrame(points, columns=["id", "label", "time", "x", "z"])
    table = table.assign(X=table["x"], w=table["z"])
    table[["id", "time", *header.split()]].to_csv(name, index=False)


def write_known_trials():
    """Write known.csv, with three series of class 1 (x rises) and three of class 2 (z rises)."""
    labels = {"x0": "1", "x1": "1", "x2": "1", "z0": "2", "z1": "2", "z2": "2"}
    write_trials("known.csv", "x z label", labels)


@pytest.mark.parametrize(
    ("header", "labels", "report"),
    [
        ("x z label", ("2", "1"), "Accuracy: 100.0% of 2 series\n"),
        ("z X label", ("2", "1"), "Accuracy: 100.0% of 2 series\n"),
        (
            "z x w label",
            ("2", "3"),
            "Accuracy: 50.0% of 2 series. Counted as wrong: 1 with labels, such as '3'",
        ),
        ("x z label", ("2.0", "1.0"), "Accuracy: 100.0% of 2 series\n"),
        ("x z label", ("02", "01"), "No accuracy"),
    ],
)
def test_classify_matches_ids_channels_and_labels(header, labels, report, capsys):
    write_known_trials()
    write_trials("new.csv", header, {"zoe": labels[0], "xena": labels[1]})
    assert main(["classify", "known.csv", "new.csv"]) == 0
    printed = capsys.readouterr()
    assert answers(printed.out)[1:] == ["zoe,2", "xena,1"]
    assert report in printed.err


@pytest.mark.parametrize("saved", ["saved.npz", "saved.csv"])
def test_a_saved_set_still_matches_channels_by_name(saved, capsys):
    write_known_trials()
    write_trials("new.csv", "z x label", {"zoe": "2", "xena": "1"})
    gak.load("known.csv").save(saved)
    assert main(["classify", saved, "new.csv"]) == 0
    assert answers(capsys.readouterr().out)[1:] == ["zoe,2", "xena,1"]


def test_classify_refuses_a_known_channel_in_another_place(capsys):
    write_trials("known.csv", "x z label", {"x1": "a", "z1": "b"})
    write_trials("new.csv", "w x", {"x2": ""})
    assert main(["classify", "known.csv", "new.csv"]) == 1
    assert "have the channels w, x, but the training set has x, z" in capsys.readouterr().err
    assert main(["classify", "known.csv", "new.csv", "--id", "id", "--new-label", "grade"]) == 1
    assert "--new-label" in capsys.readouterr().err


def test_fit_then_predict(capsys):
    assert main(["fit", "train.csv", "--balanced", "-o", "model.npz"]) == 0
    assert main(["predict", "model.npz", "test.npz", "-o", "labels.csv"]) == 0
    assert "Accuracy: 100.0% of 6 series" in capsys.readouterr().out
    model = gak.load_model("model.npz")
    new = gak.load("test.npz")
    table = pd.read_csv("labels.csv")
    assert model.class_weight == "balanced"
    assert table["runner_up"].tolist() == ["three", "'=1+1"] * 3
    np.testing.assert_allclose(table[["p(=1+1)", "p(three)"]], model.predict_proba(new))
    np.testing.assert_allclose(table["probability"], model.predict_proba(new).max(axis=1))
    np.testing.assert_allclose(table["typicality"], model.typicality(new))


def test_new_series_in_other_units_are_labelled_with_a_warning(capsys):
    Dataset([1000 * x for x in gak.load("bare.npz").series]).save("millimetres.csv")
    assert main(["classify", "train.csv", "millimetres.csv"]) == 0
    printed = capsys.readouterr()
    assert printed.out.count("\n") == 7
    assert printed.err.count("\n") == 1
    assert "Check its units" in printed.err


@pytest.mark.parametrize(
    ("flags", "model"), [("", gak.AutoClassifier()), ("--model sklearn.svm.SVC", SVC())]
)
def test_evaluate(flags, model, capsys):
    assert main(["evaluate", "train.csv", "--folds", "2", "-o", "rows.csv", *flags.split()]) == 0
    assert capsys.readouterr().out == f"{gak.evaluate(model, gak.load('train.csv'), folds=2)}\n"
    assert len(pd.read_csv("rows.csv")) == 12


def test_compare_runs_the_kernels_that_are_named():
    command = ["compare", "train.csv", "--repeats", "1", "-o", "rows.csv"]
    assert main([*command, "--kernels", "GA", "1-NN DTW"]) == 0
    assert pd.read_csv("rows.csv")["kernel"].tolist() == ["GA", "1-NN DTW"] * 3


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
        ("classify train.csv Libras", "channels is 2"),
        ("predict test.npz test.npz", "not a model"),
        ("evaluate train.csv --model Nothing", "--model takes"),
        ("evaluate bare.npz", "no labels"),
        ("compare train.csv --repeats 0", "repeats must be"),
        ("", "required"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(command, cause, capsys, tmp_path):
    kept = tmp_path / "kept.npy"
    kept.write_text("old")
    with pytest.raises(SystemExit) as stop:
        raise SystemExit(main(command.split()))
    message = capsys.readouterr().err
    assert stop.value.code
    assert cause in message
    assert message.count("\n") == 1
    assert kept.read_text() == "old"


def test_info_shows_the_plan_and_the_ranges_and_flags_correct_it(capsys):
    rows = [
        f"{run},{t},{'ab'[run % 2]},{run * t / 2},{7 - t * t},{t * t % 3},{run // 2}"
        for run in range(4)
        for t in range(6)
    ]
    Path("log.csv").write_text("\n".join(["Logger 3", "run,time,kind,x,y,z,who", "junk", *rows]))
    assert main(["info", "log.csv"]) == 1
    assert "plan:" in capsys.readouterr().out

    flags = "--skip [3] --id run --group who --drop y,z --window 3 --step 2"
    assert main(["info", "log.csv", *flags.split()]) == 0
    printed = capsys.readouterr().out
    assert "series: 8" in printed
    assert "groups: 2" in printed
    assert "'x': 0 to 6" in printed
    assert "lines skipped: 1, 3" in printed
    assert "left out columns: 'y', 'z'" in printed


def test_cluster_writes_ids_clusters_and_typicality_and_can_keep_the_model(capsys):
    data = replace(gak.generate("warped", n=18), ids=[f"s{k}" for k in range(18)])
    data.save("set.csv")
    model = gak.AutoClusterer().fit(data)

    assert main(["cluster", "set.csv", "-o", "found.csv", "--save", "model.npz"]) == 0
    found = pd.read_csv("found.csv")
    assert list(found) == ["series", "cluster", "typicality"]
    assert found["series"].tolist() == data.ids.tolist()
    np.testing.assert_allclose(found["cluster"], model.labels_)
    np.testing.assert_allclose(found["typicality"], model.typicality_)
    printed = capsys.readouterr().out
    assert "2 have the best mean silhouette" in printed
    assert "labels: 1.00" in printed

    assert main(["predict", "model.npz", "set.csv", "-o", "again.csv"]) == 0
    assert pd.read_csv("again.csv")["predicted"].equals(found["cluster"])

    assert main(["cluster", "bare.npz", "-k", "3", "-o", "found.csv"]) == 0
    assert set(pd.read_csv("found.csv")["cluster"]) == {0, 1, 2}


def test_a_numeric_target_is_predicted_as_a_number(capsys):
    X = np.random.default_rng(0).normal(size=(24, 10))
    data = Dataset(X, targets=X.mean(axis=1))
    data.save("numbers.csv")
    expected = gak.AutoRegressor().fit(data).predict(data)

    assert main(["fit", "numbers.csv", "-o", "model.npz"]) == 0
    for command in (["classify", "numbers.csv"], ["predict", "model.npz"]):
        assert main([*command, "numbers.csv", "-o", "found.csv"]) == 0
        np.testing.assert_allclose(pd.read_csv("found.csv")["predicted"], expected)

    assert main(["evaluate", "numbers.csv"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("RMSE: ") == 4
    assert "Accuracy" not in printed

    assert main(["fit", "numbers.csv", "--balanced", "-o", "model.npz"]) == 1

    Dataset(X, data.targets).save("mistaken.csv")
    assert main(["classify", "mistaken.csv", "mistaken.csv"]) == 1
    assert "continuous numbers, and not classes" in capsys.readouterr().err


@pytest.fixture
def small():
    data = gak.generate("cbf", n=9, length=8)
    replace(data, labels=["中文", "b", "c"] * 3).save("small.csv")
    return Path("small.csv")


def program(*arguments, **options):
    """Start `gak` as a process of its own."""
    command = [sys.executable, "-m", "gak", *arguments]
    return subprocess.Popen(command, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    "command",
    ["classify small.csv small.csv", "gram ./small.csv", "cluster link.csv", "evaluate ."],
)
def test_an_output_never_takes_the_place_of_the_data(command, small, capsys):
    Path("link.csv").symlink_to(small)
    before = small.read_bytes()
    assert main([*command.split(), "-o", "small.csv"]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert small.read_bytes() == before


def test_overwriting_keeps_a_files_mode(small):
    Path("gram.csv").touch(0o600)
    assert main(["gram", "small.csv", "-o", "gram.csv"]) == 0
    assert Path("gram.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "command",
    [
        "compare --kernels GA --repeats 1 -o out.csv",
        "evaluate -o out.csv",
        "cluster --save out.npz",
    ],
)
@pytest.mark.slow
def test_a_closed_pipe_is_quiet_and_loses_no_file(command, small):
    with program(*command.split(), "small.csv", stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141
    assert Path(command.split()[-1]).exists()


def test_ctrl_c_during_the_imports_is_quiet(tmp_path):
    (tmp_path / "tqdm.py").write_text("raise KeyboardInterrupt")
    with program("info", "Libras", env=os.environ | {"PYTHONPATH": str(tmp_path)}) as process:
        assert not process.stderr.read()
    assert process.returncode == 130


@pytest.mark.parametrize("command", ["info small.csv", "classify small.csv small.csv"])
@pytest.mark.slow
def test_redirected_output_is_utf_8_whatever_the_systems_code_page(command, small):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    with program(*command.split(), stdout=subprocess.PIPE, env=environment) as process:
        printed = process.communicate()[0]
    assert printed.startswith(codecs.BOM_UTF8) and "中文" in printed.decode()
    assert process.returncode == 0


@pytest.mark.parametrize(
    "command", ["info", "evaluate", "cluster", "classify odd.csv", "info --time nowhere"]
)
def test_no_name_reaches_the_terminal_with_its_escape_codes(command, capsys):
    codes = "\x1b[2J\x9b1m\x07"
    rows = [
        (f"{codes}{k}", t * (k % 2) + k / 7, f"{codes}{k % 2}", f"{codes} words")
        for k in range(8)
        for t in range(5)
    ]
    columns = ["id", f"x{codes}", "label", f"remark{codes}"]
    pd.DataFrame(rows, columns=columns).to_csv("odd.csv", index=False)
    main([*command.split(), "odd.csv"])
    printed = "".join(capsys.readouterr())
    assert r"\x1b[2J" in printed
    assert not set(printed) & set("\x1b\x9b\x07")


@pytest.mark.parametrize(
    "command", ["fit -o", "cluster --save", "evaluate -o", "compare -o", "gram -o"]
)
@pytest.mark.parametrize("obstacle", ["folder", "link", "long name"])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(
    command, obstacle, monkeypatch, capsys
):
    suffix = ".npz" if command.startswith(("fit", "cluster")) else ".csv"
    path = Path(("x" * 300 if obstacle == "long name" else "out") + suffix)
    if obstacle == "folder":
        path.mkdir()
    elif obstacle == "link":
        path.symlink_to("gone/out")
    before = sorted(Path().iterdir())
    monkeypatch.setattr("gak.cli.commands.load_data", pytest.fail)
    assert main([*command.split(), str(path), "train.csv"]) == 1
    assert path.name in capsys.readouterr().err
    assert sorted(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("flags", "address", "shown", "hosts"),
    [
        ("", "127.0.0.1", "127.0.0.1", {"127.0.0.1", "localhost"}),
        ("--address 0.0.0.0", "0.0.0.0", "192.0.2.7", {"*"}),
        ("--host lab.test", "127.0.0.1", "127.0.0.1", {"lab.test", "127.0.0.1", "localhost"}),
    ],
)
def test_the_app_listens_on_loopback_unless_told_and_prints_an_address_to_hand_out(
    flags, address, shown, hosts, monkeypatch
):
    monkeypatch.setattr(sys, "argv", ["gak"])
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    monkeypatch.setattr("socket.socket.connect_ex", lambda *_: 0)
    monkeypatch.setattr("socket.socket.getsockname", lambda _: ("192.0.2.7", 50000))
    assert main(["app", *flags.split()]) == 0
    assert {f"--server.address={address}", f"--browser.serverAddress={shown}"} <= set(sys.argv)
    assert {flag.partition("=")[2] for flag in sys.argv if "allowedHosts" in flag} == hosts


def test_new_series_need_not_have_the_label_column_and_their_subject_is_no_label(capsys):
    rows = [
        (f"r{k}", t, t * t * (-1) ** k + k / 9, f"p{k // 4}", "ab"[k % 2])
        for k in range(12)
        for t in range(5)
    ]
    table = pd.DataFrame(rows, columns=["rec", "time", "x", "person", "act"])
    table.to_csv("train.csv", index=False)
    table[:25].drop(columns="act").to_csv("new.csv", index=False)

    assert main(["info", "new.csv"]) == 1
    assert "id to 'rec'" in capsys.readouterr().err

    assert main(["classify", "train.csv", "new.csv", "--id", "rec", "--label", "act"]) == 0
    printed = capsys.readouterr()
    assert answers(printed.out)[1:] == ["r0,a", "r1,b", "r2,a", "r3,b", "r4,a"]
    assert "ccuracy" not in printed.err
