"""The files that a visitor has dropped on an uploader, and the set that they give."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from gak.context import Progress
from gak.datasets import DataError, Loaded, Plan, Upload, digest, load, read_uploads
from gak.datasets.loading import UPLOADS_NAME
from gak.ui.calls import Call

Changes = dict[str, Any]  # options of `load`, where None takes one away


class Reader(NamedTuple):
    """A way to read an uploader's files.

    read: called like `read_uploads`, with `progress` and the visitor's corrections.
    key: all else that its result depends on. The files are read again when it changes.
    """

    read: Callable[..., Loaded]
    key: Hashable


PLAIN_READER = Reader(read_uploads, key=read_uploads)


def label_in(file_name: str) -> str:
    """walk for walk_03.csv. The archives' names for a split are no labels."""
    return re.sub(r"(?i)[\W\d_]+$|^(.*[_-])?(train|test)$", "", PurePath(file_name).stem)


@dataclass
class UploadedFiles:
    """An uploader's files, which outlive its widgets.

    A session's copy of it is shallow, so each field is replaced and never changed in place.
    """

    uploads: list[Upload] = field(default_factory=list)
    corrections: Changes = field(default_factory=dict)
    outcome: Call | DataError | None = None  # None until the files are read with the corrections
    plan: Plan | None = None
    doubts: list[DataError] = field(default_factory=list)
    reader_key: Hashable = None
    # These two number the widgets, as a new key is the way to reset one.
    drops: int = 0
    revision: int = 0

    def take(self, uploads: list[Upload], keeps_earlier: bool) -> None:
        if keeps_earlier:
            self.uploads = self.uploads + uploads
        else:
            self.uploads = uploads
            self.corrections = {}
        self.drops += 1
        self._outdate()

    def correct(self, changes: Changes) -> None:
        merged = self.corrections | changes
        self.corrections = {name: value for name, value in merged.items() if value is not None}
        self._outdate()

    def relabel(self, labels: dict[int, str]) -> None:
        """Give these labels to the files at their positions."""
        self.uploads = [
            file._replace(label=labels.get(at, file.label)) for at, file in enumerate(self.uploads)
        ]
        self._outdate()

    def _outdate(self) -> None:
        self.outcome = None
        self.revision += 1

    def read(self, reader: Reader, progress: Progress) -> Call | DataError:
        """A call that holds the set, or why there is none. The files are read only if need be."""
        if self.outcome is not None and self.reader_key != reader.key:
            self._outdate()
        if self.outcome is None:
            self.outcome = self._outcome(reader, progress)
            self.reader_key = reader.key
        return self.outcome

    def _outcome(self, reader: Reader, progress: Progress) -> Call | DataError:
        try:
            loaded = reader.read(self.uploads, progress=progress, **self.corrections)
        except DataError as error:
            self.plan = error.plan
            return DataError(str(error), error.option, error.choices)  # without its frames
        data, self.plan, self.doubts = loaded
        name = self.uploads[0].name if len(self.uploads) == 1 else UPLOADS_NAME
        return Call(load, name, **self.corrections).with_value(data, key=digest(data))
