"""The recordings of several sensors, joined by time into series that have all their channels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gak.channels import numbered_channels
from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.stamps import Stamps
from gak.datasets.timing.spacing import long_gaps, usual_spacing
from gak.regridding import nearest

_LEAST_SHARED = 0.5  # of the longest sensor's time


class _Take(NamedTuple):
    """What one sensor has of one recording."""

    values: np.ndarray
    stamps: Stamps | None
    point_labels: np.ndarray | None


def join_sensors(parts: dict[str, RawSet]) -> RawSet:
    """Series with the same file and id become one, at the times of the fastest sensor.

    The others are interpolated there. Only the time that all sensors cover is kept.
    """
    keys = {sensor: _keys(raw) for sensor, raw in parts.items()}
    _check_complete(parts, keys)
    fastest = min(parts, key=lambda sensor: _spacing(parts[sensor]))
    base = parts[fastest]
    takes = []
    for key, place in zip(keys[fastest], base.places, strict=True):
        own = {sensor: _take(raw, keys[sensor][key]) for sensor, raw in parts.items()}
        takes.append(_joined(own, fastest, place))

    notes = [note for raw in parts.values() for note in raw.notes]
    notes.append(f"Joined {', '.join(map(quote, parts))} by time.")
    n_lost = sum(map(len, base.series)) - sum(len(take.values) for take in takes)
    if n_lost:
        notes.append(f"Left out {n_lost:,} points: not all sensors were running.")
    return replace(
        base,
        series=[take.values for take in takes],
        stamps=[take.stamps for take in takes],
        point_labels=[take.point_labels for take in takes],
        texts=_merged_texts(parts, keys, fastest),
        channel_names=_channel_names(parts),
        doubts=[doubt for raw in parts.values() for doubt in raw.doubts],
        notes=notes,
    )


Keys = dict[tuple[int, str], int]  # each series' position, by its file and id


def _keys(raw: RawSet) -> Keys:
    return {key: at for at, key in enumerate(zip(raw.files, raw.texts["ids"], strict=True))}


def _take(raw: RawSet, at: int) -> _Take:
    return _Take(raw.series[at], raw.stamps[at], raw.point_labels[at])


def _spacing(raw: RawSet) -> float:
    """To two digits, so that jitter does not choose between sensors of one rate."""
    stamps = [each for each in raw.stamps if each]
    spacing = stamps and usual_spacing([each.times for each in stamps], stamps[0].clock)
    return float(f"{spacing:.2g}") if spacing else np.inf


def _check_complete(parts: dict[str, RawSet], keys: dict[str, Keys]) -> None:
    for sensor, raw in parts.items():
        for other in parts:
            lacking = [at for key, at in keys[sensor].items() if key not in keys[other]]
            if lacking:
                raise DataError(
                    f"There is no {quote(other)} to join to {raw.places[lacking[0]]}. "
                    "Each recording needs every sensor."
                )


def _merged_texts(
    parts: dict[str, RawSet], keys: dict[str, Keys], first: str
) -> dict[str, list[str]]:
    """Any one sensor may have a series' label, but two must not disagree."""
    merged: dict[str, list[str]] = {field: [] for field in parts[first].texts}
    for key, place in zip(keys[first], parts[first].places, strict=True):
        for field, entries in merged.items():
            given = {raw.texts[field][keys[sensor][key]] for sensor, raw in parts.items()} - {""}
            if len(given) > 1:
                cause = (
                    f"The sensors of {place} differ in their {field}, so it is no one recording."
                )
                raise ask(cause, "sensor", [False])
            entries.append("".join(given))
    return merged


def _channel_names(parts: dict[str, RawSet]) -> tuple[str, ...]:
    """Such as `gyro x`. Where each sensor has one channel, its name is enough."""
    counts = {sensor: raw.series[0].shape[1] for sensor, raw in parts.items()}
    if set(counts.values()) == {1}:
        return tuple(parts)
    return tuple(
        f"{sensor} {name}"
        for sensor, raw in parts.items()
        for name in raw.channel_names or numbered_channels(counts[sensor])
    )


def _joined(takes: dict[str, _Take], fastest: str, place: str) -> _Take:
    stamps = takes[fastest].stamps
    clocks = {take.stamps and take.stamps.clock for take in takes.values()}
    if len(clocks) > 1:
        raise ask(f"The sensors of {place} have unlike clocks.", "time", [False])
    if stamps is None:
        return _side_by_side(list(takes.values()), place)

    timed = {sensor: take.stamps for sensor, take in takes.items() if take.stamps}
    _check_overlap({sensor: each.times for sensor, each in timed.items()}, place)
    is_kept = np.all([_covers(each, stamps.times) for each in timed.values()], axis=0)
    times = stamps.times[is_kept]
    columns = []
    point_labels = None
    for sensor, take in takes.items():
        own = timed[sensor].times
        if np.array_equal(own, stamps.times):
            columns += list(take.values[is_kept].T)
        else:
            columns += [np.interp(times, own, channel) for channel in take.values.T]
        if take.point_labels is not None:
            point_labels = take.point_labels[nearest(own, times)]
    return _Take(np.column_stack(columns), stamps.at(is_kept), point_labels)


def _side_by_side(takes: list[_Take], place: str) -> _Take:
    if len({len(take.values) for take in takes}) > 1:
        raise DataError(
            f"The sensors of {place} differ in length, and have no times to be joined by."
        )
    labels = next((take.point_labels for take in takes if take.point_labels is not None), None)
    return _Take(np.hstack([take.values for take in takes]), None, labels)


def _check_overlap(times: dict[str, np.ndarray], place: str) -> None:
    shared = min(each[-1] for each in times.values()) - max(each[0] for each in times.values())
    if shared < _LEAST_SHARED * max(np.ptp(each) for each in times.values()):
        shortest = min(times, key=lambda sensor: np.ptp(times[sensor]))
        raise ask(
            f"The sensors of {place} run together for less than half its time, and "
            f"{quote(shortest)} is the shortest. Take it out, or read them apart.",
            "sensor",
            [False],
        )


def _covers(stamps: Stamps, times: np.ndarray) -> np.ndarray:
    """Whether each of the times lies between the stamps' ends, and in no long gap of theirs."""
    own = stamps.times
    spacing = usual_spacing([own], stamps.clock) or 1
    is_gap_before = np.r_[True, long_gaps(own, spacing, stamps.clock), True]
    return np.isin(times, own) | ~is_gap_before[np.searchsorted(own, times)]
