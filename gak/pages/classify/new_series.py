"""The tabs that label the visitor's new series."""

from collections.abc import Iterator
from contextlib import contextmanager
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
from gak.ui.faults import warn_of_kernel
from gak.ui.files import Reader
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet
from gak.ui.upload import correct_reading, files_of, list_files, read_files, take_files

SVMS = ("tuned", "sliders")
_ASK_FOR_SERIES = (
    "Upload the series to label, in any format that the Data page reads. They need no labels."
)


def new(loaded: LoadedSet) -> None:
    side, results = _columns()
    with side:
        kind = pick_model({"automatic": "Trained on this set", "saved": "One that I saved"})
        if kind == "saved":
            saved = saved_model()
            training = training_of(saved.value) if saved else Training.of(loaded.data)
            with uploaded(results, training) as upload:
                _label_with_saved(saved, upload)
            return
        numeric = models.is_numeric(loaded)
        with uploaded(results, Training.of(loaded.data)) as upload:
            train = loaded if numeric else models.labelled_set(loaded)
            fitted = _train_and_label(models.automatic(numeric), train, upload)
        offer_model(fitted)
        show.landmarks(train)


def svm_new(loaded: LoadedSet) -> None:
    side, results = _columns()
    with side:
        family = state.get("family")
        kind = pick_model({"tuned": f"The tuned SVM ({family})", "sliders": "At the sliders"})
        if kind == "sliders":
            with st.sidebar:
                controls.kernel_controls(any_kernel=True)
            controls.kernel_sliders(loaded, state.get("kernel"))
        with uploaded(results, Training.of(loaded.data)) as upload:
            train = models.labelled_set(loaded, MAX_SERIES_USED)
            if kind == "sliders":
                warn_of_kernel(loaded, train.live_sample(), LoadedSet.kernel)
                learner = models.svm_at_sliders(train)
            else:
                learner = models.tuned_svm()._replace(button="Tune and train on all the series")
            fitted = _train_and_label(learner, train, upload)
        offer_model(fitted)


def _columns() -> Any:
    """The controls come first, so that on a phone the results follow them."""
    return st.columns([7, 13], gap="medium")


def pick_model(names: dict[str, str]) -> str:
    if state.get("model") not in names:
        state.assume(model=next(iter(names)))
    return controls.bound(st.radio, "model", "Model", list(names), format_func=names.get)


@contextmanager
def uploaded(
    results: Any, training: Training, label: str = "Series to label", key: str = "new_series"
) -> Iterator[Call | None]:
    """Draw the uploader, and give the series, read as the training file was.

    What is drawn within goes into `results`, above the controls of the reading.
    """
    files = files_of(key)
    take_files(label, files)
    list_files(files)
    reader = Reader(partial(read_uploads, **training.options()), key=training)
    answers = results.container()
    with answers:
        upload = read_files(files, reader)
    with results:
        correct_reading(files)
    with answers:
        if files.uploads and upload is None:  # the reading has said why
            raise Halt
        try:
            yield upload
        except DataError as error:  # it belongs where the results would be
            st.error(show.escape_markdown(error))
            raise Halt from None


def _label_with_saved(saved: Call | None, upload: Call | None) -> None:
    if upload is None:
        show.halt(_ASK_FOR_SERIES)
    say_how_it_was_read(upload.value)
    if saved is None:
        show.halt("Upload a model that this page, `gak fit` or `save` wrote.")
    model = saved.value.model_
    count = model.embedding.n_channels
    options = match_channels(upload.value, model.recipe, count, model.embedding.channel_names)
    _label(saved, upload, options, fitting_cost(upload.value.series))


def _train_and_label(learner: models.Learner, train: LoadedSet, upload: Call | None) -> Any:
    if upload is None:
        show.halt(_ASK_FOR_SERIES)
    say_how_it_was_read(upload.value)
    options = match_channels(
        upload.value, train.data.recipe, train.channels, train.data.channel_names
    )
    model = learner.fitted(train)
    fitted = result(model, learner.button)
    share = sum(map(len, upload.value.series)) / train.lengths.sum()
    _label(model, upload, options, 2 * share * learner.cost(train))
    return fitted


def say_how_it_was_read(new: Dataset) -> None:
    facts = [f"{fact} {value}" for fact, value in describe(new).items() if fact != "split"]
    st.caption(show.escape_markdown(f"Read as: {'; '.join(facts)}."))


def match_channels(new: Dataset, recipe: Recipe, count: int, names: Names | None) -> dict[str, Any]:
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
        ours = ", ".join(recipe.needed_channels or names or ())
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
    if recipe.needed_channels != recipe.raw_channels:
        st.caption("The channels that were left out of the training set are left out here too.")
    others = recipe.on_needed_channels()
    if others.on_recordings or others.on_windows:
        st.caption("The new series were prepared as the training set was.")
