"""Tries a question's answers on the head of the file, so that only those that work are offered."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gak.context import part
from gak.datasets.dataset import Dataset
from gak.datasets.errors import OWN_FORMAT, Answer, DataError, question
from gak.datasets.finishing import Loaded
from gak.datasets.readers.options import Options

Read = Callable[[Options], Loaded]

_MOST_ANSWERS = 10  # any other column can be named by hand
_MOST_FOLLOWING = 3  # answers to a question that follows
_MOST_QUESTIONS = 3  # in a row


def asking_well(read: Read, options: Options) -> Loaded:
    """Read the source. If that ends in a question, its answers are tried first."""
    try:
        return read(options)
    except DataError as error:
        if not error.answers:
            raise
        tried = _with_working_answers(error, read, options)
        tried.place = error.place
        raise tried from None


def _with_working_answers(error: DataError, read: Read, options: Options) -> DataError:
    """The question with the answers that lead to a set. If none does, it is a refusal."""
    # A window may be longer than the head.
    options = replace(options, is_trial=True, window=options.window and "runs", step=None)
    with part(0, 0):
        tried = error.answers[:_MOST_ANSWERS]
        faults = [_fault_of(answer, read, options, _MOST_QUESTIONS) for answer in tried]
    working = [answer for answer, fault in zip(tried, faults, strict=True) if not fault]
    if working:
        return question(error.cause, working, error.plan)
    option, value = tried[0]
    message = f"{error.cause} No option settles it. With {option}={value!r}: {faults[0]}"
    return DataError(f"{message.removesuffix(' ' + OWN_FORMAT)} {OWN_FORMAT}", plan=error.plan)


def _fault_of(answer: Answer, read: Read, options: Options, n_questions: int) -> str:
    """Why the answer does not work, or "" if it does."""
    options = replace(options, **{answer.option: answer.value})
    try:
        return _absurdity(read(options).data)
    except DataError as error:
        following = [each for each in error.answers if getattr(options, each.option) is None]
        following += [each for each in error.answers if each.option in ("drop", "skip", "id")]
        for each in following[: _MOST_FOLLOWING if n_questions > 1 else 0]:
            if not _fault_of(each, read, options, n_questions - 1):
                return ""
        return error.cause


def _absurdity(data: Dataset) -> str:
    n_points = sum(map(len, data.series))
    n_segments = len(data.series)
    for labels in data.point_labels or ():
        n_segments += int(np.sum(labels[1:] != labels[:-1]))
    if n_segments > 2 and n_points < 1.5 * n_segments:
        return "Nearly every point would be a series of its own."
    return ""
