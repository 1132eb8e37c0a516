"""Rows and columns that sum up the others, or are on a wholly other scale."""

import re

import numpy as np

from gak.datasets.errors import Answer, quote
from gak.datasets.readers.names import TOTAL
from gak.datasets.readers.options import Options
from gak.datasets.readers.tables.body import Body
from gak.datasets.readers.tables.plan import Plan

_SUMMARY = re.compile(r"(?i)(mean|average|avg|median|std|sd|min|max|overall|all):?")
_FAR = 30  # times the usual size, which is another scale
_SAMPLED_SERIES = 300


def without_totals(plan: Plan, body: Body, options: Options) -> tuple[Plan, Body]:
    """Leave out the rows that are named Total. As a label, that must come only once."""
    if plan.is_saved or len(body) < 3:
        return plan, body
    is_total = np.zeros(len(body), bool)
    for column, cells in body.texts.items():
        if cells.dtype != "category":
            continue
        is_named = cells.isin([cell for cell in cells.cat.categories if TOTAL.fullmatch(cell)])
        is_once_a_file = is_named.sum() == len(set(body.files[is_named]))
        is_known = any(TOTAL.fullmatch(name) for name in options.classes or ())
        if plan.roles[column] in ("id", "time", "group") or (is_once_a_file and not is_known):
            is_total |= is_named.to_numpy()
    if is_total.all() or not is_total.any():
        return plan, body
    places = plan.place(body.lines[is_total][0])
    if is_total.sum() > 1:
        places += f" and {is_total.sum() - 1:,} more"
    return plan.noting(f"Left out {places}: totals."), body.only(~is_total)


def check_edges(plan: Plan, body: Body, options: Options) -> None:
    """Ask about the outer rows and columns of a wide table, if they seem to be no data."""
    if options.skip is None and not plan.files:
        _check_rows(plan, body)
    if options.drop is None and options.channels is None and options.like is None:
        _check_columns(plan, body, options)


def _check_rows(plan: Plan, body: Body) -> None:
    """Such as a second header, or means."""
    if len(body) <= 3:
        return
    sizes = np.concatenate(
        [np.fmax.reduce(np.abs(each), axis=1, initial=0) for each in body.blocks]
    )
    is_outer = np.isin(np.arange(len(body)), [0, len(body) - 1])
    is_far = is_outer & (sizes / _FAR > np.quantile(sizes, 0.75, method="lower"))
    is_far &= np.median(sizes) > 0 and np.max(sizes[~is_outer]) * 3 < sizes
    is_summary = np.zeros(len(body), bool)
    for column in body.texts:
        cells = body.cells(column)
        counts = cells.value_counts()
        names = [cell for cell in counts.index[counts == 1] if _SUMMARY.fullmatch(cell)]
        is_summary |= cells.isin(names).to_numpy()

    if is_summary[-1]:
        name = next(filter(_SUMMARY.fullmatch, (body.cells(each).iloc[-1] for each in body.texts)))
        cause = f"The last row is named {quote(name)}. Is it a series?"
    elif is_far.any():
        cause = (
            f"The values of {plan.place(body.lines[is_far][0])} reach {sizes[is_far][0]:.3g}, "
            f"and most others {np.median(sizes):.3g}. Is it a series?"
        )
    else:
        return
    lines = body.lines[is_far | (is_summary & is_summary[-1])].tolist()
    raise plan.ask(cause, "skip", [[*plan.skipped, *lines], list(plan.skipped)])


def _check_columns(plan: Plan, body: Body, options: Options) -> None:
    """Such as sums. The two at either end are suspected."""
    block = body.blocks[0]
    block = block[:: len(block) // _SAMPLED_SERIES + 1]
    columns = body.plan.numeric()
    if block.shape[1] != len(columns) or len(columns) <= 5 or len(block) <= 2:
        return
    levels = np.median(np.nan_to_num(np.abs(block)), axis=0)
    bound = 5 * levels[2:-2].max()
    # A steep start or end of the series themselves comes by degrees.
    stands_alone = [levels[1] * 3, levels[2] * 3, levels[-3] * 3, levels[-2] * 3]
    far = [
        columns[at]
        for at, beside in zip((0, 1, -2, -1), stands_alone, strict=True)
        if 0 < bound < levels[at] and beside < levels[at]
    ]
    if far:
        cause = (
            f"The {plan.title(far[0])} is on another scale than the other time steps. Is it one?"
        )
        raise plan.question(cause, [plan.answer_to_drop(far, options), Answer("drop", [])])
