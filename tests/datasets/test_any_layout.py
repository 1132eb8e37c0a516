"""A known set, written in random ways, comes back equal. Or reading asks, and offers that way."""

import csv
import datetime
import gzip
import io
import random
from dataclasses import dataclass

import numpy as np
import pytest

from gak.datasets import DataError, Upload, read_uploads
from tests.datasets.samples import xlsx_bytes, zip_bytes

START = datetime.datetime(2031, 5, 14, 9, 30)
# Each takes a series' position and a point's.
CLOCKS = {
    "count": lambda i, t: t,
    "count from 1": lambda i, t: t + 1,
    "seconds": lambda i, t: round(t * 0.02, 2),
    "milliseconds since the start": lambda i, t: 5000 * i + 20 * t,
    "Unix seconds": lambda i, t: 1_900_000_000 + 900 * i + t,
    "Unix nanoseconds": lambda i, t: (1_900_000_000_000 + 60_000 * i + 20 * t) * 10**6,
    "ISO": lambda i, t: (START + datetime.timedelta(days=i, minutes=t)).isoformat(),
    "German": lambda i, t: f"{START + datetime.timedelta(days=i, minutes=t):%d.%m.%Y %H:%M}",
    "in words": lambda i, t: f"{START + datetime.timedelta(hours=i, seconds=t):%b %d %Y %H:%M:%S}",
    "time of day": lambda i, t: f"{START + datetime.timedelta(seconds=t):%H:%M:%S}",
}
NAMES = {
    "time": ["time", "Timestamp", "t", "Zeit", "Read_at", "when", "pos"],
    "id": ["id", "Series ID", "trial", "recording", "file", "Nr"],
    "label": ["label", "Class", "activity", "movement", "what"],
    "group": ["subject", "Participant", "patient_id", "USER"],
    "sensor": ["channel", "kind", "Variable", "source"],
}
EXTRAS = {
    "unit": lambda i, t: "m/s2",
    "Device": lambda i, t: "Phone 12",
    "Height (m)": lambda i, t: "NaN",
    "spare": lambda i, t: "",
    "packet": lambda i, t: 1000 + t,
    "uptime_ms": lambda i, t: 77_000 * i + 20 * t,
    "Notes": lambda i, t: "strap slipped" if (i, t) == (2, 5) else "",
}


@dataclass
class Known:
    series: list
    labels: list
    groups: list | None


def known_set(rng, channels, has_groups):
    numbers = np.random.default_rng(rng.randrange(10**6))
    length = rng.randint(12, 20)
    series = [numbers.normal(size=(length + at % 3, channels)).round(3) for at in range(12)]
    if channels > 1 and rng.random() < 0.3:  # a measurement that only rises
        for x in series:
            x[:, -1] = numbers.exponential(size=len(x)).cumsum().round(3)
    classes = rng.choice([["stir", "shake"], ["sit down", "walk", "run"]])
    subjects = rng.choice([["anna", "bo", "cy"], ["4", "9", "17"]])
    groups = [subjects[at // 4] for at in range(12)] if has_groups else None
    return Known(series, [classes[at % len(classes)] for at in range(12)], groups)


class Writer:
    """One random choice of names, clock, extra columns and spelling."""

    def __init__(self, rng):
        self.rng = rng
        self.names = {role: rng.choice(names) for role, names in NAMES.items()}
        self.clock = CLOCKS[rng.choice(list(CLOCKS))]
        self.extras = rng.sample(list(EXTRAS), rng.choice([0, 1, 2, 3]))
        self.separator = rng.choice(",,;\t|")
        self.has_decimal_commas = self.separator == ";" and rng.random() < 0.5
        self.title = rng.choice([[], [], [["Export of the logger"], []]])
        self.suffix = rng.choice([".csv"] * 5 + [".txt", ".csv.gz", ".xlsx"])
        self.place = {}

    def file(self, records):
        """The bytes of a table, whose columns have one random order in all files."""
        header = sorted(records[0], key=lambda name: self._place(name, records[0]))
        rows = [*self.title, header, *([each.get(name, "") for name in header] for each in records)]
        if self.suffix == ".xlsx":
            return xlsx_bytes([[self._for_sheet(cell) for cell in row] for row in rows])
        text = io.StringIO()
        spelt = [[self._spelt(cell) for cell in row] for row in rows]
        csv.writer(text, delimiter=self.separator).writerows(spelt)
        content = text.getvalue().encode()
        return gzip.compress(content) if self.suffix == ".csv.gz" else content

    def _place(self, name, record):
        is_value = isinstance(record[name], np.floating)
        return 0.5 if is_value else self.place.setdefault(name, self.rng.random())

    def _spelt(self, cell):
        is_fraction = isinstance(cell, float)
        return str(cell).replace(".", ",") if is_fraction and self.has_decimal_commas else cell

    def _for_sheet(self, cell):
        return str(cell) if isinstance(cell, int) and cell > 10**15 else cell

    def point(self, i, t, values, names="xyzw"):
        extras = {name: EXTRAS[name](i, t) for name in self.extras}
        return {
            self.names["time"]: self.clock(i, t),
            **dict(zip(names, values, strict=False)),
            **extras,
        }

    def entries(self, known, i):
        # With subjects, each may count their takes from 1.
        id = i % 4 + 1 if known.groups and self.names["id"] == "trial" else f"r{i}"
        entries = {self.names["id"]: id, self.names["label"]: known.labels[i]}
        return entries | ({self.names["group"]: known.groups[i]} if known.groups else {})


def points_of(known):
    return [(i, t, x[t]) for i, x in enumerate(known.series) for t in range(len(x))]


def long_table(writer, known):
    records = [writer.entries(known, i) | writer.point(i, t, x) for i, t, x in points_of(known)]
    if writer.rng.random() < 0.2:
        writer.rng.shuffle(records)
    return "set" + writer.suffix, writer.file(records)


def row_for_each_channel(writer, known):
    writer.extras = [name for name in writer.extras if name in ("unit", "Device", "spare")]
    records = [
        writer.entries(known, i)
        | writer.point(i, t, [value], ["value"])
        | {writer.names["sensor"]: name}
        for i, t, x in points_of(known)
        for name, value in zip(["force", "angle", "speed"], x, strict=False)
    ]
    if writer.rng.random() < 0.5:
        records.sort(
            key=lambda each: ["force", "angle", "speed"].index(each[writer.names["sensor"]])
        )
    return "set" + writer.suffix, writer.file(records)


def wide_table(writer, known):
    extras = [name for name in writer.extras if name in ("unit", "Device", "spare", "Notes")]
    stem = writer.rng.choice(["t", "step ", "V", "x_"])
    records = [
        writer.entries(known, i)
        | {name: EXTRAS[name](i, 5) for name in extras}
        | {f"{stem}{t}": value for t, value in enumerate(x[:, 0])}
        for i, x in enumerate(known.series)
    ]
    records.sort(key=len, reverse=True)
    return "set" + writer.suffix, writer.file(records)


def folder_of(known, i):
    group = f"subject{i // 4}/" if known.groups else ""
    return f"study/{group}{known.labels[i]}/take{i}"


def file_for_each_take(writer, known):
    stray = writer.rng.choice([{}, {"Signal": "3 / 9"}, {"status": "ok"}])
    files = {
        folder_of(known, i) + writer.suffix: writer.file(
            [
                writer.point(i, t, x[t]) | {k: v * (1 + i % 5) for k, v in stray.items()}
                for t in range(len(x))
            ]
        )
        for i, x in enumerate(known.series)
    }
    return "set.zip", zip_bytes(files)


def file_for_each_sensor(writer, known):
    mark, *sensors = writer.rng.choice(
        [("/", "Accelerometer", "Gyroscope"), ("_", "acc", "gyro"), ("/", "left", "right")]
    )
    files = {
        folder_of(known, i) + mark + sensor + writer.suffix: writer.file(
            [writer.point(i, t, x[t, 2 * at : 2 * at + 2]) for t in range(len(x))]
        )
        for i, x in enumerate(known.series)
        for at, sensor in enumerate(sensors)
    }
    return "set.zip", zip_bytes(files)


LAYOUTS = {
    long_table: [1, 2, 3],
    row_for_each_channel: [2, 3],
    wide_table: [1],
    file_for_each_take: [1, 3],
    file_for_each_sensor: [4],
}


def is_known(data, known):
    """Whether it has the same series, with the same labels, in the same groups."""
    if data.labels is None or (data.groups is None) != (known.groups is None):
        return False
    first_of = {}
    found = {}
    for at, x in enumerate(data.series):
        channels = frozenset(map(tuple, x.T.round(6).tolist()))
        found[channels] = at
    for at, x in enumerate(known.series):
        position = found.get(frozenset(map(tuple, x.T.tolist())))
        if position is None or data.labels[position] != known.labels[at]:
            return False
        if known.groups:
            first_of.setdefault(known.groups[at], set()).add(data.groups[position])
    has_groups = not known.groups or sorted(map(len, first_of.values())) == [1] * len(
        set(data.groups)
    )
    return len(data.series) == len(known.series) and has_groups


def answers_that_lead_to(known, upload, options):
    """The shortest run of offered answers that gives the known set, or None."""
    waiting = [options]
    for given in waiting:
        try:
            if is_known(read_uploads([upload], **given).data, known):
                return given
            assert given, "It was read as something else."
        except DataError as error:
            assert error.answers, f"With {given}, it is refused: {error}"
            if len(given) < 4:
                waiting += [
                    given | dict([each])
                    for each in error.answers
                    if given | dict([each]) not in waiting
                ]
    return None


def written(layout, seed):
    rng = random.Random(f"{layout.__name__} {seed}")
    known = known_set(rng, rng.choice(LAYOUTS[layout]), has_groups=rng.random() < 0.5)
    return known, Upload(*layout(Writer(rng), known))


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 25))]
)
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_it_comes_back_equal_or_the_right_answer_is_offered(layout, seed):
    known, upload = written(layout, seed)
    assert answers_that_lead_to(known, upload, {}) is not None
