"""What to do next, in plain sentences. Each rests on a difference that is beyond chance."""

import math
from collections.abc import Iterable

import pandas as pd

from gak.learn.assessment.losses import Losses

CHANCE = 0.05  # of a difference as great by luck, below which there is advice
_CHANCE_OF_GUESSING = 0.01
_LEAST_GAIN = 0.01  # as a share of the loss of guessing
_FEWEST_GROUPS = 5  # for a test on groups at so low a chance
_MOST_NAMED = 6


def beats_guessing(losses: Losses, guessing: Losses) -> bool:
    return losses.chance_of_lead(guessing, _FEWEST_GROUPS) < _CHANCE_OF_GUESSING


def is_clearly_better(losses: Losses, other: Losses, guessing: Losses, tries: int = 1) -> bool:
    """By enough to matter, and by more than the best of so many tries would be by chance."""
    matters = other.mean - losses.mean > _LEAST_GAIN * guessing.mean
    is_sure = tries * losses.chance_of_lead(other) < CHANCE
    return matters and is_sure and beats_guessing(losses, guessing)


def listed(names: Iterable[object]) -> str:
    """Such as "a, b and c", or "a, b, c, d, e and 12 more"."""
    *first, last = texts = [str(name) for name in names]
    if len(texts) > _MOST_NAMED:
        first = texts[: _MOST_NAMED - 1]
        last = f"{len(texts) - len(first):,} more"
    return f"{', '.join(first)} and {last}" if first else last


def on_labels(suspects: pd.DataFrame) -> list[str]:
    names = listed(suspects["series"]) if len(suspects) else ""
    if len(suspects) > 1:
        return [
            f"Check these {len(suspects):,} labels, whose series look like another class: {names}."
        ]
    return [
        f"Check this label: series {names} looks like {row.likelier!r}, and not {row.label!r}."
        for row in suspects.itertuples()
    ]


def on_classes(losses: Losses, predictions: pd.DataFrame) -> list[str]:
    """If two classes account for most mistakes. `predictions` are in the order of the losses."""
    labels = predictions["label"]
    count = labels.nunique()
    if count < 3 or not losses.totals.any():
        return []
    pairs = pd.Series(map(frozenset, zip(labels, predictions["predicted"], strict=True)))
    pair = pairs[losses.totals > 0].value_counts().index[0]
    between = losses.with_totals((pairs == pair).to_numpy(float))
    if_even = losses.with_totals(losses.totals * labels.isin(pair).mean() / (count - 1))
    is_most = between.mean > losses.mean / 2
    if not (is_most and math.comb(count, 2) * if_even.chance_of_lead(between) < CHANCE):
        return []
    first, second = sorted(pair)
    return [
        f"Record something that tells {first!r} from {second!r}, or merge them: "
        f"{between.totals.sum():,.0f} of the {losses.totals.sum():,.0f} mistakes are between them."
    ]


def on_groups(losses: Losses, noun: str) -> list[str]:
    group, chance = losses.odd_group() or ("", 1.0)
    if chance >= CHANCE:
        return []
    is_own = losses.groups == group
    own, others = (
        losses.measure.words(losses.measure.of(losses.totals[at].sum() / losses.weights[at].sum()))
        for at in (is_own, ~is_own)
    )
    return [
        f"Look at {noun} {group!r}: its {losses.measure.title} is {own}, against {others} for the "
        "others. Check its labels, and how it was recorded."
    ]
