"""What a reader is given: an open file and the caller's options. What it finds out goes into a report."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO

from gak.datasets import limits
from gak.datasets.errors import DataError, ask, damaged
from gak.datasets.readers.options import Options
from gak.datasets.readers.plan import Plan
from gak.progress import Progress

ENCODINGS = ("cp1252", "utf-16", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_BLOCK_CHARACTERS = 2**20


@dataclass
class Report:
    """How a file was read. It is filled in on the way, so it has the plan even if reading fails."""

    plan: Plan | None = None  # of the last table
    doubts: list[DataError] = field(default_factory=list)


@dataclass(frozen=True)
class Source:
    name: str
    stream: IO[bytes]
    size: int
    options: Options
    progress: Progress | None
    report: Report = field(default_factory=Report)
    is_one_of_many: bool = False

    @property
    def is_recording(self) -> bool:
        """Whether its rows are likely time points, which need no id and no time."""
        return self.is_one_of_many or self.options.in_stretches

    @cached_property
    def encoding(self) -> str:
        """The given encoding, or the training file's unless this file is plainly UTF-8."""
        encoding = self.options.given_or_remembered("encoding")
        if encoding is None:
            return "utf-8-sig"
        if self.options.encoding is None:
            with damaged("file"):
                self.stream.seek(0)
                start = self.stream.read(_BLOCK_CHARACTERS)
            if _is_rather_utf8(start, encoding):
                return "utf-8-sig"
        return encoding

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.blocks())

    def blocks(self) -> Iterator[list[str]]:
        """The file's lines from its start, with their endings. This is the one place where bytes become text."""
        encoding, read = self.encoding, 0
        with damaged("file"):
            self.stream.seek(0)
        try:
            text = io.TextIOWrapper(_Borrowed(self.stream), encoding, newline="")
        except (LookupError, ValueError):
            raise ask(f"There is no text encoding {encoding!r}.", "encoding", ENCODINGS) from None
        while block := _read_block(text):
            lines = io.StringIO(
                block if read else block.removeprefix("\ufeff"), newline=""
            ).readlines()
            if max(map(len, lines), default=0) > limits.MAX_LINE_CHARACTERS:
                raise DataError(
                    f"A line is over the limit of {limits.MAX_LINE_CHARACTERS:,} characters."
                )
            if self.progress:
                self.progress(min(read / self.size, 1.0))
            yield lines
            read += len(block)


class _Borrowed(io.BytesIO):
    """Lends a stream to a TextIOWrapper, which would close it."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__()
        self.read1 = stream.read  # type: ignore[assignment]


@contextmanager
def open_source(
    path: Path, options: Options, progress: Progress | None, report: Report
) -> Iterator[Source]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise DataError(f"The file cannot be opened ({error.strerror}).") from error
    with stream:
        size = path.stat().st_size
        limits.check_bytes(size, limits.MAX_FILE_BYTES, "The file")
        yield Source(path.name, stream, size, options, progress, report)


def _is_rather_utf8(start: bytes, encoding: str) -> bool:
    """Whether a file's start is UTF-8 text, of which the other encoding would make another."""
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(start)
        return "\0" not in text and text != start.decode(encoding, errors="replace")
    except (UnicodeError, LookupError):
        return False


def _read_block(text: io.TextIOWrapper) -> str:
    with damaged("file"):  # such as a member of an archive that fails its checksum
        try:
            block = text.read(_BLOCK_CHARACTERS) + text.readline(limits.MAX_LINE_CHARACTERS + 1)
        except UnicodeError:
            block = "\0"
    if "\0" in block:
        cause = (
            f"This is not {text.encoding.removesuffix('-sig').upper()} text. "
            "Save it as UTF-8 (in Excel, as “CSV UTF-8”), or name its encoding."
        )
        raise ask(cause, "encoding", ENCODINGS)
    return block
