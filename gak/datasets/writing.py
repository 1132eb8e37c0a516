"""Series and tables as the bytes of a file, and files written whole."""

import io
import re
import uuid
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

FORMAT_VERSION = 1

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
    # Excel needs the byte-order mark to see UTF-8. With CRLF, cells that hold either character are quoted.
    safe.to_csv(buffer, index=False, encoding="utf-8-sig", lineterminator="\r\n")
    return buffer.getvalue()


def long_frame(series: list[np.ndarray], labels: np.ndarray | None) -> pd.DataFrame:
    lengths = [len(x) for x in series]
    names = [f"channel_{c + 1}" for c in range(series[0].shape[1])]
    frame = pd.DataFrame(np.concatenate(series), columns=names)
    frame.insert(0, "id", np.repeat(np.arange(len(series)), lengths))
    frame.insert(1, "time", np.concatenate([np.arange(length) for length in lengths]))
    if labels is not None:
        frame["label"] = np.repeat(labels.astype(object), lengths)
    return frame


def npz_bytes(series: list[np.ndarray], *, compress: bool = True, **known: Any) -> bytes:
    """The ragged layout, with those of `labels`, `name`, `n_train` and `ids` that are not None."""
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(
        buffer,
        format_version=FORMAT_VERSION,
        values=np.concatenate(series),
        lengths=[len(x) for x in series],
        **{key: value for key, value in known.items() if value is not None},
    )
    return buffer.getvalue()


def write_whole(path: str | Path, content: bytes) -> None:
    """Write the file completely, or leave what was there."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # name the file, not the draft
    finally:
        draft.unlink(missing_ok=True)
