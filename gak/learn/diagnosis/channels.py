"""What each channel is worth, and whether the model does better without some."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.channels import Names, numbered_channels
from gak.context import in_turn, part, report
from gak.learn.assessment import advice
from gak.learn.assessment.losses import Losses, Measure
from gak.learn.assessment.trial import Trial
from gak.learn.diagnosis.stand_in import StandIn
from gak.learn.embedding.fitting import NothingToLearn
from gak.learn.threads import one_blas_thread

Kept = tuple[int, ...]  # positions of channels, in rising order

_MOST_SENSORS = 3
_MOST_TO_TRY_SINGLY = 24
_LEAST_PROMISE = 0.9  # of the stand-in's loss with all channels
_AXIS = re.compile(r"(?i)[xyz](?=$|\s*[(\[])|^[xyz](?=[\W_])")


class ChannelStudy(NamedTuple):
    each: pd.DataFrame  # channel, alone, without and worth
    sets: pd.DataFrame  # channels, and the score
    best: Names | None
    advice: list[str]


def study_channels(trial: Trial, fitted: Any, seed: int) -> ChannelStudy:
    """`fitted` is the model of any fold."""
    names = trial.data.channel_names or numbered_channels(trial.data.series[0].shape[1])
    measure = trial.losses.measure
    if len(names) == 1:
        alone = {"channel": names, "alone": trial.losses.score, "without": trial.guessing.score}
        return ChannelStudy(
            _with_worth(alone, trial.losses.score, measure), _sets({}, names, trial), None, []
        )

    with part(0, 0.3), one_blas_thread():
        with part(0, 0.2):
            stand_in = StandIn.of(fitted, trial.data, seed)
        with part(0.2, 0.8):
            each = _each_channel(stand_in, names, measure)
        with part(0.8, 1):
            plans = _plans(stand_in, trial, _sensors(names))
    tried = {}
    with part(0.3, 1):
        for kept, in_folds in in_turn(list(plans.items())):
            with suppress(NothingToLearn):
                tried[kept] = trial.on_channels(in_folds)

    winners = [
        kept
        for kept, losses in tried.items()
        if advice.is_clearly_better(losses, trial.losses, trial.guessing, len(tried))
    ]
    sets = _sets(tried, names, trial)
    if not winners:
        return ChannelStudy(each, sets, None, [])
    best = min(winners, key=lambda kept: tried[kept].mean)
    sentence = _sentence(best, names, tried[best], trial.losses)
    return ChannelStudy(each, sets, tuple(names[at] for at in best), [sentence])


def _each_channel(stand_in: StandIn, names: Names, measure: Measure) -> pd.DataFrame:
    def score(distances: np.ndarray) -> float:
        return stand_in.score(stand_in.fit(distances))

    of_all = stand_in.distances(range(len(names)))
    columns: dict[str, Any] = {"channel": names, "alone": [], "without": []}
    for at in in_turn(range(len(names))):
        own = stand_in.distances([at])
        columns["alone"].append(score(own))
        columns["without"].append(score((of_all - own).clip(0)))
        report(1)
    return _with_worth(columns, score(of_all), measure)


def _with_worth(columns: dict[str, Any], with_all: float, measure: Measure) -> pd.DataFrame:
    """Indexed by the channel's position, with the best alone first."""
    table = pd.DataFrame(columns)
    loss = with_all - table["without"]
    table["worth"] = 0 - loss if measure.is_error else loss
    return table.sort_values("alone", ascending=measure.is_error, kind="stable")


def _sensors(names: Names) -> list[Kept]:
    """Channels whose names differ only in an x, y or z, if the set has two or three such kinds."""
    kinds = defaultdict(list)
    for at, name in enumerate(names):
        kinds[_AXIS.sub("#", name, count=1)].append(at)
    sensors = [tuple(each) for each in kinds.values() if len(each) > 1]
    return sensors if len(kinds) > 1 and len(sensors) <= _MOST_SENSORS else []


def _plans(stand_in: StandIn, trial: Trial, sensors: list[Kept]) -> dict[Kept, list[Kept]]:
    """The sets of channels that the real model is to try, and what each fold takes for them.

    Channels that were picked on all series would be flattered, so each fold picks its own.
    """
    plans = {kept: [kept] * len(trial.folds) for kept in sensors}
    picked = _pick(stand_in, sensors)
    if len(picked) < stand_in.ranks.shape[1] and picked not in plans:
        parts = (stand_in.among(train) for train, _ in in_turn(trial.folds))
        plans[picked] = [_pick(each, sensors) for each in parts]
    return plans


def _pick(stand_in: StandIn, sensors: list[Kept]) -> Kept:
    """The most promising channels, or all but a sensor or but one that harms, or else all."""
    count = stand_in.ranks.shape[1]
    everything = tuple(range(count))
    if len(set(stand_in.problem.groups)) < 2:
        return everything

    def loss(kept: Kept) -> float:
        report(0)
        return stand_in.fit(stand_in.distances(kept)).loss

    def without(gone: Any) -> Kept:
        return tuple(sorted(set(everything).difference(gone)))

    order = stand_in.channels_by_promise().tolist()
    sizes = np.unique(np.geomspace(1, count - 1, 10).round().astype(int))
    candidates = [*sensors, *map(without, sensors), *(without(order[size:]) for size in sizes)]
    of_all = loss(everything)
    if count <= _MOST_TO_TRY_SINGLY:
        losses = {at: loss(without([at])) for at in everything}
        harmful = sorted((at for at in everything if losses[at] < of_all), key=losses.__getitem__)
        candidates += [without(harmful[: size + 1]) for size in range(len(harmful))]
    best = min(filter(None, dict.fromkeys(candidates)), key=loss)
    return best if loss(best) < _LEAST_PROMISE * of_all else everything


def _sets(tried: dict[Kept, Losses], names: Names, trial: Trial) -> pd.DataFrame:
    rows = [(_in_words(kept, names), losses.score) for kept, losses in tried.items()]
    rows = [("all", trial.losses.score), *rows] if rows else []
    return pd.DataFrame(rows, columns=["channels", trial.losses.measure.column])


def _named(kept: Kept, names: Names) -> tuple[bool, str]:
    """Whether fewer are left out than kept, and the names of whichever are fewer."""
    gone = [name for at, name in enumerate(names) if at not in kept]
    if len(gone) < len(kept):
        return True, advice.listed(gone)
    return False, advice.listed(names[at] for at in kept)


def _in_words(kept: Kept, names: Names) -> str:
    are_gone, listed = _named(kept, names)
    return f"all but {listed}" if are_gone else listed


def _sentence(kept: Kept, names: Names, losses: Losses, with_all: Losses) -> str:
    are_gone, listed = _named(kept, names)
    measure = losses.measure
    return (
        f"{'Leave out' if are_gone else 'Keep only'} {listed}: the {measure.title} is "
        f"{measure.words(losses.score)} with fewer channels, and {measure.words(with_all.score)} "
        "with all."
    )
