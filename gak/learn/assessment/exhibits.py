"""A report's figures with their captions, which the app and the saved page share."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.figures import diagnosis, inspection, results
from gak.figures.style import GREY, X_COLOUR, Figure

_MOST_BARS = 15


class Exhibit(NamedTuple):
    field: str  # the report's, which holds the numbers
    title: str
    figure: Figure
    caption: str


def confusion(report: Any) -> Exhibit:
    counted = report.measure.counted
    caption = (
        f"Each cell counts {counted}. Blue cells are right answers, and red ones mistakes. "
        "A stronger colour is a greater share of the true class."
    )
    title = "How often each class was taken for each other"
    return Exhibit("confusion", title, results.confusion(report.confusion, counted), caption)


def predicted_against_true(report: Any) -> Exhibit:
    caption = (
        "Each dot is a series that the model had not seen. "
        "A perfect prediction lies on the dashed line."
    )
    title = "Each tested series' prediction against its true value"
    return Exhibit(
        "predictions", title, results.predicted_against_true(report.predictions), caption
    )


def groups(report: Any) -> Exhibit | None:
    if len(report.by_group) < 2:
        return None
    measure = report.measure
    noun = report.setup.group_noun
    shown = report.by_group.head(_MOST_BARS)
    names = [f"{noun} {name}" if name.isdecimal() else name for name in shown["group"]]
    scores = shown[measure.column].to_numpy()
    figure = inspection.bars(names, scores, [GREY] * len(shown), measure.title, measure.style)
    sizes = report.by_group[measure.counted]
    counts = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
    which = _some(shown, report.by_group, "worst") or "The worst comes first."
    caption = f"{which} Each rests on {counts} {measure.counted}, so some differ by chance."
    return Exhibit("by_group", f"Each {noun}", figure, caption)


def channels(report: Any) -> Exhibit | None:
    if report.channels is None or len(report.channels) < 2:
        return None
    measure = report.measure
    shown = report.channels.head(_MOST_BARS)
    title = "RMSE" if measure.is_error else measure.column
    caption = (
        "These come from a quick, simpler model, so read them as a guide. A channel that others "
        "can stand in for loses little, and an orange bar is a gain. "
        + _some(shown, report.channels, "best alone")
    )
    figure = diagnosis.channel_worths(shown, title, measure.style)
    return Exhibit("channels", "What each channel is worth", figure, caption)


def channel_sets(report: Any) -> Exhibit | None:
    table = report.channel_sets
    if table is None or table.empty:
        return None
    measure = report.measure
    shades = [X_COLOUR, *[GREY] * (len(table) - 1)]
    scores = table[measure.column].to_numpy()
    figure = inspection.bars(table["channels"], scores, shades, measure.title, measure.style, 26)
    caption = "The model itself, trained again on the same folds."
    if report.best_channels is None:
        caption += " Fewer channels are not better by more than chance."
    return Exhibit("channel_sets", "With fewer channels", figure, caption)


def learning_curve(report: Any) -> Exhibit | None:
    table = report.learning_curve
    if table is None or len(table) < 2:
        return None
    measure = report.measure
    column = "groups" if "groups" in table else "series"
    plural = f"{report.setup.group_noun}s" if column == "groups" else "series"
    sizes = table[column].to_numpy()
    figure = diagnosis.learning_curve(
        sizes if column == "groups" else np.round(sizes),
        table[measure.column].to_numpy(),
        f"{plural} learnt from",
        measure.title,
        measure.style,
    )
    caption = f"The same test, after learning from fewer {plural}. "
    if column == "groups" and np.any(sizes % 1):
        caption += "The counts are means over the folds. "
    if report.wants_more_data:
        caption += "The second half of them gained more than chance would, so more should help."
    else:
        caption += "This is no clear sign that still more would help."
    return Exhibit("learning_curve", f"Would more {plural} help?", figure, caption)


def _some(shown: pd.DataFrame, whole: pd.DataFrame, which: str) -> str:
    return f"These are the {len(shown)} {which} of {len(whole):,}." * (len(shown) < len(whole))
