"""The files that a visitor has dropped on an uploader, and the set that they give."""

import re
from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from gak.context import Progress
from gak.datasets import DataError, Loaded, Plan, Upload, digest, load, read_uploads
from gak.datasets.loading import UPLOADS_NAME, recordings_in
from gak.datasets.readers.file_names import entries_in
from gak.datasets.readers.formats import without_gz
from gak.datasets.readers.name_parts import NameParts, Roles
from gak.datasets.readers.names import MOTION_SENSOR, NAMES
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
    stem = MOTION_SENSOR.sub("", PurePath(without_gz(file_name)).stem)
    return re.sub(r"(?i)[\W\d_]+$|^(.*[_-])?(train|test)$", "", stem)


def _without_frames(error: ValueError) -> DataError:
    """One that can be kept, as it does not hold all that the reader had in hand."""
    return copy(error) if isinstance(error, DataError) else DataError(str(error))


@dataclass
class UploadedFiles:
    """An uploader's files, which outlive its widgets.

    key: the uploader's.
    reads_names: whether the files' names may be labels. Those of series to label are not.
    """

    key: str
    reads_names: bool
    uploads: list[Upload] = field(default_factory=list)
    corrections: Changes = field(default_factory=dict)
    outcome: Call | DataError | None = None  # None until the files are read with the corrections
    plan: Plan | None = None
    doubts: list[DataError] = field(default_factory=list)
    reader_key: Hashable = None
    has_recordings: bool = False  # a file for each, and not for each sensor or split
    parts: NameParts | None = None  # of the recordings' names, if they are built alike
    roles: Roles = ()
    are_roles_guessed: bool = True
    is_new: bool = False  # whether they replaced the earlier ones, and no page has used them yet
    notes: list[str] = field(default_factory=list)  # on the last drop
    revision: int = 0

    @property
    def widget_key(self) -> str:
        """It is new after each change, which resets the widgets and voids a second click."""
        return f"{self.key}_r{self.revision}"

    def take(self, uploads: list[Upload], keeps_earlier: bool) -> None:
        if not keeps_earlier:
            self.uploads = []
            self.corrections = {}
            self.plan = None
            self.are_roles_guessed = True
            self.is_new = True
        known = {(file.name, file.content) for file in self.uploads}
        fresh = [file for file in dict.fromkeys(uploads) if (file.name, file.content) not in known]
        repeats = len(uploads) - len(fresh)
        self._hold(self.uploads + fresh)
        if repeats:
            self.notes = [f"Files that were already here, and count once: {repeats:,}."]

    def remove(self, upload: Upload) -> None:
        if len(self.uploads) > 1:
            self._hold([file for file in self.uploads if file is not upload])

    def named(self, name: str | None) -> Upload | None:
        """The one file of this name, if there are others beside it."""
        namesakes = [file for file in self.uploads if file.name == name]
        return namesakes[0] if len(namesakes) == 1 < len(self.uploads) else None

    def _hold(self, uploads: list[Upload]) -> None:
        self.uploads = uploads
        self.notes = []
        if self.reads_names:
            self._read_names()
        self._outdate()

    def _read_names(self) -> None:
        recordings = recordings_in(self.uploads)
        self.has_recordings = bool(recordings)
        self.parts = NameParts.of([path.stem for path in recordings])
        if not recordings:
            self.roles = ()
            self.uploads = [file._replace(label="") for file in self.uploads]
        elif self.parts is None:
            self.roles = ()
            self.uploads = [
                file._replace(label=file.label or label_in(file.name)) for file in self.uploads
            ]
        elif self.are_roles_guessed or len(self.roles) != len(self.parts.columns):
            lie_in_folders = len({path.parent for path in recordings}) > 1
            self.roles = self.parts.guess(has_labels=lie_in_folders)
            self.are_roles_guessed = True

    def give_role(self, part: int, role: str | None) -> None:
        self.roles = (*self.roles[:part], role, *self.roles[part + 1 :])
        self.are_roles_guessed = False
        self.correct({"names": None})

    @property
    def options(self) -> Changes:
        """Those of `load`."""
        pattern = self.parts and self.parts.pattern(self.roles)
        return ({"names": pattern} if pattern else {}) | self.corrections

    def labels(self) -> list[str]:
        """Each upload's label, from its name or as it was typed."""
        if "label" not in self.roles:
            return [file.label for file in self.uploads]
        pattern = self.options["names"]
        return [
            (entries_in(PurePath(file.name), pattern) or {}).get("label", "")
            for file in self.uploads
        ]

    def correct(self, changes: Changes) -> None:
        merged = self.corrections | changes
        self.corrections = {name: value for name, value in merged.items() if value is not None}
        self._outdate()

    def relabel(self, labels: dict[int, str]) -> None:
        """Give these labels to the files at their positions."""
        merged = dict(enumerate(self.labels())) | labels
        self.uploads = [file._replace(label=merged[at]) for at, file in enumerate(self.uploads)]
        self._drop_role_of_label()
        self.are_roles_guessed = False
        self._outdate()

    def _drop_role_of_label(self) -> None:
        self.roles = tuple(None if role == "label" else role for role in self.roles)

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
        if self.are_roles_guessed and "label" in self.roles and self._has_column_of_labels():
            self._drop_role_of_label()
            self.outcome = self._outcome(reader, progress)
        return self.outcome

    def _has_column_of_labels(self) -> bool:
        """A column that is called so, or was chosen, says more than a guess from the names."""
        if self.plan is None or self.corrections.get("label") is False:
            return False
        return "label" in self.corrections or not NAMES["label"].isdisjoint(self.plan.names)

    def _outcome(self, reader: Reader, progress: Progress) -> Call | DataError:
        options = self.options
        try:
            loaded = reader.read(self.uploads, progress=progress, **options)
        except ValueError as error:
            refusal = _without_frames(error)
            # The controls that led to a refusal must stay, so that it can be put right.
            self.plan = refusal.plan or (self.plan if self.corrections else None)
            return refusal
        data, self.plan, self.doubts = loaded
        name = self.uploads[0].name if len(self.uploads) == 1 else UPLOADS_NAME
        return Call(load, name, **options).with_value(data, key=digest(data))
