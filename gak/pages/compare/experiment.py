"""The paper's experiment on a set, as a run in the background, and the tables that come of it."""

from functools import partial

import pandas as pd

import gak
from gak.learn.assessment.experiment import METHODS, band_times, figure_4_bands
from gak.ui import calls
from gak.ui.calls import Call, Run
from gak.ui.loaded import LoadedSet
from gak.ui.show import escape_markdown

# Where the calls of each part lie among those of a run.
KERNELS = slice(len(METHODS))
BANDS = slice(len(METHODS), -1)
TIMES = slice(-1, None)


def start(loaded: LoadedSet, repeats: int) -> Run:
    """A call for each kernel and for each band, so that the figures can grow as they end."""
    compare = partial(Call, gak.compare, loaded.call, repeats=repeats)
    kernels = [compare(kernels=[method]) for method in METHODS]
    bands = [compare(kernels=["TGA"], T=T) for T in figure_4_bands(loaded.data)]
    times = Call(band_times, loaded.call)
    return calls.start(escape_markdown(loaded.data.name), [*kernels, *bands, times], "Compare")


def table(runs: list[Run], part: slice) -> Call | None:
    """The rows that these runs have given so far for a part, if any."""
    done = [
        call.with_value(run.results[call.key])
        for run in runs
        for call in run.calls[part]
        if call.key in run.results
    ]
    return Call(pd.concat, done, ignore_index=True) if done else None
