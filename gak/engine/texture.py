"""How much series rise, fall and bend, part by part."""

import math

import numpy as np

from gak.engine.compiling import compiled


def roots_of_changes(X: np.ndarray, zoom: int, edges: np.ndarray, floor: float) -> np.ndarray:
    """The mean root of the rise, the fall and either bend between points `zoom` apart.

    X: (series, channel, time).
    edges: of the parts, from 0 to the length. The result is (series, channel, 4, part).
    floor: is added under each root.
    """
    means = np.empty((*X.shape[:2], 4, len(edges) - 1))
    rows = np.require(X, float, ["C", "W"]).reshape(-1, X.shape[-1])
    _fill(rows, zoom, edges, floor, means.reshape(len(rows), 4, -1))
    return means


@compiled
def _fill(rows: np.ndarray, zoom: int, edges: np.ndarray, floor: float, out: np.ndarray) -> None:
    least = math.sqrt(floor)
    for row in range(len(rows)):
        x = rows[row]
        for part in range(len(edges) - 1):
            rise = fall = hollow = crest = 0.0
            for at in range(edges[part], edges[part + 1]):
                after = x[min(at + zoom, len(x) - 1)]
                before = x[max(at - zoom, 0)]
                slope = after - x[at]
                root = math.sqrt(abs(slope) + floor)
                rise += root if slope > 0 else least
                fall += least if slope > 0 else root
                bend = after + before - 2 * x[at]
                root = math.sqrt(abs(bend) + floor)
                hollow += root if bend > 0 else least
                crest += least if bend > 0 else root
            count = edges[part + 1] - edges[part]
            out[row, 0, part] = rise / count
            out[row, 1, part] = fall / count
            out[row, 2, part] = hollow / count
            out[row, 3, part] = crest / count
