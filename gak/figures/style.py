"""Colours, and the few shapes that every figure is made of. All suit the light and dark themes."""

import html
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go

Figure: TypeAlias = go.Figure
Trace = dict[str, Any]

X_COLOUR = "#2b8fd6"
Y_COLOUR = "#e08214"
ALERT = "#f0436a"
GREY = "#8a8f98"
GROUND = "rgba(138, 143, 152, 0.1)"  # under a heat map's empty cells
# Okabe and Ito's colour-blind-safe palette, with grey for black.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8ab1a", GREY)
SYMBOLS = {"circle": "●", "diamond": "◆", "square": "■", "triangle-up": "▲", "cross": "✚"}
# Most cells of most heat maps are near 0, and there the page shows through, in either theme.
MAGNITUDE = [
    (0, GROUND),
    (0.25, "rgba(70, 170, 205, 0.3)"),
    (0.6, "rgba(40, 140, 215, 0.6)"),
    (1, "rgb(20, 112, 238)"),
]
NUMBERED = [(0, "#e3effa"), (1, "#469ceb")]  # light enough for black numbers

MAX_DRAWN_POINTS = 2000


def escape_html(label: object) -> str:
    """Users' text, kept as text: plotly reads HTML in titles, ticks, legends and hovers."""
    return html.escape(str(label), quote=False)


def short(label: object, most: int = 24) -> str:
    """The label, cut to `most` characters and escaped."""
    text = str(label)
    if len(text) > most:
        text = text[: most - 1] + "…"
    return escape_html(text)


def class_words(label: str) -> str:
    """The label as a reader sees it: "class 3", since a bare number would read as a count."""
    return f"class {label}" if label.isdecimal() else label


def _common_beginning(texts: set[str]) -> str:
    first = min(texts)
    for length, letters in enumerate(zip(*texts, strict=False)):
        if len(set(letters)) > 1:
            return first[:length]
    return first


def told_apart(labels: Iterable[object], most: int = 24) -> list[str]:
    """The labels, shortened so that they still differ.

    Those that begin alike keep what follows. If that is not enough, each label gets a number.
    """
    texts = [str(label) for label in labels]
    names = [short(text, most) for text in texts]
    positions_by_name = defaultdict(list)
    for position, name in enumerate(names):
        positions_by_name[name].append(position)

    for positions in positions_by_name.values():
        alike = {texts[position] for position in positions}
        if len(alike) > 1:
            shared = _common_beginning(alike)
            start = max(shared.rfind(" ") + 1, len(shared) - most // 2)
            for position in positions:
                names[position] = short("…" + texts[position][start:], most)

    if len(set(names)) == len(set(texts)):
        return names
    return [f"{number}. {name}" for number, name in enumerate(names, 1)]


def class_names(labels: Iterable[str], *, two_lines: bool = False) -> list[str]:
    """Short, distinct names for classes. With `two_lines`, a name breaks after its first word."""
    names = told_apart(map(class_words, labels))
    if not two_lines:
        return names
    return [name if name.startswith("class ") else name.replace(" ", "<br>", 1) for name in names]


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def symbol_of(index: int) -> str:
    """A marker's shape, which changes each time that the colours start again."""
    return list(SYMBOLS)[index // len(PALETTE) % len(SYMBOLS)]


def thinned(length: int) -> np.ndarray:
    """The positions of the points to draw: all, or more than a screen can tell apart."""
    return np.linspace(0, length - 1, min(length, MAX_DRAWN_POINTS)).round().astype(np.int32)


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
    """A line, which is in the legend if it has a name. `more` holds any of Plotly's options."""
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": name,
        "mode": "lines",
        "line": {"color": shade, "width": width, "dash": dash},
        "showlegend": bool(name),
        **more,
    }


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
    """Markers with no line between them."""
    marker = {"color": shade, "size": size, "symbol": symbol}
    return line(x, y, shade, name, mode="markers", marker=marker, **more)


def colour_bar(title: str) -> dict[str, Any]:
    return {"title": {"text": title, "side": "right"}, "thickness": 12, "outlinewidth": 0}


def heat(z: np.ndarray, title: str, **more: Any) -> Trace:
    """A heat map, by default on a scale from 0 to 1 that stays put while a slider moves.

    z: (rows, columns), with the first row at the bottom.
    """
    # The spaces keep the title off the numbers.
    bar = colour_bar(title) | {"xpad": 4, "ticksuffix": "\u00a0\u00a0"}
    return {
        "type": "heatmap",
        "z": z.astype(np.float32),
        "zmin": 0,
        "zmax": 1,
        "colorscale": MAGNITUDE,
        "colorbar": bar,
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


def panel_suffix(index: int) -> str:
    """What Plotly appends to the names of a panel's axes: "x", then "x2", "x3" and so on."""
    return str(index + 1) if index else ""


def square(x: dict[str, Any], y: dict[str, Any]) -> dict[str, Any]:
    """Two axes on one scale, unless many names need the full height on a phone."""
    tight = {"constrain": "domain", "showgrid": False}
    layout = {"xaxis": x | tight, "yaxis": y | tight}
    if len(y.get("ticktext", ())) <= 10:
        layout["yaxis"]["scaleanchor"] = "x"
    return layout


def margins(left: int = 60, right: int = 10, top: int = 30, bottom: int = 50) -> dict[str, Any]:
    """Fixed margins, for figures that follow a slider.

    To find margins of its own, Plotly draws a figure several times.
    """
    return {"margin": {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": False}}


def figure(traces: list[Trace], height: int = 440, /, **layout: Any) -> Figure:
    """The traces in the common layout, which the keywords add to or override."""
    common = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        # No dragging, so that a finger on a figure scrolls the page. Its toolbar still zooms.
        "dragmode": False,
        "hovermode": "closest",
    }
    # Validating costs more than drawing, so the tests validate instead.
    return go.Figure({"data": traces, "layout": common | layout}, _validate=False)
