import csv
import dataclasses
import hashlib
import io
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gak.datasets import (
    BUNDLED,
    Dataset,
    csv_bytes,
    digest,
    duplicate_count,
    generate,
    load,
    read,
    sample_indices,
    write_whole,
)
from gak.views import Centred
from tests.datasets.samples import assert_same, random_set, values_of

# Series, channels, classes, n_train, and the digest of the set in its source's text files.
FACTS = {
    "JapaneseVowels": (640, 12, 9, 270, "b81c7645f67e"),
    "Libras": (360, 2, 15, None, "de20d6912c86"),
    "GunPoint": (200, 1, 2, 50, "090ee25241e2"),
    "ItalyPowerDemand": (1096, 1, 2, 67, "45850b5ad7e1"),
    "ArrowHead": (211, 1, 3, 36, "de30debc3209"),
    "BasicMotions": (80, 6, 4, 40, "b5b64f984c54"),
    "PickupGestureWiimoteZ": (100, 1, 10, 50, "16e5d108b19c"),
}
AWKWARD_LABELS = [
    "=1+1",
    "'=a",
    "-1",
    "@x",
    "a,b",
    "a;b;c",
    'say "hi"',
    "two\nlines",
    "1.0",
    "nan",
    "#",
    "it's",
]


def source_digest(data):
    outline = [x.shape for x in data.series], data.labels.tolist(), data.n_train or 0
    values = b"".join(x.tobytes() for x in data.series)
    return hashlib.sha256(repr(outline).encode() + values).hexdigest()[:12]


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets_are_their_sources(name):
    data = load(name)
    found = (
        len(data.series),
        data.series[0].shape[1],
        len(set(data.labels)),
        data.n_train,
        source_digest(data),
    )
    assert (data.name, found) == (name, FACTS[name])


def test_duplicates_are_counted():
    assert duplicate_count(load("Libras")) == 30
    assert duplicate_count(Dataset([[0.0], [-0.0], [0.0, 0.0]])) == 1


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".CSV"])
@pytest.mark.parametrize("seed", range(24))
def test_saved_sets_open_again(tmp_path, seed, suffix):
    rng = np.random.default_rng(seed)
    n = rng.choice([1, 2, 15])
    channels = rng.choice([1, 2, 12])
    longest = rng.choice([1, 2, 9])
    series = [
        rng.normal(size=(rng.integers(longest) + 1, channels)) * 10.0 ** rng.integers(-300, 300)
        for _ in range(n)
    ]
    labels = rng.choice(rng.choice(AWKWARD_LABELS, 2), n) if seed % 4 else None
    data = Dataset(series, labels)
    data.save(tmp_path / f"set{suffix}")
    assert_same(load(tmp_path / f"set{suffix}"), data)


def known_of(data):
    return {
        field.name: np.asarray(getattr(data, field.name)).tolist()
        for field in dataclasses.fields(data)
        if field.name not in ("series", "name", "reading", "origin")
    }


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
@pytest.mark.parametrize("seed", range(60))
def test_saved_sets_keep_all_that_is_known(tmp_path, seed, suffix):
    rng = np.random.default_rng(seed)
    n = rng.choice([1, 2, 15])
    channels = rng.choice([1, 2, 5])
    own_names = ["time", "t", "id", "label", "series_group", "channel_2", "channel_1:x"]
    texts = [*AWKWARD_LABELS, *own_names, "0", "1 2 3 4 5 6 7", "Größe (m)", "NA", "s10", "s2"]
    # Some channels are constant within a series, which in a user's file would look like a label.
    series = [
        rng.normal(size=(rng.integers(1, 4), channels)) * (rng.random(channels) < seed % 2) + k
        for k in range(n)
    ]
    known = {field: rng.choice(texts, n) for field in ("labels", "groups") if rng.random() < 0.6}
    if rng.random() < 0.6:
        known["targets"] = rng.normal(size=n) * 10.0 ** rng.integers(-20, 20)
    data = Dataset(
        series, ids=rng.choice(texts, n), channel_names=rng.choice(texts, channels), **known
    )
    data.save(tmp_path / f"set{suffix}")
    found = read(tmp_path / f"set{suffix}").data
    assert_same(found, data)
    assert known_of(found) == known_of(data)


def test_a_saved_table_takes_the_options_and_edits_that_any_table_does(tmp_path):
    data = Dataset(
        [[1.5, 2], [3, 4]],
        ["p", "q"],
        ids=["z", "a"],
        targets=[0.5, 2],
        groups=[1, 1],
        channel_names=["x"],
    )
    path = tmp_path / "set.csv"
    data.save(path)
    frame = pd.read_csv(path)
    assert ",".join(frame) == "series_index,id,time,channel_1:x,label,series_target,series_group"
    frame[::-1].to_csv(tmp_path / "edited.csv", sep=";", decimal=",", index=False)
    for found in (
        load(tmp_path / "edited.csv"),
        load(frame),
        load(path, layout="long", id="id", label="label"),
    ):
        assert known_of(found) == known_of(data)
        assert values_of(found) == values_of(data)
    assert load(path, label="series_group").labels.tolist() == ["1", "1"]
    assert known_of(load(path, label=False)) == known_of(data) | {"labels": None}


def test_an_npz_has_the_oldest_version_that_holds_it(tmp_path):
    for known, version in (({}, 1), ({"groups": ["g"]}, 2), ({"preparation": [Centred()]}, 3)):
        Dataset([[1]], ["a"], ids=["b"], **known).save(tmp_path / "set.npz")
        assert np.load(tmp_path / "set.npz")["format_version"] == version


@pytest.mark.parametrize(
    ("method", "kept"),
    [
        (lambda data: data.z_normalise().resample(4), [0, 1, 2, 3]),
        (lambda data: pickle.loads(pickle.dumps(data)), [0, 1, 2, 3]),
        (Dataset.deduplicate, [0, 1, 3]),
        (lambda data: data.sample(2, seed=1), None),
        (lambda data: data.select([3, 0]), [3, 0]),
        (lambda data: data.select(data.groups == "1"), [1]),
    ],
)
def test_every_method_keeps_what_is_known(method, kept):
    every = np.arange(4)
    known = dict.fromkeys(("labels", "ids", "targets", "groups"), every)
    series = [[1, 2], [3], [1, 2], [4]]
    found = method(Dataset(series, name="four", n_train=2, channel_names=["x"], **known))
    kept = kept or found.targets.astype(int).tolist()
    assert found.targets.tolist() == kept
    assert (found.name, found.channel_names) == ("four", ("x",))
    for texts in (found.labels, found.ids, found.groups):
        assert texts.tolist() == list(map(str, kept))


def test_a_selection_keeps_the_split_only_if_it_still_is_one():
    data = Dataset(np.eye(5), n_train=3)
    for kept, n_train in (([2, 0, 4], 2), ([4, 0], None), (slice(3), None), (slice(1, None), 2)):
        assert data.select(kept).n_train == n_train


def test_padding_is_cut_off():
    assert values_of(Dataset(np.array([[1, 2, np.nan], [3, 4, 5]]))) == [[1, 2], [3, 4, 5]]


def test_npz_keeps_the_name_and_split(tmp_path):
    load("GunPoint").save(tmp_path / "other.npz")
    data = load(tmp_path / "other.npz")
    assert (data.name, data.n_train) == ("GunPoint", 50)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "set.csv"
    write_whole(path, b"old")

    def fill_the_disk(partial, content):
        partial.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match=r"No space.*set\.csv"):
        random_set(0).save(path)
    with pytest.raises(ValueError, match=r"\.npz or \.csv"):
        random_set(0).save(tmp_path / "set.mat")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("set.csv", b"old")]


def test_csv_guards_formulas_but_not_numbers():
    frame = pd.DataFrame({"=h": ["=1+1", "-2.5", "-2+3", " @x"], "n": [-1, 2, -3, 4]})
    frame["kind"] = pd.Categorical(["+a", "b", "b", None])
    before = frame.copy()
    lines = csv_bytes(frame).decode("utf-8-sig").splitlines()
    assert lines == ["'=h,n,kind", "'=1+1,-1,'+a", "-2.5,2,b", "'-2+3,-3,b", "' @x,4,"]
    assert frame.equals(before)


RISKY = ["x;=1+1", "x;=1+1;y", 'x;"=1"', "x\t@a", "x\n+1", "x; -1", "x;'=1", ";;=1", "=a;=b"]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whatever_a_spreadsheet_splits_on(separator):
    text = csv_bytes(pd.DataFrame({"n": range(len(RISKY)), "a;=1": RISKY})).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_guarded_texts_come_back_as_they_were(tmp_path):
    series = np.arange(len(RISKY) * 8.0).reshape(-1, 4, 2)
    data = Dataset(series, RISKY, ids=RISKY, groups=RISKY, channel_names=RISKY[:2]).resample(3)
    data.save(tmp_path / "set.csv")
    opened = load(tmp_path / "set.csv")
    assert opened.labels.tolist() == opened.ids.tolist() == opened.groups.tolist() == RISKY
    assert opened.channel_names == tuple(RISKY[:2])


def test_digest_sees_everything():
    x = [[1.0, 2.0], [3.0]]
    others = [
        Dataset(x),
        Dataset([[1.0], [2.0, 3.0]]),
        Dataset([[1.0, 2.0], [4.0]]),
        Dataset(x, n_train=1),
    ]
    others += [Dataset(x, ["ab", "c"]), Dataset(x, ["a", "bc"])]
    others += [Dataset(x, name="other"), Dataset(x, channel_names=["a"])]
    others += [Dataset(x, **{field: [1, 2]}) for field in ("labels", "ids", "groups", "targets")]
    assert len({digest(data) for data in others}) == len(others)
    assert digest(Dataset(x)) == digest(Dataset(x))


def test_z_normalise():
    x = np.array([[0.1, 1e200, 1e9 + 1], [0.1, 2e200, 1e9 + 2], [0.1, 3e200, 1e9 + 3]])
    unit = np.array([-1, 0, 1]) * 1.5**0.5
    np.testing.assert_allclose(
        Dataset([x]).z_normalise().series[0].T, [[0, 0, 0], unit, unit], atol=1e-12
    )


def test_resample():
    resampled = Dataset([[0, 4], [7], [0, 1, 2, 3, 9]]).resample(3)
    assert values_of(resampled) == [[0, 2, 4], [7, 7, 7], [0, 2, 9]]
    assert_same(random_set(0, 2, ragged=False).resample(9), random_set(0, 2, ragged=False))


def test_sample_keeps_order_classes_and_split():
    data = load("GunPoint")
    kept = sample_indices(data, 40, 3)
    sample = data.sample(40, seed=3)
    assert kept.tolist() == sorted(set(kept)) != sample_indices(data, 40, 4).tolist()
    assert_same(sample, Dataset([data.series[i] for i in kept], data.labels[kept]))
    assert sample.n_train == np.sum(kept < 50) == 10
    assert Counter(sample.labels.tolist()) == {"1": 20, "2": 20}
    assert data.sample(200) is data


def test_sample_copes_with_odd_classes():
    series = [[float(i)] for i in range(50)]
    assert set(Dataset(series, ["a"] * 48 + ["b", "c"]).sample(4).labels) == {"a", "b", "c"}
    assert len(set(Dataset(series, np.arange(50) // 2).sample(7).labels)) == 7
    assert Dataset(series, n_train=25).sample(10).n_train == 5
    assert Dataset(series, n_train=25).sample(1).n_train is None


def test_people_can_be_recognised_but_their_class_cannot_be_learnt():
    shares = []
    for seed in range(20):
        people = generate("people", n=120, seed=seed)
        anonymous = generate("anonymous", n=120, seed=seed)
        np.testing.assert_array_equal(people.series, anonymous.series)
        assert anonymous.groups is None
        points = np.array(people.series)[:, :, 0]
        distances = np.linalg.norm(points[:, None] - points, axis=2) + 1e9 * np.eye(120)
        to_others = np.where(people.groups[:, None] == people.groups, np.inf, distances)
        nearest = distances.argmin(axis=1), to_others.argmin(axis=1)
        shares.append([np.mean(people.labels[each] == people.labels) for each in nearest])
    assert np.mean(shares, axis=0) == pytest.approx([1, 0.5], abs=0.06)


@pytest.mark.parametrize("shape", ["shifted", "warped", "noisy", "cbf"])
def test_generated_classes_take_turns_and_differ(shape):
    data = generate(shape, n=61, length=50, noise=0)
    classes = list(dict.fromkeys(data.labels))
    assert data.labels.tolist() == (classes * 61)[:61]
    assert (data.n_train, {x.shape for x in data.series}) == (30, {(50, 1)})
    # Each class has its own total variation, energy or lean, whatever the shift or warp.
    features = np.array(
        [
            [abs(np.diff(x, axis=0)).sum(), (x**2).sum(), np.diff(x, axis=0).max()]
            for x in data.series
        ]
    )
    means = np.array([features[data.labels == label].mean(axis=0) for label in classes])
    assert all((abs(means[i] / means[i - 1] - 1) > 0.2).any() for i in range(len(classes)))
    assert digest(generate(shape)) == digest(generate(shape)) != digest(generate(shape, seed=1))
    noise = np.subtract(generate(shape, n=61, length=50, noise=0.3).series, data.series)
    assert noise.std() == pytest.approx(0.3, rel=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: generate("round"), "shape must be one of shifted"),
        (lambda: generate("cbf", n=1), "n must be"),
        (lambda: generate("cbf", length=2.5), "length must be"),
        (lambda: generate("cbf", noise=np.nan), "noise must be"),
        (lambda: generate("cbf", length=10**9), "over the limit"),
        (lambda: random_set(0).resample(0), "length must be"),
        (lambda: random_set(0).sample(0), "n must be"),
        (lambda: Dataset([]), "no series"),
        (lambda: Dataset([[1], []]), "Series 1"),
        (lambda: Dataset([[1], [2]], ["a"]), "labels have shape"),
        (lambda: Dataset([[1], [2]], ["a", None]), "labels have no entry for series 1"),
        (lambda: Dataset([[1], [2]], groups=[np.nan, 1]), "groups have no entry for series 0"),
        (lambda: Dataset([[1], [2]], ids=["a"]), "ids have shape"),
        (lambda: Dataset([[1], [2]], targets=["a", "b"]), "targets must be 2 finite numbers"),
        (lambda: Dataset([[1], [2]], targets=[1, np.nan]), "targets must be 2 finite numbers"),
        (lambda: Dataset([[[1, 2]]], channel_names="xy"), "channel_names have shape"),
        (lambda: Dataset([[1, np.nan, 2]]), "NaN at point 1"),
        (lambda: Dataset([[1]]).select((0, 5)), "not positions among 1 series"),
        (lambda: Dataset([[1]], ["a" * 201]).save("never.csv"), "would not open again"),
        (lambda: Dataset([[1], [2]], n_train=2), "n_train"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_deduplicate_keeps_the_first_copy_and_the_split():
    data = Dataset(
        [[0.0, 1], [-0.0, 1], [2, 3], [0, 1, 1], [2, 3]], list("abcde"), n_train=3
    ).deduplicate()
    assert (data.labels.tolist(), data.n_train) == (["a", "c", "d"], 2)
