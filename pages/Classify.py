"""The automatic classifier, and an SVM on the chosen kernel: their results, tuning, and new series."""

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.model_selection import cross_val_score

import gak
from gak.figures import results, sets
from gak.heuristics import band_at
from gak.learn.search import ga_errors
from gak.pages.classify import estimate, inspection, models, new_series
from gak.pages.classify.models import Trial, svm_at_sliders, tuned_svm
from gak.ui import controls, shell, show, state, tables
from gak.ui.browser import on_click
from gak.ui.calls import Call, compute
from gak.ui.faults import warn_of_faults
from gak.ui.loaded import MAX_SERIES_USED, LoadedSet

LISTED = 7
MAP_SIGMAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)

page = shell.Page(
    "Classify",
    "A model learns the classes, or a number, from one part of the set, and is tested on the rest. The automatic one "
    "needs no settings. The support vector machine (SVM) uses your kernel.",
    presets={
        "Who is speaking?": {"set": "JapaneseVowels"},
        "σ too small: it can only guess": {"set": "JapaneseVowels", "sigma": 0.03},
        "The same σ, tempered": {"set": "JapaneseVowels", "sigma": 0.03, "temperature": 1.0},
    },
    sidebar="any kernel",
    kernel_tab="result",
)


@page.tab("Automatic", sidebar="set")
def automatic(loaded: LoadedSet) -> None:
    numeric = models.is_numeric(loaded)
    trial, learner = Trial.of(loaded, numeric=numeric), models.automatic(numeric)
    picture, side = show.columns()
    with picture:
        evaluation = trial.evaluation(learner)
        (estimate.predicted_against_true if numeric else estimate.confusion)(evaluation)
    with side:
        (estimate.error if numeric else estimate.accuracy)(compute.result(evaluation))
        show.landmarks(trial.train())
        new_series.offer_model(compute.result(learner.fitted(loaded), "Train on all, to keep"))


page.tab("Why?", sidebar="set")(inspection.why)
page.tab("Views", sidebar="set")(inspection.views)


@page.tab("Your SVM")
def result(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded, MAX_SERIES_USED)
    learner = svm_at_sliders(trial.train())
    picture, side = show.columns()
    with picture:
        estimate.confusion(evaluation := trial.evaluation(learner))
    with side:
        estimate.accuracy(compute.result(evaluation))
        controls.slider(
            "C",
            "C, the price of a training mistake",
            [0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10_000.0],
        )
        fitted, train = compute.result(trial.model(learner)), trial.train()
        ridge = (
            f" A ridge of {fitted.ridge_:.2g} made the Gram matrix positive definite."
            if fitted.ridge_
            else ""
        )
        st.markdown(
            f"Trained on {train.count:,} series, the SVM kept {len(fitted.support_):,} of them.{ridge}"
        )
        warn_of_faults(loaded, fitted.kernel_, train.live_sample())


@page.tab("Its mistakes")
def mistakes(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded, MAX_SERIES_USED)
    call = trial.evaluation(svm_at_sliders(trial.train())).predictions.query("label != predicted")
    if (wrong := compute.result(call)).empty:
        show.halt("Every test series was labelled correctly. A very small σ will bring mistakes.")
    picture, side = show.columns()
    table = pd.DataFrame(
        {
            "id": trial.whole.names[wrong.index],
            "true": wrong["label"],
            "predicted": wrong["predicted"],
        }
    )
    with side:
        row = controls.up_to("example", f"Mistake, of {len(wrong):,}", len(wrong)) - 1
        channel, mistake = controls.pick_channel(loaded), wrong.iloc[row]
        top = max(0, min(row - LISTED // 2, len(table) - LISTED))
        near = table.reset_index(drop=True)[top : top + LISTED]
        marked = [f"▶ {name}" if at == row else str(name) for at, name in near["id"].items()]
        st.dataframe(near.assign(id=marked), hide_index=True)
        if len(table) > LISTED:
            st.caption(f"Mistakes {top + 1} to {top + LISTED}. The download has all.")
    train = trial.train(int(mistake["fold"])).data
    examples = {
        label: [train.series[k] for k in np.flatnonzero(train.labels == label)[:8]]
        for label in (mistake["label"], mistake["predicted"])
    }
    with picture:
        series, name = trial.whole.data.series[mistake.name], f"series {table['id'].iloc[row]}"
        figure = sets.among_classes(series, name, examples, channel, loaded.channel_names[channel])
        show.picture(figure, "mistake", "A mistaken series over both classes")
    show.numbers("mistakes", call, lambda _: table)


def cross_validated_errors(
    sigmas: list[float], bands: list, C: float, data: gak.Dataset
) -> np.ndarray:
    svms = [gak.KernelSVC(gak.GA(sigma, T=T), C=C) for T in bands for sigma in sigmas]
    scores = [cross_val_score(svm, data.series, data.labels, cv=3).mean() for svm in svms]
    return 1 - np.reshape(scores, (len(bands), len(sigmas)))


@page.tab("σ × T map")
def error_map(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded, MAX_SERIES_USED)
    train = trial.train()
    bands = [*sorted({band_at(share, loaded.scales.length) for share in (0, 0.1, 0.25, 0.5)}), None]
    sigmas = [factor * loaded.scales.sigma for factor in MAP_SIGMAS]
    picture, side = show.columns()
    side.markdown(
        f"Plain GA's error for each σ and T, by cross-validation on {train.count:,} **training** series. Choosing by "
        "the test series would flatter the result. **Click a cell** to set the sliders."
    )
    with picture:
        if pd.Series(train.data.labels).value_counts().min() < 3:
            show.halt(
                "Cross-validation here needs three training series in every class. Tune copes with fewer."
            )
        evaluation, arguments = (
            trial.evaluation(svm_at_sliders(train)),
            (sigmas, bands, state.get("C")),
        )
        quick = Call(ga_errors, *arguments, train.call).cached(
            "Mapping", len(bands) * len(sigmas) * train.cost()
        )
        errors = Call(
            cross_validated_errors, *arguments, trial.public_train(evaluation)
        ).computed_by(quick)
        across = "σ, as a multiple of the heuristic", [f"{factor:g}" for factor in MAP_SIGMAS]
        up = "T", list(map(controls.band_words, bands))
        plain_ga = state.defaults(["kernel", "lam", "local", "temperature", "t"])
        is_on_map = (
            state.get("sigma") in MAP_SIGMAS
            and state.get("T") in bands
            and not state.query().keys() & plain_ga
        )
        chosen = (
            (MAP_SIGMAS.index(state.get("sigma")), bands.index(state.get("T")))
            if is_on_map
            else None
        )
        show.picture(
            results.error_map(compute.result(errors), across, up, chosen), "map", "Error by σ and T"
        )
        framed = (
            "The frame marks the sliders' kernel."
            if chosen
            else "The sliders' kernel is not on this map."
        )
        st.caption(f"Errors are in %, and the bluest is best. {framed}")
    on_click(
        "map", lambda column, row: state.change(sigma=MAP_SIGMAS[column], T=bands[row], **plain_ga)
    )
    with side:
        estimate.accuracy(compute.result(evaluation), in_full=False)
        if not trial.whole.data.n_train:
            st.caption(
                "The map's series are among those tested, so a cell picked here looks a little too good."
            )
    show.numbers(
        "error_map",
        errors,
        lambda values: tables.grid(values[::-1], ("T", up[1][::-1]), ("error at σ ×", across[1])),
    )


@page.tab("Tune", sidebar="set")
def tune(loaded: LoadedSet) -> None:
    trial = Trial.of(loaded, MAX_SERIES_USED)
    picture, side = show.columns()
    with side:
        learner = tuned_svm(
            controls.bound(st.selectbox, "family", "Family", state.PARAMETERS["family"].bounds)
        )
        st.markdown(
            "Tuning ignores the sliders, and cross-validates the paper's grid on the training series. *Tempered* GA "
            "is the kernel at a small σ, raised to a power 1/t. It is often the most accurate SVM, but is not "
            "guaranteed positive definite."
        )
    with picture:
        estimate.confusion(evaluation := trial.evaluation(learner))
    with side:
        estimate.accuracy(compute.result(evaluation))
    fitted, where = (
        compute.result(trial.model(learner)),
        "" if trial.whole.data.n_train else " in the first fold",
    )
    st.code(
        f"# Tuning chose{where}:\ngak.KernelSVC(gak.{fitted.kernel_}, C={fitted.C_})",
        wrap_lines=True,
    )
    applied = loaded.sliders_at(fitted.kernel_) | {"C": fitted.C_, "view": "result"}
    side.button(
        "Use this kernel in every view", type="primary", on_click=state.change, kwargs=applied
    )


page.tab("Label new series", sidebar="set")(new_series.new)

if __name__ == "__main__":
    page.show()
