"""Figures of a whole set: its series, its Gram matrix and that matrix's spectrum."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gak.figures.style import (
    ALERT,
    GREY,
    SYMBOLS,
    X_COLOUR,
    Figure,
    Trace,
    axis,
    class_names,
    colour,
    dots,
    figure,
    heat,
    joined,
    line,
    margins,
    short,
    square,
    thinned,
    told_apart,
)
from gak.theory.spectra import is_negative

MAX_PANELS = 16
MAX_PIXELS = 700
_MAX_NAMES = 20


def classes_of(labels: np.ndarray | None, count: int) -> dict[str, np.ndarray]:
    """The positions of each class's series, numbered classes in order and named ones as they first appear."""
    if labels is None:
        return {"no labels": np.arange(count)}
    names = sorted(
        dict.fromkeys(labels.tolist()),
        key=lambda label: int(label) if label.isdecimal() else math.inf,
    )
    return {label: np.flatnonzero(labels == label) for label in names}


def series_by_class(
    series: list[np.ndarray],
    labels: np.ndarray | None,
    channel: int | None,
    channel_names: list[str],
) -> Figure:
    """With no channel, the first two are drawn as a path."""
    classes = list(classes_of(labels, len(series)).items())[:MAX_PANELS]
    return panels(
        {label: [series[at] for at in members] for label, members in classes},
        channel,
        channel_names,
    )


def panels(
    groups: dict[str, list[np.ndarray]],
    channel: int | None,
    channel_names: list[str],
    averages: Sequence[np.ndarray] = (),
) -> Figure:
    """A panel for each group, on common scales, with its series under its average if those are given."""
    classes = list(groups.items())
    columns = math.ceil(
        math.sqrt(len(classes) * (1.5 if channel is None or len(classes) == 3 else 1))
    )
    rows = math.ceil(len(classes) / columns)
    narrow = columns >= 4  # on a phone, a name then needs two lines
    titles = [
        short(title, 16)
        for title in (channel_names[:2] if channel is None else ("point", channel_names[channel]))
    ]
    traces, names, layout = [], [], {}
    headings = class_names(groups, two_lines=narrow)
    for k, (_, members) in enumerate(classes):
        suffix, (row, column) = str(k + 1) if k else "", divmod(k, columns)
        drawn = [(x, thinned(len(x))) for x in members]
        across = joined(x[at, 0] if channel is None else at + 1 for x, at in drawn)
        up = joined(x[at, 1 if channel is None else channel] for x, at in drawn)
        mode = "markers" if min(len(x) for x, _ in drawn) == 1 else "lines"
        on = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        traces.append(
            line(across, up, colour(k), width=1, opacity=0.3 if averages else 0.75, mode=mode, **on)
        )
        for average in averages[k : k + 1]:
            at = thinned(len(average))
            traces.append(line(at + 1, average[at, channel], colour(k), width=3.5, mode=mode, **on))
        lowest, top = k + columns >= len(classes), 1 - row / rows - (0.07 if narrow else 0.05)
        layout[f"xaxis{suffix}"] = axis(
            titles[0] if lowest else "",
            showticklabels=lowest,
            matches="x" if k else None,
            domain=[column / columns, (column + 0.86) / columns],
            anchor=f"y{suffix}",
        )
        layout[f"yaxis{suffix}"] = axis(
            "" if column else titles[1],
            showticklabels=not column,
            matches="y" if k else None,
            domain=[max(0, 1 - (row + 1) / rows + 0.02), top],
            anchor=f"x{suffix}",
        )
        place = {
            "x": (column + 0.43) / columns,
            "y": top,
            "xref": "paper",
            "yref": "paper",
            "showarrow": False,
        }
        names.append(
            {
                "text": headings[k],
                "xanchor": "center",
                "yanchor": "bottom",
                "font": {"size": 11 if columns < 5 else 10},
                **place,
            }
        )
    return figure(
        traces, 280 if channel is None and rows == 1 < columns else 440, annotations=names, **layout
    )


def length_counts(lengths: np.ndarray, counts: np.ndarray) -> Figure:
    bars = {
        "type": "bar",
        "x": lengths,
        "y": counts,
        "marker": {"color": X_COLOUR, "line": {"color": X_COLOUR, "width": 1}},
    }
    return figure(
        [bars],
        xaxis=axis("length, in points", range=[0, lengths[-1] * 1.05 + 1]),
        yaxis=axis("series", dtick=1 if counts.max() < 8 else None),
    )


def gram_by_class(gram: np.ndarray, labels: np.ndarray | None) -> tuple[Figure, np.ndarray]:
    """The heat map with each class together, and the series at each position along it."""
    classes = classes_of(labels, len(gram))
    order, block = np.concatenate(list(classes.values())), math.ceil(len(gram) / MAX_PIXELS)
    shown = gram[np.ix_(order, order)]
    if block > 1:
        starts = np.arange(0, len(gram), block)
        sizes = np.diff(starts, append=len(gram))
        shown = np.add.reduceat(np.add.reduceat(shown, starts), starts, axis=1) / np.outer(
            sizes, sizes
        )
    cells = heat(shown, "normalised kernel", hovertemplate="%{z:.4~g}<extra></extra>")
    cells |= {"x0": (block - 1) / 2, "dx": block, "y0": (block - 1) / 2, "dy": block}
    counts = np.array([len(members) for members in classes.values()])
    ticks = {"tickvals": counts.cumsum() - (counts + 1) / 2, "ticktext": told_apart(classes, 16)}
    across, down = (ticks, ticks) if 1 < len(classes) <= _MAX_NAMES else ({}, {})
    if across and sum(map(len, classes)) > 40:  # long names would take the picture's room
        across = {"showticklabels": False}
    title = "series" if labels is None else "series, by class"
    room = margins(50 + 6 * min(16, max(map(len, classes)) if down else 3), 78, 8)
    return figure(
        [cells], **square(axis(title, **across), axis(title, autorange="reversed", **down)), **room
    ), order


def eigenvalues(spectra: pd.DataFrame) -> Figure:
    """Each spectrum on a scale that is logarithmic on both sides of 0, with negative eigenvalues crossed."""
    traces = []
    for k, (name, values) in enumerate(zip(spectra, spectra.to_numpy().T, strict=True)):
        ranks, negative = np.arange(1, len(values) + 1), is_negative(values)
        heights = np.sign(values) * (np.log10(np.abs(values).clip(1e-10)) + 10)
        hover: Trace = {
            "customdata": values,
            "hovertemplate": "%{customdata:.3g}<extra>" + name + "</extra>",
        }
        few = len(values) <= 40
        traces.append(
            line(ranks, heights, colour(k), name, mode="lines+markers" if few else "lines", **hover)
        )
        traces.append(
            dots(
                ranks[negative],
                heights[negative],
                colour(k),
                size=11 if few else 6,
                symbol="x",
                hoverinfo="skip",
            )
        )
    if any(len(trace["x"]) for trace in traces[1::2]):
        traces.append(dots([None], [None], GREY, "negative", size=9, symbol="x"))
    ticks = {0: "0"} | {
        side * (power + 10): f"{sign}10<sup>{power}</sup>" if power else f"{sign}1"
        for side, sign in ((1, ""), (-1, "−"))
        for power in (-6, -3, 0, 3)
    }
    scale = axis(
        "eigenvalue, on a log scale",
        range=[-12, 13.5],
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
    )
    below_zero = {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": -12,
        "y1": 0,
        "layer": "below",
    }
    shade = below_zero | {"fillcolor": ALERT, "opacity": 0.08, "line": {"width": 0}}
    legend = {
        "x": 0.01,
        "y": 0.01,
        "yanchor": "bottom",
        "bgcolor": "rgba(0,0,0,0)",
    }  # falling curves leave this corner
    ranked = axis("rank, from the largest eigenvalue")
    return figure(
        traces, xaxis=ranked, yaxis=scale, shapes=[shade], legend=legend, **margins(70, top=8)
    )


def principal_plane(places: np.ndarray, labels: np.ndarray | None) -> Figure:
    classes = classes_of(labels, len(places))
    traces = [
        dots(
            places[members, 0],
            places[members, 1],
            colour(k),
            name,
            symbol=SYMBOLS[k // 8 % len(SYMBOLS)],
            hoverinfo="name",
        )
        for k, (name, members) in enumerate(
            zip(class_names(classes), classes.values(), strict=True)
        )
    ]
    axes = {"xaxis": axis("first principal axis"), "yaxis": axis("second principal axis")}
    return figure(traces, showlegend=len(classes) <= _MAX_NAMES, **axes)


def among_classes(
    series: np.ndarray, name: str, examples: dict[str, list[np.ndarray]], channel: int, title: str
) -> Figure:
    """A mistaken series, over examples of its own class and then of the one that it was taken for."""
    traces = [
        line(
            joined(thinned(len(x)) + 1 for x in group),
            joined(x[thinned(len(x)), channel] for x in group),
            colour(k),
            f"{role}: {label}",
            width=1,
            opacity=0.6,
        )
        for k, (role, label, group) in enumerate(
            zip(
                ("its class", "taken for"), told_apart(examples, 28), examples.values(), strict=True
            )
        )
    ]
    at = thinned(len(series))
    traces.append(
        line(
            at + 1,
            series[at, channel],
            ALERT,
            short(name),
            width=3,
            mode="lines" if at.any() else "markers",
        )
    )
    return figure(traces, xaxis=axis("point"), yaxis=axis(short(title)))
