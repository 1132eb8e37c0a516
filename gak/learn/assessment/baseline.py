"""The nearest neighbour under DTW, which a model should beat."""

import numpy as np

from gak.context import in_turn
from gak.datasets import Dataset
from gak.kernels import DTW
from gak.learn.folds import Folds
from gak.views import Averaged

MAX_POINTS = 512  # as DTW's time grows with the square of the length
_ENTRIES_IN_CHUNK = 2**22


def _chunks(positions: np.ndarray, width: int) -> list[np.ndarray]:
    size = _ENTRIES_IN_CHUNK // width + 1
    return np.split(positions, range(size, len(positions), size))


def nearest_neighbour(train: Dataset, test: Dataset) -> np.ndarray:
    """For each test series, the position of the training series that is nearest under DTW."""
    nearest = []
    for rows in in_turn(_chunks(np.arange(len(test.series)), len(train.series))):
        logs = DTW().log([test.series[at] for at in rows], train.series)
        nearest.append(logs.argmax(axis=1))
    return np.concatenate(nearest)


def nearest_in_folds(series: list[np.ndarray], folds: Folds) -> np.ndarray:
    """For each tested series, fold by fold, the position of its nearest training series.

    Long series are averaged down. A distance serves both folds that need it, as each trains on
    what the others test.
    """
    series = [x if len(x) <= MAX_POINTS else Averaged(MAX_POINTS)(x) for x in series]
    best = np.full(len(series), -np.inf)
    nearest = np.zeros(len(series), int)

    def note(rows: np.ndarray, columns: np.ndarray, logs: np.ndarray) -> None:
        greatest = logs.max(axis=1)
        is_nearer = greatest > best[rows]
        best[rows[is_nearer]] = greatest[is_nearer]
        nearest[rows[is_nearer]] = columns[logs.argmax(axis=1)[is_nearer]]

    blocks = []
    is_done = np.full(len(series), False)
    for train, test in folds:
        columns = train[~is_done[train]]
        blocks += [(rows, columns) for rows in _chunks(test, len(train)) if len(columns)]
        is_done[test] = True
    for rows, columns in in_turn(blocks):
        logs = DTW().log([series[at] for at in rows], [series[at] for at in columns])
        note(rows, columns, logs)
        note(columns, rows, logs.T)
    return nearest[np.concatenate([test for _, test in folds])]
