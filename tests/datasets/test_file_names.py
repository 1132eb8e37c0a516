"""The option `names`, which says what the parts of a file's name mean."""

import shutil
from pathlib import PurePath

import numpy as np
import pandas as pd
import pytest

import gak
from gak.datasets import DataError
from gak.datasets.readers.file_names import entries_in


@pytest.mark.parametrize(
    ("path", "pattern", "entries"),
    [
        ("walk_s1_03.csv", "{label}_{group}_*", {"label": "walk", "group": "s1"}),
        ("s01_03_sw.csv", "{group}_*", {"group": "s01"}),
        ("sit_down_12.csv", "{label}_#", {"label": "sit_down"}),
        ("walk12.csv", "{label}#", {"label": "walk"}),
        ("TAKE-2.5.csv", "take-{target}.csv", {"target": "2.5"}),
        ("TAKE-2.5.csv", "take-{target}", {"target": "2.5"}),
        ("all/s1/walk (2).csv", "{group}/{label} (*)", {"group": "s1", "label": "walk"}),
        ("left_3_up.csv", "{label}_*_{label}", {"label": "left_up"}),
        ("walk.csv", "{label}_*", None),
    ],
)
def test_a_pattern_finds_the_parts(path, pattern, entries):
    assert entries_in(PurePath(path), pattern) == entries


@pytest.fixture
def folder(tmp_path):
    rng = np.random.default_rng(0)
    (tmp_path / "all" / "watch").mkdir(parents=True)
    for name in ("walk_s1_1.5", "sit_s1_2", "walk_s2_3", "sit_s2_4"):
        frame = pd.DataFrame({"x": rng.normal(size=20) + 5 * ("walk" in name), "status": "ok"})
        frame.to_csv(tmp_path / "all" / "watch" / f"{name}.csv", index=False)
    return tmp_path / "all"


@pytest.mark.parametrize("zipped", [False, True])
def test_names_give_labels_groups_and_targets(folder, zipped):
    source = shutil.make_archive(folder, "zip", folder) if zipped else folder
    data = gak.load(source, names="{label}_{group}_{target}")
    assert data.labels.tolist() == ["sit", "sit", "walk", "walk"]
    assert data.groups.tolist() == ["s1", "s2", "s1", "s2"]
    assert data.targets.tolist() == [2, 4, 1.5, 3]
    windows = gak.load(source, names="{label}_{group}_*", window=10)
    assert windows.groups.tolist() == np.repeat(data.groups, 2).tolist()


def test_a_name_that_does_not_fit_is_named(folder):
    shutil.copy(folder / "watch" / "sit_s1_2.csv", folder / "watch" / "extra.csv")
    with pytest.raises(DataError, match=r"extra\.csv does not fit"):
        gak.load(folder, names="{label}_{group}_*")


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("{subject}_*", "unknown part {subject}"), ("*_*", "names no part"), (3, "is a text")],
)
def test_a_bad_pattern_is_explained(folder, pattern, words):
    with pytest.raises(DataError, match=words):
        gak.load(folder, names=pattern)


def test_names_do_not_apply_where_there_is_no_file():
    with pytest.raises(DataError, match="names does not apply"):
        gak.load("GunPoint", names="{label}")


@pytest.mark.filterwarnings("ignore:.*unlike the training")
@pytest.mark.parametrize("name", ["today.csv", "new_s9_x.csv", "walk_s9_1.csv"])
def test_a_file_to_label_may_be_called_anything(folder, name):
    model = gak.KernelSVC().fit(gak.load(folder, names="{label}_{group}_{target}"))
    new = shutil.copy(folder / "watch" / "walk_s2_3.csv", folder.parent / name)
    assert model.label(new)["predicted"].tolist() == ["walk"]
