"""From what a reader returns to a Dataset, and to what is worth saying about it."""

from dataclasses import replace
from typing import NamedTuple

from gak.context import report
from gak.datasets.dataset import Dataset
from gak.datasets.doubts import find_doubts
from gak.datasets.errors import DataError, under_plan
from gak.datasets.readers.cells import is_missing
from gak.datasets.readers.options import Options
from gak.datasets.readers.rates import check_against_training, seconds_per_unit, with_rate
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.spellings import unify_spellings
from gak.datasets.readers.tables.like import reading_of
from gak.datasets.readers.tables.plan import Plan
from gak.datasets.reading import Reading
from gak.datasets.recipe import Recipe
from gak.datasets.repeating import cut_to_label
from gak.datasets.segments import split_into_segments
from gak.datasets.windows import Windows

_MAX_DOUBTS = 10
_MAX_NOTES = 12


class Loaded(NamedTuple):
    """A set, the plan of the last table that was read for it, and its warnings."""

    data: Dataset
    plan: Plan | None
    doubts: list[DataError]


def finish(raw: RawSet, name: str, place: str, options: Options, is_listed: bool = False) -> Loaded:
    """Make the set called `name`, whose doubts begin with `place`. A listed set has none."""
    plan = raw.plan
    _forget_unknown_entries(raw, options)
    raw.keep_channels(options.needed_channels)  # before any gap in the others is an error
    if plan and not raw.is_saved:
        unify_spellings(raw, options.classes or ())
    is_lone = raw.texts["ids"] == [""] and plan is not None and plan.layout == "long"
    if is_lone and options.is_to_label:
        raw.texts["ids"] = [name]
    unit = seconds_per_unit(raw, options)
    reading = replace(
        reading_of(options, plan),
        seconds_per_unit=unit,
        date_order=next((each.date_order for each in raw.stamps if each and each.date_order), None),
        notes=_without_repeats(raw.notes),
    )
    is_plain = is_listed and reading == Reading()
    interpolate = bool(options.given_or_remembered("interpolate"))

    with under_plan(plan):
        raw.stamps = with_rate(raw, options, unit)
        data = raw.finish(name, interpolate, reading=None if is_plain else reading)
        are_chosen = (
            options.channels is not None or options.is_to_label or data.recipe.has_own_channels
        )
        doubts = [*raw.doubts, *([] if is_listed or are_chosen else find_doubts(data))]
        check_against_training(data, options)
        # A model brings its series to its own rate, and a saved set comes back as it was.
        if not options.is_to_label and "grid" not in raw.history:
            data = data.evened()
        data, loss = _cut(data, options)
        doubts += [DataError(loss)] if loss else []

    # Each file of a folder may give the same doubt.
    doubts = list({str(doubt): doubt for doubt in doubts}.values())[:_MAX_DOUBTS]
    for doubt in doubts:
        doubt.locate(place)
    report(1.0)
    return Loaded(data, plan, doubts)


def _without_repeats(notes: list[str]) -> tuple[str, ...]:
    notes = list(dict.fromkeys(notes))
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"There are {len(notes) - _MAX_NOTES:,} more notes of this kind."]
    return tuple(notes)


def _cut(data: Dataset, options: Options) -> tuple[Dataset, str]:
    """The set as the option `window` has it, and a sentence on any part that is lost."""
    if options.window is None:
        return data, ""
    if options.window == "runs":
        return split_into_segments(data), ""
    if options.is_to_label:
        recipe = Recipe(grid=options.training_grid)
        return cut_to_label(recipe, data, options.window, options.step), ""
    data = data.evened()
    windows = Windows.of(data, options.window, options.step)
    return data.apply(windows), windows.loss(data)


def _forget_unknown_entries(raw: RawSet, options: Options) -> None:
    """A column of question marks is no labels. Series to be labelled may have only some entries."""
    blanks = [""] * len(raw.series)
    if options.is_to_label and any(map(is_missing, raw.texts["targets"])):
        raw.texts["targets"] = blanks
    if options.is_to_label and not all(raw.texts["groups"]):
        raw.texts["groups"] = blanks

    is_a_class = raw.is_saved or "?" in (options.classes or ())
    unknown = {""} if is_a_class else {"", "?"}
    n_known = sum(label not in unknown for label in raw.texts["labels"])
    if n_known == 0:
        raw.texts["labels"] = blanks
    elif n_known < len(blanks) and options.is_to_label:
        raw.texts["labels"] = blanks
        cause = f"Only {n_known:,} series have a label, so no accuracy is given."
        raw.doubts.append(DataError(cause))
