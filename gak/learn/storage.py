"""A fitted model as an .npz file: arrays, and a JSON text that says how they fit together."""

import hashlib
import io
import json
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import IO, Any, get_args

import numpy as np
import pandas as pd

import gak
from gak.datasets import DataError, limits
from gak.datasets.dataset import Preparation
from gak.datasets.errors import damaged, located
from gak.datasets.readers.arrays import read_array
from gak.datasets.writing import MODEL_KEY
from gak.engine.block import lengths_of
from gak.kernels import GA, Sum, Viewed
from gak.learn.clustering import Projection
from gak.learn.references import References
from gak.learn.typicality import Ranges, Usual
from gak.learn.views import MAX_LENGTH, FittedView, Standardiser

FORMAT_VERSION = 1
# A file can name these and nothing else. Their fields, and the models' attributes, are part of the format.
_MODELS = ("AutoClassifier", "AutoClusterer", "AutoRegressor")
_PARTS = {
    each.__name__: each
    for each in (
        GA,
        Sum,
        Viewed,
        FittedView,
        Standardiser,
        Usual,
        Ranges,
        Projection,
        *get_args(Preparation),
    )
}


def _encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """A tree for JSON, in which a dict of one entry names a kind. Arrays are moved to the list."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, list | tuple):
        return [_encoded(each, arrays) for each in value]
    if isinstance(value, np.ndarray):
        return {"objects": _encoded(value.tolist(), arrays)}
    if isinstance(value, dict | pd.DataFrame):
        kind, entries = (
            ("dict", value) if isinstance(value, dict) else ("table", value.to_dict("list"))
        )
        return {kind: _encoded(list(entries.items()), arrays)}
    if is_dataclass(value):
        return {
            type(value).__name__: _encoded(
                [(each.name, getattr(value, each.name)) for each in fields(value)], arrays
            )
        }
    return value.item() if isinstance(value, np.generic) else value


def _decoded(tree: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(tree, list):
        return tuple(_decoded(each, arrays) for each in tree)
    if not isinstance(tree, dict):
        return tree
    ((kind, content),) = tree.items()
    if kind in ("array", "objects"):
        return arrays[content] if kind == "array" else np.array(content, object)
    entries = dict(_decoded(content, arrays))
    return (
        entries
        if kind == "dict"
        else pd.DataFrame(entries)
        if kind == "table"
        else _PARTS[kind](**entries)
    )


def _checksum(description: str, arrays: list[np.ndarray]) -> str:
    checksum = hashlib.sha256(description.encode())
    for array in arrays:
        checksum.update(f"{array.dtype.str}{array.shape}".encode() + array.tobytes())
    return checksum.hexdigest()


def model_bytes(model: Any) -> bytes:
    state, arrays, buffer = vars(model).copy(), list[np.ndarray](), io.BytesIO()
    references = state.pop("_references")
    if isinstance(state["random_state"], np.random.RandomState):
        state["random_state"] = None  # it plays no part after fitting
    kind = next(each.__name__ for each in type(model).__mro__ if each.__name__ in _MODELS)
    series = np.concatenate(references.series), lengths_of(references.series)
    description = json.dumps(_encoded([kind, state, series, references.channel_names], arrays))
    header: dict[str, Any] = {MODEL_KEY: FORMAT_VERSION, "description": description.encode()}
    np.savez_compressed(buffer, *arrays, **header, checksum=_checksum(description, arrays))
    return buffer.getvalue()


def read_model(stream: IO[bytes]) -> Any:
    with damaged("model file"), zipfile.ZipFile(stream) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        limits.check_bytes(sum(sizes.values()), limits.MAX_UNPACKED_BYTES, "Unpacked, the file")

        def read(key: str) -> np.ndarray:
            with archive.open(f"{key}.npy") as member:
                return read_array(member, sizes[f"{key}.npy"])

        if f"{MODEL_KEY}.npy" not in sizes:
            raise DataError(
                "This is not a model of GAK Lab. If it is a set, fit a model on it first."
            )
        if read(MODEL_KEY).item() > FORMAT_VERSION:
            raise DataError("A newer version of GAK Lab wrote this model. Upgrade to open it.")
        description, arrays = (
            read("description").item().decode(),
            [read(f"arr_{k}") for k in range(len(sizes) - 3)],
        )
        if read("checksum").item() != _checksum(description, arrays):
            raise DataError("The model is damaged: its content does not match its checksum.")

        kind, state, (points, lengths), channel_names = _decoded(json.loads(description), arrays)
        model = getattr(gak, _MODELS[_MODELS.index(kind)])()
        references = References(
            state["kernel_"], np.split(points, lengths.cumsum()[:-1]), channel_names
        )
        vars(model).update(state, _references=references)
        if max(term.view.standardiser.length for term in model.kernel_.kernels) > MAX_LENGTH:
            raise DataError("The model is damaged: it asks for longer series than any model uses.")
    return model


def load_model(path: str | Path) -> Any:
    """The model that `save` wrote. Nothing in the file is run as code."""
    with Path(path).expanduser().open("rb") as stream, located(Path(path).name):
        return read_model(stream)
