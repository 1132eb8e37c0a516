"""What each command does. Files are written before anything is printed, as the reader may be gone.

gak.learn is imported where it is needed, as scikit-learn takes longer to import than `info` to run.
"""

import argparse
import io
import pkgutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import gak
from gak.channels import numbered_channels
from gak.cli.inputs import (
    READING_FLAGS,
    given,
    load_data,
    load_example_and_recordings,
    load_new,
    load_train_and_new,
    read_data,
)
from gak.cli.running import running
from gak.cli.terminal import remark, say
from gak.datasets import DataError, Dataset, Plan, csv_bytes, describe, write_whole
from gak.datasets.saving import is_model_file
from gak.datasets.windows import has_seconds
from gak.families import FAMILIES, PAPER_FAMILIES
from gak.heuristics import Scales, median_log
from gak.kernels import log_normalised, temper


def info(arguments: argparse.Namespace) -> None:
    if is_model_file(arguments.data):
        _describe_model(arguments)
        return
    try:
        data, plan, _ = read_data(arguments)
    except DataError as error:
        _print_plan(error.plan)  # it shows what to correct
        raise
    _print_facts(data)
    _print_plan(plan)
    if data.notes:
        say("\n  ".join(["notes:", *data.notes]))


def _describe_model(arguments: argparse.Namespace) -> None:
    from gak.learn.describing import describe_model

    for flag in given(arguments, READING_FLAGS):
        raise ValueError(f"{arguments.data} is a model. Leave out --{flag.replace('_', '-')}.")
    for name, value in describe_model(gak.load_model(arguments.data)).items():
        say(f"{name}: {value}")


def _print_plan(plan: Plan | None) -> None:
    if plan:
        say("plan:")
        for name, value in plan.describe().items():
            say(f"  {name}: {value}")


def _print_facts(data: Dataset) -> None:
    for name, value in describe(data).items():
        say(f"{name}: {value}")
    counts = Counter([] if data.labels is None else data.labels.tolist())
    for name in sorted(counts):
        say(f"  {name!r}: {counts[name]}")

    lows = np.min([x.min(axis=0) for x in data.series], axis=0)
    highs = np.max([x.max(axis=0) for x in data.series], axis=0)
    names = data.channel_names or numbered_channels(len(lows))
    say("ranges:")
    for name, low, high in zip(names, lows, highs, strict=True):
        say(f"  {name!r}: {low:.6g} to {high:.6g}")


def gram(arguments: argparse.Namespace) -> None:
    data = load_data(arguments)
    family = FAMILIES[arguments.kernel]
    parameters = given(arguments, ("sigma", "T", "temperature"))
    for flag, words in (("sigma", "σ"), ("T", "band")):
        if flag in parameters and flag not in family.parameters:
            raise ValueError(f"{arguments.kernel} has no {words}. Leave out --{flag}.")
    if family.bands and "T" not in parameters:
        raise ValueError(f"{arguments.kernel} needs a band. Give --T.")

    parameters.setdefault("sigma", family.heuristic_sigma(Scales.of(data.series)))
    kernel = family.make(**parameters)
    with running("Gram matrix", arguments.scheduler):
        logs = log_normalised(kernel, data.series)
    if family.temperatures and "temperature" not in parameters:
        kernel = replace(kernel, temperature=median_log(kernel, logs))
    _write_matrix(temper(logs, kernel.temperature), arguments.output)
    say(f"Wrote the {len(logs)} x {len(logs)} Gram matrix of {kernel} to {arguments.output}")


def _write_matrix(matrix: np.ndarray, path: Path) -> None:
    content = io.BytesIO()
    if path.suffix.lower() == ".npy":
        np.save(content, matrix)
    else:
        np.savetxt(content, matrix, fmt="%.17g", delimiter=",")
    write_whole(path, content.getvalue())


def classify(arguments: argparse.Namespace) -> None:
    train, new = load_train_and_new(arguments)
    _label(_fitted(train, arguments.train, arguments), new, arguments)


def fit(arguments: argparse.Namespace) -> None:
    data = load_data(arguments)
    model = _fitted(data, arguments.data, arguments)
    model.save(arguments.output)
    if isinstance(model, gak.AutoSegmenter):
        rate = model.recipe_.rate
        seconds = f" ({model.window_ / rate:.3g} s)" if rate and has_seconds(data) else ""
        say(f"Wrote a segmenter, from {len(data.series):,} series, to {arguments.output}")
        say(f"Labels: {', '.join(model.classes_)}\nWindow: {model.window_:,} points{seconds}")
        return
    is_classifier = hasattr(model, "classes_")
    kind = f"classifier of {len(model.classes_)} classes" if is_classifier else "regressor"
    say(f"Wrote a {kind}, from {len(data.series):,} series, to {arguments.output}")
    say(model.views_.to_string(index=False, na_rep="", float_format="{:.1%}".format))


def predict(arguments: argparse.Namespace) -> None:
    model = gak.load_model(arguments.model)
    if not hasattr(model, "label"):
        raise ValueError(
            f"{arguments.model} holds a {type(model).__name__}, which gives no labels."
        )
    _label(model, load_new(arguments, model), arguments)


def evaluate(arguments: argparse.Namespace) -> None:
    named = None if arguments.model is None else _named_model(arguments.model)
    data = load_data(arguments)
    model = _balanced(_automatic(data, arguments) if named is None else named, arguments)
    with running("Evaluating", arguments.scheduler):
        evaluation = gak.evaluate(model, data, folds=arguments.folds)
    if arguments.output:
        write_whole(arguments.output, csv_bytes(evaluation.predictions))
    say(evaluation)


def report(arguments: argparse.Namespace) -> None:
    data = load_data(arguments)
    model = _balanced(_automatic(data, arguments), arguments)
    with running("Diagnosing", arguments.scheduler):
        diagnosis = gak.diagnose(data, model, folds=arguments.folds)
    diagnosis.save(arguments.output)
    say(f"Wrote the report to {arguments.output}")
    say(diagnosis)


def find(arguments: argparse.Namespace) -> None:
    example, recordings = load_example_and_recordings(arguments)
    with running("Searching", arguments.scheduler):
        table = gak.find(example, recordings, n=arguments.n)
    _write_table(table, arguments.output, [table.attrs["remark"]])


def cluster(arguments: argparse.Namespace) -> None:
    from gak.learn.remarks import cluster_table, verdict, why_so_many

    data = load_data(arguments)
    with running("Clustering", arguments.scheduler):
        model = gak.AutoClusterer(arguments.clusters).fit(data)
    if arguments.save:
        model.save(arguments.save)
    remarks = [
        "" if arguments.clusters else why_so_many(model),
        f"Series in each cluster: {', '.join(map(str, np.bincount(model.labels_)))}",
        verdict(model, data, model.labels_),
    ]
    _write_table(cluster_table(model, data), arguments.output, remarks)


def compare(arguments: argparse.Namespace) -> None:
    from gak.learn.assessment.experiment import summarise

    data = load_data(arguments)
    kernels = arguments.kernels or PAPER_FAMILIES
    with running("Comparing", arguments.scheduler):
        rows = gak.compare(data, kernels=kernels, repeats=arguments.repeats)
    if arguments.output:
        write_whole(arguments.output, csv_bytes(rows))
    say(summarise(rows).to_string(index=False, na_rep="", float_format="{:.5g}".format))


def _named_model(name: str) -> Any:
    try:
        model = pkgutil.resolve_name(name if "." in name else f"gak.{name}")
        return model() if callable(model) else model
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"--model takes a model's name, such as TunedSVC or sklearn.svm.SVC ({error})."
        ) from None


def _automatic(data: Dataset, arguments: argparse.Namespace) -> Any:
    from gak.learn.estimators.suiting import automatic_for

    if arguments.segments:
        return gak.AutoSegmenter(window=arguments.window or "auto")
    return automatic_for(data, prefers_targets=bool(arguments.target))


def _balanced(model: Any, arguments: argparse.Namespace) -> Any:
    if not (getattr(arguments, "balanced", False) and hasattr(model, "set_params")):
        return model
    if "class_weight" not in model.get_params():
        raise ValueError(f"{type(model).__name__} has no class weights. Leave out --balanced.")
    return model.set_params(class_weight="balanced")


def _fitted(data: Dataset, source: str, arguments: argparse.Namespace) -> Any:
    if data.labels is None and data.targets is None and data.point_labels is None:
        raise ValueError(
            f"{source} has no labels to learn from. "
            "Add them, or name their column with --label or --target. "
            'If they are in the files\' names, give a pattern such as --names "{label}_*".'
        )
    with running("Training", arguments.scheduler):
        return _balanced(_automatic(data, arguments), arguments).fit(data)


def _label(model: Any, new: Dataset, arguments: argparse.Namespace) -> None:
    from gak.learn.remarks import verdict

    if isinstance(model, gak.AutoSegmenter):
        _label_moments(model, new, arguments)
        return
    if arguments.durations:
        raise ValueError("Only a segmenter gives durations. Leave out --durations.")
    with running("Labelling", arguments.scheduler):
        table = model.label(new)
    _write_table(table, arguments.output, [verdict(model, new, table["predicted"])])


def _label_moments(model: Any, new: Dataset, arguments: argparse.Namespace) -> None:
    from gak.learn.remarks import segment_verdict
    from gak.learn.timeline.timelines import all_segments, total_durations

    with running("Labelling", arguments.scheduler):
        timelines = model.timelines(new)
    segments = all_segments(timelines)
    if arguments.durations:
        write_whole(arguments.durations, csv_bytes(total_durations(segments)))
    _write_table(segments, arguments.output, [segment_verdict(new, timelines)])


def _write_table(table: pd.DataFrame, output: Path | None, remarks: list[str]) -> None:
    if output:
        write_whole(output, csv_bytes(table))
    else:
        say(csv_bytes(table).decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n"))
    tell = say if output else remark
    for words in filter(None, remarks):
        tell(words)
