"""How much the readers take. docs/formats.md states the same figures."""

from gak.datasets.errors import DataError

MB = 2**20
MAX_UPLOAD_BYTES = 200 * MB
MAX_FILE_BYTES = 2048 * MB  # from a path or a download
MAX_UNPACKED_BYTES = 2048 * MB
MAX_FILES = 50_000  # in a folder or an archive
MAX_SERIES = 200_000
MAX_VALUES = 250_000_000  # points × channels, over all series
MAX_LINE_CHARACTERS = 20_000_000
MAX_SHEET_ROWS = 1_048_576
MAX_LABEL_CHARACTERS = 200  # NumPy gives every label the room of the longest


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise DataError(f"{what} is {size / MB:,.1f} MB, over the limit of {limit / MB:,.0f} MB.")


def check_counts(*, series: int = 0, values: int = 0, files: int = 0) -> None:
    if files > MAX_FILES:
        raise DataError(f"It is over the limit of {MAX_FILES:,} files.")
    if series > MAX_SERIES:
        raise DataError(f"The set is over the limit of {MAX_SERIES:,} series.")
    if values > MAX_VALUES:
        raise DataError(f"The set is over the limit of {MAX_VALUES:,} values (points × channels).")


def check_line(characters: int) -> None:
    if characters > MAX_LINE_CHARACTERS:
        raise DataError(f"A line is over the limit of {MAX_LINE_CHARACTERS:,} characters.")
