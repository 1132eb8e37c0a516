"""Tables in text, workbooks and DataFrames: spellings, questions, errors and times."""

import datetime
import io
import random

import numpy as np
import pandas as pd
import pytest

from gak.datasets import EXAMPLES, DataError, Dataset, load, read_bytes
from tests.datasets.samples import (
    assert_same,
    labels_of,
    long_rows,
    random_set,
    text,
    values_of,
    wide_rows,
    xlsx_bytes,
)


def read(content, name="file.csv", **options):
    return read_bytes(name, content.encode(), **options)


def wide_frame(data):
    return pd.DataFrame([pd.Series(values) for values in values_of(data)])


SPELLINGS = {
    "plain": text,
    "tabs": lambda rows: text(rows, "\t"),
    "pipes": lambda rows: text(rows, "|"),
    "spaces after commas": lambda rows: text(rows, ", "),
    "semicolons": lambda rows: text(rows, ";"),
    "decimal commas": lambda rows: text(rows, ";").replace(".", ","),
    "decimal commas and tabs": lambda rows: text(rows, "\t").replace(".", ","),
    "quotes": lambda rows: text([f'"{cell}"' for cell in row] for row in rows),
    "upper case": lambda rows: text([[name.upper() for name in rows[0]], *rows[1:]]),
    "windows": lambda rows: "\ufeff" + text(rows).replace("\n", "\r\n"),
    "old mac": lambda rows: text(rows).replace("\n", "\r"),
    "blank rows": lambda rows: "\n" + text(rows).replace("\n", "\n\n,,\n"),
    "trailing commas": lambda rows: text([*row, "", ""] for row in rows),
    "titles": lambda rows: "Trial 3,,\nRate,100\n\n" + text(rows),
    "row numbers": lambda rows: text([i - 1 if i else "", *row] for i, row in enumerate(rows)),
    "remarks": lambda rows: text(["fine" if i else "Remarks", *row] for i, row in enumerate(rows)),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("seed", range(3))
def test_every_spelling_gives_the_same_set(spelling, seed):
    for data, rows in [(random_set(seed), wide_rows), (random_set(seed, 3), long_rows)]:
        assert_same(read(SPELLINGS[spelling](rows(data))), data)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_without_a_header_the_label_is_first_or_last(separator):
    data = random_set(1)
    rows = wide_rows(data)[1:]
    assert_same(read(text(rows, separator)), data)
    assert_same(read(text([["Gestures", "March"], *rows], separator)), data)
    assert_same(read(text(([*row[1:], row[0]] for row in rows), separator)), data)
    assert_same(read(text((row[1:] for row in rows), separator)), Dataset(data.series))


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y %H:%M",
        "%b %d %Y",
        "%Y-%m-%dT%H:%M+01:00",
        "%Y%m%d",
    ],
)
def test_shuffled_rows_are_ordered_by_their_dates(spelling):
    data = random_set(2, 2)
    start = datetime.datetime(2023, 12, 3)
    header, *rows = long_rows(
        data, lambda t: (start + datetime.timedelta(days=9 * t)).strftime(spelling)
    )
    random.Random(0).shuffle(rows)
    assert_same(read(text([header, *rows])), data)


@pytest.mark.parametrize(
    "times",
    [
        ("9:59", "10:00"),
        ("9,5", "10"),
        ("1700000000000000001", "1700000000000000002"),
        ("11:00 AM", "1:00 PM"),
    ],
)
def test_times_are_not_ordered_as_text(times):
    assert values_of(read(f"id;time;x\na;{times[0]};1\na;{times[1]};2\n")) == [[1, 2]]


def test_a_table_longer_than_one_block():
    rng = np.random.default_rng(0)
    data = Dataset(list(rng.normal(size=(300, 400))), ["a", "b"] * 150)
    assert_same(read(text(wide_rows(data))), data)
    data = Dataset(list(rng.normal(size=(30, 800, 3))), ["a", "b"] * 15)
    assert_same(read(text(long_rows(data))), data)


def test_workbooks():
    data = Dataset([x.round(6) for x in random_set(3).series], random_set(3).labels)
    dated = long_rows(data, lambda t: datetime.datetime(2024, 1, 1 + t))
    for rows in (wide_rows(data), dated):
        assert_same(read_bytes("a.XLSX", xlsx_bytes([["Notes"]], [["A title"], [], *rows])), data)
    with pytest.raises(DataError, match="Several sheets"):
        read_bytes("a.xlsx", xlsx_bytes(dated, dated))


def test_data_frames():
    data = random_set(4)
    header, *rows = long_rows(data, lambda t: pd.Timestamp(2024, 1, 1 + t))
    long = pd.DataFrame(rows, columns=header).sample(frac=1, random_state=0)
    wide = wide_frame(data)
    for frame in (
        long,
        long.convert_dtypes(),
        long.set_index(["id", "time"]),
        wide.assign(Class=data.labels),
    ):
        assert_same(load(frame), data)
    assert_same(load(long.assign(time=long.time - long.time.min())), data)
    assert_same(load(wide), Dataset(data.series))
    wide.insert(0, "kind", [1.0, 2.0] * 6)
    assert labels_of(load(wide, label="kind")) == ["1", "2"] * 6


def test_a_number_picks_a_frames_column_by_name():
    frame = pd.DataFrame(
        [["a", 7, 0.5, 1.5, 0.2], ["b", 8, 0.1, 0.3, 0.4]], columns=["id", 0, 1, 2, 3]
    )
    assert labels_of(load(frame, label=0)) == ["7", "8"]


@pytest.mark.parametrize("index", [True, False])
def test_what_pandas_writes_is_never_taken_for_a_series(index):
    data = Dataset(random_set(5).series)
    buffer = io.StringIO()
    wide_frame(data).to_csv(buffer, index=index)
    if not index:
        with pytest.raises(DataError, match="header or a series"):
            read(buffer.getvalue())
    assert_same(read(buffer.getvalue(), layout=None if index else "wide-header"), data)


@pytest.mark.parametrize("separator", ["\t", ",", "   "])
def test_ucr_files(separator):
    rows = [["  1.0000000e+00", 0.5, 0.1, 0.7], ["-1.0000000e+00", 2.5, 1.5, "NaN"]]
    data = read(text(rows, separator), "Set_TRAIN.txt")
    assert values_of(data) == [[0.5, 0.1, 0.7], [2.5, 1.5]]
    assert labels_of(data) == ["1", "-1"]


def test_fractions_are_not_ucr_labels():
    rows = [[0.5, 0.1, 0.7], [2.5, 1.5, 1.9]]
    assert values_of(read(text(rows, " "), "X_train.txt")) == rows


def test_the_examples_hold_one_set():
    assert_same(*(read_bytes(name, content) for name, content in EXAMPLES.items()))


# In a table below, | ends a line.
@pytest.mark.parametrize(
    ("table", "option", "choice", "values", "labels"),
    [
        ("1,.5,.2,.9|2,.3,.8,.1", "label", 0, [[0.5, 0.2, 0.9], [0.3, 0.8, 0.1]], ["1", "2"]),
        ("1,.5,.9|2,.3,.8", "label", False, [[1, 0.5, 0.9], [2, 0.3, 0.8]], None),
        (".5,.2,.9,1|.3,.8,2", "label", -1, [[0.5, 0.2, 0.9], [0.3, 0.8]], ["1", "2"]),
        ("t1,t2,grade|.5,.2,7", "label", "grade", [[0.5, 0.2]], ["7"]),
        (
            "id,t,x,grade|a,1,.5,7|a,2,.2,7|b,1,.3,8",
            "label",
            "grade",
            [[0.5, 0.2], [0.3]],
            ["7", "8"],
        ),
        ("tag,t1,t2,label|17,.5,.2,a", "id", "tag", [[0.5, 0.2]], ["a"]),
        (
            "1,5,2,7,a|2,4,8,3,b|3,9,1,6,a",
            "id",
            0,
            [[5, 2, 7], [4, 8, 3], [9, 1, 6]],
            ["a", "b", "a"],
        ),
        ("tag,time,x|7,2,.5|7,1,.2|8,1,.3|8,2,.4", "id", "tag", [[0.2, 0.5], [0.3, 0.4]], None),
        ("time,a,b|2,.5,.1|1,.2,.3", "layout", "columns", [[0.2, 0.5], [0.3, 0.1]], None),
        ("kind,0,1,2|a,.5,.2,.9", "layout", "wide-header", [[0.5, 0.2, 0.9]], ["a"]),
        (
            "b,0,1,2|a,.5,.2,.9",
            "layout",
            "wide-no-header",
            [[0, 1, 2], [0.5, 0.2, 0.9]],
            ["b", "a"],
        ),
        ("kind,0,5,60|a,1,2,7", "layout", "wide-header", [[1, 2, 7]], ["a"]),
        ("101,a,5,2,7|205,b,4,8,3", "id", 0, [[5, 2, 7], [4, 8, 3]], ["a", "b"]),
        ("id,time,target|a,1,.5", "label", False, [[0.5]], None),
        ("mon,tue,wed|.5,.2,.9", "layout", "wide", [[0.5, 0.2, 0.9]], None),
        ("x1,y1,x2,y2|.5,.2,.9,.1", "layout", "wide", [[0.5, 0.2, 0.9, 0.1]], None),
        ("t1,t10,t2|.5,.2,.9", "layout", "wide-header", [[0.5, 0.2, 0.9]], None),
        ("t1,t2,t3,t4,t5|,1,NA,3,", "interpolate", True, [[1, 1, 2, 3]], None),
    ],
)
def test_a_doubt_is_a_question_whose_answer_settles_it(table, option, choice, values, labels):
    content = table.replace("|", "\n")
    with pytest.raises(DataError, match=rf"^file\.csv: .*Set the option.* {option} to") as raised:
        read(content)
    assert repr((option, choice)) in [repr(tuple(answer)) for answer in raised.value.answers]
    data = read(content, **{option: choice})
    assert values_of(data) == values
    assert labels_of(data) == labels


def test_a_long_table_with_its_own_names_or_none():
    rows = "p,2,.5,7\np,1,.2,7\n"
    named = read("who,sec,x,grade\n" + rows, id="Who", time="sec", label="grade")
    bare = read(rows, id=0, time="1", label=-1)
    for data in (named, bare):
        assert values_of(data) == [[0.2, 0.5]]
        assert labels_of(data) == ["7"]


def test_a_label_that_is_turned_off_is_not_a_channel():
    data = read("id,time,x,class\na,1,.5,7\n", label=False)
    assert data.series[0].tolist() == [[0.5]]
    assert data.labels is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,time,x|a,1,5|a,1.0,6", "two rows for the time '1' in series 'a'"),
        ("id,time,x,label|a,1,5,p|a,NaN,6,p", "no time in line 3"),
        ("id,time,x|a,1,5|a,inf,6", "A time is infinite"),
        ("id,time,x|a,1,5|,2,6", "no id in line 3"),
        ("id,time,x|a,01/02/2024,5|a,02/01/2024,6", "day or the month first"),
        ("id,time,x|a,13/02/2024,5|a,02/13/2024,6", "No one order of day and month"),
        ("id,time,x|a,soon,5|a,later,6", "'soon' is not a time"),
        ("id,time,x,y,label|a,1,5,$6,p|a,2,6,$7,p", r"'\$6' in line 2 is not a plain number"),
        ("label,t1,t2,t3|a,1,2,3|b,1,2,3,4", "5 cells in line 3"),
        ("a,.5,.1,.3|b,.2,o.4,.7|a,.5,.3,.9", "'o.4' in line 2"),
        ("a,.5,.1,.3|b,.2,1_0,.7|a,.5,.3,.9", "'1_0' in line 2"),
        ("a,.5,.1,.3|,.2,.1,.7", "no label for line 2"),
        ("a,.5,.1,.3|b,.2,inf,.7", "infinite value in line 2"),
        ('a,.5,.1,.3|"b,.2,.1,.7', "line 2 .* quotes"),
        ("a;1,5;1.200;3|b;2;5;1", "has a comma, but '1.200' in line 1 a point"),
        ("a;987;1.200;3|b;2;5;1", "decimal or separate thousands"),
        ("a\t987\t1,200\t3|b\t2\t5\t1", "decimal or separate thousands"),
        ("label,t1,t2,t3|a,.5,x,.1|b,.2,y,.3", "'x' in line 2"),
        ("label,t1,t2", "no rows of numbers"),
    ],
)
def test_errors_name_the_place_and_the_cause(table, message):
    with pytest.raises(DataError, match=rf"^file\.csv: .*{message}"):
        read(table.replace("|", "\n"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_need_the_option(encoding):
    data = random_set(6)
    content = text(wide_rows(data)).encode(encoding)
    with pytest.raises(DataError, match="Save it as UTF-8") as raised:
        read_bytes("file.csv", content)
    assert raised.value.option == "encoding"
    assert encoding in raised.value.choices
    assert_same(read_bytes("file.csv", content, encoding=encoding), data)


def timed_rows(stamps):
    return "id,time,x\n" + "".join(f"a,{stamp},{value}\n" for value, stamp in enumerate(stamps))


@pytest.mark.parametrize(
    "stamps",
    [
        ["23:58", "23:59", "00:00", "00:01"],
        ["00:01", "00:00", "23:59", "23:58"],
        ["11:59 PM", "12:00 AM"],
        ["Dec 30", "Dec 31", "Jan 1", "Jan 2"],
    ],
)
def test_times_that_wrap_around_are_not_reordered(stamps):
    with pytest.raises(DataError, match=r"midnight or New Year|is not a time"):
        read(timed_rows(stamps))
    assert values_of(read(timed_rows(stamps), time=False)) == [list(range(len(stamps)))]


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]])
def test_clock_times_of_one_day_are_sorted(order):
    data = read(timed_rows(f"10:0{minute}" for minute in order))
    assert values_of(data) == [np.argsort(order).tolist()]


@pytest.mark.parametrize("options", [{}, {"time": "Time"}])
@pytest.mark.parametrize(
    "days", [("31.12.2024", "01.01.2025"), ("2024-12-31 00:00:00", "2025-01-01 00:00:00")]
)
def test_a_date_beside_a_clock_time_is_joined_to_it(days, options):
    content = "id,Date,Time,x\na,{1},00:01,3\na,{0},23:59,2\na,{0},00:01,1\n".format(*days)
    assert values_of(read(content, **options)) == [[1, 2, 3]]


def test_no_channel_is_dropped_in_silence():
    data = read("id,time,dx,ds\na,0,1,2\na,1,3,4\n", time="time")
    assert data.series[0].tolist() == [[1, 2], [3, 4]]
    with pytest.raises(DataError, match="'on' holds true and false"):
        read("id,time,x,on,label\na,0,1.5,True,k\na,1,2.5,False,k\n")


def test_a_series_to_a_column():
    content = "Date,M1,M2,M3\n2024-01-02,2,5,\n2024-01-01,1,4,7\n2024-01-03,3,6,\n"
    with pytest.raises(DataError, match="'columns'"):
        read(content)
    data = read(content, layout="columns")
    assert values_of(data) == [[1, 2, 3], [4, 5, 6], [7]]
    assert data.ids.tolist() == ["M1", "M2", "M3"]


def test_ids_follow_their_series(tmp_path):
    data = read("id,label,t1,t2,t3\nzoe,a,1,2,3\n07,a,1,2,3\namy,b,3,2,1\n").deduplicate()
    data.save(tmp_path / "set.npz")
    assert load(tmp_path / "set.npz").ids.tolist() == ["zoe", "amy"]
    assert read("label,t1,t2,t3\na,1,2,3\n").ids is None
