"""Columns of text: their spelling, and those that are empty, idle, or numbers in disguise."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from gak.datasets.errors import OWN_FORMAT, DataError, quote
from gak.datasets.readers.options import Options
from gak.datasets.readers.spellings import notes_on, usual_spellings
from gak.datasets.readers.tables import labels, wide
from gak.datasets.readers.tables.body import Body, categorical, is_within
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.readers.tables.times import (
    holds_dates,
)

# Such as $12, (3.4), 1,200.5 or Left: 0.5
_DRESSED_NUMBER = re.compile(r"\W*+\d[\d.,'\s]*+\D{0,4}|\D*+\d+[.,]\d+\D*+")
_FEW_CLASSES = 12


def in_usual_spellings(plan: Plan, body: Body, options: Options) -> tuple[Plan, Body]:
    """This comes first, or one WALK in a recording of walk would be a change of label."""
    if plan.is_saved:
        return plan, body
    texts = dict(body.texts)
    words = [column for column in _words(plan, body) if not holds_dates(body, column)]
    for column in plan.having("label", "group", "sensor") + words:
        cells = body.cells(column)
        counts = Counter(cells.value_counts(sort=False).to_dict())
        usual = usual_spellings(counts, plan.roles[column] or "label", options.classes or ())
        if usual:
            spelt = [usual.get(text, text) for text in cells.cat.categories]
            texts[column] = categorical(spelt, cells.cat.codes.to_numpy())
            plan = replace(plan, notes=(*plan.notes, *notes_on(usual)))
    return plan, replace(body, texts=texts)


def without_idle_columns(plan: Plan, body: Body, options: Options) -> Plan:
    """Leave out what is empty, and text that never changes, unless it may be the label."""
    texts = [column for column in plan.undecided() if column in body.texts]
    plan = plan.leaving_out([column for column in texts if not body.sample(column)], "empty")
    is_one_of_many = plan.layout == "wide" and len(plan.files) > 1  # such as a file for each class
    if len(body) == 1 or is_one_of_many:
        return plan
    constant = [
        column
        for column in _words(plan, body)
        if body.texts[column].nunique() == 1
        if not labels.is_marked_as_label(plan, body, column, options)
    ]
    return plan.leaving_out(constant, "the same text in every row")


def _words(plan: Plan, body: Body) -> list[int]:
    return [column for column in plan.undecided() if body.has_words(column)]


def check_for_dressed_numbers(plan: Plan, body: Body, options: Options) -> None:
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


def without_other_texts(plan: Plan, body: Body, options: Options) -> Plan:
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
    if options.channels is not None:
        return
    for column in _words(plan, body):
        if {cell.lower() for cell in body.cells(column).cat.categories} != {"true", "false"}:
            continue
        if not is_within(body.recordings(plan), body.codes(column)):
            cause = (
                f"The {plan.title(column)} holds true and false. "
                "Write them as 1 and 0, or leave it out."
            )
            raise plan.question(cause, [plan.answer_to_drop([column], options)])
