"""From a doubtful answer at each moment to segments."""

import numpy as np

_IMAGINED_CHANGES = 0.5  # from each label to each other, so that an unseen order stays possible


def log_transitions(changes: np.ndarray, durations: np.ndarray) -> np.ndarray:
    """The log probability of going from each label to each in one frame, (label, label).

    changes: how often each label was followed by each other, (label, label).
    durations: each label's mean number of frames, (label,).
    """
    others = changes + _IMAGINED_CHANGES * (1 - np.eye(len(changes)))
    leaving = 1 / durations.clip(2)
    transitions = leaving[:, None] * others / others.sum(axis=1, keepdims=True)
    return np.log(transitions + np.diag(1 - leaving))


def viterbi(evidence: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The likeliest state of each frame (frame,), from logs (frame, state) and (state, state)."""
    count, states = evidence.shape
    came_from = np.zeros((count, states), np.min_scalar_type(states))
    best = evidence[0].astype(float)
    for frame in range(1, count):
        options = best[:, None] + transitions
        came_from[frame] = options.argmax(axis=0)
        best = options.max(axis=0) + evidence[frame]

    path = np.empty(count, int)
    path[-1] = best.argmax()
    for frame in range(count - 1, 0, -1):
        path[frame - 1] = came_from[frame, path[frame]]
    return path


def places_of_changes(evidence: np.ndarray, path: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Where the new state's evidence overtakes the old one's, between two frames' centres."""
    before = np.flatnonzero(np.diff(path))
    after = before + 1
    old_lead = (evidence[before, path[before]] - evidence[before, path[after]]).clip(1e-6)
    new_lead = (evidence[after, path[after]] - evidence[after, path[before]]).clip(1e-6)
    return centres[before] + old_lead / (old_lead + new_lead) * (centres[after] - centres[before])
