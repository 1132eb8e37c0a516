"""A fitted estimator as an .npz file: arrays, and a JSON text that says how they fit together."""

import hashlib
import io
import json
import zipfile
from numbers import Integral
from pathlib import Path
from typing import IO, Any

import numpy as np

import gak
from gak import migrations
from gak.datasets import DataError, limits
from gak.datasets.errors import damaged, located
from gak.datasets.readers.arrays import read_array
from gak.datasets.saving import MODEL_KEY
from gak.learn.schema import MAKERS, decoded, encoded

FORMAT_VERSION = 2
ESTIMATORS = (
    "AutoClassifier",
    "AutoClusterer",
    "AutoRegressor",
    "AutoSegmenter",
    "KernelSVC",
    "KernelTransformer",
    "TunedSVC",
)
_HEADER = (MODEL_KEY, "description", "checksum")


def model_bytes(estimator: Any) -> bytes:
    """The content of the file that `save` writes."""
    name = next(kind.__name__ for kind in type(estimator).__mro__ if kind.__name__ in ESTIMATORS)
    parameters = {each: getattr(estimator, each) for each in getattr(gak, name)().get_params()}
    for each in parameters.keys() & {"random_state", "cv"}:
        if not isinstance(parameters[each], Integral):
            parameters[each] = None  # a generator or a splitter plays no part after fitting

    arrays: list[np.ndarray] = []
    description = json.dumps(encoded((name, parameters, estimator.model_), arrays))
    values = FORMAT_VERSION, description.encode(), _checksum(description, arrays)
    header: dict[str, Any] = dict(zip(_HEADER, values, strict=True))
    buffer = io.BytesIO()
    np.savez_compressed(buffer, *arrays, **header)
    return buffer.getvalue()


def load_model(path: str | Path) -> Any:
    """The model that `save` wrote. Nothing in the file is run as code."""
    with Path(path).expanduser().open("rb") as stream, located(Path(path).name):
        return read_model(stream)


def read_model(stream: IO[bytes]) -> Any:
    with damaged("model file"):
        version, tree, arrays = _unpacked(stream)
        if version == 1:
            name, state = migrations.model_file_1(tree, arrays)
        else:
            name, parameters, model = decoded(tree, arrays, MAKERS)
            state = parameters | {"model_": model}
        if name not in ESTIMATORS:
            raise DataError(f"It holds a {name!r}, which this version of GAK Lab lacks.")
        estimator = getattr(gak, name)()
        estimator.__setstate__(state)
    return estimator


def _unpacked(stream: IO[bytes]) -> tuple[int, Any, list[np.ndarray]]:
    """The format's version, the JSON tree and the arrays, once they have proved whole."""
    with zipfile.ZipFile(stream) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        limits.check_bytes(sum(sizes.values()), limits.MAX_UNPACKED_BYTES, "Unpacked, the file")

        def read(key: str) -> np.ndarray:
            with archive.open(f"{key}.npy") as member:
                return read_array(member, sizes[f"{key}.npy"])

        if f"{MODEL_KEY}.npy" not in sizes:
            raise DataError(
                "This is not a model of GAK Lab. If it is a set, fit a model on it first."
            )
        version = read(MODEL_KEY).item()
        if version > FORMAT_VERSION:
            raise DataError("A newer version of GAK Lab wrote this model. Upgrade to open it.")
        description = read("description").item().decode()
        arrays = [read(f"arr_{number}") for number in range(len(sizes) - len(_HEADER))]
        if read("checksum").item() != _checksum(description, arrays):
            raise DataError("The model is damaged: its content does not match its checksum.")
    return version, json.loads(description), arrays


def _checksum(description: str, arrays: list[np.ndarray]) -> str:
    checksum = hashlib.sha256(description.encode())
    for array in arrays:
        checksum.update(f"{array.dtype.str}{array.shape}".encode() + array.tobytes())
    return checksum.hexdigest()
