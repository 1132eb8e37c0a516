"""Continuous recordings whose truth is known: a made-up wrist sensor during a workout."""

from typing import NamedTuple

import numpy as np

from gak.checks import check_positive, check_whole
from gak.datasets import limits
from gak.datasets.dataset import Dataset

RATE = 50  # points a second
UNLEARNT = "shake"
_CHANNELS = ("forward", "sideways", "up")
_NOISE = 0.08


class Style(NamedTuple):
    """How one person differs from another."""

    pace: float
    strengths: np.ndarray  # (channel,)
    tilt: np.ndarray  # (channel,)


def generate_workouts(n: int = 8, *, seconds: float = 60, seed: int = 0) -> Dataset:
    """Make `n` recordings of rest, walk, run, squat and jump, each of another person.

    They have three channels at 50 points a second, and a label for each point. The first half is
    for training. Each of the others also has one bout of "shake", which no training recording has.
    """
    check_whole("n", n, 2)
    check_positive("seconds", seconds)
    length = max(2, round(seconds * RATE))
    limits.check_counts(series=n, values=int(n) * length * len(_CHANNELS))
    rng = np.random.default_rng(seed)
    n_train = n // 2
    series, labels = zip(*(_workout(length, at >= n_train, rng) for at in range(n)), strict=True)
    people = np.array([f"person {number}" for number in range(1, n + 1)])
    data = Dataset(
        list(series),
        name="workouts",
        n_train=n_train,
        ids=people,
        groups=people,
        channel_names=_CHANNELS,
        times=[np.arange(length) / RATE] * n,
        point_labels=list(labels),
    )
    return data.evened()


def _workout(length: int, shakes: bool, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    style = Style(rng.uniform(0.88, 1.12), rng.uniform(0.8, 1.2, 3), rng.normal(0, 0.06, 3))
    names: list[str] = []
    bouts: list[np.ndarray] = []
    done = 0
    while done < length:
        for name in _round(rng):
            if shakes and name != "rest" and done > 0.6 * length:
                name = UNLEARNT
                shakes = False
            names.append(name)
            bouts.append(_bout(name, style.pace, rng))
            done += len(bouts[-1])
    values = np.concatenate(bouts)[:length] * style.strengths + style.tilt
    labels = np.repeat(names, list(map(len, bouts)))[:length]
    return values + rng.normal(0, _NOISE, values.shape), labels


def _round(rng: np.random.Generator) -> list[str]:
    """Every activity in a random order, and one more jump."""
    first, second, third = rng.permutation(["walk", "run", "squat"]).tolist()
    return ["rest", first, "jump", second, "rest", third, "jump"]


def _bout(name: str, pace: float, rng: np.random.Generator) -> np.ndarray:
    """One activity, as (points, channels), on a clock whose speed wanders."""
    least, most = {"jump": (1.1, 1.8), "squat": (1.8, 2.8), "rest": (1.5, 3.5)}.get(name, (3, 6))
    seconds = rng.uniform(least, most)
    knots = np.cumsum(np.r_[0, rng.uniform(0.8, 1.2, 4)])
    shares = np.linspace(0, 1, round(seconds * RATE))
    done = np.interp(shares, np.linspace(0, 1, 5), knots / knots[-1])
    turn = 2 * np.pi * pace * seconds * done + rng.uniform(0, 2 * np.pi)

    def bump(centre: float, width: float) -> np.ndarray:
        return np.exp(-(((done - centre) / width) ** 2))

    channels = {
        "rest": [0 * done] * 3,
        "walk": [0.5 * np.sin(turn), 0.2 * np.cos(turn), 0.35 * np.sin(2 * turn)],
        "run": [np.sin(1.5 * turn), 0.4 * np.cos(1.5 * turn), 0.9 * np.sin(3 * turn)],
        "squat": [bump(0.5, 0.3), -0.3 * bump(0.5, 0.3), bump(0.5, 0.15) - bump(0.5, 0.35)],
        "jump": [
            1.2 * bump(0.3, 0.12) - 0.8 * bump(0.75, 0.12),
            0.5 * bump(0.5, 0.2),
            2 * bump(0.2, 0.08) - 1.2 * bump(0.5, 0.16) + 2.6 * bump(0.8, 0.06),
        ],
        UNLEARNT: [0.3 * np.sin(4 * turn) - 0.8, 1.6 * np.sin(4 * turn), 0.2 * np.cos(turn)],
    }
    return np.column_stack(channels[name])
