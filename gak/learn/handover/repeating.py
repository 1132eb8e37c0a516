"""The command, or else the Python, that makes a report again."""

import re
import shlex
from numbers import Integral
from typing import Any, NamedTuple

import gak
from gak.datasets import BUNDLED, DOWNLOADABLE
from gak.datasets.origin import Origin
from gak.learn.assessment.setup import Setup
from gak.learn.estimators.segmenter import AutoSegmenter

SAVED_SET = "set.npz"
_OUTPUT = "report.html"


class Repeat(NamedTuple):
    code: str
    is_python: bool
    file: str  # that it reads, or "" for a set that is loaded by name
    needs_saving: bool  # whether no file gives the set as it was tested


def how_to_repeat(setup: Setup, is_diagnosis: bool) -> Repeat:
    origin = setup.origin or Origin(SAVED_SET, (), "")
    flags = _model_flags(setup)
    code = _python(setup, origin, is_diagnosis) if flags is None else _command(origin, flags)
    is_listed = origin.source in BUNDLED or origin.source in DOWNLOADABLE
    return Repeat(code, flags is None, "" if is_listed else origin.source, not setup.origin)


def _model_flags(setup: Setup) -> dict[str, Any] | None:
    """None if `gak report` cannot make this model, or these folds."""
    model = setup.model
    is_segmenter = type(model) is AutoSegmenter
    if setup.random_state != 0 or not (is_segmenter or type(model) is setup.usual_kind):
        return None
    usual = type(model)().get_params()
    changed = {name: value for name, value in model.get_params().items() if value != usual[name]}
    changed.pop("n_jobs", None)

    flags = {} if setup.folds is None else {"folds": setup.folds}
    if changed.get("class_weight") == "balanced":
        flags["balanced"] = bool(changed.pop("class_weight"))
    if is_segmenter and setup.recipe.reading and setup.recipe.reading.in_stretches:
        return None  # --segments would take --window for its own
    if is_segmenter and (changed or setup.usual_kind is not AutoSegmenter):
        flags["segments"] = True
    if "window" in changed:
        flags["window"] = changed.pop("window")
    return None if changed else flags


def _command(origin: Origin, flags: dict[str, Any]) -> str:
    source = "./" + origin.source if origin.source.startswith("-") else origin.source
    options = dict(origin.options) | flags
    words = [word for option in options.items() for word in _as_flag(*option)]
    return shlex.join(["gak", "report", source, *words, "-o", _OUTPUT])


def _as_flag(name: str, value: Any) -> list[str]:
    flag = name.replace("_", "-")
    if value is True:
        return [f"--{flag}"]
    if value is False and name == "channels_first":
        return [f"--no-{flag}"]
    if (
        isinstance(value, tuple)
        and name in ("drop", "channels")
        and "," in "".join(map(str, value))
    ):
        return [word for each in value for word in _as_flag(name, each)]
    text = "false" if value is False else str(value)
    if isinstance(value, tuple):
        text = ",".join(map(str, value))
        text = f"[{text}]" if name == "skip" else text
    return [f"--{flag}={text}"] if text.startswith("-") else [f"--{flag}", text]


def _python(setup: Setup, origin: Origin, is_diagnosis: bool) -> str:
    model = setup.model.__repr__(N_CHAR_MAX=10**6)
    reading = [repr(origin.source), *(f"{name}={value!r}" for name, value in origin.options)]
    arguments = ["data", "model"] if is_diagnosis else ["model", "data"]
    if setup.folds is not None:
        arguments.append(f"folds={setup.folds}")
    if setup.random_state != 0:
        is_seed = isinstance(setup.random_state, Integral)
        arguments.append(f"random_state={setup.random_state if is_seed else None}")
    function = "diagnose" if is_diagnosis else "evaluate"
    lines = [
        "import gak",
        *_imports(setup.model, model),
        "",
        f"data = gak.load({', '.join(reading)})",
        f"model = {model}",
        f"gak.{function}({', '.join(arguments)}).save({_OUTPUT!r})",
    ]
    return "\n".join(lines)


def _imports(model: Any, code: str) -> list[str]:
    """Of the classes that the model's code calls."""
    homes = {}
    for part in (model, *model.get_params().values()):
        public = type(part).__module__.partition("._")[0]
        homes[type(part).__name__] = public
    homes |= dict.fromkeys(gak.views.__all__, "gak.views") | dict.fromkeys(dir(gak), "gak")
    called = set(re.findall(r"\b([A-Z]\w*)\(", code))
    return sorted(f"from {homes[name]} import {name}" for name in called & homes.keys())
