"""Labelled sets whose truth is known."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gak.checks import check_whole
from gak.datasets import limits
from gak.datasets.dataset import Dataset

# A curve takes the times from 0 to 1, of shape (length,), the class and the source of chance.
Curve = Callable[[np.ndarray, str, np.random.Generator], np.ndarray]


def _bump(t: np.ndarray, centre: float) -> np.ndarray:
    return np.exp(-0.5 * ((t - centre) / 0.04) ** 2)


def _shifted(t: np.ndarray, label: str, rng: np.random.Generator) -> np.ndarray:
    """One peak or two, anywhere in the series."""
    centre = rng.uniform(0.2, 0.8)
    if label == "one peak":
        return _bump(t, centre)
    return _bump(t, centre - 0.08) + _bump(t, centre + 0.08)


def _warped(t: np.ndarray, label: str, rng: np.random.Generator) -> np.ndarray:
    """Two cycles of a sine or three, on a clock whose speed wanders."""
    knots = np.cumsum(np.r_[0, rng.uniform(0.3, 1.7, 5)])
    clock = np.interp(t, np.linspace(0, 1, len(knots)), knots / knots[-1])
    return np.sin(2 * np.pi * (2 if label == "two cycles" else 3) * clock)


def _noisy(t: np.ndarray, label: str, rng: np.random.Generator) -> np.ndarray:
    """Three waves in step: the noise is all that varies within a class."""
    sine = np.sin(4 * np.pi * t)
    return {"sine": sine, "square": np.sign(sine), "triangle": np.arcsin(sine) * 2 / np.pi}[label]


def _cbf(t: np.ndarray, label: str, rng: np.random.Generator) -> np.ndarray:
    """Saito's cylinder, bell and funnel, scaled to a height of about 1."""
    start = rng.uniform(1 / 8, 1 / 4)
    duration = rng.uniform(1 / 4, 3 / 4)
    phase = (t - start) / duration
    outline = {"cylinder": np.ones_like(t), "bell": phase, "funnel": 1 - phase}[label]
    return rng.normal(1, 1 / 6) * outline * ((phase >= 0) & (phase <= 1))


_CURVES: dict[str, tuple[Curve, tuple[str, ...]]] = {
    "shifted": (_shifted, ("one peak", "two peaks")),
    "warped": (_warped, ("two cycles", "three cycles")),
    "noisy": (_noisy, ("sine", "square", "triangle")),
    "cbf": (_cbf, ("cylinder", "bell", "funnel")),
}
SHAPES = (*_CURVES, "people", "anonymous")
_PEOPLE = 30


def _people(n: int, t: np.ndarray, noise: float, rng: np.random.Generator) -> Dataset:
    """Each person has a curve of their own, which says nothing of their class."""
    waves = np.cos(np.pi * np.arange(1, 7)[:, None] * t)
    curves = rng.normal(0, 0.3, (_PEOPLE, len(waves))) @ waves
    people = np.arange(n) % _PEOPLE
    series = list(curves[people] + noise * rng.standard_normal((n, len(t))))
    labels = np.where(people % 2, "patient", "healthy")
    return Dataset(
        series, labels, "people", groups=np.char.add("person ", (people + 1).astype(str))
    )


def generate(
    shape: str, *, n: int = 60, length: int = 64, noise: float = 0.1, seed: int = 0
) -> Dataset:
    """Make `n` series of height about 1, plus Gaussian noise of standard deviation `noise`.

    `shape` is "shifted", "warped", "noisy" or "cbf". Classes take turns, and the first half is
    for training. "people" and "anonymous" show a leak: they are the same series, whose class cannot
    be learnt, with and without each one's person as its group. These two have no split.
    """
    if shape not in SHAPES:
        raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}.")
    check_whole("n", n, 2)
    check_whole("length", length, 2)
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise must be a finite number of at least 0, not {noise!r}.")
    limits.check_counts(series=n, values=int(n) * int(length))
    rng = np.random.default_rng(seed)
    t = np.linspace(0, 1, length)
    if shape == "people":
        return _people(n, t, noise, rng)
    if shape == "anonymous":
        return replace(_people(n, t, noise, rng), name=shape, groups=None)
    curve, classes = _CURVES[shape]
    labels = [classes[i % len(classes)] for i in range(n)]
    series = [curve(t, label, rng) + noise * rng.standard_normal(length) for label in labels]
    return Dataset(series, np.array(labels), shape, n // 2)
