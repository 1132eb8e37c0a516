"""From scores to probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

_USUAL_SLOPE = 3.0


def calibrate(
    scores: np.ndarray, codes: np.ndarray, counts: np.ndarray
) -> tuple[float, np.ndarray]:
    """The slope and offsets with which softmax(slope · scores + offsets) best predicts the classes.

    scores: of held-out series, (series, class).
    codes: their classes' numbers, (series,).
    counts: of training series in each class, (class,).

    The offsets are a multiple of the counts' logarithms, as ridge regression shrinks rare classes
    most. Weak priors, and Platt's one imagined mistake, keep a few series from giving certainty.
    """
    log_counts = np.log(counts) - np.log(counts).mean()
    doubt = 1 / (len(codes) + 2)
    truth = np.where(codes[:, None] == np.arange(len(counts)), 1 - doubt, doubt / (len(counts) - 1))

    def cost(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slope = _USUAL_SLOPE * np.exp(parameters[0])
        logs = log_softmax(slope * scores + parameters[1] * log_counts, axis=1)
        errors = np.exp(logs) - truth
        gradient = np.array([slope * (errors * scores).sum(), (errors * log_counts).sum()])
        return parameters @ parameters / 2 - (truth * logs).sum(), gradient + parameters

    best = minimize(cost, np.zeros(2), jac=True, bounds=[(-10, 5), (None, None)], tol=1e-14).x
    return float(_USUAL_SLOPE * np.exp(best[0])), best[1] * log_counts
