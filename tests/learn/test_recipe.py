"""A model repeats what was done to its training set, once, and labels a file in one way."""

import pickle
import subprocess
import sys
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.svm import SVC

import gak
from gak.cli import main
from gak.learn.heads.svm import SVMHead
from gak.learn.model import means_by_owner
from gak.learn.schema import FIELDS

PERIODS = {"walk": 16, "run": 6, "sit": 1000}
ESTIMATORS = [
    gak.AutoClassifier(),
    gak.KernelSVC(),
    gak.TunedSVC("GA"),
    gak.AutoRegressor(),
    gak.AutoClusterer(3),
    gak.KernelTransformer(),
]


@dataclass(frozen=True)
class Doubled(gak.views.Step):
    """A step of a user's own, which shows if it is taken twice."""

    def __call__(self, x):
        return 2 * x


def recordings(takes, seed=0):
    """A long table from (id, activity, number of points)."""
    rng = np.random.default_rng(seed)
    tables = []
    for name, activity, length in takes:
        phase = 2 * np.pi * np.arange(length) / PERIODS[activity] + rng.uniform(0, 6)
        x = np.sin(phase) + rng.normal(0, 0.1, length)
        y = 5 + rng.normal(0, 0.1, length)
        tables.append(
            pd.DataFrame({"take": name, "time": range(length), "x": x, "y": y, "doing": activity})
        )
    return pd.concat(tables, ignore_index=True)


TRAINING = recordings([(f"{each} {k}", each, 130) for each in PERIODS for k in range(3)])
NEW = recordings([("zoe", "run", 700), ("amy", "sit", 90), ("max", "walk", 333)], seed=1)


def output(estimator, X):
    return estimator.transform(X) if hasattr(estimator, "transform") else estimator.predict(X)


def numbers(estimator, X):
    return getattr(estimator, "decision_function", lambda X: output(estimator, X))(X)


@pytest.fixture(scope="module")
def windowed():
    return gak.AutoClassifier().fit(gak.load(TRAINING, id="take", label="doing", window=32))


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_every_estimator_repeats_the_steps_once_before_and_after_saving(estimator, tmp_path):
    raw = gak.generate("cbf", n=24, length=20)
    raw = gak.Dataset(raw.series, raw.labels, targets=np.arange(24))

    def prepared(data):
        return data.apply(gak.views.Differences()).resample(12).apply(Doubled())

    train = prepared(raw.select(slice(18)))
    new = raw.select(slice(18, None))
    bare = gak.Dataset(list(train.series), train.labels, targets=train.targets)
    expected = numbers(clone(estimator).fit(bare), np.stack(prepared(new).series))

    fitted = clone(estimator).fit(train)
    fitted.save(tmp_path / "model.npz")
    half_way = new.apply(gak.views.Differences())
    for model in (
        fitted,
        gak.load_model(tmp_path / "model.npz"),
        pickle.loads(pickle.dumps(fitted)),
    ):
        assert model.recipe_ == train.recipe
        assert model.get_params() == fitted.get_params()
        for X in (new, new.series, half_way, prepared(new), list(prepared(new).series)):
            np.testing.assert_allclose(numbers(model, X), expected, atol=1e-12)


def test_an_svm_of_a_z_normalised_set_takes_raw_series():
    data = gak.load("BasicMotions")
    train = data.select(slice(40))
    test = data.select(slice(40, None))
    model = gak.KernelSVC().fit(train.z_normalise())
    assert model.score(test, test.labels) == model.score(test.z_normalise(), test.labels) > 0.9


def test_a_set_keeps_its_recipe_through_every_method_and_in_its_npz(tmp_path):
    data = gak.load(TRAINING, id="take", label="doing").windows(32, step=16).z_normalise()
    code = "gak.load(source, label='doing', id='take').windows(32, step=16).z_normalise()"
    assert repr(data.recipe) == code
    assert eval(code, {"gak": gak, "source": TRAINING}).recipe == data.recipe

    part = data.sample(20).deduplicate().select(slice(1, None))
    part.save(tmp_path / "part.npz")
    again = gak.load(tmp_path / "part.npz")
    assert again.recipe == data.recipe
    for x, recording, start in zip(again.series, again.recordings, again.starts, strict=True):
        window = TRAINING.query(f"take == {str(recording)!r}")[["x", "y"]][start : start + 32]
        np.testing.assert_allclose(x, (window - window.mean()) / window.std(ddof=0))


@pytest.mark.parametrize("columns", [list(NEW), ["y", "take", "x", "time"]])
def test_a_model_of_windows_gives_each_recording_one_answer(windowed, columns):
    table = windowed.label(NEW[columns])
    assert table["series"].tolist() == ["zoe", "amy", "max"]
    assert table["predicted"].tolist() == ["run", "sit", "walk"]
    assert not table["note"].any()


def test_a_recordings_scores_are_the_mean_of_its_windows(windowed):
    new = gak.load(NEW, id="take", label="doing")
    windows = new.windows(32)
    each = pd.DataFrame(windowed.decision_function(windows)).groupby(windows.recordings).mean()
    np.testing.assert_allclose(windowed.decision_function(new), each.loc[new.ids])


@pytest.mark.parametrize("seed", range(20))
def test_means_by_owner_do_not_depend_on_the_chunks(seed):
    rng = np.random.default_rng(seed)
    owners = np.repeat(np.arange(6), rng.integers(1, 9, 6))
    rows = rng.normal(size=(len(owners), 2))
    chunks = np.split(rows, np.unique(rng.integers(1, len(rows), 7)))
    found = np.concatenate(list(means_by_owner(iter(chunks), owners)))
    np.testing.assert_allclose(found, pd.DataFrame(rows).groupby(owners).mean())


def test_a_recording_shorter_than_a_window_gets_a_row_that_says_so(windowed):
    new = recordings([("long", "run", 64), ("brief", "run", 20)])
    for options in ({}, {"window": 32}):
        table = windowed.label(new, **options)
        assert table["series"].iloc[-1].startswith("brief")
        assert "Shorter than a window (20 of 32 points)" in table["note"].iloc[-1]
        assert not table["note"][:-1].any()
    with pytest.warns(UserWarning, match="Series 0: Shorter than a window"):
        assert len(windowed.predict(gak.load(new, id="take", label="doing"))) == 2


def test_a_window_that_is_given_wins(windowed):
    table = windowed.label(NEW, window=32, step=300)
    assert table["series"].tolist()[:4] == [
        "zoe from 0",
        "zoe from 300",
        "zoe from 600",
        "amy from 0",
    ]


def test_a_long_recording_is_explained_window_by_window(windowed):
    x = NEW.query("take == 'max'")[["x", "y"]].to_numpy()[:70]
    found = windowed.explain(x)
    np.testing.assert_allclose(found.probabilities, windowed.predict_proba([x])[0])
    assert found.evidence.shape == (70,)
    assert found.evidence[:64].all()
    assert not found.evidence[64:].any()


@pytest.mark.slow
def test_python_and_the_commands_give_the_same_table_after_a_restart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in (("train.csv", TRAINING), ("new.csv", NEW.drop(columns="doing"))):
        (tmp_path / name).write_text("Logger 7\n1,2,3,4,5\n" + table.to_csv(index=False))
    flags = ["--skip", "2", "--id", "take", "--label", "doing", "--window", "32"]
    assert main(["classify", "train.csv", "new.csv", *flags, "-o", "classified.csv"]) == 0
    assert main(["fit", "train.csv", *flags, "-o", "model.npz"]) == 0
    predict = [
        sys.executable,
        "-m",
        "gak",
        "predict",
        "model.npz",
        "new.csv",
        "-o",
        "predicted.csv",
    ]
    subprocess.run(predict, check=True)

    data = gak.load("train.csv", skip=2, id="take", label="doing", window=32)
    expected = gak.AutoClassifier().fit(data).label("new.csv")
    assert expected["predicted"].tolist() == ["run", "sit", "walk"]
    for name in ("classified.csv", "predicted.csv"):
        found = pd.read_csv(name, keep_default_na=False)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_channels_are_matched_by_name_in_frames_and_other_names_are_refused(windowed):
    frames = [take[["x", "y"]] for _, take in NEW.groupby("take", sort=False)]
    expected = windowed.predict_proba([frame.to_numpy() for frame in frames])
    swapped = [frame[["y", "x"]] for frame in frames]
    np.testing.assert_array_equal(windowed.predict_proba(swapped), expected)

    renamed = NEW.rename(columns={"x": "left", "y": "right"})
    with pytest.raises(ValueError, match=r"channels left, right, but .* x, y.* by_position"):
        windowed.label(renamed)
    table = windowed.label(renamed, by_position=True)
    np.testing.assert_allclose(table["probability"], expected.max(axis=1))


@pytest.mark.parametrize("estimator", [gak.KernelSVC(), gak.AutoClassifier()], ids=repr)
def test_a_y_that_is_indexed_by_id_is_matched_by_id(estimator):
    data = gak.load(TRAINING.drop(columns="doing"), id="take")
    y = TRAINING.groupby("take")["doing"].first().sample(frac=1, random_state=0)
    for train in (data, data.windows(64)):
        model = clone(estimator).fit(train, y)
        assert model.predict(data).tolist() == [name.split()[0] for name in data.ids]
        assert model.score(data, y) == 1
    with pytest.raises(ValueError, match="lacks"):
        clone(estimator).fit(data, y[1:])


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_an_svms_head_answers_as_libsvm_does(classes):
    rng = np.random.default_rng(classes)
    points = rng.normal(size=(90, 3))
    gram = np.exp(points @ points.T / 4)
    svm = SVC(kernel="precomputed").fit(gram[:60, :60], rng.integers(classes, size=60))
    head = SVMHead.of(svm, shift=0.0)
    rows = gram[60:, :60]
    np.testing.assert_array_equal(head.predict(rows[:, svm.support_]), svm.predict(rows))
    np.testing.assert_allclose(head.decisions(rows[:, svm.support_]), svm.decision_function(rows))


def test_the_model_file_lists_every_field():
    for kind, names in FIELDS.items():
        assert names == tuple(field.name for field in fields(kind))


def test_a_model_with_code_in_it_is_refused_a_file(tmp_path):
    model = gak.KernelSVC(gak.Viewed(gak.GA(1.0), np.abs)).fit(gak.generate("cbf", n=9, length=8))
    with pytest.raises(ValueError, match=r"cannot hold absolute. Keep this model with pickle"):
        model.save(tmp_path / "model.npz")
    assert not list(tmp_path.iterdir())


def test_svm_errors_are_those_of_evaluate_and_keep_groups_whole():
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(12), 4)
    X = rng.normal(size=(12, 10))[subjects] + rng.normal(0, 0.01, (48, 10))
    data = gak.Dataset(X, subjects % 2, groups=subjects)
    kernels = [gak.GA(1.0), gak.GA(3.0, T=2)]
    for kernel, error in zip(kernels, gak.svm_errors(kernels, data), strict=True):
        tested = gak.evaluate(gak.KernelSVC(kernel), data, folds=3, baseline=False).predictions
        is_wrong = tested["label"] != tested["predicted"]
        assert error == pytest.approx(is_wrong.groupby(tested["fold"]).mean().mean())
        assert error > 0.2


@dataclass(frozen=True)
class FirstChannel(gak.views.Step):
    def __call__(self, x):
        return x[:, :1]


def test_channels_are_matched_by_name_before_a_step_that_changes_them(tmp_path):
    data = gak.load(TRAINING, id="take", label="doing").apply(FirstChannel()).windows(32)
    gak.AutoClassifier().fit(data).save(tmp_path / "model.npz")
    model = gak.load_model(tmp_path / "model.npz")
    pd.testing.assert_frame_equal(model.label(NEW[list(NEW)[::-1]]), model.label(NEW))
    np.testing.assert_array_equal(model.predict(data.series), data.labels)
    with pytest.raises(ValueError, match="--by-position"):
        model.label(NEW.rename(columns={"x": "left"}))


def test_a_raw_recording_of_one_windows_length_takes_every_step():
    data = gak.load(TRAINING, id="take", label="doing")
    model = gak.AutoClassifier().fit(data.resample(64).windows(32))
    new = recordings([("a", "run", 32), ("b", "walk", 50)])
    pd.testing.assert_frame_equal(model.label(new[:32]), model.label(new)[:1])


def test_prepared_windows_are_taken_as_they_are_in_any_form():
    data = gak.load(TRAINING, id="take", label="doing").apply(Doubled()).windows(32).resample(20)
    model = gak.AutoClassifier().fit(data)
    expected = model.label(data)["probability"]
    np.testing.assert_allclose(model.label(data, window=32)["probability"], expected)
    np.testing.assert_allclose(model.label(np.stack(data.series))["probability"], expected)
    with pytest.raises(ValueError, match="windows of 32 points already"):
        model.label(data, window=16)


def test_a_recording_whose_label_changes_still_gets_one_answer(windowed):
    mixed = NEW.assign(doing=NEW["doing"].where(NEW.index != 5, "typo"))
    with pytest.warns(UserWarning, match="label changes within a recording"):
        pd.testing.assert_frame_equal(windowed.label(mixed), windowed.label(NEW))
    assert len(windowed.label(mixed, window="runs")) == 5


def test_mistakes_in_a_step_are_named_at_once():
    class Undecorated(gak.views.Step):
        pass

    @dataclass(frozen=True)
    class Scaled(gak.views.Step):
        factor: float

        def __call__(self, x):
            x *= self.factor
            return x

    data = gak.Dataset([[1.0, 2.0]])
    assert '"factor": 3' in data.apply(Scaled(np.int64(3))).recipe.to_json()
    assert data.series[0].tolist() == [[1], [2]]
    with pytest.raises(ValueError, match="@dataclass"):
        data.apply(Undecorated())
    with pytest.raises(ValueError, match="factor must be a number"):
        data.apply(Scaled(np.ones(1)))
    with pytest.raises(ValueError, match=r"result of .*Scaled.* has an infinity"):
        data.apply(Scaled(np.inf))
    with pytest.raises(TypeError, match="another name"):
        type("Differences", (gak.views.Step,), {})
