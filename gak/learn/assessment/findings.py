"""What every kind of evaluation has, beside its own numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import pandas as pd

from gak.datasets import write_whole
from gak.learn.assessment.losses import Measure
from gak.learn.assessment.setup import Setup

_MOST_ROWS_PRINTED = 25
_MOST_CLASSES_PRINTED = 12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings:
    """Each table has the score in the column that `measure` names.

    by_group: a row for each group, the worst first.
    suspects: series, label, likelier and probability, indexed by position. Only classes have any.
    advice: what to do next. It is empty where no difference is beyond chance.
    channels, channel_sets, learning_curve: None, unless `diagnose` made the report.
    best_channels: those that the advice says to keep, if it does.
    wants_more_data: whether the advice says that more would help.
    choices: what was done to the set in view of earlier results, in words. The app knows these.
    """

    measure: ClassVar[Measure]

    by_group: pd.DataFrame | None = None
    suspects: pd.DataFrame | None = None
    advice: tuple[str, ...] = ()
    beats_guessing: bool | None = None
    channels: pd.DataFrame | None = None
    channel_sets: pd.DataFrame | None = None
    best_channels: tuple[str, ...] | None = None
    learning_curve: pd.DataFrame | None = None
    wants_more_data: bool = False
    setup: Setup | None = None
    choices: tuple[str, ...] = ()

    @property
    def is_diagnosis(self) -> bool:
        return self.learning_curve is not None

    @property
    def conclusion(self) -> tuple[str, ...]:
        """The advice, or else why there is none."""
        if self.advice or self.beats_guessing is None:
            return self.advice
        if not self.beats_guessing:
            return ("No advice: the model is not clearly better than guessing.",)
        if self.is_diagnosis:
            return ("No advice: no change that was tried is better by more than chance.",)
        return ("No advice from this test: nothing in it stands out.",)

    def html(self) -> str:
        """The page that `save` writes."""
        from gak.learn.handover.page import page_of  # it needs Plotly, and these classes

        return page_of(self)

    def save(self, path: str | Path) -> None:
        """Write one HTML page to hand over. It needs no network, and holds no raw series."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"A report is a web page, so its name must end in .html: {path}")
        write_whole(path, self.html().encode())

    def _closing_lines(self) -> Iterator[str]:
        """The end of the printed report."""
        score = self.measure.words
        formats = dict.fromkeys((self.measure.column, "alone", "without", "worth"), score)
        formats |= {"probability": "{:.0%}".format, "groups": "{:.3g}".format}
        tables = {
            "Each group, the worst first:": self.by_group,
            "Labels that may be wrong, with the probability that they are:": self.suspects,
            "Each channel in a quick model, alone and left out:": self.channels,
            "The model on some of the channels:": self.channel_sets,
            "The model with less to learn from:": self.learning_curve,
        }
        for title, table in tables.items():
            if table is not None and len(table):
                yield title
                yield table.head(_MOST_ROWS_PRINTED).to_string(index=False, formatters=formats)
                if len(table) > _MOST_ROWS_PRINTED:
                    yield f"and {len(table) - _MOST_ROWS_PRINTED:,} more"
        if self.advice:
            yield "Advice:"
            yield from (f"- {sentence}" for sentence in self.advice)
        else:
            yield from self.conclusion


def confusion_of(true: pd.Series, predicted: pd.Series, weights: pd.Series) -> pd.DataFrame:
    """A row for each true class, and a column for each predicted one, in the same order."""
    classes = sorted({*true, *predicted})
    sums = weights.groupby([true, predicted]).sum().unstack(fill_value=0)
    square = sums.reindex(index=classes, columns=classes, fill_value=0)
    return square.rename_axis(index="label", columns="predicted")


def printed_confusion(confusion: pd.DataFrame) -> list[str]:
    """Nothing, if it is too large for a terminal."""
    if len(confusion) > _MOST_CLASSES_PRINTED:
        return []
    return ["Confusion, with a row for each true label:", confusion.rename_axis(None).to_string()]
