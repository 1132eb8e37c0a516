"""Compile every sweep, or load it from the cache, so that no later call has to wait."""

import numpy as np

from gak.engine.block import FEWEST_IN_LANES, Spec, log_block, log_self
from gak.engine.patterns import TAPS, mean_responses
from gak.engine.recurrences import RECURRENCES
from gak.engine.texture import roots_of_changes
from gak.engine.vector import LANES
from gak.engine.weights import of_block


def compile_all() -> None:
    near_and_far = [np.zeros((1, 1)), np.full((1, 1), 100.0)] * FEWEST_IN_LANES
    for kind in RECURRENCES:
        log_block(Spec(kind), near_and_far, near_and_far, 0)
        log_self(Spec(kind), near_and_far)
    of_block(Spec("ga"), near_and_far[0], near_and_far[:2], 1)
    point = np.zeros((1, 1, 1))
    mean_responses(point, 1, np.zeros((TAPS, LANES)), np.zeros(LANES))
    roots_of_changes(point, 1, np.arange(2), 0.0)
