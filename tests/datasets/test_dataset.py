from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gak.datasets import (
    BUNDLED,
    SHAPES,
    Dataset,
    csv_bytes,
    digest,
    duplicate_count,
    generate,
    load,
    sample_indices,
    write_whole,
)
from tests.datasets.samples import assert_same, random_set, values_of

# Series, channels, classes, n_train, and the digest of the set as read from its source's text files.
FACTS = {
    "JapaneseVowels": (640, 12, 9, 270, "b81c7645f67e"),
    "Libras": (360, 2, 15, None, "de20d6912c86"),
    "GunPoint": (200, 1, 2, 50, "090ee25241e2"),
    "ItalyPowerDemand": (1096, 1, 2, 67, "45850b5ad7e1"),
    "ArrowHead": (211, 1, 3, 36, "de30debc3209"),
    "BasicMotions": (80, 6, 4, 40, "b5b64f984c54"),
    "PickupGestureWiimoteZ": (100, 1, 10, 50, "16e5d108b19c"),
}
AWKWARD_LABELS = ["=1+1", "'=a", "-1", "@x", "a,b", "a;b;c", 'say "hi"', "two\nlines", "1.0", "nan", "#", "it's"]


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets_are_their_sources(name):
    data = load(name)
    found = len(data.series), data.series[0].shape[1], len(set(data.labels)), data.n_train, digest(data)[:12]
    assert (data.name, found) == (name, FACTS[name])


def test_duplicates_are_counted():
    assert duplicate_count(load("Libras")) == 30
    assert duplicate_count(Dataset([[0.0], [-0.0], [0.0, 0.0]])) == 1


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".CSV"])
@pytest.mark.parametrize("seed", range(24))
def test_saved_sets_open_again(tmp_path, seed, suffix):
    rng = np.random.default_rng(seed)
    n, channels, longest = rng.choice([1, 2, 15]), rng.choice([1, 2, 12]), rng.choice([1, 2, 9])
    series = [
        rng.normal(size=(rng.integers(longest) + 1, channels)) * 10.0 ** rng.integers(-300, 300) for _ in range(n)
    ]
    labels = rng.choice(rng.choice(AWKWARD_LABELS, 2), n) if seed % 4 else None
    data = Dataset(series, labels)
    data.save(tmp_path / f"set{suffix}")
    assert_same(load(tmp_path / f"set{suffix}"), data)


def test_npz_keeps_the_name_and_split(tmp_path):
    load("GunPoint").save(tmp_path / "other.npz")
    data = load(tmp_path / "other.npz")
    assert (data.name, data.n_train) == ("GunPoint", 50)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "set.csv"
    write_whole(path, b"old")

    def fill_the_disk(draft, content):
        draft.write_text("half")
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


def test_digest_sees_everything_but_the_name():
    x = [[1.0, 2.0], [3.0]]
    others = [Dataset(x), Dataset([[1.0], [2.0, 3.0]]), Dataset([[1.0, 2.0], [4.0]]), Dataset(x, n_train=1)]
    others += [Dataset(x, ["ab", "c"]), Dataset(x, ["a", "bc"])]
    assert len({digest(data) for data in others}) == len(others)
    assert digest(Dataset(x, name="other")) == digest(Dataset(x))


def test_z_normalise():
    x = np.array([[0.1, 1e200, 1e9 + 1], [0.1, 2e200, 1e9 + 2], [0.1, 3e200, 1e9 + 3]])
    unit = np.array([-1, 0, 1]) * 1.5**0.5
    np.testing.assert_allclose(Dataset([x]).z_normalise().series[0].T, [[0, 0, 0], unit, unit], atol=1e-12)


def test_resample():
    assert values_of(Dataset([[0, 4], [7], [0, 1, 2, 3, 9]]).resample(3)) == [[0, 2, 4], [7, 7, 7], [0, 2, 9]]
    assert_same(random_set(0, 2, ragged=False).resample(9), random_set(0, 2, ragged=False))


def test_sample_keeps_order_classes_and_split():
    data = load("GunPoint")
    kept, sample = sample_indices(data, 40, 3), data.sample(40, seed=3)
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


@pytest.mark.parametrize("shape", SHAPES)
def test_generated_classes_take_turns_and_differ(shape):
    data = generate(shape, n=61, length=50, noise=0)
    classes = list(dict.fromkeys(data.labels))
    assert data.labels.tolist() == (classes * 61)[:61]
    assert (data.n_train, {x.shape for x in data.series}) == (30, {(50, 1)})
    # Each class has its own total variation, energy or lean, whatever the shift or warp.
    features = np.array([[abs(np.diff(x, axis=0)).sum(), (x**2).sum(), np.diff(x, axis=0).max()] for x in data.series])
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
        (lambda: Dataset([[1], [2]], n_train=2), "n_train"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_deduplicate_keeps_the_first_copy_and_the_split():
    data = Dataset([[0.0, 1], [-0.0, 1], [2, 3], [0, 1, 1], [2, 3]], list("abcde"), n_train=3).deduplicate()
    assert (data.labels.tolist(), data.n_train) == (["a", "c", "d"], 2)
