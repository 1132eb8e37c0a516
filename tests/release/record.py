"""Record what a release offers and what it writes.

Run it on that release: python -m tests.release.record FOLDER
"""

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

METHODS = (
    "__call__",
    "log",
    "fit",
    "predict",
    "decision_function",
    "transform",
    "fit_transform",
    "score",
    "save",
    "z_normalise",
    "resample",
    "sample",
    "deduplicate",
    "windows",
    "select",
    "predict_proba",
    "typicality",
    "explain",
    "gradient",
    "cost",
    "pairwise",
)
# The attributes that the manual shows: of a fitted model, of an explanation and of a report.
FITTED = (
    "classes_",
    "support_",
    "dual_coef_",
    "ridge_",
    "C_",
    "penalty_",
    "views_",
    "held_out_accuracy_",
    "held_out_r2_",
    "labels_",
    "n_clusters_",
    "silhouettes_",
    "typicality_",
    "medoids_",
    "embedding_",
)
EXPLAINED = (
    "label",
    "rival",
    "probabilities",
    "value",
    "mean",
    "evidence",
    "channels",
    "neighbours",
    "votes",
    "ids",
    "examples",
)
REPORTED = (
    "accuracy",
    "interval",
    "recall",
    "balanced_accuracy",
    "majority_share",
    "dtw_accuracy",
    "never_tested",
    "never_trained",
    "rmse",
    "r2",
    "mean_rmse",
    "dtw_rmse",
    "predictions",
)


def parameters(function):
    """[name, kind, default] for each public parameter. A required one has the default None."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
        if not each.name.startswith("_")
    ]


def signatures():
    """The parameters of each public function and method."""
    public = {"Dataset": type(gak.generate("cbf"))}
    for prefix, module in (("", gak), ("theory.", gak.theory), ("views.", gak.views)):
        public |= {prefix + name: getattr(module, name) for name in module.__all__}
    classes = {name: thing for name, thing in public.items() if inspect.isclass(thing)}
    for name, kind in classes.items():
        for method in METHODS:
            if method in dir(kind):
                public[f"{name}.{method}"] = getattr(kind, method)
    return {name: parameters(thing) for name, thing in public.items() if callable(thing)}


def arguments(parser):
    """[default, required, number of values, choices] for each argument and flag of a command."""
    found = {}
    flags_last = sorted(parser._actions, key=lambda action: bool(action.option_strings))
    for position, action in enumerate(flags_last):
        choices = list(action.choices or ())
        for name in action.option_strings or [f"argument {position}"]:
            found[name] = [repr(action.default), action.required, action.nargs, choices]
    return found


def commands():
    """The arguments of each command."""
    parsers = make_parser()._subparsers._group_actions[0].choices
    return {command: arguments(parser) for command, parser in parsers.items()}


def link_parameters():
    return {
        name: [repr(known.default), list(known.bounds)] for name, known in state.PARAMETERS.items()
    }


def documented_tabs():
    """The tabs of each page, by its address, from the manual's table."""
    manual = (Path(__file__).parents[2] / "docs/links.md").read_text("utf-8")
    found = {}
    for line in manual.split("## Parameters")[0].splitlines():
        if line.startswith("| `/"):
            address, tabs = line.replace("`", "").strip("| ").split(" | ")
            found[address] = tabs.split(", ")
    return found


def sets():
    """A training set with ids, channel names and a split, and new series."""
    rng = np.random.default_rng(0)
    rows = []
    for k in range(20):
        for t in range(7 + k % 4):
            left = round(np.sin(t * (1 + k % 3) / 3) + rng.normal(0, 0.3), 3)
            right = round(rng.normal(), 3)
            rows.append((f"s{k}", t, left, right, "ab="[k % 3]))
    whole = gak.load(pd.DataFrame(rows, columns=["id", "time", "left", "right", "label"]))
    known = replace(
        whole, series=whole.series[:15], labels=whole.labels[:15], ids=whole.ids[:15], n_train=9
    )
    return known, whole.series[15:]


def objects(data):
    """Kernels and fitted estimators, by the names that they have in the pinned files."""
    kernels = [
        gak.GA(2.0),
        gak.GA(0.5, T=5, lam=0.5, local="laplace", temperature=3),
        gak.DTAK(1.0, temperature=2),
        gak.DTW(temperature=20),
        gak.DTW(T=5, temperature=20),
    ]
    estimators = [
        gak.KernelSVC(),
        gak.KernelSVC(gak.DTW(temperature=20), C=1),
        gak.TunedSVC(),
        gak.TunedSVC("TGA", cv=3),
        gak.KernelTransformer(),
    ]
    found = {repr(kernel): kernel for kernel in kernels}
    for number, estimator in enumerate(estimators):
        found[f"fitted {number}"] = estimator.fit(data.series, data.labels)
    return found


def numbers(thing, X):
    """What a kernel or a fitted estimator gives for these series."""
    if hasattr(thing, "predict"):
        found = {
            "predict": thing.predict(X),
            "decision_function": thing.decision_function(X),
            "ridge": thing.ridge_,
            "support_vectors": np.concatenate(thing.support_vectors_),
        }
    else:
        methods = ("__call__", "log", "transform")
        found = {name: getattr(thing, name)(X) for name in methods if hasattr(thing, name)}
    return {name: np.asarray(values).tolist() for name, values in found.items()}


def described(data):
    """The same set with targets and groups."""
    targets = [round(x[:, 0].mean(), 3) for x in data.series]
    groups = [f"día {position // 3}" for position in range(len(data.series))]
    return replace(data, targets=targets, groups=groups)


def automatic_models(data):
    """Each kind, with and without a preparation. One has landmarks."""
    return {
        "classifier": gak.AutoClassifier(class_weight={"a": 2.0}).fit(data.z_normalise()),
        "landmarks": gak.AutoClassifier(landmarks=8).fit(data),
        "regressor": gak.AutoRegressor().fit(data.resample(8)),
        "clusterer": gak.AutoClusterer().fit(data),
    }


def composed_objects(data):
    slopes = gak.Viewed(gak.GA(1.0), gak.views.Differences())
    both = gak.Sum([gak.GA(2.0), slopes], weights=[2, 1])
    is_a = data.labels == "a"
    return {
        "sum": both,
        "svm of a sum": gak.KernelSVC(both, class_weight="balanced").fit(data),
        "svm of two classes": gak.KernelSVC().fit(data.series, is_a),
        "tuned by groups": gak.TunedSVC("GA").fit(data),
    }


def reports(data):
    return {
        "report of classes": gak.evaluate(gak.KernelSVC(), data),
        "report of numbers": gak.evaluate(gak.AutoRegressor(), data),
    }


def plain(value):
    """As JSON holds it."""
    if isinstance(value, pd.DataFrame):
        return {name: column.tolist() for name, column in value.items()}
    return value if isinstance(value, dict) else np.asarray(value).tolist()


def attributes(thing, names):
    return {name: plain(getattr(thing, name)) for name in names if hasattr(thing, name)}


def answers(thing, X):
    """All that the manual shows of a kernel, a fitted model or a report."""
    found = attributes(thing, FITTED + REPORTED)
    for method in ("__call__", "predict", "predict_proba", "decision_function", "typicality"):
        if hasattr(thing, method):
            found[method] = plain(getattr(thing, method)(X))
    if hasattr(thing, "kernel_"):
        found["kernel_"] = plain(thing.kernel_(X))
    if hasattr(thing, "explain"):
        found["explain"] = attributes(thing.explain(X[0]), EXPLAINED)
    if hasattr(thing, "preparation_"):
        found["preparation_"] = repr(thing.preparation_)
    if hasattr(thing, "cv_results_"):
        found["cv_results_"] = plain(thing.cv_results_[["C", "error"]])
    if isinstance(thing, gak.AutoClusterer):
        found["barycentres_"] = plain(np.concatenate(thing.barycentres_))
    return found


def contents(data):
    known = ("labels", "ids", "targets", "groups", "channel_names", "name", "n_train")
    return attributes(data, known) | {"series": [x.tolist() for x in data.series]}


def to_json(facts):
    """JSON with a line for each entry of each section."""
    sections = []
    for section, entries in facts.items():
        lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items()]
        sections.append(json.dumps(section) + ": {\n" + ",\n".join(lines) + "\n}")
    return "{" + ",\n".join(sections) + "}\n"


def record(folder):
    folder.mkdir()
    data, new = sets()
    data = described(data)
    saved_sets = {}
    for name in ("set.npz", "set.csv"):
        data.save(folder / name)
        saved_sets[name] = contents(gak.load(folder / name))

    models = automatic_models(data)
    for name, model in models.items():
        model.save(folder / f"{name}.npz")

    simple = objects(data)
    answering = models | composed_objects(data) | reports(data)
    answering["automatic kernel"] = models["landmarks"].kernel_
    others = {
        "set": data,
        "prepared set": data.resample(8).z_normalise(),
        "unfitted": gak.KernelSVC(C=3),
        "explanations": [models[name].explain(new[0]) for name in ("classifier", "regressor")],
    }
    (folder / "objects.pickle").write_bytes(pickle.dumps(simple | answering | others))

    facts = {
        "signatures": signatures(),
        "commands": commands(),
        "views": documented_tabs(),
        "link parameters": link_parameters(),
        "sets": saved_sets | {"set": contents(data)},
        "numbers": {name: numbers(thing, new) for name, thing in simple.items()},
        "answers": {name: answers(thing, new) for name, thing in answering.items()},
    }
    (folder / "facts.json").write_text(to_json(facts))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
