"""Strokes in named classes. Every change gives a new value, so that it can be undone."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError
from gak.drawing.strokes import OUTLINES, POINTS, centred, generated_stroke
from gak.views import Resampled

MAX_CLASSES, MAX_EXAMPLES, MAX_NAME = 8, 200, 30


def _check_room(classes: int, examples: int) -> None:
    if classes > MAX_CLASSES:
        raise DataError(f"There is room for {MAX_CLASSES} classes, not {classes:,}.")
    if examples > MAX_EXAMPLES:
        raise DataError(f"There is room for {MAX_EXAMPLES} drawings, not {examples:,}.")


def _tidy_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.replace("\0", " ").split()))
    if not 1 <= len(name) <= MAX_NAME:
        raise DataError(f"A class needs a name of 1 to {MAX_NAME} characters.")
    return name


@dataclass(frozen=True, eq=False)
class Drawings:
    classes: dict[str, tuple[np.ndarray, ...]]  # a class may be empty

    def __post_init__(self) -> None:
        _check_room(len(self.classes), self.count)

    @classmethod
    def generated(cls) -> "Drawings":
        return cls(
            {
                shape: tuple(generated_stroke(shape, variant) for variant in range(8))
                for shape in OUTLINES
            }
        )

    @classmethod
    def of(cls, data: Dataset) -> "Drawings":
        """From any labelled set of paths in the plane. One that would not fit on the pad is scaled as a whole."""
        if data.labels is None or data.series[0].shape[1] != 2:
            raise DataError(
                "Drawings need two channels, x and y, and a label each. Other sets open on the Data page."
            )
        _check_room(len(set(data.labels)), len(data.series))
        points = np.concatenate(data.series)
        if points.min() < 0 or points.max() > 1:
            points = 0.5 + 0.9 * centred(points)
        classes: dict[str, list[np.ndarray]] = {}
        paths = np.split(points, np.cumsum([len(x) for x in data.series])[:-1])
        for label, path in zip(data.labels.tolist(), paths, strict=True):
            classes.setdefault(_tidy_name(label), []).append(Resampled(POINTS)(path))
        return cls({name: tuple(strokes) for name, strokes in classes.items()})

    @property
    def count(self) -> int:
        return sum(map(len, self.classes.values()))

    @cached_property
    def dataset(self) -> Dataset:
        if not self.count:
            raise DataError(
                "There are no drawings yet. Teach some on the Draw page, or pick another set."
            )
        labels = np.repeat(list(self.classes), list(map(len, self.classes.values())))
        strokes = [stroke for examples in self.classes.values() for stroke in examples]
        return Dataset(strokes, labels, "drawings", channel_names=("x", "y"))

    def class_of(self, stroke: np.ndarray) -> str | None:
        return next(
            (name for name, known in self.classes.items() if any(each is stroke for each in known)),
            None,
        )

    def taught(self, name: str, stroke: np.ndarray) -> "Drawings":
        """With the stroke in this class, and in no other."""
        rest = {
            other: tuple(each for each in known if each is not stroke)
            for other, known in self.classes.items()
        }
        return Drawings(rest | {name: (*rest.get(name, ()), stroke)})

    def with_empty(self, name: str) -> "Drawings":
        """With this class cleared or, if it is new, added."""
        return Drawings(self.classes | {name: ()})

    def without(self, name: str) -> "Drawings":
        return Drawings({other: known for other, known in self.classes.items() if other != name})

    def renamed(self, old: str, new: str) -> "Drawings":
        return Drawings(
            {new if name == old else name: known for name, known in self.classes.items()}
        )

    def free_name(self, typed: str) -> str:
        """What was typed, tidied, if it can name another class."""
        if (name := _tidy_name(typed)) in self.classes:
            raise DataError(f"There is already a class called {name}.")
        return name
