"""From a command's arguments to its sets."""

import argparse
import warnings
from collections.abc import Iterable
from typing import Any

from gak.cli.running import running
from gak.cli.terminal import complain
from gak.datasets import (
    BUNDLED,
    DOWNLOADABLE,
    DataError,
    Dataset,
    Loaded,
    Training,
    load_like,
    read,
)
from gak.datasets.matching import with_channels_of
from gak.datasets.readers.options import NAMED_ROLES, TABLE_OPTIONS

READING_FLAGS = (
    *TABLE_OPTIONS,
    "window",
    "step",
    "channels_first",
    "interpolate",
    "encoding",
    "sheet",
    "names",
    "rate",
)
# `classify` has a second flag for each of these.
OWN_FOR_NEW = (*NAMED_ROLES, "skip", "window", "names", "rate", "sheet")


def given(arguments: argparse.Namespace, flags: Iterable[str], prefix: str = "") -> dict[str, Any]:
    """Those of the flags that the user gave, by their names without the prefix."""
    values = {flag: getattr(arguments, prefix + flag) for flag in flags}
    return {flag: value for flag, value in values.items() if value is not None}


def _reading(arguments: argparse.Namespace) -> dict[str, Any]:
    """With --segments, the window is the segmenter's own, and the recordings stay whole."""
    options = given(arguments, READING_FLAGS)
    if getattr(arguments, "segments", False):
        options.pop("window", None)
    return options


def read_data(arguments: argparse.Namespace) -> Loaded:
    return _read(arguments.data, _reading(arguments))


def load_data(arguments: argparse.Namespace) -> Dataset:
    return _noted(arguments.data, read_data(arguments).data)


def load_new(arguments: argparse.Namespace, model: Any) -> Dataset:
    """NEW, as the model's training file was read. Flags win."""
    from gak.learn.estimators.predictor import training_of

    options = given(arguments, (*READING_FLAGS, "by_position"))
    with running("Reading"):
        new = load_like(training_of(model), arguments.new, **options)
    return _noted(arguments.new, new)


def load_train_and_new(arguments: argparse.Namespace) -> tuple[Dataset, Dataset]:
    """The flags describe TRAIN, whose recipe then reads NEW. A named set needs none of them."""
    for_train = _reading(arguments)
    for_new = given(arguments, OWN_FOR_NEW, "new_") | given(arguments, ["by_position"])
    names = (*BUNDLED, *DOWNLOADABLE)
    if arguments.train in names and arguments.new not in names:
        for_new = for_train | for_new
        for_train = {}

    train = _noted(arguments.train, _read(arguments.train, for_train).data)
    training = Training.of(train)
    if arguments.segments:
        training = training._replace(by_point=True)
    try:
        with running("Reading"):
            new = load_like(training, arguments.new, **for_new)
    except DataError as error:
        if error.option in OWN_FOR_NEW:
            hint = f"For this file alone, the flag is --new-{error.option}."
            raise ValueError(f"{error} {hint}") from error
        raise

    # Refuse other channels before the long work.
    with_channels_of(new, train.recipe, train.series[0].shape[1], train.channel_names)
    return train, _noted(arguments.new, new)


def load_example_and_recordings(arguments: argparse.Namespace) -> tuple[Dataset, Dataset]:
    """The flags describe the recordings, and the example is read as those were."""
    from gak.learn.timeline.finding import load_example
    from gak.learn.timeline.recording import Recording

    if arguments.window:
        raise ValueError("A search takes whole recordings. Leave out --window.")
    source = arguments.recording
    recordings = _noted(source, _read(source, given(arguments, READING_FLAGS)).data)
    with running("Reading"):
        example = _noted(arguments.example, load_example(recordings, arguments.example))
    if arguments.between and len(example.series) == 1:
        (recording,) = Recording.all_of(example)
        example = recording.between(*arguments.between)
    return example, recordings


def _read(source: str, options: dict[str, Any]) -> Loaded:
    with running("Reading"):
        loaded = read(source, **options)
    for doubt in loaded.doubts:
        warnings.warn(str(doubt), stacklevel=1)
    return loaded


def _noted(source: str, data: Dataset) -> Dataset:
    """Say what was left out, beside the command's output."""
    for note in data.notes:
        complain(f"{source}: {note}")
    return data
