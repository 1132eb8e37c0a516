"""The saved page, the command that it gives, and what `gak info` says of a model."""

import html
import pickle
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gak
from benchmarks.diagnosis import with_wrong_labels, worn_anyhow
from gak.cli import main
from gak.figures.standalone import plotly_script

HEADINGS = ["Advice", "The data", "The recipe", "How it was tested", "Results", "Methods"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def own_part(page):
    """The page without Plotly's own script."""
    assert plotly_script() in page
    return page.replace(plotly_script(), "")


def saved(name="report.html"):
    return own_part(Path(name).read_text("utf-8"))


def code_in(page):
    return html.unescape(re.search(r'<pre id="repeat">(.*?)</pre>', page, re.DOTALL)[1])


def figures_in(page):
    return re.findall(r'<div id="(\w+)" role="img"', page)


def test_a_classifiers_page_has_every_part_and_no_series():
    data = worn_anyhow(4, 9)
    data.series[0][3] = 7.123456
    report = gak.diagnose(data, folds=2)
    report.save("report.html")
    page = saved()
    assert re.findall(r"<h2>(.*?)</h2>", page) == [*HEADINGS, "To repeat it"]
    assert figures_in(page) == [
        "confusion",
        "by_group",
        "channels",
        "channel_sets",
        "learning_curve",
    ]
    assert f"<strong>{report.accuracy:.1%}</strong>" in page
    assert "Fast Global Alignment Kernels" in page
    assert "2-fold cross-validation, with each subject in one fold" in page
    assert not re.search(r"\b(src|href)=|https?:", page)

    assert "7.123" not in page
    assert data.series[0][3].tobytes() not in pickle.dumps(report)
    longer = replace(data, series=[np.tile(x, (5, 1)) for x in data.series])
    assert len(own_part(gak.diagnose(longer, folds=2).html())) < 1.05 * len(page)


@pytest.mark.slow
def test_regressors_and_segmenters_get_the_parts_that_apply():
    waves = replace(gak.generate("cbf", n=20, length=16), labels=None, targets=np.arange(20))
    report = gak.evaluate(gak.AutoRegressor(), waves)
    page = own_part(report.html())
    assert figures_in(page) == ["predictions"]
    assert f"root mean squared error was {report.rmse:.4g}" in page
    assert "accuracy" not in page

    report = gak.evaluate(gak.AutoSegmenter(window=16), gak.generate_workouts(4, seconds=20))
    page = own_part(report.html())
    assert figures_in(page)[0] == "confusion"
    assert f"F1 of {report.f1:.3f}" in page
    assert "true (s)" in page
    assert code_in(page) == "gak report set.npz --segments --window 16 -o report.html"


def test_users_text_stays_text():
    marks = ["</script><script>alert(1)</script>", "<b>{{ 7 * 191 }}</b>", "<!--<img src=x>"]
    data, _ = with_wrong_labels(gak.generate("cbf", n=60, length=32), 3)
    data = gak.Dataset(
        [np.hstack([x, x]) for x in data.series],
        np.array(marks)[np.unique(data.labels, return_inverse=True)[1]],
        marks[0],
        ids=marks * 20,
        groups=np.repeat(marks, 20),
        channel_names=marks[:2],
    )
    page = own_part(gak.diagnose(data.select_channels(marks[:2])).html())
    assert page.count("<script>") == page.count("</script>") == 2
    assert not re.search(r"<b>|<img|<!--|1337", page)
    assert html.escape(marks[1]) in page


def awkward_file():
    data = gak.generate("cbf", n=24, length=12)
    rows = pd.DataFrame(
        {"a b": np.ravel(data.series), "c,d": np.ravel(data.series) ** 2, "-e": 1.0}
    )
    rows = rows.assign(run=np.repeat(range(24), 12), kind=np.repeat(data.labels, 12))
    Path("-it's $HOME.csv").write_text("made today\n" + rows.to_csv(index=False))
    options = {"skip": [1], "id": "run", "label": "kind", "time": False, "rate": 2.5}
    return gak.load("-it's $HOME.csv", channels=["a b", "c,d"], window="4s", step=2, **options)


@pytest.mark.parametrize("kind", ["file", "changed", "name"])
@pytest.mark.slow
def test_the_command_in_the_page_writes_the_same_page(kind, capsys):
    data = gak.load("GunPoint") if kind == "name" else awkward_file()
    if kind == "changed":
        data.labels[0] = data.labels[-1]
        data.save("set.npz")
    folds = None if kind == "name" else 2
    page = own_part(
        gak.diagnose(data, gak.AutoClassifier(class_weight="balanced"), folds=folds).html()
    )
    assert ("set.npz" in page) == (kind == "changed")
    assert ("UCR archive" in page) == (kind == "name")

    assert main(shlex.split(code_in(page))[1:]) == 0
    assert capsys.readouterr().out.startswith("Wrote the report to report.html\nAccuracy:")
    without_prose = re.compile(r"<h2>To repeat it.*?<pre", re.DOTALL)
    assert without_prose.sub("", saved()) == without_prose.sub("", page)


def test_the_page_names_no_folder(tmp_path):
    gak.generate("cbf", n=12).save("mine.npz")
    page = own_part(gak.evaluate(gak.KernelSVC(), gak.load(tmp_path / "mine.npz")).html())
    assert "gak.load('mine.npz')" in code_in(page)
    assert tmp_path.name not in page


@pytest.mark.parametrize(
    "model",
    [
        gak.KernelSVC(gak.Viewed(gak.GA(2.0, T=5), gak.views.Differences()), C=3),
        make_pipeline(StandardScaler(), RidgeClassifier(alpha=5)),
        gak.AutoClassifier(landmarks=10),
    ],
)
def test_any_other_model_is_repeated_in_python(model):
    gak.generate("cbf", n=24, length=16, noise=0.6).save("mine.npz")
    page = own_part(gak.evaluate(model, gak.load("mine.npz"), folds=2, random_state=3).html())
    exec(code_in(page), {})
    assert saved() == page


def test_a_page_that_cannot_be_written_says_why(capsys):
    report = gak.evaluate(RidgeClassifier(), gak.generate("cbf", n=12))
    with pytest.raises(ValueError, match=r"must end in \.html"):
        report.save("report.pdf")
    with pytest.raises(SystemExit):
        main(["report", "GunPoint", "-o", "report.pdf"])
    assert "must end in .html" in capsys.readouterr().err


def test_a_report_from_an_earlier_release_prints_and_has_its_confusion():
    stored = pickle.loads(
        (Path(__file__).parents[1] / "release/e94e77c/objects.pickle").read_bytes()
    )
    report = stored["report of classes"]
    assert report.confusion.to_numpy().tolist() == [[0, 1, 1], [0, 2, 0], [1, 0, 1]]
    assert repr(report).startswith("Accuracy: 50.0%")
    with pytest.raises(ValueError, match=r"Run gak\.evaluate again"):
        report.save("report.html")


def info(path, capsys):
    assert main(["info", str(path)]) == 0
    return dict(line.split(": ", 1) for line in capsys.readouterr().out.splitlines())


def test_info_describes_a_model(capsys):
    data = worn_anyhow(2, 6)
    data = replace(data, times=[np.arange(24) / 50] * 12).select_channels([0, 1]).windows(12)
    gak.AutoClassifier().fit(data).save("model.npz")
    facts = info("model.npz", capsys)
    assert facts.pop("kernel").startswith("GA on the views Values, ")
    assert facts == {
        "model": "AutoClassifier",
        "classes": "3 (a, b, c)",
        "channels": "2 (acc_x, acc_y)",
        "left out": "3 (gyro_x, gyro_y, gyro_z)",
        "rate": "50 points a second",
        "recipe": "data.at_rate(50).select_channels(['acc_x', 'acc_y']).windows(12)",
        "holds": "24 windows of the training series, so share it as you would the data",
    }
    assert main(["info", "model.npz", "--window", "5"]) == 1
    assert "is a model. Leave out --window" in capsys.readouterr().err


@pytest.mark.parametrize(
    "model",
    [
        gak.AutoRegressor(),
        gak.AutoClusterer(2),
        gak.AutoSegmenter(window=4),
        gak.KernelSVC(),
        gak.KernelTransformer(),
    ],
)
def test_info_describes_every_kind_of_model(model, capsys):
    model.fit(replace(gak.generate("cbf", n=9, length=16), targets=np.arange(9))).save("model.npz")
    facts = info("model.npz", capsys)
    assert facts["model"] == type(model).__name__
    assert (facts["channels"], facts["rate"]) == ("1, without names", "not known")
    assert "training series" in facts["holds"]


def test_info_describes_a_model_of_version_1_and_refuses_a_damaged_one(capsys):
    path = Path(__file__).parents[1] / "release/e94e77c/classifier.npz"
    assert info(path, capsys)["classes"] == "3 (=, a, b)"
    content = bytearray(path.read_bytes())
    content[2000:2010] = bytes(10)
    Path("model.npz").write_bytes(content)
    assert main(["info", "model.npz"]) == 1
    assert "Bad CRC" in capsys.readouterr().err
