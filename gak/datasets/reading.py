"""How a file was read, so that another file can be read in the same way."""

from dataclasses import dataclass, field

OptionValue = str | float | bool | tuple[str | int, ...]


@dataclass(frozen=True)
class Reading:
    """How a file was read. Saved sets and models hold these fields, so they are a lasting format.

    options: the options of `load` that were given, as (name, value). Windows and their step
        are not among them, as they are a step that follows the reading.
    in_stretches: whether recordings were cut at each change of label and each blank line, as
        they are for any `window`.
    seconds_per_unit: what the option `rate` made of times that had no unit.
    date_order: how dates such as 01/02/2024 were read.
    notes: a sentence on each thing that was left out, or read otherwise than it was written.

    The other fields describe a table. Of several files, they describe the last.

    layout: "wide", "long" or "columns". It is None for a file that is no table.
    has_header: whether the columns had names.
    n_columns, n_channels: how many columns there were, and how many of them held values.
    is_ragged: whether the rows differed in length.
    columns: (position, name, role) of each column that held no values, and of the first few that
        did. With the option `channels`, it has all of those, and none that was left out.
    label_parts_ids: whether one id with two labels was two series.
    skipped: (line number, number of cells, checksum) of the first lines that `skip` took out.
    """

    options: tuple[tuple[str, OptionValue], ...] = ()
    in_stretches: bool = False
    layout: str | None = None
    has_header: bool = False
    n_columns: int = 0
    n_channels: int = 0
    is_ragged: bool = False
    columns: tuple[tuple[int, str, str], ...] = ()
    skipped: tuple[tuple[int, int, int], ...] = ()
    seconds_per_unit: float | None = None
    date_order: str | None = None
    label_parts_ids: bool = False
    notes: tuple[str, ...] = field(default=(), compare=False)

    def option(self, name: str) -> OptionValue | None:
        """The value that an option was given, or None."""
        return dict(self.options).get(name)
