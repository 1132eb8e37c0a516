"""Notice windows that are unlike all that was learnt.

The classifier's kernel cannot: it squashes outliers and averages fast motion away, to generalise.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

_KEPT = 1000  # windows
_NEAREST = 3
_NEIGHBOURHOOD = 10
_LEAST_DEVIATION = 0.05
_STILL = 0.1  # of a channel's deviation. Less motion is mostly the sensor's noise.
_ALLOWANCE = 1.3  # on the distance that nine in ten held-out windows stay within
# However alike the training windows are, a third more motion is no new activity.
_SLIGHT = np.log(4 / 3)


def summaries(windows: np.ndarray, coarse: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Each channel's level, and how much it moves: at all, fast and slowly. (window, feature).

    windows, coarse: (window, point, channel), and the same averaged to fewer steps.
    units: each channel's deviation in the training set.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        # Halved, as more of it is noise, which changes with the sensor and its rate.
        fast = np.abs(np.diff(windows, axis=1)).mean(axis=1) / 2
        moves = [windows.std(axis=1), fast, coarse.std(axis=1)]
        logs = [np.log(each / units + _STILL) for each in moves]
        features = np.hstack([windows.mean(axis=1) / units, *logs])
    return np.nan_to_num(features, nan=1e9).clip(-1e9, 1e9)


@dataclass(frozen=True, eq=False)
class Familiar:
    """Summaries of training windows.

    deviations: of each feature within a class, (feature,).
    known: in those, (window, feature).
    reaches: how far each of these lies from the nearest of other groups, (window,).
    """

    deviations: np.ndarray
    known: np.ndarray
    reaches: np.ndarray

    @classmethod
    def of(
        cls, features: np.ndarray, codes: np.ndarray, groups: np.ndarray, rng: np.random.RandomState
    ) -> "Familiar":
        means = np.array([features[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
        deviations = (features - means[codes]).std(axis=0).clip(_LEAST_DEVIATION)
        kept = rng.permutation(len(features))[:_KEPT]
        known = features[kept] / deviations
        distances = cdist(known, known)
        distances[groups[kept, None] == groups[kept]] = distances.max()
        return cls(deviations, known, np.sort(distances)[:, :_NEAREST].mean(axis=1).clip(0.5))

    def strangeness(self, features: np.ndarray) -> np.ndarray:
        """(window,). Above 1, a window is further from the known ones than is usual.

        What is usual depends in part on the neighbourhood, as some activities vary more.
        """
        distances = cdist(features / self.deviations, self.known)
        nearest = np.argsort(distances)[:, :_NEIGHBOURHOOD]
        own = np.take_along_axis(distances, nearest[:, :_NEAREST], axis=1).mean(axis=1)
        usual = np.sqrt(np.quantile(self.reaches, 0.9) * self.reaches[nearest].mean(axis=1))
        differences = features - self.known[nearest[:, 0]] * self.deviations
        amount = np.sqrt(np.square(differences).mean(axis=1))
        return np.minimum(own / (_ALLOWANCE * usual), amount / _SLIGHT)
