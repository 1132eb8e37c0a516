"""Bars in HTML, which a browser draws far faster than plotly."""

from collections.abc import Callable

import pandas as pd

from gak.figures.style import GREY, X_COLOUR, escape_html


def bars(table: pd.DataFrame, words: Callable[[float], str]) -> str:
    """A table's column of names, then its one or two columns as bars from 0 to 1."""

    def bar(value: float, colour: str) -> str:
        style = f"--share: {value:.3f}; background: {colour}"
        return f'<td><i style="{style}"></i>{escape_html(words(value))}</td>'

    def row(name: str, *values: float) -> str:
        cells = "".join(map(bar, values, (X_COLOUR, GREY)))
        return f'<tr><th scope="row">{escape_html(name)}</th>{cells}</tr>'

    titles = table.columns[1:]
    head = "".join(f"<th>{title}</th>" for title in titles)
    rows = "".join(row(*cells) for cells in table.itertuples(index=False))
    style = f"--columns: {len(titles)}"
    return f'<table class="bars" style="{style}"><tr><td></td>{head}</tr>{rows}</table>'
