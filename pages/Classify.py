"""An SVM on the chosen kernel: its results, a map of its error, tuning, and new series."""

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_score

import gak
from gak.datasets import csv_bytes, describe, with_channels
from gak.figures import results, sets
from gak.heuristics import band_at
from gak.learn.experiment import NEAREST, tune_and_test
from gak.learn.labelling import agreement, predictions
from gak.learn.search import ga_errors
from gak.ui import compute, controls, shell, show, state
from gak.ui.browser import on_click
from gak.ui.call import Call
from gak.ui.faults import warn_of_faults
from gak.ui.loaded import LoadedSet, prepared
from gak.ui.models import Split, labelled, split_of, svm_at_sliders, tuned_svm
from gak.ui.upload import uploader

MAP_SIGMAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)

page = shell.Page(
    "Classify",
    "A support vector machine (SVM) learns the classes from one part of the set, and is tested on the rest.",
    presets={
        "Who is speaking?": {"set": "JapaneseVowels"},
        "σ too small: it can only guess": {"set": "JapaneseVowels", "sigma": 0.03},
        "The same σ, tempered": {"set": "JapaneseVowels", "sigma": 0.03, "temperature": 1.0},
    },
    sidebar="any kernel",
)


def accuracy(split: Split, model: Call) -> None:
    right = compute.result(split.predicted(model)) == split.test.data.labels
    st.metric("Test accuracy", f"{right.mean():.1%}")
    split_by = "the set's own split" if split.whole.data.n_train else "a seeded split in half"
    st.caption(f"{right.sum():,} of {len(right):,} right, after training on {split.train.count:,} others: {split_by}.")


def confusion(split: Split, model: Call) -> None:
    classes = Call(np.unique, split.whole.call.labels).named("classes")
    counts = Call(confusion_matrix, split.test.call.labels, split.predicted(model), labels=classes).named("counts")
    figure = results.confusion(compute.result(counts), compute.result(classes))
    show.picture(figure, "confusion", "How often each class was taken for each other")
    show.numbers("confusion", Call(pd.DataFrame, counts, columns=classes))


@page.view("Result")
def result(loaded: LoadedSet) -> None:
    split = split_of(loaded)
    picture, side = show.columns()
    with picture:
        fitted = compute.result(model := svm_at_sliders(split.train))
        confusion(split, model)
    with side:
        accuracy(split, model)
        controls.slider("C", "C, the price of a training mistake", [0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10_000.0])
        ridge = f" A ridge of {fitted.ridge_:.2g} made the Gram matrix positive definite." if fitted.ridge_ else ""
        st.markdown(
            "Cells off the diagonal are mistakes. "
            f"The SVM kept {len(fitted.support_):,} series to compare new ones with.{ridge}"
        )
        warn_of_faults(loaded, fitted.kernel_, split.train.live_sample())


@page.view("Mistakes")
def mistakes(loaded: LoadedSet) -> None:
    split = split_of(loaded)
    labelling = split.predicted(svm_at_sliders(split.train))
    predicted, true = compute.result(labelling), np.asarray(split.test.data.labels)
    wrong = compute.result(positions := Call(np.flatnonzero, Call(np.not_equal, labelling, split.test.call.labels)))
    if not len(wrong):
        show.halt("Every test series was labelled correctly. A very small σ will bring mistakes.")
    picture, side = show.columns()
    with side:
        at = wrong[controls.up_to("example", f"Mistake, of {len(wrong):,}", len(wrong)) - 1]
        table = pd.DataFrame({"Test series": wrong, "True": true[wrong], "Predicted": predicted[wrong]})
        st.dataframe(table, hide_index=True, height=320 if len(table) > 8 else "content")
    train = split.train.data
    examples = {
        f"{role}: {label}": [train.series[k] for k in np.flatnonzero(train.labels == label)[:8]]
        for role, label in (("its class", true[at]), ("taken for", predicted[at]))
    }
    with picture:
        figure = sets.among_classes(split.test.data.series[at], examples)
        show.picture(figure, "mistake", "A mistaken series over both classes")
    show.numbers("mistakes", positions)


def cross_validated_errors(sigmas: list[float], bands: list, C: float, data: gak.Dataset) -> np.ndarray:
    svms = [gak.KernelSVC(gak.GA(sigma, T=T), C=C) for T in bands for sigma in sigmas]
    scores = [cross_val_score(svm, data.series, data.labels, cv=3).mean() for svm in svms]
    return 1 - np.reshape(scores, (len(bands), len(sigmas)))


@page.view("σ × T map")
def error_map(loaded: LoadedSet) -> None:
    split = split_of(loaded)
    bands = [*sorted({band_at(share, loaded.scales.length) for share in (0, 0.1, 0.25, 0.5)}), None]
    sigmas = [factor * loaded.scales.sigma for factor in MAP_SIGMAS]
    picture, side = show.columns()
    side.markdown(
        "Plain GA's error for each σ and T, by cross-validation on the **training** series. Choosing by the test "
        "series would flatter the result. **Click a cell** to set the sliders."
    )
    with picture:
        if pd.Series(split.train.data.labels).value_counts().min() < 3:
            show.halt("Cross-validation here needs three training series in every class. Tune copes with fewer.")
        arguments = sigmas, bands, state.get("C"), split.train.call
        quick = Call(ga_errors, *arguments).cached("Mapping the error", len(bands) * len(sigmas) * split.train.cost())
        errors = Call(cross_validated_errors, *arguments).computed_by(quick)
        across = "σ, as a multiple of the heuristic", [f"{factor:g}" for factor in MAP_SIGMAS]
        figure = results.error_map(compute.result(errors), across, ("T", list(map(controls.band_words, bands))))
        show.picture(figure, "map", "Error by σ and T")
    plain_ga = {"kernel": "GA", "lam": 1.0, "local": "gaussian", "temperature": None}
    on_click("map", lambda column, row: state.change(sigma=MAP_SIGMAS[column], T=bands[row], **plain_ga))
    with side:
        accuracy(split, svm_at_sliders(split.train))
    show.numbers("error_map", errors)


@page.view("Tune", sidebar="set")
def tune(loaded: LoadedSet) -> None:
    split = split_of(loaded)
    picture, side = show.columns()
    with side:
        family = controls.bound(st.selectbox, "family", "Family", state.PARAMETERS["family"].bounds)
        st.markdown(
            "Tuning ignores the sliders, and cross-validates a grid on the training series. *Tempered* GA is the "
            "kernel at a small σ, raised to a power 1/t. It is often the most accurate, but is not guaranteed "
            "positive definite."
        )
    with picture:
        fitted = compute.result(model := tuned_svm(split.train, family), button="Tune")
        confusion(split, model)
    with side:
        accuracy(split, model)
        rival = compute.result(Call(tune_and_test, NEAREST, split.train.call, split.test.call).cached("Running 1-NN"))
        st.markdown(f"The usual yardstick, the nearest neighbour under DTW, gets {1 - rival['error']:.1%}.")
    st.code(f"# Tuning chose:\ngak.KernelSVC(gak.{fitted.kernel_}, C={fitted.C_})", wrap_lines=True)


@page.view("Label new series")
def new(loaded: LoadedSet) -> None:
    whole = split_of(loaded).whole
    listing, side = show.columns()
    with side:
        upload = uploader("Series to label", "new_series")
        choices = ["Tuned for me", "At the sliders' values"]
        is_tuned = st.radio("Classifier, trained on the whole set", choices) == choices[0]
    with listing:
        if upload is None:
            show.halt("Upload the series to label, in any format that the Data page reads. They need no labels.")
        fresh = with_channels(upload.value, loaded.channels, loaded.data.channel_names)
        read = (f"{fact} {value}" for fact, value in describe(fresh).items() if fact != "split")
        st.caption(show.escape_markdown(f"Read as: {'; '.join(read)}."))
        model = tuned_svm(whole) if is_tuned else svm_at_sliders(whole)
        classes = compute.result(model, button="Tune" if is_tuned else "").classes_
        predicted = compute.result(labelled(model, whole, prepared(upload), fresh))
        table = predictions(fresh, predicted)
        if fresh.labels is not None:
            table["label in the file"] = fresh.labels
            st.markdown(show.escape_markdown(agreement(fresh.labels, predicted, classes)))
        st.dataframe(table, hide_index=True, height=330)
        show.download("Download the predictions", "predictions.csv", lambda: csv_bytes(table))
        if prepared(upload) is not upload:
            st.caption("The new series were resampled and normalised as the set is on the Data page.")


if __name__ == "__main__":
    page.show()
