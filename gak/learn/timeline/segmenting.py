"""The segmenter's head, and how it labels a recording."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import minimum_filter1d
from scipy.special import log_softmax

from gak.context import in_turn
from gak.datasets.fill_values import FillValues
from gak.datasets.timing.grid import Grid
from gak.learn.heads.classes import ClassHead
from gak.learn.model import Head, Model
from gak.learn.timeline.lessons import Zoom
from gak.learn.timeline.recording import Block, Recording
from gak.learn.timeline.runs import Runs
from gak.learn.timeline.smoothing import places_of_changes, viterbi
from gak.learn.timeline.strangeness import Familiar, summaries

FRAMES_IN_WINDOW = 4
_FRAMES_IN_CHUNK = 500
_VALUES_IN_CHUNK = 2**20
_LEAST_LOG = -7.0  # so that no single frame can force a segment
_ODDS_OF_STRANGE = 20  # the power of the strangeness that gives the odds of unknown
_WHOLLY_STRANGE = 2


@dataclass(frozen=True, eq=False)
class SegmentHead(Head):
    """Labels frames, each by the window around it. Its states are the classes, and then unknown.

    window, steps: as in `Zoom`.
    transitions: log probabilities from one frame's state to the next one's, (state, state).
    weight: of a frame's log probabilities against those, as neighbours repeat each other.
    units: each channel's deviation in the training recordings.
    span: the least and the greatest value of the training recordings, (2, channel).
    """

    labels_points = True

    classifier: ClassHead
    window: int
    steps: int
    transitions: np.ndarray
    weight: float
    familiar: Familiar
    units: np.ndarray
    span: np.ndarray

    @property
    def classes(self) -> np.ndarray:
        return self.classifier.classes

    @property
    def unknown(self) -> str:
        """The label of what is unlike all that was learnt."""
        name = "unknown"
        while name in self.classes:
            name = f"({name})"
        return name

    @property
    def states(self) -> np.ndarray:
        return np.append(self.classes, self.unknown)


def hop_of(window: int) -> int:
    """The points from one frame to the next."""
    return max(1, round(window / FRAMES_IN_WINDOW))


class Frames(NamedTuple):
    """What the windows around some points of a recording show."""

    centres: np.ndarray  # (frame,)
    logs: np.ndarray  # of each class's probability, (frame, class)
    strangeness: np.ndarray  # (frame,)

    @classmethod
    def joined(cls, parts: list["Frames"]) -> "Frames":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def state_logs(self) -> np.ndarray:
        """With the last state, unknown, as (frame, state)."""
        odds = _ODDS_OF_STRANGE * np.log(self.strangeness.clip(1e-3))
        return log_softmax(np.column_stack([self.logs, odds]), axis=1)


def segment(
    model: Model[SegmentHead], recording: Recording, grid: Grid | None
) -> tuple[Runs, Frames]:
    """`grid` is the one that the recording must still be brought to, if any."""
    head = model.head
    starts = []
    states = []
    parts = []
    for within in recording.unbroken:
        blocks = recording.blocks(within, head.window, grid)
        frames = Frames.joined([_frames(model, block) for block in blocks])
        # A window is strange well before its centre reaches the strange part.
        frames = frames._replace(strangeness=minimum_filter1d(frames.strangeness, 3))
        logs = frames.state_logs
        path = viterbi(head.weight * logs.clip(_LEAST_LOG), head.transitions)
        changes = places_of_changes(logs, path, frames.centres + 0.5)
        starts.append(np.r_[within.start, changes.round().astype(int)])
        states.append(path[np.r_[0, np.flatnonzero(np.diff(path)) + 1]])
        parts.append(frames)
    labels = head.states[np.concatenate(states)]
    return Runs.from_starts(np.concatenate(starts), labels, recording), Frames.joined(parts)


def _frames(model: Model[SegmentHead], block: Block) -> Frames:
    head = model.head
    count = block.own.stop - block.own.start
    hop = hop_of(head.window)
    centres = block.own.start + np.arange(min(hop, count) // 2, count, hop)
    (values,) = FillValues.beyond(head.span, [block.values]).bridged()
    zoom = Zoom(head.window, head.steps)

    logs = np.empty((len(centres), len(head.classes)), np.float32)
    strangeness = np.empty(len(centres), np.float32)
    size = min(_FRAMES_IN_CHUNK, _VALUES_IN_CHUNK // (head.window * values.shape[1]) + 1)
    for first in in_turn(range(0, len(centres), size)):
        chunk = slice(first, first + size)
        windows = zoom.around(values, centres[chunk])
        coarse = zoom.averaged(windows)
        rows = np.concatenate(list(model.embedding.rows(list(coarse))))
        logs[chunk] = log_softmax(head.classifier.logits(rows), axis=1)
        strangeness[chunk] = head.familiar.strangeness(summaries(windows, coarse, head.units))
    if len(values) < hop:  # mirrored to a whole window, so few points could look like anything
        strangeness[:] = _WHOLLY_STRANGE
    return Frames(block.positions[centres], logs, strangeness)
