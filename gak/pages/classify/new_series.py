"""The tab that labels the visitor's new series."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gak.channels import Names
from gak.datasets import DataError, Dataset, Training, csv_bytes, describe, read_uploads
from gak.datasets.matching import with_channels_of
from gak.datasets.recipe import Recipe
from gak.learn.embedding.automatic import fitting_cost
from gak.learn.estimators.predictor import training_of
from gak.learn.remarks import verdict
from gak.pages.classify import models
from gak.pages.classify.keeping import offer_model, saved_model
from gak.ui import controls, show, state
from gak.ui.calls import Call, Halt, result
from gak.ui.faults import warn_of_faults
from gak.ui.files import Reader
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet
from gak.ui.upload import uploader

_AUTOMATIC, _TUNED, _SLIDERS, _SAVED = state.PARAMETERS["model"].bounds
_MODELS = {
    _AUTOMATIC: "Automatic",
    _TUNED: "The tuned SVM",
    _SLIDERS: "The SVM at the sliders",
    _SAVED: "A model that I saved",
}
_ASK_FOR_SERIES = (
    "Upload the series to label, in any format that the Data page reads. They need no labels."
)


def new(loaded: LoadedSet) -> None:
    listing, side = show.columns()
    results = listing.container()
    plan = listing.container()
    with side:
        choosing = st.container()
        kind = controls.bound(st.radio, "model", "Model", list(_MODELS), format_func=_MODELS.get)
        numeric = kind == _AUTOMATIC and models.is_numeric(loaded)
        saved = saved_model(results) if kind == _SAVED else None
    if kind == _SLIDERS:
        with st.sidebar:
            controls.kernel_controls(loaded, any_kernel=True, sliders=True)
    with choosing:
        upload = uploader("Series to label", "new_series", plan, _reader(loaded, saved), results)

    if kind == _SAVED:
        with results:
            _label_with_saved(saved, upload)
        return
    with results:
        most = None if kind == _AUTOMATIC else MAX_SERIES_USED
        train = loaded if numeric else models.labelled_set(loaded, most)
        if kind == _SLIDERS:
            warn_of_faults(loaded, train.kernel(), train.live_sample())
        fitted = _train_and_label(_learner(kind, train, numeric), train, upload)
    with side:
        offer_model(fitted)
        if kind == _AUTOMATIC:
            show.landmarks(train)


def _reader(loaded: LoadedSet, saved: Call | None) -> Reader:
    """It reads the new files as the training file was read."""
    training = training_of(saved.value) if saved else Training.of(loaded.data)
    options = training.options()
    return Reader(partial(read_uploads, **options), key=training)


def _learner(kind: str, train: LoadedSet, numeric: bool) -> models.Learner:
    if kind == _AUTOMATIC:
        return models.automatic(numeric)
    return models.tuned_svm() if kind == _TUNED else models.svm_at_sliders(train)


def _label_with_saved(saved: Call | None, upload: Call | None) -> None:
    if upload is None:
        show.halt(_ASK_FOR_SERIES)
    _say_how_it_was_read(upload.value)
    if saved is None:
        show.halt("Upload a model that this page, `gak fit` or `save` wrote.")
    model = saved.value.model_
    count = model.embedding.n_channels
    options = _match_channels(upload.value, model.recipe, count, model.embedding.channel_names)
    _label(saved, upload, options, fitting_cost(upload.value.series))


def _train_and_label(learner: models.Learner, train: LoadedSet, upload: Call | None) -> Any:
    if upload is None:
        show.halt(_ASK_FOR_SERIES)
    _say_how_it_was_read(upload.value)
    options = _match_channels(
        upload.value, train.data.recipe, train.channels, train.data.channel_names
    )
    model = learner.fitted(train)
    fitted = result(model, learner.button)
    share = sum(map(len, upload.value.series)) / train.lengths.sum()
    _label(model, upload, options, 2 * share * learner.cost(train))
    return fitted


def _say_how_it_was_read(new: Dataset) -> None:
    facts = [f"{fact} {value}" for fact, value in describe(new).items() if fact != "split"]
    st.caption(show.escape_markdown(f"Read as: {'; '.join(facts)}."))


def _match_channels(
    new: Dataset, recipe: Recipe, count: int, names: Names | None
) -> dict[str, Any]:
    """The options of `label`. Channels with other names wait for the visitor's word."""
    try:
        with_channels_of(new, recipe, count, names)
    except DataError as error:
        if error.option != "by_position":
            raise
        notice = st.empty()
        # Its key has the names, so that the word is not taken for another file's.
        key = f"by_position_{names}_{new.channel_names}"
        if st.toggle("Match the channels by their order", key=key):
            return {"by_position": True}
        theirs = ", ".join(new.channel_names or ())
        ours = ", ".join(recipe.raw_channels or names or ())
        cause = f"The new series have the channels {theirs}, but the training set has {ours}."
        notice.error(show.escape_markdown(cause))
        raise Halt from None
    return {}


def _label(model: Call, upload: Call, options: dict[str, Any], cost: float) -> None:
    table = result(model.label(upload, **options).cached("Labelling", cost))
    if table.attrs["warning"]:
        st.warning(show.escape_markdown(table.attrs["warning"]))
    words = verdict(model.value, upload.value, table["predicted"])
    if words:
        st.markdown(show.escape_markdown(words))
    _show_table(table, upload.value)
    _say_what_was_repeated(model.value.recipe_)
    show.download("Download the predictions", "predictions.csv", lambda: csv_bytes(table))


def _show_table(table: pd.DataFrame, new: Dataset) -> None:
    shown = table[[name for name in table if not name.startswith("p(") and name != "note"]]
    for title, values in (("label in the file", new.labels), ("target in the file", new.targets)):
        if values is not None:
            shown = shown.assign(**{title: values})
    if "note" in table and table["note"].any():  # early, as the table may scroll sideways
        shown.insert(2, "note", table["note"])

    formats = {}
    for name in shown.select_dtypes(float):
        is_share = "probability" in name or name == "typicality"
        formats[name] = st.column_config.NumberColumn(format="%.3f" if is_share else "%.4g")
    height: Any = 330 if len(table) > 8 else "content"
    st.dataframe(shown, hide_index=True, height=height, column_config=formats)
    st.caption(
        "Typicality is the share of training series that are no more usual than this one. "
        "Near 0 is odd."
    )


def _say_what_was_repeated(recipe: Recipe) -> None:
    if recipe.windows:
        st.caption(
            f"Each recording was cut into windows of {recipe.windows.in_words}, "
            "as the training set was. Its answer pools them."
        )
    if recipe.on_recordings or recipe.on_windows:
        st.caption("The new series were resampled or normalised, as the training set was.")
