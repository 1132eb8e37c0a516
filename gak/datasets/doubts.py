"""What looks wrong in a set that was read without error.

Each doubt names the option that would settle it, and what an option has settled is not doubted.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import as_number
from gak.datasets.readers.options import Options, as_list
from gak.datasets.readers.raw import RawSet
from gak.datasets.readers.tables.plan import Plan

_SAMPLED_VALUES = 10**6
_SAMPLED_SERIES = 300
_MAX_OF_A_KIND = 3
_FAR = 30  # times the usual size, which is another scale


def find_doubts(data: Dataset, raw: RawSet, options: Options) -> Iterator[DataError]:
    """The doubts about the set made of `raw`. Where it is almost surely wrong, one is raised."""
    plan = raw.plan
    sample = data.series[:: raw.n_values // _SAMPLED_VALUES + 1]
    has_channels = sample[0].shape[1] > 1
    are_values_guessed = options.channels is None and options.like is None
    is_label_guessed = options.label is None and not options.is_to_label and not raw.is_saved

    if has_channels and are_values_guessed:
        yield from _of_channels(data, sample, plan, options)
    if plan and plan.layout != "long" and not has_channels and options.skip is None:
        yield from _of_far_series(data, raw, plan)
    if plan and plan.layout == "wide" and not has_channels and are_values_guessed:
        yield from _of_far_steps(data, sample, plan, options)
    if data.labels is not None and is_label_guessed:
        yield from _of_labels(data.labels, plan)
    if plan and options.time is None and options.like is None:
        yield from _of_time(plan)


# Channels


def _of_channels(
    data: Dataset, sample: list[np.ndarray], plan: Plan | None, options: Options
) -> Iterator[DataError]:
    first = data.series[0]
    channels = range(first.shape[1])
    flat = [at for at in channels if all(_is_flat(x[:, at]) for x in data.series)]
    telling = [at for at in flat if any(x[0, at] != first[0, at] for x in data.series)]
    if telling and plan and options.label is None:
        _check_for_hidden_label(data, telling, plan)
    if max(map(len, sample)) < 3:
        return

    for channel in flat[:_MAX_OF_A_KIND]:
        cause = f"The {_title(data, channel)} never changes within a series."
        if plan and channel in telling and data.groups is None:
            question = (
                "Is it the group, such as a subject? As a channel it can mislead a classifier."
            )
            yield ask(f"{cause} {question}", "group", plan.keys(_columns(plan, [channel])))
        else:
            yield _offer_to_drop(cause, channel, plan, options)

    changing = [at for at in channels if at not in flat]
    counters = [at for at in changing if all(_is_even(x[:, at]) for x in data.series)]
    for channel in counters[:_MAX_OF_A_KIND]:
        cause = f"The {_title(data, channel)} rises in equal steps, like a row number or a time."
        yield _offer_to_drop(cause, channel, plan, options)
    yield from _of_spreads(data, sample, [at for at in changing if at not in counters])


def _check_for_hidden_label(data: Dataset, telling: list[int], plan: Plan) -> None:
    """A numeric label under an unusual name would pass for a channel, and give the classes away.

    The `telling` channels are constant within each series, but differ between them.
    """
    if data.targets is not None or data.point_labels is not None or plan.is_saved:
        return
    if data.labels is not None:
        are_no_classes = len(set(data.labels)) in (1, len(data.labels))
        if not (are_no_classes and _has_unnamed_label(plan)):
            return
    cause = (
        f"The {_title(data, telling[0])} never changes within a series. "
        "Is it the label, or a channel?"
    )
    candidates = _columns(plan, telling) + plan.having("label")
    raise plan.ask(cause, "label", [*plan.keys(candidates), False])


def _has_unnamed_label(plan: Plan) -> bool:
    """Whether a column was taken for the label, though its name does not say label or class."""
    names = [plan.names[column] if plan.header else "" for column in plan.having("label")]
    return any("label" not in name and "class" not in name for name in names)


def _of_spreads(
    data: Dataset, sample: list[np.ndarray], channels: list[int]
) -> Iterator[DataError]:
    with np.errstate(all="ignore"):
        spreads = np.concatenate(sample).std(axis=0)
    by_spread = sorted((at for at in channels if spreads[at] > 0), key=lambda at: spreads[at])
    if not by_spread:
        return
    least = by_spread[0]
    most = by_spread[-1]
    if spreads[most] / 10 > spreads[least]:
        yield DataError(
            f"The channels' scales differ: {_title(data, most)} varies by {spreads[most]:.3g}, "
            f"and {_title(data, least)} by {spreads[least]:.3g}. The automatic models do not mind, "
            "but a plain kernel hardly sees the smaller. Check the units, or z-normalise."
        )


def _is_flat(values: np.ndarray) -> bool:
    return bool((values == values[0]).all())


def _is_even(values: np.ndarray) -> bool:
    """Whether values of shape (length,) rise in steps that are equal to within 1%."""
    steps = np.diff(values / 2)  # halved, here and below, so that no difference overflows
    if not len(steps):
        return True
    return bool(steps[0] > 0 and (np.abs(steps / 2 - steps[0] / 2) <= steps[0] / 200).all())


def _title(data: Dataset, channel: int) -> str:
    return f"channel {quote(data.channel_names[channel]) if data.channel_names else channel + 1}"


def _columns(plan: Plan, channels: list[int]) -> list[int]:
    columns = plan.having("channel")
    return [columns[channel] for channel in channels]


def _offer_to_drop(cause: str, channel: int, plan: Plan | None, options: Options) -> DataError:
    if plan is None:
        return DataError(cause)
    return ask(cause, "drop", [as_list(options.drop) + plan.keys(_columns(plan, [channel]))])


# Rows and columns on another scale


def _of_far_series(data: Dataset, raw: RawSet, plan: Plan) -> Iterator[DataError]:
    """Such as a second header."""
    lengths = np.array([len(x) for x in data.series])
    starts = lengths.cumsum() - lengths
    sizes = np.maximum.reduceat(np.abs(np.concatenate(data.series)[:, 0]), starts)
    far = np.flatnonzero(sizes / _FAR > np.quantile(sizes, 0.75, method="lower"))
    if len(sizes) <= 3 or not len(far) or not np.median(sizes):
        return
    cause = (
        f"The values of {raw.places[far[0]]} reach {sizes[far[0]]:.3g}, "
        f"and most others {np.median(sizes):.3g}. Is it a series, and in the same unit?"
    )
    if raw.lines:
        yield ask(cause, "skip", [[*plan.skipped, *(raw.lines[at] for at in far)]])
    else:
        yield DataError(cause)


def _of_far_steps(
    data: Dataset, sample: list[np.ndarray], plan: Plan, options: Options
) -> Iterator[DataError]:
    """Such as a column of totals. The two at either end are suspected sooner."""
    length = min(map(len, data.series))
    if length <= 5 or len(sample) <= 2:
        return
    few = sample[:: len(sample) // _SAMPLED_SERIES + 1]
    levels = np.median(np.abs([x[:length, 0] for x in few]), axis=0)
    is_edge = np.isin(np.arange(length), [0, 1, length - 2, length - 1])
    bounds = np.where(is_edge, levels[2:-2].max() * 5, np.sort(levels)[-2] * _FAR)
    is_far = (levels > bounds) & (bounds > 0)
    far = [column for column, flag in zip(plan.having("channel"), is_far, strict=False) if flag]
    if far:
        cause = (
            f"The {plan.title(far[0])} is on another scale than the other time steps. Is it one?"
        )
        yield ask(cause, "drop", [as_list(options.drop) + plan.keys(far)])


# Labels and times


def _of_labels(labels: np.ndarray, plan: Plan | None) -> Iterator[DataError]:
    counts = Counter(labels.tolist())
    keys = plan.keys(plan.having("label")) if plan else []
    if len(labels) > 2 and len(counts) == 1:
        cause = f"All {len(labels):,} series are of one class, {quote(str(labels[0]))}."
        yield ask(f"{cause} Is that the label?", "label", [False]) if keys else DataError(cause)
    elif len(labels) > 3 and len(counts) > 0.9 * len(labels):
        role = "target" if all(as_number(label) is not None for label in counts) else "id"
        every = "every" if len(counts) == len(labels) else "nearly every"
        cause = f"There is a class for {every} series."
        question = f"Is the label rather the {role}?"
        yield ask(f"{cause} {question}", role, keys) if keys else DataError(cause)
    if "?" in counts:
        yield DataError(
            f"The label '?' is taken for a class, of {counts['?']:,} series. "
            "If it means unknown, skip them."
        )


def _of_time(plan: Plan) -> Iterator[DataError]:
    """A column T that goes up and down may be a temperature."""
    columns = plan.having("time")
    if not (columns and plan.header and plan.names[columns[0]] == "t"):
        return
    times = [as_number(cell) or 0 for cell in plan.cells(columns[0])]
    share_of_falls = np.mean(np.diff(times, prepend=0) < 0)
    if len(set(times)) > len(times) / 2 and 0.2 < share_of_falls < 0.8:
        cause = "The points were sorted by the column 'T', which may be a measurement."
        yield ask(cause, "time", [False])
