"""Fill the page's template. Jinja escapes every text, and the figures escape their own."""

from datetime import date
from importlib.metadata import version
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from gak.datasets import BUNDLED
from gak.figures.standalone import plain, plotly_script
from gak.learn.assessment import exhibits
from gak.learn.assessment.reports import Evaluation, NumberEvaluation
from gak.learn.assessment.segments import SegmentEvaluation
from gak.learn.handover import words
from gak.learn.handover.repeating import how_to_repeat

_MOST_ROWS = 40
_TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Table(NamedTuple):
    """Its first `n_texts` columns are words, and the others numbers."""

    header: list[str]
    rows: list[list[str]]
    n_texts: int
    n_more: int  # rows that are not shown

    @classmethod
    def of(cls, frame: pd.DataFrame, styles: dict[str, str]) -> "Table":
        """`styles` has the format of each column of numbers."""
        shown = frame.head(_MOST_ROWS)
        columns = [
            ["" if pd.isna(cell) else format(cell, styles.get(name, "")) for cell in shown[name]]
            for name in frame
        ]
        rows = [list(row) for row in zip(*columns, strict=True)]
        return cls(list(frame), rows, len(columns) - len(styles), len(frame) - len(shown))


def page_of(report: Any) -> str:
    setup = report.setup
    if setup is None:
        raise ValueError(
            "This report does not know its set. Run gak.evaluate again, and save that."
        )
    is_numeric = isinstance(report, NumberEvaluation)
    first = exhibits.predicted_against_true if is_numeric else exhibits.confusion
    further = (exhibits.groups, exhibits.channels, exhibits.channel_sets, exhibits.learning_curve)
    shown = [each for each in (make(report) for make in (first, *further)) if each]
    bundled = setup.origin and BUNDLED.get(setup.origin.source)
    release = version("gak-lab")
    return _TEMPLATES.get_template("page.html").render(
        report=report,
        setup=setup,
        today=date.today().isoformat(),
        release=release,
        task=words.task(report),
        headlines=words.headlines(report),
        bundled=bundled,
        steps=words.steps(setup.recipe),
        flattered=words.FLATTERED,
        exhibits=shown,
        figures={each.field: plain(each.figure) for each in shown},
        classes=_classes(report) if isinstance(report, Evaluation) else None,
        durations=_durations(report) if isinstance(report, SegmentEvaluation) else None,
        suspects=_suspects(report.suspects),
        methods=words.methods(report, release),
        repeat=how_to_repeat(setup, report.is_diagnosis),
        plotly=plotly_script(),
    )


def _classes(report: Evaluation) -> Table:
    confusion = report.confusion
    right = pd.Series(confusion.to_numpy().diagonal(), confusion.index)
    assert report.setup
    columns = {
        "series": pd.Series(report.setup.class_sizes),
        "tested": confusion.sum(axis=1),
        "recall": right / confusion.sum(axis=1),
        "precision": right / confusion.sum(axis=0),
    }
    table = pd.DataFrame(columns).sort_values("recall", kind="stable")
    styles = {"series": ",.0f", "tested": ",.0f", "recall": ".1%", "precision": ".1%"}
    return Table.of(table.rename_axis("class").reset_index(), styles)


def _durations(report: SegmentEvaluation) -> Table:
    assert report.setup
    unit = report.setup.time_unit
    titles = {"true": f"true ({unit})", "predicted": f"predicted ({unit})"}
    table = report.durations.drop(columns="mean_error").rename(columns=titles)
    return Table.of(table, dict.fromkeys(titles.values(), ",.1f") | {"error": "+.1%"})


def _suspects(suspects: pd.DataFrame) -> Table:
    titles = {"likelier": "looks like", "probability": "probability that it is wrong"}
    return Table.of(suspects.rename(columns=titles), {titles["probability"]: ".0%"})
