"""Gives the columns that no option and no name has placed their roles, by what they hold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gak.datasets.errors import OWN_FORMAT, DataError, quote
from gak.datasets.readers.names import NAMES
from gak.datasets.readers.options import Options
from gak.datasets.readers.spellings import notes_on, usual_spellings
from gak.datasets.readers.tables import keys, labels, roles, steady, totals, wide
from gak.datasets.readers.tables.body import Body, categorical, is_within
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.times import (
    check_order,
    find_time,
    holds_dates,
    without_other_clocks,
)

# Such as $12, (3.4), 1,200.5 or Left: 0.5
_DRESSED_NUMBER = re.compile(r"\W*+\d[\d.,'\s]*+\D{0,4}|\D*+\d+[.,]\d+\D*+")
_FEW_CLASSES = 12


def settle(
    plan: Plan, body: Body, options: Options, path_labels: Sequence[str]
) -> tuple[Plan, Body]:
    """The plan with every role, and the body without its totals.

    path_labels: for each of the plan's files, the label that its path gives, or "".
    """
    plan, body = totals.without_totals(plan, body, options)
    plan, body = _in_usual_spellings(plan, body, options)
    plan = _without_idle_columns(plan, body, options)
    plan = keys.without_row_ids(plan, body, options)
    if plan.layout == "wide":
        plan = wide.without_dates(plan, body, options)
    else:
        plan = find_time(plan, body, options)
    plan = roles.leave_out_rivals(plan, NAMES["time"])
    if plan.layout == "long":
        plan = keys.find_keys(plan, body, options)
    if plan.layout != "wide":
        plan = without_other_clocks(plan, body, options)
        check_order(plan, body, options)

    _check_for_dressed_numbers(plan, body, options)
    has_path_labels = any(path_labels[file] for file in set(body.files) if path_labels)
    if has_path_labels:
        plan = labels.yield_to_paths(plan, body, options, path_labels)
    elif plan.layout != "columns":
        plan = labels.find_label(plan, body, options)
    plan = _without_other_texts(plan, body, options)

    if plan.layout == "wide":
        wide.check_values(plan, options, has_path_labels)
        totals.check_edges(plan, body, options)
    if plan.layout == "long":
        plan = steady.without_settings(plan, body)
        steady.check_steady_columns(plan, body, options, has_path_labels)
        plan = roles.leave_out_codes(plan)
    plan = _rest_as_channels(plan, options)
    return labels.tell_target_from_label(plan, body, options), body


def _in_usual_spellings(plan: Plan, body: Body, options: Options) -> tuple[Plan, Body]:
    """This comes first, or one WALK in a recording of walk would be a change of label."""
    texts = dict(body.texts)
    words = [column for column in _words(plan, body) if not holds_dates(body, column)]
    for column in [] if plan.is_saved else plan.having("label", "group", "sensor") + words:
        cells = body.cells(column)
        counts = Counter(cells.value_counts(sort=False).to_dict())
        usual = usual_spellings(counts, plan.roles[column] or "label", options.classes or ())
        if usual:
            spelt = [usual.get(text, text) for text in cells.cat.categories]
            texts[column] = categorical(spelt, cells.cat.codes.to_numpy())
            plan = replace(plan, notes=(*plan.notes, *notes_on(usual)))
    return plan, replace(body, texts=texts)


def _without_idle_columns(plan: Plan, body: Body, options: Options) -> Plan:
    """Leave out what is empty, and text that never changes, unless it labels a lone series."""
    texts = [column for column in plan.undecided() if column in body.texts]
    empty = [column for column in texts if not body.sample(column)]
    constant = [
        column
        for column in texts
        if body.has_words(column) and len(body.texts[column].unique()) == 1
    ]
    is_lone_row = len(body) == 1
    constant = [
        column
        for column in constant
        if not is_lone_row and not labels.is_marked_as_label(plan, body, column, options)
    ]
    return plan.leaving_out(empty, "empty").leaving_out(constant, "the same text in every row")


def _words(plan: Plan, body: Body) -> list[int]:
    return [column for column in plan.undecided() if body.has_words(column)]


def _check_for_dressed_numbers(plan: Plan, body: Body, options: Options) -> None:
    """Numbers amid text are no label and no remark, but values that would be lost."""
    if options.channels is not None:
        return
    for column in _words(plan, body):
        sample = body.sample(column)
        dressed = [cell for cell in sample if _DRESSED_NUMBER.fullmatch(cell)]
        are_codes = all(cell.isalnum() for cell in dressed)
        is_like_labels = len(set(sample)) <= min(_FEW_CLASSES, len(sample) / 4)
        if len(dressed) > len(sample) / 2 and not are_codes and not is_like_labels:
            place = plan.place(body.lines[np.argmax(body.cells(column) == dressed[0])])
            cause = f"{quote(dressed[0])} in {place} is not a plain number."
            if not plan.header or _DRESSED_NUMBER.fullmatch(plan.written(column)):
                raise DataError(f"{cause} {OWN_FORMAT}", plan=plan)
            roles = ["label", "id"] if plan.layout == "wide" else ["label"]
            answers = [plan.answer_to_drop([column], options), *plan.answers(column, *roles)]
            raise plan.question(f"{cause} Write it as one, or say what its column is.", answers)


def _without_other_texts(plan: Plan, body: Body, options: Options) -> Plan:
    """Text that has no role by now is a remark, unless it stands where a value should."""
    if plan.layout != "wide":
        _check_for_switches(plan, body, options)
        return plan.leaving_out(_words(plan, body), "text that is not the label")
    texts = [column for column in plan.undecided() if column in body.texts]
    if options.channels is None:
        for column in set(texts) - set(wide.apart_from_steps(plan)):
            body.numbers(column)  # which names the first cell that is no number
    return plan.leaving_out(texts, "no time step")


def _check_for_switches(plan: Plan, body: Body, options: Options) -> None:
    """True and false that change within a series are a channel, which must not be lost."""
    for column in _words(plan, body) if options.channels is None else ():
        if {cell.lower() for cell in body.cells(column).cat.categories} != {"true", "false"}:
            continue
        if not is_within(body.recordings(plan), body.codes(column)):
            cause = (
                f"The {plan.title(column)} holds true and false. "
                "Write them as 1 and 0, or leave it out."
            )
            raise plan.question(cause, [plan.answer_to_drop([column], options)])


def _rest_as_channels(plan: Plan, options: Options) -> Plan:
    """The columns that have no role by now are the values, unless the options list those."""
    plan = plan.with_role("channel" if options.channels is None else "left out", plan.undecided())
    if plan.having("channel"):
        return plan
    named = plan.having("label")
    if named and options.label is None:
        cause = f"There are no values, unless {plan.title(named[0])} holds them."
        raise plan.ask(cause, "label", [False])
    raise DataError(f"There is no column of values. {OWN_FORMAT}", plan=plan)
