"""What each command does. Files are written before anything is printed, as the reader may be gone."""

import argparse
import io
import pkgutil
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

import gak
from gak.datasets import (
    BUNDLED,
    DOWNLOADABLE,
    DataError,
    Dataset,
    Loaded,
    Plan,
    csv_bytes,
    describe,
    read,
    with_channels,
    write_whole,
)
from gak.datasets.readers.options import NAMED_ROLES, TABLE_OPTIONS
from gak.datasets.writing import numbered_channels
from gak.families import FAMILIES, PAPER_FAMILIES
from gak.heuristics import Scales, median_log
from gak.kernels import log_normalised, temper
from gak.progress import Progress

OWN_FOR_NEW = (*NAMED_ROLES, "skip")  # `classify` has a second flag for each
_READING_OPTIONS = (*TABLE_OPTIONS, "window", "step", "channels_first", "interpolate", "encoding")


@contextmanager
def _bar(task: str) -> Iterator[Progress]:
    shape = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(total=1.0, desc=task, bar_format=shape, disable=None, delay=0.3, leave=False) as bar:
        yield lambda done: bar.update(min(done, 1) - bar.n)


@contextmanager
def _dask(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            "--scheduler needs Dask. In the clone, run: pip install '.[dask]'"
        ) from None
    with Client(address, timeout=10) as client:
        yield client.get_executor(pure=False)


@contextmanager
def _working(task: str, arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """The `executor` and `progress` of a long call."""
    with _dask(arguments.scheduler) as executor, _bar(task) as progress:
        yield {"executor": executor, "progress": progress}


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        name: value for name in _READING_OPTIONS if (value := getattr(arguments, name)) is not None
    }


def _read(source: str, options: dict[str, Any]) -> Loaded:
    with _bar("Reading") as progress:
        loaded = read(source, **options, progress=progress)
    for doubt in loaded.doubts:
        warnings.warn(str(doubt), stacklevel=1)
    return loaded


def _load(source: str, options: dict[str, Any]) -> Dataset:
    return _read(source, options).data


def info(arguments: argparse.Namespace) -> None:
    try:
        data, plan, _ = _read(arguments.data, _options(arguments))
    except DataError as error:
        _print_plan(error.plan)  # it shows what to correct
        raise
    for name, value in describe(data).items():
        print(f"{name}: {value}")
    for name, count in sorted(Counter([] if data.labels is None else data.labels.tolist()).items()):
        print(f"  {name!r}: {count}")
    lows, highs = (
        np.min([x.min(axis=0) for x in data.series], 0),
        np.max([x.max(axis=0) for x in data.series], 0),
    )
    print("ranges:")
    for name, low, high in zip(
        data.channel_names or numbered_channels(len(lows)), lows, highs, strict=True
    ):
        print(f"  {name!r}: {low:.6g} to {high:.6g}")
    _print_plan(plan)


def _print_plan(plan: Plan | None) -> None:
    if plan:
        print("plan:")
        for name, value in plan.describe().items():
            print(f"  {name}: {value}")


def gram(arguments: argparse.Namespace) -> None:
    data, name, content = _load(arguments.data, _options(arguments)), arguments.kernel, io.BytesIO()
    family = FAMILIES[name]
    given = {
        flag: value
        for flag in ("sigma", "T", "temperature")
        if (value := getattr(arguments, flag)) is not None
    }
    for flag, words in (("sigma", "σ"), ("T", "band")):
        if flag in given and flag not in family.parameters:
            raise ValueError(f"{name} has no {words}. Leave out --{flag}.")
    if family.bands and "T" not in given:
        raise ValueError(f"{name} needs a band. Give --T.")
    kernel = family.make(**{"sigma": family.heuristic_sigma(Scales.of(data.series))} | given)
    with _working("Gram matrix", arguments) as how:
        logs = log_normalised(kernel, data.series, **how)
    if family.temperatures and "temperature" not in given:
        kernel = replace(kernel, temperature=median_log(kernel, logs))
    gram = temper(logs, kernel.temperature)
    if arguments.output.suffix.lower() == ".npy":
        np.save(content, gram)
    else:
        np.savetxt(content, gram, fmt="%.17g", delimiter=",")
    write_whole(arguments.output, content.getvalue())
    print(f"Wrote the {len(gram)} x {len(gram)} Gram matrix of {kernel} to {arguments.output}")


def _load_new(arguments: argparse.Namespace, options: dict[str, Any]) -> Dataset:
    """NEW need not have the column that TRAIN's --label or --target names."""
    inherited = {
        role
        for role in ("label", "target")
        if options.get(role) and not getattr(arguments, f"new_{role}")
    }
    try:
        return _load(arguments.new, options)
    except DataError as error:
        if error.option not in inherited:
            raise
    return _load(
        arguments.new, {name: value for name, value in options.items() if name not in inherited}
    )


def classify(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    # The options describe files. With a named set and a file, they are for the file.
    named = [source in (*BUNDLED, *DOWNLOADABLE) for source in (arguments.train, arguments.new)]
    for_train, for_new = (
        {} if is_named and not all(named) else dict(options) for is_named in named
    )
    for_new |= {
        role: column
        for role in OWN_FOR_NEW
        if (column := getattr(arguments, f"new_{role}")) is not None
    }
    train = _load(arguments.train, for_train)
    for_new["classes"] = () if train.labels is None else tuple(set(train.labels))
    try:
        new = _load_new(arguments, for_new)
    except DataError as error:
        if error.option in OWN_FOR_NEW:
            raise ValueError(
                f"{error} For this file alone, the flag is --new-{error.option}."
            ) from error
        raise
    new = with_channels(new, train.series[0].shape[1], train.channel_names)  # before the long work
    _write_labels(
        _fitted(train, arguments.train, arguments), new, arguments, ["series", "predicted"]
    )


def fit(arguments: argparse.Namespace) -> None:
    data = _load(arguments.data, _options(arguments))
    model = _fitted(data, arguments.data, arguments)
    model.save(arguments.output)
    kind = (
        f"classifier of {len(model.classes_)} classes"
        if hasattr(model, "classes_")
        else "regressor"
    )
    print(f"Wrote a {kind}, from {len(data.series):,} series, to {arguments.output}")
    print(model.views_.to_string(index=False, na_rep="", float_format="{:.1%}".format))


def predict(arguments: argparse.Namespace) -> None:
    from gak.learn.labelling import known_classes

    model = gak.load_model(arguments.model)
    new = _load(arguments.new, _options(arguments) | {"classes": known_classes(model)})
    _write_labels(model, new, arguments)


def evaluate(arguments: argparse.Namespace) -> None:
    model = None if arguments.model is None else _named_model(arguments.model)
    data = _load(arguments.data, _options(arguments))
    model = _balanced(_automatic(data, arguments) if model is None else model, arguments)
    with _working("Evaluating", arguments) as how:
        evaluation = gak.evaluate(model, data, folds=arguments.folds, **how)
    if arguments.output:
        write_whole(arguments.output, csv_bytes(evaluation.predictions))
    print(evaluation)


def cluster(arguments: argparse.Namespace) -> None:
    from gak.learn.labelling import clusters, grounds, verdict

    data = _load(arguments.data, _options(arguments))
    with _working("Clustering", arguments) as how:
        model = gak.AutoClusterer(arguments.clusters).fit(data, **how)
    if arguments.save:
        model.save(arguments.save)
    sizes = f"Series in each cluster: {', '.join(map(str, np.bincount(model.labels_)))}"
    why = "" if arguments.clusters else grounds(model)
    _write_table(
        clusters(model, data), arguments.output, why, sizes, verdict(model, data, model.labels_)
    )


def _named_model(name: str) -> Any:
    try:
        model = pkgutil.resolve_name(name if "." in name else f"gak.{name}")
        return model() if callable(model) else model
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"--model takes a model's name, such as TunedSVC or sklearn.svm.SVC ({error})."
        ) from None


def _automatic(data: Dataset, arguments: argparse.Namespace) -> Any:
    """Of a set that has both labels and targets, the labels are learnt unless --target is given."""
    is_numeric = data.targets is not None and (data.labels is None or arguments.target)
    return gak.AutoRegressor() if is_numeric else gak.AutoClassifier()


def _balanced(model: Any, arguments: argparse.Namespace) -> Any:
    if not (getattr(arguments, "balanced", False) and hasattr(model, "set_params")):
        return model
    if "class_weight" not in model.get_params():
        raise ValueError(f"{type(model).__name__} has no class weights. Leave out --balanced.")
    return model.set_params(class_weight="balanced")


def _fitted(data: Dataset, source: str, arguments: argparse.Namespace) -> Any:
    if data.labels is None and data.targets is None:
        raise ValueError(
            f"{source} has no labels to learn from. Add them, or name their column with --label or --target."
        )
    with _working("Training", arguments) as how:
        return _balanced(_automatic(data, arguments), arguments).fit(data, **how)


def _write_labels(
    model: Any, new: Dataset, arguments: argparse.Namespace, columns: Any = slice(None)
) -> None:
    from gak.learn.labelling import label, verdict

    with _working("Labelling", arguments) as how:
        table, warning = label(model, new, **how)
    _write_table(table.loc[:, columns], arguments.output, verdict(model, new, table["predicted"]))
    if warning:
        warnings.warn(warning, stacklevel=1)


def _write_table(table: Any, output: Path | None, *remarks: str) -> None:
    if output:
        write_whole(output, csv_bytes(table))
    else:
        print(csv_bytes(table).decode("utf-8-sig").replace("\r\n", "\n"), end="")
    for remark in filter(None, remarks):
        print(remark, file=sys.stdout if output else sys.stderr)


def compare(arguments: argparse.Namespace) -> None:
    from gak.learn.experiment import summarise

    data, kernels = _load(arguments.data, _options(arguments)), arguments.kernels or PAPER_FAMILIES
    with _working("Comparing", arguments) as how:
        rows = gak.compare(data, kernels=kernels, repeats=arguments.repeats, **how)
    if arguments.output:
        write_whole(arguments.output, csv_bytes(rows))
    print(summarise(rows).to_string(index=False, na_rep="", float_format="{:.5g}".format))
