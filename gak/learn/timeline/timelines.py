"""What a segmenter says of recordings."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gak.datasets import DataError, Dataset
from gak.datasets.matching import with_channels_of
from gak.datasets.repeating import grid_for, note_on_rate, steps_to_take
from gak.learn.model import Model
from gak.learn.timeline.recording import Recording, by_length
from gak.learn.timeline.runs import Runs
from gak.learn.timeline.segmenting import Frames, SegmentHead, hop_of, segment


@dataclass(frozen=True, eq=False, repr=False)
class Timeline:
    """What happened when in one recording.

    segments: a row for each: series, start, end, label, probability.
    probabilities: a column for each label before smoothing, indexed by the time of each window's
        centre.
    lengths: the points in each segment.
    """

    segments: pd.DataFrame
    probabilities: pd.DataFrame
    lengths: np.ndarray

    def __repr__(self) -> str:
        return repr(self.segments)

    @property
    def point_labels(self) -> np.ndarray:
        return np.repeat(self.segments["label"].to_numpy(str), self.lengths)

    @classmethod
    def of(cls, recording: Recording, runs: Runs, frames: Frames, states: np.ndarray) -> "Timeline":
        probabilities = np.exp(frames.state_logs)
        firsts = frames.centres.searchsorted(runs.starts).clip(max=len(probabilities) - 1)
        counts = np.diff(firsts, append=len(probabilities)).clip(1)
        means = np.add.reduceat(probabilities, firsts, dtype=float) / counts[:, None]
        own = means[np.arange(len(means)), pd.Index(states).get_indexer(runs.labels.tolist())]
        times = pd.Index(recording.start_of(frames.centres), name="time")
        return cls(
            segment_table(recording, runs).assign(probability=own),
            pd.DataFrame(probabilities, times, states),
            runs.lengths,
        )

    def within(self, recording: Recording, start: int) -> "Timeline":
        """That of a part, named and timed as in the recording where it begins at this point."""
        stops = start + self.lengths.cumsum()
        runs = Runs(stops - self.lengths, stops, self.segments["label"].to_numpy(str))
        times = self.probabilities.index + recording.start_of(np.array(start))
        segments = self.segments.assign(**segment_table(recording, runs))
        return Timeline(segments, self.probabilities.set_axis(times), self.lengths)

    @classmethod
    def joined(cls, parts: list["Timeline"]) -> "Timeline":
        probabilities = pd.concat([each.probabilities for each in parts]).fillna(0)
        lengths = np.concatenate([each.lengths for each in parts])
        return cls(all_segments(parts), probabilities, lengths)


def segment_table(recording: Recording, runs: Runs) -> pd.DataFrame:
    columns = {
        "series": recording.name,
        "start": recording.start_of(runs.starts),
        "end": recording.end_of(runs.stops),
        "label": runs.labels,
    }
    return pd.DataFrame(columns)


def all_segments(timelines: list[Timeline]) -> pd.DataFrame:
    return pd.concat([timeline.segments for timeline in timelines], ignore_index=True)


def total_durations(segments: pd.DataFrame) -> pd.DataFrame:
    """A row for each label of each recording: series, label, segments, duration."""
    durations = segments["end"] - segments["start"]
    by_label = durations.groupby([segments["series"], segments["label"]], sort=False)
    return by_label.agg(segments="size", duration="sum").round(9).reset_index()


def as_recordings(model: Model[SegmentHead], X: Any) -> Dataset:
    """X is a Dataset, a list or an array of recordings, or one recording as an array."""
    if isinstance(X, Dataset):
        return X
    shapes = [(len(model.recipe.raw_channels or ()),), (model.embedding.n_channels,)]
    is_one = isinstance(X, np.ndarray | pd.Series | pd.DataFrame) and (
        X.ndim == 1 or X.shape[1:] in shapes
    )
    return model.as_new_set([X] if is_one else X)


def timelines_of(model: Model[SegmentHead], new: Dataset) -> list[Timeline]:
    """One for each recording."""
    if new.recipe.windows:
        raise DataError("These series are windows. A segmenter takes the whole recordings.")
    embedding = model.embedding
    prepared = with_channels_of(new, model.recipe, embedding.n_channels, embedding.channel_names)
    steps = steps_to_take(model.recipe, new.recipe)
    grid = grid_for(model.recipe, prepared)
    if steps and grid:  # a step sees a whole recording, so this cannot wait for the blocks
        prepared = replace(prepared, **grid.changes(prepared))
        grid = None
    for step in steps:
        prepared = prepared.apply(step)

    givens = Recording.all_of(new)
    recordings = Recording.all_of(prepared) if steps else givens
    timelines = []
    for given in by_length(givens):
        recording = recordings[given.at] if steps else replace(given, data=prepared)
        runs, frames = segment(model, recording, grid)
        if steps:
            runs = Runs.from_starts(_in_given(runs.starts, recording, given), runs.labels, given)
            frames = frames._replace(centres=_in_given(frames.centres, recording, given))
        timelines.append(Timeline.of(given, runs, frames, model.head.states))
    return timelines


def _in_given(positions: np.ndarray, prepared: Recording, given: Recording) -> np.ndarray:
    """From positions in a recording after some steps, to those before."""
    if prepared.times is None or given.times is None:
        return positions * len(given) // len(prepared)
    places = given.times.searchsorted(prepared.times[positions]).clip(max=len(given) - 1)
    beginnings = np.append(0, given.gaps)
    of_own_part = beginnings[beginnings.searchsorted(places, side="right") - 1]
    return np.where(np.isin(positions, [0, *prepared.gaps]), of_own_part, places)


def warning_on(model: Model[SegmentHead], new: Dataset, timelines: list[Timeline]) -> str:
    """A sentence on what may have gone wrong, or ""."""
    unknown = sum(t.lengths[t.segments["label"] == model.head.unknown].sum() for t in timelines)
    share = unknown / sum(timeline.lengths.sum() for timeline in timelines)
    sentences = [note_on_rate(model.recipe, new)]
    if max(map(len, new.series)) < hop_of(model.head.window):
        sentences.append(
            f"The recordings are too short for a window of {model.head.window} points."
        )
    elif share > 0.5:
        sentences.append(
            f"{share:.0%} of the points are unlike anything that the model learnt. "
            "Check the channels' units, and how the sensor was worn."
        )
    return " ".join(filter(None, sentences))
