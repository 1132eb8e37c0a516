"""Fit a segmenter: choose its window, learn what each label looks like, and how labels follow."""

import warnings

import numpy as np

from gak.checks import check_whole
from gak.context import in_turn, part
from gak.datasets import DataError, Dataset
from gak.datasets.fill_values import extremes
from gak.datasets.windows import Extent, Windows
from gak.learn.embedding.fitting import NothingToLearn, Sample
from gak.learn.heads.choosing import choose_kernel
from gak.learn.heads.classes import fit_classifier
from gak.learn.heads.problems import ClassProblem
from gak.learn.inputs import without_fills
from gak.learn.model import Model
from gak.learn.timeline.lessons import Segments, Zoom
from gak.learn.timeline.runs import has_labels
from gak.learn.timeline.segmenting import SegmentHead, hop_of
from gak.learn.timeline.smoothing import log_transitions
from gak.learn.timeline.strangeness import Familiar
from gak.learn.training import TrainingSet
from gak.views import Resampled

_WINDOWS = 3000
_WINDOWS_IN_TRIAL = 200
_LANDMARKS = 400  # they set the cost of labelling
_SHORT_WINDOW = 64  # points
_LONGEST_WINDOW = 4096
_COARSE_STEPS = 8
_FINE_STEPS = 64
# What a zoom must gain, as a share of the loss of guessing. Long windows miss brief segments.
_PRICE_OF_LENGTH = 0.1  # for each doubling
_PRICE_OF_DETAIL = 0.08
_WINDOWS_IN_SEGMENT = 5  # where the training set does not say
_CHANCE_OF_UNKNOWN = 1e-3  # for each frame


def check_recordings(data: Dataset) -> None:
    """A segmenter needs whole, labelled recordings."""
    if not isinstance(data, Dataset):
        raise ValueError(
            "A segmenter learns from a gak.Dataset, such as gak.Dataset(series, point_labels=…), "
            f"not a {type(data).__name__}."
        )
    if not has_labels(data):
        raise DataError(
            "The recordings have no labels to learn from. Give each point a label, "
            "or record each activity apart and label the recordings."
        )
    for step in data.preparation:
        if isinstance(step, Windows | Resampled):
            raise DataError(
                f"A segmenter needs whole recordings at their own pace. Leave out {step.as_code()}."
            )


def fit_segmenter(
    data: Dataset, window: Extent | None, rng: np.random.RandomState
) -> Model[SegmentHead]:
    """With `window` None, it is chosen."""
    data = without_fills(data.evened())
    segments = Segments.of(data)
    for label in segments.slips:
        cause = f"Too few points have the label {label!r} to learn it. Is it mistyped?"
        warnings.warn(cause, stacklevel=3)
    windows = _windows(segments) if window is None else [_points_in(window, data)]
    with part(0, 0.4):
        zoom = _best_zoom(segments, windows, rng)
    lesson = segments.lesson(zoom, _WINDOWS, rng)
    windows_set = Dataset(list(lesson.windows), channel_names=data.channel_names)
    labels = segments.classes[lesson.codes]
    with part(0.4, 1):
        training = TrainingSet.of(windows_set, labels, None, groups=lesson.groups)
        model = fit_classifier(training, _LANDMARKS, rng)
    familiar = Familiar.of(lesson.summaries, lesson.codes, lesson.groups, rng)

    durations = segments.durations
    if not segments.shows_durations:
        durations = np.full(len(durations), _WINDOWS_IN_SEGMENT * zoom.window)
    transitions = log_transitions(segments.changes, durations / hop_of(zoom.window))
    # Where segments are long, a few doubtful windows in a row are no reason to begin one.
    weight = 2 * min(1, np.sqrt(zoom.window / durations.min()))
    low, high = extremes(data.series)
    span = np.array([low.min(axis=0), high.max(axis=0)])
    head = SegmentHead(
        model.head, *zoom, _with_unknown(transitions), float(weight), familiar, segments.units, span
    )
    return Model(data.recipe, model.embedding, head, model.profile, bridges_fills=True)


def _points_in(window: Extent, data: Dataset) -> int:
    points = Windows.of(data, window).length
    check_whole("A window's length", points, 2)
    longest = max(map(len, data.series))
    if points > longest:
        raise DataError(
            f"The window of {points:,} points is longer than any recording, of up to {longest:,}."
        )
    return points


def _check_labels_last(segments: Segments) -> None:
    """Labels on single points give no duration to choose a window by."""
    is_sparse = 2 * segments.lengths.sum() < sum(map(len, segments.recordings))
    if is_sparse and segments.lengths.max() == 1:
        raise DataError(
            f"Only {len(segments.lengths):,} single points have a label. If each marks where an "
            "activity begins, repeat it in every row of the activity. "
            "If they are spot checks, give a window."
        )


def _windows(segments: Segments) -> list[int]:
    """Up to four lengths to try, from a short one to the briefest label's usual duration."""
    _check_labels_last(segments)
    briefest = max(2, int(segments.durations.min()))
    if segments.shows_durations:
        longest = briefest
        shortest = briefest if briefest < 3 * _SHORT_WINDOW else _SHORT_WINDOW
    else:
        shortest = int(np.clip(briefest // 2, 2, _SHORT_WINDOW))
        longest = max(shortest, briefest // _WINDOWS_IN_SEGMENT)
    longest = min(longest, _LONGEST_WINDOW)
    count = min(4, int(np.log2(longest / shortest)) + 1)
    return np.geomspace(shortest, longest, count).round().astype(int).tolist()


def _best_zoom(segments: Segments, windows: list[int], rng: np.random.RandomState) -> Zoom:
    """Short and coarse, unless held-out windows show that a longer or finer one is better."""
    options = [
        Zoom(window, steps)
        for window in windows
        for steps in sorted({min(window, _COARSE_STEPS), min(window, _FINE_STEPS)})
    ]
    if len(options) == 1:
        return options[0]
    seed = rng.randint(2**31)
    best = options[0]
    least = np.inf
    for zoom in in_turn(options):
        price = _PRICE_OF_LENGTH * np.log2(zoom.window / windows[0])
        price += _PRICE_OF_DETAIL * (zoom.steps > _COARSE_STEPS)
        if price < least:
            cost = price + _loss(segments, zoom, np.random.RandomState(seed))
            best, least = min((best, least), (zoom, cost), key=lambda pair: pair[1])
    return best


def _loss(segments: Segments, zoom: Zoom, rng: np.random.RandomState) -> float:
    windows, _, codes, groups = segments.lesson(zoom, _WINDOWS_IN_TRIAL, rng)
    _, numbers = np.unique(groups, return_inverse=True)
    problem = ClassProblem(numbers, codes, np.ones(len(codes)))
    try:
        return choose_kernel(Sample(list(windows)), problem, False, rng).fit.loss
    except NothingToLearn:  # averaging has left nothing
        return np.inf


def _with_unknown(transitions: np.ndarray) -> np.ndarray:
    """With a last state, which is rarely entered or left, and costs nothing to stay in."""
    wider = np.pad(transitions, (0, 1), constant_values=np.log(_CHANCE_OF_UNKNOWN))
    wider[-1, -1] = transitions.diagonal().max()
    return wider
