"""A table's whole body: its numbers, and the cells of the columns that describe them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, union_categoricals

from gak.datasets import limits
from gak.datasets.errors import DataError
from gak.datasets.readers.cells import Numbers, are_text, as_cells, cell_text, is_missing
from gak.datasets.readers.tables.plan import LINES_A_FILE, UNDECIDED, Plan

ENTRY_ROLES = ("label", "id", "target", "group")  # a series has one entry in each
_SAMPLED_CELLS = 400


@dataclass(frozen=True)
class Body:
    """The rows that are not blank.

    blocks: the numbers, as arrays of shape (rows, columns). Only wide tables have several.
    texts: by its position, each other column that is not left out. Times may keep their type.
    lines: each row's number, of shape (rows,). blanks: the numbers of the blank rows.
    plan: the one that it was read by.
    """

    blocks: list[np.ndarray]
    texts: dict[int, pd.Series]
    lines: np.ndarray
    blanks: list[int]
    plan: Plan
    converter: Numbers
    _numbers: dict[int, np.ndarray] = field(default_factory=dict, init=False)
    _samples: dict[int, list[str]] = field(default_factory=dict, init=False)
    _recordings: dict[tuple[int, ...], np.ndarray] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def files(self) -> np.ndarray:
        """Each row's file, as its position in the plan's files."""
        return self.lines // LINES_A_FILE

    @cached_property
    def own_files(self) -> list[int]:
        return np.unique(self.files).tolist()

    @cached_property
    def _places(self) -> dict[int, int]:
        return {column: at for at, column in enumerate(self.plan.numeric())}

    def numbers(self, column: int) -> np.ndarray:
        """A column of a table that is not wide, or one of the texts, as floats of shape (rows,)."""
        if column not in self.texts:
            return self.blocks[0][:, self._places[column]]
        if self.texts[column].dtype.kind in "iuf":
            return self.texts[column].to_numpy(float)
        if column not in self._numbers:
            cells = self.cells(column)
            codes = cells.cat.codes.to_numpy()

            def place(code: int) -> str:
                return self.plan.place(self.lines[np.argmax(codes == code)])

            self._numbers[column] = self.converter.convert(list(cells.cat.categories), place)[codes]
            self.converter.check_marks()
        return self._numbers[column]

    def values(self, columns: list[int]) -> np.ndarray:
        """Several such columns, of shape (rows, columns)."""
        if columns == self.plan.numeric():
            return self.blocks[0]
        return np.column_stack([self.numbers(column) for column in columns])

    def cells(self, column: int) -> pd.Series:
        """One of the texts, as a categorical of str even if it has another type."""
        cells = self.texts[column]
        return cells if cells.dtype == "category" else _as_texts(cells)

    def codes(self, column: int) -> np.ndarray:
        """A number from 0 for each row, which is the same for equal cells."""
        cells = self.texts[column] if column in self.texts else self.numbers(column)
        return pd.factorize(cells, use_na_sentinel=False)[0]

    def sample(self, column: int) -> list[str]:
        """Some cells that are not missing, from all over one of the texts."""
        if column not in self._samples:
            cells = self.texts[column]
            filled = cells[~are_missing(cells)]
            spread = filled.iloc[:: len(filled) // _SAMPLED_CELLS + 1]
            self._samples[column] = list(map(cell_text, spread.tolist()))
        return self._samples[column]

    def has_words(self, column: int) -> bool:
        return column in self.texts and are_text(self.sample(column))

    def key_columns(self, plan: Plan) -> list[int]:
        """Those that tell a file's recordings apart. A group may stand on one row of each alone."""
        groups = [each for each in plan.having("group") if not (self.cells(each) == "").any()]
        labels = plan.having("label") if plan.label_parts_ids else []
        return plan.having("order") or groups + labels + plan.having("id")

    def recordings(self, plan: Plan) -> np.ndarray:
        """A number from 0 for each row, which is the same for the rows of one recording."""
        if plan.layout == "wide":
            return np.arange(len(self))
        keys = tuple(self.key_columns(plan))
        if keys not in self._recordings:
            self._recordings[keys] = combined(self.files, *map(self.codes, keys))
        return self._recordings[keys]

    def only(self, is_kept: np.ndarray) -> "Body":
        """The body with the rows that a mask of shape (rows,) picks."""
        masks = np.split(is_kept, np.cumsum([len(block) for block in self.blocks])[:-1])
        return replace(
            self,
            blocks=[block[mask] for block, mask in zip(self.blocks, masks, strict=True)],
            texts={column: _picked(cells, is_kept) for column, cells in self.texts.items()},
            lines=self.lines[is_kept],
        )


def are_missing(cells: pd.Series) -> np.ndarray:
    """For one of a body's texts, of shape (rows,). Those that kept their type lack nothing."""
    if cells.dtype != "category":
        return np.zeros(len(cells), bool)
    return cells.isin(list(filter(is_missing, cells.cat.categories))).to_numpy()


def combined(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    """One code for each combination of codes. They count up in the order of first appearance."""
    codes = first
    for other in others:
        codes = pd.factorize(codes * (other.max() + 1) + other)[0]
    return codes if others else pd.factorize(codes)[0]


def count_distinct(codes: np.ndarray) -> int:
    return int(codes.max()) + 1


def is_within(finer: np.ndarray, coarser: np.ndarray) -> bool:
    """Whether all rows that share one of the finer codes also share a coarser one."""
    return count_distinct(combined(finer, coarser)) == count_distinct(finer)


def count_runs(codes: np.ndarray) -> int:
    return int(np.sum(codes[1:] != codes[:-1])) + 1


def _picked(cells: pd.Series, is_kept: np.ndarray) -> pd.Series:
    cells = cells[is_kept].reset_index(drop=True)
    return cells.cat.remove_unused_categories() if cells.dtype == "category" else cells


def read_body(plan: Plan, blocks: Iterable[pd.DataFrame]) -> Body:
    """Read `blocks` that are indexed by their rows' numbers, and check the limits on the way."""
    converter = Numbers(plan.usual_mark)
    values: list[np.ndarray] = []
    described: list[dict[int, pd.Series]] = []
    lines: list[np.ndarray] = []
    blanks: list[int] = []
    ids: set[str] = set()
    for block in blocks:
        blank = _blank_lines(block)
        blanks += blank
        if len(blank) == len(block):
            continue
        if blank:
            block = block.drop(blank)
        numeric, texts = _parted(block, plan)
        values.append(converter.of_frame(block.iloc[:, numeric], plan.place))
        described.append({each: _described(block.iloc[:, at], each, plan) for each, at in texts})
        lines.append(block.index.to_numpy())

        for column in plan.having("id")[:1]:
            ids.update(described[-1][column].cat.categories.tolist())
        n_series = sum(map(len, values)) if plan.layout == "wide" else len(ids)
        limits.check_counts(series=n_series, values=sum(each.size for each in values))
    converter.check_marks()
    return Body(
        values if plan.layout == "wide" else [np.concatenate(values)],
        {column: _joined([each[column] for each in described]) for column in described[0]},
        np.concatenate(lines),
        blanks,
        plan,
        converter,
    )


def _blank_lines(block: pd.DataFrame) -> list[int]:
    first = block.iloc[:, 0]
    suspects = block[first.isna() | first.isin([""])]
    return suspects.index[(as_cells(suspects) == "").all(axis=1)].tolist()


def _parted(block: pd.DataFrame, plan: Plan) -> tuple[list[int], list[tuple[int, int]]]:
    """Where the block has the numeric columns, and each other column with where it has that.

    Only wide rows without a header may be longer than the plan's.
    """
    width = block.shape[1]
    last = len(plan.roles) - 1
    numeric = plan.numeric()
    others = sorted(set(range(last + 1)) - set(numeric) - set(plan.having("left out")))
    places = {column: column for column in others}
    if plan.label_ends_row:
        places[last] = width - 1
        numeric = [column for column in [*numeric, *range(last, width)] if column < width - 1]
    elif plan.layout == "wide" and not plan.header and last in numeric:
        numeric += range(last + 1, width)
    elif width > last + 1:
        _check_no_more_cells(block, plan)
    return [column for column in numeric if column < width], list(places.items())


def _check_no_more_cells(block: pd.DataFrame, plan: Plan) -> None:
    n_columns = len(plan.roles)
    is_filled = as_cells(block.iloc[:, n_columns:]) != ""
    if is_filled.any():
        row = is_filled.any(axis=1).argmax()
        n_cells = n_columns + np.flatnonzero(is_filled[row])[-1] + 1
        raise DataError(
            f"There are {n_cells} cells in {plan.place(block.index[row])}, "
            f"but the table has {n_columns} columns."
        )


def _described(cells: pd.Series, column: int, plan: Plan) -> pd.Series:
    """What may be times keep their type, if they have one. All else becomes text."""
    role = plan.roles[column]
    if cells.dtype == object and infer_dtype(cells) == "timedelta":
        cells = pd.to_timedelta(cells)
    if role in ("time", UNDECIDED) and cells.dtype.kind in "iufmM" and not cells.hasnans:
        return cells.reset_index(drop=True)
    texts = _as_texts(cells)
    if role in ENTRY_ROLES:
        longest = max(texts.cat.categories, key=len)
        limit = limits.MAX_LABEL_CHARACTERS
        if len(longest.removeprefix("'")) > limit:
            place = plan.place(cells.index[np.argmax(texts == longest)])
            raise DataError(f"The {role} of {place} is over {limit} characters long.")
    return texts


def _as_texts(column: pd.Series) -> pd.Series:
    """Each distinct cell is worked out once."""
    cells = as_cells(column) if column.dtype == object else column
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    return categorical([cell_text(cell).strip() for cell in distinct.tolist()], codes)


def categorical(texts: list[str], codes: np.ndarray) -> pd.Series:
    """The text that each code picks. The texts may repeat."""
    merged, categories = pd.factorize(np.array(texts, object))
    return pd.Series(pd.Categorical.from_codes(merged[codes], pd.Index(categories, dtype=object)))


def _joined(parts: list[pd.Series]) -> pd.Series:
    if len({str(part.dtype) for part in parts}) == 1 and parts[0].dtype != "category":
        return pd.concat(parts, ignore_index=True)
    texts = [part if part.dtype == "category" else _as_texts(part) for part in parts]
    return pd.Series(union_categoricals(texts))
