"""Figures for a page of their own, outside the app."""

import json
from typing import Any

from plotly.io import to_json
from plotly.offline import get_plotlyjs

from gak.figures.style import Figure

_AXIS = {"gridcolor": "#e6e8eb", "ticklabelstandoff": 4, "title": {"font": {"size": 13}}}
_ON_PAPER = {
    "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#2b2f36"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def plain(figure: Figure) -> dict[str, Any]:
    """What `Plotly.newPlot` takes, in JSON's own types."""
    content = json.loads(to_json(figure, validate=False))
    content["layout"]["template"] = {"layout": _ON_PAPER}
    return content


def plotly_script() -> str:
    return get_plotlyjs()
