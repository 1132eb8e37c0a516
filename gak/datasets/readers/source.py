"""What a reader is given: an open file and the caller's options."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO

from gak.datasets import limits
from gak.datasets.errors import DataError, ask, damaged
from gak.progress import Progress

Column = str | int | bool | None  # a name, a position, False for "there is none", None for "find it"

LAYOUTS = ("wide", "long", "columns", "wide-header", "wide-no-header")
ENCODINGS = ("cp1252", "utf-16", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")


@dataclass(frozen=True)
class Options:
    """The options of `load` that only some formats take."""

    layout: str | None = None
    label: Column = None
    id: Column = None
    time: Column = None
    channels_first: bool | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            raise ask(f"There is no layout {self.layout!r}.", "layout", LAYOUTS)

    def allow(self, kind: str, *allowed: str) -> None:
        """Refuse every other option that is set, as it would be ignored."""
        for option in fields(self):
            if option.name not in allowed and getattr(self, option.name) is not None:
                raise DataError(f"The option {option.name} does not apply to {kind}.")


@dataclass(frozen=True)
class Source:
    name: str
    stream: IO[bytes]
    size: int
    options: Options
    progress: Progress | None

    def lines(self) -> Iterator[str]:
        """The file's lines with their endings. This is the one place where bytes become text."""
        encoding = self.options.encoding or "utf-8-sig"
        try:
            text = io.TextIOWrapper(self.stream, encoding, newline="")
        except (LookupError, ValueError):
            raise ask(f"There is no text encoding {encoding!r}.", "encoding", ENCODINGS) from None
        read = reported = 0
        with text:
            while line := _read_line(text):
                yield line if read else line.removeprefix("\ufeff")
                read += len(line)
                if self.progress and read - reported > self.size / 100:
                    reported = read
                    self.progress(min(read / self.size, 1.0))


@contextmanager
def open_source(path: Path, options: Options, progress: Progress | None) -> Iterator[Source]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise DataError(f"The file cannot be opened ({error.strerror}).") from error
    with stream:
        size = path.stat().st_size
        limits.check_bytes(size, limits.MAX_FILE_BYTES, "The file")
        yield Source(path.name, stream, size, options, progress)


def _read_line(text: io.TextIOWrapper) -> str:
    try:
        line = text.readline(limits.MAX_LINE_CHARACTERS + 1)
    except UnicodeError:
        line = "\0"
    except Exception:
        with damaged("file"):  # such as a member of an archive that fails its checksum
            raise
    if "\0" in line:
        cause = (
            f"This is not {text.encoding.removesuffix('-sig').upper()} text. "
            "Save it as UTF-8 (in Excel, as “CSV UTF-8”), or name its encoding."
        )
        raise ask(cause, "encoding", ENCODINGS)
    if len(line) > limits.MAX_LINE_CHARACTERS:
        raise DataError(f"A line is over the limit of {limits.MAX_LINE_CHARACTERS:,} characters.")
    return line
