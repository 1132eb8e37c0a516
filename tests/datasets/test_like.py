"""A file to be labelled is read as the training file was."""

import dataclasses
import json

import numpy as np
import pandas as pd
import pytest

from gak.datasets import DataError, Upload, load, read, read_bytes, read_uploads
from tests.datasets.samples import (
    labels_of,
    npy_bytes,
    npz_bytes,
    text,
    values_of,
    xlsx_bytes,
    zip_bytes,
)

FRACTIONS = np.random.default_rng(0).random((8, 10)).round(3).tolist()
COUNTS = np.random.default_rng(0).integers(1, 3, (8, 10)).tolist()
STEPS = [f"t{step}" for step in range(10)]
GRADES = [1, 2] * 4


def read_rows(rows, kind="csv", **options):
    """Read rows as a file of some kind, and fail on any doubt about a file to be labelled."""
    if kind == "frame":
        loaded = read(pd.DataFrame(rows[1:], columns=rows[0]), **options)
    else:
        content = xlsx_bytes(rows) if kind == "xlsx" else text(rows).encode()
        loaded = read_uploads([Upload(f"new.{kind}", content)], **options)
    assert "like" not in options or not loaded.doubts
    return loaded.data


def like(training):
    """The options with which a model of this set reads a new file."""
    return {"like": training.reading, "classes": sorted(set(labels_of(training) or ()))}


def without(rows, *names):
    kept = [column for column, name in enumerate(rows[0]) if name not in names]
    return [[row[column] for column in kept] for row in rows]


def wide(values=FRACTIONS):
    rows = [[100 + 7 * at, GRADES[at], at * at, *row] for at, row in enumerate(values)]
    return [["patient", "grade", "age", *STEPS], *rows]


def long(values=FRACTIONS):
    rows = [
        [100 + 7 * at, second, GRADES[at], at * at, value]
        for at, row in enumerate(values)
        for second, value in enumerate(row)
    ]
    return [["patient", "second", "grade", "age", "x"], *rows]


NAMED = {"id": "patient", "label": "grade", "drop": ["age"]}
TABLES = {"wide": (wide, NAMED), "long": (long, NAMED | {"time": "second"})}


@pytest.mark.parametrize("values", [FRACTIONS, COUNTS])
@pytest.mark.parametrize("absent", [(), ("grade",), ("grade", "age")])
@pytest.mark.parametrize("kind", ["csv", "xlsx", "frame"])
@pytest.mark.parametrize("layout", TABLES)
def test_roles_are_found_by_name(layout, kind, absent, values):
    table, options = TABLES[layout]
    training = read_rows(table(values), **options)
    new = read_rows(without(table(values), *absent), kind, **like(training))
    assert values_of(new) == values
    assert new.ids.tolist() == training.ids.tolist()
    assert labels_of(new) == (None if absent else labels_of(training))


@pytest.mark.parametrize("values", [FRACTIONS, COUNTS])
@pytest.mark.parametrize("absent", [(), ("grade",)])
@pytest.mark.parametrize("trained_with_header", [True, False])
@pytest.mark.parametrize("layout", TABLES)
def test_roles_are_found_by_position(layout, trained_with_header, absent, values):
    table, options = TABLES[layout]
    rows = table(values)
    if trained_with_header:
        training = read_rows(rows, **options)
    else:
        roles = {role: rows[0].index(name) for role, name in options.items() if role != "drop"}
        training = read_rows(rows[1:], layout=layout, drop=[rows[0].index("age")], **roles)
    new = read_rows(without(rows, *absent)[1:], **like(training))
    assert values_of(new) == values
    assert labels_of(new) == (None if absent else labels_of(training))


@pytest.mark.parametrize("label", [0, -1])
@pytest.mark.parametrize("entries", [GRADES, ["?"] * 8, None])
def test_rows_of_unequal_length(label, entries):
    def with_labels(values, labels):
        pairs = zip(values, labels, strict=True)
        return [[*row, entry] if label else [entry, *row] for row, entry in pairs]

    ragged = [row[: 5 + at % 4] for at, row in enumerate(FRACTIONS)]
    training = read_rows(with_labels(ragged, GRADES), label=label)
    for values in (ragged, FRACTIONS):
        new = read_rows(with_labels(values, entries) if entries else values, **like(training))
        assert values_of(new) == values
        assert labels_of(new) == (labels_of(training) if entries == GRADES else None)


def test_padding_with_zeros_is_not_taken_for_the_class_0():
    padded = [[*row, 0.0] for row in FRACTIONS]
    training = read_rows([[*row, at % 2] for at, row in enumerate(padded)], label=-1)
    new = read_rows(padded, **like(training))
    assert values_of(new) == padded
    assert new.labels is None


def test_where_the_cells_and_the_width_disagree_it_asks():
    rows = [[*row, grade] for row, grade in zip(FRACTIONS, GRADES, strict=True)]
    training = read_rows(rows, label=-1)
    with pytest.raises(DataError, match="column 10 holds the labels, or values"):
        read_rows([row[1:] for row in rows], **like(training))
    much_shorter = read_rows([row[3:] for row in rows], **like(training))
    assert labels_of(much_shorter) == labels_of(training)


def test_a_target_is_known_by_the_number_of_columns_or_asked_for():
    training = read_rows([[at + 0.5, *row] for at, row in enumerate(FRACTIONS)], target=0)
    for rows in (FRACTIONS, [["?", *row] for row in FRACTIONS], [[2.5, *row] for row in FRACTIONS]):
        assert values_of(read_rows(rows, **like(training))) == FRACTIONS
    shorter = [row[:7] for row in FRACTIONS]
    with pytest.raises(DataError, match="column 1 holds the targets, or values"):
        read_rows(shorter, **like(training))
    assert values_of(read_rows(shorter, **like(training), target=False)) == shorter


def test_a_frames_numbered_columns_are_positions():
    labelled = pd.DataFrame(np.column_stack([GRADES, FRACTIONS]))
    training = load(labelled, label=0)
    for frame in (labelled, labelled.drop(columns=0), pd.DataFrame(FRACTIONS)):
        assert values_of(read(frame, **like(training)).data) == FRACTIONS


@pytest.mark.parametrize("first", TABLES)
@pytest.mark.parametrize("second", TABLES)
def test_the_new_file_may_have_another_layout_or_format(first, second):
    training = read_rows(TABLES[first][0](), **TABLES[first][1])
    rows = TABLES[second][0]()
    rows[0] = [{"second": "time"}.get(name, name) for name in rows[0]]
    assert values_of(read_rows(rows, **like(training))) == FRACTIONS
    assert values_of(read_bytes("a.npy", npy_bytes(FRACTIONS), **like(training))) == FRACTIONS


def test_a_series_to_a_column():
    def table(*names):
        return [["day", *names], *([day, *row[: len(names)]] for day, row in enumerate(FRACTIONS))]

    training = read_rows(table("a", "b"), layout="columns", time="day")
    new = read_rows(table("c", "d", "e"), **like(training))
    assert values_of(new) == np.transpose(FRACTIONS)[:3].tolist()


def test_given_options_win_and_are_strict():
    training = read_rows(wide(), **NAMED)
    new = read_rows(wide(), **like(training), label="age")
    assert values_of(new) == FRACTIONS
    assert labels_of(new) == [str(at * at) for at in range(8)]
    with pytest.raises(DataError, match="does not pick out one column"):
        read_rows(wide(), **like(training), label="mark")


def test_remembered_channels_leave_out_the_rest():
    training = read_rows(long(), id="patient", time="second", channels=[4], label=False)
    rows = [[*row[::-1], "noise" if at == 0 else at % 5] for at, row in enumerate(long())]
    new = read_rows(rows, **like(training))
    assert values_of(new) == FRACTIONS


def test_there_is_no_id_only_where_the_file_has_none():
    training = read_rows([["x"], [1.5], [2.5]], layout="long", id=False, time=False)
    lone = read_rows([["x"], [3.5], [1.5]], **like(training))
    assert values_of(lone) == [[3.5, 1.5]]
    assert lone.ids.tolist() == ["new"]
    several = read_rows([["id", "x"], ["b", 3.5], ["a", 1.5]], **like(training))
    assert values_of(several) == [[3.5], [1.5]]
    assert several.ids.tolist() == ["b", "a"]


TITLES = [["Study", "Gait"], [100, 2]]
OTHER_TITLES = [["Study", "Posture"], [50, 4]]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("titles", [TITLES, OTHER_TITLES, TITLES[:1], []])
@pytest.mark.parametrize("start", [0, 1], ids=["header", "no header"])
def test_titles_are_skipped_where_there_are_any(start, titles, kind):
    rows = wide()[start:]
    training = read_rows(TITLES + rows, skip=2, id=0, label=1, drop=[2])
    assert values_of(read_rows(titles + rows, kind, **like(training))) == FRACTIONS


@pytest.mark.parametrize("kind", ["csv", "frame"])
@pytest.mark.parametrize("units", [[["", "", "y", *["mV"] * 10]], [["", "", "", *["V"] * 10]], []])
def test_a_row_of_units_is_skipped_where_there_is_one(units, kind):
    header, *rows = wide()
    training = read_rows([header, ["", "", "y", *["mV"] * 10], *rows], skip=[2], **NAMED)
    assert values_of(read_rows([header, *units, *rows], kind, **like(training))) == FRACTIONS


def test_a_bad_line_is_skipped_only_where_it_is_the_same():
    spoilt = long()
    spoilt.insert(56, [135, 4.5, 2, 25, 999])
    training = read_rows(spoilt, skip=[57], **TABLES["long"][1])
    for rows in (spoilt, long()):
        assert values_of(read_rows(rows, **like(training))) == FRACTIONS


def test_recordings_come_in_stretches_and_none_is_lost():
    def recording(labels):
        return [["x", "activity"], *([at % 7 + 0.5, labels[at // 6]] for at in range(18))]

    training = read_rows(recording(["sit", "run", "sit"]), window=3, step=2)
    assert training.reading.options == ()
    whole = read_rows(without(recording("abc"), "activity"), **like(training))
    assert [len(x) for x in whole.series] == [18]
    assert whole.ids.tolist() == ["new"]
    labelled = read_rows(recording(["run", "sit", "run"]), **like(training), window="runs")
    assert labels_of(labelled) == ["run", "sit", "run"]
    partly = text(recording(["run", "", "run"])).encode()
    for options, lengths in (({}, [18]), ({"window": "runs"}, [6, 6, 6])):
        found = read_bytes("a.csv", partly, **like(training), **options)
        assert [len(x) for x in found.series] == lengths
    assert len(read_rows(recording(["run"] * 3), **like(training), window=3).series) == 6


def test_a_model_of_a_folder_reads_a_folder_or_one_file():
    takes = [[["sec", "x", "battery"], *([t, x, 9] for t, x in enumerate(row))] for row in COUNTS]
    files = {f"{'ab'[at // 4]}/take{at}.csv": text(take) for at, take in enumerate(takes)}
    training = read_bytes("a.zip", zip_bytes(files), time="sec", drop="battery")
    assert values_of(read_bytes("b.zip", zip_bytes(files), **like(training))) == COUNTS
    assert values_of(read_rows(takes[3], **like(training))) == [COUNTS[3]]


def test_channels_first_and_interpolate_are_remembered():
    block = np.arange(24.0).reshape(2, 2, 6)
    content = npz_bytes(X=block, y=["a", "b"])
    training = read_bytes("a.npz", content, channels_first=True, interpolate=True)
    block[0, 0, 2] = np.nan
    new = read_bytes("a.npy", npy_bytes(block), **like(training))
    assert np.array_equal(new.series, training.series)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encoding_is_remembered_but_utf8_is_recognised(encoding):
    labels = ["Größe", "Maß"] * 4
    content = text([[label, *row] for label, row in zip(labels, FRACTIONS, strict=True)])
    training = read_bytes("a.csv", content.encode(encoding), encoding=encoding)
    for new in (content.encode(encoding), content.encode()):
        assert labels_of(read_bytes("b.csv", new, **like(training))) == labels


def test_an_arff_file_with_or_without_its_target():
    def arff(*names):
        attributes = "".join(f"@attribute {name} numeric\n" for name in names)
        return f"{attributes}@data\n{text([range(len(names))])}".encode()

    training = read_bytes("a.arff", arff("a", "b", "fat"), target="fat")
    for content in (arff("a", "b", "fat"), arff("a", "b")):
        assert values_of(read_bytes("b.arff", content, **like(training))) == [[0, 1]]


def test_a_reading_is_small_and_plain():
    rows = [["grade", *(f"t{t}" for t in range(3000))], *([g, *[0.5] * 3000] for g in GRADES)]
    reading = read_rows(rows, label=np.int64(0), drop=["t7"], window="runs").reading
    assert reading.options == (("label", 0), ("drop", ("t7",)), ("window", "runs"))
    assert hash(reading) == hash(dataclasses.replace(reading))
    assert len(json.dumps(dataclasses.asdict(reading))) < 1000
    assert load("GunPoint").reading is None
    assert load("GunPoint", interpolate=True).reading.options == (("interpolate", True),)
