"""The segmenter: what it learns, and what it says of recordings as they come."""

import itertools
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import gak
from gak.learn.timeline import recording as recordings
from gak.learn.timeline.smoothing import log_transitions, viterbi

pytestmark = pytest.mark.filterwarnings("error")

WORKOUTS = gak.generate_workouts(seconds=40)
TRAIN = WORKOUTS.select(slice(4))
NEW = WORKOUTS.select([4])
X = NEW.series[0]
TIMES = NEW.times[0]
TRUTH = np.where(NEW.point_labels[0] == "shake", "unknown", NEW.point_labels[0])


@pytest.fixture(scope="module")
def model():
    return gak.AutoSegmenter().fit(TRAIN)


def timed(x, times, **fields):
    return gak.Dataset([x], times=[times], **fields)


def runs_of(labels):
    return [label for label, _ in itertools.groupby(labels)]


def waves(periods, length, rng):
    """A bout of so many points for each period, which is also its label."""
    parts = [np.sin(2 * np.pi * (np.arange(length) / each + rng.random())) for each in periods]
    x = np.concatenate(parts)
    return x + rng.normal(0, 0.2, len(x)), np.repeat(periods, length).astype(str)


def test_it_labels_each_point_without_flicker_and_marks_the_unknown(model):
    (labels,) = model.predict(NEW)
    assert np.mean(labels == TRUTH) > 0.93
    assert runs_of(labels[:-25]) == runs_of(TRUTH[:-25])
    assert np.mean(labels[TRUTH == "unknown"] == "unknown") > 0.95
    assert 1.1 <= model.window_ / 50 <= 1.8  # a jump, which is the briefest


def test_the_table_is_the_points_labels_in_seconds(model):
    table = model.label(timed(X, TIMES + 1.7e9, clock="dates", ids=["mine"]))
    assert list(table) == ["series", "start", "end", "label", "probability"]
    assert set(table["series"]) == {"mine"}
    assert table["start"].tolist() == [0, *table["end"][:-1]]
    assert table["end"].iloc[-1] == 40
    assert table["probability"].between(0.3, 1).all()
    lengths = ((table["end"] - table["start"]) * 50).round().astype(int)
    np.testing.assert_array_equal(np.repeat(table["label"], lengths), model.predict(NEW)[0])


@pytest.mark.parametrize("given", [X, [X], X[None]], ids=["one", "list", "block"])
def test_arrays_get_positions(model, given):
    table = model.label(given)
    assert table["start"].tolist() == (model.label(NEW)["start"] * 50).round().tolist()
    assert table["end"].iloc[-1] == len(X)
    assert table["end"].dtype.kind == "i"


@pytest.mark.parametrize("rate", [30, 128])
def test_a_jittered_recording_at_another_rate_gets_a_label_for_each_of_its_own_points(model, rate):
    times = np.cumsum(np.random.default_rng(0).uniform(0.7, 1.3, 39 * rate)) / rate
    x = np.column_stack([np.interp(times, TIMES, each) for each in X.T])
    (labels,) = model.predict(timed(x, times))
    assert np.mean(labels == TRUTH[(times * 50).astype(int)]) > 0.9


@pytest.mark.parametrize("step", [None, gak.views.Differences(), gak.views.ZNormalised()])
@pytest.mark.slow
def test_no_segment_crosses_a_gap_whatever_the_recipe(model, step):
    if step:
        model = gak.AutoSegmenter().fit(TRAIN.select([0, 1]).apply(step))
    x = TRAIN.series[3]
    truth = TRAIN.point_labels[3]
    cut = np.flatnonzero(truth == "run")[60]
    times = TIMES + 100 * (np.arange(len(x)) >= cut) + 100 * (np.arange(len(x)) == len(x) - 1)
    table = model.label(timed(x, times))
    assert (table["end"] - table["start"]).sum() == pytest.approx(40)
    before = table[np.isclose(table["end"], cut / 50)]
    after = table[np.isclose(table["start"], cut / 50 + 100)]
    assert before["label"].item() == after["label"].item() == "run"
    assert np.mean(model.predict(timed(x, times))[0] == truth) > 0.8


@pytest.mark.parametrize("length", [1, 2, 30])
def test_a_very_short_recording_is_answered(model, length):
    assert model.predict([X[:length], X])[0].shape == (length,)


def test_blocks_hardly_change_the_answer(model, monkeypatch):
    (whole,) = model.predict(NEW)
    monkeypatch.setattr(recordings, "_VALUES_IN_BLOCK", 1)
    assert np.mean(model.predict(NEW)[0] == whole) > 0.97


def test_fill_values_and_spikes_stay_local(model):
    x = X.copy()
    x[300, 0] = -9999
    x[900, 1] = 3.14e200
    assert np.mean(model.predict([x])[0] == TRUTH) > 0.87


def test_other_units_are_unknown_and_warned_of(model):
    with pytest.warns(UserWarning, match="unlike anything.*units"):
        table = model.label([1000 * X])
    assert table["label"].tolist() == ["unknown"]
    assert "units" in table.attrs["warning"]


@pytest.mark.parametrize("activity", ["Badminton", "Running", "Standing"])
@pytest.mark.slow
def test_a_real_activity_that_was_left_out_is_unknown(activity):
    data = gak.load("BasicMotions")
    is_new = np.asarray(data.labels) == activity
    model = gak.AutoSegmenter().fit(data.select(np.flatnonzero(~is_new[:40])))
    is_unknown = np.array(model.predict(data.select(slice(40, 80)))) == "unknown"
    assert is_unknown[is_new[40:]].mean() > 0.8
    assert is_unknown[~is_new[40:]].mean() < 0.02


def test_a_mistyped_label_is_named_and_does_no_harm(model):
    labels = [each.astype("U9") for each in TRAIN.point_labels]
    labels[0][300] = "wlak"
    with pytest.warns(UserWarning, match="'wlak'.*mistyped"):
        other = gak.AutoSegmenter().fit(replace(TRAIN, point_labels=labels))
    assert other.window_ == model.window_
    assert np.mean(other.predict(NEW)[0] == TRUTH) > 0.93


def test_labels_only_at_the_beginnings_are_asked_about():
    given = TRAIN.point_labels
    labels = [np.where(each != np.roll(each, 1), each, "") for each in given]
    with pytest.raises(ValueError, match="where an activity begins"):
        gak.AutoSegmenter().fit(replace(TRAIN, point_labels=labels))


def test_missing_values_at_the_start_move_no_time(model):
    table = pd.DataFrame(X, columns=NEW.channel_names)
    table.insert(0, "time (s)", TIMES)
    table.loc[:150, "up"] = np.nan
    with pytest.warns(UserWarning, match="left out"):
        segments = model.label(table, interpolate=True)
    assert segments["label"][0] == "unknown"
    assert segments["end"].iloc[-1] == 40
    late = [each["start"][each["start"] > 5].to_numpy() for each in (segments, model.label(NEW))]
    np.testing.assert_allclose(*late, atol=0.3)


def test_a_few_points_get_no_guess(model):
    with pytest.warns(UserWarning, match="too short"):
        assert model.label(X[200:203])["label"].tolist() == ["unknown"]


def test_one_recording_of_each_activity_labels_a_mixed_one():
    rng = np.random.default_rng(0)
    apart = gak.Dataset([waves([each], 900, rng)[0] for each in (4, 11, 30)], [4, 11, 30])
    x, truth = waves([11, 4, 30, 4, 11, 30], 200, rng)
    (labels,) = gak.AutoSegmenter().fit(apart).predict(x)
    assert runs_of(labels) == runs_of(truth)
    assert np.mean(labels == truth) > 0.95


@pytest.mark.slow
def test_a_slow_rhythm_gets_a_long_window():
    rng = np.random.default_rng(0)

    def beats(periods):
        x = np.concatenate([np.arange(3000) % each < 20 for each in periods])
        return x + rng.normal(0, 0.1, len(x)), np.repeat(periods, 3000).astype(str)

    x, labels = beats([300, 400] * 4)
    model = gak.AutoSegmenter().fit(gak.Dataset([x], point_labels=[labels]))
    x, truth = beats([400, 300, 400])
    assert model.window_ > 300
    assert np.mean(model.predict(x)[0] == truth) > 0.9


def test_an_order_never_seen_and_unlabelled_points_and_a_class_called_unknown():
    rng = np.random.default_rng(1)
    x, labels = waves([4, 11, 30] * 4, 90, rng)
    labels = np.where(labels == "30", "unknown", labels)
    labels[100:170] = ""
    model = gak.AutoSegmenter(window=60).fit(gak.Dataset([x], point_labels=[labels]))
    assert model.window_ == 60
    assert (model.classes_.tolist(), model.unknown_) == (["11", "4", "unknown"], "(unknown)")
    x, _ = waves([30, 11, 4], 120, rng)
    assert runs_of(model.predict(x)[0]) == ["unknown", "11", "4"]


def test_it_is_saved_pickled_and_cloned(model, tmp_path):
    model.save(tmp_path / "model.npz")
    for copy in (gak.load_model(tmp_path / "model.npz"), pickle.loads(pickle.dumps(model))):
        pd.testing.assert_frame_equal(copy.label(NEW), model.label(NEW))
        assert copy.recipe_.rate == 50
    assert clone(model).get_params() == {"window": "auto", "random_state": 0, "n_jobs": -1}


def test_a_file_is_read_by_its_channels_names(model, tmp_path):
    frame = pd.DataFrame(X, columns=NEW.channel_names).assign(time_s=TIMES, label=TRUTH)
    frame[frame.columns[::-1]].to_csv(tmp_path / "new.csv", sep=";", index=False)
    table = model.label(tmp_path / "new.csv")
    pd.testing.assert_frame_equal(table, model.label(NEW).assign(series="new"), atol=1e-5)


def test_a_blank_line_parts_a_file_without_times(tmp_path):
    rng = np.random.default_rng(0)
    x, labels = waves([4, 30] * 3, 80, rng)
    model = gak.AutoSegmenter().fit(gak.Dataset([x], point_labels=[labels], channel_names=["x"]))
    part = "\n".join(map(str, waves([4], 100, rng)[0]))
    (tmp_path / "new.csv").write_text(f"x\n{part}\n\n{part}\n")
    table = model.label(tmp_path / "new.csv", layout="long")
    assert table[["start", "end", "label"]].to_numpy().tolist() == [[0, 100, "4"]] * 2


def test_progress_rises_to_one_and_cancels(model):
    done = []
    model.label(WORKOUTS.select([4, 5]), progress=done.append)
    assert done == sorted(done)
    assert any(0.2 < each < 0.8 for each in done)
    assert done[-1] == 1
    unfitted = gak.AutoSegmenter()
    with pytest.raises(ZeroDivisionError):
        unfitted.fit(TRAIN, progress=lambda done: 1 / (done < 0.1))
    assert not hasattr(unfitted, "model_")


@pytest.mark.parametrize(
    ("data", "window", "cause"),
    [
        (TRAIN.series, "auto", "learns from a gak.Dataset"),
        (gak.Dataset(TRAIN.series), "auto", "no labels"),
        (gak.Dataset(TRAIN.series, ["a"] * 4), "auto", "fewer than two labels"),
        (TRAIN.resample(500), "auto", r"Leave out resample\(500\)"),
        (gak.Dataset(TRAIN.series, list("abab")).windows(50), "auto", r"Leave out windows\(50\)"),
        (replace(TRAIN, times=None, grid=None), "2s", "no times"),
        (TRAIN, "soon", "neither a whole number"),
        (TRAIN, 1, "at least 2"),
        (TRAIN, "1h", "longer than any recording"),
    ],
)
def test_what_it_cannot_learn_from_is_refused(data, window, cause):
    with pytest.raises(ValueError, match=cause):
        gak.AutoSegmenter(window=window).fit(data)


def test_windows_and_other_channels_are_refused(model):
    with pytest.raises(ValueError, match="leave out the options window"):
        model.label(NEW, window="2s")
    with pytest.raises(ValueError, match="whole recordings"):
        model.predict(gak.Dataset([X]).windows(100))
    with pytest.raises(ValueError, match="channels"):
        model.predict(gak.Dataset([X[:, :2]]))


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_finds_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    evidence = rng.normal(size=(6, 3))
    changes = rng.integers(5, size=(3, 3)) * (1 - np.eye(3))
    transitions = log_transitions(changes, rng.uniform(1, 6, 3))
    np.testing.assert_allclose(np.exp(transitions).sum(axis=1), 1)

    def log_of(path):
        return evidence[range(6), path].sum() + transitions[path[:-1], path[1:]].sum()

    best = max(itertools.product(range(3), repeat=6), key=log_of)
    assert tuple(viterbi(evidence, transitions)) == best


def test_a_recording_is_walked_without_a_copy_of_it():
    x = np.zeros((1_000_000, 6))
    (recording,) = recordings.Recording.all_of(timed(x, np.arange(len(x)) / 50))
    grid = replace(TRAIN.grid, rate=100)
    tracemalloc.start()
    counts = [b.own.stop - b.own.start for b in recording.blocks(range(len(x)), 100, grid)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sum(counts) == 2 * len(x)
    assert peak < x.nbytes / 3
