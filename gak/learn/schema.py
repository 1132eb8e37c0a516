"""What a model file may hold, and how each value becomes JSON and arrays.

In the JSON tree, a list is a tuple, and a dict of one entry names a kind of value.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from gak.datasets.recipe import Recipe, step_named
from gak.engine.block import lengths_of
from gak.kernels import DTAK, DTW, GA, Sum, Viewed
from gak.learn.embedding import Embedding
from gak.learn.embedding.standardising import Standardiser
from gak.learn.embedding.views import FittedView
from gak.learn.heads.classes import ClassHead
from gak.learn.heads.clusters import ClusterHead, Partition
from gak.learn.heads.numbers import NumberHead
from gak.learn.heads.projection import Projection
from gak.learn.heads.regression import Regression
from gak.learn.heads.svm import Candidate, SVMHead
from gak.learn.model import Head, Model
from gak.learn.profile import Ranges, TrainingProfile
from gak.learn.timeline.segmenting import SegmentHead
from gak.learn.timeline.strangeness import Familiar
from gak.step import Step

# Users' files and pickles hold these names. A new field needs a default that gives the old
# answers. Any other change needs a new version of the format, and a migration.
FIELDS: dict[type, tuple[str, ...]] = {
    Model: ("recipe", "embedding", "head", "profile", "bridges_fills"),
    Embedding: ("kernel", "references", "positions", "ids", "channel_names"),
    GA: ("temperature", "sigma", "T", "lam", "local"),
    DTW: ("temperature", "T"),
    DTAK: ("temperature", "sigma"),
    Sum: ("kernels", "weights"),
    Viewed: ("kernel", "view"),
    FittedView: ("name", "standardiser", "drawn", "median", "spread", "axes"),
    Standardiser: ("length", "mean", "deviation", "axes", "averages", "trend"),
    Head: (),
    ClassHead: ("regression", "classes", "slope", "offsets", "codes"),
    NumberHead: ("regression", "mean", "unit", "targets", "shift", "log_centre", "least"),
    SegmentHead: (
        "classifier",
        "window",
        "steps",
        "transitions",
        "weight",
        "familiar",
        "units",
        "span",
    ),
    Familiar: ("deviations", "known", "reaches"),
    Regression: ("coefficients", "penalty", "shift", "quality", "view_qualities"),
    ClusterHead: ("projection", "places", "typicality", "seed", "silhouettes", "partition"),
    Projection: ("mean", "axes"),
    Partition: ("centres", "labels", "medoids", "members", "owners"),
    SVMHead: ("classes", "dual_coef", "intercepts", "support_counts", "C", "shift", "candidates"),
    Candidate: ("kernel", "C", "error"),
    TrainingProfile: ("resemblances", "ranges"),
    Ranges: ("lengths", "values", "swings"),
}

Makers = Mapping[str, Callable[[Any], Any]]  # for each kind, from its decoded content to its value


def from_fields(kind: Callable[..., Any], fields: Any) -> Any:
    return kind(**dict(fields))


def split_series(points: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
    return np.split(points, lengths.cumsum()[:-1])


# A file can make these and nothing else.
MAKERS: Makers = {
    "objects": partial(np.array, dtype=object),
    "series": lambda content: split_series(*content),
    "dict": dict,
    "recipe": Recipe.from_json,
    "step": lambda content: step_named(*content),
    **{kind.__name__: partial(from_fields, kind) for kind in FIELDS},
}


def encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """The value's JSON tree. Its arrays are added to the list."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return [encoded(each, arrays) for each in value]
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        arrays.append(value)
        return {"array": len(arrays) - 1}
    kind, content = _kind_and_content(value)
    return {kind: encoded(content, arrays)}


def _kind_and_content(value: Any) -> tuple[str, Any]:
    if type(value) in FIELDS:
        fields = tuple((name, getattr(value, name)) for name in FIELDS[type(value)])
        return type(value).__name__, fields
    if isinstance(value, np.ndarray):
        return "objects", tuple(value.tolist())
    if isinstance(value, list):
        return "series", (np.concatenate(value), lengths_of(value))
    if isinstance(value, dict):
        return "dict", tuple(value.items())
    if isinstance(value, Recipe):
        return "recipe", value.to_json()
    if isinstance(value, Step):
        return "step", (type(value).__name__, value.fields())
    raise ValueError(
        f"A model file holds no code, so it cannot hold {getattr(value, '__name__', value)}. "
        "Keep this model with pickle."
    )


def decoded(tree: Any, arrays: list[np.ndarray], makers: Makers) -> Any:
    if isinstance(tree, list):
        return tuple(decoded(each, arrays, makers) for each in tree)
    if not isinstance(tree, dict):
        return tree
    ((kind, content),) = tree.items()
    if kind == "array":
        return arrays[content]
    return makers[kind](decoded(content, arrays, makers))
