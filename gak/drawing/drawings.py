"""Strokes in named classes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gak.datasets import DataError, Dataset, read_bytes, to_bytes
from gak.drawing.strokes import OUTLINES, POINTS, centred, generated_stroke
from gak.teaching.examples import Examples, tidy_name
from gak.views import Resampled

_GENERATED_PER_CLASS = 8


@dataclass(frozen=True, eq=False)
class Drawings(Examples[np.ndarray]):
    """Each stroke is (POINTS, 2)."""

    noun = "drawings"
    file_name = "drawings.npz"

    @classmethod
    def generated(cls) -> "Drawings":
        """The examples with which a visitor begins."""
        classes = {}
        for shape in OUTLINES:
            variants = range(_GENERATED_PER_CLASS)
            classes[shape] = tuple(generated_stroke(shape, variant) for variant in variants)
        return cls(classes)

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """From any labelled set of paths in the plane. If need be, it is scaled to fit the pad."""
        if data.labels is None or data.series[0].shape[1] != 2:
            raise DataError(
                "Drawings need two channels, x and y, and a label each. Other sets open on the "
                "Data page."
            )
        cls.check_room(len(set(data.labels)), len(data.series))
        points = np.concatenate(data.series)
        if points.min() < 0 or points.max() > 1:
            points = 0.5 + 0.9 * centred(points)
        ends = np.cumsum([len(x) for x in data.series])
        paths = np.split(points, ends[:-1])

        classes: dict[str, list[np.ndarray]] = {}
        for label, path in zip(data.labels.tolist(), paths, strict=True):
            classes.setdefault(tidy_name(label), []).append(Resampled(POINTS)(path))
        return cls({name: tuple(strokes) for name, strokes in classes.items()})

    @classmethod
    def opened(cls, file_name: str, content: bytes) -> Self:
        return cls.of(read_bytes(file_name, content))

    def saved(self) -> bytes:
        return to_bytes(self.dataset, ".npz")

    @cached_property
    def dataset(self) -> Dataset:
        if not self.count:
            raise DataError(
                "There are no drawings yet. Teach some on the Draw page, or pick another set."
            )
        labels = np.array([name for name, examples in self.classes.items() for _ in examples])
        strokes = [stroke for examples in self.classes.values() for stroke in examples]
        return Dataset(strokes, labels, "drawings", channel_names=("x", "y"))


GENERATED = Drawings.generated()
SAMPLE = generated_stroke("circle", _GENERATED_PER_CLASS)
