"""How far apart a recording's points usually are, and which steps between them are long gaps."""

import numpy as np

from gak.datasets.timing.units import DATES, DAY, HOUR, NUMBERS

_LONGEST_DROPOUT = 5.5  # usual steps. It lets a weekend with two holidays pass.
# A fast sensor loses whole packets, so it is allowed more: so many steps, within so many seconds.
_STEPS_IN_PACKETS = 25
_SECONDS_IN_PACKETS = 0.5
_LEAST_TO_MEASURE = 8  # points
_LEAST_WITHOUT_BEAT = 20  # points


def usual_spacing(times: list[np.ndarray], clock: str) -> float | None:
    """The usual step from one point to the next, or None if time never moves."""
    steps = _steps(times)
    if len(steps) < 3:
        return float(steps.mean()) if len(steps) else None
    spacing = float(steps[_are_usual(steps)].mean())
    if clock == NUMBERS or spacing > _SECONDS_IN_PACKETS / 4:
        return spacing
    # Points that are stamped as they arrive come in bursts, whose inner steps say nothing.
    mean = float(steps[steps <= _SECONDS_IN_PACKETS / 2].mean())
    return mean if mean > 2 * spacing else spacing


def spacings(times: list[np.ndarray], clock: str) -> list[float]:
    """Each series' usual spacing. One that is too short to show it gets the set's."""
    shared = usual_spacing(times, clock) or 1.0

    def own(each: np.ndarray) -> float:
        if len(each) > 2 and is_even(each):
            return float(each[-1] - each[0]) / (len(each) - 1)
        return (len(each) >= _LEAST_TO_MEASURE and usual_spacing([each], clock)) or shared

    return [own(each) for each in times]


def has_rate(times: list[np.ndarray]) -> bool:
    """Whether there is a grid to bring the points to. A few points at any times have none."""
    steps = _steps(times)
    if not len(steps):
        return False
    is_long = np.median([len(each) for each in times]) >= _LEAST_WITHOUT_BEAT
    return bool(is_long or _are_usual(steps).mean() > 0.6)


def is_even(times: np.ndarray) -> bool:
    """Whether the steps are equal, but for the rounding of the stamps."""
    if len(times) < 2:
        return True
    steps = times[1:] - times[:-1]
    least = steps.min()
    swing = steps.max() - least
    if swing <= least / 100:
        return bool(least > 0)
    # Rounding leaves only two steps, such as 33 and 34 ms, and never adds up.
    are_two = (np.minimum(steps - least, least + swing - steps) < swing / 100).all()
    drift = np.abs(times - np.linspace(times[0], times[-1], len(times))).max()
    return bool(are_two and swing <= 0.51 * least and drift <= 1.01 * swing)


def longest_dropout(spacing: float, clock: str) -> float:
    """The longest step that is bridged. Any longer one is a long gap."""
    in_packets = 0 if clock == NUMBERS else min(_STEPS_IN_PACKETS * spacing, _SECONDS_IN_PACKETS)
    return max(_LONGEST_DROPOUT * spacing, 1.001 * in_packets)


def long_gaps(times: np.ndarray, spacing: float, clock: str) -> np.ndarray:
    """Whether each step, of shape (points - 1,), is a long gap."""
    steps = np.diff(times)
    is_long = steps > longest_dropout(spacing, clock)
    if is_long.any():
        skips_an_hour = np.abs(steps - spacing - HOUR) < spacing / 2
        is_long &= ~(skips_an_hour & at_change_of_clocks(times[1:], spacing, clock))
    return is_long


def at_change_of_clocks(times: np.ndarray, spacing: float, clock: str) -> np.ndarray:
    """Whether each time lies where a meter's dates without a zone may skip or repeat an hour.

    That is early on a Sunday in spring or autumn. A faster recording would lose too much by it.
    """
    if clock != DATES or not 60 <= round(spacing) <= HOUR:
        return np.zeros(len(times), bool)
    is_early_on_sunday = (weekdays(times) == 6) & (times % DAY <= 4 * HOUR)
    return is_early_on_sunday & np.isin(months(times) % 12 + 1, [3, 4, 9, 10, 11])


def weekdays(dates: np.ndarray) -> np.ndarray:
    """From seconds since 1970 to 0 for a Monday, and 6 for a Sunday."""
    return (dates // DAY + 3) % 7


def months(dates: np.ndarray) -> np.ndarray:
    """From seconds since 1970 to whole months since then."""
    return (dates // DAY).astype(int).astype("datetime64[D]").astype("datetime64[M]").astype(int)


def usual_rate(times: list[np.ndarray], clock: str) -> float | None:
    """The points per unit of time, as round a number as the stamps allow, such as 50 or 1/900."""
    spacing = usual_spacing(times, clock)
    if spacing is None:
        return None
    steps = _steps(times)
    if np.ptp(steps[_are_usual(steps)]) < spacing / 1000:
        tolerance = 1e-5
    else:
        tolerance = 1e-3 if all(map(is_even, times)) else 1e-2
    if spacing <= 1:
        return _rounded(1 / spacing, tolerance)
    unit = (
        1 if clock == NUMBERS else next(each for each in (DAY, HOUR, 60, 1) if each < spacing * 2)
    )
    return 1 / (unit * _rounded(spacing / unit, tolerance))


def _rounded(number: float, tolerance: float) -> float:
    """With the fewest digits that keep it within a relative tolerance."""
    candidates = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    return next(each for each in candidates if abs(each / number - 1) <= tolerance)


def _steps(times: list[np.ndarray]) -> np.ndarray:
    """All steps forward within the series."""
    steps = np.concatenate([each[1:] - each[:-1] for each in times])
    return steps[steps > 0]


def _are_usual(steps: np.ndarray) -> np.ndarray:
    median = np.quantile(steps, 0.5, method="lower")
    return (steps > 0.51 * median) & (steps < 1.51 * median)
