"""Search by example."""

import numpy as np
import pandas as pd
import pytest

import gak
from gak.learn.timeline import recording as recordings
from gak.learn.timeline.matching import Matcher
from gak.learn.timeline.means import Means
from gak.learn.timeline.searching import count_occurrences
from tests import oracle

pytestmark = pytest.mark.filterwarnings("error")


def shape(length, channels=2):
    t = np.linspace(0, 1, length)
    curves = [np.sin(2 * np.pi * (1 + t) * t), np.sin(np.pi * t) * np.cos(3 * np.pi * t)]
    return np.column_stack(curves[:channels])


def planted(lengths, seed=0, channels=2):
    """An example of 50 points, a recording with occurrences of these lengths, and their ends."""
    rng = np.random.default_rng(seed)
    x = rng.normal(0, 0.1, (1500, channels))
    starts = 20 + 140 * rng.permutation(10)[: len(lengths)]
    for start, length in zip(starts, lengths, strict=True):
        x[start : start + length] += shape(length, channels)
    example = shape(50, channels) + rng.normal(0, 0.1, (50, channels))
    return example, x, np.column_stack([starts, starts + lengths])[np.argsort(starts)]


def spans(table):
    return table.sort_values("start")[["start", "end"]].to_numpy()


EXAMPLE, X, TRUTH = planted([30, 50, 70, 90])


@pytest.mark.parametrize("lengths", [[], [50], [28, 35, 42, 50, 60, 75, 95]], ids=len)
@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_it_finds_each_occurrence_at_any_speed_and_no_other(lengths, channels, seed):
    example, x, truth = planted(lengths, seed, channels)
    table = gak.find(example, x)
    assert list(table) == ["series", "start", "end", "similarity"]
    assert table["similarity"].is_monotonic_decreasing
    assert spans(table).shape == truth.shape
    np.testing.assert_allclose(spans(table), truth, atol=9)


def test_a_part_of_the_recording_finds_itself_exactly_and_then_the_others():
    start, end = TRUTH[1]
    table = gak.find(X[start + 1 : end], X)
    assert table.iloc[0].tolist() == [0, start + 1, end, pytest.approx(1)]
    assert len(table) >= 3


def test_occurrences_end_to_end_are_all_found_and_never_overlap():
    rng = np.random.default_rng(0)
    x = np.concatenate([shape(length) for length in rng.integers(40, 65, 25)])
    found = spans(gak.find(EXAMPLE, x + rng.normal(0, 0.1, x.shape)))
    assert len(found) == 25
    assert (found[1:, 0] >= found[:-1, 1]).all()


@pytest.mark.parametrize("seed", range(5))
def test_n_gives_so_many_that_do_not_overlap(seed):
    x = np.random.default_rng(seed).normal(size=900).cumsum()
    table = gak.find(x[100:130], x, n=1000)
    found = spans(table)
    assert len(found) > 12
    assert (found[1:, 0] >= found[:-1, 1]).all() and (found[:, 0] < found[:, 1]).all()
    pd.testing.assert_frame_equal(gak.find(x[100:130], x, n=3), table[:3])


def test_units_and_constant_channels_do_not_matter():
    def changed(x):
        return np.column_stack([x * [1e6, 1e-4] + [3e7, -1], np.full(len(x), 0.1)])

    expected = gak.find(EXAMPLE, X)
    pd.testing.assert_frame_equal(gak.find(changed(EXAMPLE), changed(X)), expected, atol=0.01)


@pytest.mark.parametrize(
    "level", [np.linspace(0, 12, len(X))[:, None], 5.0], ids=["drift", "offset"]
)
def test_a_level_that_hides_occurrences_is_ignored(level):
    table = gak.find(EXAMPLE, X + level)
    np.testing.assert_allclose(spans(table), TRUTH, atol=9)
    assert "only the shapes" in table.attrs["remark"]


def test_fine_steps_are_spent_on_a_rhythm_and_not_on_noise():
    noise = np.random.default_rng(0).normal(size=(128, 2))
    rhythm = np.sin(2 * np.pi * np.arange(128) / 5)[:, None]
    assert len(Matcher.of(shape(128) + 0.7 * noise, 128).example) == 32
    assert len(Matcher.of(shape(128) + 1.5 * rhythm, 128).example) > 32


def test_a_copy_is_found_exactly_however_noisy():
    x = np.random.default_rng(0).normal(size=(2000, 2))
    for start in range(100, 1800, 211):
        best = gak.find(x[start : start + 110], x, n=1).iloc[0]
        assert [best["start"], best["end"]] == [start, start + 110]
        assert best["similarity"] == pytest.approx(1)


def test_no_match_is_much_shorter_than_half_or_longer_than_twice():
    lengths = np.diff(spans(gak.find(EXAMPLE, X, n=500)))
    assert 15 <= lengths.min() <= lengths.max() <= 100  # a nearer one may take a fifth at each end


@pytest.mark.parametrize(
    ("nearest", "count"),
    [
        ([0, *np.linspace(0.55, 0.85, 12), 0.95, 1.05, 1.15], 13),  # they fade
        ([0.1, 0.12, 0.2, *np.linspace(0.7, 0.85, 12)], 3),  # a clear gap
        ([0.75], 0),  # it stands out, but is too poor
    ],
)
def test_where_the_count_stops(nearest, count):
    assert count_occurrences(np.r_[nearest, np.linspace(1.2, 3, 100)]) == count


def test_an_example_with_a_gap_is_refused():
    example = gak.Dataset([EXAMPLE], times=[np.r_[:25, 500:525]])
    with pytest.raises(ValueError, match="long gap"):
        gak.find(example, gak.Dataset([X], times=[np.arange(len(X))]))


def test_a_spike_hides_nothing():
    x = X.copy()
    x[5] = 1e200
    np.testing.assert_allclose(spans(gak.find(EXAMPLE, x)), TRUTH, atol=9)


def test_times_count_from_each_recordings_beginning_at_any_rate():
    times = 1.7e9 + np.cumsum(np.random.default_rng(0).uniform(0.9, 1.1, len(X))) / 50
    data = gak.Dataset([X[:15], X], ids=["a", "b"], times=[times[:15], times], clock="dates")
    fast = gak.Dataset([shape(200)], times=[np.arange(200) / 200])
    table = gak.find(fast, data)
    assert set(table["series"]) == {"b"}
    np.testing.assert_allclose(spans(table), times[TRUTH] - times[0], atol=0.2)


def test_no_occurrence_crosses_a_gap():
    middle = TRUTH[0].sum() // 2
    times = np.arange(len(X)) / 50 + 60 * (np.arange(len(X)) >= middle)
    table = gak.find(EXAMPLE, gak.Dataset([X], times=[times]), n=1000)
    assert (table["end"] - table["start"]).max() < 3
    assert table.attrs["count"] >= 3


def test_blocks_lose_and_repeat_nothing(monkeypatch):
    x = np.tile(X, (5, 1))
    monkeypatch.setattr(recordings, "_VALUES_IN_BLOCK", 1)
    truth = np.concatenate([TRUTH + turn * len(X) for turn in range(5)])
    np.testing.assert_allclose(spans(gak.find(EXAMPLE, x)), truth, atol=9)


def test_files_and_frames_are_matched_by_name(tmp_path):
    def frame(x):
        return pd.DataFrame({"time (s)": np.arange(len(x)) / 50, "x": x[:, 0], "y": x[:, 1]})

    frame(X).to_csv(tmp_path / "long.csv", index=False)
    expected = spans(gak.find(EXAMPLE, X)) / 50
    example = frame(EXAMPLE)[["y", "time (s)", "x"]]
    for source in (tmp_path / "long.csv", frame(X)):
        np.testing.assert_allclose(spans(gak.find(example, source)), expected)


def test_a_recording_that_is_too_short_has_none():
    table = gak.find(EXAMPLE, X[:10], n=3)
    assert table.empty
    assert "half as long" in table.attrs["remark"]


@pytest.mark.parametrize(
    ("example", "options", "cause"),
    [
        (EXAMPLE[:3], {}, "too short"),
        (np.ones((20, 2)), {}, "flat line"),
        (EXAMPLE[:, :1], {}, "has 1 channel, but the recordings have 2"),
        (gak.Dataset([EXAMPLE] * 2), {}, "must be one series"),
        (gak.Dataset([EXAMPLE]).z_normalise(), {}, "different steps"),
        (EXAMPLE, {"n": 0}, "n must be"),
    ],
)
def test_bad_input_is_named(example, options, cause):
    with pytest.raises(ValueError, match=cause):
        gak.find(example, [X], **options)


def test_progress_rises_to_one():
    done = []
    gak.find(EXAMPLE, [X, X], progress=done.append)
    assert done == sorted(done)
    assert any(0.2 < each < 0.8 for each in done)
    assert done[-1] == 1


@pytest.mark.parametrize("seed", range(5))
def test_distances_are_the_oracles_on_averaged_windows(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 2))
    matcher = Matcher.of(shape(12), 12)
    starts = rng.integers(30, size=4)
    stops = starts + rng.integers(5, 31, size=4)
    pieces = [x[start:stop] for start, stop in zip(starts, stops, strict=True)]
    windows = [each.repeat(12, axis=0).reshape(12, -1, 2).mean(axis=1) for each in pieces]
    series = [shape(12), *windows]
    logs = oracle.log_gram(matcher.kernel, series, series)
    expected = (logs[0, 0] + logs.diagonal()[1:]) / 2 - logs[0, 1:]
    distances = matcher.distances(Means(x), starts, stops)
    np.testing.assert_allclose(distances / distances[0], expected / expected[0], rtol=1e-9)
