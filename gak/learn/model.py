"""A model is a recipe, an embedding and a head.

new series ──recipe──▶ prepared series ──embedding──▶ rows of kernel values ──head──▶ answers
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from gak.channels import names_in_frames
from gak.datasets import Dataset
from gak.datasets.fill_values import FillValues
from gak.datasets.history import steps_of
from gak.datasets.matching import with_channels_of
from gak.datasets.recipe import Recipe, Steps
from gak.datasets.repeating import Prepared, look_like, repeat
from gak.learn.embedding import Embedding
from gak.learn.profile import TrainingProfile, resemblance
from gak.series import given_collection


@dataclass(frozen=True, eq=False)
class Head:
    """Turns rows (series, reference) into answers. As it stands, the rows are the answers."""

    labels_points: ClassVar[bool] = False  # whether it answers for each point of a series

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return rows

    def columns(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """What `label` says of each series, by the column's name."""
        return {"predicted": self.predict(rows)}

    def resemblance(self, rows: np.ndarray) -> np.ndarray:
        """How much each series resembles the training set, as (series,)."""
        return resemblance(rows)


AnyHead = TypeVar("AnyHead", bound=Head, covariant=True)


class Answers(NamedTuple):
    """What a model says of new series."""

    chunks: list[Any]  # what the question gave for each chunk of series
    typicality: np.ndarray  # (series,)
    notes: np.ndarray  # for each series, "" or what its answer should be read with
    warning: str  # empty unless the series are unlike the training set


@dataclass(frozen=True, eq=False, repr=False)
class Model(Generic[AnyHead]):
    """All that fitting learns. `profile` notices new series that are unlike the training set.

    bridges_fills: whether it takes fill values for missing, as the automatic models do.
    """

    recipe: Recipe
    embedding: Embedding
    head: AnyHead
    profile: TrainingProfile
    bridges_fills: bool = False

    def prepare(self, X: Any) -> Prepared:
        """Take those steps of the recipe that X, a Dataset or a list or array, still lacks."""
        new = X if isinstance(X, Dataset) else self.as_new_set(X)
        channels = self.embedding.n_channels, self.embedding.channel_names
        prepared = repeat(self.recipe, with_channels_of(new, self.recipe, *channels))
        return self._without_fills(prepared)

    def _without_fills(self, prepared: Prepared) -> Prepared:
        if not (self.bridges_fills and self.profile.ranges):
            return prepared
        fills = FillValues.beyond(self.profile.ranges.values, prepared.series)
        notes = prepared.notes.copy()
        for at in fills.masks:
            owner = prepared.owners[at]
            where = " of a window" if self.recipe.windows else ""
            cell = fills.first_in(at).in_words(self.embedding.channel_names)
            notes[owner] = notes[owner] or f"The fill value {cell}{where} is taken for missing."
        return replace(prepared, series=fills.bridged(), notes=notes)

    def as_new_set(self, X: Any) -> Dataset:
        """A list or an array as a set, with the steps that it seems to have been through."""
        if isinstance(X, str | PathLike):
            raise ValueError(f"This takes series. For a file, call label({str(X)!r}).")
        count = self.embedding.n_channels
        names = names_in_frames(X)
        knows_count = not (names or self.recipe.raw_channels)
        series = given_collection(X, channels=count if knows_count else None, follows_sklearn=True)

        steps = steps_of(series)
        if not steps and self.recipe.windows and look_like(series, self.embedding.references):
            steps = (*self.recipe.on_recordings, *self._steps_of_length())
        if not steps and series[0].shape[1] == count != len(self.recipe.needed_channels or ()):
            steps = self.recipe.making_channels  # such as copies of a sound's frames
        is_changed = bool(steps) and series[0].shape[1] == count
        raw_channels = self.recipe.raw_channels if is_changed else None
        if raw_channels:
            names = names or self.embedding.channel_names
        copies = [x.view() for x in series]  # so that a guess is not remembered of the originals
        return Dataset(copies, channel_names=names, preparation=steps, raw_channels=raw_channels)

    def _steps_of_length(self) -> Steps:
        """The cut, and any steps after it that the prepared windows' length gives away."""
        windows = self.recipe.windows
        assert windows
        is_as_cut = len(self.embedding.references[0]) == windows.length
        return (windows,) if is_as_cut else (windows, *self.recipe.on_windows)

    def answer(self, prepared: Prepared, question: Callable[[np.ndarray], Any]) -> Answers:
        """Put a question, such as the head's `predict`, to the row of each series."""
        chunks = []
        resemblances = []
        for rows, of_chunk in self.pooled_rows(prepared):
            chunks.append(question(rows))
            resemblances.append(of_chunk)
        pooled = np.concatenate(resemblances)
        names = self.embedding.channel_names
        warning = self.profile.warning(prepared.series, prepared.owners, pooled, names)
        return Answers(chunks, self.profile.typicality(pooled), prepared.notes, warning)

    def pooled_rows(self, prepared: Prepared) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows (series, reference) and resemblances (series,), in chunks.

        A recording gets the mean over its windows. That averages their scores, as heads are linear.
        """
        chunks = self.embedding.rows(prepared.series)
        if len(prepared.series) == len(prepared.notes):
            for rows in chunks:
                yield rows, self.head.resemblance(rows)
            return
        joined = (np.column_stack([rows, self.head.resemblance(rows)]) for rows in chunks)
        for means in means_by_owner(joined, prepared.owners):
            yield means[:, :-1], means[:, -1]


def means_by_owner(chunks: Iterator[np.ndarray], owners: np.ndarray) -> Iterator[np.ndarray]:
    """The mean of each owner's rows, in chunks. `owners` rises from 0, and has one for each row."""
    counts = np.bincount(owners)
    unfinished: Any = 0.0  # the sum so far, of an owner whose rows go on in the next chunk
    done = 0
    for chunk in chunks:
        present, starts = np.unique(owners[done : done + len(chunk)], return_index=True)
        done += len(chunk)
        sums = np.add.reduceat(chunk, starts)
        sums[0] += unfinished
        goes_on = done < len(owners) and owners[done] == present[-1]
        unfinished = sums[-1] if goes_on else 0.0
        finished = len(present) - int(goes_on)
        if finished:
            yield sums[:finished] / counts[present[:finished], None]
