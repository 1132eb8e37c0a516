"""How well timelines agree with their recordings' own labels. Unlabelled points do not count."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gak.learn.timeline.recording import Recording
from gak.learn.timeline.runs import Runs, given_labels
from gak.learn.timeline.timelines import segment_table


class Score(NamedTuple):
    """pieces: a row for each part of a recording with one true and one predicted label.

    Its columns are recording and segment (numbers), label, predicted, points and duration.
    """

    pieces: pd.DataFrame
    true_segments: int
    predicted_segments: int
    found_segments: int

    @classmethod
    def of(cls, recordings: list[Recording], predictions: list[np.ndarray]) -> "Score":
        """`predictions` has a label for each point of each recording."""
        scores = [_score(*pair) for pair in zip(recordings, predictions, strict=True)]
        pieces, *counts = zip(*scores, strict=True)
        return cls(pd.concat(pieces, ignore_index=True), *map(sum, counts))

    @property
    def is_right(self) -> np.ndarray:
        return (self.pieces["label"] == self.pieces["predicted"]).to_numpy()

    @property
    def accuracy(self) -> float:
        return float(np.average(self.is_right, weights=self.pieces["points"]))

    @property
    def f1(self) -> float:
        return 2 * self.found_segments / (self.true_segments + self.predicted_segments)

    @property
    def majority_share(self) -> float:
        points = self.pieces.groupby("label")["points"].sum()
        return float(points.max() / points.sum())

    @property
    def counts(self) -> str:
        return (
            f"{self.found_segments:,} of {self.true_segments:,} true segments were found, "
            f"among {self.predicted_segments:,} predicted ones."
        )

    def durations(self) -> pd.DataFrame:
        """A row for each label: its true and its predicted total, and two errors.

        Both errors are shares of the true total. `error` is that of the total, and `mean_error`
        adds up those of each recording, so that they cannot cancel.
        """
        by_recording = {
            name: self.pieces.groupby([column, "recording"])["duration"].sum()
            for name, column in (("true", "label"), ("predicted", "predicted"))
        }
        each = pd.concat(by_recording, axis=1).fillna(0)
        each["error"] = each["predicted"] - each["true"]
        each["mean_error"] = each["error"].abs()
        totals = each.groupby(level=0).sum().round(9)
        for name in ("error", "mean_error"):
            totals[name] /= totals["true"].where(totals["true"] > 0)
        return totals.rename_axis("label").reset_index()


def _score(recording: Recording, predicted_labels: np.ndarray) -> Score:
    true_labels = given_labels(recording)
    true = Runs.of(true_labels, recording.gaps)
    predicted = Runs.of(np.where(true_labels == "", "", predicted_labels), recording.gaps)
    starts = np.union1d(true.starts, predicted.starts)
    pieces = Runs(starts, np.append(starts[1:], len(recording)), true_labels[starts]).labelled()
    in_true = true.starts.searchsorted(pieces.starts, side="right") - 1
    in_predicted = predicted.starts.searchsorted(pieces.starts, side="right") - 1

    # A segment is found if one of its label overlaps it by more than half of their union.
    unions = true.lengths[in_true] + predicted.lengths[in_predicted] - pieces.lengths
    is_found = (pieces.labels == predicted.labels[in_predicted]) & (2 * pieces.lengths > unions)
    spans = segment_table(recording, pieces)
    columns = {
        "recording": recording.at,
        "segment": in_true,
        "label": pieces.labels,
        "predicted": predicted.labels[in_predicted],
        "points": pieces.lengths,
        "duration": spans["end"] - spans["start"],
    }
    counts = len(true.labelled().starts), len(predicted.labelled().starts), int(is_found.sum())
    return Score(pd.DataFrame(columns), *counts)
