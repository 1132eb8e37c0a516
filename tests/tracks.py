"""Pen tracks as a hand might give them, made independently of the app's own examples. Rows are x, y and ms."""

import numpy as np

SHAPES = ("circle", "zigzag", "tick")


def _along(corners, shares):
    return np.column_stack(
        [np.interp(shares, np.linspace(0, 1, len(corners)), side) for side in np.transpose(corners)]
    )


def track(shape, seed=0, count=60):
    rng = np.random.default_rng(seed)
    shares = np.linspace(0, 1, count) ** rng.uniform(0.6, 1.6)
    if shape == "circle":
        angles = rng.uniform(0, 7) + rng.choice([-1, 1]) * rng.uniform(5.9, 6.6) * shares
        places = np.column_stack([np.cos(angles), np.sin(angles)]) / 2
    elif shape == "zigzag":
        turns, first, height = rng.integers(4, 8), rng.integers(2), rng.uniform(0.15, 0.4)
        places = _along(
            [(k / (turns - 1) - 0.5, height * (-1) ** (k + first)) for k in range(turns)], shares
        )
    else:
        places = _along(
            [(-0.5, rng.uniform(-0.2, 0.1)), (rng.uniform(-0.3, -0.1), -0.45), (0.5, 0.5)], shares
        )
    places = places * rng.uniform(0.85, 1, 2) + rng.normal(0, 0.01, places.shape)
    times = np.linspace(0, rng.uniform(400, 3000), count) + rng.choice([0, 1500]) * (
        shares > rng.random()
    )
    return np.column_stack([places * rng.uniform(0.25, 0.7) + rng.uniform(0.4, 0.6, 2), times])


def scribble(seed=0, count=90):
    corners = np.random.default_rng(seed).uniform(0.1, 0.9, (16, 2))
    return np.column_stack([_along(corners, np.linspace(0, 1, count)), np.linspace(0, 2000, count)])
