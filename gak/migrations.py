"""All that opens what earlier releases stored: their model files and their pickles.

tests/release holds samples of each. The rest of the package is imported late, as it imports this.
"""

import sys
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

State = dict[str, Any]

# A pickle names each class by its module. These have moved since, within gak.learn.
_MOVED = {
    "auto_classifier.AutoClassifier": "gak:AutoClassifier",
    "auto_clusterer.AutoClusterer": "gak:AutoClusterer",
    "auto_regressor.AutoRegressor": "gak:AutoRegressor",
    "svc.KernelSVC": "gak:KernelSVC",
    "tuned.TunedSVC": "gak:TunedSVC",
    "transformer.KernelTransformer": "gak:KernelTransformer",
    "clustering.Projection": "gak.learn.heads.projection:Projection",
    "references.References": "gak.migrations:References",
    "reports.Evaluation": "gak.learn.assessment.reports:Evaluation",
    "reports.NumberEvaluation": "gak.learn.assessment.reports:NumberEvaluation",
    "typicality.Ranges": "gak.learn.profile:Ranges",
    "typicality.Usual": "gak.learn.profile:TrainingProfile",
    "views.FittedView": "gak.learn.embedding.views:FittedView",
    "views.Standardiser": "gak.learn.embedding.standardising:Standardiser",
    "estimators.KernelSVC": "gak:KernelSVC",
    "estimators.TunedSVC": "gak:TunedSVC",
    "estimators.KernelTransformer": "gak:KernelTransformer",
}


def register_old_modules() -> None:
    """Let the old dotted names lead to today's classes."""
    import_module("gak.learn.estimators")  # this one name is still a module

    for module in {old.partition(".")[0] for old in _MOVED}:
        name = f"gak.learn.{module}"
        stand_in = sys.modules.setdefault(name, ModuleType(name))
        vars(stand_in)["__getattr__"] = partial(_moved, module)


def _moved(module: str, name: str) -> Any:
    if f"{module}.{name}" not in _MOVED:
        raise AttributeError(f"module 'gak.learn.{module}' has no attribute {name!r}")
    return resolve_name(_MOVED[f"{module}.{name}"])


def dataset_state(state: State) -> State:
    """A pickled set's fields. Those that were added later have their defaults on the class."""
    state = dict(state)
    if "_channel_names" in state:  # db94766
        state["channel_names"] = state.pop("_channel_names") or None
    return state


class References(NamedTuple):
    """What e94e77c had in an embedding's place."""

    kernel: Any
    series: list[np.ndarray]
    channel_names: tuple[str, ...] | None = None


def model_file_1(tree: Any, arrays: list[np.ndarray]) -> tuple[str, State]:
    """The estimator's name, and the state that e94e77c would have pickled."""
    import pandas as pd

    from gak.learn.schema import MAKERS, decoded, from_fields, split_series
    from gak.step import STEPS

    makers: dict[str, Any] = {
        **MAKERS,
        **{
            name: partial(from_fields, STEPS[name])
            for name in ("Centred", "Resampled", "ZNormalised")
        },
        "Usual": MAKERS["TrainingProfile"],
        "table": lambda columns: pd.DataFrame(dict(columns)),
    }
    name, state, series, channel_names = decoded(tree, arrays, makers)
    references = References(state["kernel_"], split_series(*series), channel_names)
    return name, state | {"_references": references}


def estimator_state(estimator: Any, state: State) -> State:
    """A pickled estimator's parameters, with all that was fitted gathered into `model_`."""
    defaults = {"class_weight": None} if "class_weight" in estimator._get_param_names() else {}
    if "kernel_" not in state:
        return defaults | state
    kept = {
        name: value
        for name, value in state.items()
        if name.startswith(("_sklearn", "_metadata")) or "_" not in (name[0], name[-1])
    }
    return defaults | kept | {"model_": _model(state)}


def _model(state: State) -> Any:
    from gak.datasets.recipe import Recipe
    from gak.learn.embedding import Embedding
    from gak.learn.model import Model

    if "_references" in state:
        kernel, series, channel_names = state["_references"]
    else:  # db94766
        kernel, series, channel_names = References(
            state["kernel_"], state.get("support_vectors_") or state["_series"]
        )
    everyone = state["_svm"].support_ if "_svm" in state else np.arange(len(series))
    positions = state.get("support_", everyone)
    ids = None if state.get("_ids") is None else state["_ids"][positions]
    embedding = Embedding(kernel, list(series), positions, ids, channel_names)
    recipe = Recipe(steps=tuple(state.get("preparation_", ())))
    return Model(recipe, embedding, _head(state), _profile(state, embedding))


def _profile(state: State, embedding: Any) -> Any:
    from gak.datasets import originals
    from gak.learn.profile import NO_PROFILE, Ranges, TrainingProfile

    if "_usual" in state:
        return state["_usual"]
    if "_svm" not in state:
        return NO_PROFILE
    # db94766 stored none, so the support vectors stand for the training set.
    series = embedding.references
    copies = originals(series)
    return TrainingProfile.of(embedding.kernel(series), copies, copies, Ranges.of(series))


def _head(state: State) -> Any:
    from gak.learn.heads.classes import ClassHead
    from gak.learn.heads.numbers import NumberHead
    from gak.learn.heads.svm import Candidate, SVMHead
    from gak.learn.model import Head

    if "_svm" in state:
        rows = state["cv_results_"].itertuples(index=False) if "cv_results_" in state else ()
        return SVMHead.of(state["_svm"], state["ridge_"], tuple(Candidate(*row) for row in rows))
    if "_slope" in state:
        calibration = state["_slope"], state["_offsets"]
        regression = _regression(state, "accuracy")
        return ClassHead(regression, state["classes_"], *calibration, state["_codes"])
    if "_unit" in state:
        regression = _regression(state, "r2")
        return NumberHead(regression, state["_mean"], state["_unit"], state["_targets"])
    return _cluster_head(state) if "_centres" in state else Head()


def _regression(state: State, quality: str) -> Any:
    from gak.learn.heads.regression import Regression

    fitted = state["_coefficients"], state["penalty_"], state["ridge_"]
    return Regression(*fitted, state[f"held_out_{quality}_"], tuple(state["views_"][quality]))


def _cluster_head(state: State) -> Any:
    from gak.learn.heads.clusters import ClusterHead, Partition

    table = state["silhouettes_"]
    members = tuple(map(list, state["_averaged"]))
    return ClusterHead(
        projection=state["_projection"],
        places=state["embedding_"],
        typicality=state["typicality_"],
        seed=state["_seed"],
        silhouettes=None if table is None else table["silhouette"].to_numpy(float),
        partition=Partition(state["_centres"], state["labels_"], state["medoids_"], members),
    )
