"""What each command does."""

import argparse
import io
import pkgutil
import runpy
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
    Report,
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
from gak.learn.labelling import agreement, label
from gak.paths import SITE
from gak.progress import Progress

OWN_FOR_NEW = (*NAMED_ROLES, "skip")  # `classify` has a second flag for each
_READING_OPTIONS = (*TABLE_OPTIONS, "window", "step", "channels_first", "interpolate", "encoding")


@contextmanager
def _bar(task: str) -> Iterator[Progress]:
    shape = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(total=1.0, desc=task, bar_format=shape, disable=None, delay=0.3, leave=False) as bar:
        yield lambda done: bar.update(min(done, 1) - bar.n)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask. In the clone, run: pip install '.[dask]'") from None
    with Client(address, timeout=10) as client:
        yield client.get_executor(pure=False)


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _READING_OPTIONS if (value := getattr(arguments, name)) is not None}


def _load(source: str, options: dict[str, Any], report: Report | None = None) -> Dataset:
    with _bar("Reading") as progress:
        data = read(source, report := report or Report(), **options, progress=progress)
    for doubt in report.doubts:
        warnings.warn(str(doubt), stacklevel=1)
    return data


def app(arguments: argparse.Namespace) -> None:
    sys.argv = ["streamlit", "run", str(SITE / "app.py")]
    if arguments.port:
        sys.argv.append(f"--server.port={arguments.port}")
    if arguments.address:
        # Naming the browser's address stops Streamlit from asking an outside service for ours.
        sys.argv += [f"--server.address={arguments.address}", f"--browser.serverAddress={arguments.address}"]
        hosts = ["*"] if arguments.address in ("0.0.0.0", "::") else [arguments.address, "127.0.0.1", "localhost"]
        sys.argv += [f"--server.allowedHosts={host}" for host in hosts]
    runpy.run_module("streamlit", run_name="__main__")


def info(arguments: argparse.Namespace) -> None:
    report = Report()
    try:
        data = _load(arguments.data, _options(arguments), report)
        for name, value in describe(data).items():
            print(f"{name}: {value}")
        for name, count in sorted(Counter([] if data.labels is None else data.labels.tolist()).items()):
            print(f"  {name!r}: {count}")
        lows, highs = np.min([x.min(axis=0) for x in data.series], 0), np.max([x.max(axis=0) for x in data.series], 0)
        print("ranges:")
        for name, low, high in zip(data.channel_names or numbered_channels(len(lows)), lows, highs, strict=True):
            print(f"  {name!r}: {low:.6g} to {high:.6g}")
    finally:  # above all when it fails, the plan shows what to correct
        if report.plan:
            print("plan:", *(f"  {name}: {value}" for name, value in report.plan.describe().items()), sep="\n")


def gram(arguments: argparse.Namespace) -> None:
    data, name, content = _load(arguments.data, _options(arguments)), arguments.kernel, io.BytesIO()
    family = FAMILIES[name]
    given = {flag: value for flag in ("sigma", "T", "temperature") if (value := getattr(arguments, flag)) is not None}
    for flag, words in (("sigma", "σ"), ("T", "band")):
        if flag in given and flag not in family.parameters:
            raise ValueError(f"{name} has no {words}. Leave out --{flag}.")
    if family.bands and "T" not in given:
        raise ValueError(f"{name} needs a band. Give --T.")
    kernel = family.make(**{"sigma": family.heuristic_sigma(Scales.of(data.series))} | given)
    with _cluster(arguments.scheduler) as executor, _bar("Gram matrix") as progress:
        logs = log_normalised(kernel, data.series, executor=executor, progress=progress)
    if family.temperatures and "temperature" not in given:
        kernel = replace(kernel, temperature=median_log(kernel, logs))
    gram = temper(logs, kernel.temperature)
    if arguments.output.suffix.lower() == ".npy":
        np.save(content, gram)
    else:
        np.savetxt(content, gram, fmt="%.17g", delimiter=",")
    write_whole(arguments.output, content.getvalue())
    print(f"Wrote the {len(gram)} x {len(gram)} Gram matrix of {kernel} to {arguments.output}")


def classify(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    # The options describe files. With a named set and a file, they are for the file.
    named = [source in (*BUNDLED, *DOWNLOADABLE) for source in (arguments.train, arguments.new)]
    for_train, for_new = ({} if is_named and not all(named) else dict(options) for is_named in named)
    for_new |= {role: column for role in OWN_FOR_NEW if (column := getattr(arguments, f"new_{role}")) is not None}
    train = _load(arguments.train, for_train)
    try:
        new = _load(arguments.new, for_new | {"classes": () if train.labels is None else tuple(set(train.labels))})
    except DataError as error:
        if error.option in OWN_FOR_NEW:
            raise ValueError(f"{error} For this file alone, the flag is --new-{error.option}.") from error
        raise
    new = with_channels(new, train.series[0].shape[1], train.channel_names)  # before the long work
    _write_labels(_fitted(train, arguments.train), new, arguments.output, ["series", "predicted"])


def fit(arguments: argparse.Namespace) -> None:
    data = _load(arguments.data, _options(arguments))
    model = _fitted(data, arguments.data, "balanced" if arguments.balanced else None)
    model.save(arguments.output)
    print(
        f"Wrote a classifier of {len(model.classes_)} classes, from {len(data.series):,} series, to {arguments.output}"
    )
    print(model.views_.to_string(index=False, na_rep="", float_format="{:.1%}".format))


def predict(arguments: argparse.Namespace) -> None:
    model = gak.load_model(arguments.model)
    new = _load(arguments.new, _options(arguments) | {"classes": tuple(map(str, model.classes_))})
    _write_labels(model, new, arguments.output)


def evaluate(arguments: argparse.Namespace) -> None:
    try:
        model = pkgutil.resolve_name(arguments.model if "." in arguments.model else f"gak.{arguments.model}")
        model = model() if callable(model) else model
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"--model takes a classifier's name, such as TunedSVC or sklearn.svm.SVC ({error}).") from None
    if arguments.balanced and hasattr(model, "set_params"):
        model.set_params(class_weight="balanced")
    data = _load(arguments.data, _options(arguments))
    with _bar("Evaluating") as progress:
        print(evaluation := gak.evaluate(model, data, folds=arguments.folds, progress=progress))
    if arguments.output:
        write_whole(arguments.output, csv_bytes(evaluation.predictions))


def _fitted(data: Dataset, source: str, class_weight: str | None = None) -> "gak.AutoClassifier":
    if data.labels is None:
        raise ValueError(f"{source} has no labels to learn from. Add them, or name their column with --label.")
    with _bar("Training") as progress:
        return gak.AutoClassifier(class_weight=class_weight).fit(data, progress=progress)


def _write_labels(model: "gak.AutoClassifier", new: Dataset, output: Path | None, columns: Any = slice(None)) -> None:
    with _bar("Labelling") as progress:
        table, warning = label(model, new, progress=progress)
    content = csv_bytes(table.loc[:, columns])
    if output:
        write_whole(output, content)
    else:
        print(content.decode("utf-8-sig").replace("\r\n", "\n"), end="")
    if warning:
        warnings.warn(warning, stacklevel=1)
    if new.labels is not None:
        print(agreement(new.labels, table["predicted"], model.classes_), file=sys.stdout if output else sys.stderr)


def compare(arguments: argparse.Namespace) -> None:
    from gak.learn.experiment import summarise

    data, kernels = _load(arguments.data, _options(arguments)), arguments.kernels or PAPER_FAMILIES
    with _cluster(arguments.scheduler) as executor, _bar("Comparing") as progress:
        rows = gak.compare(data, kernels=kernels, repeats=arguments.repeats, executor=executor, progress=progress)
    print(summarise(rows).to_string(index=False, na_rep="", float_format="{:.5g}".format))
    if arguments.output:
        write_whole(arguments.output, csv_bytes(rows))
