"""An SVM on the chosen kernel: its results, a map of its error, tuning, and new series."""

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.metrics import confusion_matrix

import gak
from gak.datasets import csv_bytes, describe, digest
from gak.figures import results, sets
from gak.heuristics import band_at
from gak.learn.experiment import NEAREST, evaluate, split
from gak.learn.labelling import agreement, predictions, with_channels_of
from gak.ui import controls, shell, show, state
from gak.ui.browser import on_click
from gak.ui.cache import compute
from gak.ui.classifier import Task, task_of, tuning_button
from gak.ui.faults import warn_of_faults
from gak.ui.lab import Lab, preparation, prepared
from gak.ui.upload import uploader

MAP_SIGMAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


def at_the_sliders(task: Task) -> tuple[gak.KernelSVC, np.ndarray, str]:
    kernel, C = task.train.kernel(), state.get("C")
    return *task.run(gak.KernelSVC(kernel, C=C)), f"{task.code}model = gak.KernelSVC(gak.{kernel}, C={C}).fit(X, y)\n"


def accuracy(task: Task, predicted: np.ndarray) -> None:
    right = (predicted == task.test_labels).sum()
    st.metric("Test accuracy", f"{right / len(predicted):.1%}")
    split_by = "the set's own split" if task.whole.data.n_train else "a seeded split in half"
    st.caption(f"{right:,} of {len(predicted):,} right, after training on {task.train.count:,} others: {split_by}.")


def confusion(task: Task, predicted: np.ndarray, code: str) -> None:
    classes = np.union1d(task.train_labels, task.test_labels)
    counts = confusion_matrix(task.test_labels, predicted, labels=classes)
    show.picture(results.confusion(counts, classes), "confusion", "How often each class was taken for each other")
    code += "numbers = confusion_matrix(y_test, model.predict(X_test), labels=np.unique(data.labels))"
    show.numbers("confusion", pd.DataFrame(counts, columns=classes), code)


def result(lab: Lab) -> None:
    task = task_of(lab)
    picture, side = show.columns()
    with picture:
        model, predicted, code = at_the_sliders(task)
        confusion(task, predicted, code)
    with side:
        accuracy(task, predicted)
        controls.slider("C", "C, the price of a training mistake", [0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10_000.0])
        ridge = f" A ridge of {model.ridge_:.2g} made the Gram matrix positive definite." if model.ridge_ else ""
        st.markdown(
            "Cells off the diagonal are mistakes. "
            f"The SVM kept {len(model.support_vectors_):,} series to compare new ones with.{ridge}"
        )
        warn_of_faults(lab, model.kernel_, task.train.live_sample())


def mistakes(lab: Lab) -> None:
    task = task_of(lab)
    _, predicted, code = at_the_sliders(task)
    wrong = np.flatnonzero(predicted != task.test_labels)
    if not len(wrong):
        show.halt("Every test series was labelled correctly. A very small σ will bring mistakes.")
    picture, side = show.columns()
    with side:
        at = wrong[controls.up_to("example", f"Mistake, of {len(wrong):,}", len(wrong)) - 1]
        table = pd.DataFrame({"Test series": wrong, "True": task.test_labels[wrong], "Predicted": predicted[wrong]})
        st.dataframe(table, hide_index=True, height=320 if len(table) > 8 else "content")
    examples = {
        f"{role}: {label}": [task.train.data.series[k] for k in np.flatnonzero(task.train_labels == label)[:8]]
        for role, label in (("its class", task.test_labels[at]), ("taken for", predicted[at]))
    }
    with picture:
        show.picture(
            sets.among_classes(task.test.series[at], examples), "mistake", "A mistaken series over both classes"
        )
    show.numbers("mistakes", wrong, f"{code}numbers = np.flatnonzero(model.predict(X_test) != y_test)")


def error_map(lab: Lab) -> None:
    task, C = task_of(lab), state.get("C")
    bands = [*sorted({band_at(share, lab.length) for share in (0, 0.1, 0.25, 0.5)}), None]
    sigmas = [factor * lab.sigma() for factor in MAP_SIGMAS]
    picture, side = show.columns()
    side.markdown(
        "Plain GA's error for each σ and T, by cross-validation on the **training** series. Choosing by the test "
        "series would flatter the result. **Click a cell** to set the sliders."
    )
    with picture:
        errors = task.error_map([[gak.GA(sigma, T=T) for sigma in sigmas] for T in bands], C)
        across = "σ, as a multiple of the heuristic", [f"{factor:g}" for factor in MAP_SIGMAS]
        show.picture(
            results.error_map(errors, across, ("T", list(map(controls.band_words, bands)))), "map", "Error by σ and T"
        )
    plain_ga = {"kernel": "GA", "lam": 1.0, "local": "gaussian", "temperature": None}
    on_click("map", lambda column, row: state.change(sigma=MAP_SIGMAS[column], T=bands[row], **plain_ga))
    with side:
        accuracy(task, at_the_sliders(task)[1])
    code = (
        f"{task.code}sigmas = {lab.sigma()} * np.array({MAP_SIGMAS})\nnumbers = [\n"
        f"    [1 - cross_val_score(gak.KernelSVC(gak.GA(s, T=T), C={C}), X, y, cv=3).mean() for s in sigmas]\n"
        f"    for T in {bands}\n]"
    )
    show.numbers("error_map", errors, code)


def tune(lab: Lab) -> None:
    task = task_of(lab)
    picture, side = show.columns()
    with side:
        family = controls.bound(st.selectbox, "family", "Family", state.PARAMETERS["family"].bounds)
        st.markdown(
            "Tuning ignores the sliders, and cross-validates a grid on the training series. *Tempered* GA is the "
            "kernel at a small σ, raised to a power 1/t. It is often the most accurate, but is not guaranteed "
            "positive definite."
        )
    with picture:
        if not tuning_button(task.train, family):
            return
        model, predicted = task.run(gak.TunedSVC(family))
        confusion(task, predicted, f"{task.code}model = gak.TunedSVC({family!r}).fit(X, y)\n")
    with side:
        accuracy(task, predicted)
        data = task.whole.data
        rival = compute(
            "Running 1-NN", task.whole.key, lambda progress: evaluate(NEAREST, data, *split(data), progress=progress)
        )
        st.markdown(f"The usual yardstick, the nearest neighbour under DTW, gets {1 - rival['error']:.1%}.")
    st.code(f"# Tuning chose:\ngak.KernelSVC(gak.{model.kernel_}, C={model.C_})", wrap_lines=True)


def new(lab: Lab) -> None:
    whole = task_of(lab).whole
    listing, side = show.columns()
    with side:
        upload = uploader("Series to label", "new_series")
        tuned = (
            st.radio("Classifier, trained on the whole set", ["Tuned for me", "At the sliders' values"])
            == "Tuned for me"
        )
    with listing:
        if upload is None:
            show.halt("Upload the series to label, in any format that the Data page reads. They need no labels.")
        fresh = with_channels_of(lab.data, upload.data)
        read = (f"{fact} {value}" for fact, value in describe(fresh).items() if fact != "split")
        st.caption(show.plain(f"Read as: {'; '.join(read)}."))
        if tuned and not tuning_button(whole, "tempered"):
            return
        model = gak.TunedSVC() if tuned else gak.KernelSVC(whole.kernel(), C=state.get("C"))
        key = whole.key, *model.get_params().values()
        fitted = compute(
            "Training",
            key,
            lambda progress: model.fit(whole.data.series, whole.data.labels, progress=progress),
            0 if tuned else whole.cost(),
        )
        steps = [step for step in preparation() if step[0] in ("resample", "z_normalise")]
        predicted = compute(
            "Labelling", (key, digest(fresh), *steps),
            lambda progress: fitted.predict(prepared(fresh, steps)[0].series, progress=progress),
            2 * whole.cost() * sum(map(len, fresh.series)) / whole.lengths.sum(),
        )  # fmt: skip
        table = predictions(fresh, predicted)
        if fresh.labels is not None:
            table["label in the file"] = fresh.labels
            st.markdown(show.plain(agreement(fresh.labels, predicted, fitted.classes_)))
        st.dataframe(table, hide_index=True, height=330)
        show.download("Download the predictions", "predictions.csv", lambda: csv_bytes(table))
        if steps:
            st.caption("The new series were resampled and normalised as the set is on the Data page.")


shell.page(
    "Classify",
    "How well does it do?",
    "A support vector machine (SVM) learns the classes from one part of the set, and is tested on the rest.",
    {"Result": result, "Mistakes": mistakes, "σ × T map": error_map, "Tune": tune, "Label new series": new},
    presets={
        "Who is speaking?": {"set": "JapaneseVowels"},
        "σ too small: it can only guess": {"set": "JapaneseVowels", "sigma": 0.03},
        "The same σ, tempered": {"set": "JapaneseVowels", "sigma": 0.03, "temperature": 1.0},
    },
    sidebar="any kernel",
    sidebar_of={tune: "set"},
)
