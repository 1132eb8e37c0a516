"""Pen tracks as a hand might give them, made independently of the app's own examples.

A track has a row for each point: its x, its y and its time in milliseconds.
"""

import numpy as np

SHAPES = ("circle", "zigzag", "tick")


def _along(corners, shares):
    """The places at these shares of the way along a line through the corners."""
    at_corners = np.linspace(0, 1, len(corners))
    return np.column_stack([np.interp(shares, at_corners, side) for side in np.transpose(corners)])


def _circle(rng, shares):
    start = rng.uniform(0, 7)
    direction = rng.choice([-1, 1])
    angles = start + direction * rng.uniform(5.9, 6.6) * shares
    return np.column_stack([np.cos(angles), np.sin(angles)]) / 2


def _zigzag(rng, shares):
    turns = rng.integers(4, 8)
    first = rng.integers(2)
    height = rng.uniform(0.15, 0.4)
    corners = [(k / (turns - 1) - 0.5, height * (-1) ** (k + first)) for k in range(turns)]
    return _along(corners, shares)


def _tick(rng, shares):
    start = -0.5, rng.uniform(-0.2, 0.1)
    foot = rng.uniform(-0.3, -0.1), -0.45
    return _along([start, foot, (0.5, 0.5)], shares)


def track(shape, seed=0, count=60):
    """One of SHAPES, drawn at an uneven pace by a shaky hand, which may pause once."""
    rng = np.random.default_rng(seed)
    shares = np.linspace(0, 1, count) ** rng.uniform(0.6, 1.6)
    draw = {"circle": _circle, "zigzag": _zigzag, "tick": _tick}[shape]
    places = draw(rng, shares)
    squeeze = rng.uniform(0.85, 1, 2)
    places = places * squeeze + rng.normal(0, 0.01, places.shape)

    times = np.linspace(0, rng.uniform(400, 3000), count)
    pause = rng.choice([0, 1500])
    times[shares > rng.random()] += pause

    size = rng.uniform(0.25, 0.7)
    centre = rng.uniform(0.4, 0.6, 2)
    return np.column_stack([places * size + centre, times])


def scribble(seed=0, count=90):
    """A track that is none of SHAPES."""
    corners = np.random.default_rng(seed).uniform(0.1, 0.9, (16, 2))
    places = _along(corners, np.linspace(0, 1, count))
    return np.column_stack([places, np.linspace(0, 2000, count)])


def _steadily(places):
    return np.column_stack([places, np.linspace(0, 1500, len(places))])


def circle_from(degrees, direction=1, seed=0):
    """A circle begun at this angle. Seed 0 gives a perfect one."""
    angles = np.radians(degrees) + direction * np.linspace(0, 2 * np.pi, 60)
    squeeze = np.random.default_rng(seed).uniform(0.85, 1, 2) if seed else 1
    return _steadily(0.5 + 0.3 * squeeze * np.column_stack([np.cos(angles), np.sin(angles)]))


def square_from(corner, seed=0):
    """Clockwise, where corner 0 is the upper left."""
    corners = np.roll([(0.2, 0.8), (0.8, 0.8), (0.8, 0.2), (0.2, 0.2)], -corner, axis=0)
    shaken = corners[[0, 1, 2, 3, 0]] + np.random.default_rng(seed).normal(0, 0.01, (5, 2))
    return _steadily(_along(shaken, np.linspace(0, 1, 60)))
