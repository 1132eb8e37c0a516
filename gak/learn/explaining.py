"""Which parts of a series, and which training series, a prediction rests on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gak.context import in_turn, part
from gak.datasets import Dataset
from gak.datasets.repeating import Prepared
from gak.learn.embedding import Embedding
from gak.learn.evidence import evidence
from gak.learn.heads.classes import ClassHead
from gak.learn.heads.numbers import NumberHead
from gak.learn.model import Model

_VOTERS = 100
_NEIGHBOURS = 5
_STAND_INS = 5

Margin = Callable[[np.ndarray], np.ndarray]  # from rows (series, reference) to (series,)


class Explanation(NamedTuple):
    """Why `label` beats `rival`. Evidence is in log odds, and is negative for the rival."""

    label: Any
    rival: Any
    probabilities: np.ndarray  # in the order of the model's classes_
    evidence: np.ndarray  # for each point
    channels: np.ndarray  # the evidence of each channel
    neighbours: np.ndarray  # the positions of the five training series whose labels count most
    votes: np.ndarray  # how much each counts. Those of all training series add up to about 1.
    ids: np.ndarray | None  # theirs, if the training set had ids
    examples: np.ndarray  # the positions of the most similar series of `label`, and of `rival`


class NumberExplanation(NamedTuple):
    """Why `value` is not `mean`. Evidence is in the target's unit, and raises the prediction."""

    value: float
    mean: float  # of the training targets
    evidence: np.ndarray  # these are as in Explanation
    channels: np.ndarray
    neighbours: np.ndarray
    votes: np.ndarray
    ids: np.ndarray | None


class Subject(NamedTuple):
    """The one series that is to be explained."""

    given: Dataset
    prepared: Prepared
    row: np.ndarray  # (reference,)


def explain_class(model: Model[ClassHead], subject: Subject) -> Explanation:
    head = model.head
    probabilities = head.probabilities(subject.row[None])[0]
    chosen, rival = np.argsort(-probabilities, kind="stable")[:2]
    ours = _most_similar(subject.row, head.codes == chosen)
    theirs = _most_similar(subject.row, head.codes == rival)

    def margin(rows: np.ndarray) -> np.ndarray:
        logits = head.logits(rows)
        return logits[:, chosen] - logits[:, rival]

    classes = head.classes[[chosen, rival]].tolist()
    along_time, by_channel = _evidence_in_recording(model.embedding, subject, margin, theirs)
    neighbours, votes, ids = _voters(model, subject.row)
    return Explanation(
        label=classes[0],
        rival=classes[1],
        probabilities=probabilities,
        evidence=along_time,
        channels=by_channel,
        neighbours=neighbours,
        votes=votes,
        ids=ids,
        examples=model.embedding.positions[[ours[0], theirs[0]]],
    )


def explain_number(model: Model[NumberHead], subject: Subject) -> NumberExplanation:
    head = model.head
    value = float(head.predict(subject.row[None])[0])
    sign = 1 if value >= head.mean else -1
    from_mean = np.abs(head.targets)
    middling = _most_similar(subject.row, from_mean <= np.quantile(from_mean, 0.2))
    along_time, by_channel = _evidence_in_recording(
        model.embedding, subject, lambda rows: sign * head.predict(rows), middling
    )
    voters = _voters(model, subject.row)
    return NumberExplanation(value, head.mean, sign * along_time, sign * by_channel, *voters)


def _most_similar(row: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
    """The wanted references, from the most similar on. If the landmarks have none, all of them."""
    order = np.argsort(-row, kind="stable")
    return order[is_wanted[order]] if is_wanted.any() else order


def _evidence_in_recording(
    embedding: Embedding, subject: Subject, margin: Margin, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What the margin loses as the series fades into the first of the references `others`.

    The evidence is (point,) and (channel,). Each window speaks for the points that it covers.
    """
    stand_ins = [embedding.references[at] for at in others[:_STAND_INS]]

    def margins(series: list[np.ndarray]) -> np.ndarray:
        return np.concatenate([margin(rows) for rows in embedding.rows(series)])

    points = np.linspace(0, 1, len(subject.given.series[0]))
    total = np.zeros(len(points))
    covering = np.zeros(len(points))
    by_channel = []
    windows = list(zip(subject.prepared.series, subject.prepared.spans, strict=True))
    for window, (first, last) in in_turn(windows):
        along_time, of_channels = evidence(window, stand_ins, margins)
        is_covered = (first - 1e-12 <= points) & (points <= last + 1e-12)
        own_points = np.linspace(first, last, len(window))
        total[is_covered] += np.interp(points[is_covered], own_points, along_time)
        covering += is_covered
        by_channel.append(of_channels)
    return total / covering.clip(1), np.mean(by_channel, axis=0)


def _voters(
    model: Model[ClassHead] | Model[NumberHead], row: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """The positions, votes and ids of the training series that count most.

    Ridge regression's scores are a weighted sum of the training targets, with the weights
    (K + penalty · I)⁻¹ k(x). They are solved for among the most similar references, which screen
    off the rest.
    """
    embedding = model.embedding
    penalty = model.head.regression.penalty + model.head.regression.shift
    nearest = np.argsort(-row, kind="stable")[:_VOTERS]
    with part(1, 1):
        gram = embedding.kernel([embedding.references[at] for at in nearest])
    weights = np.linalg.solve(gram + 1 + penalty * np.eye(len(gram)), row[nearest] + 1)
    greatest = np.argsort(-weights, kind="stable")[:_NEIGHBOURS]
    voters = nearest[greatest]
    ids = None if embedding.ids is None else embedding.ids[voters]
    return embedding.positions[voters], weights[greatest], ids
