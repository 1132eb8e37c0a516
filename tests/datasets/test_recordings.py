"""Files as instruments and offices write them: plans, doubts, folders and windows."""

import dataclasses
import io
import tarfile
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import (
    DataError,
    Dataset,
    Plan,
    Upload,
    limits,
    load,
    read_uploads,
    to_bytes,
)
from gak.learn.assessment.evaluation import folds_of
from tests.datasets.samples import (
    assert_same,
    labels_of,
    npy_bytes,
    random_set,
    text,
    values_of,
    xlsx_bytes,
    zip_bytes,
)

VALUES = np.random.default_rng(0).random((8, 10)).round(3)
STEPS = [f"t{step}" for step in range(10)]
LONG = [[f"s{i}", t, VALUES[i, t], VALUES[i + 4, t]] for i in range(4) for t in range(10)]


def read(content, name="file.csv", **options):
    """Read bytes, a text or a list of rows. The result has the set, its plan and its doubts."""
    if isinstance(content, list):
        content = text(content)
    if isinstance(content, str):
        content = content.encode()
    return read_uploads([Upload(name, content)], **options)


def wide(*columns):
    """A table of VALUES after columns of (name, cells)."""
    header = [name for name, _ in columns] + STEPS
    rows = [[cells[at] for _, cells in columns] + row for at, row in enumerate(VALUES.tolist())]
    return [header, *rows]


def long(**more):
    """The LONG table with more columns, each a function of the row's position."""
    rows = [row + [cell_at(at) for cell_at in more.values()] for at, row in enumerate(LONG)]
    return [["id", "time", "x", "y", *more], *rows]


def holds_the_values(data):
    if data.series[0].shape[1] == 1:
        return np.array_equal(data.series, VALUES[:, :, None])
    return np.array_equal(data.series, np.stack([VALUES[:4], VALUES[4:]], axis=2))


NAMES = ("who", list("abcdefgh"))
KINDS = ("label", list("pq" * 4))


TENS = [[*row, 900 + at if at else "t10"] for at, row in enumerate(wide(KINDS))]
TICKERS = [["date", "x", "y", "ticker"], *([*row[1:], row[0]] for row in LONG)]
METERS = [["date", *"abcdefgh"], *([t, *row] for t, row in enumerate(VALUES.T))]
PLACES = wide(KINDS, ("north", np.arange(8) + 40.5), ("east", np.arange(8) / 3))


@pytest.mark.parametrize(
    ("table", "words", "answers"),
    [
        (PLACES, "unlike the time steps", {"drop": ["north", "east"]}),
        (wide(NAMES, ("kind", [1, 2] * 4)), "a class of its own", {"id": "who", "label": "kind"}),
        (long(kind=lambda at: at // 20), "stays the same", {"label": "kind"}),
        (
            long(label=lambda at: "pq"[at // 20], site=lambda at: at // 10),
            "same",
            {"group": "site"},
        ),
        (long(age=lambda at: at // 10 + 0.5), "stays the same", {"target": "age"}),
        (TICKERS, "same times come more than once", {"id": "ticker"}),
        (wide(("label", np.arange(8) / 7)), "8 different numbers", {"target": "label"}),
        (wide(("target", [72, 59, 27, 61, 33, 48, 59, 20])), "7 different", {"target": "target"}),
        ([*wide(KINDS), ["p"]], "no values in line 10", {"skip": [10]}),
        ([*wide(KINDS), ["p", *range(500, 510)]], "values of line 10", {"skip": [10]}),
        ([*wide(KINDS), ["Mean", *VALUES.mean(axis=0)]], "named 'Mean'", {"skip": [10]}),
        ([*wide(KINDS), ["?", *VALUES[0]]], "Is that unknown", {"skip": [10]}),
        (TENS, "another scale", {"drop": ["t10"]}),
    ],
)
def test_the_first_answer_of_each_question_is_the_right_one(table, words, answers):
    options = {}
    for option, answer in answers.items():
        with pytest.raises(DataError, match=None if options else words) as raised:
            read(table, **options)
        assert raised.value.answers[0] == (option, answer)
        assert str(raised.value).startswith(f"{raised.value.cause} Set the option {option} to ")
        assert raised.value.plan.header == tuple(table[0])
        for other in raised.value.answers:
            assert is_settled_by(table, options | dict([other]))
        options[option] = answer
    settled = read(table, **options)
    assert holds_the_values(settled.data)
    assert not settled.doubts


def is_settled_by(table, options, n_questions=3):
    try:
        return bool(read(table, **options))
    except DataError as error:
        following = error.answers if n_questions else []
        return any(
            is_settled_by(table, options | dict([each]), n_questions - 1) for each in following
        )


def test_columns_beside_a_clock_may_be_series():
    with pytest.raises(DataError) as raised:
        read(METERS)
    assert raised.value.choices == ["long", "columns"]
    assert holds_the_values(read(METERS, layout="columns").data)


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (long(unit=lambda at: "g", activity=lambda at: at // 20), "'unit': the same text"),
        (long(sample=lambda at: at), "'sample': a clock or a counter"),
        (long(height=lambda at: "NaN"), "'height': empty"),
        ([["id", "frame", "T", "P"], *LONG], None),
        (wide(("unit", ["mV"] * 8)), "'unit': the same text"),
        ([*wide(KINDS), ["Total", *VALUES.sum(axis=0)]], "line 10: totals"),
        ([*long(), ["TOTAL", "", 1, 2]], "line 42: totals"),
        ([[*row, 9 if at else "Total"] for at, row in enumerate(wide(KINDS))], "'Total': totals"),
    ],
)
def test_what_is_plain_is_read_and_noted(table, note):
    data, _, doubts = read(table)
    assert holds_the_values(data)
    assert not doubts
    assert [note in each for each in data.notes] == ([True] if note else [])
    assert all(each in repr(data) for each in data.notes)


def test_channels_of_unlike_scales_are_named():
    (doubt,) = read(long(z=lambda at: 100 * (at % 7))).doubts
    assert "scales differ: channel 'z'" in str(doubt)


@pytest.mark.parametrize(
    "above",
    [
        '"Gait" study 2024\n',
        "Study,,,\nRate,100,Gain,2\n",
        '"Origin","Survey",\n\n"Revised","2022-03-14",\n\n',
    ],
)
def test_what_stands_above_the_header_is_skipped_and_shown(above):
    content = above + text(long())
    n_lines = above.count("\n")
    data, plan, _ = read(content)
    assert holds_the_values(data)
    assert plan.skipped == tuple(range(1, n_lines + 1))
    assert holds_the_values(read(content, skip=n_lines).data)


def test_the_plan_gives_each_column_its_role():
    table = [
        [at or "rownames", *row]
        for at, row in enumerate(long(age=lambda at: at // 10, site=lambda at: at // 20))
    ]
    data, plan, _ = read(table, target="age", group="site")
    assert plan.roles == ("left out", "id", "time", "channel", "channel", "target", "group")
    assert holds_the_values(data)
    assert data.labels is None
    assert data.targets.tolist() == [0, 1, 2, 3]
    assert data.groups.tolist() == list("0011")
    assert read(table, channels=["y"]).data.channel_names == ("y",)


def test_a_plan_is_a_frozen_value_that_prints_as_code():
    plan = read(long()).plan
    assert plan == Plan("long", ("id", "time", "x", "y"), ("id", "time", "channel", "channel"))
    assert {plan} == {eval(repr(plan)), read(long()[:30]).plan}
    with pytest.raises(dataclasses.FrozenInstanceError):
        plan.layout = "wide"


@pytest.mark.parametrize(
    ("last_row", "options", "roles"),
    [
        (["s3", 10, 1, 2], {"id": "id", "label": "kind"}, ("", "", "", "")),
        (["s3", 10, 1, 2], {"id": "id", "drop": "z"}, ("id", "", "", "")),
        (["s3", 10, "1o", 2], {}, ("id", "time", "channel", "channel")),
        (["s3", 10, "", 2], {}, ("id", "time", "channel", "channel")),
    ],
    ids=["in the first rule", "in a later rule", "in the body", "in the set"],
)
def test_an_error_carries_the_plan_as_far_as_it_was_made(last_row, options, roles):
    table = text([*long(), last_row])
    for name, content in (("a.csv", table), ("a.zip", zip_bytes({"a.csv": table}))):
        with pytest.raises(DataError) as raised:
            read(content, name, **options)
        assert raised.value.plan.roles == roles


def test_new_series_may_have_ids_for_labels_or_only_some_labels():
    assert read(wide(NAMES), classes=("p", "q")).data.ids.tolist() == NAMES[1]
    assert read(wide(("label", "?" * 8))).data.labels is None
    assert read(wide(("label", ["p", ""] * 4)), classes=("p", "q")).data.labels is None
    assert labels_of(read(wide(KINDS), classes=("p", "q")).data) == KINDS[1]


ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {x,y}\n@data % here\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.arff", ARFF + "1\t2\tx\n3 4, 'y'\n"),
        ("a.arff", ARFF + "1,2,x % first\n3,4,y,{5}\n"),
        ("a.txt", ARFF + "1,2,x\n3,4,y\n"),
        ("a.txt", "@problemName p\n@classLabel true x y\n@data\n1,2:x\n3,4:y\n"),
        ("a.data", "label t1 t2\nx 1 2\ny 3 4\n"),
        ("a.DAT", "label,t1,t2\nx,1,2;\ny,3,4;\n"),
    ],
)
def test_other_spellings_of_a_format(name, content):
    assert_same(read(content, name).data, Dataset([[1, 2], [3, 4]], ["x", "y"]))


def test_parquet_and_the_index_names_of_aeon_and_sktime():
    for names in (["instances", "timepoints"], ["case", "timepoint"]):
        frame = pd.DataFrame(LONG, columns=[*names, "x", "y"]).set_index(names)
        assert holds_the_values(load(frame))
        assert holds_the_values(read(frame.to_parquet(), "a.parquet").data)


def test_numeric_targets_are_never_classes():
    for name, content in (
        ("a.ts", "@targetLabel true\n@data\n1,2:0.5\n3,4:2\n"),
        ("a.csv", text(wide(("target", np.arange(0.5, 12, 1.5))))),
    ):
        data = read(content, name).data
        assert data.labels is None
        assert data.targets[:2].tolist() == [0.5, 2]


def test_a_formula_without_a_value_is_refused():
    with pytest.raises(DataError, match="Row 2 has a formula without a value"):
        read(xlsx_bytes([["label", "t1", "t2", "t3"], ["a", 1, 2, "=B2+C2"]]), "a.xlsx")


def test_labels_in_two_normal_forms_are_one():
    labels = ["caf\u00e9", "cafe\u0301"] * 4
    assert set(read(wide(("label", labels))).data.labels) == {"café"}
    assert set(Dataset(VALUES, labels).labels) == {"café"}


def test_auslans_archive():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name in ("tctodd1/hello-1.tsd", "tctodd1/her-2.tsd"):
            member = tarfile.TarInfo(name)
            member.size = 8
            archive.addfile(member, io.BytesIO(b"1\t2\n3\t4\n"))
    data = read(buffer.getvalue(), "tctodd.tar.gz").data
    assert_same(data, Dataset([[[1, 2], [3, 4]]] * 2, ["hello", "his_hers"]))


def recording(i):
    return text([["Time (s)", "x", "y"], *(row[1:] for row in LONG[10 * i : 10 * i + 10])])


def paths_of(data):
    return [f"{label}/{id}" for label, id in zip(data.labels, data.ids, strict=True)]


def test_a_folder_a_zip_and_several_uploads_are_one_set(tmp_path):
    names = ["tap/take2", "tap/take10", "wave/a", "wave/b"]
    files = {f"study/{name}.csv": recording(i) for i, name in enumerate(names)}
    uploads = [
        Upload(name.split("/")[2], content.encode(), name.split("/")[1])
        for name, content in files.items()
    ]
    files |= dict.fromkeys(
        ["__MACOSX/study/tap/._take2.csv", "study/.DS_Store", "study/README.txt"], "\0"
    )
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    for data in (load(tmp_path / "study"), read(zip_bytes(files), "a.zip").data):
        assert holds_the_values(data)
        assert data.channel_names == ("x", "y")
        assert paths_of(data) == names
    assert sorted(paths_of(read_uploads(uploads).data)) == sorted(names)
    assert len(read_uploads([uploads[0]] * 2).data.series) == 2


def test_an_exports_settings_are_passed_over():
    export = zip_bytes({"Readings.csv": recording(0), "meta/device.csv": "a,b\nc,d"})
    data = read(export, "a.zip").data
    assert values_of(data) == [VALUES[0].tolist()]


@pytest.mark.parametrize("seed", range(5))
def test_windows_are_every_piece_within_a_stretch_and_are_tested_together(seed):
    rng = np.random.default_rng(seed)
    length = int(rng.integers(2, 6))
    step = int(rng.integers(1, 7))
    sizes = rng.integers(6, 20, 8)
    stretch = np.repeat(np.arange(8), sizes)
    table = [["time", "x", "label"], *([t, t + 0.5, "pq"[at % 2]] for t, at in enumerate(stretch))]
    data = read(table, window=length, step=step).data
    runs = read(table, window="runs").data
    starts = [t for t, at in enumerate(stretch) if (t - sizes[:at].sum()) % step == 0]
    starts = [t for t in starts if t + length <= sizes[: stretch[t] + 1].sum()]
    assert values_of(data) == [[t + k + 0.5 for k in range(length)] for t in starts]
    assert labels_of(data) == ["pq"[stretch[t] % 2] for t in starts]
    assert list(map(len, runs.series)) == sizes.tolist()
    assert_same(runs.windows(length, step=step), data)
    for train, test in folds_of(data):
        assert set(stretch[starts][train]).isdisjoint(stretch[starts][test])


def test_no_estimate_is_made_from_neighbouring_windows(monkeypatch):
    with pytest.raises(ValueError, match="Record each class at least twice"):
        gak.evaluate(gak.KernelSVC(), Dataset(VALUES[:3], list("abc")).windows(2))
    parts = []
    monkeypatch.setattr(
        "gak.learn.assessment.experiment.tune_and_test",
        lambda _, *pair, **__: parts.append(pair) or {},
    )
    gak.compare(Dataset(VALUES, KINDS[1], groups=["me"] * 8).windows(2), kernels=["GA"], repeats=1)
    recordings = [[{id.split()[0] for id in part.ids} for part in pair] for pair in parts]
    assert len(parts) == 3
    assert all(train.isdisjoint(test) for train, test in recordings)


def test_series_shorter_than_a_window_are_reported():
    with pytest.warns(UserWarning, match="1 of the 2"):
        data = Dataset([[1, 2], [1, 2, 3, 4]], targets=[5, 6]).windows(3, step=1)
    assert values_of(data) == [[1, 2, 3], [2, 3, 4]]
    assert data.targets.tolist() == [6, 6]


def test_blank_lines_part_recordings():
    content = "x\n1\n5\n2\n\n4\n3\n9\n"
    with pytest.raises(DataError, match="Blank lines") as raised:
        read(content, layout="long")
    assert raised.value.answers == [("window", "runs"), ("id", False)]
    assert values_of(read(content, layout="long", window="runs").data) == [[1, 5, 2], [4, 3, 9]]
    assert values_of(read(content, layout="long", id=False).data) == [[1, 5, 2, 4, 3, 9]]


def test_an_array_over_the_limit_is_never_allocated():
    content = npy_bytes(np.zeros((limits.MAX_SERIES + 1, 10), np.int8))
    tracemalloc.start()
    with pytest.raises(DataError, match="200,000 series"):
        read(content, "a.npy")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(content)


def test_a_table_over_a_limit_is_not_read_to_its_end():
    done = []
    with pytest.raises(DataError, match="label of line 2 is over 200"):
        read(f"id,time,x,label\n0,0,1,{'a' * 201}\n" + "0,1,1,a\n" * 10**6, progress=done.append)
    assert max(done) < 0.2


def test_the_limits_hold_for_windows_and_for_files(monkeypatch):
    with pytest.raises(DataError, match="200,000 series"):
        Dataset([np.zeros(300_000)]).windows(2, step=1)
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    with pytest.raises(DataError, match="limit of 2 files"):
        read(zip_bytes({f"{i}.csv": recording(i) for i in range(3)}), "a.zip")


@pytest.mark.parametrize(
    "label", ["1 2 3 4 5 6 7 8", "1;2;3;4;5;6", "1\t2\t3\t4\t5", "?", "a\nb", '"', "@data", "1;"]
)
def test_a_saved_csv_opens_again(label):
    data = Dataset(random_set(0).series, [label, "b"] * 6, ids=[label] * 12, channel_names=[label])
    assert_same(read(to_bytes(data, ".csv")).data, data)
