"""Figures of a whole set: its series, its Gram matrix and that matrix's spectrum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gak.figures.curves import Curve, as_average_of, overlaid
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
    panel_suffix,
    short,
    square,
    symbol_of,
    thinned,
    told_apart,
)
from gak.theory.spectra import is_negative

MAX_PANELS = 16
MAX_PIXELS = 700
_MAX_NAMES = 20


def classes_of(labels: np.ndarray | None, count: int) -> dict[str, np.ndarray]:
    """The positions of each class's series.

    Numbered classes come in order, and then named ones as they first appear.

    labels: (count,), or None for a set without labels.
    """
    if labels is None:
        return {"no labels": np.arange(count)}
    names = list(dict.fromkeys(labels.tolist()))
    names.sort(key=lambda label: int(label) if label.isdecimal() else math.inf)
    return {label: np.flatnonzero(labels == label) for label in names}


def series_by_class(
    series: list[Curve],
    labels: np.ndarray | None,
    channel: int | None,
    channel_names: list[str],
) -> Figure:
    """A panel for each of the first classes, as `panels` draws them."""
    classes = list(classes_of(labels, len(series)).items())[:MAX_PANELS]
    groups = {label: [series[position] for position in members] for label, members in classes}
    return panels(groups, channel, channel_names)


@dataclass(frozen=True)
class _PanelGrid:
    """Where each of `count` panels lies, in fractions of the figure. They fill it row by row."""

    count: int
    columns: int

    @property
    def rows(self) -> int:
        return math.ceil(self.count / self.columns)

    @property
    def is_narrow(self) -> bool:
        """Whether a heading needs two lines on a phone."""
        return self.columns >= 4

    def _top(self, row: int) -> float:
        room_for_heading = 0.07 if self.is_narrow else 0.05
        return 1 - row / self.rows - room_for_heading

    def axes(self, index: int, x_title: str, y_title: str) -> dict[str, Any]:
        """A panel's axes. Only those on the grid's lower and left edges have titles and ticks."""
        row, column = divmod(index, self.columns)
        suffix = panel_suffix(index)
        is_lowest = index + self.columns >= self.count
        is_leftmost = column == 0
        across = axis(
            x_title if is_lowest else "",
            showticklabels=is_lowest,
            matches="x" if index else None,
            domain=[column / self.columns, (column + 0.86) / self.columns],
            anchor=f"y{suffix}",
        )
        up = axis(
            y_title if is_leftmost else "",
            showticklabels=is_leftmost,
            matches="y" if index else None,
            domain=[max(0, 1 - (row + 1) / self.rows + 0.02), self._top(row)],
            anchor=f"x{suffix}",
        )
        return {f"xaxis{suffix}": across, f"yaxis{suffix}": up}

    def heading(self, index: int, text: str) -> dict[str, Any]:
        row, column = divmod(index, self.columns)
        return {
            "text": text,
            "x": (column + 0.43) / self.columns,
            "y": self._top(row),
            "xref": "paper",
            "yref": "paper",
            "xanchor": "center",
            "yanchor": "bottom",
            "font": {"size": 11 if self.columns < 5 else 10},
            "showarrow": False,
        }


def _panel_traces(
    series: list[Curve], average: np.ndarray | None, channel: int | None, shade: str
) -> list[Trace]:
    if channel is None:
        paths = [curve.values[thinned(len(curve))] for curve in series]
        across = joined(path[:, 0] for path in paths)
        up = joined(path[:, 1] for path in paths)
    else:
        across, up = overlaid(series, channel)
    mode = "markers" if min(map(len, series)) == 1 else "lines"
    if average is None or channel is None:
        return [line(across, up, shade, width=1, opacity=0.75, mode=mode)]
    return [
        line(across, up, shade, width=1, opacity=0.3, mode=mode),
        line(*overlaid([as_average_of(series, average)], channel), shade, width=3.5, mode=mode),
    ]


def panels(
    groups: dict[str, list[Curve]],
    channel: int | None,
    channel_names: list[str],
    averages: Sequence[np.ndarray] = (),
) -> Figure:
    """A panel for each group of series, on common scales.

    channel: the one to draw. With None, the first two are drawn as a path in the plane.
    averages: if given, a series for each group, which is drawn over it.
    """
    is_path = channel is None
    widening = 1.5 if is_path or len(groups) == 3 else 1
    grid = _PanelGrid(len(groups), columns=math.ceil(math.sqrt(len(groups) * widening)))
    if channel is None:
        x_title, y_title = channel_names[:2]
    else:
        x_title = next(iter(groups.values()))[0].axis.title
        y_title = channel_names[channel]

    traces: list[Trace] = []
    layout: dict[str, Any] = {}
    for k, series in enumerate(groups.values()):
        average = averages[k] if averages else None
        on_panel = {"xaxis": f"x{panel_suffix(k)}", "yaxis": f"y{panel_suffix(k)}"}
        traces += [trace | on_panel for trace in _panel_traces(series, average, channel, colour(k))]
        layout |= grid.axes(k, short(x_title, 16), short(y_title, 16))

    names = class_names(groups, two_lines=grid.is_narrow)
    headings = [grid.heading(k, name) for k, name in enumerate(names)]
    is_one_row = grid.rows == 1 and grid.columns > 1
    height = 280 if is_path and is_one_row else 440
    return figure(traces, height, annotations=headings, **layout)


def length_counts(lengths: np.ndarray, counts: np.ndarray) -> Figure:
    """How many series have each length.

    lengths, counts: (distinct lengths,), by rising length.
    """
    marker = {"color": X_COLOUR, "line": {"color": X_COLOUR, "width": 1}}
    bars = {"type": "bar", "x": lengths, "y": counts, "marker": marker}
    across = axis("length, in points", range=[0, lengths[-1] * 1.05 + 1])
    up = axis("series", dtick=1 if counts.max() < 8 else None)
    return figure([bars], xaxis=across, yaxis=up)


def _block_means(matrix: np.ndarray, block: int) -> np.ndarray:
    """The mean of each `block` × `block` square of a square matrix. The last may be smaller."""
    if block == 1:
        return matrix
    starts = np.arange(0, len(matrix), block)
    sizes = np.diff(starts, append=len(matrix))
    row_sums = np.add.reduceat(matrix, starts, axis=0)
    sums = np.add.reduceat(row_sums, starts, axis=1)
    return sums / np.outer(sizes, sizes)


def _class_axes(classes: dict[str, np.ndarray], title: str) -> dict[str, Any]:
    """A Gram matrix's axes and margins, with each class named at its middle if there is room."""
    across = axis(title)
    down = axis(title, autorange="reversed")
    tick_length = 3
    if 1 < len(classes) <= _MAX_NAMES:
        counts = np.array([len(members) for members in classes.values()])
        middles = counts.cumsum() - (counts + 1) / 2
        ticks = {"tickvals": middles, "ticktext": told_apart(classes, 16)}
        down |= ticks
        if sum(map(len, classes)) > 40:  # Long names would take the picture's room.
            across["showticklabels"] = False
        else:
            across |= ticks
        tick_length = min(16, max(map(len, classes)))
    return square(across, down) | margins(left=50 + 6 * tick_length, right=78, top=8)


def gram_by_class(gram: np.ndarray, labels: np.ndarray | None) -> tuple[Figure, np.ndarray]:
    """The heat map with each class together, and the series at each position along it.

    gram: (series, series).
    labels: (series,), or None.
    """
    classes = classes_of(labels, len(gram))
    order = np.concatenate(list(classes.values()))
    block = math.ceil(len(gram) / MAX_PIXELS)
    shown = _block_means(gram[np.ix_(order, order)], block)
    cells = heat(shown, "normalised kernel", hovertemplate="%{z:.4~g}<extra></extra>")
    cells |= {"x0": (block - 1) / 2, "dx": block, "y0": (block - 1) / 2, "dy": block}
    title = "series" if labels is None else "series, by class"
    return figure([cells], **_class_axes(classes, title)), order


def _signed_log(values: np.ndarray) -> np.ndarray:
    """A scale that is logarithmic on both sides of 0. It puts ±10**p at ±(p + 10)."""
    return np.sign(values) * (np.log10(np.abs(values).clip(1e-10)) + 10)


def _signed_log_axis(title: str) -> dict[str, Any]:
    ticks = {0: "0"}
    for side, sign in ((1, ""), (-1, "−")):
        for power in (-6, -3, 0, 3):
            number = f"10<sup>{power}</sup>" if power else "1"
            ticks[side * (power + 10)] = sign + number
    return axis(title, range=[-12, 13.5], tickvals=list(ticks), ticktext=list(ticks.values()))


def _spectrum_traces(values: np.ndarray, name: str, shade: str) -> list[Trace]:
    """A spectrum's curve, and the crosses on its negative eigenvalues."""
    ranks = np.arange(1, len(values) + 1)
    heights = _signed_log(values)
    are_few = len(values) <= 40
    curve = line(
        ranks,
        heights,
        shade,
        name,
        mode="lines+markers" if are_few else "lines",
        customdata=values,
        hovertemplate="%{customdata:.3g}<extra>" + name + "</extra>",
    )
    negative = is_negative(values)
    size = 11 if are_few else 6
    crosses = dots(
        ranks[negative], heights[negative], shade, size=size, symbol="x", hoverinfo="skip"
    )
    return [curve, crosses]


def eigenvalues(spectra: pd.DataFrame) -> Figure:
    """A curve for each column of eigenvalues, with the negative ones crossed."""
    columns = spectra.to_numpy().T
    traces = []
    for k, (name, values) in enumerate(zip(spectra, columns, strict=True)):
        traces += _spectrum_traces(values, name, colour(k))
    if any(is_negative(values).any() for values in columns):
        legend_entry = dots([None], [None], GREY, "negative", size=9, symbol="x")
        traces.append(legend_entry)

    below_zero = {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": -12,
        "y1": 0,
        "layer": "below",
        "fillcolor": ALERT,
        "opacity": 0.08,
        "line": {"width": 0},
    }
    # Falling curves leave this corner free.
    legend = {"x": 0.01, "y": 0.01, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"}
    return figure(
        traces,
        xaxis=axis("rank, from the largest eigenvalue"),
        yaxis=_signed_log_axis("eigenvalue, on a log scale"),
        shapes=[below_zero],
        legend=legend,
        **margins(left=70, top=8),
    )


def principal_plane(places: np.ndarray, labels: np.ndarray | None) -> Figure:
    """A dot for each series, coloured by its class. `legend_of_plane` names the colours.

    places: (series, 2).
    labels: (series,), or None.
    """
    classes = classes_of(labels, len(places))
    names = class_names(classes)
    traces = []
    for k, members in enumerate(classes.values()):
        x = places[members, 0]
        y = places[members, 1]
        traces.append(dots(x, y, colour(k), names[k], symbol=symbol_of(k), hoverinfo="name"))
    return figure(
        traces,
        showlegend=False,
        xaxis=axis("first principal axis"),
        yaxis=axis("second principal axis"),
    )


def legend_of_plane(labels: np.ndarray) -> str:
    """As HTML, which wraps like text. On a phone, Plotly's own would take half of the figure."""
    classes = classes_of(labels, len(labels))
    if len(classes) > _MAX_NAMES:
        return ""
    entries = [
        f'<span><b style="color: {colour(k)}">{SYMBOLS[symbol_of(k)]}</b> {name}</span>'
        for k, name in enumerate(class_names(classes))
    ]
    return f'<div class="class-legend">{"".join(entries)}</div>'


def among_classes(
    series: Curve, name: str, examples: dict[str, list[Curve]], channel: int, title: str
) -> Figure:
    """A mistaken series, over examples of two classes.

    examples: by label, series of its own class, and then of the class that it was taken for.
    """
    roles = "its class", "taken for"
    labels = told_apart(examples, 28)
    traces = []
    for k, group in enumerate(examples.values()):
        across, up = overlaid(group, channel)
        traces.append(line(across, up, colour(k), f"{roles[k]}: {labels[k]}", width=1, opacity=0.6))
    mode = "lines" if len(series) > 1 else "markers"
    traces.append(line(*overlaid([series], channel), ALERT, short(name), width=3, mode=mode))
    return figure(traces, xaxis=series.axis.layout, yaxis=axis(short(title)))
