"""Compile the engine, or load it from the cache, so that no later call has to wait.

Each part is compiled by running it on the least input that reaches it.
"""

from collections.abc import Callable

import numpy as np

from gak.engine.block import FEWEST_IN_LANES, Spec, log_each
from gak.engine.gram import log_gram
from gak.engine.patterns import TAPS, mean_responses
from gak.engine.recurrences import RECURRENCES
from gak.engine.texture import roots_of_changes
from gak.engine.vector import LANES
from gak.engine.weights import BackwardPass

_HERE, _FAR = [np.zeros((1, 1))], [np.full((1, 1), 100.0)]


def _sum() -> None:
    log_each(Spec("ga"), _HERE, _HERE)


def _weights() -> None:
    next(BackwardPass(Spec("ga"), _HERE, _HERE).runs(is_exact=True))


def _path() -> None:
    log_each(Spec("dtw"), _HERE, _HERE)


def _grams() -> None:
    for kind in RECURRENCES:
        log_each(Spec(kind), _HERE, _HERE)
    log_gram(Spec("ga"), _HERE * FEWEST_IN_LANES, None)


def _features() -> None:
    point = np.zeros((1, 1, 1))
    mean_responses(point, 1, np.zeros((TAPS, LANES)), np.zeros(LANES))
    roots_of_changes(point, 1, np.arange(2), 0.0)


def _gradients() -> None:
    BackwardPass(Spec("ga"), _HERE * 2, _HERE + _FAR).gradients()


Parts = dict[str, Callable[[], None]]  # by what each computes

FOR_ONE_ALIGNMENT: Parts = {
    "GA's sum over all alignments": _sum,
    "the weights of the alignments": _weights,
    "DTW's cheapest path": _path,
}
ALL_PARTS: Parts = FOR_ONE_ALIGNMENT | {
    "the kernels for whole sets": _grams,
    "the classifier's features": _features,
    "the gradients, for averages": _gradients,
}


def compile_all() -> None:
    for compile_part in ALL_PARTS.values():
        compile_part()
