"""What looks wrong in a set that was read without error. Each doubt names the option that would settle it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from gak.datasets.dataset import Dataset
from gak.datasets.errors import DataError, ask, quote
from gak.datasets.readers.cells import as_number
from gak.datasets.readers.options import Options, as_list
from gak.datasets.readers.plan import Plan
from gak.datasets.readers.raw import RawSet

_SAMPLED_VALUES = 10**6


def doubts(data: Dataset, raw: RawSet, plan: Plan | None, options: Options) -> Iterator[DataError]:
    """Where the set is almost surely wrong, the doubt is raised. What an option has settled is not doubted."""
    sample = data.series[:: raw.n_values // _SAMPLED_VALUES + 1]
    if options.channels is None and options.like is None and sample[0].shape[1] > 1:
        yield from _of_channels(data, sample, plan, options)
    if sample[0].shape[1] == 1 and plan and plan.layout != "long":
        yield from _of_scales(data, sample, raw, plan, options)
    if (
        data.labels is not None
        and options.label is None
        and options.classes is None
        and not raw.is_saved
    ):
        yield from _of_labels(data.labels, plan)
    if (
        plan
        and options.time is None
        and options.like is None
        and [plan.names[column] for column in plan.having("time")] == ["t"]
    ):
        times = [as_number(cell) or 0 for cell in plan.cells(plan.having("time")[0])]
        if len(set(times)) > len(times) / 2 and 0.2 < np.mean(np.diff(times, prepend=0) < 0) < 0.8:
            yield ask(
                "The points were sorted by the column 'T', which may be a measurement.",
                "time",
                [False],
            )


def _of_channels(
    data: Dataset, sample: list[np.ndarray], plan: Plan | None, options: Options
) -> Iterator[DataError]:
    first, columns = data.series[0], plan.having("channel") if plan else []

    def title(channel: int) -> str:
        return (
            f"channel {quote(data.channel_names[channel]) if data.channel_names else channel + 1}"
        )

    def left_out(cause: str, channel: int) -> DataError:
        return (
            ask(cause, "drop", [as_list(options.drop) + plan.keys([columns[channel]])])
            if plan
            else DataError(cause)
        )

    flat = [c for c in range(first.shape[1]) if all(_is_flat(x[:, c]) for x in data.series)]
    telling = [c for c in flat if any(x[0, c] != first[0, c] for x in data.series)]
    is_open = options.label is None and options.like is None
    if telling and plan and is_open and data.targets is None and not plan.is_saved:
        # A numeric label under an unusual name would pass for a channel, and give the classes away.
        is_guessed = plan.having("label") and _is_guessed(plan)
        if data.labels is None or (is_guessed and len(set(data.labels)) in (1, len(data.labels))):
            cause = f"The {title(telling[0])} never changes within a series. Is it the label, or a channel?"
            raise ask(
                cause,
                "label",
                [*plan.keys([columns[c] for c in telling] + plan.having("label")), False],
            )
    if max(map(len, sample)) < 3:
        return
    for channel in flat[:3]:
        cause = f"The {title(channel)} never changes within a series."
        if plan and channel in telling and data.groups is None:
            cause += (
                " Is it the group, such as a subject? As a channel it can mislead a classifier."
            )
            yield ask(cause, "group", plan.keys([columns[channel]]))
        else:
            yield left_out(cause, channel)
    counters = [
        c
        for c in range(first.shape[1])
        if c not in flat and all(_is_even(x[:, c]) for x in data.series)
    ]
    for channel in counters[:3]:
        yield left_out(
            f"The {title(channel)} rises in equal steps, like a row number or a time.", channel
        )
    with np.errstate(all="ignore"):
        spreads = np.concatenate(sample).std(axis=0)
    others = sorted(
        set(np.flatnonzero(spreads > 0).tolist()) - {*flat, *counters}, key=spreads.__getitem__
    )
    if others and spreads[others[-1]] / 10 > spreads[others[0]]:
        yield DataError(
            f"The channels' scales differ: {title(others[-1])} varies by {spreads[others[-1]]:.3g}, and "
            f"{title(others[0])} by {spreads[others[0]]:.3g}. The automatic models do not mind, but a plain kernel "
            "hardly sees the smaller. Check the units, or z-normalise."
        )


def _is_flat(values: np.ndarray) -> bool:
    return bool((values == values[0]).all())


def _is_even(values: np.ndarray) -> bool:
    steps = np.diff(values / 2)
    return not len(steps) or bool(
        steps[0] > 0 and (np.abs(steps / 2 - steps[0] / 2) <= steps[0] / 200).all()
    )


def _is_guessed(plan: Plan) -> bool:
    return not plan.header or not any(
        word in plan.names[plan.having("label")[0]] for word in ("label", "class")
    )


def _of_scales(
    data: Dataset, sample: list[np.ndarray], raw: RawSet, plan: Plan, options: Options
) -> Iterator[DataError]:
    """Such as a second header, or a column of totals."""
    lengths = np.array([len(x) for x in data.series])
    sizes = np.maximum.reduceat(
        np.abs(np.concatenate(data.series)[:, 0]), lengths.cumsum() - lengths
    )
    far = np.flatnonzero(sizes / 30 > np.quantile(sizes, 0.75, method="lower"))
    if len(sizes) > 3 and len(far) and np.median(sizes) and options.skip is None:
        cause = f"The values of {raw.places[far[0]]} reach {sizes[far[0]]:.3g}, and most others {np.median(sizes):.3g}."
        cause += " Is it a series, and in the same unit?"
        yield (
            ask(cause, "skip", [plan.skipped + [raw.lines[at] for at in far]])
            if raw.lines
            else DataError(cause)
        )
    if (
        plan.layout == "wide"
        and options.channels is None
        and options.like is None
        and (steps := lengths.min()) > 5
        and len(sample) > 2
    ):
        levels = np.median(
            np.abs([x[:steps, 0] for x in sample[:: len(sample) // 300 + 1]]), axis=0
        )
        is_edge = np.isin(np.arange(steps), [0, 1, steps - 2, steps - 1])
        usual = np.where(is_edge, levels[2:-2].max() * 5, np.sort(levels)[-2] * 30)
        columns = plan.having("channel")
        if far_columns := [
            columns[at]
            for at in np.flatnonzero((levels > usual) & (usual > 0))
            if at < len(columns)
        ]:
            cause = f"The {plan.title(far_columns[0])} is on another scale than the other time steps. Is it one?"
            yield ask(cause, "drop", [as_list(options.drop) + plan.keys(far_columns)])


def _of_labels(labels: np.ndarray, plan: Plan | None) -> Iterator[DataError]:
    counts, key = Counter(labels.tolist()), plan.keys(plan.having("label")) if plan else []
    if len(labels) > 2 and len(counts) == 1:
        cause = f"All {len(labels):,} series are of one class, {quote(str(labels[0]))}."
        yield ask(f"{cause} Is that the label?", "label", [False]) if key else DataError(cause)
    elif len(labels) > 3 and len(counts) > 0.9 * len(labels):
        role = "target" if all(as_number(label) is not None for label in counts) else "id"
        cause = f"There is a class for {'every' if len(counts) == len(labels) else 'nearly every'} series."
        yield (
            ask(f"{cause} Is the label rather the {role}?", role, key) if key else DataError(cause)
        )
    if "?" in counts:
        yield DataError(
            f"The label '?' is taken for a class, of {counts['?']:,} series. If it means unknown, skip them."
        )
