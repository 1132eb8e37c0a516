"""An honest estimate of how well a segmenter will do on new recordings."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from gak.checks import check_whole
from gak.context import in_turn, part
from gak.datasets import DataError, Dataset
from gak.datasets.fill_values import FillValues
from gak.learn.assessment.reports import groups_in_words, interval, leaks
from gak.learn.estimators.segmenter import AutoSegmenter
from gak.learn.folds import FOLDS, Folds, copies_of, grouped_folds, with_groups
from gak.learn.timeline.fitting import check_recordings
from gak.learn.timeline.lessons import Segments
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs
from gak.learn.timeline.scoring import Score
from gak.learn.timeline.timelines import Timeline, all_segments, timelines_of
from gak.text import printable


@dataclass(frozen=True, eq=False, repr=False)
class SegmentEvaluation:
    """Of the recordings that were tested. It prints as a report."""

    accuracy: float  # the share of labelled points that are right
    interval: tuple[float, float]  # 95%
    f1: float  # over segments
    majority_share: float
    durations: pd.DataFrame  # label, true, predicted, error and mean_error, for each label
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, start, end, label, probability and fold
    timelines: dict[int, Timeline]  # by the recording's position in the set
    models: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        low, high = self.interval
        percent = {"error": "{:+.1%}".format, "mean_error": "{:.1%}".format}
        lines = [
            f"Points right: {self.accuracy:.1%} (95% interval: {low:.1%} to {high:.1%})",
            f"F1 over segments: {self.f1:.3f}",
            self.method,
            f"Most common label's share: {self.majority_share:.1%}",
            "Each label's total duration, and its mean error in one recording:",
            self.durations.to_string(
                index=False, na_rep="", float_format="{:.5g}".format, formatters=percent
            ),
        ]
        return printable("\n".join(lines + self.notes))


class Division(NamedTuple):
    """Folds over pieces, which are the set's recordings, or else parts of its only one.

    owners, starts: for each piece, its recording's position and its first point there.
    """

    pieces: Dataset
    owners: np.ndarray
    starts: np.ndarray
    folds: Folds
    method: str


def evaluate_segmenter(
    model: AutoSegmenter, data: Dataset, folds: int | None, rng: np.random.RandomState
) -> SegmentEvaluation:
    """With each fold's model."""
    division = divide(data, folds, rng)
    models = []
    found: dict[int, Timeline] = {}
    for number, (train, test) in enumerate(in_turn(division.folds)):
        with part(0, 0.7):
            models.append(clone(model).fit(division.pieces.select(train)))
        with part(0.7, 1), models[-1]._working(None, None):
            timelines = timelines_of(models[-1].model_, division.pieces.select(test))
        for at, timeline in zip(test, timelines, strict=True):
            found[at] = replace(timeline, segments=timeline.segments.assign(fold=number))

    recordings = Recording.all_of(data)
    by_recording = _by_recording(found, division, recordings)
    predictions = [timeline.point_labels for timeline in by_recording.values()]
    score = Score.of([recordings[at] for at in by_recording], predictions)
    return SegmentEvaluation(
        accuracy=score.accuracy,
        interval=_interval(score, data, len(division.folds) > 1),
        f1=score.f1,
        majority_share=score.majority_share,
        durations=score.durations(),
        method=f"{score.counts} {division.method}",
        notes=_notes(data, division, models),
        predictions=all_segments(list(by_recording.values())),
        timelines=by_recording,
        models=tuple(models),
    )


def divide(data: Dataset, folds: int | None, rng: np.random.RandomState) -> Division:
    """By the set's own split, by groups, by recordings, or else in time."""
    check_recordings(data)
    count = FOLDS if folds is None else folds
    check_whole("folds", count, 2)
    segments = Segments.of(data)
    if len(segments.codes) == len(segments.classes):
        raise DataError(
            "Each label occurs only once, so it could only be tested on the very segment that it "
            "was learnt from. Record each at least twice. A model can be fitted all the same."
        )
    if len(data.series) == 1:
        division = _in_time(data, count)
    else:
        division = _by_recordings(data, count, folds is None, rng)
    _check_classes(division)
    return division


def _in_time(data: Dataset, count: int) -> Division:
    edges = np.unique(np.linspace(0, len(data.series[0]), count + 1).astype(int))
    slices = list(map(slice, edges[:-1], edges[1:]))
    each = np.arange(len(slices))
    owners = np.zeros_like(each)
    entries: dict[str, Any] = {name: values[owners] for name, values in data.entries().items()}
    series = [data.series[0][within] for within in slices]
    pieces = replace(data, series=series, **entries, **data.points_at(owners, slices))
    folds = [(np.delete(each, at), each[at : at + 1]) for at in each]
    method = (
        f"The one recording was cut into {len(each)} parts, each tested after training on the "
        "others. Another day or subject may do worse."
    )
    return Division(pieces, owners, edges[:-1], folds, method)


def _by_recordings(
    data: Dataset, count: int, takes_split: bool, rng: np.random.RandomState
) -> Division:
    each = np.arange(len(data.series))
    kind = groups_in_words(data)
    if takes_split and data.n_train:
        folds = [(each[: data.n_train], each[data.n_train :])]
        method = f"The model learnt from {data.n_train:,} other recordings: the set's own split."
    else:
        groups = with_groups(copies_of(data.series), data.groups)
        strata = np.zeros(len(each)) if data.labels is None else data.labels
        folds = grouped_folds(strata, groups, count, 1, rng)
        method = f"Each of {len(folds)} folds was tested after training on the others. "
        if kind:
            method += f"Each group lay in one fold. The groups are {kind}."
        else:
            method += "Each recording lay in one fold, but one subject may be in several."
    return Division(data, each, np.zeros_like(each), folds, method)


def _labels_of(data: Dataset) -> set[str]:
    runs = (Runs.given(recording).labelled() for recording in Recording.all_of(data))
    return {label for each in runs for label in each.labels.tolist()}


def _check_classes(division: Division) -> None:
    everything = _labels_of(division.pieces)
    for train, _ in division.folds:
        learnt = _labels_of(division.pieces.select(train))
        if len(learnt) < 2:
            raise DataError(
                f"A training part has fewer than two labels, as {min(everything - learnt)!r} "
                "cannot be both learnt and tested. Record it once more."
            )
    if not any(_labels_of(division.pieces.select(test)) for _, test in division.folds):
        raise DataError("The recordings to test on have no labels.")


def _by_recording(
    found: dict[int, Timeline], division: Division, recordings: list[Recording]
) -> dict[int, Timeline]:
    parts: dict[int, list[Timeline]] = {}
    for at in sorted(found):
        owner = int(division.owners[at])
        recording = recordings[owner]
        parts.setdefault(owner, []).append(found[at].within(recording, division.starts[at]))
    return {owner: Timeline.joined(each) for owner, each in parts.items()}


def _interval(score: Score, data: Dataset, is_in_folds: bool) -> tuple[float, float]:
    """Points go wrong together: by group, or else by recording, or else by segment."""
    recordings = score.pieces["recording"].to_numpy()
    groups = recordings if data.groups is None else data.groups[recordings]
    options = (groups, recordings, score.pieces["segment"].to_numpy())
    units = next((each for each in options if len(set(each)) > 1), groups)
    return interval(score.is_right, units, is_in_folds, score.pieces["points"].to_numpy())


def _notes(data: Dataset, division: Division, models: list[AutoSegmenter]) -> list[str]:
    unlearnt: set[str] = set()
    for model, (_, test) in zip(models, division.folds, strict=True):
        unlearnt |= _labels_of(division.pieces.select(test)) - set(model.classes_.tolist())
    fills = FillValues.of_set(data.series)
    notes = [fills.sentence(data)] if fills.masks else []
    if unlearnt:
        notes.append(
            f"Tested, but never trained on: {', '.join(map(repr, sorted(unlearnt)))}. "
            "Those points count as wrong, even where they are marked as unknown."
        )
    if data.point_labels is None:
        notes.append("Each tested recording has one label, so no change of label was tested.")
    if len(data.series) > 1:
        notes += leaks(data, division.folds, copies_of(data.series))
    return notes
