"""Tables as the bytes of a CSV file that is safe in a spreadsheet, and files written whole."""

import io
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd

# Leading apostrophes count too, so that a label such as '=a survives `unguard`.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
# A spreadsheet that expects another separator begins a cell after any of these, quoted or not.
_AFTER_BREAK = r"(?<=[;\t\r\n])"
_BEFORE_FORMULA = r"""(?=[ "']*[=+\-@])"""
_INNER_FORMULA = re.compile(_AFTER_BREAK + _BEFORE_FORMULA)
_INNER_GUARD = re.compile(_AFTER_BREAK + "'" + _BEFORE_FORMULA)


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def guard(cell: object) -> object:
    """Put an apostrophe before any text that a spreadsheet could run as a formula."""
    if not isinstance(cell, str):
        return cell
    text = _INNER_FORMULA.sub("'", cell)
    return "'" + text if _is_formula(text) else text


def unguard(cell: str) -> str:
    is_guarded = cell.startswith("'") and _is_formula(cell[1:])
    return _INNER_GUARD.sub("", cell[1:] if is_guarded else cell)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """The frame without its index, as a CSV file that is safe to open in a spreadsheet."""
    safe = frame.rename(columns=guard)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(guard))
    buffer = io.BytesIO()
    # Excel needs the byte-order mark to see UTF-8. With CRLF, a cell that holds either
    # character is quoted.
    safe.to_csv(buffer, index=False, encoding="utf-8-sig", lineterminator="\r\n")
    return buffer.getvalue()


def write_whole(path: str | Path, content: bytes) -> None:
    """Write the file completely, or leave what was there."""
    with _beside(path) as (target, partial):
        partial.write_bytes(content)
        partial.replace(target)


def check_writable(path: str | Path) -> None:
    """Raise now what `write_whole` would raise after the work, unless the disk fills meanwhile."""
    with _beside(path) as (_, partial):
        partial.write_bytes(b"\n")


@contextmanager
def _beside(path: str | Path) -> Iterator[tuple[Path, Path]]:
    """The real file, and an empty one beside it that is gone afterwards."""
    target = Path(path).expanduser().resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        partial.touch()
        if target.exists():
            target.open("ab").close()  # a folder, a protected file, or one that Excel has open
            shutil.copymode(target, partial)  # before the content, which may be private
        yield target, partial
    except OSError as error:
        raise OSError(
            error.errno, error.strerror, str(path)
        ) from error  # name the file, not the partial
    finally:
        with suppress(OSError):
            partial.unlink()
