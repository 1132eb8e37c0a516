"""What a model says of each series of a set, as a table."""

import numpy as np
import pandas as pd

from gak.datasets import Dataset, series_names
from gak.learn.model import Head, Model


def label_table(model: Model[Head], new: Dataset) -> pd.DataFrame:
    """A row for each series, in the set's order. `attrs["warning"]` says if they are unusual."""
    answers = model.answer(model.prepare(new), model.head.columns)
    columns = {
        name: np.concatenate([chunk[name] for chunk in answers.chunks])
        for name in answers.chunks[0]
    }
    by_class = {name: columns.pop(name) for name in list(columns) if name.startswith("p(")}
    columns = {"series": series_names(new), **columns, "typicality": answers.typicality, **by_class}
    if model.recipe.windows or answers.notes.any():
        columns["note"] = answers.notes
    table = pd.DataFrame(columns)
    table.attrs["warning"] = answers.warning
    return table


def warning_of_notes(notes: np.ndarray) -> str:
    """For a call that has no table to put each series' note in."""
    noted = np.flatnonzero(notes != "")
    if not len(noted):
        return ""
    others = f" {len(noted) - 1:,} more have such a note." if len(noted) > 1 else ""
    return f"Series {noted[0]}: {notes[noted[0]]}{others}"
