"""A visitor's work: what they have given the app, and what they have started."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gak.drawing.drawings import GENERATED, SAMPLE, Drawings
from gak.speech.words import Take, Words, sample, synthesised
from gak.teaching.board import Board

if TYPE_CHECKING:  # these modules look the work up
    from gak.ui.calls.call import Call
    from gak.ui.calls.jobs import Run
    from gak.ui.corrections import Corrections
    from gak.ui.files import UploadedFiles


class SavedModel(NamedTuple):
    file_name: str
    outcome: Call | str  # the model, or why the file cannot be read


@dataclass(eq=False)
class Work:
    """All that a browser's tabs share, and that outlives a reload. What a link holds is in `state`.

    upload: the set that was last read on the Data page.
    uploads_so_far: how many sets have been that, not counting corrections.
    files: what was dropped on each uploader, by the uploader's key.
    saved_model: the model that was opened on the Classify page.
    corrections: those made there, by the key of the set without them.
    runs: the long calls that a page last waited for, by their keys.
    comparisons: the runs of the Compare page, by their set's key and their number of repeats.
    """

    upload: Call | None = None
    uploads_so_far: int = 0
    files: dict[str, UploadedFiles] = field(default_factory=dict)
    saved_model: SavedModel | None = None
    corrections: dict[Hashable, Corrections] = field(default_factory=dict)
    runs: dict[Hashable, Run] = field(default_factory=dict)
    comparisons: dict[tuple[Hashable, int], Run] = field(default_factory=dict)

    @cached_property
    def drawings(self) -> Board[Drawings, np.ndarray]:
        return Board(GENERATED, SAMPLE)

    @cached_property
    def words(self) -> Board[Words, Take]:
        return Board(synthesised(), sample("slow_maybe"))

    def running(self) -> list[Run]:
        everything = [*self.runs.values(), *self.comparisons.values()]
        return [run for run in everything if run.is_running]
