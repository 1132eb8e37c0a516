"""An honest estimate of how well a segmenter will do on new recordings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from gak.checks import check_whole
from gak.context import in_turn, part
from gak.datasets import DataError, Dataset
from gak.datasets.fill_values import FillValues
from gak.learn.assessment.findings import Findings, confusion_of, printed_confusion
from gak.learn.assessment.losses import POINTS_RIGHT, Losses
from gak.learn.assessment.reports import interval, leaks
from gak.learn.assessment.setup import groups_in_words
from gak.learn.assessment.trial import Trial
from gak.learn.estimators.segmenter import AutoSegmenter
from gak.learn.folds import FOLDS, Folds, copies_of, grouped_folds, with_groups
from gak.learn.timeline.fitting import check_recordings
from gak.learn.timeline.lessons import Segments
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs, given_labels
from gak.learn.timeline.scoring import Score
from gak.learn.timeline.timelines import Timeline, all_segments, timelines_of
from gak.text import printable


@dataclass(frozen=True, eq=False, repr=False)
class SegmentEvaluation(Findings):
    """Of the recordings that were tested. It prints as a report."""

    accuracy: float  # the share of labelled points that are right
    interval: tuple[float, float]  # 95%
    f1: float  # over segments
    majority_share: float
    durations: pd.DataFrame  # label, true, predicted, error and mean_error, for each label
    method: str
    notes: list[str]
    predictions: pd.DataFrame  # series, start, end, label, probability, fold and group
    confusion: pd.DataFrame  # in points, with a row for each true label
    timelines: dict[int, Timeline]  # by the recording's position in the set
    models: tuple[Any, ...] = ()

    measure = POINTS_RIGHT

    def __repr__(self) -> str:
        low, high = self.interval
        percent = {"error": "{:+.1%}".format, "mean_error": "{:.1%}".format}
        unit = f" ({self.setup.time_unit})" if self.setup else ""
        lines = [
            f"Points right: {self.accuracy:.1%} (95% interval: {low:.1%} to {high:.1%})",
            f"F1 over segments: {self.f1:.3f}",
            self.method,
            f"Most common label's share: {self.majority_share:.1%}",
            f"Each label's total duration{unit}, and its mean error in one recording:",
            self.durations.to_string(
                index=False, na_rep="", float_format="{:.5g}".format, formatters=percent
            ),
            *printed_confusion(self.confusion),
        ]
        return printable("\n".join([*lines, *self.notes, *self._closing_lines()]))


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
) -> tuple[SegmentEvaluation, Trial]:
    """The report has each fold's model."""
    division = divide(data, folds, rng)
    models = []
    found: dict[int, Timeline] = {}
    for number, (train, test) in enumerate(in_turn(division.folds)):
        models.append(clone(model))
        timelines = _try_on_fold(models[-1], division.pieces, train, test)
        for at, timeline in zip(test, timelines, strict=True):
            found[at] = replace(timeline, segments=timeline.segments.assign(fold=number))

    recordings = Recording.all_of(data)
    by_recording = _by_recording(found, division, recordings)
    predictions = [timeline.point_labels for timeline in by_recording.values()]
    score = Score.of([recordings[at] for at in by_recording], predictions)
    pieces = score.pieces
    report = SegmentEvaluation(
        accuracy=score.accuracy,
        interval=_interval(score, data, len(division.folds) > 1),
        f1=score.f1,
        majority_share=score.majority_share,
        durations=score.durations(),
        method=f"{score.counts} {division.method}",
        notes=_notes(data, division, models),
        predictions=_with_groups(by_recording, data),
        confusion=confusion_of(pieces["label"], pieces["predicted"], pieces["points"]),
        timelines=by_recording,
        models=tuple(models),
    )
    return report, _trial(model, division, found, pieces.groupby("label")["points"].sum().idxmax())


def _try_on_fold(
    model: AutoSegmenter, data: Dataset, train: np.ndarray, test: np.ndarray
) -> list[Timeline]:
    with part(0, 0.7):
        model.fit(data.select(train))
    with part(0.7, 1), model._working(None, None):
        return timelines_of(model.model_, data.select(test))


def _wrong_points(data: Dataset, positions: np.ndarray, answers: Iterable[Any]) -> np.ndarray:
    """For each of these recordings. An answer is a label for each point, or one for all."""
    truths = map(given_labels, Recording.all_of(data.select(positions)))
    pairs = zip(truths, answers, strict=False)
    return np.array([np.sum((truth != answer) & (truth != "")) for truth, answer in pairs], float)


def _losses_in_fold(
    model: AutoSegmenter, data: Dataset, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    timelines = _try_on_fold(model, data, train, test)
    return _wrong_points(data, test, (timeline.point_labels for timeline in timelines))


def _trial(
    model: AutoSegmenter, division: Division, found: dict[int, Timeline], commonest: str
) -> Trial:
    data = division.pieces
    tested = np.array(list(found))
    losses = Losses(
        POINTS_RIGHT,
        totals=_wrong_points(data, tested, (each.point_labels for each in found.values())),
        weights=_wrong_points(data, tested, repeat("")),
        groups=None if data.groups is None else data.groups[tested],
    )
    guessing = losses.with_totals(_wrong_points(data, tested, repeat(commonest)))
    return Trial(model, data, division.folds, _losses_in_fold, losses, guessing)


def _with_groups(timelines: dict[int, Timeline], data: Dataset) -> pd.DataFrame:
    segments = all_segments(list(timelines.values()))
    if data.groups is None:
        return segments
    counts = [len(timeline.segments) for timeline in timelines.values()]
    return segments.assign(group=np.repeat(data.groups[list(timelines)], counts))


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
    _, kind = groups_in_words(data)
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
