"""Colours, and the few shapes that every figure is made of. All read in the light and the dark theme."""

import html
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go

Figure: TypeAlias = go.Figure
Trace = dict[str, Any]

X_COLOUR, Y_COLOUR, ALERT, GREY = "#2b8fd6", "#e08214", "#f0436a", "#8a8f98"
GROUND = "rgba(138, 143, 152, 0.1)"  # under a heat map's empty cells
# Okabe and Ito's colour-blind-safe palette, with grey for black.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8ab1a", GREY)
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross")
# Most cells of most heat maps are near 0, and there the page shows through, in either theme.
MAGNITUDE = [
    (0, GROUND),
    (0.25, "rgba(70, 170, 205, 0.3)"),
    (0.6, "rgba(40, 140, 215, 0.6)"),
    (1, "rgb(20, 112, 238)"),
]
NUMBERED = [(0, "#e3effa"), (1, "#469ceb")]  # light enough for black numbers

_MAX_POINTS = 2000


def escape_html(label: object) -> str:
    """Users' text, kept as text: plotly reads HTML in titles, ticks, legends and hovers."""
    return html.escape(str(label), quote=False)


def short(label: object, most: int = 24) -> str:
    return escape_html(label if len(str(label)) <= most else str(label)[: most - 1] + "…")


def class_words(label: str) -> str:
    """A bare number would read as a count."""
    return f"class {label}" if label.isdecimal() else label


def told_apart(labels: Iterable[object], most: int = 24) -> list[str]:
    """Shortened so that they still differ. Those that begin alike keep what follows, or else get a number."""
    texts = list(map(str, labels))
    names, namesakes = [short(text, most) for text in texts], defaultdict(list)
    for at, name in enumerate(names):
        namesakes[name].append(at)
    for places in namesakes.values():
        if len(alike := {texts[at] for at in places}) > 1:
            shared = "".join(
                first
                for first, _ in takewhile(
                    lambda two: two[0] == two[1], zip(min(alike), max(alike), strict=False)
                )
            )
            start = max(shared.rfind(" ") + 1, len(shared) - most // 2)
            for at in places:
                names[at] = short("…" + texts[at][start:], most)
    return (
        names
        if len(set(names)) == len(set(texts))
        else [f"{k}. {name}" for k, name in enumerate(names, 1)]
    )


def class_names(labels: Iterable[str], *, two_lines: bool = False) -> list[str]:
    names = told_apart(map(class_words, labels))
    return [
        name if not two_lines or name.startswith("class ") else name.replace(" ", "<br>", 1)
        for name in names
    ]


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def thinned(length: int) -> np.ndarray:
    """The points of a series that are drawn: all, or more than a screen can tell apart."""
    return np.linspace(0, length - 1, min(length, _MAX_POINTS)).round().astype(np.int32)


def joined(pieces: Any) -> np.ndarray:
    """Many lines as one, with gaps between them. One trace draws far faster than many."""
    return np.concatenate([np.append(piece, np.nan) for piece in pieces] or [np.empty(0)])


def line(
    x: Any,
    y: Any,
    shade: str,
    name: str = "",
    *,
    width: float = 2,
    dash: str = "solid",
    **more: Any,
) -> Trace:
    look = {
        "mode": "lines",
        "line": {"color": shade, "width": width, "dash": dash},
        "showlegend": bool(name),
    }
    return {"type": "scatter", "x": x, "y": y, "name": name, **look, **more}


def dots(
    x: Any,
    y: Any,
    shade: str,
    name: str = "",
    *,
    size: int = 7,
    symbol: str = "circle",
    **more: Any,
) -> Trace:
    return line(
        x,
        y,
        shade,
        name,
        mode="markers",
        marker={"color": shade, "size": size, "symbol": symbol},
        **more,
    )


def heat(z: np.ndarray, title: str, **more: Any) -> Trace:
    """A heat map, by default on a scale from 0 to 1 that stays put while a slider moves."""
    return {
        "type": "heatmap",
        "z": z.astype(np.float32),
        "zmin": 0,
        "zmax": 1,
        "colorscale": MAGNITUDE,
        "colorbar": {
            "title": {"text": title, "side": "right"},
            "thickness": 12,
            "outlinewidth": 0,
            "xpad": 4,
        }
        | {"ticksuffix": "\u00a0\u00a0"},  # keeps the title off the numbers
        "hovertemplate": "(%{x}, %{y}): %{z:.4~g}<extra></extra>",
        "hoverongaps": False,
        "textfont": {"color": "black"},
        **more,
    }


def frame(x: float, y: float) -> dict[str, Any]:
    """A shape around one cell of a heat map."""
    return {
        "type": "rect",
        "x0": x - 0.48,
        "x1": x + 0.48,
        "y0": y - 0.48,
        "y1": y + 0.48,
        "line": {"color": ALERT, "width": 3},
    }


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 14}, "zeroline": False, "automargin": True, **more}


def log_axis(title: str, **more: Any) -> dict[str, Any]:
    return axis(title, type="log", exponentformat="power", **more)


def square(x: dict[str, Any], y: dict[str, Any]) -> dict[str, Any]:
    """Two axes on one scale, unless many names need the full height on a phone."""
    tight = {"constrain": "domain", "showgrid": False}
    return {
        "xaxis": x | tight,
        "yaxis": y | tight | ({} if len(y.get("ticktext", ())) > 10 else {"scaleanchor": "x"}),
    }


def margins(left: int = 60, right: int = 10, top: int = 30, bottom: int = 50) -> dict[str, Any]:
    """Fixed margins, for figures that follow a slider: to find its own, plotly draws a figure several times."""
    return {"margin": {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": False}}


def figure(traces: list[Trace], height: int = 440, /, **layout: Any) -> Figure:
    legend = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"}
    margin = {"l": 8, "r": 8, "t": 8, "b": 8}
    # No dragging, so that a finger on a figure scrolls the page. The figure's toolbar still zooms.
    base = {
        "height": height,
        "margin": margin,
        "legend": legend,
        "dragmode": False,
        "hovermode": "closest",
    }
    # Validating costs more than drawing; the tests validate instead.
    return go.Figure({"data": traces, "layout": base | layout}, _validate=False)
