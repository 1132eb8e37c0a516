"""Record what a release offers and what it writes. Run it on that release: python -m tests.release.record FOLDER"""

import inspect
import json
import pickle
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import gak
from gak.cli import make_parser
from gak.ui import state

METHODS = ("__call__", "log", "fit", "predict", "decision_function", "transform", "fit_transform", "score")
METHODS += ("save", "z_normalise", "resample", "sample", "deduplicate")


def signatures():
    """Each public function's and method's parameters, as [name, kind, default]."""
    public = {"Dataset": type(gak.generate("cbf"))}
    for prefix, module in (("", gak), ("theory.", gak.theory)):
        public |= {prefix + name: getattr(module, name) for name in module.__all__}
    for name, kind in list(public.items()):
        if inspect.isclass(kind):
            public |= {f"{name}.{method}": getattr(kind, method) for method in METHODS if method in dir(kind)}
    return {
        name: [
            [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
            for each in inspect.signature(function).parameters.values()
            if not each.name.startswith("_")
        ]
        for name, function in public.items()
        if callable(function)
    }


def commands():
    """Each command's arguments and flags, as [default, required, number of values, choices]."""
    return {
        command: {
            name: [repr(action.default), action.required, action.nargs, list(action.choices or ())]
            for position, action in enumerate(sorted(parser._actions, key=lambda action: bool(action.option_strings)))
            for name in action.option_strings or [f"argument {position}"]
        }
        for command, parser in make_parser()._subparsers._group_actions[0].choices.items()
    }


def link_parameters():
    return {name: [repr(known.default), list(known.bounds)] for name, known in state.PARAMETERS.items()}


def sets():
    """A training set with ids, channel names and a split, and new series."""
    rng = np.random.default_rng(0)
    rows = [
        (f"s{k}", t, round(np.sin(t * (1 + k % 3) / 3) + rng.normal(0, 0.3), 3), round(rng.normal(), 3), "ab="[k % 3])
        for k in range(20)
        for t in range(7 + k % 4)
    ]
    whole = gak.load(pd.DataFrame(rows, columns=["id", "time", "left", "right", "label"]))
    known = replace(whole, series=whole.series[:15], labels=whole.labels[:15], ids=whole.ids[:15], n_train=9)
    return known, whole.series[15:]


def objects(data):
    kernels = [gak.GA(2.0), gak.GA(0.5, T=5, lam=0.5, local="laplace", temperature=3), gak.DTAK(1.0, temperature=2)]
    kernels += [gak.DTW(temperature=20), gak.DTW(T=5, temperature=20)]
    estimators = [gak.KernelSVC(), gak.KernelSVC(kernels[3], C=1), gak.TunedSVC(), gak.TunedSVC("TGA", cv=3)]
    estimators += [gak.KernelTransformer()]
    fitted = [estimator.fit(data.series, data.labels) for estimator in estimators]
    return {repr(each): each for each in kernels} | {f"fitted {k}": each for k, each in enumerate(fitted)}


def numbers(thing, X):
    """What a kernel or a fitted estimator gives for these series."""
    found = {name: getattr(thing, name)(X) for name in ("__call__", "log", "transform") if hasattr(thing, name)}
    if hasattr(thing, "predict"):
        found = {"predict": thing.predict(X), "decision_function": thing.decision_function(X), "ridge": thing.ridge_}
        found["support_vectors"] = np.concatenate(thing.support_vectors_)
    return {name: np.asarray(values).tolist() for name, values in found.items()}


def contents(data):
    texts = {name: getattr(data, name) for name in ("labels", "ids")}
    found = {name: None if values is None else values.tolist() for name, values in texts.items()}
    return found | {"series": [x.tolist() for x in data.series], "name": data.name, "n_train": data.n_train}


def record(folder):
    data, new = sets()
    stored = objects(data)
    (folder / "objects.pickle").write_bytes(pickle.dumps(stored | {"set": data, "unfitted": gak.KernelSVC(C=3)}))
    for name in ("set.npz", "set.csv"):
        data.save(folder / name)
    links = (Path(__file__).parents[2] / "docs/links.md").read_text("utf-8").split("## Parameters")[0]
    rows = [line.replace("`", "").strip("| ").split(" | ") for line in links.splitlines() if line.startswith("| `/")]
    facts = {
        "signatures": signatures(),
        "commands": commands(),
        "views": {address: views.split(", ") for address, views in rows},
        "link parameters": link_parameters(),
        "sets": {name: contents(gak.load(folder / name)) for name in ("set.npz", "set.csv")} | {"set": contents(data)},
        "numbers": {name: numbers(thing, new) for name, thing in stored.items()},
    }
    sections = (
        f"{json.dumps(section)}: {{\n"
        + ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
        + "\n}"
        for section, entries in facts.items()
    )
    (folder / "facts.json").write_text("{" + ",\n".join(sections) + "}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
