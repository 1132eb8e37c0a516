"""What a reader is given: an open file and the caller's options."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO

from gak.context import report
from gak.datasets import limits
from gak.datasets.errors import DataError, ask, damaged
from gak.datasets.readers.options import Options

ENCODINGS = ("cp1252", "utf-16", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_BLOCK_CHARACTERS = 2**20


@dataclass(frozen=True)
class Source:
    """A file of `size` bytes."""

    name: str
    stream: IO[bytes]
    size: int
    options: Options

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
        """The file's lines from its start, with their endings."""
        return chain.from_iterable(self.blocks())

    def blocks(self) -> Iterator[list[str]]:
        """The same lines, about a megabyte at a time. Only here do bytes become text."""
        text = self._as_text()
        done = 0
        for block in iter(lambda: _read_block(text), ""):
            content = block if done else block.removeprefix("\ufeff")
            lines = io.StringIO(content, newline="").readlines()
            limits.check_line(max(map(len, lines), default=0))
            report(done / self.size)
            yield lines
            done += len(block)

    def _as_text(self) -> io.TextIOWrapper:
        encoding = self.encoding
        with damaged("file"):
            self.stream.seek(0)
        try:
            return io.TextIOWrapper(_Borrowed(self.stream), encoding, newline="")
        except (LookupError, ValueError):
            raise ask(f"There is no text encoding {encoding!r}.", "encoding", ENCODINGS) from None


class _Borrowed(io.BytesIO):
    """Lends a stream to a TextIOWrapper, which would close it."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__()
        self.read1 = stream.read  # type: ignore[assignment]


@contextmanager
def open_source(path: Path, options: Options) -> Iterator[Source]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise DataError(f"The file cannot be opened ({error.strerror}).") from error
    with stream:
        size = path.stat().st_size
        limits.check_bytes(size, limits.MAX_FILE_BYTES, "The file")
        yield Source(path.name, stream, size, options)


def _is_rather_utf8(start: bytes, encoding: str) -> bool:
    """Whether a file's start is UTF-8 text, of which the other encoding would make another."""
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(start)
        return "\0" not in text and text != start.decode(encoding, errors="replace")
    except (UnicodeError, LookupError):
        return False


def _read_block(text: io.TextIOWrapper) -> str:
    """The next characters, up to the end of a line."""
    with damaged("file"):  # such as a member of an archive that fails its checksum
        try:
            block = text.read(_BLOCK_CHARACTERS) + text.readline(limits.MAX_LINE_CHARACTERS + 1)
        except UnicodeError:
            raise _wrong_encoding(text.encoding) from None
    if "\0" in block:
        raise _wrong_encoding(text.encoding)
    return block


def _wrong_encoding(encoding: str) -> DataError:
    cause = (
        f"This is not {encoding.removesuffix('-sig').upper()} text. "
        "Save it as UTF-8 (in Excel, as “CSV UTF-8”), or name its encoding."
    )
    return ask(cause, "encoding", ENCODINGS)
