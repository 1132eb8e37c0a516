"""Tables as the bytes of a CSV file that is safe in a spreadsheet, and files written whole."""

import io
import re
import shutil
import uuid
from pathlib import Path

import pandas as pd

# Leading apostrophes count too, so that a label such as '=a survives `unguard`.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")


def guard(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def unguard(cell: str) -> str:
    return cell[1:] if guard(cell[1:]) == cell else cell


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
    target = Path(path).expanduser().resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        partial.touch()
        if target.exists():
            shutil.copymode(target, partial)  # before the content, which may be private
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        raise OSError(
            error.errno, error.strerror, str(path)
        ) from error  # name the file, not the partial
    finally:
        partial.unlink(missing_ok=True)
