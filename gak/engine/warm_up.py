"""Compile every sweep, or load it from the cache, so that no later call has to wait."""

import numpy as np

from gak.engine.block import FEWEST_IN_LANES, Spec, log_block, log_each
from gak.engine.pairs import of_block
from gak.engine.patterns import TAPS, mean_responses
from gak.engine.recurrences import RECURRENCES
from gak.engine.texture import roots_of_changes
from gak.engine.vector import LANES


def compile_all() -> None:
    near_and_far = [np.zeros((1, 1)), np.full((1, 1), 100.0)] * FEWEST_IN_LANES
    for kind in RECURRENCES:
        log_block(Spec(kind), near_and_far, near_and_far, 0)
        log_each(Spec(kind), near_and_far, near_and_far)
    of_block(Spec("ga"), [near_and_far[0]] * 2, near_and_far[:2], 1, False)
    of_block(Spec("ga", 1e-3), near_and_far[:1], near_and_far[1:2], 1, False)
    point = np.zeros((1, 1, 1))
    mean_responses(point, 1, np.zeros((TAPS, LANES)), np.zeros(LANES))
    roots_of_changes(point, 1, np.arange(2), 0.0)
