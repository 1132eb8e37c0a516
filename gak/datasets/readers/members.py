"""The files of a folder, a .zip or several uploads, and which of them hold data."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from gak.datasets import limits
from gak.datasets.errors import OWN_FORMAT, DataError, damaged
from gak.datasets.readers.formats import FORMATS, SOUNDS, format_of, unpacked, without_gz
from gak.datasets.readers.options import Options
from gak.datasets.readers.source import Source
from gak.datasets.sounds import refuse_other_sound

# Beside a set, the public archives hold its single channels, and copies of it that have equal
# lengths or no missing values.
_DERIVED = re.compile(r"(?i)(dimension\d+|_eq|_nmv)+_(train|test)$")
_HIDDEN = re.compile(r"(?i)(^|/)(\.[^./]|__macosx/|~\$|_success$)")
_ABOUT = re.compile(r"(?i)(readme|licen[cs]e).*|meta_?data|annotations?|notes|settings|info")
_LABELS = re.compile(r"(?i)y_(train|test)|(.*[_ -])?labels([_ -](train|test))?")
_UTF8_FLAG = 0x800


class Member(NamedTuple):
    """One of the files. If it has no `label`, its path may give one."""

    name: str  # with its folders
    size: int
    open: Callable[[], IO[Any]]
    label: str = ""
    mark: str = ""  # tells files of one name apart

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(without_gz(self.name))

    def content(self) -> bytes:
        with damaged("file"), self.open() as stream:
            return stream.read()

    @contextmanager
    def opened(self, options: Options) -> Iterator[Source]:
        with damaged("file"):
            stream = self.open()
        with stream:
            yield unpacked(Source(self.name.rpartition("/")[2], stream, self.size, options))


def members_of_zip(stream: IO[bytes]) -> list[Member]:
    with damaged(".zip file"):
        archive = zipfile.ZipFile(stream)
    return [
        Member(_name_in_zip(each), each.file_size, partial(archive.open, each))
        for each in archive.infolist()
        if not each.is_dir()
    ]


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:  # a Mac writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def members_of_folder(folder: Path) -> list[Member]:
    members = []
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        members.append(Member(name, path.stat().st_size, partial(path.open, "rb")))
        limits.check_counts(files=len(members))
    return members


def data_files(members: list[Member]) -> tuple[list[Member], list[str]]:
    """The files that may hold series, and a note on the others."""
    limits.check_counts(files=len(members))
    shown = [member for member in members if not _HIDDEN.search(member.name)]
    folders = {member.name.rpartition("/")[0] for member in shown}

    def is_about(member: Member) -> bool:
        """phyphox exports its settings in a folder `meta` beside the data."""
        above, _, folder = member.name.rpartition("/")[0].rpartition("/")
        return bool(_ABOUT.fullmatch(member.path.stem)) or (folder == "meta" and above in folders)

    readable = [member for member in shown if format_of(member.name) in FORMATS and member.size]
    data = [member for member in readable if not is_about(member)]
    if not data and len(readable) == 1 and format_of(readable[0].name) != ".txt":
        data = readable
    data = [member for member in data if not _DERIVED.search(member.path.stem)] or data
    data = _sounds_or_others(data)
    if all(format_of(member.name) in SOUNDS for member in data):
        _refuse_unconverted(shown, data)
    if not data:
        raise DataError(
            f"There is no data file in it. Their names end in {', '.join(FORMATS)}. {OWN_FORMAT}"
        )
    kept = {member.name for member in data}
    others = sorted(member.name for member in shown if member.name not in kept)
    return data, [f"Left out {_listed(others)}: empty, or no recording."] if others else []


def _sounds_or_others(members: list[Member]) -> list[Member]:
    """They make no set together. Sensor apps add a sound track, and corpora add transcripts."""
    sounds = [member for member in members if format_of(member.name) in SOUNDS]
    others = [member for member in members if format_of(member.name) not in SOUNDS]
    tables = [member for member in others if format_of(member.name) != ".txt"]
    if len(sounds) <= len(tables):
        return others
    refuse_files_of_labels(others)
    return sounds


def _refuse_unconverted(members: list[Member], sounds: list[Member]) -> None:
    """A sound in another format would be lost, unless it has been converted."""
    converted = {sound.path.with_suffix("") for sound in sounds}
    for member in members:
        if member.path.with_suffix("") not in converted:
            refuse_other_sound(member.name)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more


def whole_set_among(members: list[Member]) -> list[Member]:
    """A TRAIN and a TEST file, or the only data file, or else nothing."""
    return _train_and_test(members) or _only_file(members)


def refuse_files_of_labels(members: list[Member]) -> None:
    """Such a file would be taken for a recording, and the others would have no labels."""
    for member in members:
        if _LABELS.fullmatch(member.path.stem):
            raise DataError(
                f"The labels seem to be in a file of their own, {member.name}. {OWN_FORMAT}"
            )


def _train_and_test(members: list[Member]) -> list[Member]:
    """Name_TRAIN and Name_TEST in the best format that has both, or else nothing."""
    named = [each for each in members if re.search(r"(?i)(^|[_-])(train|test)$", each.path.stem)]
    for suffix in FORMATS:
        alike = [member for member in named if format_of(member.name) == suffix]
        train = [member for member in alike if member.path.stem.lower().endswith("train")]
        test = [member for member in alike if member not in train]
        if len(train) == len(test) == 1:
            train_name = train[0].path.stem.lower().removesuffix("train")
            if train_name == test[0].path.stem.lower().removesuffix("test"):
                return train + test
    return []


def _only_file(members: list[Member]) -> list[Member]:
    """The best format, if the files differ only in their suffixes, or else nothing."""
    if len({str(each.path.with_suffix("")).lower() + each.mark for each in members}) > 1:
        return []
    return [min(members, key=lambda member: FORMATS.index(format_of(member.name)))]
