"""Series and tables as the bytes of a file, and files written whole."""

import io
import re
import shutil
import uuid
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

FORMAT_VERSION = 2
MODEL_KEY = "gak_model"  # the array that marks an .npz file as a model, and not a set
SINCE_VERSION_2 = {"targets", "groups", "channel_names"}
# The long table's own columns. A file of the user's is unlikely to have these names.
INDEX_COLUMN, TARGET_COLUMN, GROUP_COLUMN = "series_index", "series_target", "series_group"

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


def numbered_channels(count: int) -> tuple[str, ...]:
    return tuple(f"channel_{number}" for number in range(1, count + 1))


def long_frame(series: list[np.ndarray], **known: Any) -> pd.DataFrame:
    """A channel is headed channel_2:name, so that no name, be it "time", can give it another role."""
    lengths, numbered = [len(x) for x in series], numbered_channels(series[0].shape[1])
    names = zip(numbered, known.get("channel_names") or numbered, strict=True)
    frame = pd.DataFrame(
        np.concatenate(series), columns=[a if a == b else f"{a}:{b}" for a, b in names]
    )
    owners = np.repeat(np.arange(len(series)), lengths)
    frame.insert(0, "time", np.concatenate([np.arange(length) for length in lengths]))
    if known.get("ids") is not None:  # ids may repeat, and do not give the order
        frame.insert(0, "id", known["ids"].astype(object)[owners])
    frame.insert(0, INDEX_COLUMN if "id" in frame else "id", owners)
    for column, field in (
        ("label", "labels"),
        (TARGET_COLUMN, "targets"),
        (GROUP_COLUMN, "groups"),
    ):
        if known.get(field) is not None:
            frame[column] = known[field].astype(object)[owners]
    return frame


def npz_bytes(series: list[np.ndarray], *, compress: bool = True, **known: Any) -> bytes:
    """The ragged layout, with those fields of a Dataset that are not None, in the oldest version that holds them."""
    buffer, known = (
        io.BytesIO(),
        {field: value for field, value in known.items() if value is not None},
    )
    version = FORMAT_VERSION if known.keys() & SINCE_VERSION_2 else 1
    (np.savez_compressed if compress else np.savez)(
        buffer,
        format_version=version,
        values=np.concatenate(series),
        lengths=[len(x) for x in series],
        **known,
    )
    return buffer.getvalue()


def write_whole(path: str | Path, content: bytes) -> None:
    """Write the file completely, or leave what was there."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)  # before the content, which may be private
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise OSError(
            error.errno, error.strerror, str(path)
        ) from error  # name the file, not the draft
    finally:
        draft.unlink(missing_ok=True)
