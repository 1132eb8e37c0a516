"""`gak.find`: from what users pass to an example and its recordings."""

from concurrent.futures import Executor
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from gak.channels import names_in_frames
from gak.checks import check_whole
from gak.context import Progress, part, report, working
from gak.datasets import DataError, Dataset, Training, load, load_like
from gak.datasets.matching import with_channels_of
from gak.datasets.recipe import Recipe
from gak.datasets.timing.comparing import check_comparable
from gak.datasets.timing.grid import Grid
from gak.learn.threads import one_blas_thread
from gak.learn.timeline.recording import Recording
from gak.learn.timeline.searching import Search, search, similarity
from gak.series import as_series, given_collection

_FAR_BELOW_NOISE = 0.1  # a similarity
_Source = str | PathLike | pd.DataFrame


def find(
    example: Any,
    recordings: Any,
    *,
    n: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each occurrence of the example, the best first: series, start, end, similarity.

    Occurrences do not overlap, and may last from half to twice as long as the example. Start and
    end are times from the recording's beginning where it has times, and else positions. The end is
    exclusive. `attrs["count"]` is the number that it finds without `n`.

    example: one series (length[, channels]), in the recordings' units, or a set or a file of one.
    recordings: a Dataset, anything that `gak.load` takes, a list of series, or one as an array.
    n: how many to return, however poor. None stops where the matches cease to stand out.
    """
    if n is not None:
        check_whole("n", n, 1)
    with working(executor, progress), one_blas_thread():
        found = _search(example, recordings)
        report(1)
    table = found.table(found.count if n is None else n)
    table.attrs["count"] = found.count
    table.attrs["remark"] = _remark(found)
    return table


def _search(example: Any, recordings: Any) -> Search:
    with part(0, 0):
        data = _as_recordings(recordings, example)
        wanted = _as_example(example, data).evened()
    if len(Recording.all_of(wanted)[0].gaps):
        raise DataError("The example has a long gap in its times. Take a part on one side of it.")
    length = float(len(wanted.series[0]))
    if wanted.rate and data.rate:
        check_comparable(Grid(wanted.rate, wanted.clock), Grid(data.rate, data.clock))
        length *= data.rate / wanted.rate
    return search(wanted.series[0], length, data)


def _as_recordings(recordings: Any, example: Any) -> Dataset:
    if isinstance(recordings, Dataset):
        return recordings
    if isinstance(recordings, _Source):
        return load(recordings, layout="long" if isinstance(recordings, pd.DataFrame) else None)
    if _is_one_recording(recordings, example):
        return Dataset([as_series(recordings, "The recording")])
    series = given_collection(recordings, "recordings")
    return Dataset(series, channel_names=names_in_frames(recordings))


def _is_one_recording(recordings: Any, example: Any) -> bool:
    if isinstance(recordings, list | tuple):
        return bool(recordings) and np.isscalar(recordings[0])
    shape = np.shape(recordings)
    is_flat_example = isinstance(example, np.ndarray) and example.ndim == 1
    return len(shape) == 1 or (len(shape) == 2 and not (is_flat_example and shape[1] > shape[0]))


def _as_example(example: Any, data: Dataset) -> Dataset:
    """A set of one series, with the recordings' channels."""
    if isinstance(example, _Source):
        example = load_example(data, example)
    if not isinstance(example, Dataset):
        example = Dataset([as_series(example, "The example")], preparation=data.preparation)
    if len(example.series) > 1:
        raise DataError(
            f"The example must be one series, and this is a set of {len(example.series):,}. "
            "Give one file, or one series of a set."
        )
    if example.recipe.on_needed_channels().steps != data.recipe.on_needed_channels().steps:
        raise DataError("The example and the recordings have been through different steps.")
    count = data.series[0].shape[1]
    try:
        return with_channels_of(example, Recipe(), count, data.channel_names)
    except ValueError:
        raise DataError(
            f"The example has {_channels(example)}, but the recordings have {_channels(data)}."
        ) from None


def load_example(recordings: Dataset, source: Any) -> Dataset:
    """Read as the recordings were."""
    return load_like(Training.of(recordings)._replace(by_point=True), source)


def _channels(data: Dataset) -> str:
    count = data.series[0].shape[1]
    names = f" ({', '.join(data.channel_names)})" if data.channel_names else ""
    return f"{count} channel{'s' if count > 1 else ''}{names}"


def _remark(found: Search) -> str:
    """A sentence or two on where the search stopped."""
    similarities = similarity(found.matches.distances)
    if not len(similarities):
        return "No recording is half as long as the example."
    if not found.count:
        words = f"Nothing stands out. The best match has a similarity of {similarities[0]:.2f}."
        hint = " Is the example in the recordings' units?"
        return words + hint if similarities[0] < _FAR_BELOW_NOISE else words
    words = (
        "1 occurrence stands out" if found.count == 1 else f"{found.count:,} occurrences stand out"
    )
    words += f", down to a similarity of {similarities[found.count - 1]:.2f}."
    if found.count < len(similarities):
        words += f" The next match has {similarities[found.count]:.2f}."
    if found.matcher.ignores_level:
        words += " Their levels differ from the example's, so only the shapes were compared."
    return words
