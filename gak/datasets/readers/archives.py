"""The UCR and UEA archives' .zip, and AUSLAN's .tar.gz. Members are read, never extracted."""

import re
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

import numpy as np

from gak.datasets import limits
from gak.datasets.errors import DataError, damaged, located, quote
from gak.datasets.readers.draft import Draft
from gak.datasets.readers.source import Source
from gak.progress import part_of

Reader = Callable[[Source], Draft]

# Beside a set, the archives hold its single channels, and copies with equal lengths or no missing values.
_DERIVED = re.compile(r"(dimension\d+|_eq|_nmv)+_(train|test)$")


def read_zip(source: Source, readers: dict[str, Reader]) -> Draft:
    """`readers` has the suffixes to look for, the most trusted first."""
    with damaged(".zip file"):
        archive = zipfile.ZipFile(source.stream)
    members = _choose_members(archive.infolist(), list(readers))
    total = sum(member.file_size for member in members)
    limits.check_bytes(total, limits.MAX_UNPACKED_BYTES, "Unpacked, the data")
    drafts, done = {}, 0
    for member in members:
        path, size = PurePosixPath(member.filename), member.file_size
        progress = part_of(source.progress, done / total, (done + size) / total)
        with damaged(".zip file"):
            stream = archive.open(member)
        with located(path.name), stream:
            drafts[path.name] = readers[path.suffix.lower()](Source(path.name, stream, size, source.options, progress))
        done += size
    return join_splits(drafts)


def _choose_members(members: list[zipfile.ZipInfo], suffixes: list[str]) -> list[zipfile.ZipInfo]:
    """A TRAIN and a TEST file in the best format that has both, or else the only data file."""
    paths = {member: PurePosixPath(member.filename.lower()) for member in members if member.file_size}
    paths = {
        member: path
        for member, path in paths.items()
        if path.suffix in suffixes and "__macosx" not in path.parts and not path.name.startswith((".", "readme"))
    }
    paths = {member: path for member, path in paths.items() if not _DERIVED.search(path.stem)} or paths
    for suffix in suffixes:
        train, test = (
            [m for m, path in paths.items() if path.suffix == suffix and re.search(rf"(^|[_-]){split}$", path.stem)]
            for split in ("train", "test")
        )
        if len(train) == len(test) == 1 and paths[train[0]].stem[:-5] == paths[test[0]].stem[:-4]:
            return train + test
    if len({path.with_suffix("") for path in paths.values()}) == 1:
        return [min(paths, key=lambda member: suffixes.index(paths[member].suffix))]
    found = ", ".join(quote(member.filename) for member in list(paths)[:4]) or "no data file"
    raise DataError(f"A .zip must hold one set, as one file or as Name_TRAIN and Name_TEST. Found: {found}.")


def join_splits(drafts: dict[str, Draft]) -> Draft:
    """One draft from those of a set's files, by file name: the only one, or train and test."""
    joined = Draft()
    for file_name, draft in drafts.items():
        if not draft.series:
            raise DataError(f"There are no series in {file_name}.")
        joined.n_train = len(joined.series) or draft.n_train
        joined.extend(draft, file_name)
    return joined


def read_auslan(path: Path) -> Draft:
    """Folders tctodd1 to tctodd9, each with files <sign>-<k>.tsd of 22 columns."""
    recordings, unpacked = {}, 0
    with damaged(".tar.gz file"), tarfile.open(path, "r:gz") as archive:
        for member in archive:
            unpacked += member.size
            limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the data")
            sign = re.search(r"(?:^|/)([^/.][^/]*)-\d+\.tsd$", member.name)
            if sign and (stream := archive.extractfile(member)):
                recordings[member.name] = np.loadtxt(stream, ndmin=2), sign[1]
    if not recordings:
        raise DataError("There are no .tsd files in it.")
    draft = Draft()
    for name, (series, label) in sorted(recordings.items()):
        draft.add(series, name, labels="his_hers" if label == "her" else label)  # one folder names it otherwise
    return draft
