"""Strokes in named classes. Every change gives a new value, so that it can be undone."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError
from gak.drawing.strokes import OUTLINES, POINTS, centred, generated_stroke
from gak.views import Resampled

MAX_CLASSES = 8
MAX_EXAMPLES = 200
MAX_NAME = 30
_GENERATED_PER_CLASS = 8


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
    """classes: the strokes of each, as (POINTS, 2), by its name. A class may be empty."""

    classes: dict[str, tuple[np.ndarray, ...]]

    def __post_init__(self) -> None:
        _check_room(len(self.classes), self.count)

    @classmethod
    def generated(cls) -> "Drawings":
        """The examples with which a visitor begins."""
        classes = {}
        for shape in OUTLINES:
            variants = range(_GENERATED_PER_CLASS)
            classes[shape] = tuple(generated_stroke(shape, variant) for variant in variants)
        return cls(classes)

    @classmethod
    def of(cls, data: Dataset) -> "Drawings":
        """From any labelled set of paths in the plane. If need be, it is scaled to fit the pad."""
        if data.labels is None or data.series[0].shape[1] != 2:
            raise DataError(
                "Drawings need two channels, x and y, and a label each. Other sets open on the "
                "Data page."
            )
        _check_room(len(set(data.labels)), len(data.series))
        points = np.concatenate(data.series)
        if points.min() < 0 or points.max() > 1:
            points = 0.5 + 0.9 * centred(points)
        ends = np.cumsum([len(x) for x in data.series])
        paths = np.split(points, ends[:-1])

        classes: dict[str, list[np.ndarray]] = {}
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
        labels = np.array([name for name, examples in self.classes.items() for _ in examples])
        strokes = [stroke for examples in self.classes.values() for stroke in examples]
        return Dataset(strokes, labels, "drawings", channel_names=("x", "y"))

    def class_of(self, stroke: np.ndarray) -> str | None:
        """The class that has this very stroke, if any."""
        for name, known in self.classes.items():
            if any(each is stroke for each in known):
                return name
        return None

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
        name = _tidy_name(typed)
        if name in self.classes:
            raise DataError(f"There is already a class called {name}.")
        return name
