"""Random sets, and writers that share no code with the readers."""

import io
import zipfile

import numpy as np
import openpyxl

from gak.datasets import Dataset

LABELS = ["NA", "01", "Größe", "left arm", "None", "1"]


def random_set(seed, channels=1, ragged=True, labels=LABELS):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(8, 14, 12) if ragged else [9] * 12
    series = [
        rng.normal(size=(length, channels)) * 10.0 ** rng.integers(-3, 5) for length in lengths
    ]
    return Dataset(series, labels and [labels[i % len(labels)] for i in range(12)])


def assert_same(found, expected):
    assert [x.tolist() for x in found.series] == [x.tolist() for x in expected.series]
    assert labels_of(found) == labels_of(expected)


def labels_of(data):
    return None if data.labels is None else data.labels.tolist()


def values_of(data):
    """The first channel of each series, as lists."""
    return [x[:, 0].tolist() for x in data.series]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def pairs(data):
    return zip(data.series, data.labels.tolist(), strict=True)


def wide_rows(data):
    header = ["label", *(f"t{t}" for t in range(max(map(len, data.series))))]
    return [header, *([label, *x[:, 0].tolist()] for x, label in pairs(data))]


def long_rows(data, stamp=lambda t: t):
    header = ["id", "time", *"xyz"[: data.series[0].shape[1]], "label"]
    rows = [
        [f"s{i}", stamp(t), *point, label]
        for i, (x, label) in enumerate(pairs(data))
        for t, point in enumerate(x.tolist())
    ]
    return [header, *rows]


def ts_text(data):
    lines = [[*text(x.T.tolist()).split(), label] for x, label in pairs(data)]
    return "# made up\n@problemName Sample\n@classLabel true\n@data\n" + text(lines, ":")


def arff_text(data):
    length, channels = data.series[0].shape
    steps = "".join(f"@attribute t{t} numeric\n" for t in range(length))
    cells = ["\\n".join(text(x.T.tolist()).split()) for x in data.series]
    if channels > 1:
        steps = f"@attribute series relational\n{steps}@end series\n"
        cells = [f"'{cell}'" for cell in cells]
    rows = [[cell, f"'{label}'"] for cell, label in zip(cells, data.labels, strict=True)]
    return f"% made up\n@relation sample\n{steps}@attribute kind string\n@data\n{text(rows)}"


def xlsx_bytes(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def zip_bytes(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def npy_bytes(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def npz_bytes(**arrays):
    return zip_bytes({f"{name}.npy": npy_bytes(array) for name, array in arrays.items()})
