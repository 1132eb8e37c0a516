"""Figures of a continuous recording: what happened when, and where an example occurs."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gak.datasets.timing.units import DAY, HOUR
from gak.figures.curves import Curve, overlaid
from gak.figures.style import (
    ALERT,
    GREY,
    PALETTE,
    Figure,
    Trace,
    axis,
    class_names,
    dots,
    figure,
    line,
    told_apart,
)

FOUND = "#8a63d2"  # no label has this colour
MAX_CHANNELS = 6
_MAX_BARS = 1000
_MAX_FRAMES = 1000
_COLOURS = PALETTE[:-1]  # grey is for the unknown
_PATTERNS = ("", ".", "|", "-")
# Each unit, and the seconds that must be in sight for it.
_UNITS = (("days", DAY, 4 * DAY), ("h", HOUR, 4 * HOUR), ("min", 60, 1200), ("s", 1, 0))
# In pixels.
_SIGNALS = 190
_BAND = 30
_PROBABILITIES = 80
_BETWEEN = 10


class Span(NamedTuple):
    start: float
    end: float


@dataclass(frozen=True)
class Scene:
    """All that is drawn of one recording. Tables have the columns start and end.

    signals: the points in sight, against their times from the recording's beginning.
    unit: "s", or the name of whatever else those times count.
    labels: all that may occur, in the order of their colours.
    bands: by name, a table of segments, with a label.
    hits: a table of occurrences, indexed by rank from 0, of which `chosen` is marked.
    """

    signals: Curve
    channel_names: list[str]
    sight: Span
    unit: str
    labels: list[str] = field(default_factory=list)
    unknown: str = ""
    bands: dict[str, pd.DataFrame] = field(default_factory=dict)
    probabilities: pd.DataFrame | None = None
    example: Span | None = None
    hits: pd.DataFrame | None = None
    chosen: int | None = None


def timeline(scene: Scene) -> Figure:
    """The signals, a band for each kind of segment, and the probabilities, over one time axis."""
    title, scale = _time_unit(scene)
    rows = [*scene.bands, *([] if scene.hits is None else ["found"])]
    traces = [*_signals(scene), *_bands(scene), *_hits(scene, len(rows) - 1), *_areas(scene)]
    for trace in traces:
        trace.update({name: trace[name] / scale for name in ("x", "base") if name in trace})

    heights = [_SIGNALS, _BAND * len(rows), 0 if scene.probabilities is None else _PROBABILITIES]
    domains = _domains(heights)
    names = told_apart(scene.channel_names[:MAX_CHANNELS], 9)
    layout = {
        "yaxis": _rows(names, domains[0]),
        "yaxis2": _rows(rows, domains[1]) | {"visible": bool(rows)},
        "yaxis3": _rows(["probability"], domains[2]) | {"range": [0, 1], "tickvals": [0.5]},
    }
    layout["yaxis3"]["visible"] = scene.probabilities is not None
    sight = [scene.sight.start / scale, scene.sight.end / scale]
    return figure(
        traces,
        sum(heights) + 130,
        xaxis=axis(title, range=sight, anchor="free", position=0, showgrid=False, ticks="outside"),
        barmode="overlay",
        uniformtext={"minsize": 10, "mode": "hide"},
        legend={
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "traceorder": "normal",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        shapes=_shading(scene.example, scale),
        **layout,
    )


def _time_unit(scene: Scene) -> tuple[str, float]:
    if scene.unit != "s":
        return scene.unit, 1
    seconds = scene.sight.end - scene.sight.start
    return next((f"time ({name})", scale) for name, scale, least in _UNITS if seconds >= least)


def _domains(heights: list[int]) -> list[list[float]]:
    """Of panels from the top down."""
    tops = np.cumsum([0, *(height + _BETWEEN * bool(height) for height in heights)])
    total = tops[-1] - _BETWEEN
    spans = zip(tops, heights, strict=False)
    return [
        [1 - (top + height) / total, 1 - top / total] if height else [0, 1] for top, height in spans
    ]


def _rows(names: list[str], domain: list[float]) -> dict[str, Any]:
    """An axis with a row for each name, at 0, 1, 2 and so on from the top."""
    ticks: dict[str, Any] = {"tickvals": list(range(len(names))), "ticktext": names}
    ticks |= {"tickfont": {"size": 11}, "ticklabelstandoff": 4}
    return axis(domain=domain, range=[len(names) - 0.5, -0.5], showgrid=False, **ticks)


def _signals(scene: Scene) -> list[Trace]:
    """Each channel fills its row."""
    traces = []
    for channel in range(min(len(scene.channel_names), MAX_CHANNELS)):
        across, up = overlaid([scene.signals], channel)
        low = np.nanmin(up)
        high = np.nanmax(up)
        heights = channel - 0.95 * (up - (low + high) / 2) / (high - low or 1)
        traces.append(line(across, heights.astype(np.float32), GREY, width=1.2, hoverinfo="skip"))
    return traces


def _marker(scene: Scene, label: str) -> dict[str, Any]:
    if label == scene.unknown:
        return {"color": GREY}
    turn, place = divmod(scene.labels.index(label), len(_COLOURS))
    pattern = {"shape": _PATTERNS[turn % len(_PATTERNS)], "fillmode": "overlay"}
    return {"color": _COLOURS[place], "pattern": pattern}


def _in_sight(table: pd.DataFrame, sight: Span) -> pd.DataFrame:
    """Cut at its edges, so that a label is written on the part that shows."""
    shown = table[(table["end"] > sight.start) & (table["start"] < sight.end)]
    return shown.assign(
        left=shown["start"].clip(sight.start), right=shown["end"].clip(None, sight.end)
    )


def _thinned(shown: pd.DataFrame, sight: Span) -> pd.DataFrame:
    """Of more than a screen can show, those at evenly spaced times, each widened to the next."""
    if len(shown) <= _MAX_BARS:
        return shown
    edges = np.linspace(*sight, _MAX_BARS + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    in_order = shown.sort_values("start")
    met = in_order.iloc[(in_order["start"].searchsorted(middles) - 1).clip(0)]
    slices = met.assign(left=edges[:-1], right=edges[1:])
    return slices[(slices["start"] <= middles) & (middles < slices["end"])]


def _bars(shown: pd.DataFrame, row: int, **more: Any) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "base": shown["left"].to_numpy(float),
        "x": (shown["right"] - shown["left"]).to_numpy(float),
        "y": np.full(len(shown), row),
        "width": 0.86,
        "yaxis": "y2",
        "showlegend": False,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": "white", "size": 11},
        **more,
    }


def _bands(scene: Scene) -> list[Trace]:
    names = dict(zip(scene.labels, class_names(scene.labels), strict=True))
    traces = []
    listed = set()
    for row, table in enumerate(scene.bands.values()):
        shown = _thinned(_in_sight(table, scene.sight), scene.sight)
        for label, own in shown.groupby("label"):
            name = names[str(label)]
            is_wide = own["right"] - own["left"] > (scene.sight.end - scene.sight.start) / 60
            spans = zip(own["start"], own["end"], strict=True)
            traces.append(
                _bars(
                    own,
                    row,
                    name=name,
                    text=np.where(is_wide, name, "").tolist(),
                    hovertext=[f"{name}: {start:.7g} to {end:.7g}" for start, end in spans],
                    hoverinfo="text",
                    marker=_marker(scene, str(label)) | {"line": {"width": 0}},
                    showlegend=label not in listed,
                    legendrank=scene.labels.index(str(label)),
                )
            )
            listed.add(label)
    return traces


def _hits(scene: Scene, row: int) -> list[Trace]:
    if scene.hits is None:
        return []
    shown = _thinned(_in_sight(scene.hits, scene.sight), scene.sight)
    ranks = shown.index.tolist()
    marker = {"color": [ALERT if rank == scene.chosen else FOUND for rank in ranks]}
    texts = [str(rank + 1) for rank in ranks]
    hover = "match %{text}<extra></extra>"
    return [_bars(shown, row, text=texts, customdata=ranks, marker=marker, hovertemplate=hover)]


def _areas(scene: Scene) -> list[Trace]:
    """The probabilities, stacked. In a gap they are all 0."""
    if scene.probabilities is None:
        return []
    curve = scene.signals
    edges = np.r_[0, curve.gaps, len(curve)].astype(int)
    times = scene.probabilities.index.to_numpy(float)
    values = scene.probabilities.to_numpy()
    step = (scene.sight.end - scene.sight.start) / _MAX_FRAMES
    across = []
    heights = []
    for first, last in zip(curve.across[edges[:-1]], curve.across[edges[1:] - 1], strict=True):
        places = np.linspace(first, last, int((last - first) / step) + 2)
        across.append(np.r_[first, places, last])
        heights.append([np.r_[0, np.interp(places, times, column), 0] for column in values.T])
    return [
        line(
            np.concatenate(across),
            column.astype(np.float32),
            _marker(scene, label)["color"],
            width=0,
            fillcolor=_marker(scene, label)["color"],
            stackgroup="all",
            yaxis="y3",
            hoverinfo="skip",
        )
        for label, column in zip(scene.probabilities, np.hstack(heights), strict=True)
    ]


def _shading(example: Span | None, scale: float) -> list[dict[str, Any]]:
    if example is None:
        return []
    ends = {"x0": example.start / scale, "x1": example.end / scale, "y0": 0, "y1": 1}
    look = {"fillcolor": FOUND, "opacity": 0.25, "line": {"width": 0}, "layer": "below"}
    return [{"type": "rect", "yref": "y domain", **ends, **look}]


def ranked(similarities: np.ndarray, count: int, chosen: int) -> Figure:
    """The matches from the best down, with the cut-off after the first `count`."""
    ranks = np.arange(len(similarities))
    size = int(np.clip(300 / len(ranks), 5, 11))
    hover = "match %{x}: %{y:.2f}<extra></extra>"
    traces = [
        dots(
            some + 1,
            similarities[some],
            shade,
            name,
            size=size,
            customdata=some.tolist(),
            hovertemplate=hover,
        )
        for some, shade, name in (
            (ranks[:count], FOUND, "found"),
            (ranks[count:], GREY, "not found"),
        )
    ]
    ring = {"symbol": "circle-open", "size": 19, "color": ALERT, "line": {"width": 2}}
    marked = dots([chosen + 1], similarities[[chosen]], ALERT, hoverinfo="skip")
    cut = line([count + 0.5] * 2, [0, 1.05], GREY, "cut-off", dash="dash", hoverinfo="skip")
    up = axis("similarity", range=[0, 1.08])
    across = axis("match, by rank", dtick=1 if len(ranks) < 8 else None)
    return figure([*traces, cut, marked | {"marker": ring}], 320, xaxis=across, yaxis=up)
