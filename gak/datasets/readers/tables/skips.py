"""Which of the lines that were skipped in the training file a new file has too.

Their numbers alone would take out a header or a row of data, so each line is looked at.
"""

import zlib
from dataclasses import replace

from gak.datasets.readers.cells import Row, as_number, is_word
from gak.datasets.readers.names import bare_name
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.table import Skip, Table
from gak.datasets.reading import Reading

_MAX_REMEMBERED = 100
_ROWS_BELOW = 50  # that show what a row of data looks like


def marks_of_skipped(table: Table, skip: Skip) -> tuple[tuple[int, int, int], ...]:
    """What a `Reading` keeps of the skipped lines: (number, width, checksum) of each."""
    leading = range(table.first, skip.start)[-_MAX_REMEMBERED:]
    numbers = [*leading, *sorted(skip.numbers)[:_MAX_REMEMBERED]]
    if not numbers:
        return ()
    rows = table.rows_at(numbers)
    return tuple((int(row.number), row.width(), _checksum(row)) for row in rows if row.width())


def with_remembered_skips(table: Table, options: Options) -> Options:
    """The options, with `skip` set to the lines that are like those of the training file."""
    if options.skip is not None or not options.like or not options.like.skipped:
        return options
    return replace(options, skip=_lines_to_skip(table, options.like) or None)


def _lines_to_skip(table: Table, like: Reading) -> list[int]:
    remembered = like.option("skip")
    n_leading = remembered if isinstance(remembered, int) else 0
    n_top = n_leading + _MAX_REMEMBERED + _ROWS_BELOW
    numbers = sorted({*range(n_top), *(number for number, _, _ in like.skipped)})
    rows = [row for row in table.rows_at(numbers) if row.width()]
    top = [row for row in rows if row.number < n_top]

    is_below_header = table.header is not None
    header_at = None if is_below_header else _find_header(top, like)
    if is_below_header:
        skipped = _units(top, like)
    elif header_at is None:
        skipped = _titles(top, like)
    else:
        skipped = top[:header_at] + _units(top[header_at + 1 :], like)

    header = None if header_at is None else top[header_at]
    marks = {(number, checksum) for number, _, checksum in like.skipped}
    skipped += [row for row in rows if row is not header and (row.number, _checksum(row)) in marks]
    return sorted({int(row.number) for row in skipped})


def is_known_header(row: Row, like: Reading) -> bool:
    """Whether a row has all the remembered names of the values, or half of all that are words."""
    if not like.has_header:
        return False
    found = _names_in(row)
    channels = {bare_name(name) for _, name, role in like.columns if role == "channel"}
    words = {bare_name(name) for _, name, _ in like.columns if is_word(name)}
    if channels <= found:
        return True
    if like.layout == "columns":  # its other names are those of its own series
        words -= channels
    return bool(words) and len(words & found) >= len(words) / 2


def _find_header(rows: list[Row], like: Reading) -> int | None:
    names = {bare_name(name) for _, name, _ in like.columns}
    found = [at for at, row in enumerate(rows) if is_known_header(row, like)]
    return max(found, key=lambda at: len(names & _names_in(rows[at])), default=None)


def _units(rows: list[Row], like: Reading) -> list[Row]:
    """The rows between the header and the data: those without a number, or known by heart."""
    checksums = {checksum for _, _, checksum in like.skipped}
    for at, row in enumerate(rows):
        if not are_units(row, rows[at + 1 :]) and _checksum(row) not in checksums:
            return rows[:at]
    return []


def are_units(row: Row, below: list[Row]) -> bool:
    """Whether the row has no number, but a word in a column that holds numbers further down."""
    if row.has_number():
        return False
    words = [column for column in range(row.width()) if is_word(row.cell(column))]
    return any(as_number(other.cell(at)) is not None for at in words for other in below[:5])


def _titles(rows: list[Row], like: Reading) -> list[Row]:
    """The leading rows of a table without a known header that are like the skipped ones."""
    widths = {number: width for number, width, _ in like.skipped}
    checksums = {checksum for _, _, checksum in like.skipped}
    is_counted = isinstance(like.option("skip"), int)
    first_marked = min(widths, default=0)
    body = [row for row in rows if row.number not in widths and row.number > first_marked]
    narrowest = min((row.width() for row in body if row.has_number()), default=0)
    for at, row in enumerate(rows):
        is_marked = row.number in widths or (is_counted and row.number < first_marked)
        is_alike = row.width() == widths.get(row.number) or not row.has_number()
        is_title = is_marked and is_alike and row.width() < narrowest
        if not is_title and _checksum(row) not in checksums:
            return rows[:at]
    return []


def _names_in(row: Row) -> set[str]:
    return set(map(bare_name, row.texts()))


def _checksum(row: Row) -> int:
    text = "\t".join(row.texts())
    return zlib.crc32(text.encode(errors="replace"))
