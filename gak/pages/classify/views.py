"""The tab that shows what each of the automatic model's views sees."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from gak.figures import inspection, sets
from gak.figures.style import GREY, X_COLOUR, class_words
from gak.learn.embedding.views import VIEWS
from gak.learn.remarks import what_views_miss
from gak.pages.classify.models import automatic, is_numeric, labelled_set
from gak.ui import controls, navigation, show
from gak.ui.calls import Call, result
from gak.ui.loaded import LoadedSet

_SERIES_IN_GRAM = 60


class Quality(NamedTuple):
    """How a view is scored."""

    column: str
    title: str
    style: str


_ACCURACY = Quality("accuracy", "accuracy", ".1%")
_R2 = Quality("r2", "R²", ".3f")


def views(loaded: LoadedSet) -> None:
    numeric = is_numeric(loaded)
    model = automatic(numeric).fitted(loaded if numeric else labelled_set(loaded))
    fitted = result(model)
    quality = _R2 if numeric else _ACCURACY
    table = fitted.views_.rename(columns={quality.column: "score"})
    together = fitted.held_out_r2_ if numeric else fitted.held_out_accuracy_

    picture, side = show.columns()
    with side:
        st.markdown(
            "The model looks at each series in several ways, and **averages their kernels**. "
            f"{_verdict(table, together)}"
        )
        missed = what_views_miss(fitted)
        if missed:
            st.markdown(show.escape_markdown(missed))
        at = _pick(loaded, numeric)
    if not np.isnan(together):
        with picture:
            _scores(table, together, quality)

    grams = _ordered_grams(loaded, model, numeric)
    seen_by = zip(table.itertuples(), fitted.kernel_.kernels, grams, strict=True)
    for number, (row, kernel, gram) in enumerate(seen_by):
        if number % 2 == 0:
            places = st.columns(2, gap="medium")
        with places[number % 2]:
            _one_view(row, quality, replace(kernel.view, axes=None)(loaded.data.series[at]), gram)
    show.numbers("views", model.views_)
    navigation.step("label new series", "Classify", is_next=True, view="new")


def _pick(loaded: LoadedSet, numeric: bool) -> int:
    if numeric:
        truths = [f"{each:.4g}" for each in np.asarray(loaded.data.targets)]
    else:
        truths = [class_words(each) for each in np.asarray(loaded.data.labels)]
    everyone = np.arange(loaded.count)
    return controls.pick_series(everyone, lambda at: f"{loaded.names[at]}: {truths[at]}")


def _scores(table: pd.DataFrame, together: float, quality: Quality) -> None:
    names = [*table["view"], "Their average"]
    scores = np.append(table["score"], together)
    colours = [*[GREY] * len(table), X_COLOUR]
    title = f"{quality.title}, on held-out series"
    figure = inspection.bars(names, scores, colours, title, quality.style)
    description = f"The {quality.title} of each view alone, and of all together"
    show.picture(figure, "accuracies", description)


def _grams(model: Any, series: list[np.ndarray]) -> list[np.ndarray]:
    return [kernel(series) for kernel in model.kernel_.kernels]


def _ordered_grams(loaded: LoadedSet, model: Call, numeric: bool) -> list[np.ndarray]:
    """Each view's Gram matrix of a sample. A caption says how to read them."""
    sample = loaded.sample(_SERIES_IN_GRAM)
    grams = result(Call(_grams, model, sample.call.series).cached("Computing the Gram matrices"))
    if numeric:
        order = np.argsort(np.asarray(sample.data.targets))
    else:
        order = np.concatenate(list(sets.classes_of(sample.data.labels, sample.count).values()))
    ordered = "by rising target" if numeric else "class by class"
    st.caption(
        "Each view below shows the chosen series as it sees it: above the middle, or blue, is more "
        f"than is usual in the set. Beside it, {sample.count} series are compared, {ordered}; "
        "blue is alike. A useful view is bluest along the diagonal."
    )
    return [gram[np.ix_(order, order)] for gram in grams]


def _one_view(row: Any, quality: Quality, seen: np.ndarray, gram: np.ndarray) -> None:
    heading = f"**{row.view}** · weight {row.weight:.0%}"
    if not np.isnan(row.score):
        heading += f" · {quality.title} {row.score:{quality.style}} alone"
    st.markdown(f"{heading}  \n{VIEWS[row.view].sentence}")
    description = f"The series and the Gram matrix in the view {row.view}"
    show.picture(inspection.view_and_gram(seen, gram), f"view_{row.view}", description)


def _verdict(table: pd.DataFrame, together: float) -> str:
    if np.isnan(together):
        return (
            "No class has two groups of series, so no accuracy can be measured, "
            "and the weights are a guess."
        )
    return f"A view that does better alone tends to weigh more. {_standing(table, together)}"


def _standing(table: pd.DataFrame, together: float) -> str:
    best = table.loc[table["score"].idxmax()]
    if together > best["score"]:
        return (
            f"Here the average beats even the best view, {best['view']}, "
            "because the views make different mistakes."
        )
    standing = "as well as" if together == best["score"] else "better than"
    return f"Here {best['view']} alone does {standing} the average. On other sets, others lead."
