"""The view that labels the visitor's new series, and the model that they can take away."""

import io
from functools import partial
from typing import Any

import streamlit as st

from gak.datasets import DataError, csv_bytes, describe, read_uploads, with_channels
from gak.learn.automatic import fitting_cost
from gak.learn.labelling import known_classes, label, verdict
from gak.learn.storage import model_bytes, read_model
from gak.pages.classify.models import automatic, is_numeric, labelled_set, svm_at_sliders, tuned_svm
from gak.ui import controls, session, show, state
from gak.ui.calls import Call, result
from gak.ui.faults import warn_of_faults
from gak.ui.files import Reader
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet, as_compared, prepared, windowed
from gak.ui.upload import uploader
from gak.ui.work import SavedModel

_AUTOMATIC, _TUNED, _SLIDERS, _SAVED = state.PARAMETERS["model"].bounds
_MODELS = {
    _AUTOMATIC: "Automatic",
    _TUNED: "The tuned SVM",
    _SLIDERS: "The SVM at the sliders",
    _SAVED: "A model that I saved",
}


def offer_model(model: Any) -> None:
    show.download("Download the model", "model.npz", lambda: model_bytes(model))
    st.caption(
        "It holds training series. Open it on Classify, under *Label new series*, or with `gak predict`."
    )


def _take_model() -> None:
    if file := st.session_state["model_file"]:
        try:
            model = Call(read_model).with_value(
                read_model(io.BytesIO(file.getvalue())), key=file.file_id
            )
        except DataError as error:
            session.work().saved_model = SavedModel(file.name, str(error))
        else:
            session.work().saved_model = SavedModel(file.name, model)


def _saved_model(notices: Any) -> Call | None:
    """It is kept in the session, as the widget forgets its file on leaving the view."""
    st.file_uploader("The saved model", ["npz"], key="model_file", on_change=_take_model)
    name, outcome = session.work().saved_model or ("", None)
    if isinstance(outcome, str):
        notices.error(show.escape_markdown(outcome))
        return None
    if outcome:
        st.caption(f"In use: {show.escape_markdown(name)}")
    return outcome


def new(loaded: LoadedSet) -> None:
    listing, side = show.columns()
    results, plan = listing.container(), listing.container()
    with side:
        choosing = st.container()
        kind = controls.bound(st.radio, "model", "Model", list(_MODELS), format_func=_MODELS.get)
        numeric = kind == _AUTOMATIC and is_numeric(loaded)
        saved = _saved_model(results) if kind == _SAVED else None
    if kind == _SLIDERS:
        with st.sidebar:
            controls.kernel_controls(loaded, any_kernel=True, sliders=True)
    with choosing:
        known = known_classes(saved.value) if saved else loaded.data.labels
        classes = () if known is None else tuple(sorted(set(map(str, known))))
        reader = Reader(partial(read_uploads, classes=classes), key=classes)
        upload = uploader("Series to label", "new_series", plan, reader, results)
    with results:
        most = None if kind == _AUTOMATIC else MAX_SERIES_USED
        whole = loaded if kind == _SAVED or numeric else labelled_set(loaded, most)
        if kind == _SLIDERS:
            warn_of_faults(loaded, whole.kernel(), whole.live_sample())
        if upload is None:
            show.halt(
                "Upload the series to label, in any format that the Data page reads. They need no labels."
            )
        if kind != _SAVED and state.get("set") == state.DRAWINGS:
            result(upload := as_compared(upload))
        if (
            kind != _SAVED
            and state.get("window")
            and max(map(len, upload.value.series)) > state.get("window")
        ):
            if short := sum(len(x) < state.get("window") for x in upload.value.series):
                st.warning(
                    f"Left without a label, as they are shorter than a window: {short:,} series."
                )
            result(upload := windowed(upload))
        read = (
            f"{fact} {value}" for fact, value in describe(upload.value).items() if fact != "split"
        )
        st.caption(show.escape_markdown(f"Read as: {'; '.join(read)}."))
        if kind == _SAVED:
            fitted = result(
                model := saved
                or show.halt("Upload a model that this page, `gak fit` or `save` wrote.")
            )
            cost = fitting_cost(upload.value.series)
        else:
            with_channels(
                upload.value, loaded.channels, loaded.data.channel_names
            )  # before the long work
            learner = (
                automatic(numeric)
                if kind == _AUTOMATIC
                else tuned_svm()
                if kind == _TUNED
                else svm_at_sliders(whole)
            )
            fitted = result(model := learner.fitted(whole), learner.button)
            cost = (
                2 * learner.cost(whole) * sum(map(len, upload.value.series)) / whole.lengths.sum()
            )
        repeats_preparation = hasattr(fitted, "preparation_")
        fresh = upload if repeats_preparation else prepared(upload)
        table, warning = result(Call(label, model, fresh).cached("Labelling", cost))
        if warning:
            st.warning(show.escape_markdown(warning))
        given = {
            "label in the file": upload.value.labels,
            "target in the file": upload.value.targets,
        }
        table = table.assign(
            **{title: values for title, values in given.items() if values is not None}
        )
        if words := verdict(fitted, upload.value, table["predicted"]):
            st.markdown(show.escape_markdown(words))
        shown = table[[name for name in table if not name.startswith("p(")]]
        formats = {
            name: st.column_config.NumberColumn(
                format="%.3f" if "prob" in name or name == "typicality" else "%.4g"
            )
            for name in shown.select_dtypes(float)
        }
        st.dataframe(
            shown,
            hide_index=True,
            height=330 if len(table) > 8 else "content",
            column_config=formats,
        )
        st.caption(
            "Typicality is the share of training series that are no more usual than this one. Near 0 is odd."
        )
        if fitted.preparation_ if repeats_preparation else fresh is not upload:
            st.caption("The new series were resampled or normalised, as the training set was.")
        show.download("Download the predictions", "predictions.csv", lambda: csv_bytes(table))
    if kind == _AUTOMATIC:
        with side:
            offer_model(fitted)
            show.landmarks(whole)
