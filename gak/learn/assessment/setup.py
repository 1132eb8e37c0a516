"""What a report says of its set and its model. It holds no series."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sklearn.base import clone

from gak.datasets import Dataset, describe
from gak.datasets.errors import quote
from gak.datasets.origin import Origin
from gak.datasets.readers.names import NAMES, bare_name
from gak.datasets.recipe import Recipe
from gak.datasets.segments import recordings_of
from gak.datasets.timing.grid import Grid
from gak.datasets.windows import has_seconds
from gak.learn.estimators.suiting import automatic_for


@dataclass(frozen=True, eq=False)
class Setup:
    """origin: how the set can be read again, unless it has changed since.

    model: unfitted.
    usual_kind: that of the model which the command line would take for the set.
    group_noun: what a group is, such as "subject".
    """

    name: str
    facts: dict[str, str]
    class_sizes: dict[str, int]
    recipe: Recipe
    origin: Origin | None
    model: Any
    usual_kind: type
    folds: int | None
    random_state: Any
    group_noun: str
    time_unit: str

    @classmethod
    def of(cls, model: Any, data: Dataset, folds: int | None, random_state: Any) -> "Setup":
        origin = data.origin if data.origin and data.origin.gives(data) else None
        names_target = bool(origin and dict(origin.options).get("target"))
        return cls(
            name=data.name,
            facts=describe(data),
            class_sizes=dict(Counter([] if data.labels is None else sorted(data.labels.tolist()))),
            recipe=data.recipe,
            origin=origin,
            model=clone(model),
            usual_kind=type(automatic_for(data, prefers_targets=names_target)),
            folds=folds,
            random_state=random_state,
            group_noun=groups_in_words(data)[0],
            time_unit=time_unit(data),
        )


def time_unit(data: Dataset) -> str:
    if has_seconds(data):
        return "s"
    only_counts = not data.rate or Grid(data.rate, data.clock).only_counts
    return "points" if only_counts else "the file's unit"


def groups_in_words(data: Dataset) -> tuple[str, str]:
    """A noun for one group, and words for all, such as "the 12 recordings".

    Those are "" if there are not two.
    """
    if data.groups is None or len(set(data.groups)) < 2:
        return "group", ""
    groups = data.groups.tolist()
    count = len(set(groups))
    columns = data.reading.columns if data.reading else ()
    names = [name for _, name, role in columns if role == "group"]
    if names:
        noun = "subject" if bare_name(names[0]) in NAMES["group"] else "group"
        return noun, f"the {count:,} values of the column {quote(names[0])}"
    recordings = recordings_of(data)
    if recordings and len(set(recordings)) == 1:
        return "part", f"{count:,} parts of one recording"
    if (
        recordings
        and len(set(recordings)) == len(set(zip(recordings, groups, strict=True))) == count
    ):
        return "recording", f"the {count:,} recordings, so one subject may be in several"
    words = f"the {count:,} subjects, or whatever else names such as {quote(groups[0])} stand for"
    return "subject", words
