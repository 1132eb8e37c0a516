"""Which layout a table has, and what each column is. Where the table leaves a doubt, this asks."""

from dataclasses import dataclass

from gak.datasets.errors import DataError, ask
from gak.datasets.readers.cells import are_whole, as_number
from gak.datasets.readers.columns import STEP_NUMBER, Columns
from gak.datasets.readers.header import ID_NAMES, INDEX_NAMES, LABEL_NAMES, TIME_NAMES, UCR_FILE, Table
from gak.datasets.readers.source import Options
from gak.datasets.readers.times import recurs
from gak.datasets.writing import GROUP_COLUMN, INDEX_COLUMN, TARGET_COLUMN

# Those left out are also names of measurements.
_NEVER_VALUES = (LABEL_NAMES | ID_NAMES | TIME_NAMES) - {"t", "ds", "step", "target"}


@dataclass(frozen=True)
class Plan:
    is_long: bool
    values: list[int]
    label: int | None
    id: int | None
    time: int | None
    day: int | None  # a column of dates, beside one of clock times
    saved: dict[str, int]  # those of its own columns that `save` wrote


def make_plan(table: Table, options: Options) -> Plan:
    if not table.head:
        raise DataError("There are no rows of numbers.")
    columns, header = Columns(table), table.header or []
    wanted = {"label": LABEL_NAMES, "id": ID_NAMES, "time": TIME_NAMES}
    found = {role: columns.choose(role, getattr(options, role)) for role in wanted}
    own = (INDEX_COLUMN, TARGET_COLUMN, GROUP_COLUMN) if "channel#" in columns.stems() else ()
    saved = {header[column]: column for column in columns.free if own and header[column] in own}
    columns.drop(list(saved.values()))
    clocks = [c for c in [*columns.named({"time"}), found["time"]] if c is not None and ":" in columns.cells(c)[0]]
    is_clock = bool(clocks) and recurs(columns.cells(clocks[0])[0])
    day = columns.take("time", columns.named({"date"})) if is_clock else None
    for role, names in wanted.items():
        if getattr(options, role) is None:
            found[role] = columns.take(role, columns.named(names))
    label, id, time = found.values()
    is_long = _is_long(columns, options, id, time)
    if is_long:
        _check_keys(columns, options, id, time)
    elif options.time is not None:
        raise DataError("The option time does not apply to a wide table.")
    elif time is not None:
        columns.free = sorted([*columns.free, time])  # as in t, t+1, t+2
    columns.drop(columns.named(_NEVER_VALUES))
    columns.drop([c for c in columns.named(INDEX_NAMES) if c == 0 or not any(columns.cells(c))])

    # Of two columns of text, the one that repeats is the label.
    texts = columns.texts()
    if label is None and options.label is None:
        label = columns.take("label", [column for column in texts if columns.repeats(column)] or texts)
    if is_long:
        _check_for_flags(columns, id)
    columns.drop(columns.remarks(texts))
    if not columns.free and label is not None and options.label is None:
        raise ask(f"There are no values, unless {columns.title(label)} holds them.", "label", [False])
    if not columns.free:
        raise DataError("There is no column of values.")
    if not is_long:
        if label is None and options.label is None:
            label = _numeric_label(columns)
        _check_steps(columns, options, has_id=id is not None)
        _check_shape(columns, options, has_label=label is not None)
    return Plan(is_long, columns.free, label, id, time, day, saved)


def _is_long(columns: Columns, options: Options, id: int | None, time: int | None) -> bool:
    if options.layout is not None:
        return options.layout == "long"
    if options.time is not None:
        return True
    repeats = id is not None and columns.repeats(id)
    stems = columns.stems()
    if time is not None:
        # Our own files may hold series of one point, which have a row each.
        if repeats or options.id is False or "channel#" in stems or not columns.step_stem():
            return True
    elif not repeats and columns.step_stem():
        return False
    elif not repeats and sum("#" in stem and count > 1 for stem, count in stems.items()) > 1:
        cause = (
            "The columns look like several channels, but a wide table has one. "
            "Save it in the long layout, or read each row as a single channel."
        )
        raise ask(cause, "layout", ["wide"])
    cause = "A row could be a whole series (wide), or a time point of one series (long) or of each series (columns)."
    raise ask(cause, "layout", ["wide", "long", "columns"])


def _check_keys(columns: Columns, options: Options, id: int | None, time: int | None) -> None:
    if id is None and options.id is None:
        cause = "No column is named id. Say which tells the series apart, or that all rows are one series."
        raise ask(cause, "id", columns.choices(columns.free))
    if time is None and options.time is None:
        cause = "No column is named time. Say which orders the points, or that the rows are in order."
        raise ask(cause, "time", columns.choices(columns.free))


def _check_for_flags(columns: Columns, id: int | None) -> None:
    """True and False that change within a series are a channel, which must not pass for a remark."""
    owners = [""] * len(columns.table.head) if id is None else columns.cells(id)
    for column in columns.texts():
        flags = [cell.lower() for cell in columns.cells(column)]
        if set(flags) == {"true", "false"} and len(set(zip(owners, flags, strict=True))) > len(set(owners)):
            raise DataError(f"The {columns.title(column)} holds true and false. Write them as 1 and 0, or remove it.")


def _numeric_label(columns: Columns) -> int | None:
    """The label of a wide table in which no column is text or is named as the label."""
    first, last = columns.free[0], columns.free[-1]
    if first == last:
        return None
    if not columns.names and first == 0 and are_whole(columns.cells(0)):
        looks_like_classes = columns.repeats(0) and _stands_out(columns, 0)
        if columns.table.is_named_like(r"\.(tsv|txt)$" if looks_like_classes else UCR_FILE):
            return columns.take("label", [0])
    suspects = columns.odd_names()
    for column in (first, last):
        # Without a header nothing else marks a label, so any column of whole numbers may be one.
        if _stands_out(columns, column) if columns.names else are_whole(columns.cells(column)):
            suspects.append(column)
    if suspects:
        cause = f"It is unclear whether {columns.title(suspects[0])} holds labels or values."
        raise ask(cause, "label", columns.choices(suspects))
    return None


def _stands_out(columns: Columns, column: int) -> bool:
    """Whole numbers that vary, beside values that are not whole or that vary far more."""
    kinds = set(columns.cells(column))
    if len(kinds) < 2 or not are_whole(columns.cells(column)):
        return False
    middle = columns.cells(columns.free[len(columns.free) // 2])
    return any((as_number(cell) or 0) % 1 for cell in middle) or len(set(middle)) > 4 * len(kinds)


def _check_steps(columns: Columns, options: Options, *, has_id: bool) -> None:
    """Refuse to read an id, or any other column that is unlike the rest, as a time step."""
    odd, first = columns.odd_names(), columns.free[0]
    if odd and has_id:
        raise DataError(f"The {columns.title(odd[0])} is unlike the time steps. Remove or rename it.")
    if not has_id and columns.step_stem() in (None, "#"):
        numbers = [as_number(cell) for cell in columns.cells(first)]
        is_count = any(numbers == [*range(start, start + len(numbers))] for start in (0, 1))
        is_apart = len(columns.free) > 1 and columns.free[1] > first + 1  # such as before the label
        if is_apart or (is_count and len(numbers) > 2) or (_stands_out(columns, first) and len(numbers) > 3):
            odd.append(first)
    if odd and options.id is not False:
        cause = f"The {columns.title(odd[0])} is unlike the time steps. To leave it out, name it as the id."
        raise ask(cause, "id", columns.choices(odd))


def _check_shape(columns: Columns, options: Options, *, has_label: bool) -> None:
    """Refuse time steps that are too few to be meant, or are out of order, as in t1, t10, t2."""
    steps = len(columns.free)
    if options.layout is None and steps < min(3 if has_label else 8, len(columns.table.head)):
        cause = f"Each row would be a series of length {steps} (wide). Or is it one time point (long, or columns)?"
        raise ask(cause, "layout", ["wide", "long", "columns"])
    stem = columns.step_stem() or ""
    if columns.names and stem.count("#") == 1 and options.layout != "wide-header":
        found = [STEP_NUMBER.search(columns.names[column]) for column in columns.free]
        numbers = [as_number(match[0]) or 0 for match in found if match]
        if numbers != sorted(numbers) and numbers != sorted(numbers, key=abs):  # t-1 may be step 1 or −1
            cause = "The time steps' numbers do not rise. Sort the columns, or have them read as they stand."
            raise ask(cause, "layout", ["wide-header"])
