"""Which steps a series has been through, even once it has left its set.

scikit-learn's tools, and users, make lists of their own from `data.series`. A model must not take
a step again on those, so each prepared array is known here for as long as it lives.
"""

import weakref

import numpy as np

from gak.datasets.errors import DataError
from gak.step import Step

_steps_by_identity: dict[int, tuple[Step, ...]] = {}


def remember_steps(series: list[np.ndarray], steps: tuple[Step, ...]) -> None:
    if not steps:
        return
    for x in series:
        if id(x) not in _steps_by_identity:
            weakref.finalize(x, _steps_by_identity.pop, id(x))
        _steps_by_identity[id(x)] = steps


def steps_of(series: list[np.ndarray]) -> tuple[Step, ...]:
    """Those that the series went through in a set. Of any other arrays, none are known."""
    found = {_steps_by_identity.get(id(x), ()) for x in series}
    if len(found) > 1:
        raise DataError(
            "Some of these series went through steps in a Dataset, such as z_normalise, that the "
            "others did not. Pass each kind apart."
        )
    return found.pop()
